//! Reading and changing a float's exponent.

use crate::defs::encoding::{assemble, exponent, magnitude, passing_nan, quieted, significand};
use crate::defs::prelude::*;

/// The least power of two above a finite `|x|` that is not zero: the exponent that `frexp` gives.
#[builtin]
#[exact(T = f16, ieee, amdgcn = "__builtin_amdgcn_frexp_exph")]
#[exact(T = f32, ieee, amdgcn = "__builtin_amdgcn_frexp_expf")]
#[exact(T = f64, ieee, amdgcn = "__builtin_amdgcn_frexp_exp")]
#[native(T = f16, amdgcn = "__builtin_amdgcn_frexp_exph")]
#[native(T = f32, amdgcn = "__builtin_amdgcn_frexp_expf")]
#[native(T = f64, amdgcn = "__builtin_amdgcn_frexp_exp")]
pub(crate) fn power_above<T: Float>(x: T) -> i32 {
    let field = (magnitude(x) >> T::MANTISSA_BITS) as i32;
    // Only a denormal's leading zeros reach past the sign and the field.
    let zeros = max(clz(magnitude(x)) as i32, T::BITS - T::MANTISSA_BITS);
    field - zeros + (T::BITS - T::MANTISSA_BITS - T::EXPONENT_BIAS + 1)
}

/// The exponent of `x` as an `int`, of a denormal too. 0 gives `INT_MIN`; a NaN or an infinity, `INT_MAX`.
#[builtin(defines(FP_ILOGB0 = -2147483648, FP_ILOGBNAN = 2147483647))]
#[native(opencl = "ilogb", opencl_std = "ilogb")]
pub fn ilogb<T: Float>(x: T) -> i32 {
    if magnitude(x) == 0 {
        i32::MIN
    } else if isfinite(x) {
        power_above(x) - 1
    } else {
        i32::MAX
    }
}

/// The exponent of `x` as a float, of a denormal too. 0 gives negative infinity, an infinity gives
/// positive infinity, and a NaN is quieted.
#[builtin]
#[native(opencl = "logb", opencl_std = "logb")]
pub fn logb<T: Float>(x: T) -> T {
    if magnitude(x) == 0 {
        T::NEG_INFINITY
    } else if isfinite(x) {
        convert(power_above(x) - 1)
    } else if isnan(x) {
        quieted(x)
    } else {
        T::INFINITY
    }
}

/// `x` times two to the power `n`, rounded once to nearest even. A NaN is quieted.
#[builtin]
#[exact(ieee, any_nan = passing_nan, amdgcn = "__builtin_elementwise_ldexp")]
#[exact(T = f16 | f32 | f64, ieee, via = scaled_passing_nan)]
#[native(on = nvptx, via = scaled)]
#[native(opencl = "ldexp", opencl_std = "ldexp", glsl_std = "Ldexp", glsl = "ldexp")]
#[native(clang = "__builtin_elementwise_ldexp")]
pub fn ldexp<T: Float>(x: T, #[or_scalar] n: i32) -> T {
    let to_nearest_even = 2;
    // Further than from the least denormal to overflow, and near enough that no sum wraps.
    let reach = 4 * T::EXPONENT_BIAS;
    let zeros = clz(significand(x));
    let power = exponent(x) - zeros as T::Signed + clamp(n, -reach, reach) as T::Signed;
    let digits = significand(x) << zeros;
    if isfinite(x) { assemble(signbit(x), digits, power, to_nearest_even) } else { quieted(x) }
}

/// Two to the power `n`, which is within the normal range.
#[builtin]
pub(crate) fn power_of_two<T: Float>(n: i32) -> T {
    T::from_bits(((n + T::EXPONENT_BIAS) as T::Bits) << T::MANTISSA_BITS)
}

/// `ldexp` but for a NaN's bits: `x` times three powers of two, which add up to `n` as far as they reach.
#[builtin]
fn scaled<T: Float>(x: T, n: i32) -> T {
    let last = clamp(n, 1 - T::EXPONENT_BIAS, T::EXPONENT_BIAS);
    let second = clamp(n - last, 1 - T::EXPONENT_BIAS, T::EXPONENT_BIAS);
    let first = clamp(n - last - second, 1 - T::EXPONENT_BIAS, T::EXPONENT_BIAS);
    // The most extreme comes last, so an earlier product is inexact only where the result is 0.
    x * power_of_two(first) * power_of_two(second) * power_of_two(last)
}

#[builtin]
fn scaled_passing_nan<T: Float>(x: T, n: i32) -> T {
    passing_nan(scaled(x, n), x)
}
