//! The Open Compute Project's E4M3: a sign, four bits of exponent and three of fraction, with no infinity.

use builtins::prelude::*;

const FRACTION_BITS: u32 = 3;
const BIAS: u32 = 7;
const NAN: u8 = 0x7f;
const LARGEST: f32 = 448.0;
const LEAST_NORMAL: f32 = 1.0 / (1 << (BIAS - 1)) as f32;
const DENORMAL_STEP: f32 = LEAST_NORMAL / (1 << FRACTION_BITS) as f32;

/// The fraction bits that a float has besides, and the difference of the biases in a float's bits.
const DROPPED: u32 = f32::MANTISSA_DIGITS - 1 - FRACTION_BITS;
const REBIAS: u32 = (f32::MAX_EXP as u32 - 1 - BIAS) << (DROPPED + FRACTION_BITS);

/// The nearest E4M3 number, with ties to even. A larger magnitude gives the largest.
#[builtin]
pub fn to_e4m3(x: f32) -> u8 {
    if unlikely(x.is_nan()) {
        return NAN;
    }
    let size = x.abs().min(LARGEST);
    let code = if size < LEAST_NORMAL {
        (size / DENORMAL_STEP).round_ties_even() as u32
    } else {
        let bits = size.to_bits() - REBIAS;
        let is_odd = (bits >> DROPPED) & 1;
        (bits + (1 << (DROPPED - 1)) - 1 + is_odd) >> DROPPED
    };
    code as u8 | u8::from(x.is_sign_negative()) << 7
}

/// An E4M3 number as a float, exactly.
#[builtin]
pub fn from_e4m3(code: u8) -> f32 {
    let size = match code & 0x7f {
        NAN => f32::NAN,
        denormal @ 0..8 => denormal as f32 * DENORMAL_STEP,
        normal => f32::from_bits((u32::from(normal) << DROPPED) + REBIAS),
    };
    f32::from_bits(size.to_bits() | u32::from(code >> 7) << 31)
}
