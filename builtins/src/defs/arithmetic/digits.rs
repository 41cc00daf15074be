//! What the family's definitions take floats apart with. No rounding mode or flush mode reaches these results.

use crate::defs::encoding::{assemble, exponent, magnitude, signed_bits, significand};
use crate::defs::prelude::*;

/// `x`, or zero for a denormal on a device that flushes. A definition that passes its operands and its
/// result through this has the liberties of `+`, so an instruction may stand in for it.
#[builtin]
pub(super) fn as_for_a_sum<T: Float>(x: T) -> T {
    x * T::ONE
}

/// Whether `x` is finite and not zero.
#[builtin]
pub(super) fn has_digits<T: Float>(x: T) -> bool {
    isfinite(x) && magnitude(x) != 0
}

/// The number in [1, 2) that has the fraction of `bits`.
#[builtin]
pub(super) fn with_fraction<T: Float>(bits: T::Signed) -> T {
    T::from_bits((bits as T::Bits & (T::MIN_POSITIVE.to_bits() - 1)) | T::ONE.to_bits())
}

/// The bits of `|x|` less those of 1, as if no number were denormal: its exponent, above its fraction.
/// For an `x` that [`has_digits`].
#[builtin]
pub(super) fn exponent_and_fraction<T: Float>(x: T) -> T::Signed {
    // This difference is exact. It normalises a denormal, on a device that cannot count zeros too.
    let normalised = with_fraction::<T>(magnitude(x)) - T::ONE;
    let bits = if magnitude(x) < signed_bits(T::MIN_POSITIVE) {
        signed_bits(normalised) - signed_bits(T::ONE) + signed_bits(T::MIN_POSITIVE)
    } else {
        magnitude(x)
    };
    bits - signed_bits(T::ONE)
}

/// The fraction of `x`, with the implicit bit above it.
#[builtin]
pub(super) fn digits_of<T: Float>(x: T) -> T::Bits {
    (x.to_bits() & (T::MIN_POSITIVE.to_bits() - 1)) | T::MIN_POSITIVE.to_bits()
}

/// A number in [1, 4), in units of the last place of 1.
#[builtin]
pub(super) fn fixed_point<T: Float>(x: T) -> T::Bits {
    let two: T = 2.0;
    digits_of(x) << (x.to_bits() >= two.to_bits()) as u32
}

/// Up to 7 below the digits of a number in [1, 2), from an `estimate` of it that is less than 4 ulp off.
#[builtin]
pub(super) fn digits_below<T: Float>(estimate: T) -> T::Bits {
    max(estimate.to_bits(), T::ONE.to_bits()) - T::ONE.to_bits() + T::MIN_POSITIVE.to_bits() - 4
}

/// The significand of `x` with its top bit set, and the power of two that this bit stands for.
#[builtin]
pub(super) fn normalised<T: Float>(x: T) -> (T::Bits, T::Signed) {
    let zeros = clz(significand(x));
    (significand(x) << zeros, exponent(x) - zeros as T::Signed)
}

/// The number whose `digits` have a top bit, set or not, that stands for two to the `power`. A `T` must hold it.
#[builtin]
pub(super) fn exactly<T: Float>(digits: T::Bits, power: T::Signed) -> T {
    let (zeros, toward_zero) = (clz(digits), 0);
    assemble(false, digits << zeros, power - zeros as T::Signed, toward_zero)
}
