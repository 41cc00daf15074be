//! Sine, cosine and tangent. After [reduction](super::reduction), each is a sine or a cosine of up to an eighth
//! of a turn, or a quotient of the two.

use super::coefficients::{cos_series, pi, sin_series};
use super::exceptions;
use super::newton::quotient;
use super::pairs::{added_to, negated_if, tightened, total};
use super::products::{exact_mad, exact_product};
use super::reduction::{from_half_turns, from_radians};
use super::scaling::{is_small, linear_if_tiny};
use super::short_floats::rounded;
use crate::defs::common::multiply_add;
use crate::defs::encoding::magnitude;
use crate::defs::prelude::*;

/// The sine and the cosine, each as three terms: the leading one, the series, and what is below the last place.
/// `angle` is tight, or so small that its square does not count.
#[builtin]
fn sine_and_cosine<T: Float>(angle: (T, T)) -> ([T; 3], [T; 3]) {
    let (r, below) = angle;
    let z = r * r;
    let leading = exact_mad(-0.5, z, T::ONE);
    let lost = exact_mad(-0.5, z, T::ONE - leading);
    (
        [r, r * z * sin_series(z), below * leading],
        [leading, z * z * cos_series(z), multiply_add(-r, below, lost)],
    )
}

/// The sine of so many quarter turns and `angle`.
#[builtin]
fn turned_sine<T: Float>(quarters: T::Signed, angle: (T, T)) -> T {
    let (sine, cosine) = sine_and_cosine(angle);
    let (sine, cosine) = (sine[0] + (sine[1] + sine[2]), cosine[0] + (cosine[1] + cosine[2]));
    negated_if(quarters & 2 != 0, if quarters & 1 == 0 { sine } else { cosine })
}

/// The tangent of a tight `angle`, likewise. A quotient has the errors of both its parts, so these make up for
/// the rounded square.
#[builtin]
fn turned_tangent<T: Float>(quarters: T::Signed, angle: (T, T)) -> T {
    let (r, (sine, cosine)) = (angle.0, sine_and_cosine(angle));
    let (_, lost) = exact_product(r, r);
    let sine = added_to(sine[0], (sine[1], multiply_add(lost, r * (-1.0 / 6.0), sine[2])));
    let cosine = added_to(cosine[0], (cosine[1], exact_mad(lost, -0.5, cosine[2])));
    let (above, below) = if quarters & 1 == 0 { (sine, cosine) } else { (cosine, sine) };
    negated_if(quarters & 1 != 0, total(quotient(above, below)))
}

#[builtin]
fn if_finite<T: Float>(result: T, x: T) -> T {
    if isfinite(x) { result } else { T::NAN }
}

#[builtin]
fn sincos_of<T: Float>(x: T) -> (T, T) {
    let (quarters, angle) = from_radians(x);
    let sine = if is_small(x) { x } else { turned_sine(quarters, angle) };
    (if_finite(sine, x), if_finite(turned_sine(quarters + 1, angle), x))
}

#[builtin]
pub(crate) fn sin_of<T: Float>(x: T) -> T {
    sincos_of(x).0
}

/// The sine of `x` radians. It is as accurate for the largest `x` as for any, and slower from 200 on, or 50,000 for double.
#[builtin(reproducible)]
#[native(opencl = "sin", opencl_std = "sin")]
#[native(T = f16 | f32, glsl = "sin", glsl_std = "Sin")]
pub fn sin<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(sin_of(x as f32), x, exceptions::SIN) } else { sin_of(x) }
}

#[builtin]
pub(crate) fn cos_of<T: Float>(x: T) -> T {
    sincos_of(x).1
}

/// The cosine of `x` radians.
#[builtin(reproducible)]
#[native(opencl = "cos", opencl_std = "cos")]
#[native(T = f16 | f32, glsl = "cos", glsl_std = "Cos")]
pub fn cos<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(cos_of(x as f32), x, exceptions::COS) } else { cos_of(x) }
}

/// `sin(x)` and `cos(x)`, for the price of one.
#[builtin(reproducible)]
#[native(opencl = "sincos")]
#[replaces(opencl_std = "sincos")]
pub fn sincos<T: Float>(x: T) -> (T, T) {
    if T::BITS > 16 {
        return sincos_of(x);
    }
    let (sine, cosine) = sincos_of(x as f32);
    (rounded(sine, x, exceptions::SIN), rounded(cosine, x, exceptions::COS))
}

#[builtin]
pub(crate) fn tan_of<T: Float>(x: T) -> T {
    let (quarters, angle) = from_radians(x);
    if_finite(if is_small(x) { x } else { turned_tangent(quarters, tightened(angle)) }, x)
}

/// The tangent of `x` radians.
#[builtin(reproducible)]
#[native(opencl = "tan", opencl_std = "tan")]
#[native(T = f16 | f32, glsl = "tan", glsl_std = "Tan")]
pub fn tan<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(tan_of(x as f32), x, exceptions::TAN) } else { tan_of(x) }
}

/// The sine of half turns, with +0 for each zero.
#[builtin]
fn half_turn_sine<T: Float>(quarters: T::Signed, angle: (T, T)) -> T {
    let value = turned_sine(quarters, angle);
    if magnitude(value) == 0 { T::ZERO } else { value }
}

/// An odd function that starts as `pi * x` does, from its value at `|x|`.
#[builtin]
fn odd_in_half_turns<T: Float>(at_size: T, x: T) -> T {
    if_finite(negated_if(signbit(x), linear_if_tiny(at_size, x, pi(x))), x)
}

#[builtin]
fn sinpi_of<T: Float>(x: T) -> T {
    let (quarters, angle) = from_half_turns(x);
    odd_in_half_turns(half_turn_sine(quarters, angle), x)
}

/// `sin(pi * x)`. A whole number gives the zero of its own sign.
#[builtin(reproducible)]
#[native(opencl = "sinpi", opencl_std = "sinpi")]
pub fn sinpi<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(sinpi_of(x as f32), x, exceptions::SINPI) } else { sinpi_of(x) }
}

#[builtin]
fn cospi_of<T: Float>(x: T) -> T {
    let (quarters, angle) = from_half_turns(x);
    if_finite(half_turn_sine(quarters + 1, angle), x)
}

/// `cos(pi * x)`. Every zero is +0.
#[builtin(reproducible)]
#[native(opencl = "cospi", opencl_std = "cospi")]
pub fn cospi<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(cospi_of(x as f32), x, exceptions::COSPI) } else { cospi_of(x) }
}

#[builtin]
fn tanpi_of<T: Float>(x: T) -> T {
    let (quarters, angle) = from_half_turns(x);
    let on_axis = negated_if(quarters & 2 != 0, if quarters & 1 == 0 { T::ZERO } else { T::INFINITY });
    odd_in_half_turns(if magnitude(angle.0) == 0 { on_axis } else { turned_tangent(quarters, angle) }, x)
}

/// `tan(pi * x)`. Its zeros and infinities have the sign of `sinpi(x) / cospi(x)`.
#[builtin(reproducible)]
#[native(opencl = "tanpi", opencl_std = "tanpi")]
pub fn tanpi<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(tanpi_of(x as f32), x, exceptions::TANPI) } else { tanpi_of(x) }
}
