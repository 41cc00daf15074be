//! The judge can fail: it allows what the tables list, through callers too, and nothing else.

mod held;
mod numerics;

use std::sync::LazyLock;

use builtins_core::expand::Lowering;
use builtins_core::ir::Interpreter;
use builtins_core::overload::Overload;
use builtins_core::{Type, Value};
use builtins_gen::Profile::{self, Exact, Native};
use builtins_gen::internal::device::deviations::TABLE;
use builtins_gen::internal::device::vulkan::FloatControls;
use builtins_gen::internal::device::{
    Arithmetic, Division, Generated, Layout, Rounding, Shortfalls, Tally, Tolerance, Trial,
};
use builtins_gen::internal::inputs;
use builtins_gen::{Feature, Library, Options, Target};
use builtins_tests::overload;

const CALLERS: &str = "
#[builtin]
pub fn smaller_is_negative(x: f32, y: f32) -> u32 { signbit(fmin(x, y)) as u32 }
#[builtin]
pub fn guarded_product(x: u32, y: u32) -> u32 { if x < 4096 { mul24(x, y) } else { 7 } }
#[builtin]
pub fn by_sign(x: f32, y: f32) -> u32 { 6 / (3 * signbit(fmin(x, y)) as u32) }
#[builtin]
pub fn quotient(x: f32, y: f32) -> f32 { x / y }
#[builtin]
pub fn minimum(x: f32, y: f32) -> f32 { fmin(x, y) }
#[builtin]
pub fn sum(x: f32, y: f32) -> f32 { x + y }
#[builtin]
pub fn sum_bits(x: f32, y: f32) -> u32 { (x + y).to_bits() }
#[builtin]
pub fn sum_is_nan(x: f32, y: f32) -> u32 { isnan(x + y) as u32 }
#[builtin]
pub fn product_is_zero(x: u32, y: u32) -> u32 { (mul24(x, y) == 0) as u32 }
#[builtin]
pub fn tripled_blend(x: f32, y: f32) -> f32 { 3.0 * mix(x, y, 0.5) }
#[builtin]
pub fn hashed_blend(x: f32, y: f32) -> u32 { (mix(x, y, 0.5).to_bits() * 2654435761) & 0xffff0000 }
#[builtin]
pub fn five_quotients(x: f32, y: f32) -> u32 {
    let a = (x / y).to_bits();
    let b = (y / x).to_bits();
    let c = (3.0 / x).to_bits();
    let d = (5.0 / y).to_bits();
    let e = (7.0 / x).to_bits();
    (a & 15) | (b & 15) << 4 | (c & 15) << 8 | (d & 15) << 12 | (e & 15) << 16
}
#[builtin]
pub fn less_itself(x: f32, y: f32) -> u32 { let q = (x / y).to_bits(); (q + 1) - q }
#[builtin]
pub fn product<T: Float>(x: T, y: T) -> T { x * y }
#[builtin]
pub fn ratio<T: Float>(x: T, y: T) -> T { x / y }
#[builtin]
#[exact(opencl = \"fmin\")]
pub fn mapped(x: f32, y: f32) -> f32 { fmin(x, y) }
#[builtin]
#[exact(ieee, via = sum)]
pub fn mapped_sum(x: f32, y: f32) -> f32 { f32::from_bits(x.to_bits() + y.to_bits()) }
";

const ONE: u32 = 0x3f80_0000;
const MINUS_ZERO: u32 = 0x8000_0000;
const NAN: u32 = 0x7fc0_0000;

const NONE: Shortfalls = Shortfalls {
    flushes: false,
    rounding: Rounding::NearestEven,
    division: Division::Rounded,
    ignores_special_values: false,
};
const IEEE: Arithmetic = Arithmetic::uniform(NONE);
const FLUSHING: Arithmetic = Arithmetic::uniform(Shortfalls { flushes: true, ..NONE });
const INEXACT: Arithmetic = Arithmetic::uniform(Shortfalls { division: Division::ThreeUlps, ..NONE });

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    Library::standard().with_source("callers.rs", &[CALLERS, held::DEFINITIONS].concat()).unwrap()
});

