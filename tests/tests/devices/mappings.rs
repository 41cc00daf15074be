//! Exact mappings on every runtime, with no tolerance: with denormals flushed, and with the feature `ieee`.

use builtins_gen::Profile::Exact;
use builtins_tests::device::Route::{self, Glsl, Header, KernelSpirv, VulkanSpirv};
use builtins_tests::device::{Flag, Mode};
use builtins_tests::tools::Runtime;

use crate::scope::{self, Scope};
use crate::suite::run;

/// For a runtime on which another test runs every type with no flag.
const FLAGGED: [(Flag, Scope); 2] =
    [(Flag::DenormsAreZero, scope::float_mappings), (Flag::Ieee, scope::mappings)];
const ALL: [(Flag, Scope); 2] = [(Flag::DenormsAreZero, scope::mappings), (Flag::Ieee, scope::mappings)];

fn check(runtime: Runtime, routes: &[Route], flags: [(Flag, Scope); 2]) {
    // With two routes, each takes one of the flags.
    let turn = scope::draw(&format!("{runtime:?}"));
    let is_drawn = |at: usize| {
        routes.len() == 1 || builtins_tests::is_full_run() || (at / 2 + at + turn % 2).is_multiple_of(2)
    };
    let plan = routes.iter().flat_map(|&route| flags.map(|(flag, scope)| (Mode(route, Exact, flag), scope)));
    run(runtime, &Vec::from_iter(plan.enumerate().filter(|(at, _)| is_drawn(*at)).map(|(_, leg)| leg)));
}

#[test]
#[ignore = "needs Intel's runtime, clang and spirv-tools; run cargo xtask test"]
fn on_intel() {
    check(Runtime::Intel, &[Header, KernelSpirv], FLAGGED);
}

#[test]
#[ignore = "needs PoCL; run cargo xtask test"]
fn on_pocl() {
    check(Runtime::Pocl, &[Header], ALL);
}

#[test]
#[ignore = "needs PoCL 7, clang and spirv-tools; run cargo xtask test"]
fn on_pocl_7() {
    check(Runtime::Pocl7, &[Header, KernelSpirv], ALL);
}

#[test]
#[ignore = "needs rusticl; run cargo xtask test"]
fn on_rusticl() {
    check(Runtime::Rusticl, &[Header], ALL);
}

#[test]
#[ignore = "needs Oclgrind; run cargo xtask test"]
fn on_oclgrind() {
    check(Runtime::Oclgrind, &[Header], ALL);
}

#[test]
#[ignore = "needs lavapipe, the validation layers and glslang; run cargo xtask test"]
fn on_lavapipe() {
    check(Runtime::Lavapipe, &[VulkanSpirv, Glsl], FLAGGED);
}
