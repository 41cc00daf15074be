//! The arithmetic of shaders that OpenCL has no function for. Only the linker uses it, in place of an instruction.

use crate::defs::prelude::*;

family!(on_request);

/// GLSL's formula for `mod`.
#[builtin]
#[replaces(spirv = "FMod")]
fn floored_remainder<T: Float>(x: T, y: T) -> T {
    x - y * floor(x / y)
}

/// Vulkan's formula. Unlike `fmod`, it rounds.
#[builtin]
#[replaces(spirv = "FRem")]
fn truncated_remainder<T: Float>(x: T, y: T) -> T {
    x - y * trunc(x / y)
}

#[builtin(widths(1, 2, 3, 4))]
#[replaces(glsl_std = "FaceForward")]
fn face_forward<T: Float, const N: usize>(normal: [T; N], incident: [T; N], reference: [T; N]) -> [T; N] {
    let faces_it = isless(dot(reference, incident), T::ZERO);
    normal.map(|lane| if faces_it { lane } else { -lane })
}

#[builtin(widths(1, 2, 3, 4))]
#[replaces(glsl_std = "Reflect")]
fn reflect<T: Float, const N: usize>(incident: [T; N], normal: [T; N]) -> [T; N] {
    let (mut reflected, twice_the_cosine) = (incident, dot(normal, incident) * 2.0);
    for lane in 0..N {
        reflected[lane] = incident[lane] - twice_the_cosine * normal[lane];
    }
    reflected
}

#[builtin(widths(1, 2, 3, 4), types(f16, f32, f64))]
#[replaces(glsl_std = "Refract")]
fn refract<T: Float, const N: usize>(incident: [T; N], normal: [T; N], #[scalar] eta: T) -> [T; N] {
    let cosine = dot(normal, incident);
    let k = T::ONE - eta * eta * (T::ONE - cosine * cosine);
    let (mut refracted, bend, is_reflected) = (incident, eta * cosine + sqrt(k), isless(k, T::ZERO));
    for lane in 0..N {
        refracted[lane] = if is_reflected { T::ZERO } else { eta * incident[lane] - bend * normal[lane] };
    }
    refracted
}

/// Lanes from `lowest` to 1 as fixed-point fields of a word, the first lowest. `one` is the field of 1.
#[builtin]
fn packed<const N: usize>(lanes: [f32; N], lowest: f32, one: f32) -> u32 {
    let (mut word, width) = (0u32, 32 / lanes.len() as u32);
    for lane in 0..N {
        let field = round(clamp(lanes[lane], lowest, 1.0) * one) as i32;
        word |= (field as u32 & ((1 << width) - 1)) << (width * lane as u32);
    }
    word
}

#[builtin]
#[replaces(glsl_std = "PackUnorm4x8")]
fn pack_unsigned_bytes(lanes: [f32; 4]) -> u32 {
    packed(lanes, 0.0, 255.0)
}

#[builtin]
#[replaces(glsl_std = "PackSnorm4x8")]
fn pack_signed_bytes(lanes: [f32; 4]) -> u32 {
    packed(lanes, -1.0, 127.0)
}

#[builtin]
#[replaces(glsl_std = "PackUnorm2x16")]
fn pack_unsigned_shorts(lanes: [f32; 2]) -> u32 {
    packed(lanes, 0.0, 65535.0)
}

#[builtin]
#[replaces(glsl_std = "PackSnorm2x16")]
fn pack_signed_shorts(lanes: [f32; 2]) -> u32 {
    packed(lanes, -1.0, 32767.0)
}

#[builtin]
#[replaces(glsl_std = "UnpackUnorm4x8")]
fn unpack_unsigned_bytes(word: u32) -> [f32; 4] {
    [word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24].map(|field| field as f32 / 255.0)
}

#[builtin]
#[replaces(glsl_std = "UnpackSnorm4x8")]
fn unpack_signed_bytes(word: u32) -> [f32; 4] {
    [word << 24, word << 16, word << 8, word].map(|top| max(top as i32 >> 24, -127) as f32 / 127.0)
}

#[builtin]
#[replaces(glsl_std = "UnpackUnorm2x16")]
fn unpack_unsigned_shorts(word: u32) -> [f32; 2] {
    [word & 65535, word >> 16].map(|field| field as f32 / 65535.0)
}

#[builtin]
#[replaces(glsl_std = "UnpackSnorm2x16")]
fn unpack_signed_shorts(word: u32) -> [f32; 2] {
    [word << 16, word].map(|top| max(top as i32 >> 16, -32767) as f32 / 32767.0)
}

// A shader may pack halves on a device that has no 16-bit type, which `convert` would need.

/// A float's exponent bias less a half's, in a float's exponent field.
const REBIAS: u32 = (127 - 15) << 23;
/// The bits of the least normal half, as a float.
const LEAST_NORMAL: u32 = REBIAS + (1 << 23);

/// The bits of the nearest half.
#[builtin]
fn half_bits(x: f32) -> u32 {
    let size = fabs(x).to_bits();
    // From 0.5 on, floats are as far apart as the denormal halves.
    let denormal = (fabs(x) + 0.5).to_bits() - 0.5f32.to_bits();
    let normal = min((size - REBIAS + 0xfff + (size >> 13 & 1)) >> 13, 0x7c00);
    if isnan(x) {
        0x7fff
    } else {
        (x.to_bits() >> 16 & 0x8000) | if size < LEAST_NORMAL { denormal } else { normal }
    }
}

/// The half in the low bits of `word`.
#[builtin]
fn half_value(word: u32) -> f32 {
    let size = word & 0x7fff;
    let denormal = f32::from_bits(0.5f32.to_bits() + size) - 0.5;
    let normal = if size == 0x7c00 { f32::INFINITY } else { f32::from_bits((size << 13) + REBIAS) };
    let value = copysign(if size < 0x400 { denormal } else { normal }, f32::from_bits(word << 16));
    if size > 0x7c00 { f32::NAN } else { value }
}

#[builtin]
#[replaces(glsl_std = "PackHalf2x16")]
fn pack_halves(lanes: [f32; 2]) -> u32 {
    half_bits(lanes[0]) | half_bits(lanes[1]) << 16
}

#[builtin]
#[replaces(glsl_std = "UnpackHalf2x16")]
fn unpack_halves(word: u32) -> [f32; 2] {
    [half_value(word), half_value(word >> 16)]
}

/// The nearest half, but a zero for one that is a denormal.
#[builtin]
#[replaces(spirv = "QuantizeToF16")]
fn quantized(x: f32) -> f32 {
    let bits = half_bits(x);
    half_value(if bits & 0x7c00 == 0 { bits & 0x8000 } else { bits })
}