/// An output, and a device to run it on.
#[derive(Clone, Copy)]
struct Judge(Target, Profile, Arithmetic);

/// From `TYPE:VALUE`, as `eval` takes it.
fn value(text: &str) -> Value {
    let (ty, parsed) = (text.split(':').next().unwrap(), text.parse::<builtins_gen::Value>().unwrap());
    Value::from_fn(Type::from_name(ty).unwrap(), |lane| parsed.lanes()[lane])
}

fn overload_of(name: &str, args: &[Value]) -> Overload {
    let types = Vec::from_iter(args.iter().map(|arg| arg.ty().to_string()));
    overload(&LIBRARY, name, &Vec::from_iter(types.iter().map(String::as_str)))
}

impl Judge {
    /// Judges what `device` gives for `cases`, as the overload of `name` with their types.
    fn against(
        self,
        name: &str,
        cases: &[Vec<Value>],
        expected: impl FnMut(&[Value]) -> Vec<Value>,
        device: impl FnMut(&[Value]) -> Vec<Value>,
    ) -> Tally {
        let (Judge(target, profile, arithmetic), overload) = (self, &overload_of(name, &cases[0]));
        let mut options = Options::default();
        options.profile = profile;
        options.features.extend((profile == Exact).then_some(Feature::Ieee));
        let generated = &Generated::new(target, &options, Vec::new()).unwrap();
        let tolerance =
            Tolerance { library: &LIBRARY, generated, deviations: &Vec::from_iter(TABLE), arithmetic };
        let given = Trial::new(overload, Layout::OpenCl, cases, device);
        tolerance.judge(&Trial::new(overload, Layout::OpenCl, cases, expected), given.expected_output())
    }

    /// As [`Judge::against`] the interpreter.
    fn results(self, name: &str, cases: &[Vec<Value>], device: impl Fn(&[Value]) -> Vec<Value>) -> Tally {
        let function = overload_of(name, &cases[0]).expand(&Lowering::default());
        self.against(name, cases, |args| Interpreter::new(&function).run_all(args), device)
    }

    /// As [`Judge::results`], for one scalar result.
    fn all(self, name: &str, cases: &[Vec<Value>], device: impl Fn(&[Value]) -> u64) -> Tally {
        let scalar = overload_of(name, &cases[0]).result.scalar;
        self.results(name, cases, |args| vec![Value::scalar(scalar, device(args))])
    }

    /// `call` and `results` are spelled as for `eval`.
    fn call(self, call: &str, results: &str) -> Tally {
        let (name, args) = call.split_once(' ').unwrap();
        self.results(name, &[args.split(' ').map(value).collect()], |_| {
            results.split(' ').map(value).collect()
        })
    }

    fn accepts(self, call: &str, results: &str) -> bool {
        self.call(call, results).wrong == 0
    }

    /// `call` is a name, a type, and the bits of each argument.
    fn one(self, (name, ty, args): (&str, &str, &[u64]), actual: u64) -> Tally {
        let scalar = builtins_core::Scalar::from_name(ty).unwrap();
        self.all(name, &[args.iter().map(|&bits| Value::scalar(scalar, bits)).collect()], |_| actual)
    }

    fn allows(self, call: (&str, &str, &[u64]), actual: u64) -> bool {
        self.one(call, actual).wrong == 0
    }
}

fn tally(profile: Profile, arithmetic: Arithmetic, name: &str, args: [u32; 2], actual: u32) -> Tally {
    let builtin = builtins_gen::internal::definitions(&LIBRARY).get(name).unwrap();
    let ty = builtin.overloads()[0].params[0].scalar.opencl_name();
    Judge(Target::OpenCl, profile, arithmetic).one((name, ty, &args.map(u64::from)), actual.into())
}

