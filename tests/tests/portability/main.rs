//! The host crate without `std` and on aarch64, and the machine code that it compiles to.

mod aarch64;
mod machine_code;

use std::path::PathBuf;
use std::process::Command;

use builtins_tools as tools;

const AARCH64: &str = "aarch64-unknown-linux-gnu";
const X86_64: &str = "x86_64-unknown-linux-gnu";

/// Everything here is built by the toolchain that has both standard libraries.
fn build_folder() -> PathBuf {
    tools::repository().join("target/portability")
}

fn cargo(action: &str, target: &str) -> Command {
    let mut command = tools::CARGO_AARCH64.command();
    command.current_dir(tools::repository()).args([action, "--locked", "--target", target]);
    command.env("RUSTC", tools::RUSTC_AARCH64.path()).env("CARGO_TARGET_DIR", build_folder());
    command.env("CARGO_INCREMENTAL", "0").env_remove("RUSTFLAGS");
    command
}
