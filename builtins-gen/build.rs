//! Parses the standard definitions, so that no run has to.

use std::path::Path;
use std::{env, fs};

use builtins_core::library::{Checking, Library};
use builtins_core::source::Source;

fn main() {
    // It also runs again when the crate with the definitions has changed.
    println!("cargo::rerun-if-changed=build.rs");
    let sources = Vec::from_iter(
        builtins::__DEFINITIONS.iter().map(|(family, path, text)| Source::new(path, family, text)),
    );
    let library = Library::default().with(&sources, Checking::OnUse).unwrap_or_else(|mistakes| {
        let lines = mistakes.iter().map(|it| {
            let line = it.source.text[..it.range.start].lines().count();
            format!("builtins/{}:{line}: {}\n", it.source.path, it.message)
        });
        panic!("{}", String::from_iter(lines))
    });
    let path = Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("standard.snapshot");
    fs::write(path, library.snapshot(&sources)).expect("the build folder is writable");
}