/// Whether a device may answer `actual` to the scalar overload of `name` in OpenCL C.
fn allows(profile: Profile, arithmetic: Arithmetic, name: &str, args: [u32; 2], actual: u32) -> bool {
    tally(profile, arithmetic, name, args, actual).wrong == 0
}

#[test]
fn a_deviation_is_for_its_profile_input_and_result_alone() {
    assert!(allows(Native, IEEE, "minimum", [0, MINUS_ZERO], 0));
    assert!(!allows(Exact, IEEE, "minimum", [0, MINUS_ZERO], 0));
    assert!(!allows(Native, IEEE, "minimum", [0, MINUS_ZERO], 1));
    assert!(!allows(Native, IEEE, "minimum", [ONE, MINUS_ZERO], 0));
    assert!(allows(Native, IEEE, "minimum", [NAN, NAN], NAN + 1));
    assert!(!allows(Exact, IEEE, "minimum", [NAN, NAN], NAN + 1));
    assert!(!allows(Native, IEEE, "minimum", [NAN, ONE], NAN));
}

#[test]
fn a_caller_inherits_only_what_reaches_its_result() {
    assert!(allows(Native, IEEE, "smaller_is_negative", [0, MINUS_ZERO], 0));
    assert!(!allows(Native, IEEE, "smaller_is_negative", [0, MINUS_ZERO], 2));
    assert!(!allows(Native, IEEE, "by_sign", [0, MINUS_ZERO], 77));
    assert!(allows(Native, IEEE, "guarded_product", [3, 1 << 24], 12345));
    assert!(!allows(Native, IEEE, "guarded_product", [1 << 24, 3], 12345));
}

#[test]
fn arithmetic_may_fall_short_only_as_the_device_says() {
    assert!(allows(Exact, FLUSHING, "sum", [1, 1], 0));
    assert!(!allows(Exact, IEEE, "sum", [1, 1], 0));
    assert!(!allows(Exact, FLUSHING, "minimum", [1, 1], 0));

    assert!(!allows(Exact, INEXACT, "quotient", [ONE, ONE], ONE + 1));
    assert!(allows(Native, INEXACT, "quotient", [ONE, ONE], ONE + 2));
    assert!(!allows(Native, INEXACT, "quotient", [ONE, ONE], ONE + 4));
    assert!(!allows(Native, IEEE, "quotient", [ONE, ONE], ONE + 1));

    assert!(allows(Exact, IEEE, "sum", [NAN, ONE], NAN + 5));
    assert!(!allows(Exact, IEEE, "sum", [NAN, ONE], ONE));
    assert!(allows(Exact, IEEE, "sum_bits", [NAN, ONE], NAN + 5));
    assert!(!allows(Exact, IEEE, "sum_bits", [NAN, ONE], ONE));
    assert!(!allows(Exact, IEEE, "sum_is_nan", [NAN, ONE], 0));

    let relaxed = Arithmetic::uniform(Shortfalls { ignores_special_values: true, ..NONE });
    assert!(allows(Exact, relaxed, "quotient", [0, NAN], 0));
    assert!(!allows(Exact, relaxed, "quotient", [ONE, ONE], 0));
    assert!(!allows(Exact, relaxed, "minimum", [0, MINUS_ZERO], 0));

    let finite = Arithmetic { finite_only: true, ..IEEE };
    assert!(allows(Exact, finite, "minimum", [NAN, ONE], 0));
    assert!(!allows(Exact, finite, "minimum", [0, MINUS_ZERO], 0));
}

#[test]
fn an_exact_mapping_earns_no_tolerance() {
    assert!(!allows(Exact, FLUSHING, "mapped", [0, MINUS_ZERO], 0));
    assert!(!allows(Exact, FLUSHING, "mapped", [1, 1], 0));
    assert!(!allows(Exact, FLUSHING, "mapped_sum", [1, 1], 0));
}

