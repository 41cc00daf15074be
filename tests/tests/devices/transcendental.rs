//! Every transcendental function on devices. The other suites draw a few of them.

use builtins_gen::Profile::{Exact, Native};
use builtins_tests::device::Route::*;
use builtins_tests::device::{Device, Flag, Mode};
use builtins_tests::tools::Runtime;

use crate::scope::{self, Scope};
use crate::suite::run_on;

fn run(runtime: Runtime, modes: &[Mode]) {
    let plan = Vec::from_iter(modes.iter().map(|&mode| (mode, scope::narrow as Scope)));
    print!(
        "{}",
        runtime.enter(|| run_on(&Device::open(runtime), runtime, builtins_tests::long_overloads(), &plan))
    );
}

#[test]
#[ignore = "needs Intel's runtime; run cargo xtask test"]
fn on_intel() {
    run(Runtime::Intel, &[Mode(Header, Exact, Flag::DenormsAreZero), Mode(Header, Native, Flag::None)]);
}

#[test]
#[ignore = "needs lavapipe and the validation layers; run cargo xtask test"]
fn on_lavapipe() {
    run(Runtime::Lavapipe, &[Mode(VulkanSpirv, Exact, Flag::None), Mode(VulkanSpirv, Native, Flag::None)]);
}
