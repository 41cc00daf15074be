//! A float as two parts: fraction and exponent, or fraction and whole number.

use super::digits::{exactly, exponent_and_fraction, has_digits, normalised, with_fraction};
use crate::defs::encoding::{exponent, magnitude, passing_nan, quieted, signed_bits, significand};
use crate::defs::math::power_above;
use crate::defs::prelude::*;

/// The first result of `frexp`.
#[builtin]
#[exact(T = f16, ieee, any_nan = passing_nan, amdgcn = "__builtin_amdgcn_frexp_manth")]
#[exact(T = f32, ieee, any_nan = passing_nan, amdgcn = "__builtin_amdgcn_frexp_mantf")]
#[exact(T = f64, ieee, any_nan = passing_nan, amdgcn = "__builtin_amdgcn_frexp_mant")]
#[native(T = f16, amdgcn = "__builtin_amdgcn_frexp_manth")]
#[native(T = f32, amdgcn = "__builtin_amdgcn_frexp_mantf")]
#[native(T = f64, amdgcn = "__builtin_amdgcn_frexp_mant")]
pub(super) fn from_a_half_to_one<T: Float>(x: T) -> T {
    let one_half: T = 0.5;
    let fraction = normalised(x).0 << 1 >> (T::BITS - T::MANTISSA_BITS);
    if has_digits(x) { copysign(T::from_bits(one_half.to_bits() | fraction), x) } else { quieted(x) }
}

/// `x` as a number of magnitude in [0.5, 1), and the power of two that it is multiplied by; of a denormal too.
///
/// A zero, an infinity or a NaN gives itself and 0. The NaN is quieted.
///
/// ```
/// assert_eq!(builtins::frexp(-12.0), (-0.75, 4));
/// ```
#[builtin]
#[exact(T = f32 | f64, on = opencl, via = without_counting)]
#[exact(T = f32 | f64, native, on = nvptx, via = without_counting)]
#[native(opencl = "frexp", glsl = "frexp")]
#[replaces(opencl_std = "frexp", glsl_std = "Frexp", glsl_std = "FrexpStruct")]
pub fn frexp<T: Float>(x: T) -> (T, i32) {
    (from_a_half_to_one(x), if has_digits(x) { power_above(x) } else { 0 })
}

#[builtin]
fn without_counting<T: Float>(x: T) -> (T, i32) {
    let bits = exponent_and_fraction(x);
    let size = T::from_bits(with_fraction::<T>(bits).to_bits() - T::MIN_POSITIVE.to_bits());
    if has_digits(x) { (copysign(size, x), (bits >> T::MANTISSA_BITS) as i32 + 1) } else { (quieted(x), 0) }
}

/// `x - floor(x)`, or the float below 1 where that rounds to 1; and `floor(x)`.
///
/// For a zero or an infinity, the first result is the zero of that sign.
///
/// ```
/// assert_eq!(builtins::fract(-1.25), (0.75, -2.0));
/// ```
#[builtin]
#[native(opencl = "fract")]
#[replaces(opencl_std = "fract")]
pub fn fract<T: Float>(x: T) -> (T, T) {
    let fraction = glsl_fract(x).to_bits();
    let below_one = T::from_bits(fraction - (fraction == T::ONE.to_bits()) as T::Bits);
    (if isinf(x) || magnitude(x) == 0 { copysign(T::ZERO, x) } else { below_one }, floor(x))
}

/// GLSL's formula. Unlike OpenCL's, it reaches 1.
#[builtin(alias = fract)]
#[replaces(glsl_std = "Fract")]
fn glsl_fract<T: Float>(x: T) -> T {
    x - floor(x)
}

/// `x - trunc(x)` but for its sign, for a finite `|x|` from 1 on.
#[builtin]
#[exact(T = f16 | f32 | f64, native, via = subtracted)]
#[exact(T = f32 | f64, on = host, via = subtracted)]
fn after_the_point<T: Float>(x: T) -> T {
    let whole_bits = exponent(x) + 1;
    exactly(if whole_bits < T::BITS { significand(x) << whole_bits } else { 0 }, -1)
}

/// The difference is exact, and no denormal.
#[builtin]
fn subtracted<T: Float>(x: T) -> T {
    x - trunc(x)
}

/// The first result of `modf`.
#[builtin]
#[native(on = clang, via = subtracted_unless_infinite)]
fn signed_fraction<T: Float>(x: T) -> T {
    let size = if magnitude(x) < signed_bits(T::ONE) {
        x
    } else if isfinite(x) {
        after_the_point(x)
    } else {
        T::ZERO
    };
    passing_nan(copysign(size, x), x)
}

#[builtin]
fn subtracted_unless_infinite<T: Float>(x: T) -> T {
    copysign(if isinf(x) { T::ZERO } else { subtracted(x) }, x)
}

/// The fraction of `x` and its whole part, both exact and with the sign of `x`.
///
/// An infinity has the fraction zero. A NaN is quieted, and is both results.
///
/// ```
/// assert_eq!(builtins::modf(-1.25), (-0.25, -1.0));
/// ```
#[builtin]
#[native(opencl = "modf", glsl = "modf")]
#[replaces(opencl_std = "modf", glsl_std = "Modf", glsl_std = "ModfStruct")]
pub fn modf<T: Float>(x: T) -> (T, T) {
    (signed_fraction(x), trunc(x))
}
