//! Runs the bodies that devices get on the worst device allowed.

use builtins_core::expand::{Lowering, Machine, Tier};
use builtins_core::float::Format;
use builtins_core::ir::{Hostile, Instruction, Interpreter};
use builtins_core::overload::Overload;
use builtins_core::syntax::InstructionSet::{self, Amdgcn, Clang, GlslStd, Nvptx, OpenClStd, Spirv};
use builtins_core::{Scalar, Type, Value};

use crate::aim::{self, Aim, REGIONS};
use crate::precision::Precision;

/// A target's instruction sets, and whether its division is loose.
type Target = (&'static str, &'static [InstructionSet], fn(Scalar) -> bool);

const VULKAN: Target = ("Vulkan", &[Spirv, GlslStd], |_| true);
const OPENCL: Target = ("OpenCL", &[Spirv, OpenClStd], |scalar| scalar != Scalar::F64);
const AMD: Target = ("AMD", &[Amdgcn, Clang], |_| false);
const NVIDIA: Target = ("NVIDIA", &[Nvptx, Clang], |_| false);

/// The instructions that round in their own way. Any other is left to the body that it is proved equal to.
fn instruction(name: &str, x: &[f64], scalar: Scalar) -> Option<(f64, u64)> {
    // The manuals give 1 ulp for most estimates of floats, 2 for two of NVIDIA's, and 2^29 for those of doubles.
    let places = if scalar == Scalar::F64 { 1 << 29 } else { 1 };
    Some(match name.trim_start_matches("__builtin_").trim_start_matches("elementwise_") {
        "fma" if scalar == Scalar::F32 => ((x[0] as f32).mul_add(x[1] as f32, x[2] as f32).into(), 0),
        "fma" => (x[0].mul_add(x[1], x[2]), 0),
        "amdgcn_rcpf" | "amdgcn_rcp" | "__nvvm_rcp_approx_ftz_f" => (1.0 / x[0], places),
        "amdgcn_rsqf" | "amdgcn_rsq" => (1.0 / x[0].sqrt(), places),
        "amdgcn_sqrtf" | "__nvvm_sqrt_approx_f" => (x[0].sqrt(), places),
        "amdgcn_exp2f" => (x[0].exp2(), places),
        "amdgcn_logf" => (x[0].log2(), places),
        "__nvvm_ex2_approx_f" => (x[0].exp2(), 2),
        "__nvvm_rsqrt_approx_f" => (1.0 / x[0].sqrt(), 2),
        _ => return None,
    })
}

/// The results of each case.
fn run(
    overload: &Overload,
    (_, sets, is_loose): Target,
    tier: Tier,
    cases: &[Vec<Value>],
) -> Vec<Vec<Value>> {
    let accepts =
        |it: &Instruction, _: &[Type], ty: Type| instruction(&it.name, &[1.0; 3], ty.scalar).is_some();
    let body = overload.expand(&Lowering {
        machine: Some(Machine { sets, accepts: &accepts, tier }),
        ..Lowering::default()
    });
    let hostile = Hostile {
        flushes: tier == Tier::Exact,
        loses_special_values: tier == Tier::Exact && !sets.contains(&Clang),
        divides_loosely: is_loose(overload.params[0].scalar),
        instruction: &|it: &Instruction, x, scalar| {
            instruction(&it.name, x, scalar).expect("it was accepted")
        },
        state: 1.into(),
    };
    let mut interpreter = Interpreter::hostile(&body, &hostile);
    cases.iter().map(|args| interpreter.run_all(args)).collect()
}

/// Aimed as for `F`, with a special value for one argument in eight.
pub fn cases<F: Precision>(overload: &Overload, count: u32, seed: u64) -> Vec<Vec<Value>> {
    let (mut aim, special) = (Aim::<F>::new(overload.builtin.name(), seed), aim::special::<F>());
    let case = |index: u32| {
        let (x, y) = aim.draw(index % REGIONS);
        let argument = |(ty, number): (&Type, f64)| {
            let number = match aim.random.below(16) {
                0 => aim.random.pick(&special).wide(),
                1 => aim.random.pick(&[
                    0.0,
                    -0.0,
                    1.0,
                    -1.0,
                    2.0,
                    0.5,
                    f64::INFINITY,
                    f64::NEG_INFINITY,
                    f64::NAN,
                ]),
                _ => number,
            };
            Value::scalar(
                ty.scalar,
                Format::of(ty.scalar).map_or(number as i32 as u64, |it| it.encode(number)),
            )
        };
        overload.params.iter().zip([x, y]).map(argument).collect()
    };
    (0..count).map(case).collect()
}

