//! Square roots, from products and sums alone.

use super::digits::{as_for_a_sum, digits_below, exponent_and_fraction, fixed_point, has_digits};
use crate::defs::common::multiply_add;
use crate::defs::encoding::magnitude;
use crate::defs::prelude::*;

/// `|x|` as a number in [1, 4), and the power of four that it is multiplied by.
#[builtin]
fn reduced<T: Float>(x: T) -> (T, T::Signed) {
    let bits = exponent_and_fraction(x);
    let power = bits >> (T::MANTISSA_BITS + 1);
    (T::from_bits((bits - (power << (T::MANTISSA_BITS + 1))) as T::Bits + T::ONE.to_bits()), power)
}

/// `x` times two to the `power`, where both that and `x` are normal.
#[builtin]
fn shifted<T: Float>(x: T, power: T::Signed) -> T {
    T::from_bits(x.to_bits() + (power << T::MANTISSA_BITS) as T::Bits)
}

/// `1 / sqrt(x)` for `x` in [1, 4), to a third of the type's digits and with no more than those.
#[builtin]
fn rough_inverse_root<T: Float>(x: T) -> T {
    // A float's bits are nearly its logarithm. Halving them errs only upward, and a fifteenth of a step
    // of the exponent centres the error, at 3.5%.
    let centre = T::ONE.to_bits() / 2 * 3 - T::MIN_POSITIVE.to_bits() / 15;
    let mut root = T::from_bits(centre - (x.to_bits() >> 1));
    // Newton's method gives 9 bits, then 17.
    for _ in 0..T::BITS / 32 {
        root *= 1.5 - x * 0.5 * root * root;
    }
    let last_place = T::MIN_POSITIVE.to_bits() >> ((T::MANTISSA_BITS + 1) / 3 - 1);
    T::from_bits((root.to_bits() + last_place / 2) & -last_place)
}

/// `1 / sqrt(x)` for `x` in [1, 4): within 0.54 ulp, or 1.1 where a result may be either neighbour.
#[builtin]
fn inverse_root<T: Float>(x: T) -> T {
    let rough = rough_inverse_root(x);
    // With a third of the digits in each factor, the product that nearly cancels 1 is exact.
    let last_place = T::MIN_POSITIVE.to_bits() >> ((T::MANTISSA_BITS + 1) / 3 - 1);
    let head = T::from_bits(x.to_bits() & -last_place);
    let square = rough * rough;
    let shortfall = (T::ONE - head * square) - (x - head) * square;
    // The binomial series of (1 - shortfall) to the power -1/2.
    rough + rough * shortfall * (shortfall * (shortfall * 0.3125 + 0.375) + 0.5)
}

/// The correctly rounded root of `x` in [1, 4).
///
/// An estimate within 3 ulp gives all but three bits, and the method of long division the rest.
/// The squares wrap, but their difference fits.
#[builtin]
fn rounded_root<T: Float>(x: T) -> T {
    let mut root = digits_below(x * inverse_root(x));
    let mut rest = (fixed_point(x) << T::MANTISSA_BITS) - root * root;
    for place in (0..3).rev() {
        let growth = (root + root + (1 << place)) << place;
        if rest >= growth {
            rest -= growth;
            root += 1 << place;
        }
    }
    T::from_bits(T::ONE.to_bits() + (root - fixed_point(T::ONE)) + (rest > root) as T::Bits)
}

#[builtin]
#[exact(T = f32 | f64, any_nan, host = "sqrt")]
fn square_root<T: Float>(x: T) -> T {
    let (size, power) = reduced(x);
    if has_digits(x) && !signbit(x) {
        shifted(rounded_root(size), power)
    } else if magnitude(x) == 0 || !signbit(x) {
        x
    } else {
        T::NAN
    }
}

/// The square root, correctly rounded. -0 gives -0, and any other negative number a NaN.
///
/// ```
/// assert_eq!(builtins::sqrt(2.0f64), core::f64::consts::SQRT_2);
/// ```
#[builtin]
#[exact(any_nan, clang = "__builtin_elementwise_sqrt", mlir = "math.sqrt")]
#[exact(T = f64, any_nan, opencl = "sqrt", opencl_std = "sqrt")]
#[native(T = f16 | f32, opencl = "sqrt", opencl_std = "sqrt")]
#[native(glsl = "sqrt", glsl_std = "Sqrt")]
pub fn sqrt<T: Float>(x: T) -> T {
    let operand = as_for_a_sum(x);
    // A float has more than twice the digits of a 16-bit type, so rounding twice does no harm.
    as_for_a_sum(if T::BITS == 16 { square_root(operand as f32) as T } else { square_root(operand) })
}

#[builtin]
fn inverse_square_root<T: Float>(x: T) -> T {
    let (size, power) = reduced(x);
    if has_digits(x) && !signbit(x) {
        shifted(inverse_root(size), -power)
    } else if magnitude(x) == 0 {
        copysign(T::INFINITY, x)
    } else if x.to_bits() == T::INFINITY.to_bits() {
        T::ZERO
    } else {
        T::NAN
    }
}

/// `1 / sqrt(x)`, within 0.54 ulp, and correctly rounded for the 16-bit types.
///
/// A zero gives the infinity of its sign. A negative number or a NaN gives the NaN with every bit set but
/// the sign. Neither a flush mode nor the device's division changes a bit of the result.
///
/// ```
/// assert_eq!(builtins::rsqrt(0.25f32), 2.0);
/// ```
#[builtin(reproducible)]
#[native(opencl = "rsqrt", opencl_std = "rsqrt", glsl = "inversesqrt", glsl_std = "InverseSqrt")]
#[native(T = f16, amdgcn = "__builtin_amdgcn_rsqh")]
#[native(T = f32, on = amdgcn, via = estimate_of_normal)]
#[native(T = f64, on = amdgcn, via = refined_estimate)]
#[native(on = nvptx, via = one_over_root)]
pub fn rsqrt<T: Float>(x: T) -> T {
    if T::BITS == 16 { inverse_square_root(x as f32) as T } else { inverse_square_root(x) }
}

/// The hardware's `rsqrt`. It takes a denormal float for zero, and gives a double a float's precision.
#[builtin]
#[native(T = f32, amdgcn = "__builtin_amdgcn_rsqf", nvptx = "__nvvm_rsqrt_approx_f")]
#[native(T = f64, amdgcn = "__builtin_amdgcn_rsq")]
pub(crate) fn rsqrt_estimate<T: Float>(x: T) -> T {
    inverse_square_root(x)
}

#[builtin]
fn estimate_of_normal(x: f32) -> f32 {
    let lift = if x < f32::MIN_POSITIVE { 24 } else { 0 };
    ldexp(rsqrt_estimate(ldexp(x, lift)), lift / 2)
}

#[builtin]
fn refined_estimate(x: f64) -> f64 {
    let rough = rsqrt_estimate(x);
    let shortfall = multiply_add(-x * rough, rough, 1.0);
    if isnormal(rough) {
        multiply_add(rough * shortfall, multiply_add(shortfall, 0.375, 0.5), rough)
    } else {
        rough
    }
}

#[builtin]
fn one_over_root<T: Float>(x: T) -> T {
    T::ONE / sqrt(x)
}
