//! An angle as a count of quarter turns and a rest of up to an eighth of a turn, which is a pair.
//! Only the count's two lowest bits mean anything.

use core::f64::consts::FRAC_2_PI;

use super::coefficients::{TWO_OVER_PI, TWO_OVER_PI_LONG, half_pi_parts, pi};
use super::pairs::{added_to, both_negated_if, product, tightened, times};
use super::products::exact_mad;
use super::scaling::{absolute, as_float, beside_even, is_within, nearest_whole, shifted};
use crate::defs::common::multiply_add;
use crate::defs::prelude::*;

/// From radians. Cody and Waite's method takes pi / 2 off in three parts.
#[builtin]
pub(super) fn from_radians<T: Float>(x: T) -> (T::Signed, (T, T)) {
    // Fewer than 2^7 quarters, or 2^15, whose products with the first two parts are exact.
    let limit = if T::BITS == 64 { 50000.0 } else { 200.0 };
    if unlikely(!is_within(x, limit)) {
        return from_many_radians(x);
    }
    let ((count, quarters), unit) = (nearest_whole(x * FRAC_2_PI as T), half_pi_parts(x));
    let first = exact_mad(count, -unit.0, x);
    // Where the second term is the larger, both are so small that their sum is exact.
    let rest = exact_mad(count, -unit.1, first);
    (quarters, (rest, multiply_add(count, -unit.2, exact_mad(count, -unit.1, first - rest))))
}

/// A module has one copy, but not on a GPU, where a call may need scratch memory.
#[builtin]
#[exact(native, on = amdgcn | nvptx, via = by_digits)]
fn from_many_radians<T: Float>(x: T) -> (T::Signed, (T, T)) {
    shared_reduction(x)
}

#[builtin]
#[inline(never)]
fn shared_reduction<T: Float>(x: T) -> (T::Signed, (T, T)) {
    by_digits(x)
}

#[builtin]
fn word_of_two_over_pi<T: Float>(index: u32, _like: T) -> T::Bits {
    if T::BITS == 64 { TWO_OVER_PI_LONG[index] as T::Bits } else { TWO_OVER_PI[index] as T::Bits }
}

/// Payne and Hanek's method: the digits of `x` times three words of 2 / pi, as integers. The digits before those
/// add only whole turns. No float is nearer than 2^-30 to a quarter turn, and no double than 2^-62, so over half
/// of the two words of the fraction is left.
#[builtin]
fn by_digits<T: Float>(x: T) -> (T::Signed, (T, T)) {
    let digits = (x.to_bits() & (T::MIN_POSITIVE.to_bits() - 1)) | T::MIN_POSITIVE.to_bits();
    // Of the digit that counts two quarters, when it meets the last digit of `x`.
    let field = (absolute(x).to_bits() >> T::MANTISSA_BITS) as u32;
    let place = field - T::EXPONENT_BIAS + (T::BITS - T::MANTISSA_BITS - 2);
    let words = [0u32, 1, 2, 3].map(|next| word_of_two_over_pi(place / T::BITS + next, x));
    let window = [0u32, 1, 2].map(|at| (words[at] << place) | (words[at + 1] >> 1 >> !place));
    let carried = mul_hi(digits, window[2]);
    let low = digits * window[1] + carried;
    let high = digits * window[0] + mul_hi(digits, window[1]) + (low < carried) as T::Bits;

    // The fraction as a signed number, in three pieces that floats hold. The last two have this many bits.
    let bits: T::Signed = T::BITS * 5 / 8;
    let of_high = 2 * bits - T::BITS;
    let pieces = [
        (high << 2) as T::Signed >> (of_high + 2),
        (((high & ((1 << of_high) - 1)) << (T::BITS - bits)) | (low >> bits)) as T::Signed,
        (low & ((1 << bits) - 1)) as T::Signed,
    ];
    let [first, second, third] = [2u32, 1, 0].map(|place| {
        as_float::<T>(pieces[2 - place]) * shifted(T::ONE, place as T::Signed * bits + 1 - 2 * T::BITS)
    });
    let rest = tightened(product(tightened(added_to(first, (second, third))), pi(x)));
    let quarters = ((high + (1 << (T::BITS - 3))) >> (T::BITS - 2)) as T::Signed;
    (if signbit(x) { -quarters } else { quarters }, both_negated_if(signbit(x), rest))
}

/// From `|x|` half turns. The rest is exact before it is multiplied by pi.
#[builtin]
pub(super) fn from_half_turns<T: Float>(x: T) -> (T::Signed, (T, T)) {
    let within_turn = beside_even(x);
    let (count, quarters) = nearest_whole(2.0 * within_turn);
    (quarters, times(pi(x), exact_mad(count, -0.5, within_turn)))
}
