//! Sizes, exponents and whole numbers. These read and write bits, so no flush mode reaches them.

use super::pairs::{times, total};
use crate::defs::encoding::{magnitude, signed_bits};
use crate::defs::prelude::*;

/// `fabs`, which the native profile leaves as it is: a shader's own may flush a denormal.
#[builtin]
pub(super) fn absolute<T: Float>(x: T) -> T {
    T::from_bits(magnitude(x) as T::Bits)
}

/// Whether `|x| < limit`. A NaN is not.
#[builtin]
pub(super) fn is_within<T: Float>(x: T, limit: T) -> bool {
    magnitude(x) < magnitude(limit)
}

/// Whether `0 < |x| < limit`.
#[builtin]
pub(super) fn is_within_but_not_zero<T: Float>(x: T, limit: T) -> bool {
    absolute(x).to_bits() - 1 < limit.to_bits() - 1
}

/// The lesser of `|x|` and `limit`. A NaN gives `limit`.
#[builtin]
pub(super) fn size_up_to<T: Float>(x: T, limit: T) -> T {
    T::from_bits(min(magnitude(x), magnitude(limit)) as T::Bits)
}

/// The greater of `|x|` and `|y|`. A NaN is the greatest.
#[builtin]
pub(super) fn greater_size<T: Float>(x: T, y: T) -> T {
    T::from_bits(max(magnitude(x), magnitude(y)) as T::Bits)
}

#[builtin]
pub(super) fn is_positive_normal<T: Float>(x: T) -> bool {
    x.to_bits() - T::MIN_POSITIVE.to_bits() < T::INFINITY.to_bits() - T::MIN_POSITIVE.to_bits()
}

/// Whether `f(x) = x + O(x^3)` rounds to `x`.
#[builtin]
pub(super) fn is_small<T: Float>(x: T) -> bool {
    is_within(x, shifted(T::ONE, -(T::MANTISSA_BITS + 2) / 2))
}

/// Two to this power is so far from 1 that no result tells their sum from the larger.
#[builtin]
pub(super) fn far_exponent<T: Float>(_like: T) -> T::Signed {
    T::MANTISSA_BITS + 9
}

/// `x` times two to the `power`, where both that and `x` are normal.
#[builtin]
pub(super) fn shifted<T: Float>(x: T, power: T::Signed) -> T {
    T::from_bits(x.to_bits() + (power << T::MANTISSA_BITS) as T::Bits)
}

/// The same for any result, where `x` is positive.
#[builtin]
pub(super) fn rescaled<T: Float>(x: T, power: T::Signed) -> T {
    let field = (x.to_bits() >> T::MANTISSA_BITS) as i32 + power as i32;
    // The result over the least normal number. Beside 1, a sum rounds that to the places of a denormal.
    let lifted = with_field(x, max(field + T::EXPONENT_BIAS - 1, 1));
    if field < 1 {
        T::from_bits((T::ONE + lifted).to_bits() - T::ONE.to_bits())
    } else if field > 2 * T::EXPONENT_BIAS {
        T::INFINITY
    } else {
        with_field(x, field)
    }
}

/// The fraction of `x`, with this exponent field.
#[builtin]
fn with_field<T: Float>(x: T, field: i32) -> T {
    T::from_bits((x.to_bits() & (T::MIN_POSITIVE.to_bits() - 1)) | ((field as T::Bits) << T::MANTISSA_BITS))
}

/// A sum with this has no room for a fraction, and the bits of its fraction count up from it.
#[builtin]
fn rounding_shift<T: Float>(_like: T) -> T {
    shifted(1.5, T::MANTISSA_BITS)
}

/// The whole number nearest to `x`, as a float and as an integer. It has two digits fewer than the type.
#[builtin]
pub(super) fn nearest_whole<T: Float>(x: T) -> (T, T::Signed) {
    let moved = x + rounding_shift(x);
    (moved - rounding_shift(x), signed_bits(moved) - signed_bits(rounding_shift(x)))
}

