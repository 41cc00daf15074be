//! Powers, as `exp(y ln |x|)`. An error in the logarithm is multiplied by as much as the type's largest exponent.

use super::exponential::exp_of_pair;
use super::logarithm::{fine_ln, near_one};
use super::newton::quotient;
use super::pairs::{alone, negated_if, ordered_sum, product, times};
use super::scaling::{absolute, as_float, beside_even, far_exponent, is_positive_normal, is_within, shifted};
use crate::defs::encoding::magnitude;
use crate::defs::prelude::*;

/// `ln |x|`, where `x` is finite and not zero.
#[builtin]
fn ln_of_size<T: Float>(x: T) -> (T, T) {
    let (f, twos) = near_one(absolute(x));
    fine_ln(alone(f), twos)
}

/// Whether no number but 1 has a power `y` within range, or `y` is a NaN.
#[builtin]
fn is_vast<T: Float>(y: T) -> bool {
    !is_within(y, shifted(T::ONE, far_exponent(y) + 3))
}

#[builtin]
fn is_zero_or_infinite<T: Float>(x: T) -> bool {
    magnitude(x) == 0 || isinf(x)
}

/// Where the powers of `|x|`, or of its inverse, tend to.
#[builtin]
fn limit_of_powers<T: Float>(x: T, is_inverse: bool) -> T {
    if magnitude(x) == magnitude(T::ONE) {
        T::ONE
    } else if is_within(x, T::ONE) == is_inverse {
        T::INFINITY
    } else {
        T::ZERO
    }
}

#[builtin]
fn is_negative_number<T: Float>(x: T) -> bool {
    signbit(x) && magnitude(x) != 0
}

#[builtin]
fn pow_of<T: Float>(x: T, y: T) -> T {
    let size = exp_of_pair(times(ln_of_size(x), y));
    if unlikely(!is_positive_normal(x) || is_vast(y)) {
        let is_odd = magnitude(beside_even(y)) == magnitude(T::ONE);
        let is_whole = is_odd || magnitude(beside_even(y)) == 0 && !is_within(y, T::ONE);
        let size = if is_zero_or_infinite(x) || is_vast(y) { limit_of_powers(x, signbit(y)) } else { size };
        if magnitude(y) == 0 || x.to_bits() == T::ONE.to_bits() {
            T::ONE
        } else if isunordered(x, y) || signbit(x) && !is_zero_or_infinite(x) && !is_whole {
            T::NAN
        } else {
            negated_if(is_odd && signbit(x), size)
        }
    } else {
        size
    }
}

/// `x` to the power `y`. A negative `x` needs a whole `y`. The result is 1 if `y` is 0 or `x` is 1, even beside a NaN.
///
/// ```
/// assert_eq!(builtins::pow(-2.0f32, 3.0), -8.0);
/// ```
#[builtin(reproducible)]
#[native(opencl = "pow", opencl_std = "pow")]
#[replaces(glsl_std = "Pow")]
pub fn pow<T: Float>(x: T, y: T) -> T {
    if T::BITS == 16 { pow_of(x as f32, y as f32) as T } else { pow_of(x, y) }
}

#[builtin]
pub(crate) fn powr_of<T: Float>(x: T, y: T) -> T {
    let size = exp_of_pair(times(ln_of_size(x), y));
    if unlikely(!is_positive_normal(x) || is_vast(y)) {
        let has_no_limit =
            is_zero_or_infinite(x) && magnitude(y) == 0 || x.to_bits() == T::ONE.to_bits() && isinf(y);
        if isunordered(x, y) || is_negative_number(x) || has_no_limit {
            T::NAN
        } else if is_zero_or_infinite(x) || is_vast(y) {
            limit_of_powers(x, signbit(y))
        } else {
            size
        }
    } else {
        size
    }
}

/// `exp(y * log(x))`. A negative `x` gives a NaN, and so do 0 or infinity to the power 0, and 1 to an infinite power.
#[builtin(reproducible)]
#[native(opencl = "powr", opencl_std = "powr")]
#[native(T = f16 | f32, glsl = "pow", glsl_std = "Pow")]
pub fn powr<T: Float>(x: T, y: T) -> T {
    if T::BITS == 16 { powr_of(x as f32, y as f32) as T } else { powr_of(x, y) }
}

/// An `int` as a tight pair, exactly.
#[builtin]
fn as_pair<T: Float>(n: i32, _like: T) -> (T, T) {
    if T::BITS == 64 {
        return alone(as_float::<T>(n as T::Signed));
    }
    let (high, low): (T, T) = (as_float((n >> 16) as T::Signed), as_float((n & 0xffff) as T::Signed));
    ordered_sum(65536.0 * high, low)
}

/// `x` to the power `exponent`, which is `n` or its inverse.
#[builtin]
fn signed_power<T: Float>(x: T, exponent: (T, T), n: i32) -> T {
    let size = exp_of_pair(product(ln_of_size(x), exponent));
    negated_if(
        signbit(x) && n & 1 == 1,
        if is_zero_or_infinite(x) { limit_of_powers(x, n < 0) } else { size },
    )
}

#[builtin]
fn pown_of<T: Float>(x: T, n: i32) -> T {
    if n == 0 {
        T::ONE
    } else if isnan(x) {
        T::NAN
    } else {
        signed_power(x, as_pair(n, x), n)
    }
}

/// `x` to the power `n`. The result is 1 if `n` is 0, even for a NaN.
#[builtin(reproducible)]
#[native(opencl = "pown", opencl_std = "pown")]
pub fn pown<T: Float>(x: T, n: i32) -> T {
    if T::BITS == 16 { pown_of(x as f32, n) as T } else { pown_of(x, n) }
}

#[builtin]
fn rootn_of<T: Float>(x: T, n: i32) -> T {
    let is_undefined = n == 0 || isnan(x) || is_negative_number(x) && n & 1 == 0;
    if is_undefined { T::NAN } else { signed_power(x, quotient(alone(T::ONE), as_pair(n, x)), n) }
}

/// `x` to the power `1 / n`. An `n` of 0 gives a NaN, and so does an even root of a negative number.
#[builtin(reproducible)]
#[native(opencl = "rootn", opencl_std = "rootn")]
pub fn rootn<T: Float>(x: T, n: i32) -> T {
    if T::BITS == 16 { rootn_of(x as f32, n) as T } else { rootn_of(x, n) }
}
