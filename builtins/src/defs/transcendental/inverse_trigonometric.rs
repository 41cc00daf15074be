//! Angles from sines, cosines and tangents. Each is found as a count of eighths of a turn and a rest in radians,
//! which is a pair. The last step gives radians or half turns.

use core::f64::consts::SQRT_2;

use super::coefficients::{asin_series, atan_series, inverse_pi_halves, quarter_pi_parts};
use super::exceptions;
use super::pairs::{
    added_to, both_negated_if, ordered_sum, plus_multiple, product, quotient, root, total, trimmed,
};
use super::scaling::{
    aligned, as_float, far_exponent, is_small, is_within, linear_if_tiny, rescaled, shifted, size_up_to,
    unless_nan,
};
use super::short_floats::rounded;
use crate::defs::encoding::magnitude;
use crate::defs::prelude::*;

#[builtin]
fn measured<T: Float>(angle: (T::Signed, (T, T)), in_half_turns: bool) -> T {
    let (eighths, rest): (T, (T, T)) = (as_float(angle.0), angle.1);
    if in_half_turns {
        total(added_to(0.25 * eighths, product(trimmed(rest), inverse_pi_halves(eighths))))
    } else {
        total(plus_multiple(rest, eighths, quarter_pi_parts(eighths)))
    }
}

/// So many eighths less the angle, if `condition` holds.
#[builtin]
fn mirrored_if<T: Float>(
    condition: bool,
    eighths: T::Signed,
    angle: (T::Signed, (T, T)),
) -> (T::Signed, (T, T)) {
    (if condition { eighths - angle.0 } else { angle.0 }, both_negated_if(condition, angle.1))
}

/// An odd function that starts as the angle `x` does, from its value at `|x|`.
#[builtin]
fn odd_angle<T: Float>(at_size: T, x: T, in_half_turns: bool) -> T {
    if in_half_turns {
        linear_if_tiny(copysign(at_size, x), x, inverse_pi_halves(x))
    } else if is_small(x) {
        x
    } else {
        copysign(at_size, x)
    }
}

/// `asin(|x|)`. From 1/2 on, it is a quarter turn less twice the angle whose sine is `sqrt((1 - |x|) / 2)`.
#[builtin]
fn arcsine<T: Float>(x: T) -> (T::Signed, (T, T)) {
    let (size, is_steep) = (fabs(x), !is_within(x, 0.5));
    let of_half = mad(size, -0.5, 0.5);
    let half_sine = root((of_half, T::ZERO));
    let (z, sine) = if is_steep {
        (of_half, (-2.0 * half_sine.0, -2.0 * half_sine.1))
    } else {
        (size * size, (size, T::ZERO))
    };
    (if is_steep { 2 } else { 0 }, (sine.0, mad(total(sine) * z, asin_series(z), sine.1)))
}

#[builtin]
fn if_sine<T: Float>(result: T, x: T) -> T {
    if magnitude(x) <= magnitude(T::ONE) { result } else { T::NAN }
}

#[builtin]
fn asin_in<T: Float>(x: T, in_half_turns: bool) -> T {
    if_sine(odd_angle(measured(arcsine(x), in_half_turns), x, in_half_turns), x)
}

/// The angle in [-pi/2, pi/2] whose sine is `x`.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "asin", opencl_std = "asin")]
#[native(T = f16 | f32, glsl = "asin", glsl_std = "Asin")]
pub fn asin<T: Float>(x: T) -> T {
    rounded(asin_in(x as f32, false), x, exceptions::ASIN)
}

/// `asin(x) / pi`.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "asinpi", opencl_std = "asinpi")]
pub fn asinpi<T: Float>(x: T) -> T {
    rounded(asin_in(x as f32, true), x, exceptions::ASINPI)
}

#[builtin]
fn acos_in<T: Float>(x: T, in_half_turns: bool) -> T {
    let angle = mirrored_if(signbit(x), 4, mirrored_if(true, 2, arcsine(x)));
    if_sine(fabs(measured(angle, in_half_turns)), x)
}

/// The angle in [0, pi] whose cosine is `x`.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "acos", opencl_std = "acos")]
#[native(T = f16 | f32, glsl = "acos", glsl_std = "Acos")]
pub fn acos<T: Float>(x: T) -> T {
    rounded(acos_in(x as f32, false), x, exceptions::ACOS)
}

/// `acos(x) / pi`.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "acospi", opencl_std = "acospi")]
pub fn acospi<T: Float>(x: T) -> T {
    rounded(acos_in(x as f32, true), x, exceptions::ACOSPI)
}

/// `atan(small / large)`. Beyond a sixteenth of a turn, it is measured from the diagonal.
#[builtin]
fn arctangent<T: Float>(small: T, large: T) -> (T::Signed, (T, T)) {
    let is_diagonal = !is_within(small, large * (SQRT_2 - 1.0) as T);
    let (taken, added) = if is_diagonal { (-large, small) } else { (T::ZERO, T::ZERO) };
    let slope = quotient(ordered_sum(taken, small), ordered_sum(large, added));
    let (t, below) = ordered_sum(slope.0, slope.1);
    let z = t * t;
    (is_diagonal as T::Signed, (t, mad(z, mad(t, atan_series(z), -below), below)))
}

#[builtin]
fn atan_in<T: Float>(x: T, in_half_turns: bool) -> T {
    let (size, is_steep) = (size_up_to(x, shifted(T::ONE, far_exponent(x))), !is_within(x, T::ONE));
    let (small, large) = if is_steep { (T::ONE, size) } else { (size, T::ONE) };
    let angle = mirrored_if(is_steep, 2, arctangent(small, large));
    unless_nan(odd_angle(measured(angle, in_half_turns), x, in_half_turns), x)
}

/// The angle in [-pi/2, pi/2] whose tangent is `x`.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "atan", opencl_std = "atan")]
#[native(T = f16 | f32, glsl = "atan", glsl_std = "Atan")]
pub fn atan<T: Float>(x: T) -> T {
    rounded(atan_in(x as f32, false), x, exceptions::ATAN)
}

/// `atan(x) / pi`.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "atanpi", opencl_std = "atanpi")]
pub fn atanpi<T: Float>(x: T) -> T {
    rounded(atan_in(x as f32, true), x, exceptions::ATANPI)
}

#[builtin]
fn atan2_in<T: Float>(y: T, x: T, in_half_turns: bool) -> T {
    let (small, large, _, left_out) = aligned(x, y);
    let angle = mirrored_if(signbit(x), 4, mirrored_if(is_within(x, y), 2, arctangent(small, large)));
    // So slight a slope is its own angle, and beside an eighth of a turn it is nothing.
    let size = rescaled(measured(angle, in_half_turns), if angle.0 == 0 { -left_out } else { 0 });
    if isunordered(x, y) { T::NAN } else { copysign(size, y) }
}

/// The angle of the point (`x`, `y`), in [-pi, pi]. The signs of zeros count.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "atan2", opencl_std = "atan2")]
#[native(T = f16 | f32, glsl = "atan", glsl_std = "Atan2")]
pub fn atan2<T: Float>(y: T, x: T) -> T {
    atan2_in(y as f32, x as f32, false) as T
}

/// `atan2(y, x) / pi`.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "atan2pi", opencl_std = "atan2pi")]
pub fn atan2pi<T: Float>(y: T, x: T) -> T {
    atan2_in(y as f32, x as f32, true) as T
}
