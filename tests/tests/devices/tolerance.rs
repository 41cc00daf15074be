//! The judge can fail: it allows what the tables list, through callers too, and nothing else.

use builtins_core::Value;
use builtins_core::expand::Lowering;
use builtins_core::ir::Interpreter;
use builtins_gen::Profile::{self, Exact, Native};
use builtins_gen::internal::device::deviations::TABLE;
use builtins_gen::internal::device::{Arithmetic, Generated, Layout, Tolerance, Trial};
use builtins_gen::{Library, Options, Target, internal};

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
";

const ONE: u32 = 0x3f80_0000;
const MINUS_ZERO: u32 = 0x8000_0000;
const NAN: u32 = 0x7fc0_0000;
const IEEE: Arithmetic =
    Arithmetic { flushes: &[], inexact_division: &[], finite_only: false, ignores_special_values: false };

/// Whether a device may answer `actual` to the scalar overload of `name` in OpenCL C.
fn allows(profile: Profile, arithmetic: Arithmetic, name: &str, args: [u32; 2], actual: u32) -> bool {
    let library = &Library::standard().with_source("callers.rs", CALLERS).unwrap();
    let overload = internal::definitions(library).get(name).unwrap().overloads().remove(0);
    let mut options = Options::default();
    options.profile = profile;
    let generated = &Generated::new(Target::OpenCl, &options, vec![overload.clone()]).unwrap();
    let (function, args) = (
        overload.expand(&Lowering::default()),
        args.map(|bits| Value::scalar(overload.params[0].scalar, bits.into())),
    );
    let trial =
        Trial::new(&overload, Layout::OpenCl, &[args.to_vec()], |args| Interpreter::new(&function).run(args));
    let tolerance = Tolerance { library, generated, deviations: &Vec::from_iter(TABLE), arithmetic };
    tolerance.judge(&trial, &actual.to_le_bytes()).wrong == 0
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
    let flushing = Arithmetic { flushes: Arithmetic::EVERY_TYPE, ..IEEE };
    assert!(allows(Exact, flushing, "sum", [1, 1], 0));
    assert!(!allows(Exact, IEEE, "sum", [1, 1], 0));
    assert!(!allows(Exact, flushing, "minimum", [1, 1], 0));

    let inexact = Arithmetic { inexact_division: Arithmetic::EVERY_TYPE, ..IEEE };
    assert!(allows(Exact, inexact, "quotient", [ONE, ONE], ONE + 2));
    assert!(!allows(Exact, inexact, "quotient", [ONE, ONE], ONE + 4));
    assert!(!allows(Exact, IEEE, "quotient", [ONE, ONE], ONE + 1));

    assert!(allows(Exact, IEEE, "sum", [NAN, ONE], NAN + 5));
    assert!(!allows(Exact, IEEE, "sum", [NAN, ONE], ONE));
    assert!(allows(Exact, IEEE, "sum_bits", [NAN, ONE], NAN + 5));
    assert!(!allows(Exact, IEEE, "sum_is_nan", [NAN, ONE], 0));

    let relaxed = Arithmetic { ignores_special_values: true, ..IEEE };
    assert!(allows(Exact, relaxed, "quotient", [0, NAN], 0));
    assert!(!allows(Exact, relaxed, "quotient", [ONE, ONE], 0));
    assert!(!allows(Exact, relaxed, "minimum", [0, MINUS_ZERO], 0));

    let finite = Arithmetic { finite_only: true, ..IEEE };
    assert!(allows(Exact, finite, "minimum", [NAN, ONE], 0));
    assert!(!allows(Exact, finite, "minimum", [0, MINUS_ZERO], 0));
}
