//! Release 0.1 (commit d527772), held against the current code. `definitions.rs` and `program/` are
//! written for it, and it wrote `output/`, `results.txt` and the symbols in `symbols.txt`. A failure here
//! is a break for its users, so none of these follows a later change.

mod folder;
mod minimum_rust;
mod program;
mod symbols;

use builtins_gen::Output;

fn manifest(output: &Output) -> serde_json::Value {
    serde_json::from_slice(output.file("manifest.json").unwrap()).unwrap()
}
