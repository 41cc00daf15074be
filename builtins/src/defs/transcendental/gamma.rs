//! The gamma function, as a factor times `exp(s)`, where `s` is Stirling's formula with a fitted correction.
//!
//! That formula serves from 2 on, so a smaller `a = |x|` uses `gamma(a) = gamma(a + 2) / (a (a + 1))`. A negative
//! `x` uses `gamma(-a) = -pi / (a sin(pi a) gamma(a))`.

use super::coefficients::{lgamma_series, sinc_series, stirling_halves, stirling_series};
use super::exceptions;
use super::exponential::{exp_limit, fine_exp};
use super::logarithm::{fine_ln, ln_of_parts, pair_near_one};
use super::pairs::{
    added_to, both_negated_if, exact_sum, halves, negated_if, ordered_sum, product, quotient, reciprocal,
    square, sum, total, trimmed,
};
use super::scaling::{far_exponent, fraction_and_power, is_within, rescaled, shifted, size_up_to};
use super::short_floats::rounded;
use crate::defs::encoding::magnitude;
use crate::defs::prelude::*;

/// `ln gamma(z)` from 2 on, as `(z - 1/2) (ln z - 1)`, a constant and a correction. Where `twos` is not 0, both `z`
/// and the result have been divided by that power of two.
#[builtin]
fn stirling<T: Float>(z: (T, T), twos: T::Signed) -> (T, T) {
    let (f, own_twos) = pair_near_one(z);
    let ln_less_one = sum(fine_ln(f, twos + own_twos), (-T::ONE, -T::ZERO));
    let (inverse, constant) = (reciprocal(z.0), stirling_halves(z.0));
    let leading = product(trimmed(added_to(z.0, (-0.5, z.1))), trimmed(ln_less_one));
    let correction = added_to(constant.0, (inverse * stirling_series(inverse * inverse), constant.1));
    sum(leading, correction)
}

/// The distance from the nearest whole number up to `a`, and whether that number is odd.
#[builtin]
fn beside_whole<T: Float>(a: T) -> (T, bool) {
    let first_whole = shifted(T::ONE, T::MANTISSA_BITS);
    let size = size_up_to(a, first_whole);
    let moved = size + first_whole;
    (size - (moved - first_whole), moved.to_bits() & 1 == 1)
}

/// `s`; the size of the factor; by how much the exponent of `x` was beyond [`far_exponent`], either way, which
/// is left out of both; and the sign of the result, or 0 at a pole.
#[builtin]
fn gamma_parts<T: Float>(x: T) -> ((T, T), (T, T), T::Signed, i32) {
    let (fraction, power) = fraction_and_power(x);
    let kept = clamp(power, -far_exponent(x), far_exponent(x));
    let (a, is_raised, one) = (shifted(fraction, kept), kept < 1, (T::ONE, T::ZERO));
    let s = stirling(exact_sum(a, if is_raised { 2.0 } else { T::ZERO }), max(power - kept, 0));
    let rising = if is_raised { sum(square(halves(a)), (a, -T::ZERO)) } else { one };

    let (offset, is_odd) = beside_whole(a);
    let sine = product(trimmed(sinc_series(square(halves(offset)))), halves(fabs(offset)));
    let (above, below) = if signbit(x) { (rising, product(trimmed(sine), halves(a))) } else { (one, rising) };
    let sign = match magnitude(x) == 0 || signbit(x) && magnitude(offset) == 0 {
        true => 0,
        false if signbit(x) && is_odd == signbit(offset) => -1,
        _ => 1,
    };
    (both_negated_if(signbit(x), s), quotient(above, below), power - kept, sign)
}

#[builtin]
fn tgamma_of<T: Float>(x: T) -> T {
    let (s, factor, left_out, sign) = gamma_parts(x);
    let (value, twos) = fine_exp(s);
    let is_in_range = is_within(s.0, exp_limit(x));
    let size =
        rescaled(total(product(trimmed(value), factor)), if is_in_range { twos - left_out } else { 0 });
    if magnitude(x) == 0 {
        copysign(T::INFINITY, x)
    } else if sign == 0 || isnan(x) {
        T::NAN
    } else {
        negated_if(
            sign < 0,
            if is_in_range {
                size
            } else if signbit(x) {
                T::ZERO
            } else {
                T::INFINITY
            },
        )
    }
}

/// The gamma function, which is `(x - 1)!` at a whole `x` from 1 on. A negative whole number gives a NaN.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "tgamma", opencl_std = "tgamma")]
pub fn tgamma<T: Float>(x: T) -> T {
    rounded(tgamma_of(x as f32), x, exceptions::TGAMMA)
}

/// Around the zeros at 1 and 2, the terms would cancel, so there it is `(x - 1) (x - 2)` times a polynomial.
#[builtin]
fn lgamma_r_of<T: Float>(x: T) -> (T, i32) {
    let (s, factor, left_out, sign) = gamma_parts(x);
    let (f, twos) = pair_near_one(factor);
    let far = total(sum(s, ln_of_parts(f, twos - min(left_out, 0))));

    let zeros = product(halves(x - T::ONE), trimmed(ordered_sum(-2.0, x)));
    let near = total(product(trimmed(zeros), trimmed(lgamma_series((x - 1.625, T::ZERO)))));
    let is_near = !signbit(x) && !is_within(x, 0.6875) && is_within(x, 2.5);
    if isnan(x) {
        (T::NAN, 0)
    } else if sign == 0 {
        (T::INFINITY, 0)
    } else if is_near && magnitude(near) == 0 {
        (T::ZERO, sign)
    } else {
        (rescaled(if is_near { near } else { far }, max(left_out, 0)), sign)
    }
}

#[builtin]
fn lgamma_of<T: Float>(x: T) -> T {
    lgamma_r_of(x).0
}

/// `log(fabs(tgamma(x)))`. Below zero, the error is measured in the ulp of 1 where the result is smaller.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "lgamma", opencl_std = "lgamma")]
pub fn lgamma<T: Float>(x: T) -> T {
    rounded(lgamma_of(x as f32), x, exceptions::LGAMMA)
}

/// `lgamma(x)`, and the sign of `tgamma(x)`: 1 or -1, and 0 at a zero, a negative whole number, negative
/// infinity or a NaN.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "lgamma_r", opencl_std = "lgamma_r")]
pub fn lgamma_r<T: Float>(x: T) -> (T, i32) {
    let (size, sign) = lgamma_r_of(x as f32);
    (rounded(size, x, exceptions::LGAMMA), sign)
}
