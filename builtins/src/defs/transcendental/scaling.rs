//! Sizes, exponents and whole numbers. These read and write bits, so no flush mode reaches them.

use super::pairs::{halves, product, total};
use crate::defs::encoding::{magnitude, signed_bits};
use crate::defs::prelude::*;

/// Whether `|x| < limit`. A NaN is not.
#[builtin]
pub(super) fn is_within<T: Float>(x: T, limit: T) -> bool {
    magnitude(x) < magnitude(limit)
}

/// The lesser of `|x|` and `limit`. A NaN gives `limit`.
#[builtin]
pub(super) fn size_up_to<T: Float>(x: T, limit: T) -> T {
    T::from_bits(min(magnitude(x), magnitude(limit)) as T::Bits)
}

#[builtin]
pub(super) fn is_positive_normal<T: Float>(x: T) -> bool {
    x.to_bits() - T::MIN_POSITIVE.to_bits() < T::INFINITY.to_bits() - T::MIN_POSITIVE.to_bits()
}

/// Whether `f(x) = x + O(x^3)` rounds to `x`.
#[builtin]
pub(super) fn is_small<T: Float>(x: T) -> bool {
    is_within(x, shifted(T::ONE, -(T::MANTISSA_BITS + 1) / 2))
}

/// Two to this power is so far from 1 that no pair tells their sum from the larger.
#[builtin]
pub(super) fn far_exponent<T: Float>(_like: T) -> T::Signed {
    T::MANTISSA_BITS + 9
}

/// `x` times two to the `power`, where both that and `x` are normal.
#[builtin]
pub(super) fn shifted<T: Float>(x: T, power: T::Signed) -> T {
    T::from_bits(x.to_bits() + (power << T::MANTISSA_BITS) as T::Bits)
}

/// The same for any result, and for an `x` of 0.
#[builtin]
pub(super) fn rescaled<T: Float>(x: T, power: T::Signed) -> T {
    let field_below = ((magnitude(x) >> T::MANTISSA_BITS) + power - 1) as T::Bits;
    if unlikely(field_below >= 2 * T::EXPONENT_BIAS || magnitude(x) == 0) {
        beyond_normal(x, power)
    } else {
        shifted(x, power)
    }
}

#[builtin]
#[inline(never)]
pub(super) fn beyond_normal<T: Float>(x: T, power: T::Signed) -> T {
    ldexp(x, power as i32)
}

/// A sum with this has no room for a fraction, and the bits of its fraction count up from it.
#[builtin]
fn rounding_shift<T: Float>(_like: T) -> T {
    shifted(1.5, T::MANTISSA_BITS)
}

/// The whole number nearest to `x`, as a float and as an integer. It must fit half of the type's digits.
#[builtin]
pub(super) fn nearest_whole<T: Float>(x: T) -> (T, T::Signed) {
    let moved = x + rounding_shift(x);
    (moved - rounding_shift(x), signed_bits(moved) - signed_bits(rounding_shift(x)))
}

/// A small integer as a float. Vulkan has no conversion whose rounding is known.
#[builtin]
pub(super) fn as_float<T: Float>(n: T::Signed) -> T {
    T::from_bits(rounding_shift(T::ONE).to_bits() + n as T::Bits) - rounding_shift(T::ONE)
}

/// The bits of `|x|`, with an exponent field that goes below zero for a denormal.
#[builtin]
pub(super) fn normalised_bits<T: Float>(x: T) -> T::Signed {
    let unit = shifted(T::ONE, T::MANTISSA_BITS);
    let digits = T::from_bits(unit.to_bits() | fabs(x).to_bits()) - unit;
    let of_denormal = signed_bits(digits) - ((T::EXPONENT_BIAS + T::MANTISSA_BITS - 1) << T::MANTISSA_BITS);
    if is_within(x, T::MIN_POSITIVE) { of_denormal } else { magnitude(x) }
}

/// `|x|` as a number in [1, 2) and a power of two. That of 0 or of infinity is far beyond all others.
#[builtin]
pub(super) fn fraction_and_power<T: Float>(x: T) -> (T, T::Signed) {
    let (mut bits, mut bias): (T::Signed, T::Signed) = (magnitude(x), T::EXPONENT_BIAS);
    if unlikely(!is_positive_normal(fabs(x))) {
        bits = normalised_bits(x);
        if magnitude(x) == 0 || !isfinite(x) {
            bias *= if magnitude(x) == 0 { 8 } else { -8 };
        }
    }
    let fraction = bits as T::Bits & (T::MIN_POSITIVE.to_bits() - 1);
    (T::from_bits(fraction | T::ONE.to_bits()), (bits >> T::MANTISSA_BITS) - bias)
}

/// `|x|` with its exponent lowered to [`far_exponent`], if it is more; and by how much.
#[builtin]
pub(super) fn brought_near<T: Float>(x: T) -> (T, T::Signed) {
    let excess = max((magnitude(x) >> T::MANTISSA_BITS) - T::EXPONENT_BIAS - far_exponent(x), 0);
    (shifted(fabs(x), -excess), excess)
}

/// The smaller and the larger of two sizes, over the power of two that brings the larger into [1, 2); that
/// power; and how much further than [`far_exponent`] the smaller is below it, which is left out of it.
#[builtin]
pub(super) fn aligned<T: Float>(x: T, y: T) -> (T, T, T::Signed, T::Signed) {
    let (lesser, greater) = if is_within(x, y) { (x, y) } else { (y, x) };
    let ((small, small_power), (large, power)) = (fraction_and_power(lesser), fraction_and_power(greater));
    let gap = if magnitude(lesser) == 0 { 8 * T::EXPONENT_BIAS } else { power - small_power };
    let kept = min(gap, far_exponent(x));
    (shifted(small, -kept), large, power, gap - kept)
}

/// `result`, or `x * slope` where `x` is so tiny that a pair would underflow. `slope` is trimmed.
#[builtin]
pub(super) fn linear_if_tiny<T: Float>(result: T, x: T, slope: (T, T)) -> T {
    if unlikely(is_within(x, shifted(T::ONE, -far_exponent(x)))) {
        let (fraction, power) = fraction_and_power(x);
        copysign(beyond_normal(total(product(halves(fraction), slope)), power), x)
    } else {
        result
    }
}

/// `result`, or for a NaN `x` the NaN that builtins make.
#[builtin]
pub(super) fn unless_nan<T: Float>(result: T, x: T) -> T {
    if isnan(x) { T::NAN } else { result }
}
