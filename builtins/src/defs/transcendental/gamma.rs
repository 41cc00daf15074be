//! The gamma function, as the exponential of its logarithm, which is a pair with three digits to spare beside 1.
//!
//! | `a`, the size of `x` | `ln gamma(a)` |
//! |---|---|
//! | Within 1/2 of 2 | A polynomial |
//! | Below that | The same, after `gamma(a) = gamma(a + 1) / a` once or twice |
//! | Above it | Stirling's formula, with a fitted correction |
//!
//! A negative `x` uses `gamma(-a) = -pi / (a sin(pi a) gamma(a))`. Each `if` here assigns, so that a scalar call
//! on the host computes only its own side.

use super::coefficients::{lgamma_series, sinc_series, stirling_constant, stirling_series};
use super::exceptions;
use super::exponential::exp_of_pair;
use super::logarithm::{fine_ln, ln_of_parts, pair_near_one};
use super::newton::reciprocal;
use super::pairs::{
    added_to, alone, both_negated_if, negated_if, ordered_pair_sum, ordered_sum, product, sum, tightened,
    times,
};
use super::products::exact_product;
use super::scaling::{far_exponent, fraction_and_power, rescaled, shifted, size_up_to};
use super::short_floats::rounded;
use crate::defs::encoding::{magnitude, signed_bits};
use crate::defs::prelude::*;

/// `(a - 1/2) (ln a - 1)`, a constant and a correction.
#[builtin]
fn stirling<T: Float>(a: T, ln_a: (T, T)) -> (T, T) {
    let (inverse, ln_less_one) = (reciprocal(a), ordered_pair_sum(ln_a, alone(-T::ONE)));
    let correction = alone(inverse * stirling_series(inverse * inverse));
    sum(product(ln_less_one, ordered_sum(a, -0.5)), ordered_pair_sum(stirling_constant(a), correction))
}

/// The whole number nearest to `a`, and `a` less that. From where every float is whole, it is that float.
#[builtin]
fn beside_whole<T: Float>(a: T) -> (T::Signed, T) {
    let first_whole = shifted(T::ONE, T::MANTISSA_BITS);
    let size = size_up_to(a, first_whole);
    let moved = size + first_whole;
    (signed_bits(moved) - signed_bits(first_whole), size - (moved - first_whole))
}

/// `ln |gamma(x)|` as a tight pair; the power of two that it has been divided by, for a huge `x`; and the sign of
/// `gamma(x)`, which is 0 at a pole.
#[builtin]
fn ln_gamma<T: Float>(x: T) -> ((T, T), T::Signed, i32) {
    let (fraction, power) = fraction_and_power(x);
    let kept = clamp(power, -far_exponent(x), far_exponent(x));
    let (a, left_out) = (shifted(fraction, kept), power - kept);
    let (whole, offset) = beside_whole(a);
    let factor = match whole {
        0 => added_to(a, exact_product(a, a)),
        2 => (T::ONE, T::ZERO),
        _ => (a, T::ZERO),
    };
    let (f, twos) = pair_near_one(factor);
    let mut value = fine_ln(f, twos + left_out);
    if whole > 2 {
        value = stirling(a, value);
    } else {
        value = sum(times(lgamma_series(alone(offset)), offset), both_negated_if(true, value));
    }
    let mut sign = (magnitude(x) != 0) as i32;
    if signbit(x) {
        let sine_over_pi = times(sinc_series(exact_product(offset, offset)), fabs(offset));
        let (f, twos) = pair_near_one(tightened(times(sine_over_pi, a)));
        value = both_negated_if(true, sum(value, tightened(ln_of_parts(f, twos + 2 * left_out))));
        sign *= if (whole & 1 == 1) == signbit(offset) { -1 } else { 1 } * (magnitude(offset) != 0) as i32;
    }
    (sum(alone(value.0), alone(value.1)), max(left_out, 0), sign)
}

#[builtin]
fn tgamma_of<T: Float>(x: T) -> T {
    let (logarithm, _, sign) = ln_gamma(x);
    if magnitude(x) == 0 {
        copysign(T::INFINITY, x)
    } else if sign == 0 || isnan(x) {
        T::NAN
    } else {
        negated_if(sign < 0, exp_of_pair(logarithm))
    }
}

/// The gamma function, which is `(x - 1)!` at a whole `x` from 1 on. A negative whole number gives a NaN.
#[builtin(reproducible)]
#[native(opencl = "tgamma", opencl_std = "tgamma")]
pub fn tgamma<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(tgamma_of(x as f32), x, exceptions::TGAMMA) } else { tgamma_of(x) }
}

#[builtin]
fn lgamma_r_of<T: Float>(x: T) -> (T, i32) {
    let ((value, _), twos, sign) = ln_gamma(x);
    if isnan(x) {
        (T::NAN, 0)
    } else if sign == 0 {
        (T::INFINITY, 0)
    } else if unlikely(twos != 0) {
        (rescaled(value, twos), sign)
    } else {
        (if magnitude(value) == 0 { T::ZERO } else { value }, sign)
    }
}

#[builtin]
fn lgamma_of<T: Float>(x: T) -> T {
    lgamma_r_of(x).0
}

/// `log(fabs(tgamma(x)))`. Below zero, the error is measured in the ulp of 1 where the result is smaller.
#[builtin(reproducible)]
#[native(opencl = "lgamma", opencl_std = "lgamma")]
pub fn lgamma<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(lgamma_of(x as f32), x, exceptions::LGAMMA) } else { lgamma_of(x) }
}

/// `lgamma(x)`, and the sign of `tgamma(x)`: 1 or -1, and 0 at a zero, a negative whole number, negative
/// infinity or a NaN.
#[builtin(reproducible)]
#[native(opencl = "lgamma_r")]
#[replaces(opencl_std = "lgamma_r")]
pub fn lgamma_r<T: Float>(x: T) -> (T, i32) {
    if T::BITS > 16 {
        return lgamma_r_of(x);
    }
    let (size, sign) = lgamma_r_of(x as f32);
    (rounded(size, x, exceptions::LGAMMA), sign)
}
