//! The host tests, built for aarch64 and run under qemu.

use builtins_tools as tools;

use crate::{AARCH64, cargo};

/// A builtin for each kind of host mapping that leans on the processor's floats, one with two results, and three
/// transcendental functions. The
/// tests of the interface add rare paths and the fused product. Emulating every builtin is too slow for each
/// run: `cargo xtask test --full` does it.
const QUICK: &str = "isnan,fmin,floor,degrees,sqrt,modf,pow,tan,lgamma";

#[test]
#[ignore = "needs qemu and Rust for aarch64; run cargo xtask test"]
fn the_host_tests_pass_under_qemu() {
    let mut command = cargo("test", AARCH64);
    command.args(["--package=builtins", "--test=api", "--package=builtins-host-tests", "--test=host"]);
    let variable = |name: &str| format!("CARGO_TARGET_{}_{name}", AARCH64.to_uppercase().replace('-', "_"));
    // The oracle has C in it.
    command.env("TARGET_CC", tools::GCC_AARCH64.path());
    command.env(variable("LINKER"), tools::GCC_AARCH64.path());
    command
        .env(variable("RUNNER"), tools::QEMU_AARCH64.path())
        .env("QEMU_LD_PREFIX", tools::SYSROOT_AARCH64.path());
    if !builtins_tests::is_thorough_run() {
        command.env("BUILTINS_ONLY", QUICK).env_remove("CI");
    }
    let output = tools::run(&mut command);
    let results: Vec<&str> = output.lines().filter(|line| line.starts_with("test result: ok.")).collect();
    assert!(results.len() == 2 && !results.iter().any(|line| line.contains(" 0 passed")), "{output}");
}
