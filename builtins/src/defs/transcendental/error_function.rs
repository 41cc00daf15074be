//! The error function, and what it lacks of 1.

use super::coefficients::{erf_series, erf_slope, erf_tail_series, erf_tail_start, erfc_series};
use super::exceptions;
use super::exponential::fine_exp;
use super::newton::quotient;
use super::pairs::{added_to, alone, both_negated_if, product, sum, total};
use super::products::exact_product;
use super::scaling::{far_exponent, is_within, linear_if_tiny, rescaled, shifted, size_up_to, unless_nan};
use super::short_floats::rounded;
use crate::defs::common::multiply_add;
use crate::defs::prelude::*;

/// `whole - tail * 2^twos`.
#[builtin]
fn less_tail<T: Float>(whole: T, tail: (T, T), twos: T::Signed) -> T {
    let scale = shifted(-T::ONE, twos);
    total(added_to(whole, (tail.0 * scale, tail.1 * scale)))
}

/// An odd polynomial, and from 11/16 on, 1 less the exponential of another. That one's error shrinks with `erfc`.
#[builtin]
fn erf_of<T: Float>(x: T) -> T {
    let (tail_start, rounds_to_one) = (11.0 / 16.0, if T::BITS == 64 { 6.0 } else { 4.0 });
    let size = size_up_to(x, rounds_to_one);
    let beyond = size - tail_start;
    let (tail, twos) = fine_exp(sum(erf_tail_start(x), alone(beyond * erf_tail_series(beyond))));
    let near_zero = multiply_add(size, erf_series(size * size), size);
    let at_size = if is_within(x, tail_start) { near_zero } else { less_tail(T::ONE, tail, twos) };
    unless_nan(copysign(linear_if_tiny(at_size, x, erf_slope(x)), x), x)
}

/// The error function: the integral of `2 / sqrt(pi) * exp(-t * t)` from 0 to `x`.
#[builtin(reproducible)]
#[native(opencl = "erf", opencl_std = "erf")]
pub fn erf<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(erf_of(x as f32), x, exceptions::ERF) } else { erf_of(x) }
}

/// `exp(-x^2)` times `u` times a polynomial in `u`, for `u = 1 / (|x| + 2)`. Below zero it is 2 less that.
#[builtin]
fn erfc_of<T: Float>(x: T) -> T {
    let (stays_normal, rounds_to_zero): (T, T) = if T::BITS == 64 { (26.5, 27.3) } else { (9.1, 10.1) };
    let size = size_up_to(x, rounds_to_zero);
    let u = quotient(alone(T::ONE), sum(alone(size), alone(2.0)));
    let (falling, twos) = fine_exp(both_negated_if(true, exact_product(size, size)));
    let tail = product(product(erfc_series(added_to(-0.25, u)), u), falling);
    let result = if signbit(x) {
        less_tail(2.0, tail, max(twos, -far_exponent(x)))
    } else if unlikely(!is_within(x, stays_normal)) {
        rescaled(total(tail), twos)
    } else {
        shifted(total(tail), twos)
    };
    unless_nan(result, x)
}

/// `1 - erf(x)`, with all its digits where it is small.
#[builtin(reproducible)]
#[native(opencl = "erfc", opencl_std = "erfc")]
pub fn erfc<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(erfc_of(x as f32), x, exceptions::ERFC) } else { erfc_of(x) }
}
