//! Quotients and roots of tight pairs. An estimate with two thirds of the digits is corrected by its exact
//! remainder, which gives ten digits more than the type has.

use super::pairs::total;
use super::products::cancelling_mad;
use crate::defs::arithmetic::{reciprocal_estimate, rounded_quotient, rsqrt_estimate};
use crate::defs::common::multiply_add;
use crate::defs::prelude::*;

/// One step of Newton's method toward `1 / x`.
#[builtin]
fn nearer_reciprocal<T: Float>(x: T, inverse: T) -> T {
    inverse * multiply_add(-x, inverse, 2.0)
}

/// `1 / x`. Nearly every device divides doubles with correct rounding, and nearly none floats.
#[builtin]
#[native(T = f32, on = amdgcn | nvptx, via = reciprocal_estimate)]
#[native(T = f64, on = amdgcn, via = refined_reciprocal_estimate)]
fn rough_reciprocal<T: Float>(x: T) -> T {
    if T::BITS == 64 {
        return rounded_quotient(T::ONE, x);
    }
    // A float's bits are nearly its logarithm. A tenth of a step of the exponent centres the error, at 5%.
    let seed = T::from_bits(2 * T::ONE.to_bits() - T::MIN_POSITIVE.to_bits() / 10 - x.to_bits());
    // A step falls short by up to the square of that, so the first one aims higher by half as much.
    nearer_reciprocal(x, seed * multiply_add(-x, seed, 2.0 + 0.05 * 0.05 / 2.0))
}

#[builtin]
fn refined_reciprocal_estimate(x: f64) -> f64 {
    nearer_reciprocal(x, reciprocal_estimate(x))
}

/// `1 / x`, within 1 ulp.
#[builtin]
pub(super) fn reciprocal<T: Float>(x: T) -> T {
    if T::BITS == 64 {
        return rounded_quotient(T::ONE, x);
    }
    let rough = rough_reciprocal(x);
    multiply_add(rough, cancelling_mad(-x, rough, T::ONE), rough)
}

#[builtin]
pub(super) fn quotient<T: Float>(x: (T, T), y: (T, T)) -> (T, T) {
    let inverse = rough_reciprocal(y.0);
    let first = x.0 * inverse;
    (first, (cancelling_mad(-first, y.0, x.0) + multiply_add(-first, y.1, x.1)) * inverse)
}

/// One step of Newton's method toward `1 / sqrt(x)`.
#[builtin]
fn nearer_inverse_root<T: Float>(x: T, inverse: T) -> T {
    inverse * multiply_add(-0.5 * x * inverse, inverse, 1.5)
}

/// `1 / sqrt(x)`. For 0 it is large and finite.
#[builtin]
#[native(on = amdgcn, via = inverse_root_estimate)]
fn rough_inverse_root<T: Float>(x: T) -> T {
    // As for a reciprocal. Here a fifteenth of a step centres the error, at 3.5%.
    let centre = T::ONE.to_bits() / 2 * 3 - T::MIN_POSITIVE.to_bits() / 15;
    let mut inverse = T::from_bits(centre - (fabs(x).to_bits() >> 1));
    for _ in 0..1 + T::BITS / 32 {
        inverse = nearer_inverse_root(x, inverse);
    }
    inverse
}

#[builtin]
fn inverse_root_estimate<T: Float>(x: T) -> T {
    let inverse = rsqrt_estimate(x + T::MIN_POSITIVE);
    if T::BITS == 64 { nearer_inverse_root(x, inverse) } else { inverse }
}

#[builtin]
fn root_from<T: Float>(x: (T, T), inverse: T) -> (T, T) {
    let first = x.0 * inverse;
    (first, (cancelling_mad(-first, first, x.0) + x.1) * (0.5 * inverse))
}

/// The square root of `x`, which may be 0.
#[builtin]
pub(super) fn root<T: Float>(x: (T, T)) -> (T, T) {
    root_from(x, rough_inverse_root(x.0))
}

/// The same, with nearly twice the type's digits.
#[builtin]
pub(super) fn fine_root<T: Float>(x: (T, T)) -> (T, T) {
    root_from(x, nearer_inverse_root(total(x), rough_inverse_root(x.0)))
}
