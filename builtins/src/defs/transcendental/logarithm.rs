//! Logarithms. An argument is `2^n (1 + f)` with `1 + f` between `sqrt(1/2)` and `sqrt(2)`, and its logarithm
//! is `n ln 2 + f - f^2 / 2` and a small tail.

use core::f64::consts::FRAC_1_SQRT_2;

use super::coefficients::{
    atanh_series, fine_atanh_series, ln_2_parts, ln_series, log2_e, log10_2_parts, log10_e, twelfth,
};
use super::exceptions;
use super::newton::quotient;
use super::pairs::{added_to, alone, ordered_pair_sum, ordered_sum, plus_multiple, product, square, total};
use super::products::exact_mad;
use super::scaling::{as_float, is_positive_normal, is_within, normalised_bits, shifted};
use super::short_floats::rounded;
use crate::defs::arithmetic::rounded_quotient;
use crate::defs::common::multiply_add;
use crate::defs::encoding::{magnitude, signed_bits};
use crate::defs::prelude::*;

/// `f` and `n`, exactly, from the bits of a positive number.
#[builtin]
fn near_one_from<T: Float>(bits: T::Signed, _like: T) -> (T, T::Signed) {
    let twos = (bits - signed_bits(FRAC_1_SQRT_2 as T)) >> T::MANTISSA_BITS;
    (T::from_bits((bits - (twos << T::MANTISSA_BITS)) as T::Bits) - T::ONE, twos)
}

/// `f` and `n` for `|x|`, which may be denormal.
#[builtin]
pub(super) fn near_one<T: Float>(x: T) -> (T, T::Signed) {
    near_one_from(if unlikely(!is_positive_normal(x)) { normalised_bits(x) } else { signed_bits(x) }, x)
}

/// `f` and `n` for a positive tight pair.
#[builtin]
pub(super) fn pair_near_one<T: Float>(x: (T, T)) -> ((T, T), T::Signed) {
    let (f, twos) = near_one_from(signed_bits(x.0), x.0);
    ((f, x.1 * shifted(T::ONE, -twos)), twos)
}

/// A series in `f` would be too long for double. There `ln(1 + f)` is `2 atanh(s)`, for `s = f / (2 + f)`, of
/// which the first term is `f - f^2 / 2 + s f^2 / 2`.
#[builtin]
fn tail<T: Float>(f: T) -> T {
    if T::BITS == 64 {
        let s = rounded_quotient(f, 2.0 + f);
        s * exact_mad(0.5, f * f, s * s * atanh_series(s * s))
    } else {
        f * f * f * ln_series(f)
    }
}

/// `ln(1 + f)` as a loose pair, with two digits to spare.
#[builtin]
fn ln_near_one<T: Float>(f: T) -> (T, T) {
    let leading = exact_mad(-0.5, f * f, f);
    (leading, exact_mad(-0.5, f * f, f - leading) + tail(f))
}

/// `n ln 2 + ln(1 + f)` likewise, where `f.1` is within a last place of 1.
#[builtin]
pub(super) fn ln_of_parts<T: Float>(f: (T, T), twos: T::Signed) -> (T, T) {
    let (leading, rest) = ln_near_one(f.0);
    plus_multiple((leading, rest + multiply_add(-f.1, f.0, f.1)), as_float(twos), ln_2_parts(f.0))
}

/// The same with as many digits to spare as an exponent has, which a power needs. With `u = f / (1 + f / 2)`,
/// the series is `u + u^3 / 12 + ...`, and both of those terms are pairs.
#[builtin]
pub(super) fn fine_ln<T: Float>(f: (T, T), twos: T::Signed) -> (T, T) {
    let u = quotient(f, added_to(T::ONE, (0.5 * f.0, 0.5 * f.1)));
    let squared = square(u);
    let factor = ordered_pair_sum(twelfth(f.0), alone(total(squared) * fine_atanh_series(total(squared))));
    plus_multiple(ordered_pair_sum(u, product(product(squared, u), factor)), as_float(twos), ln_2_parts(f.0))
}

