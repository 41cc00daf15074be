//! An angle as a count of quarter turns and a rest of up to an eighth of a turn, which is a pair.
//! Only the count's two lowest bits mean anything.

use core::f64::consts::FRAC_2_PI;

use super::coefficients::{TWO_OVER_PI, half_pi_parts, pi_halves};
use super::pairs::{halves, ordered_sum, product, trimmed};
use super::scaling::{as_float, is_within, nearest_whole, shifted, size_up_to};
use crate::defs::prelude::*;

/// From radians, for `x` not negative. Cody and Waite's method takes pi / 2 off in three parts.
#[builtin]
pub(super) fn from_radians<T: Float>(x: T) -> (T::Signed, (T, T)) {
    let fewer_than_128_quarters = 200.0;
    if unlikely(!is_within(x, fewer_than_128_quarters)) {
        let (quarters, rest) = from_many_radians(x as f32);
        return (quarters as T::Signed, (rest.0 as T, rest.1 as T));
    }
    let ((count, quarters), unit) = (nearest_whole(x * FRAC_2_PI as T), half_pi_parts(x));
    // Where the second term is the larger, both are so small that their sum is exact.
    let (rest, lost) = ordered_sum(mad(count, -unit.0, x), count * -unit.1);
    (quarters, (rest, mad(count, -unit.2, lost)))
}

/// Payne and Hanek's method: the digits of `x` times 96 digits of 2 / pi, as integers. The digits before
/// those add only whole turns. No float is nearer than 2^-30 to a quarter turn, which leaves 32 good bits.
#[builtin]
#[inline(never)]
fn from_many_radians(x: f32) -> (i32, (f32, f32)) {
    let digits = (x.to_bits() & 0x7f_ffff) | 0x80_0000;
    // The digit that counts two quarters, when it meets the last digit of `x`.
    let place = (x.to_bits() >> f32::MANTISSA_BITS) - f32::EXPONENT_BIAS + 7;
    let words = [0u32, 1, 2, 3].map(|next| TWO_OVER_PI[place / 32 + next]);
    let window = [0u32, 1, 2].map(|at| (words[at] << place) | (words[at + 1] >> 1 >> !place));
    let (low, carry) = (digits * window[1]).overflowing_add(mul_hi(digits, window[2]));
    let high = digits * window[0] + mul_hi(digits, window[1]) + carry as u32;

    // The 62 bits of the fraction, as a signed number, in three pieces that floats hold.
    let signed = (high << 2) as i32;
    let pieces = [signed >> 10, (((high & 0xff) << 12) | (low >> 20)) as i32, (low & 0xf_ffff) as i32];
    let [first, second, third] = pieces.map(|piece| as_float::<f32>(piece));
    let (leading, lost) = ordered_sum(first * shifted(1f32, -23), second * shifted(1f32, -43));
    let half_turns = trimmed((leading, mad(third, shifted(1f32, -63), lost)));
    let rest = product(half_turns, pi_halves(x));
    (((high + (1 << 29)) >> 30) as i32, ordered_sum(rest.0, rest.1))
}

/// From half turns. The rest is exact before it is multiplied by pi.
#[builtin]
pub(super) fn from_half_turns<T: Float>(x: T) -> (T::Signed, (T, T)) {
    // From here on every float is even, and a sum with it rounds to an even number.
    let first_even = shifted(T::ONE, T::MANTISSA_BITS + 1);
    let size = size_up_to(x, first_even);
    let within_turn = size - ((size + first_even) - first_even);
    let (count, quarters) = nearest_whole(2.0 * within_turn);
    let rest = product(halves(mad(count, -0.5, within_turn)), pi_halves(x));
    (quarters, ordered_sum(rest.0, rest.1))
}
