//! What the suites share.

pub mod bitcode;
pub mod device;
pub mod mlir;
pub mod proofs;
pub mod random;
mod sample;
mod selection;
pub mod shaders;

use builtins_core::overload::Overload;
use builtins_gen::{Library, internal};
pub use builtins_oracle as oracle;
pub use builtins_tools as tools;
pub use sample::{is_full_run, is_thorough_run, sample, sample_by, seed};
pub use selection::{every_overload, everything, is_long, long_overloads, only, overloads};

/// The overload of `name` whose parameters have these types.
///
/// # Panics
/// There is none.
pub fn overload(library: &Library, name: &str, params: &[&str]) -> Overload {
    let types: Option<Vec<_>> = params.iter().map(|ty| builtins_core::Type::from_name(ty)).collect();
    let found = types.and_then(|types| internal::definitions(library).get(name)?.overload_for(name, &types));
    found.unwrap_or_else(|| panic!("there is no {name}{params:?}"))
}

/// Builds the command as users install it, for a benchmark, and gives its path.
pub fn release_command() -> std::path::PathBuf {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    tools::run(cargo.current_dir(tools::repository()).args([
        "build",
        "--release",
        "--package",
        "builtins-gen",
    ]));
    let this_program = std::env::current_exe().expect("a program has a path");
    this_program.ancestors().nth(2).expect("it is in a profile's folder").join("release/builtins-gen")
}

/// The command that the tests of `builtins-gen` run. To build it here would build its dependencies again, with
/// other features.
pub fn built_command() -> std::path::PathBuf {
    let this_program = std::env::current_exe().expect("a program has a path");
    let command = this_program.ancestors().nth(2).expect("it is in a profile's folder").join("builtins-gen");
    assert!(command.exists(), "{} is missing; run `cargo xtask test`", command.display());
    command
}

/// The manual's Rust examples run as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/language.md")]
#[doc = include_str!("../../docs/mappings.md")]
#[doc = include_str!("../../docs/generating.md")]
#[doc = include_str!("../../docs/host.md")]
mod manual {}
