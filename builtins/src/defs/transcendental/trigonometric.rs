//! Sine, cosine and tangent. After [reduction](super::reduction), each is a sine or a cosine of up to an eighth
//! of a turn, or a quotient of the two.

use super::coefficients::{cos_series, pi_halves, sin_series};
use super::exceptions;
use super::pairs::{halves, negated_if, ordered_sum, quotient, square, total};
use super::reduction::{from_half_turns, from_radians};
use super::scaling::{is_small, linear_if_tiny};
use super::short_floats::rounded;
use crate::defs::encoding::magnitude;
use crate::defs::prelude::*;

/// The sine and the cosine, each as a leading term and the rest. `angle.1` is below the last digit of `angle.0`,
/// or both are small.
#[builtin]
fn sine_and_cosine<T: Float>(angle: (T, T)) -> ((T, T), (T, T)) {
    let (r, below) = angle;
    let z = r * r;
    let (leading, lost) = ordered_sum(T::ONE, -0.5 * z);
    let sine = (r, mad(r * z, sin_series(z), below * leading));
    (sine, (leading, lost + mad(z * z, cos_series(z), -r * below)))
}

/// The sine of so many quarter turns and `angle`.
#[builtin]
fn turned_sine<T: Float>(quarters: T::Signed, angle: (T, T)) -> T {
    let (sine, cosine) = sine_and_cosine(angle);
    negated_if(quarters & 2 != 0, if quarters & 1 == 0 { total(sine) } else { total(cosine) })
}

/// The tangent, likewise. A quotient has the errors of both its parts, so these make up for the rounded square.
#[builtin]
fn turned_tangent<T: Float>(quarters: T::Signed, angle: (T, T)) -> T {
    let (r, (sine, cosine)) = (angle.0, sine_and_cosine(angle));
    let exact = square(halves(r));
    let lost = (exact.0 - r * r) + exact.1;
    let (sine, cosine) =
        ((sine.0, mad(lost, r * (-1.0 / 6.0), sine.1)), (cosine.0, mad(lost, -0.5, cosine.1)));
    let (above, below) = if quarters & 1 == 0 { (sine, cosine) } else { (cosine, sine) };
    negated_if(quarters & 1 != 0, total(quotient(above, below)))
}

#[builtin]
fn if_finite<T: Float>(result: T, x: T) -> T {
    if isfinite(x) { result } else { T::NAN }
}

/// An odd function that starts as `x` does, from its value at `|x|`.
#[builtin]
fn odd<T: Float>(at_size: T, x: T) -> T {
    if is_small(x) { x } else { if_finite(negated_if(signbit(x), at_size), x) }
}

#[builtin]
fn sincos_of<T: Float>(x: T) -> (T, T) {
    let (quarters, angle) = from_radians(fabs(x));
    (odd(turned_sine(quarters, angle), x), if_finite(turned_sine(quarters + 1, angle), x))
}

#[builtin]
fn sin_of<T: Float>(x: T) -> T {
    sincos_of(x).0
}

/// The sine of `x` radians. It is as accurate for the largest `x` as for any, and slower from 200 on.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "sin", opencl_std = "sin")]
#[native(T = f16 | f32, glsl = "sin", glsl_std = "Sin")]
pub fn sin<T: Float>(x: T) -> T {
    rounded(sin_of(x as f32), x, exceptions::SIN)
}

#[builtin]
fn cos_of<T: Float>(x: T) -> T {
    sincos_of(x).1
}

/// The cosine of `x` radians.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "cos", opencl_std = "cos")]
#[native(T = f16 | f32, glsl = "cos", glsl_std = "Cos")]
pub fn cos<T: Float>(x: T) -> T {
    rounded(cos_of(x as f32), x, exceptions::COS)
}

/// `sin(x)` and `cos(x)`, for the price of one.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "sincos", opencl_std = "sincos")]
pub fn sincos<T: Float>(x: T) -> (T, T) {
    let (sine, cosine) = sincos_of(x as f32);
    (rounded(sine, x, exceptions::SIN), rounded(cosine, x, exceptions::COS))
}

#[builtin]
fn tan_of<T: Float>(x: T) -> T {
    let (quarters, angle) = from_radians(fabs(x));
    odd(turned_tangent(quarters, angle), x)
}

/// The tangent of `x` radians.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "tan", opencl_std = "tan")]
#[native(T = f16 | f32, glsl = "tan", glsl_std = "Tan")]
pub fn tan<T: Float>(x: T) -> T {
    rounded(tan_of(x as f32), x, exceptions::TAN)
}

/// The sine of half turns, with +0 for each zero.
#[builtin]
fn half_turn_sine<T: Float>(quarters: T::Signed, angle: (T, T)) -> T {
    let value = turned_sine(quarters, angle);
    if magnitude(value) == 0 { T::ZERO } else { value }
}

#[builtin]
fn sinpi_of<T: Float>(x: T) -> T {
    let (quarters, angle) = from_half_turns(x);
    linear_if_tiny(if_finite(negated_if(signbit(x), half_turn_sine(quarters, angle)), x), x, pi_halves(x))
}

/// `sin(pi * x)`. A whole number gives the zero of its own sign.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "sinpi", opencl_std = "sinpi")]
pub fn sinpi<T: Float>(x: T) -> T {
    rounded(sinpi_of(x as f32), x, exceptions::SINPI)
}

#[builtin]
fn cospi_of<T: Float>(x: T) -> T {
    let (quarters, angle) = from_half_turns(x);
    if_finite(half_turn_sine(quarters + 1, angle), x)
}

/// `cos(pi * x)`. Every zero is +0.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "cospi", opencl_std = "cospi")]
pub fn cospi<T: Float>(x: T) -> T {
    rounded(cospi_of(x as f32), x, exceptions::COSPI)
}

#[builtin]
fn tanpi_of<T: Float>(x: T) -> T {
    let (quarters, angle) = from_half_turns(x);
    let on_axis = negated_if(quarters & 2 != 0, if quarters & 1 == 0 { T::ZERO } else { T::INFINITY });
    let at_size = if magnitude(angle.0) == 0 { on_axis } else { turned_tangent(quarters, angle) };
    linear_if_tiny(if_finite(negated_if(signbit(x), at_size), x), x, pi_halves(x))
}

/// `tan(pi * x)`. Its zeros and infinities have the sign of `sinpi(x) / cospi(x)`.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "tanpi", opencl_std = "tanpi")]
pub fn tanpi<T: Float>(x: T) -> T {
    rounded(tanpi_of(x as f32), x, exceptions::TANPI)
}