#[test]
fn a_search_that_is_cut_short_allows_nothing() {
    let is_undecided =
        |tally: Tally| tally.first_wrong.is_some_and(|it| it.to_string().contains("undecided"));
    let args = [1.5f32.to_bits(), 1.75f32.to_bits()];
    assert!(is_undecided(tally(Native, INEXACT, "five_quotients", args, 1 << 31)));
    assert!(is_undecided(tally(Native, IEEE, "hashed_blend", [ONE, ONE | MINUS_ZERO], 1)));
    assert!(!is_undecided(tally(Native, INEXACT, "quotient", args, 0)));
}

#[test]
fn an_error_bound_is_followed_through_callers() {
    let opposites = [ONE, ONE | MINUS_ZERO];
    assert!(allows(Native, IEEE, "tripled_blend", opposites, (3.0 * 1.234e-7f32).to_bits()));
    assert!(!allows(Native, IEEE, "tripled_blend", opposites, 1e-5f32.to_bits()));
    assert!(!allows(Native, IEEE, "tripled_blend", opposites, NAN));
    assert!(!allows(Native, INEXACT, "less_itself", [ONE, ONE], 2));
}

#[test]
fn only_a_specification_opens_a_result_and_each_is_counted() {
    let counts = |tally: Tally| (tally.wrong, tally.open_lanes);
    assert_eq!(counts(tally(Native, IEEE, "guarded_product", [3, 1 << 24], 12345)), (0, 1));
    assert_eq!(counts(tally(Native, IEEE, "minimum", [0, MINUS_ZERO], 0)), (0, 0));
    assert_eq!(counts(tally(Native, IEEE, "product_is_zero", [3, 1 << 24], 0)), (0, 0));
    assert_eq!(counts(tally(Native, IEEE, "product_is_zero", [3, 1 << 24], 2)), (1, 0));
}

/// The shader declares no execution mode.
fn vulkan(profile: Profile) -> Judge {
    Judge(Target::SpirvVulkan, profile, FloatControls::default().arithmetic())
}

/// `smoothstep` on a device that rounds each step to a float, flushes it, and divides by a reciprocal.
fn hermite_by_reciprocal(edge0: f32, edge1: f32, x: f32) -> f32 {
    let flush = |value: f32| if value.is_subnormal() { 0f32.copysign(value) } else { value };
    let [edge0, edge1, x] = [edge0, edge1, x].map(flush);
    let t = flush(flush(x - edge0) * flush(1.0 / flush(edge1 - edge0)));
    let t = if t > 0.0 { t.min(1.0) } else { 0.0 };
    flush(t * t) * (3.0 - 2.0 * t)
}

#[test]
fn vulkans_own_division_may_take_a_flushed_reciprocal() {
    let largest = u64::from(f32::MAX.to_bits());
    let mut cases = inputs::cases(&overload(&LIBRARY, "smoothstep", &["float"; 3]), 1);
    cases.push([0, largest, largest].map(|bits| Value::scalar(builtins_core::Scalar::F32, bits)).to_vec());
    let device = |args: &[Value]| {
        let [edge0, edge1, x] = [0, 1, 2].map(|at| f32::from_bits(args[at].lanes()[0] as u32));
        hermite_by_reciprocal(edge0, edge1, x).to_bits().into()
    };
    let tally = vulkan(Native).all("smoothstep", &cases, device);
    assert!(tally.wrong == 0 && tally.allowed > 0, "{tally:?}");
    assert!(!vulkan(Exact).allows(("smoothstep", "float", &[0, largest, largest]), 0));
    let strict = Judge(Target::SpirvVulkan, Native, FloatControls::default().arithmetic().of_a_cpu());
    assert!(!strict.allows(("smoothstep", "float", &[0, largest, largest]), 0));

    let [bounded, beyond] = [0x7e80_0000, 0x7e80_0001];
    assert!(!vulkan(Native).allows(("ratio", "float", &[bounded, bounded]), 0));
    assert!(vulkan(Native).allows(("ratio", "float", &[beyond, beyond]), 0));
    assert!(!vulkan(Native).allows(("ratio", "half", &[0x7400, 0x7400]), 0));
    assert!(vulkan(Native).allows(("ratio", "half", &[0x7401, 0x7401]), 0));
}

