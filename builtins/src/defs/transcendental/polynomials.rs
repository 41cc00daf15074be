//! Polynomials, whose first coefficient is the constant term.

use super::pairs::{alone, ordered_pair_sum, product, total};
use crate::defs::common::multiply_add;
use crate::defs::prelude::*;

/// Of three terms or more. Horner's rule runs on the odd and the even powers apart, so that they overlap in time.
#[builtin]
pub(super) fn polynomial<T: Float, const N: usize>(x: T, coefficients: [T; N]) -> T {
    let (mut upper, mut lower) = (coefficients[N - 1], coefficients[N - 2]);
    for above in (3..N).rev() {
        (upper, lower) = (lower, multiply_add(upper, x * x, coefficients[above - 2]));
    }
    multiply_add(multiply_add(upper, x, lower), x, coefficients[0])
}

/// The `leading` terms in pairs, and then `rest` as the last coefficient. Each outweighs all that follow it.
#[builtin]
pub(super) fn careful_polynomial<T: Float, const N: usize>(
    x: (T, T),
    leading: [(T, T); N],
    rest: T,
) -> (T, T) {
    let mut value = ordered_pair_sum(leading[N - 1], alone(rest * total(x)));
    for power in (0..N - 1).rev() {
        value = ordered_pair_sum(leading[power], product(value, x));
    }
    value
}
