//! The cube root and the hypotenuse.

use super::exceptions;
use super::newton::root;
use super::pairs::{ordered_pair_sum, total};
use super::products::{cancelling_mad, exact_product};
use super::scaling::{
    aligned, fraction_and_power, greater_size, is_within, is_within_but_not_zero, moderate_exponent,
    rescaled, shifted, size_up_to, unless_nan,
};
use super::short_floats::rounded;
use crate::defs::common::multiply_add;
use crate::defs::prelude::*;

/// `1 / cbrt(x)` for `x` in [1, 8), to over half of the type's digits, by Newton's method.
#[builtin]
fn inverse_cube_root<T: Float>(x: T) -> T {
    // A float's bits are nearly its logarithm. A sixteenth of a step of the exponent centres the error, at 3.5%.
    let centre = T::ONE.to_bits() / 3 * 4 - T::MIN_POSITIVE.to_bits() / 16;
    let third_of_bits = (x.to_bits() >> (T::BITS / 2)) * ((T::Bits::ONE << (T::BITS / 2)) / 3);
    let mut inverse = T::from_bits(centre - third_of_bits);
    for _ in 0..1 + T::BITS / 32 {
        inverse *= multiply_add(x * (-1.0 / 3.0) * inverse, inverse * inverse, 4.0 / 3.0);
    }
    inverse
}

/// The last step of Newton's method has the exact cube of the estimate.
#[builtin]
fn cbrt_of<T: Float>(x: T) -> T {
    let (fraction, power) = fraction_and_power(x);
    // 21846 / 65536 is a third, closely enough for these numbers, which the offset makes positive.
    let third = (((power + 1200) * 21846) >> 16) - 400;
    let size = shifted(fraction, power - 3 * third);
    let inverse = inverse_cube_root(size);
    let rough = size * (inverse * inverse);
    let squared = exact_product(rough, rough);
    let shortfall = multiply_add(-squared.1, rough, cancelling_mad(-squared.0, rough, size));
    let result = shifted(multiply_add(shortfall, inverse * inverse * (1.0 / 3.0), rough), third);
    unless_nan(copysign(if is_within_but_not_zero(x, T::INFINITY) { result } else { x }, x), x)
}

/// The cube root.
#[builtin(reproducible)]
#[native(opencl = "cbrt", opencl_std = "cbrt")]
pub fn cbrt<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(cbrt_of(x as f32), x, exceptions::CBRT) } else { cbrt_of(x) }
}

#[builtin]
fn hypot_of<T: Float>(x: T, y: T) -> T {
    let (lesser, greater) = (size_up_to(x, y), greater_size(x, y));
    let (least, most) = (shifted(T::ONE, -moderate_exponent(x)), shifted(T::ONE, moderate_exponent(x)));
    let is_extreme = is_within_but_not_zero(greater, least) || !is_within(greater, most);
    let (small, large, power, _) =
        if unlikely(is_extreme) { aligned(lesser, greater) } else { (lesser, greater, 0, 0) };
    let size = fabs(total(root(ordered_pair_sum(exact_product(large, large), exact_product(small, small)))));
    if unlikely(is_extreme) {
        if isinf(x) || isinf(y) { T::INFINITY } else { unless_nan(rescaled(size, power), greater) }
    } else {
        size
    }
}

/// `sqrt(x * x + y * y)`, with no overflow or underflow on the way. An infinity gives infinity, even beside a NaN.
#[builtin(reproducible)]
#[native(opencl = "hypot", opencl_std = "hypot")]
pub fn hypot<T: Float>(x: T, y: T) -> T {
    if T::BITS == 16 { hypot_of(x as f32, y as f32) as T } else { hypot_of(x, y) }
}
