//! Products that are not rounded. In these two cases, a fused multiply-add has the same bits as a few products and
//! sums, so each target takes what it has.

use crate::defs::prelude::*;

/// `a * b + c`, where the product is exact.
#[builtin]
#[exact(T = f32 | f64, any_nan, clang = "__builtin_elementwise_fma", host = "mul_add")]
#[exact(T = f32 | f64, ieee, any_nan, opencl = "fma", opencl_std = "fma")]
pub(super) fn exact_mad<T: Float>(a: T, b: T, c: T) -> T {
    a * b + c
}

/// `a * b + c`, rounded once, where `c` cancels more than half of the product's digits.
///
/// This is Dekker's method. Each product of halves is exact, and so is each sum but the last.
#[builtin]
#[exact(T = f32 | f64, any_nan, clang = "__builtin_elementwise_fma", host = "mul_add")]
#[exact(T = f32 | f64, any_nan, opencl = "fma", opencl_std = "fma", mlir = "math.fma")]
pub(super) fn cancelling_mad<T: Float>(a: T, b: T, c: T) -> T {
    let (a, b) = (halves(a), halves(b));
    a.0 * b.0 + c + a.0 * b.1 + a.1 * b.0 + a.1 * b.1
}

#[builtin]
fn halves<T: Float>(x: T) -> (T, T) {
    let last_place = T::Bits::ONE << (T::MANTISSA_BITS / 2 + 1);
    let head = T::from_bits((x.to_bits() + last_place / 2) & -last_place);
    (head, x - head)
}

/// `a * b` as a tight pair, exactly.
#[builtin]
pub(super) fn exact_product<T: Float>(a: T, b: T) -> (T, T) {
    let rounded = a * b;
    (rounded, cancelling_mad(a, b, -rounded))
}
