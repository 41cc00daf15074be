//! The committed coefficients are those that the script computes.

use std::process::Command;

#[test]
#[ignore = "needs sollya; run cargo xtask test"]
fn the_coefficients_are_what_the_script_gives() {
    builtins_tools::run(Command::new(env!("CARGO_BIN_EXE_xtask")).args(["fit", "--check"]));
}
