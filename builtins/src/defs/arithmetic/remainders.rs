//! What is left of one float when a multiple of another is taken away. Nothing is rounded.

use super::digits::{exactly, normalised};
use super::fused_steps::{left_over_by_steps, to_nearest_by_steps};
use crate::defs::encoding::{exponent, magnitude, signed_bits, significand};
use crate::defs::prelude::*;

// This is long division of the significands, in digits of nearly half a word. A divisor's highest set bit is
// the third from the top. A digit is estimated from below and never corrected, so what is left stays below
// twice the divisor.

/// Two to the power `W::BITS - 1`, over the divisor's first half word: too low, and only in its last four bits.
#[builtin]
fn reciprocal<W: Unsigned>(divisor: W) -> W {
    let half: W = W::BITS / 2;
    let leading = (divisor >> (half - 2)) + 1;
    // The line 2.93 - 2x is within 7.2% of 1 / x between 1/2 and 1. Each step of Newton's doubles its bits.
    let mut inverse = (3 << (half - 1)) - (9 << (half - 8)) - leading;
    for _ in 0..W::BITS / 32 + 1 {
        inverse = (inverse * ((-leading * inverse) >> half)) >> (half - 1);
    }
    inverse
}

/// Brings down `places` zeros, and gives the next digit and what is left. The products wrap, but their
/// difference fits.
#[builtin]
fn next_digit<W: Unsigned>(rest: W, places: i32, divisor: W, inverse: W) -> (u32, W) {
    let digit = ((rest >> (W::BITS / 2 - 1)) * inverse) >> (W::BITS - 2 - places);
    (digit as u32, (rest << places) - digit * divisor)
}

#[builtin]
pub(super) fn has_no_remainder<T: Float>(x: T, y: T) -> bool {
    !isfinite(x) || isnan(y) || magnitude(y) == 0
}

/// For `|x|` over `|y|`: the quotient's low bits, the remainder, `|y|`, and the power of two that the top bit of
/// those two stands for. They hold where the exponent of `x` is at most one below that of `y`.
#[builtin]
fn long_division<T: Float>(x: T, y: T) -> (u32, T::Bits, T::Bits, T::Signed) {
    let (digits, power) = normalised(y);
    let (divisor, inverse) = (digits >> 2, reciprocal(digits >> 2));
    // Five bits fewer than the reciprocal has keep a digit's error below 2.
    let step: i32 = T::BITS / 2 - 5;
    let (mut quotient, mut rest) = (0u32, significand(x) >> 3);
    let mut places = (exponent(x) - power) as i32 + 1;
    if unlikely(places > step && !has_no_remainder(x, y)) {
        // Enough for the greatest number over the least.
        for _ in 0..(2 * T::EXPONENT_BIAS + T::MANTISSA_BITS) / (T::BITS / 2 - 5) {
            let (digit, smaller) = next_digit(rest, step, divisor, inverse);
            (quotient, rest, places) = ((quotient << step) + digit, smaller, places - step);
            if places <= step {
                break;
            }
        }
    }
    let (digit, last) = next_digit(rest, places, divisor, inverse);
    ((quotient << places) + digit + (last >= divisor) as u32, min(last, last - divisor), divisor, power + 2)
}

/// `fmod(|x|, |y|)`, for numbers of which `|x|` is not the smaller.
#[builtin]
#[exact(ieee, native, on = clang, each_lane, via = left_over_by_steps)]
fn left_over<T: Float>(x: T, y: T) -> T {
    let (_, rest, _, power) = long_division(x, y);
    exactly(rest, power)
}

#[builtin]
fn truncating<T: Float>(x: T, y: T) -> T {
    let size = left_over(x, y);
    if has_no_remainder(x, y) {
        T::NAN
    } else if magnitude(x) < magnitude(y) {
        x
    } else {
        copysign(size, x)
    }
}

#[builtin]
#[exact(ieee, native, on = clang, each_lane, via = to_nearest_by_steps)]
fn to_nearest<T: Float>(x: T, y: T) -> (T, i32) {
    let (below, rest, divisor, power) = long_division(x, y);
    let rounds_up = rest + rest + (below & 1) as T::Bits > divisor;
    let size: T = exactly(if rounds_up { divisor - rest } else { rest }, power);
    let quotient = ((below + rounds_up as u32) & 127) as i32;
    if has_no_remainder(x, y) {
        (T::NAN, 0)
    } else if isinf(y) || exponent(x) < exponent(y) - 1 {
        (x, 0)
    } else {
        let is_negative = signed_bits(x) ^ signed_bits(y) < 0;
        (copysign(size, if rounds_up { -x } else { x }), if is_negative { -quotient } else { quotient })
    }
}

/// `x - n * y` exactly, where `n` is `x / y` rounded toward zero. The result has the sign of `x`.
///
/// An infinite `x`, a zero `y` or a NaN gives the NaN with every bit set but the sign.
///
/// ```
/// assert_eq!(builtins::fmod(-7.5, 2.0), -1.5);
/// ```
#[builtin]
#[native(opencl = "fmod", opencl_std = "fmod", mlir = "arith.remf")]
pub fn fmod<T: Float>(x: T, y: T) -> T {
    if T::BITS == 16 { truncating(x as f32, y as f32) as T } else { truncating(x, y) }
}

/// `x - n * y` exactly, where `n` is `x / y` rounded to nearest even. A zero result has the sign of `x`.
///
/// An infinite `x`, a zero `y` or a NaN gives the NaN with every bit set but the sign.
#[builtin]
#[native(opencl = "remainder", opencl_std = "remainder")]
pub fn remainder<T: Float>(x: T, y: T) -> T {
    if T::BITS == 16 { to_nearest(x as f32, y as f32).0 as T } else { to_nearest(x, y).0 }
}

/// What `remainder` gives, and the low 7 bits of `|n|` with the sign of `x / y`. With a NaN comes 0.
///
/// ```
/// assert_eq!(builtins::remquo(-7.5, 2.0), (0.5, -4));
/// ```
#[builtin]
#[native(opencl = "remquo")]
#[replaces(opencl_std = "remquo")]
pub fn remquo<T: Float>(x: T, y: T) -> (T, i32) {
    if T::BITS == 16 {
        let (rest, quotient) = to_nearest(x as f32, y as f32);
        (rest as T, quotient)
    } else {
        to_nearest(x, y)
    }
}
