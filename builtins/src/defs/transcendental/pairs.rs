//! A pair stands for the exact sum of its two floats, of which the second is the smaller.
//!
//! A pair is *trimmed* if its first float has only half of the type's digits, and the second is less than the
//! last of those. A product of two such heads is exact, so nothing here needs a fused multiply-add, and results
//! are good to about one and a half times the type's digits. Operands are finite, and far from overflow and underflow.

use crate::defs::prelude::*;

#[builtin]
pub(super) fn total<T: Float>(x: (T, T)) -> T {
    x.0 + x.1
}

/// `x`, rounded to `digits` binary digits.
#[builtin]
pub(super) fn with_digits<T: Float>(x: T, digits: u32) -> T {
    let last_place = T::Bits::ONE << (T::MANTISSA_BITS + 1 - digits);
    T::from_bits((x.to_bits() + last_place / 2) & -last_place)
}

#[builtin]
fn head<T: Float>(x: T) -> T {
    with_digits(x, (T::MANTISSA_BITS + 1) / 2)
}

/// `x` as a trimmed pair, exactly.
#[builtin]
pub(super) fn halves<T: Float>(x: T) -> (T, T) {
    (head(x), x - head(x))
}

#[builtin]
pub(super) fn trimmed<T: Float>(x: (T, T)) -> (T, T) {
    let first = head(total(x));
    (first, (x.0 - first) + x.1)
}

#[builtin]
pub(super) fn negated_if<T: Float>(condition: bool, x: T) -> T {
    T::from_bits(x.to_bits() ^ ((condition as T::Bits) << (T::BITS - 1)))
}

#[builtin]
pub(super) fn both_negated_if<T: Float>(condition: bool, x: (T, T)) -> (T, T) {
    (negated_if(condition, x.0), negated_if(condition, x.1))
}

/// `a + b` exactly, where `a` is 0 or at least as large as `b`.
#[builtin]
pub(super) fn ordered_sum<T: Float>(a: T, b: T) -> (T, T) {
    let rounded = a + b;
    (rounded, (a - rounded) + b)
}

/// `a + b` exactly.
#[builtin]
pub(super) fn exact_sum<T: Float>(a: T, b: T) -> (T, T) {
    let rounded = a + b;
    let of_b = rounded - a;
    (rounded, (a - (rounded - of_b)) + (b - of_b))
}

#[builtin]
pub(super) fn sum<T: Float>(x: (T, T), y: (T, T)) -> (T, T) {
    let (rounded, lost) = exact_sum(x.0, y.0);
    (rounded, lost + (x.1 + y.1))
}

/// `a + x`, where `a` is 0 or at least as large as `x`.
#[builtin]
pub(super) fn added_to<T: Float>(a: T, x: (T, T)) -> (T, T) {
    let (rounded, lost) = ordered_sum(a, x.0);
    (rounded, lost + x.1)
}

/// `x + count * unit`, where `count * unit.0` is exact, and 0 or at least as large as `x`.
#[builtin]
pub(super) fn plus_multiple<T: Float>(x: (T, T), count: T, unit: (T, T)) -> (T, T) {
    added_to(count * unit.0, (x.0, mad(count, unit.1, x.1)))
}

/// Both must be trimmed.
#[builtin]
pub(super) fn product<T: Float>(x: (T, T), y: (T, T)) -> (T, T) {
    (x.0 * y.0, mad(x.1, total(y), x.0 * y.1))
}

/// It must be trimmed.
#[builtin]
pub(super) fn square<T: Float>(x: (T, T)) -> (T, T) {
    (x.0 * x.0, x.1 * (x.0 + total(x)))
}

/// `1 / x` to two thirds of the type's digits. Devices divide in different ways, and all more slowly.
#[builtin]
fn rough_reciprocal<T: Float>(x: T) -> T {
    // A float's bits are nearly its logarithm. A tenth of a step of the exponent centres the error, at 5%.
    let centre = 2 * T::ONE.to_bits() - T::MIN_POSITIVE.to_bits() / 10;
    let mut inverse = T::from_bits(centre - x.to_bits());
    for _ in 0..1 + T::BITS / 32 {
        inverse *= mad(-x, inverse, 2.0);
    }
    inverse
}

/// `1 / x`, within 2 ulp.
#[builtin]
pub(super) fn reciprocal<T: Float>(x: T) -> T {
    let rough = rough_reciprocal(x);
    mad(rough, mad(-x, rough, T::ONE), rough)
}

/// `x / y` as a trimmed pair, with five digits more than the type has.
#[builtin]
pub(super) fn quotient<T: Float>(x: (T, T), y: (T, T)) -> (T, T) {
    quotient_by(x, y, rough_reciprocal(total(y)))
}

/// The same, with ten more.
#[builtin]
pub(super) fn fine_quotient<T: Float>(x: (T, T), y: (T, T)) -> (T, T) {
    quotient_by(x, y, reciprocal(total(y)))
}

#[builtin]
fn quotient_by<T: Float>(x: (T, T), y: (T, T), inverse: T) -> (T, T) {
    let (first, y) = (head(total(x) * inverse), trimmed(y));
    let remainder = mad(-first, y.1, mad(-first, y.0, x.0) + x.1);
    (first, remainder * inverse)
}

/// The square root of `x`, which may be 0, as a trimmed pair.
#[builtin]
pub(super) fn root<T: Float>(x: (T, T)) -> (T, T) {
    // As for a reciprocal. Here a fifteenth of a step centres the error, at 3.5%.
    let centre = T::ONE.to_bits() / 2 * 3 - T::MIN_POSITIVE.to_bits() / 15;
    let (whole, mut inverse) = (total(x), T::from_bits(centre - (fabs(total(x)).to_bits() >> 1)));
    for _ in 0..2 + T::BITS / 32 {
        inverse *= mad(whole * inverse, -0.5 * inverse, 1.5);
    }
    let first = head(whole * inverse);
    // The remainder is to be divided by `first` plus the root, and `step` is their difference.
    let step = (mad(-first, first, x.0) + x.1) * (0.5 * inverse);
    (first, mad(step, step * (0.5 * inverse), step))
}

/// The first coefficient is the constant term.
#[builtin]
pub(super) fn polynomial<T: Float, const N: usize>(x: T, coefficients: [T; N]) -> T {
    let mut value = coefficients[N - 1];
    for power in (0..N - 1).rev() {
        value = mad(value, x, coefficients[power]);
    }
    value
}

/// `leading[0] + leading[1] x + leading[2] x^2 + rest x^3`, where these are trimmed and `rest x^3` is small.
#[builtin]
pub(super) fn careful_polynomial<T: Float>(x: (T, T), leading: [(T, T); 3], rest: T) -> (T, T) {
    let mut value = (leading[2].0, mad(rest, total(x), leading[2].1));
    for coefficient in [leading[1], leading[0]] {
        value = sum(coefficient, product(trimmed(value), trimmed(x)));
    }
    value
}
