//! The families with loops, rare paths and pointers, in the modes that the other suites leave out for them.

use builtins_gen::Profile::{Exact, Native};
use builtins_tests::device::Route::*;
use builtins_tests::device::{Flag, Mode};
use builtins_tests::tools::Runtime;

use crate::scope;
use crate::suite::run;

#[test]
#[ignore = "needs Intel's runtime, clang and spirv-tools; run cargo xtask test"]
fn pointers_on_intel() {
    run(
        Runtime::Intel,
        &[
            (Mode(Header, Exact, Flag::GenericPointers), scope::pointers),
            (Mode(KernelSpirv, Exact, Flag::GenericPointers), scope::pointers),
            (Mode(FlatSymbols, Exact, Flag::None), scope::pointers),
            (Mode(StandardNames, Exact, Flag::None), scope::pointers),
        ],
    );
}

#[test]
#[ignore = "needs PoCL 7; run cargo xtask test"]
fn on_pocl_7() {
    run(Runtime::Pocl7, &[(Mode(Header, Exact, Flag::None), scope::numerics)]);
}

#[test]
#[ignore = "needs rusticl; run cargo xtask test"]
fn on_rusticl() {
    run(
        Runtime::Rusticl,
        &[
            (Mode(Header, Exact, Flag::None), scope::narrow_numerics),
            (Mode(Header, Native, Flag::None), scope::narrow_numerics),
        ],
    );
}

/// With this flag no denormal may be flushed, where lavapipe is otherwise allowed to.
#[test]
#[ignore = "needs lavapipe, the validation layers and glslang; run cargo xtask test"]
fn with_ieee_on_lavapipe() {
    run(
        Runtime::Lavapipe,
        &[
            (Mode(VulkanSpirv, Exact, Flag::Ieee), scope::numerics),
            (Mode(Glsl, Exact, Flag::Ieee), scope::numerics),
        ],
    );
}
