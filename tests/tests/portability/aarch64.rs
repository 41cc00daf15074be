//! The host tests, built for aarch64 and run under qemu.

use builtins_tools as tools;

use crate::{AARCH64, cargo};

/// The tests of the interface have rare paths, the fused product and the bits of the transcendental functions. To
/// build and emulate the suite of every builtin takes minutes, so that needs `--full` or `BUILTINS_ONLY`.
#[test]
#[ignore = "needs qemu and Rust for aarch64; run cargo xtask test"]
fn the_host_tests_pass_under_qemu() {
    let mut command = cargo("test", AARCH64);
    command.args(["--package=builtins", "--test=api"]);
    let variable = |name: &str| format!("CARGO_TARGET_{}_{name}", AARCH64.to_uppercase().replace('-', "_"));
    // The oracle has C in it.
    command.env("TARGET_CC", tools::GCC_AARCH64.path());
    command.env(variable("LINKER"), tools::GCC_AARCH64.path());
    command
        .env(variable("RUNNER"), tools::QEMU_AARCH64.path())
        .env("QEMU_LD_PREFIX", tools::SYSROOT_AARCH64.path());
    let is_thorough = builtins_tests::is_thorough_run();
    if is_thorough {
        command.args(["--package=builtins-host-tests", "--test=host"]);
    }
    let output = tools::run(&mut command);
    let results: Vec<&str> = output.lines().filter(|line| line.starts_with("test result: ok.")).collect();
    assert!(
        results.len() == 1 + usize::from(is_thorough)
            && !results.iter().any(|line| line.contains(" 0 passed")),
        "{output}"
    );
}
