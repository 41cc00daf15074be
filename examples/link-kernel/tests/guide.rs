use std::path::Path;
use std::process::Command;

use builtins_tools::{Runtime, follow_guide};

#[test]
#[ignore = "needs clang, spirv-link, PoCL 7 and Intel's runtime; run cargo xtask test"]
fn the_commands_print_what_the_guide_shows() {
    for runtime in [Runtime::Pocl7, Runtime::Intel] {
        follow_guide(Path::new(env!("CARGO_MANIFEST_DIR")), "cargo run -q -p link-kernel --", || {
            let mut example = Command::new(env!("CARGO_BIN_EXE_link-kernel"));
            runtime.select(&mut example);
            example
        });
    }
}
