//! Where a runtime breaks its specification. The suites allow each fault on that runtime alone, and only
//! while its minimal case, one call of the runtime's own builtin, still shows it.

use builtins_core::Scalar::{Bool, F16, F32, F64, I32, I64, U32};
use builtins_core::overload::Overload;
use builtins_core::{Type, Value};
use builtins_gen::Target::{Glsl, OpenCl, SpirvKernel, SpirvVulkan};
use builtins_gen::internal::device::deviations::inputs::{
    DENORMAL, DENORMAL_RESULT, EVERY, NAN, NOT_FINITE, SIGNALLING_NAN, ZERO_RESULT,
};
use builtins_gen::internal::device::deviations::results::{
    AN_OPERAND_OR_NAN, ANY_NAN, ANYTHING, EITHER_ZERO, ONE_ULP, ZERO,
};
use builtins_gen::internal::device::deviations::transcendental::ULPS_8192;
use builtins_gen::internal::device::deviations::{Deviation, Input, Results};
use builtins_gen::internal::device::{Layout, Trial, opencl};
use builtins_gen::{Library, Profile, Target, internal};
use builtins_tests::device::{Device, Flag, Mode, Route};
use builtins_tests::oracle;
use builtins_tests::tools::Runtime::{self, *};

/// A fault in one of a runtime's own builtins, which the native profile calls.
pub struct Fault {
    pub runtimes: &'static [Runtime],
    /// A call of the runtime's builtin, then the mismatch as `verify` prints it.
    pub case: &'static str,
    pub deviation: Deviation,
}

const fn fault(
    runtimes: &'static [Runtime],
    instructions: &'static [(Target, &'static str)],
    input: Input,
    result: Results,
    case: &'static str,
) -> Fault {
    Fault { runtimes, case, deviation: Deviation { instructions, input, result } }
}

