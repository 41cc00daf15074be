//! The standard definitions are checked on use, so this checks them all beforehand.

use builtins_core::library::{Checking, Library};
use builtins_gen::internal::standard_sources;

#[test]
fn every_standard_definition_checks_at_every_type() {
    let mistakes = Library::default().with(&standard_sources(), Checking::Now).err().unwrap_or_default();
    let shown = mistakes
        .iter()
        .map(|m| format!("{}: `{}`: {}", m.source.path, &m.source.text[m.range.clone()], m.message));
    assert_eq!(Vec::from_iter(shown), Vec::<String>::new());
}
