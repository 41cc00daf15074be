//! A pair stands for the exact sum of its two floats. It is *tight* if the second is at most a few of the first's
//! last places, and *loose* if it may be a tenth of the first.
//!
//! Operands are finite, and so far from underflow that a denormal, flushed or not, is lost in the rounding.

use super::products::{exact_mad, exact_product};
use crate::defs::common::multiply_add;
use crate::defs::prelude::*;

#[builtin]
pub(super) fn total<T: Float>(x: (T, T)) -> T {
    x.0 + x.1
}

/// Adding -0 changes nothing, so compilers drop it.
#[builtin]
pub(super) fn alone<T: Float>(x: T) -> (T, T) {
    (x, -T::ZERO)
}

#[builtin]
pub(super) fn negated_if<T: Float>(condition: bool, x: T) -> T {
    T::from_bits(x.to_bits() ^ ((condition as T::Bits) << (T::BITS - 1)))
}

#[builtin]
pub(super) fn both_negated_if<T: Float>(condition: bool, x: (T, T)) -> (T, T) {
    (negated_if(condition, x.0), negated_if(condition, x.1))
}

/// `a + b` exactly, where `a` is a multiple of the last place of `b`: as it is if it is 0, or the larger.
#[builtin]
pub(super) fn ordered_sum<T: Float>(a: T, b: T) -> (T, T) {
    let rounded = a + b;
    (rounded, (a - rounded) + b)
}

#[builtin]
pub(super) fn tightened<T: Float>(x: (T, T)) -> (T, T) {
    ordered_sum(x.0, x.1)
}

/// `a + x`, where `a` and `x.0` suit [`ordered_sum`].
#[builtin]
pub(super) fn added_to<T: Float>(a: T, x: (T, T)) -> (T, T) {
    let (rounded, lost) = ordered_sum(a, x.0);
    (rounded, lost + x.1)
}

/// `x + y`, where `x.0` and `y.0` suit [`ordered_sum`].
#[builtin]
pub(super) fn ordered_pair_sum<T: Float>(x: (T, T), y: (T, T)) -> (T, T) {
    added_to(x.0, (y.0, x.1 + y.1))
}

/// `x + y`, in any order of size.
#[builtin]
pub(super) fn sum<T: Float>(x: (T, T), y: (T, T)) -> (T, T) {
    let rounded = x.0 + y.0;
    let of_y = rounded - x.0;
    (rounded, ((x.0 - (rounded - of_y)) + (y.0 - of_y)) + (x.1 + y.1))
}

/// `x + count * unit`, where `count * unit.0` is exact, and 0 or the larger.
#[builtin]
pub(super) fn plus_multiple<T: Float>(x: (T, T), count: T, unit: (T, T)) -> (T, T) {
    let rounded = exact_mad(count, unit.0, x.0);
    (rounded, (exact_mad(count, unit.0, -rounded) + x.0) + multiply_add(count, unit.1, x.1))
}

#[builtin]
pub(super) fn times<T: Float>(x: (T, T), factor: T) -> (T, T) {
    let (rounded, lost) = exact_product(x.0, factor);
    (rounded, multiply_add(x.1, factor, lost))
}

/// It leaves out `x.1 * y.1`, so at most one of them may be loose.
#[builtin]
pub(super) fn product<T: Float>(x: (T, T), y: (T, T)) -> (T, T) {
    let (rounded, rest) = times(y, x.0);
    (rounded, multiply_add(x.1, y.0, rest))
}

/// `x` is tight.
#[builtin]
pub(super) fn square<T: Float>(x: (T, T)) -> (T, T) {
    let (rounded, lost) = exact_product(x.0, x.0);
    (rounded, multiply_add(x.0 + x.0, x.1, lost))
}