#[rustfmt::skip]
pub const FAULTS: &[Fault] = &[
    fault(&[Intel], &[(OpenCl, "clamp"), (SpirvKernel, "fclamp")],
        Input { description: "A bound is a NaN", holds: |call| call.numbers().skip(1).any(f64::is_nan) },
        AN_OPERAND_OR_NAN,
        "clamp float:0x00000000 float:0x00000000 float:0x7fc00000 gives float:0x7fc00000, not float:0x00000000"),
    fault(&[Intel], &[(OpenCl, "step"), (SpirvKernel, "step")],
        Input { description: "A NaN in a vector", holds: |call| call.lanes > 1 && (NAN.holds)(call) },
        ZERO,
        "step float2:0x00000000,0x00000000 float2:0x7fc00000,0x00000000 gives float2:0x00000000,0x3f800000, \
         not float2:0x3f800000,0x3f800000"),
    fault(&[Intel], &[(OpenCl, "copysign"), (SpirvKernel, "copysign")],
        Input {
            description: "A signalling NaN in a vector of half",
            holds: |call| call.lanes > 1 && call.result == F16 && call.number(0).is_nan() && (SIGNALLING_NAN.holds)(call),
        },
        ANY_NAN,
        "copysign half2:0x7c01,0x0000 half2:0x0000,0x0000 gives half2:0x7e01,0x0000, not half2:0x7c01,0x0000"),
    fault(&[Intel], &[(OpenCl, "mad_sat"), (SpirvKernel, "s_mad_sat, u_mad_sat")],
        Input {
            description: "Vectors of int or uint",
            holds: |call| call.lanes > 1 && [I32, U32].contains(&call.result),
        },
        ANYTHING,
        "mad_sat int2:0x00000000,0x00000000 int2:0x00000000,0x00000000 int2:0xffffffff,0x00000000 \
         gives int2:0x7fffffff,0x00000000, not int2:0xffffffff,0x00000000"),
    fault(&[Intel], &[(OpenCl, "mad_sat"), (SpirvKernel, "s_mad_sat")],
        Input { description: "Of long", holds: |call| call.result == I64 },
        ANYTHING,
        "mad_sat long:0x0000000000000001 long:0x0000000000000001 long:0x7fffffffffffffff \
         gives long:0x8000000000000000, not long:0x7fffffffffffffff"),
    fault(&[Intel], &[(OpenCl, "convert_{type}_sat, convert_{type}_sat_rtz"), (SpirvKernel, "Convert sat, Convert sat rtz")],
        Input {
            description: "A NaN to a vector of uint",
            holds: |call| call.lanes > 1 && call.result == U32 && (NAN.holds)(call),
        },
        Results { description: "0x80000000", gives: |_| 0x8000_0000.into(), any_nan: false },
        "convert_uint2_sat float2:0x7fc00000,0x00000000 gives uint2:0x80000000,0x00000000, \
         not uint2:0x00000000,0x00000000"),
    fault(&[Intel], &[(OpenCl, "shuffle"), (SpirvKernel, "shuffle")],
        Input {
            description: "Four or more lanes, from four of 64 bits",
            holds: |call| call.lanes >= 4 && call.result.bits() == 64 && call.operands.len() == 4 + 1,
        },
        ANYTHING,
        "shuffle long4:0x0000000100000000,0x00000000ffffffff,0x5555555555555555,0xaaaaaaaaaaaaaaaa \
         ulong4:0xffffffffffffffff,0x8000000000000000,0x7fffffffffffffff,0xfffffffffffffffe \
         gives long4:0xaaaaaaaaaaaaaaaa,0x0000000100000000,0xaaaaaaaaaaaaaaaa,0xaaaaaaaa55555555, \
         not long4:0xaaaaaaaaaaaaaaaa,0x0000000100000000,0xaaaaaaaaaaaaaaaa,0x5555555555555555"),
    fault(&[Intel], &[(OpenCl, "fma"), (SpirvKernel, "fma")],
        Input { description: "Of half", holds: |call| call.result == F16 },
        ONE_ULP,
        "fma half:0x0210 half:0x93c2 half:0x0246 gives half:0x0246, not half:0x0245"),
    fault(&[Intel], &[(OpenCl, "normalize"), (SpirvKernel, "normalize")],
        Input {
            description: "Zeros alone, or an infinity",
            holds: |call| call.numbers().all(|it| it == 0.0) || call.numbers().any(f64::is_infinite),
        },
        ANY_NAN,
        "normalize float2:0x00000000,0x80000000 gives float2:0xffc00000,0xffc00000, not float2:0x00000000,0x80000000"),
    fault(&[Pocl, Pocl7], &[(OpenCl, "ldexp"), (SpirvKernel, "ldexp")],
        Input {
            description: "A denormal result in a vector",
            holds: |call| call.lanes > 1 && (DENORMAL_RESULT.holds)(call),
        },
        ONE_ULP,
        "ldexp double2:0x3ff0000000000001,0x0000000000000000 int:0xfffffbcd \
         gives double2:0x0000000000000000,0x0000000000000000, not double2:0x0000000000000001,0x0000000000000000"),
    fault(&[Intel], &[(OpenCl, "fract")],
        Input { description: "Of half: -0, an infinity or a NaN", holds: |call| call.result == F16 && (SPECIAL.holds)(call) },
        ANYTHING,
        "fract half3:0x0000,0x8000,0x3c00 gives half3:0x0000,0x0000,0x0000, not half3:0x0000,0x8000,0x0000, \
         as result 1, through a global pointer"),
    fault(&[Pocl, Rusticl], &[(OpenCl, "fract")], SPECIAL, ANYTHING,
        "fract float:0x80000000 gives float:0x00000000, not float:0x80000000, as result 1, through a global pointer"),
    fault(&[Rusticl], &[(OpenCl, "fma")], ZERO_RESULT, EITHER_ZERO,
        "fma float:0x00000000 float:0x80000000 float:0x00000000 gives float:0x80000000, not float:0x00000000"),
    fault(&[Pocl, Rusticl], &[(OpenCl, "normalize")], NOT_FINITE, ANYTHING,
        "normalize float:0x7fc00000 gives float:0x00000000, not float:0x7fc00000"),
    fault(&[Rusticl], &[(OpenCl, "remainder, remquo")], DENORMAL, ANYTHING,
        "remainder float:0x00000000 float:0x00000001 gives float:0x80000000, not float:0x00000000"),
    fault(&[Pocl, Pocl7],
        &[(OpenCl, "sin, cos, tan, sincos, half_sin, half_cos, half_tan"), (SpirvKernel, "sin, cos, tan, half_sin, half_cos, half_tan")],
        Input {
            description: "A small float in a vector. It shows where another lane is huge or not finite",
            holds: |call| call.lanes > 1 && call.result == F32 && call.number(0).abs() < 8e6,
        },
        ANYTHING,
        "sin float2:0xff800000,0x00000001 gives float2:0x7fc00000,0x3bffff57, not float2:0x7fffffff,0x00000001"),
    fault(&[Pocl, Pocl7], &[(OpenCl, "tanh"), (SpirvKernel, "tanh")], NOT_FINITE, ONE_ULP,
        "tanh float:0x7f800000 gives float:0x3f7fffff, not float:0x3f800000"),
    fault(&[Rusticl], &[(OpenCl, "erfc")],
        Input { description: "Above 1", holds: |call| call.number(0) > 1.0 },
        ULPS_8192,
        "erfc float:0x40ffffff gives float:0x0f63a88d, not float:0x0f63a855"),
    fault(&[Rusticl], &[(OpenCl, "lgamma, lgamma_r")], NOT_FINITE, ANYTHING,
        "lgamma float:0xff800000 gives float:0xff800000, not float:0x7f800000"),
    fault(&[Rusticl], &[(OpenCl, "tgamma")], EVERY, ANYTHING,
        "tgamma float:0x80000000 gives float:0x7f800000, not float:0xff800000"),
    fault(&[Lavapipe], &[(SpirvVulkan, "RoundEven"), (Glsl, "roundEven")], FRACTIONAL_DOUBLE, ANYTHING,
        "rint double:0xbff8000000000000 gives double:0xbff0000000000000, not double:0xc000000000000000"),
    fault(&[Lavapipe], &[(SpirvVulkan, "Trunc"), (Glsl, "trunc")], FRACTIONAL_DOUBLE, ANYTHING,
        "trunc double:0xc32fffffffffffff gives double:0xc32fffffffffffff, not double:0xc32ffffffffffffe"),
    fault(&[Lavapipe], &[(Glsl, "frexp")], DENORMAL, ANYTHING,
        "frexp float:0x00000001 gives float:0x3f000001, not float:0x3f000000, as result 1"),
];