/// Such an integer as a float. Vulkan has no conversion whose rounding is known.
#[builtin]
pub(super) fn as_float<T: Float>(n: T::Signed) -> T {
    T::from_bits(rounding_shift(T::ONE).to_bits() + n as T::Bits) - rounding_shift(T::ONE)
}

/// `|x|` less the nearest even number, exactly. For a denormal it may be 0.
#[builtin]
pub(super) fn beside_even<T: Float>(x: T) -> T {
    // From here on every float is even, and a sum with it rounds to an even number.
    let first_even = shifted(T::ONE, T::MANTISSA_BITS + 1);
    let size = size_up_to(x, first_even);
    size - ((size + first_even) - first_even)
}

/// The bits of `|x|`, which is not 0, with an exponent field that goes below zero for a denormal.
#[builtin]
pub(super) fn normalised_bits<T: Float>(x: T) -> T::Signed {
    let unit = shifted(T::ONE, T::MANTISSA_BITS);
    let digits = T::from_bits(unit.to_bits() | absolute(x).to_bits()) - unit;
    let of_denormal = signed_bits(digits) - ((T::EXPONENT_BIAS + T::MANTISSA_BITS - 1) << T::MANTISSA_BITS);
    if is_within(x, T::MIN_POSITIVE) { of_denormal } else { magnitude(x) }
}

/// `|x|`, which is not 0, as a number in [1, 2) and a power of two. Infinity is the first power beyond the range.
#[builtin]
pub(super) fn fraction_and_power<T: Float>(x: T) -> (T, T::Signed) {
    let bits = normalised_bits(x);
    (
        with_field(T::from_bits(bits as T::Bits), T::EXPONENT_BIAS),
        (bits >> T::MANTISSA_BITS) - T::EXPONENT_BIAS,
    )
}

/// `|x|` with its exponent lowered to [`far_exponent`], if it is more; and by how much.
#[builtin]
pub(super) fn brought_near<T: Float>(x: T) -> (T, T::Signed) {
    let excess = max((magnitude(x) >> T::MANTISSA_BITS) - T::EXPONENT_BIAS - far_exponent(x), 0);
    (shifted(fabs(x), -excess), excess)
}

/// Between this power of two and its inverse, pairs hold every square and every quotient.
#[builtin]
pub(super) fn moderate_exponent<T: Float>(_like: T) -> T::Signed {
    T::EXPONENT_BIAS / 4
}

/// Two sizes over the power of two that brings the greater into [1, 2); that power; and how much further than
/// [`far_exponent`] the lesser is below it, which is left out of it.
#[builtin]
pub(super) fn aligned<T: Float>(lesser: T, greater: T) -> (T, T, T::Signed, T::Signed) {
    let ((small, small_power), (large, power)) = (fraction_and_power(lesser), fraction_and_power(greater));
    let is_nothing = magnitude(lesser) == 0 || isfinite(lesser) && !isfinite(greater);
    let gap = if is_nothing { 4 * T::EXPONENT_BIAS } else { power - small_power };
    let kept = min(gap, far_exponent(lesser));
    (shifted(small, -kept), large, power, gap - kept)
}

/// `size`, or `|x| * slope` where `x` is so tiny that a pair would underflow.
#[builtin]
pub(super) fn linear_if_tiny<T: Float>(size: T, x: T, slope: (T, T)) -> T {
    if unlikely(is_within_but_not_zero(x, shifted(T::ONE, -far_exponent(x)))) {
        let (fraction, power) = fraction_and_power(x);
        rescaled(total(times(slope, fraction)), power)
    } else {
        size
    }
}

/// `result`, or for a NaN `x` the NaN that builtins make.
#[builtin]
pub(super) fn unless_nan<T: Float>(result: T, x: T) -> T {
    if isnan(x) { T::NAN } else { result }
}

/// An odd function that starts as `x` does, from its value at `|x|`.
#[builtin]
pub(super) fn odd_and_rising<T: Float>(at_size: T, x: T) -> T {
    unless_nan(copysign(if is_small(x) { x } else { at_size }, x), x)
}