/// `ln(1 + u) + twos ln 2`, for a tight `u` above -1. Here `f` is `2^-n u + (2^-n - 1)`.
#[builtin]
pub(super) fn ln_one_plus<T: Float>(u: (T, T), twos: T::Signed) -> T {
    let (_, own_twos) = near_one_from(signed_bits(T::ONE + u.0), u.0);
    let scale = shifted(T::ONE, -min(own_twos, T::EXPONENT_BIAS - 1));
    let (f, lost) = ordered_sum(scale - T::ONE, shifted(u.0, -own_twos));
    total(ln_of_parts((f, exact_mad(u.1, scale, lost)), twos + own_twos))
}

/// `result` with the sign of `ln(x)`. It has that already, unless a shader gives the zero at 1 another.
#[builtin]
#[exact(native, on = host | clang, via = unchanged)]
fn with_sign_of_ln<T: Float>(result: T, x: T) -> T {
    copysign(result, T::from_bits(x.to_bits() - T::ONE.to_bits()))
}

#[builtin]
fn unchanged<T: Float>(result: T, _x: T) -> T {
    result
}

/// `result`, unless `x` is at or beyond an end of a logarithm's domain.
#[builtin]
fn within_domain<T: Float>(result: T, x: T) -> T {
    let result = with_sign_of_ln(result, x);
    if unlikely(!is_positive_normal(x)) {
        if magnitude(x) == 0 {
            T::NEG_INFINITY
        } else if x.to_bits() > T::INFINITY.to_bits() {
            T::NAN
        } else if isinf(x) {
            x
        } else {
            result
        }
    } else {
        result
    }
}

#[builtin]
pub(crate) fn ln_of<T: Float>(x: T) -> T {
    let ((f, twos), unit) = (near_one(x), ln_2_parts(x));
    let count: T = as_float(twos);
    let beyond_first = exact_mad(-0.5, f * f, multiply_add(count, unit.1, tail(f)));
    within_domain(exact_mad(count, unit.0, f + beyond_first), x)
}

/// The natural logarithm. Devices, `eval` and `--only` know it as `log`.
///
/// ```
/// assert_eq!(builtins::ln(2.0f32), core::f32::consts::LN_2);
/// ```
#[builtin(reproducible, name = "log")]
#[native(opencl = "log", opencl_std = "log")]
#[native(T = f16 | f32, glsl = "log", glsl_std = "Log")]
pub fn ln<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(ln_of(x as f32), x, exceptions::LN) } else { ln_of(x) }
}

#[builtin]
pub(crate) fn log2_of<T: Float>(x: T) -> T {
    let (f, twos) = near_one(x);
    within_domain(total(added_to(as_float(twos), product(ln_near_one(f), log2_e(x)))), x)
}

/// The logarithm to the base 2.
#[builtin(reproducible)]
#[native(opencl = "log2", opencl_std = "log2")]
#[native(T = f16 | f32, glsl = "log2", glsl_std = "Log2")]
pub fn log2<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(log2_of(x as f32), x, exceptions::LOG2) } else { log2_of(x) }
}

#[builtin]
fn log10_of<T: Float>(x: T) -> T {
    let (f, twos) = near_one(x);
    let fraction = product(ln_near_one(f), log10_e(x));
    within_domain(total(plus_multiple(fraction, as_float(twos), log10_2_parts(x))), x)
}

/// The logarithm to the base 10.
#[builtin(reproducible)]
#[native(opencl = "log10", opencl_std = "log10")]
pub fn log10<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(log10_of(x as f32), x, exceptions::LOG10) } else { log10_of(x) }
}

#[builtin]
fn log1p_of<T: Float>(x: T) -> T {
    let result = if is_within(x, 0.25 * T::EPSILON) { x } else { ln_one_plus(alone(x), 0) };
    if unlikely(!is_within(x, if signbit(x) { T::ONE } else { T::INFINITY })) {
        if x.to_bits() == (-T::ONE).to_bits() {
            T::NEG_INFINITY
        } else if x.to_bits() == T::INFINITY.to_bits() {
            x
        } else {
            T::NAN
        }
    } else {
        result
    }
}

/// `log(1 + x)`, with all its digits where `x` is near 0.
#[builtin(reproducible)]
#[native(opencl = "log1p", opencl_std = "log1p")]
pub fn log1p<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(log1p_of(x as f32), x, exceptions::LOG1P) } else { log1p_of(x) }
}
