//! The inputs of every suite show the usual ways to get arithmetic wrong, with no help from the known cases.

use builtins_core::Value;
use builtins_core::float::Format;
use builtins_gen::internal::inputs::{cases, hard_cases};
use builtins_tests::{oracle, seed};

use crate::overload;

/// How many of 512 hard cases `formula` gets wrong. It works in `f64`, and its result is rounded once more.
fn caught(signature: &str, formula: impl Fn(&[f64]) -> f64) -> usize {
    let overload = overload(signature);
    let format = Format::of(overload.result.scalar).unwrap();
    let is_wrong = |args: &Vec<Value>| {
        let numbers = Vec::from_iter(args.iter().flat_map(Value::lanes).map(|&bits| format.decode(bits)));
        let result = Value::scalar(overload.result.scalar, format.encode(formula(&numbers)));
        oracle::judge(&overload, args, &[result]).is_err()
    };
    hard_cases(&overload, seed()).take(512).filter(is_wrong).count()
}

#[test]
fn the_processors_own_doubles_agree_with_the_oracles() {
    assert_eq!(caught("double fma(double, double, double)", |x| x[0].mul_add(x[1], x[2])), 0);
    assert_eq!(caught("double divide(double, double)", |x| x[0] / x[1]), 0);
    assert_eq!(caught("double fmod(double, double)", |x| x[0] % x[1]), 0);
    assert_eq!(caught("double sqrt(double)", |x| x[0].sqrt()), 0);
    assert_eq!(caught("double length(double2)", |x| x[0].hypot(x[1])), 0);
}

#[test]
fn an_fma_that_rounds_twice_is_caught_at_every_type() {
    let in_float = |x: &[f64]| f64::from(x[0].mul_add(x[1], x[2]) as f32);
    let with_rounded_tail = |x: &[f64]| {
        let product = x[0] * x[1];
        let sum = product + x[2];
        let lost = (product - (sum - (sum - product))) + (x[2] - (sum - product));
        let result = sum + (lost + x[0].mul_add(x[1], -product));
        if result.is_normal() && result.abs() > 1e-280 { result } else { x[0].mul_add(x[1], x[2]) }
    };
    assert!(caught("half fma(half, half, half)", in_float) >= 16);
    assert!(caught("bfloat fma(bfloat, bfloat, bfloat)", in_float) >= 16);
    assert!(caught("float fma(float, float, float)", |x| x[0] * x[1] + x[2]) >= 16);
    assert!(caught("double fma(double, double, double)", with_rounded_tail) >= 16);
}

#[test]
fn roots_and_quotients_that_are_a_hair_off_are_caught() {
    // That is 2^-16 ulp, which one random input in 2^16 would show.
    for factor in [1.0 + 2f64.powi(-40), 1.0 - 2f64.powi(-40)] {
        assert!(caught("float sqrt(float)", |x| x[0].sqrt() * factor) >= 16);
        assert!(caught("float divide(float, float)", |x| x[0] / x[1] * factor) >= 16);
    }
}

#[test]
fn remainders_that_lose_a_long_quotient_or_a_tie_are_caught() {
    assert!(
        caught("float fmod(float, float)", |x| (x[0] - (x[0] / x[1]).trunc() * x[1]).copysign(x[0])) >= 16
    );
    let ties_away = |x: &[f64]| match x[0] % x[1] {
        rest if 2.0 * rest.abs() >= x[1].abs() => rest - x[1].copysign(rest),
        rest => rest,
    };
    assert!(caught("float remainder(float, float)", ties_away) >= 8);
}

#[test]
fn a_length_that_overflows_or_underflows_is_caught() {
    let (plain, safe) = (|x: &[f64]| (x[0] * x[0] + x[1] * x[1]).sqrt(), |x: &[f64]| x[0].hypot(x[1]));
    for is_large in [false, true] {
        let at_one_end = |x: &[f64]| if (safe(x) > 1.0) == is_large { plain(x) } else { safe(x) };
        assert!(caught("double length(double2)", at_one_end) >= 16);
    }
}

#[test]
fn each_lane_is_at_some_time_the_only_rare_one() {
    for signature in ["float16 sqrt(float16)", "double3 fmod(double3, double3)", "half length(half4)"] {
        let overload = overload(signature);
        let (format, lanes) = (Format::of(overload.result.scalar).unwrap(), overload.params[0].lanes.into());
        let rare_lanes = |args: &Vec<Value>| {
            let is_rare = |arg: &Value, lane: usize| !(0.25..8.0).contains(&format.decode(arg.lanes()[lane]));
            Vec::from_iter((0..lanes).filter(|&lane| args.iter().any(|arg| is_rare(arg, lane))))
        };
        let seen = Vec::from_iter(cases(&overload, 0).iter().map(rare_lanes));
        assert!(seen.contains(&vec![]) && (0..lanes).all(|lane| seen.contains(&vec![lane])), "{overload}");
    }
}
