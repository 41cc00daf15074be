//! The kinds of input and result of the drivers' transcendental functions.
//!
//! A specification measures from the true value. These measure from ours, so each bound has one ULP more.

use std::f64::consts::{LN_2, PI};

use builtins_core::Scalar;
use builtins_core::float::Format;

use super::inputs::inputs;
use super::results::results;
use super::{Call, Input, Possible, Results};

inputs! {
    NUMBERS: "The operands and the result are finite", |call| {
        call.numbers().all(f64::is_finite) && call.exact_number().is_finite()
    };
    NEAR_OVERFLOW: "The operands are finite, and the result overflows", |call| {
        // The infinity at a zero is a pole. So is that of `lgamma` at a negative whole number.
        let may_be_pole = call.numbers().any(|it| it == 0.0)
            || call.operands.len() == 1 && call.number(0) < 0.0 && call.number(0).fract() == 0.0;
        call.numbers().all(f64::is_finite) && call.exact_number().is_infinite() && !may_be_pole
    };
    NO_NUMBERS: "An operand or the result is infinite or a NaN", |call| !(NUMBERS.holds)(call);
    TINY: "An operand or the result is denormal, or nearly", |call| {
        let is_tiny = |number: f64| number != 0.0 && number.abs() < 1.001 * f64::from(f32::MIN_POSITIVE);
        call.numbers().chain([call.exact_number()]).any(is_tiny)
    };
    MANY_TURNS: "Beyond 2^16", |call| call.number(0).abs() > 65536.0;
    EXTREME: "An operand is outside [2^-6, 2^6] in size, or the result is not below 16", |call| {
        !call.numbers().all(|it| (1.0 / 64.0..=64.0).contains(&it.abs())) || call.exact_number().is_nan()
            || call.exact_number().abs() >= 16.0
    };
    BEYOND_HALF_A_TURN: "Outside [-pi, pi]", |call| call.number(0).abs() > PI;
    ORIGIN: "Both operands are zero", |call| call.operands.len() == 2 && call.numbers().all(|it| it == 0.0);
    OTHER_SIGN: "The sign, at a zero, an infinity, a NaN or a negative whole number", |call| {
        call.result.is_int() && (call.exact == 0 || call.number(0).is_infinite())
    };
}

results! {
    ULPS_2: "Within 3 ULP", |call| near(call, 2.0 * ulp(call));
    ULPS_3: "Within 4 ULP", |call| near(call, 3.0 * ulp(call));
    ULPS_4: "Within 5 ULP", |call| near(call, 4.0 * ulp(call));
    ULPS_5: "Within 6 ULP", |call| near(call, 5.0 * ulp(call));
    ULPS_6: "Within 7 ULP", |call| near(call, 6.0 * ulp(call));
    ULPS_16: "Within 17 ULP", |call| near(call, 16.0 * ulp(call));
    ULPS_8192: "Within 8,193 ULP", |call| near(call, 8192.0 * ulp(call));
    NEARLY_INFINITE: "One of the 16 greatest numbers", |call| {
        Possible::OneOf((1..=16).map(|places| call.exact - places).collect())
    };
    ROUGHLY: "Within 2^-7, or that much of the result. OpenCL sets no bound, so this one is ours", |call| {
        near(call, call.exact_number().abs().max(1.0) / 128.0)
    };
    A_SIGN: "-1, 0 or 1", |_| Possible::OneOf(vec![u32::MAX.into(), 0, 1]);
    SHADER_EXP: "Within 4 ULP, and 2 more for each unit of `x`", |call| near(call, error_of_exp(call.number(0)) * ulp(call));
    SHADER_LOG: "Within 4 ULP; in [1/2, 2], within 2^-21, or 2^-7 for half", |call| {
        near(call, error_of_log(call, call.number(0), call.exact_number()))
    };
    SHADER_SINE: "Within 2^-11, or 2^-7 for half", |call| near(call, error_of_sine(call));
    SHADER_ANGLE: "Within 4,097 ULP, or 6 for half", |call| near(call, error_of_angle(call));
    SHADER_TAN: "The error of `sin(x) / cos(x)`", |call| {
        let (error, cosine) = (error_of_sine(call), call.number(0).cos().abs());
        near(call, error * (1.0 + call.exact_number().abs()) / (cosine - error).max(0.0) + 3.0 * ulp(call))
    };
    SHADER_ASIN: "The error of `atan2` with `sqrt(1 - x * x)`", |call| {
        near(call, error_of_angle(call) + error_of_root(call, 1.0 - call.number(0).powi(2), 1.0))
    };
    SHADER_POW: "The error of `exp2(y * log2(x))`", |call| {
        let (x, y) = (call.number(0), call.number(1));
        let of_exponent = y.abs() * (error_of_log(call, x, x.log2()) + x.log2().abs() * epsilon(call));
        near(call, call.exact_number() * (of_exponent * LN_2).exp_m1() + error_of_exp(y * x.log2()) * ulp(call))
    };
    SHADER_SINH: "The error of `(exp(x) + exp(-x)) / 2`", |call| {
        near(call, error_of_cosh(call) * call.number(0).cosh())
    };
    SHADER_TANH: "The error of `sinh(x) / cosh(x)`", |call| near(call, 3.0 * error_of_cosh(call));
    SHADER_ASINH: "The error of `log(x + sqrt(x * x + 1))`", |call| near_the_log_of_a_sum(call, 1.0);
    SHADER_ACOSH: "The error of `log(x + sqrt(x * x - 1))`", |call| near_the_log_of_a_sum(call, -1.0);
    SHADER_ATANH: "The error of `log((1 + x) / (1 - x)) / 2`", |call| {
        let twice = 2.0 * call.exact_number();
        near(call, error_of_log(call, twice.exp(), twice) + 4.0 * epsilon(call))
    };
}