const SPECIAL: Input = Input {
    description: "-0, an infinity or a NaN",
    holds: |call| call.operands[0] == call.result.sign_bit() || !call.number(0).is_finite(),
};

const FRACTIONAL_DOUBLE: Input = Input {
    description: "A double that is not a whole number",
    holds: |call| call.result == F64 && call.number(0).fract().abs() > 0.0,
};

pub fn deviations(runtime: Runtime) -> impl Iterator<Item = &'static Deviation> {
    FAULTS.iter().filter(move |fault| fault.runtimes.contains(&runtime)).map(|fault| &fault.deviation)
}

/// Whether a fault keeps an overload from running rightly whatever its body is. Each but lavapipe's crash has a
/// test below.
pub fn prevents(runtime: Runtime, Mode(_, profile, flag): Mode, overload: &Overload) -> bool {
    let lacks_half = overload.builtin.families().any(|family| ["shuffle", "geometric"].contains(&family));
    let (from, to) = (overload.params[0].scalar, overload.result.scalar);
    let adds_truths = overload.builtin.source().family == "arithmetic"
        || builtins_tests::is_long(&overload.builtin)
        || overload.name == "smoothstep";
    let is_to_nearest = ["convert", "convert_rte"].contains(&overload.builtin.name());
    runtime == Intel && profile == Profile::Native && lacks_half && to == F16
        || runtime == Lavapipe
            && profile == Profile::Native
            && builtins_tests::is_long(&overload.builtin)
            && to == F16
        || runtime == Rusticl && flag == Flag::Ieee && overload.name == "fma"
        || runtime == Oclgrind && overload.result.is_vector() && (to == Bool || adds_truths)
        || runtime == Oclgrind && overload.name.contains("_half")
        || runtime == Oclgrind && is_to_nearest && (from, to) == (I64, F32)
}

/// The definition needs the magnitude, and the mapping would need the cast.
#[test]
#[ignore = "needs Oclgrind; run cargo xtask test"]
fn oclgrind_has_no_way_from_long_to_the_nearest_float() {
    Oclgrind.enter(|| {
        let context = opencl::Context::first().unwrap();
        let run = |expression: &str| {
            let mut bytes = 0x4000_0040_0000_0001_u64.to_le_bytes();
            let source = format!("kernel void k(global long *p) {{ long x = *p; *p = {expression}; }}");
            context.build(&source, "")?.run("k", 1, &mut [&mut bytes]).map(|()| u64::from_le_bytes(bytes))
        };
        assert_eq!(run("as_uint((float)x)").unwrap(), 0x5e80_0000, "it rounds once");
        assert!(run("x < 0 ? -(ulong)x : x").is_err(), "it has llvm.abs");
    });
}

