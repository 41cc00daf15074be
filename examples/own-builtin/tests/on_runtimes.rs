use std::process::Command;

use builtins_tools::{Runtime, run};

#[test]
#[ignore = "needs PoCL and Intel's runtime; run cargo xtask test"]
fn the_device_agrees_with_the_host() {
    for runtime in [Runtime::Pocl, Runtime::Intel] {
        let printed = run(runtime.select(&mut Command::new(env!("CARGO_BIN_EXE_own-builtin"))));
        assert_eq!(printed, "The device and the host agree on 16384 vectors.\n");
    }
}
