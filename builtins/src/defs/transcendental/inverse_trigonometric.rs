//! Angles from sines, cosines and tangents. Each is found as a count of eighths of a turn and a rest in radians,
//! which is a loose pair. The last step gives radians or half turns.

use core::f64::consts::SQRT_2;

use super::coefficients::{asin_series, atan_series, inverse_pi, quarter_pi_parts};
use super::exceptions;
use super::newton::{quotient, root};
use super::pairs::{added_to, alone, both_negated_if, ordered_sum, plus_multiple, product, total};
use super::products::exact_mad;
use super::scaling::{
    aligned, as_float, far_exponent, greater_size, is_small, is_within, is_within_but_not_zero,
    linear_if_tiny, moderate_exponent, rescaled, shifted, size_up_to, unless_nan,
};
use super::short_floats::rounded;
use crate::defs::common::multiply_add;
use crate::defs::encoding::magnitude;
use crate::defs::prelude::*;

#[builtin]
fn measured<T: Float>(angle: (T::Signed, (T, T)), in_half_turns: bool) -> T {
    let (eighths, rest): (T, (T, T)) = (as_float(angle.0), angle.1);
    if in_half_turns {
        total(added_to(0.25 * eighths, product(rest, inverse_pi(eighths))))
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
    let in_radians = if is_small(x) { x } else { at_size };
    copysign(if in_half_turns { linear_if_tiny(at_size, x, inverse_pi(x)) } else { in_radians }, x)
}

/// `asin(|x|)`. From 1/2 on, it is a quarter turn less twice the angle whose sine is `sqrt((1 - |x|) / 2)`.
#[builtin]
fn arcsine<T: Float>(x: T) -> (T::Signed, (T, T)) {
    let (size, is_steep) = (fabs(x), !is_within(x, 0.5));
    let of_half = exact_mad(size, -0.5, 0.5);
    let twice_sine = root(alone(4.0 * of_half));
    let (z, sine) =
        if is_steep { (of_half, both_negated_if(true, twice_sine)) } else { (size * size, (size, T::ZERO)) };
    (if is_steep { 2 } else { 0 }, (sine.0, multiply_add(total(sine) * z, asin_series(z), sine.1)))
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
#[builtin(reproducible)]
#[native(opencl = "asin", opencl_std = "asin")]
#[native(T = f16 | f32, glsl = "asin", glsl_std = "Asin")]
pub fn asin<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(asin_in(x as f32, false), x, exceptions::ASIN) } else { asin_in(x, false) }
}

/// `asin(x) / pi`.
#[builtin(reproducible)]
#[native(opencl = "asinpi", opencl_std = "asinpi")]
pub fn asinpi<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(asin_in(x as f32, true), x, exceptions::ASINPI) } else { asin_in(x, true) }
}

#[builtin]
fn acos_in<T: Float>(x: T, in_half_turns: bool) -> T {
    let angle = mirrored_if(signbit(x), 4, mirrored_if(true, 2, arcsine(x)));
    if_sine(fabs(measured(angle, in_half_turns)), x)
}

/// The angle in [0, pi] whose cosine is `x`.
#[builtin(reproducible)]
#[native(opencl = "acos", opencl_std = "acos")]
#[native(T = f16 | f32, glsl = "acos", glsl_std = "Acos")]
pub fn acos<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(acos_in(x as f32, false), x, exceptions::ACOS) } else { acos_in(x, false) }
}

/// `acos(x) / pi`.
#[builtin(reproducible)]
#[native(opencl = "acospi", opencl_std = "acospi")]
pub fn acospi<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(acos_in(x as f32, true), x, exceptions::ACOSPI) } else { acos_in(x, true) }
}

/// `atan(small / large)`. Beyond a sixteenth of a turn, it is measured from the diagonal.
#[builtin]
fn arctangent<T: Float>(small: T, large: T) -> (T::Signed, (T, T)) {
    let is_diagonal = !is_within(small, large * (SQRT_2 - 1.0) as T);
    let (taken, added) = if is_diagonal { (large, small) } else { (T::ZERO, T::ZERO) };
    let slope = quotient(ordered_sum(-taken, small), ordered_sum(large, added));
    let t = total(slope);
    (is_diagonal as T::Signed, (slope.0, multiply_add(t * t * t, atan_series(t * t), slope.1)))
}

#[builtin]
fn atan_in<T: Float>(x: T, in_half_turns: bool) -> T {
    let size = size_up_to(x, shifted(T::ONE, far_exponent(x)));
    let angle = arctangent(size_up_to(size, T::ONE), greater_size(size, T::ONE));
    let at_size = measured(mirrored_if(!is_within(x, T::ONE), 2, angle), in_half_turns);
    unless_nan(odd_angle(at_size, x, in_half_turns), x)
}

/// The angle in [-pi/2, pi/2] whose tangent is `x`.
#[builtin(reproducible)]
#[native(opencl = "atan", opencl_std = "atan")]
#[native(T = f16 | f32, glsl = "atan", glsl_std = "Atan")]
pub fn atan<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(atan_in(x as f32, false), x, exceptions::ATAN) } else { atan_in(x, false) }
}

/// `atan(x) / pi`.
#[builtin(reproducible)]
#[native(opencl = "atanpi", opencl_std = "atanpi")]
pub fn atanpi<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(atan_in(x as f32, true), x, exceptions::ATANPI) } else { atan_in(x, true) }
}

#[builtin]
fn atan2_in<T: Float>(y: T, x: T, in_half_turns: bool) -> T {
    let (lesser, greater) = (size_up_to(x, y), greater_size(x, y));
    let (least, most) = (shifted(T::ONE, -moderate_exponent(x)), shifted(T::ONE, moderate_exponent(x)));
    let is_extreme = is_within_but_not_zero(lesser, least) || !is_within(greater, most);
    let (small, large, _, left_out) = if unlikely(is_extreme) {
        aligned(lesser, greater)
    } else {
        (lesser, greater_size(greater, least), 0, 0)
    };
    let angle = mirrored_if(signbit(x), 4, mirrored_if(is_within(x, y), 2, arctangent(small, large)));
    let size = measured(angle, in_half_turns);
    if unlikely(is_extreme) {
        // So slight a slope is its own angle, and beside an eighth of a turn it is nothing.
        unless_nan(copysign(if angle.0 == 0 { rescaled(size, -left_out) } else { size }, y), greater)
    } else {
        copysign(size, y)
    }
}

/// The angle of the point (`x`, `y`), in [-pi, pi]. The signs of zeros count.
#[builtin(reproducible)]
#[native(opencl = "atan2", opencl_std = "atan2")]
#[native(T = f16 | f32, glsl = "atan", glsl_std = "Atan2")]
pub fn atan2<T: Float>(y: T, x: T) -> T {
    if T::BITS == 16 { atan2_in(y as f32, x as f32, false) as T } else { atan2_in(y, x, false) }
}

/// `atan2(y, x) / pi`.
#[builtin(reproducible)]
#[native(opencl = "atan2pi", opencl_std = "atan2pi")]
pub fn atan2pi<T: Float>(y: T, x: T) -> T {
    if T::BITS == 16 { atan2_in(y as f32, x as f32, true) as T } else { atan2_in(y, x, true) }
}
