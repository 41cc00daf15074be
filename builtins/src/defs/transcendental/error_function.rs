//! The error function. Near 0 it is an odd polynomial. Further out, what it lacks of 1 is `exp(-x^2)` times a
//! function that changes slowly.

use super::coefficients::{erf_series, erf_slope_halves, erf_tail_series, erfc_series};
use super::exceptions;
use super::exponential::fine_exp;
use super::pairs::{added_to, exact_sum, halves, product, quotient, square, total, trimmed};
use super::scaling::{far_exponent, is_within, linear_if_tiny, rescaled, shifted, size_up_to, unless_nan};
use super::short_floats::rounded;
use crate::defs::prelude::*;

#[builtin]
fn near_zero<T: Float>(x: T) -> (T, T) {
    (x, x * erf_series(x * x))
}

/// From 7/8 on, the slow factor goes into the exponent. Its error shrinks with `erfc`.
#[builtin]
fn erf_of<T: Float>(x: T) -> T {
    let rounds_to_one = 4.0;
    let size = size_up_to(x, rounds_to_one);
    let squared = square(halves(size));
    let (exponent, lost) = exact_sum(-squared.0, erf_tail_series(size - T::ONE));
    let (tail, twos) = fine_exp((exponent, lost - squared.1));
    let scale = shifted(-T::ONE, twos);
    let from_one = added_to(T::ONE, (tail.0 * scale, tail.1 * scale));
    let at_size = total(if is_within(x, 0.875) { near_zero(size) } else { from_one });
    linear_if_tiny(unless_nan(copysign(at_size, x), x), x, erf_slope_halves(x))
}

/// The error function: the integral of `2 / sqrt(pi) * exp(-t * t)` from 0 to `x`.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "erf", opencl_std = "erf")]
pub fn erf<T: Float>(x: T) -> T {
    rounded(erf_of(x as f32), x, exceptions::ERF)
}

/// The slow factor is `u` times a polynomial in `u`, for `u = 1 / (|x| + 2)`.
#[builtin]
fn erfc_of<T: Float>(x: T) -> T {
    let rounds_to_zero = 10.1;
    let size = size_up_to(x, rounds_to_zero);
    let u = quotient((T::ONE, T::ZERO), exact_sum(size, 2.0));
    let slow = product(trimmed(erfc_series((u.0 - 0.25, u.1))), u);
    let squared = square(halves(size));
    let (quick, twos) = fine_exp((-squared.0, -squared.1));
    let tail = product(trimmed(slow), trimmed(quick));

    let (leading, rest) = if is_within(x, 0.5) {
        near_zero(x)
    } else {
        let scale = shifted(T::ONE, max(twos, -far_exponent(x)));
        (tail.0 * scale, tail.1 * scale)
    };
    let from_limit = total(added_to(if is_within(x, 0.5) { T::ONE } else { 2.0 }, (-leading, -rest)));
    let is_tail = !is_within(x, 0.5) && !signbit(x);
    unless_nan(rescaled(if is_tail { total(tail) } else { from_limit }, if is_tail { twos } else { 0 }), x)
}

/// `1 - erf(x)`, with all its digits where it is small.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "erfc", opencl_std = "erfc")]
pub fn erfc<T: Float>(x: T) -> T {
    rounded(erfc_of(x as f32), x, exceptions::ERFC)
}
