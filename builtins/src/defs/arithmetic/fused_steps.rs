//! The remainders by long division in floats, for a target on which `fma` is one instruction.

use super::parts::from_a_half_to_one;
use super::remainders::has_no_remainder;
use crate::defs::encoding::signed_bits;
use crate::defs::math::{power_above, power_of_two};
use crate::defs::prelude::*;

/// For `|x|` over `|y|`, where that is above a half: the low 7 bits of a quotient that is off by less than 1,
/// what it leaves, and `|y|`. The last two are scaled so that `|y|` is in [0.5, 1).
///
/// What `fma` leaves is below the divisor in magnitude, so it is exact.
#[builtin]
fn divided_by_steps<T: Float>(x: T, y: T) -> (i32, T, T) {
    let (mut rest, divisor) = (from_a_half_to_one(fabs(x)), from_a_half_to_one(fabs(y)));
    let (inverse, mut places) = (T::ONE / divisor, power_above(x) - power_above(y));
    // Beside this number a sum has no fraction, and its low bits are those of the other term.
    let anchor = power_of_two::<T>(T::MANTISSA_BITS) * 1.5;
    let mut quotient = 0i32;
    // A digit has four bits fewer than the type, so it is off by less than 1 even if `inverse` is 2.5 ulp off.
    for _ in 0..=(2 * T::EXPONENT_BIAS + T::MANTISSA_BITS) / (T::MANTISSA_BITS - 4) {
        let step = min(places, T::MANTISSA_BITS - 4);
        let shifted = rest * power_of_two(step);
        let anchored = fma(shifted, inverse, anchor);
        quotient = (quotient << min(step, 7)) + anchored.to_bits() as i32;
        (rest, places) = (fma(anchor - anchored, divisor, shifted), places - step);
        if places == 0 {
            break;
        }
    }
    (quotient, rest, divisor)
}

#[builtin]
pub(super) fn left_over_by_steps<T: Float>(x: T, y: T) -> T {
    let (_, rest, divisor) = divided_by_steps(x, y);
    ldexp(rest + if rest < T::ZERO { divisor } else { T::ZERO }, power_above(y))
}

#[builtin]
pub(super) fn to_nearest_by_steps<T: Float>(x: T, y: T) -> (T, i32) {
    let (near, rest, divisor) = divided_by_steps(x, y);
    let is_off = signed_bits(fabs(rest + rest)) + (near & 1) as T::Signed > signed_bits(divisor);
    let nearest = ldexp(rest - if is_off { copysign(divisor, rest) } else { T::ZERO }, power_above(y));
    let quotient = (near
        + if !is_off {
            0
        } else if signbit(rest) {
            -1
        } else {
            1
        })
        & 127;
    if has_no_remainder(x, y) {
        (T::NAN, 0)
    } else if fabs(x + x) <= fabs(y) {
        (x, 0)
    } else {
        let is_negative = signed_bits(x) ^ signed_bits(y) < 0;
        (if signbit(x) { -nearest } else { nearest }, if is_negative { -quotient } else { quotient })
    }
}