fn plain(overload: &Overload, cases: &[Vec<Value>]) -> Vec<Vec<Value>> {
    let body = overload.expand(&Lowering::default());
    let mut interpreter = Interpreter::new(&body);
    cases.iter().map(|args| interpreter.run_all(args)).collect()
}

/// No bit of the exact profile may change.
pub fn check_exact(overload: &Overload, cases: &[Vec<Value>]) -> Result<(), String> {
    let expected = plain(overload, cases);
    for target in [VULKAN, OPENCL, AMD] {
        let actual = run(overload, target, Tier::Exact, cases);
        if let Some(at) = (0..cases.len()).find(|&at| actual[at] != expected[at]) {
            let (args, actual, expected) = (&cases[at], &actual[at], &expected[at]);
            return Err(format!(
                "{overload} of {args:?} gives {actual:?} for {}, not {expected:?}",
                target.0
            ));
        }
    }
    Ok(())
}

/// The native profile for GPUs may give a neighbour of the exact result. That is less than 2 ulp off, which is the
/// least of OpenCL's bounds; the `half_` forms get theirs. Special values, true zeros and poles must be the same.
pub fn check_native(overload: &Overload, cases: &[Vec<Value>]) -> Result<(), String> {
    let (expected, name) = (plain(overload, cases), overload.builtin.name());
    let places = if name.starts_with("half_") { 8191 } else { 1 };
    let is_near = |args: &[Value], (actual, expected): (&Value, &Value)| {
        let Some(format) = Format::of(actual.ty().scalar) else { return actual == expected };
        let number = |value: &Value| format.decode(value.lanes()[0]);
        let floats = Vec::from_iter(args.iter().filter(|arg| arg.ty() == actual.ty()).map(number));
        let is_special = |number: f64| !number.is_finite() || number == 0.0;
        let is_landmark = floats.iter().all(|it| it.abs() <= 16.0 && (2.0 * it).fract() == 0.0);
        let is_fixed = floats.iter().copied().any(is_special)
            || number(expected).is_nan()
            || is_special(number(expected)) && is_landmark;
        let is_lax = name.starts_with("lgamma") && floats[0] < 0.0;
        actual == expected
            || places > 1 && number(actual).is_nan() && number(expected).is_nan()
            || (!is_fixed || places > 1) && actual.lanes()[0].abs_diff(expected.lanes()[0]) <= places
            || is_lax && (number(actual) - number(expected)).abs() <= 0.5f64.powi(format.mantissa_bits as i32)
    };
    for target in [AMD, NVIDIA] {
        let actual = run(overload, target, Tier::Native, cases);
        let is_wrong =
            |&at: &usize| !actual[at].iter().zip(&expected[at]).all(|pair| is_near(&cases[at], pair));
        if let Some(at) = (0..cases.len()).find(is_wrong) {
            let (args, actual, expected) = (&cases[at], &actual[at], &expected[at]);
            return Err(format!(
                "native {overload} of {args:?} gives {actual:?} for {}, beside {expected:?}",
                target.0
            ));
        }
    }
    Ok(())
}

/// Both checks, on every reproducible builtin at each type that devices have; and the second on the `half_` forms.
pub fn faults(library: &builtins_core::library::Library, count: u32, seed: u64) -> Vec<String> {
    let of_type = |name: &str, scalar: Scalar| {
        let overload = crate::function::scalar_overload(library, name, scalar);
        let cases = match scalar {
            Scalar::F64 => cases::<f64>(&overload, count, seed),
            Scalar::F32 => cases::<f32>(&overload, count, seed),
            _ => cases::<f32>(&overload, count / 4, seed),
        };
        // Those of `rsqrt` rest on comparisons and `ldexp`, which this does not model.
        let native = if name == "rsqrt" { Ok(()) } else { check_native(&overload, &cases) };
        [check_exact(&overload, &cases).err(), native.err()]
    };
    let names = [&["rsqrt"], &crate::function::names_in(library, "transcendental")[..]].concat();
    let pairs =
        names.into_iter().flat_map(|name| [Scalar::F16, Scalar::F32, Scalar::F64].map(|it| (name, it)));
    let of_estimate = |name: &str| {
        let overload = crate::function::scalar_overload(library, name, Scalar::F32);
        check_native(&overload, &cases::<f32>(&overload, count / 4, seed)).err()
    };
    let bounded =
        crate::function::names_in(library, "approximate").into_iter().filter(|it| it.starts_with("half_"));
    pairs.flat_map(|(name, scalar)| of_type(name, scalar)).chain(bounded.map(of_estimate)).flatten().collect()
}
