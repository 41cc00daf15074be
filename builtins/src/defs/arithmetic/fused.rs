//! A product and a sum, rounded once or twice.

use super::digits::{as_for_a_sum, digits_of, exponent_and_fraction, has_digits, with_fraction};
use crate::defs::common::multiply_add;
use crate::defs::encoding::{assemble, magnitude, signed_bits};
use crate::defs::prelude::*;

/// `a * b + c`: the product is rounded, and then the sum. The native profile may round only once.
#[builtin]
#[native(opencl = "mad", opencl_std = "mad", glsl = "fma", glsl_std = "Fma")]
pub fn mad<T: Float>(a: T, b: T, c: T) -> T {
    multiply_add(a, b, c)
}

/// `a * b + c`, rounded once. The product may be beyond the type's range.
///
/// Vulkan lets a device's own round twice, so there this one is computed on integers, at far greater cost than `mad`.
///
/// ```
/// let tenth = 0.1f64;
/// assert_eq!((tenth * 10.0 - 1.0, builtins::fma(tenth, 10.0, -1.0)), (0.0, f64::EPSILON / 4.0));
/// ```
#[builtin]
// Intel's runtime rounds half twice.
#[exact(T = f32 | f64, any_nan, opencl = "fma", opencl_std = "fma")]
#[exact(any_nan, clang = "__builtin_elementwise_fma")]
// LLVM may fuse a 16-bit type in float, and so round twice.
#[exact(T = f32 | f64, any_nan, mlir = "math.fma")]
#[exact(T = f32 | f64, any_nan, host = "mul_add")]
#[exact(T = f16 | bf16 | f32, on = host, via = fused_in_double)]
#[native(T = f16, opencl = "fma", opencl_std = "fma")]
#[native(glsl = "fma", glsl_std = "Fma")]
#[replaces(glsl_std = "Fma")]
pub fn fma<T: Float>(a: T, b: T, c: T) -> T {
    let (a, b, c) = (as_for_a_sum(a), as_for_a_sum(b), as_for_a_sum(c));
    let rounded: T = if T::BITS == 16 { fused(a as f32, b as f32, c as f32) } else { fused(a, b, c) };
    as_for_a_sum(if !(has_digits(a) && has_digits(b)) {
        // The product is a zero, an infinity or a NaN, so it is not rounded.
        a * b + c
    } else if isfinite(c) {
        rounded
    } else {
        c
    })
}

/// A double holds the product. The sum is rounded to its odd neighbour, which is never a tie of a narrower type.
#[builtin]
fn fused_in_double<T: Float>(a: T, b: T, c: T) -> T {
    let (product, addend) = (a as f64 * b as f64, c as f64);
    let sum = product + addend;
    let of_addend = sum - product;
    let lost = (product - (sum - of_addend)) + (addend - of_addend);
    let toward_zero = sum.to_bits() - ((sum.to_bits() ^ lost.to_bits()) >> 63);
    (if fabs(lost) > 0.0 { f64::from_bits(toward_zero | 1) } else { sum }) as T
}

/// `a * b + c` as a `U`, for factors that have digits and a finite `c`.
#[builtin]
fn fused<U: Float, T: Float>(a: T, b: T, c: T) -> U {
    // Both terms have two words. The fourth bit from the top is their units bit, and their lowest bits are zero.
    let ((first, first_power), (second, second_power)) = (digits_at(a, 2), digits_at(b, 2));
    let (product, product_power) = ((mul_hi(first, second), first * second), first_power + second_power);
    let (third, third_power) = digits_at(c, 4);
    let (addend, addend_power) =
        if magnitude(c) == 0 { ((0, 0), product_power) } else { ((third, T::Bits::ZERO), third_power) };

    let gap = product_power - addend_power;
    let (leading, trailing) = if gap < 0 { (addend, product) } else { (product, addend) };
    let is_product_negative = signed_bits(a) ^ signed_bits(b) < 0;
    let is_leading_negative = if gap < 0 { signbit(c) } else { is_product_negative };
    let aligned = shifted_right(trailing, min(abs(gap), 2 * T::BITS - 1));
    let total = sum(leading, negated_if(is_product_negative != signbit(c), aligned));

    let changes_sign = (total.0 as T::Signed) < 0;
    let (digits, zeros) = leading_word(negated_if(changes_sign, total));
    let power = max(product_power, addend_power) + 3 - zeros as T::Signed;
    let to_nearest_even = 2;
    assemble(is_leading_negative != changes_sign && digits != 0, digits, power, to_nearest_even)
}

/// The digits of `x`, with the first of them as the `place`th bit from the top; and its exponent.
#[builtin]
fn digits_at<T: Float>(x: T, place: u32) -> (T::Bits, T::Signed) {
    let bits = exponent_and_fraction(x);
    (digits_of(with_fraction::<T>(bits)) << (T::BITS - T::MANTISSA_BITS - place), bits >> T::MANTISSA_BITS)
}

// Integers of two words, the high one first. Where bits are dropped, the lowest that stays is set if any of
// them was, which is all that rounding needs to know.

#[builtin]
fn sum<W: Unsigned>(x: (W, W), y: (W, W)) -> (W, W) {
    let low = x.1 + y.1;
    (x.0 + y.0 + (low < x.1) as W, low)
}

#[builtin]
fn negated_if<W: Unsigned>(condition: bool, x: (W, W)) -> (W, W) {
    if condition { (!x.0 + (x.1 == 0) as W, -x.1) } else { x }
}

/// `count` is below the width of both words.
#[builtin]
fn shifted_right<W: Unsigned>(x: (W, W), count: W) -> (W, W) {
    let (high, low, dropped) = if count < W::BITS { (x.0, x.1, W::ZERO) } else { (W::ZERO, x.0, x.1) };
    let is_inexact = dropped | (low << 1 << !count) != 0;
    (high >> count, (high << 1 << !count) | (low >> count) | is_inexact as W)
}

/// One word from the highest set bit on, and the number of zeros above that bit.
#[builtin]
fn leading_word<W: Unsigned>(x: (W, W)) -> (W, W) {
    let (high, low, skipped): (W, W, W) = if x.0 == 0 { (x.1, 0, W::BITS) } else { (x.0, x.1, 0) };
    let zeros = clz(high);
    ((high << zeros) | (low >> 1 >> !zeros) | (low << zeros != 0) as W, skipped + zeros)
}
