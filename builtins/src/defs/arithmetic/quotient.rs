//! Division, correctly rounded where the device's own is not.

use super::digits::{digits_below, digits_of, exponent_and_fraction, fixed_point, has_digits, with_fraction};
use crate::defs::encoding::{assemble, magnitude};
use crate::defs::prelude::*;

/// `x / y`, correctly rounded. It is also what `/` on floats means in a definition.
///
/// OpenCL and Vulkan let a device's own quotient be 2.5 ulp off, so there this one takes more instructions.
///
/// ```
/// assert_eq!(builtins::divide(1.0f32, 3.0).to_bits(), 0x3eaa_aaab);
/// ```
#[builtin(opencl = "none")]
#[exact(on = clang | mlir, operator = "/")]
#[exact(T = f64, on = opencl | opencl_std, operator = "/")]
#[exact(T = f32 | f64, via = corrected)]
#[exact(T = f16, via = corrected_in_float)]
#[replaces(spirv = "FDiv")]
pub fn divide<T: Float>(x: T, y: T) -> T {
    x / y
}

/// `x / y`, also in the native profile, where a shader's quotient of doubles may have only a float's precision.
#[builtin]
#[native(T = f64, on = glsl | glsl_std, via = corrected)]
pub(crate) fn rounded_quotient<T: Float>(x: T, y: T) -> T {
    x / y
}

/// The hardware's `1 / x`. It takes a denormal float for zero, and gives a double a float's precision.
#[builtin]
#[native(T = f32, amdgcn = "__builtin_amdgcn_rcpf", nvptx = "__nvvm_rcp_approx_ftz_f")]
#[native(T = f64, amdgcn = "__builtin_amdgcn_rcp")]
pub(crate) fn reciprocal_estimate<T: Float>(x: T) -> T {
    T::ONE / x
}

/// A float has more than twice the digits of a half, so rounding twice does no harm.
#[builtin]
fn corrected_in_float(x: f16, y: f16) -> f16 {
    corrected(x as f32, y as f32) as f16
}

/// Less than 4 ulp from `x / y` on any device, where that and `y` are in [1, 2).
#[builtin]
fn estimate<T: Float>(x: T, y: T) -> T {
    if T::BITS < 64 {
        return x / y;
    }
    // Vulkan's quotient of doubles may have only the precision of a float. Each step adds as much again.
    let inverse = T::ONE / y;
    let mut quotient = x * inverse;
    for _ in 0..2 {
        quotient += (x - quotient * y) * inverse;
    }
    quotient
}

/// The digits of `x / y`, rounded down, and the remainder; where that quotient and `y` are in [1, 2).
///
/// The estimate gives all but three bits, and long division the rest. The products wrap, but their difference fits.
#[builtin]
fn digits_and_rest<T: Float>(x: T, y: T) -> (T::Bits, T::Bits) {
    let mut quotient = digits_below(estimate(x, y));
    let mut rest = (fixed_point(x) << T::MANTISSA_BITS) - quotient * digits_of(y);
    for place in (0..3).rev() {
        if rest >= digits_of(y) << place {
            rest -= digits_of(y) << place;
            quotient += 1 << place;
        }
    }
    (quotient, rest)
}

/// The magnitude of a quotient that has a zero, an infinity or a NaN for an operand.
#[builtin]
fn without_digits<T: Float>(x: T, y: T) -> T {
    if isunordered(x, y) || magnitude(x) == magnitude(y) {
        T::NAN
    } else if magnitude(x) > magnitude(y) {
        T::INFINITY
    } else {
        T::ZERO
    }
}

#[builtin]
fn corrected<T: Float>(x: T, y: T) -> T {
    let (above, below) = (exponent_and_fraction(x), exponent_and_fraction(y));
    let (dividend, divisor) = (with_fraction::<T>(above), with_fraction::<T>(below));
    let is_doubled = dividend.to_bits() < divisor.to_bits();
    let doubling = if is_doubled { T::MIN_POSITIVE.to_bits() } else { 0 };
    let (digits, rest) = digits_and_rest(T::from_bits(dividend.to_bits() + doubling), divisor);
    let power = (above >> T::MANTISSA_BITS) - (below >> T::MANTISSA_BITS) - is_doubled as T::Signed;
    // With all of these digits, no quotient is a tie.
    let rounds_up = (rest + rest > digits_of(divisor)) as T::Bits;

    let field_below = (power + T::EXPONENT_BIAS - 1) as T::Bits;
    let are_numbers = has_digits(x) && has_digits(y);
    let size = if unlikely(!are_numbers || field_below >= 2 * T::EXPONENT_BIAS) {
        let longer = ((digits << 1) | rounds_up) << (T::BITS - 2 - T::MANTISSA_BITS);
        let to_nearest_even = 2;
        let rounded: T = assemble(false, longer | min(rest, 1), power, to_nearest_even);
        if are_numbers { rounded } else { without_digits(x, y) }
    } else {
        T::from_bits((field_below << T::MANTISSA_BITS) + digits + rounds_up)
    };
    copysign(size, T::from_bits(x.to_bits() ^ y.to_bits()))
}
