//! Each back end's output on a real runtime, against the interpreter.

use builtins_core::Scalar;
use builtins_core::expand::Lowering;
use builtins_core::ir::{Function, Id, Interpreter, Op};
use builtins_core::overload::Overload;
use builtins_gen::Profile::{self, Exact, Native};
use builtins_gen::internal::device::deviations::TABLE;
use builtins_gen::internal::device::{Generated, Layout, Tally, Trial};
use builtins_tests::device::{Device, Flag, Mode, OpenResults, Route};
use builtins_tests::tools::Runtime;
use builtins_tests::{c, is_full_run, mlir, random};

use crate::{assert_none, cases, drawn};

const DEFINITIONS: usize = 64;

const CASES: usize = 200;

fn overloads_each() -> usize {
    if is_full_run() { 4 } else { 1 }
}

fn trials(overloads: &[Overload], layout: Layout) -> Vec<Trial> {
    let trial = |overload: &Overload| {
        let function = overload.expand(&Lowering::default());
        let mut interpreter = Interpreter::new(&function);
        Trial::new(overload, layout, &cases(overload, CASES), |args| interpreter.run_all(args))
    };
    assert!(overloads.len() > DEFINITIONS / 2);
    overloads.iter().map(trial).collect()
}

#[track_caller]
fn assert_right(profile: Profile, trials: &[Trial], tallies: Vec<Tally>) {
    assert_eq!(tallies.len(), trials.len());
    OpenResults::from_iter(&tallies).at_most(OpenResults::OF_A_SUITE).unwrap();
    let wrong = trials.iter().zip(tallies).filter_map(|(trial, tally)| Some((trial, tally.first_wrong?)));
    assert_none(wrong.map(|(trial, mismatch)| format!("{profile:?} `{}`: {mismatch}", trial.overload)));
}

/// Without an execution mode that forbids it, Vulkan lets a driver take `0 * x` for 0, and lavapipe does.
fn has_arithmetic_on_zero(function: &Function) -> bool {
    function.lines().into_iter().any(line_has_arithmetic_on_zero)
}

fn line_has_arithmetic_on_zero(function: &Function) -> bool {
    let is_zero =
        |id: Id| matches!(function[id].op, Op::Const(bits) if bits & !function[id].ty.scalar.sign_bit() == 0);
    let mut floats = function.nodes.iter().filter(|node| node.ty.scalar.is_float());
    floats.any(|node| matches!(node.op, Op::Binary(_, a, b) if is_zero(a) || is_zero(b)))
}

/// lavapipe gets these two instructions wrong, as docs/drivers.md lists.
fn rounds_a_double(function: &Function) -> bool {
    let is_faulty =
        |name: &str| ["trunc", "roundeven"].iter().any(|faulty| name.eq_ignore_ascii_case(faulty));
    let mut doubles = function.all_nodes().filter(|node| node.ty.scalar == Scalar::F64);
    doubles.any(|node| matches!(&node.op, Op::Call(instruction, _) if is_faulty(&instruction.name)))
}

/// Those of `overloads` that have one right answer on `runtime`, and no type that it lacks.
fn comparable(runtime: Runtime, mode: Mode, mut overloads: Vec<Overload>) -> Vec<Overload> {
    let options = mode.options();
    let generated = Generated::new(mode.target(), &options, Vec::new()).unwrap();
    overloads.retain(|overload| match runtime {
        Runtime::Lavapipe => {
            !has_arithmetic_on_zero(&overload.expand(&Lowering::default()))
                && !rounds_a_double(&generated.function(overload))
        }
        // An instruction may take a half where the definition needs only its bits.
        Runtime::Pocl7 => generated.function(overload).all_nodes().all(|node| node.ty.scalar != Scalar::F16),
        _ => true,
    });
    overloads
}

fn compare(runtime: Runtime, route: Route, profile: Profile) {
    runtime.enter(|| {
        let (device, mode) = (Device::open(runtime), Mode(route, profile, Flag::None));
        let library = drawn(2 * (1 + route as u64) + profile as u64, DEFINITIONS);
        let overloads = random::sample(&library, overloads_each(), |all| device.supported(all));
        let trials = trials(&comparable(runtime, mode, overloads), device.layout());
        // The time that llvmpipe takes to compile a shader grows steeply with its loops.
        let batch_size = if runtime == Runtime::Lavapipe { 4 } else { device.0.batch_size() };
        for batch in trials.chunks(batch_size) {
            let tallies = device.check(&library, mode, &Vec::from_iter(batch), &Vec::from_iter(TABLE));
            assert_right(profile, batch, tallies.unwrap());
        }
    });
}

// Intel's runtime has every type. The native profile calls a runtime's own builtins, and PoCL's have
// fewer faults.

#[test]
#[ignore = "needs Intel's runtime and PoCL 7; run cargo xtask test"]
fn opencl_c() {
    compare(Runtime::Intel, Route::Header, Exact);
    compare(Runtime::Pocl7, Route::Header, Native);
}

#[test]
#[ignore = "needs clang, spirv-link, Intel's runtime and PoCL 7; run cargo xtask test"]
fn kernel_spirv() {
    compare(Runtime::Intel, Route::KernelSpirv, Exact);
    compare(Runtime::Pocl7, Route::KernelSpirv, Native);
}

#[test]
#[ignore = "needs lavapipe; run cargo xtask test"]
fn vulkan_spirv() {
    compare(Runtime::Lavapipe, Route::VulkanSpirv, Exact);
    compare(Runtime::Lavapipe, Route::VulkanSpirv, Native);
}

#[test]
#[ignore = "needs glslang and lavapipe; run cargo xtask test"]
fn glsl() {
    compare(Runtime::Lavapipe, Route::Glsl, Exact);
    compare(Runtime::Lavapipe, Route::Glsl, Native);
}

#[test]
#[ignore = "needs gcc and clang; run cargo xtask test"]
fn c() {
    let library = drawn(97, DEFINITIONS);
    let overloads = random::sample(&library, overloads_each(), c::exported);
    assert!(overloads.len() > DEFINITIONS / 2);
    let program = c::Program::new(&library, &overloads, |overload| cases(overload, CASES));
    for compiler in [
        "gcc -std=c99 -O2 -march=native -ffp-contract=fast",
        "clang -x c++ -O0 -fsanitize=undefined -fsanitize-trap=all",
    ] {
        assert_none(program.mismatches(compiler));
    }
}

#[test]
#[ignore = "needs mlir-runner; run cargo xtask test"]
fn mlir() {
    for profile in [Exact, Native] {
        let library = drawn(98 + profile as u64, DEFINITIONS);
        let trials = trials(&random::sample(&library, overloads_each(), |all| all), mlir::LAYOUT);
        assert_right(profile, &trials, mlir::check(&library, profile, &Vec::from_iter(&trials), |text| text));
    }
}
