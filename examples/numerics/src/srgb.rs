//! The transfer function of IEC 61966-2-1.

use builtins::prelude::*;

const SLOPE: f32 = 12.92;
const OFFSET: f32 = 0.055;
const LINEAR_BELOW: f32 = 0.003_130_8;

/// The `degree`th root of a positive `x`, by Newton's method.
#[builtin]
fn root(x: f32, degree: u32) -> f32 {
    // A float's bits are nearly its logarithm.
    let one = 1f32.to_bits();
    let mut estimate = f32::from_bits(x.to_bits() / degree + (one - one / degree));
    for _ in 0..4 {
        let mut power = 1.0;
        for factor in 1..5 {
            if factor < degree {
                power *= estimate;
            }
        }
        estimate += (x / power - estimate) / degree as f32;
    }
    estimate
}

/// Linear light as a byte of sRGB. A NaN gives 0.
#[builtin]
pub fn to_srgb(light: f32) -> u8 {
    let light = clamp(light, 0.0, 1.0);
    // The power 1 / 2.4 is a third and a twelfth.
    let third = root(light.max(LINEAR_BELOW), 3);
    let curved = (1.0 + OFFSET) * third * third.sqrt().sqrt() - OFFSET;
    let encoded = if light <= LINEAR_BELOW { SLOPE * light } else { curved };
    (255.0 * encoded).round() as u8
}

/// A byte of sRGB as linear light.
#[builtin]
pub fn from_srgb(byte: u8) -> f32 {
    let encoded = byte as f32 / 255.0;
    let base = (encoded + OFFSET) / (1.0 + OFFSET);
    // The power 2.4 is two and two fifths.
    if encoded <= SLOPE * LINEAR_BELOW { encoded / SLOPE } else { base * base * root(base * base, 5) }
}