#[test]
fn vulkans_own_division_may_take_doubles_as_floats() {
    let args = [0.0, 7.0, 3.0].map(f64::to_bits);
    let hermite = |t: f64| (t * t * (t * -2.0 + 3.0)).to_bits();
    assert!(vulkan(Native).allows(("smoothstep", "double", &args), hermite((3f32 / 7.0).into())));
    assert!(!vulkan(Native).allows(("smoothstep", "double", &args), hermite(3.0 / 7.0 + 1e-5)));
    for judge in [vulkan(Exact), Judge(Target::OpenCl, Native, IEEE)] {
        assert!(!judge.allows(("smoothstep", "double", &args), hermite((3f32 / 7.0).into())));
    }
}

#[test]
fn an_instruction_may_flush_the_steps_of_its_formula() {
    let least = u64::from(f32::MIN_POSITIVE.to_bits());
    let step = ("smoothstep", "float", &[least, 3 * least, least + least / 2][..]);
    let blend = ("mix", "float", &[least + 9, least + 9, 0.5f32.to_bits().into()][..]);
    for call in [step, blend] {
        assert!(vulkan(Native).allows(call, 0));
        assert!(!vulkan(Native).allows(call, ONE.into()));
        assert!(!Judge(Target::SpirvVulkan, Native, IEEE).allows(call, 0));
    }
}

#[test]
fn a_shader_must_keep_only_what_its_execution_modes_say() {
    let modes =
        FloatControls { keeps_special_values: [true; 3], rounds_to_nearest: [true; 3], ..Default::default() };
    let declared = |profile| Judge(Target::SpirvVulkan, profile, modes.arithmetic());
    let nan = ("isnan", "float", &[NAN.into()][..]);
    assert!(vulkan(Native).allows(nan, 0));
    assert!(!vulkan(Native).allows(nan, 2));
    assert!(!declared(Native).allows(nan, 0));
    assert!(!vulkan(Exact).allows(nan, 0));

    // The square of 1 + 2^-23 is a little above 1 + 2^-22.
    let (square, nearest) = (("product", "float", &[u64::from(ONE) + 1; 2][..]), u64::from(ONE) + 2);
    assert!(vulkan(Exact).allows(square, nearest + 1));
    assert!(!vulkan(Exact).allows(square, nearest - 1));
    assert!(!declared(Exact).allows(square, nearest + 1));
    assert!(!vulkan(Exact).allows(("product", "float", &[ONE.into(); 2]), u64::from(ONE) + 1));
}

#[test]
fn opencls_half_may_flush_truncate_and_divide_to_one_ulp() {
    let mut arithmetic = IEEE;
    arithmetic.floats[0] =
        Shortfalls { flushes: true, rounding: Rounding::TowardZero, division: Division::OneUlp, ..NONE };
    let allowed = |name, ty, args: [u64; 2], results: std::ops::Range<u64>| {
        Vec::from_iter(
            results.filter(|&it| Judge(Target::OpenCl, Native, arithmetic).allows((name, ty, &args), it)),
        )
    };
    // In units of 2^-10, 1.5 times 1025 is 1537.5, and 1025 squared is a little above 1026.
    assert_eq!(allowed("product", "half", [0x3e00, 0x3c01], 0x3e00..0x3e05), [0x3e01, 0x3e02]);
    assert_eq!(allowed("product", "half", [0x3c01, 0x3c01], 0x3c00..0x3c05), [0x3c02]);
    assert_eq!(allowed("product", "half", [0x7bff, 0x4000], 0x7bfd..0x7c02), [0x7bff, 0x7c00]);
    assert_eq!(allowed("product", "half", [0x3c00, 2], 0..4), [0, 2]);
    assert_eq!(allowed("ratio", "half", [0x3c00, 0x3c00], 0x3bfd..0x3c04), [0x3bff, 0x3c00, 0x3c01]);
    assert_eq!(allowed("product", "float", [ONE.into(), 2], 0..4), [2]);
}
