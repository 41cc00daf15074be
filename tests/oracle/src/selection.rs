//! Which overloads a run of the suites covers.

use std::env;

use builtins_core::library::{Builtin, Library};
use builtins_core::overload::Overload;

/// Narrows a run to some names and families, comma-separated.
pub const ONLY_VARIABLE: &str = "BUILTINS_ONLY";

/// Every overload in `library`, or those that [`ONLY_VARIABLE`] names.
///
/// # Panics
/// If the variable names nothing known, or is set in CI, which must cover everything.
pub fn selected(library: &Library) -> Vec<Overload> {
    let only = env::var(ONLY_VARIABLE).unwrap_or_default();
    let words: Vec<&str> = only.split(',').map(str::trim).filter(|word| !word.is_empty()).collect();
    assert!(words.is_empty() || env::var_os("CI").is_none(), "{ONLY_VARIABLE} must not be set in CI");
    let is_named = |builtin: &Builtin, word: &str| {
        builtin.name() == word || builtin.families().any(|family| family == word)
    };
    for word in &words {
        let is_known = library.builtins().iter().any(|builtin| is_named(builtin, word));
        assert!(is_known, "{ONLY_VARIABLE} has `{word}`, which is neither a builtin nor a family");
    }
    (library.builtins().iter())
        .filter(|builtin| words.is_empty() || words.iter().any(|word| is_named(builtin, word)))
        .flat_map(|builtin| builtin.overloads())
        .collect()
}
