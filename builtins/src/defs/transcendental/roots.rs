//! The cube root and the hypotenuse.

use super::exceptions;
use super::pairs::{added_to, halves, polynomial, root, square, total, with_digits};
use super::scaling::{aligned, fraction_and_power, rescaled, shifted, unless_nan};
use super::short_floats::rounded;
use crate::defs::encoding::magnitude;
use crate::defs::prelude::*;

/// `1 / cbrt(x)` for `x` in [1, 8), within a few ulp.
#[builtin]
fn inverse_cube_root<T: Float>(x: T) -> T {
    // A float's bits are nearly its logarithm. A sixteenth of a step of the exponent centres the error, at 3.5%.
    let centre = T::ONE.to_bits() / 3 * 4 - T::MIN_POSITIVE.to_bits() / 16;
    let third_of_bits = (x.to_bits() >> (T::BITS / 2)) * ((T::Bits::ONE << (T::BITS / 2)) / 3);
    let mut inverse = T::from_bits(centre - third_of_bits);
    for _ in 0..2 + T::BITS / 32 {
        inverse *= mad(x * (-1.0 / 3.0) * inverse, inverse * inverse, 4.0 / 3.0);
    }
    inverse
}

/// A root with a third of the digits has an exact cube, so the binomial series can correct it.
#[builtin]
fn cbrt_of<T: Float>(x: T) -> T {
    let (fraction, power) = fraction_and_power(x);
    // 21846 / 65536 is a third, closely enough for these numbers, which the offset makes positive.
    let third = (((power + 1200) * 21846) >> 16) - 400;
    let size = shifted(fraction, power - 3 * third);
    let inverse = inverse_cube_root(size);
    let rough = with_digits(size * inverse * inverse, (T::MANTISSA_BITS + 1) / 3);
    let shortfall = mad(-rough * rough, rough, size) * (inverse * inverse * inverse);
    let series = polynomial(shortfall, [1.0 / 3.0, 2.0 / 9.0, 14.0 / 81.0, 35.0 / 243.0]);
    let result = copysign(shifted(mad(rough * shortfall, series, rough), third), x);
    if magnitude(x) == 0 || !isfinite(x) { unless_nan(x, x) } else { result }
}

/// The cube root.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "cbrt", opencl_std = "cbrt")]
pub fn cbrt<T: Float>(x: T) -> T {
    rounded(cbrt_of(x as f32), x, exceptions::CBRT)
}

#[builtin]
fn hypot_of<T: Float>(x: T, y: T) -> T {
    let (small, large, power, _) = aligned(x, y);
    let (lesser, greater) = (square(halves(small)), square(halves(large)));
    let result = rescaled(total(root(added_to(greater.0, (lesser.0, lesser.1 + greater.1)))), power);
    if isinf(x) || isinf(y) {
        T::INFINITY
    } else if isunordered(x, y) {
        T::NAN
    } else {
        result
    }
}

/// `sqrt(x * x + y * y)`, with no overflow or underflow on the way. An infinity gives infinity, even beside a NaN.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "hypot", opencl_std = "hypot")]
pub fn hypot<T: Float>(x: T, y: T) -> T {
    hypot_of(x as f32, y as f32) as T
}