#[test]
#[ignore = "needs Oclgrind; run cargo xtask test"]
fn oclgrind_cannot_make_ones_of_a_vector_comparison() {
    Oclgrind.enter(|| {
        let (context, mut bytes) = (opencl::Context::first().unwrap(), [7, 0]);
        let program =
            context.build("kernel void is_seven(global char2 *x) { *x = (*x == (char)7) & (char)1; }", "");
        program.unwrap().run("is_seven", 1, &mut [&mut bytes]).unwrap();
        assert_eq!(bytes, [0xff, 0], "the fault is gone");
    });
}

#[test]
#[ignore = "needs Oclgrind; run cargo xtask test"]
fn oclgrind_claims_half_and_cannot_convert_it() {
    Oclgrind.enter(|| {
        let source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
            kernel void k(global uint *p) { *p = as_uint((float)as_half((ushort)*p)); }";
        let (context, mut bytes) = (opencl::Context::first().unwrap(), 0x3c00_u32.to_le_bytes());
        let ran = context.build(source, "").unwrap().run("k", 1, &mut [&mut bytes]);
        assert!(ran.is_err() || bytes != 1f32.to_le_bytes(), "the fault is gone");
    });
}

#[test]
#[ignore = "needs Intel's runtime; run cargo xtask test"]
fn intel_declares_shuffles_of_half_and_does_not_define_them() {
    Intel.enter(|| {
        let source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
            kernel void swap(global half2 *x, global ushort2 *mask) { *x = shuffle(*x, *mask); }";
        let error = opencl::Context::first().unwrap().build(source, "").err().expect("the fault is gone");
        assert!(error.to_string().contains("Symbols not found: [ _Z7shuffleDv2_DhDv2_t ]"), "{error}");
    });
}

#[test]
#[ignore = "needs Intel's runtime; run cargo xtask test"]
fn intel_has_no_working_geometry_of_half() {
    Intel.enter(|| {
        let context = opencl::Context::first().unwrap();
        let run = |expression: &str| {
            let mut bytes = 0xbc00_u16.to_le_bytes();
            let source = format!(
                "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
                kernel void k(global half *p) {{ half x = *p; *p = {expression}; }}"
            );
            context.build(&source, "")?.run("k", 1, &mut [&mut bytes]).map(|()| u16::from_le_bytes(bytes))
        };
        assert!(run("dot(x, x)").is_err(), "it defines dot");
        assert_eq!(
            [run("length(x)").unwrap(), run("normalize(x)").unwrap()],
            [0xbc00, 0x3c00],
            "-1 has the length 1"
        );
    });
}

#[test]
#[ignore = "needs the runtimes; run cargo xtask test"]
fn each_fault_shows_in_its_minimal_case() {
    let mut runtimes = Vec::new();
    for &runtime in FAULTS.iter().flat_map(|fault| fault.runtimes) {
        if !runtimes.contains(&runtime) {
            runtimes.push(runtime);
        }
    }
    for runtime in runtimes {
        runtime.enter(|| {
            let device = Device::open(runtime);
            for fault in FAULTS.iter().filter(|fault| fault.runtimes.contains(&runtime)) {
                let (name, mismatch) = fault.case.split_once(' ').unwrap();
                let route = match fault.deviation.instructions[0].0 {
                    SpirvVulkan => Route::VulkanSpirv,
                    Glsl => Route::Glsl,
                    _ => Route::DriverBuiltins,
                };
                let mode = Mode(route, Profile::Native, Flag::None);
                let trial = trial_of(name, mismatch, device.layout());
                let tallies = device
                    .check(
                        &Library::standard(),
                        mode,
                        &[&trial],
                        &Vec::from_iter(internal::device::deviations::TABLE),
                    )
                    .unwrap();
                let shown = tallies[0].first_wrong.as_ref().map(ToString::to_string);
                assert_eq!(shown.as_deref(), Some(mismatch), "{name}");
            }
        });
    }
}

fn trial_of(name: &str, mismatch: &str, layout: Layout) -> Trial {
    let value = |word: &str| {
        let (ty, lanes) = word.split_once(':').unwrap();
        let lanes = Vec::from_iter(lanes.split(',').map(|lane| u64::from_str_radix(&lane[2..], 16).unwrap()));
        Value::from_fn(Type::from_name(ty).unwrap(), |lane| lanes[lane])
    };
    let args = Vec::from_iter(mismatch.split(' ').take_while(|&word| word != "gives").map(value));
    let library = Library::standard();
    let builtin = internal::definitions(&library).get(name).unwrap();
    let overload = builtin.overload_for(name, &Vec::from_iter(args.iter().map(Value::ty))).unwrap();
    Trial::new(&overload, layout, &[args], oracle::required(&overload))
}
