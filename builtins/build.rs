//! Lists the definition files by following the `mod` lines from `src/defs/mod.rs`. A macro cannot
//! declare those modules, since rustfmt would not find them.

use std::path::Path;
use std::{env, fs};

const DEFINITIONS: &str = "src/defs";

fn main() {
    println!("cargo::rerun-if-changed={DEFINITIONS}");
    let (mut exports, mut texts) = (String::new(), String::new());
    for (family, is_plain) in modules_of(&format!("{DEFINITIONS}/mod.rs")) {
        if is_plain {
            exports += &format!("pub use super::{family}::*;\n");
        }
        for path in files_of(&format!("{DEFINITIONS}/{family}")) {
            let text = format!(r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/{path}"))"#);
            texts += &format!("({family:?}, {path:?}, {text}),\n");
        }
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets it");
    for (name, code) in [("exports.rs", exports), ("texts.rs", format!("&[\n{texts}]\n"))] {
        fs::write(Path::new(&out).join(name), code).expect("the build folder is writable");
    }
}

/// A module is `name.rs`, or a folder with `mod.rs` and the modules that this declares.
fn files_of(module: &str) -> Vec<String> {
    if !Path::new(module).is_dir() {
        return vec![format!("{module}.rs")];
    }
    let root = format!("{module}/mod.rs");
    let inner = modules_of(&root).into_iter().flat_map(|(name, _)| files_of(&format!("{module}/{name}")));
    [root.clone()].into_iter().chain(inner).collect()
}

/// Each with whether nothing stands before its `mod`.
fn modules_of(path: &str) -> Vec<(String, bool)> {
    let text = fs::read_to_string(path).unwrap_or_else(|cause| panic!("cannot read {path}: {cause}"));
    let declared = |line: &str| match Vec::from_iter(line.split("//").next()?.split_whitespace())[..] {
        [ref before @ .., "mod", name] => Some((name.strip_suffix(';')?.to_owned(), before.is_empty())),
        _ => None,
    };
    text.lines().filter_map(declared).collect()
}
