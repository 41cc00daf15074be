//! For build scripts: writes a table of calls with entries for every standard overload.

use std::path::Path;
use std::{env, fs};

use builtins_core::library::{Checking, Library};
use builtins_core::overload::Overload;
use builtins_core::source::Source;

/// Writes `table.rs`: an expression of type `&[&[entry_type]]`, with a list for each builtin.
pub fn write(entry_type: &str, entries: impl Fn(&Overload) -> Vec<String>) {
    println!("cargo::rerun-if-env-changed={}", builtins_oracle::ONLY_VARIABLE);
    let sources = builtins::__DEFINITIONS.iter().map(|(family, path, text)| Source::new(path, family, text));
    let library = Library::default().with(&Vec::from_iter(sources), Checking::OnUse);
    let mut overloads =
        builtins_oracle::selected(&library.expect("the standard definitions have no mistakes"));
    // Only devices load and store.
    overloads.retain(|overload| overload.builtin.signature().access.is_none());

    // With a module each, the builtins are compiled in parallel.
    let (mut modules, mut lists) = (String::new(), String::new());
    for overloads in overloads.chunk_by(|a, b| a.builtin.name() == b.builtin.name()) {
        let name = overloads[0].builtin.name();
        let entries = Vec::from_iter(overloads.iter().flat_map(&entries)).join(",\n");
        modules += &format!("mod of_{name} {{\nuse crate::calls::*;\n");
        modules += &format!("pub static LIST: &[{entry_type}] = &[\n{entries}\n];\n}}\n");
        lists += &format!("of_{name}::LIST, ");
    }
    let path = Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("table.rs");
    fs::write(path, format!("{{\n{modules}&[{lists}]\n}}\n")).expect("the build folder is writable");
}
