//! `examples/numerics`, on devices. Its other tests are beside it.

use std::process::Command;

use builtins_tools::{Runtime, repository};

use crate::{COMMAND, Outcome};

#[test]
#[ignore = "needs Intel's runtime and lavapipe; run cargo xtask test"]
fn the_numerics_example_runs_on_opencl_and_vulkan() {
    for runtime in [Runtime::Intel, Runtime::Lavapipe] {
        let mut verify = Command::new(COMMAND);
        verify.args("verify --defs src/lib.rs --only user --widths 1,4".split(' '));
        let printed =
            Outcome::of(runtime.select(&mut verify).current_dir(repository().join("examples/numerics")))
                .succeeds();
        assert!(printed.contains("Verified"), "{printed}");
    }
}
