//! Powers, as `exp(y ln |x|)`. The product may be near 100, so the logarithm has eight digits to spare.

use core::f64::consts::LN_2;

use super::exponential::{fine_exp, with_twos};
use super::logarithm::{fine_ln, near_one};
use super::pairs::{fine_quotient, halves, negated_if, ordered_sum, product, total, trimmed};
use super::scaling::{as_float, far_exponent, is_positive_normal, shifted, size_up_to};
use crate::defs::encoding::magnitude;
use crate::defs::prelude::*;

/// `|x|` to the power `y`, which is trimmed; where `x` is finite and not zero.
#[builtin]
fn raised<T: Float>(x: T, y: (T, T)) -> T {
    let (f, twos) = near_one(fabs(x));
    let exponent = product(trimmed(fine_ln((f, -T::ZERO), twos)), y);
    let (value, twos) = fine_exp(exponent);
    with_twos(total(value), twos, total(exponent), LN_2 as T)
}

/// The same for any `y` but a NaN. At the limit, only 1 has a power within range.
#[builtin]
fn raised_to_any<T: Float>(x: T, y: T) -> T {
    raised(x, halves(copysign(size_up_to(y, shifted(T::ONE, far_exponent(y) + 3)), y)))
}

/// `size`, or for an `x` of 0 or infinity the limit of its powers; with the sign that an odd power has.
#[builtin]
fn signed_power<T: Float>(size: T, x: T, is_inverse: bool, is_odd: bool) -> T {
    let limit = if (magnitude(x) == 0) == is_inverse { T::INFINITY } else { T::ZERO };
    negated_if(is_odd && signbit(x), if magnitude(x) == 0 || isinf(x) { limit } else { size })
}

#[builtin]
fn is_whole<T: Float>(x: T) -> bool {
    trunc(x).to_bits() == x.to_bits()
}

#[builtin]
fn is_negative_number<T: Float>(x: T) -> bool {
    signbit(x) && magnitude(x) != 0
}

/// An `int` as a pair, exactly.
#[builtin]
fn as_pair<T: Float>(n: i32, _like: T) -> (T, T) {
    let (high, low): (T, T) = (as_float((n >> 16) as T::Signed), as_float((n & 0xffff) as T::Signed));
    ordered_sum(65536.0 * high, low)
}

#[builtin]
fn pow_of<T: Float>(x: T, y: T) -> T {
    let size = raised_to_any(x, y);
    if unlikely(!is_positive_normal(x) || isnan(y)) {
        if magnitude(y) == 0 || x.to_bits() == T::ONE.to_bits() {
            T::ONE
        } else if isunordered(x, y) || is_negative_number(x) && isfinite(x) && !is_whole(y) {
            T::NAN
        } else {
            signed_power(size, x, signbit(y), is_whole(y) && !is_whole(shifted(y, -1)))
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
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "pow", opencl_std = "pow")]
pub fn pow<T: Float>(x: T, y: T) -> T {
    pow_of(x as f32, y as f32) as T
}

#[builtin]
pub(super) fn powr_of<T: Float>(x: T, y: T) -> T {
    let size = raised_to_any(x, y);
    if unlikely(!is_positive_normal(x) || !isfinite(y)) {
        let has_no_limit =
            (magnitude(x) == 0 || isinf(x)) && magnitude(y) == 0 || x.to_bits() == T::ONE.to_bits();
        let is_undefined = isunordered(x, y) || is_negative_number(x) || has_no_limit;
        if is_undefined { T::NAN } else { signed_power(size, x, signbit(y), false) }
    } else {
        size
    }
}

/// `exp(y * log(x))`. A negative `x` gives a NaN, and so do 0 or infinity to the power 0, and 1 to an infinite power.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "powr", opencl_std = "powr")]
pub fn powr<T: Float>(x: T, y: T) -> T {
    powr_of(x as f32, y as f32) as T
}

#[builtin]
fn pown_of<T: Float>(x: T, n: i32) -> T {
    let size = raised(x, trimmed(as_pair(n, x)));
    if n == 0 {
        T::ONE
    } else if isnan(x) {
        T::NAN
    } else {
        signed_power(size, x, n < 0, n & 1 == 1)
    }
}

/// `x` to the power `n`. The result is 1 if `n` is 0, even for a NaN.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "pown", opencl_std = "pown")]
pub fn pown<T: Float>(x: T, n: i32) -> T {
    pown_of(x as f32, n) as T
}

#[builtin]
fn rootn_of<T: Float>(x: T, n: i32) -> T {
    let size = raised(x, fine_quotient((T::ONE, T::ZERO), as_pair(n, x)));
    let is_undefined = n == 0 || isnan(x) || is_negative_number(x) && n & 1 == 0;
    if is_undefined { T::NAN } else { signed_power(size, x, n < 0, n & 1 == 1) }
}

/// `x` to the power `1 / n`. An `n` of 0 gives a NaN, and so does an even root of a negative number.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "rootn", opencl_std = "rootn")]
pub fn rootn<T: Float>(x: T, n: i32) -> T {
    rootn_of(x as f32, n) as T
}