fn epsilon(call: &Call<'_>) -> f64 {
    Format::of(call.result).map_or(0.0, |format| 0.5f64.powi(format.mantissa_bits as i32))
}

fn greatest(call: &Call<'_>) -> f64 {
    Format::of(call.result).map_or(0.0, |format| format.decode(format.infinity() - 1))
}

/// The distance from the exact result to the next float further from zero.
fn ulp(call: &Call<'_>) -> f64 {
    let Some(format) = Format::of(call.result) else { return 0.0 };
    let size = (call.exact & format.nan()).min(format.infinity() - 2);
    format.decode(size + 1) - format.decode(size)
}

/// An error that is no number is no bound. One that reaches past the greatest number allows infinity.
fn near(call: &Call<'_>, error: f64) -> Possible {
    let (exact, error) = (call.exact_number(), error + ulp(call));
    let end = |end: f64| if end.abs() > greatest(call) { end * f64::INFINITY } else { end };
    match () {
        _ if call.result.is_int() || !exact.is_finite() => call.exact.into(),
        _ if !error.is_finite() => Possible::Anything,
        _ => Possible::Between(end(exact - error), end(exact + error)),
    }
}

fn for_half_or_float(call: &Call<'_>, half: f64, float: f64) -> f64 {
    if call.result == Scalar::F16 { half } else { float }
}

/// In ULP.
fn error_of_exp(x: f64) -> f64 {
    3.0 + 2.0 * x.abs()
}

fn error_of_log(call: &Call<'_>, x: f64, logarithm: f64) -> f64 {
    let near_one =
        if (0.5..=2.0).contains(&x) { 0.5f64.powf(for_half_or_float(call, 7.0, 21.0)) } else { 0.0 };
    near_one.max(3.0 * logarithm.abs() * epsilon(call))
}

fn error_of_sine(call: &Call<'_>) -> f64 {
    0.5f64.powf(for_half_or_float(call, 7.0, 11.0))
}

fn error_of_angle(call: &Call<'_>) -> f64 {
    for_half_or_float(call, 5.0, 4096.0) * ulp(call)
}

/// Of the square root of `square`, which is a sum of terms of up to this size.
fn error_of_root(call: &Call<'_>, square: f64, terms: f64) -> f64 {
    let lost = 2.0 * terms * epsilon(call);
    (lost / square.sqrt()).min(lost.sqrt()) + 6.0 * square.sqrt() * epsilon(call)
}

/// Relative, where `exp(x)` does not overflow.
fn error_of_cosh(call: &Call<'_>) -> f64 {
    let x = call.number(0).abs();
    if 1.01 * x.exp() > greatest(call) { f64::INFINITY } else { (error_of_exp(x) + 1.0) * epsilon(call) }
}

fn near_the_log_of_a_sum(call: &Call<'_>, added: f64) -> Possible {
    let (square, sum) = (call.number(0).powi(2), call.exact_number().exp());
    let share = error_of_root(call, square + added, square + 1.0) / sum + epsilon(call);
    let of_sum = if 1.01 * square > greatest(call) { f64::INFINITY } else { -(-share).ln_1p() };
    near(call, of_sum + error_of_log(call, sum, call.exact_number()))
}
