//! What the suites share.

pub mod bitcode;
pub mod c;
pub mod device;
pub mod mesa;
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
    release_build(&["builtins-gen"]).join("builtins-gen")
}

/// Builds these packages with optimisation, and gives the folder that they are in.
pub fn release_build(packages: &[&str]) -> std::path::PathBuf {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo.current_dir(tools::repository()).args(["build", "--release"]);
    tools::run(cargo.args(packages.iter().flat_map(|name| ["--package", name])));
    profile_folder().with_file_name("release")
}

fn profile_folder() -> std::path::PathBuf {
    let this_program = std::env::current_exe().expect("a program has a path");
    let folder = this_program.parent().expect("it is in a folder");
    if folder.ends_with("deps") { folder.with_file_name("") } else { folder.to_owned() }
}

/// The command that the tests of `builtins-gen` run. To build it here would build its dependencies again, with
/// other features.
pub fn built_command() -> std::path::PathBuf {
    let command = profile_folder().join("builtins-gen");
    assert!(command.exists(), "{} is missing; run `cargo xtask test`", command.display());
    command
}

/// The manual's Rust examples run as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/writing-a-builtin.md")]
#[doc = include_str!("../../docs/language.md")]
#[doc = include_str!("../../docs/mappings.md")]
#[doc = include_str!("../../docs/generating.md")]
#[doc = include_str!("../../docs/host.md")]
mod manual {}
