//! Exponentials. An argument is `n ln 2 + r` with `r` within `ln(2) / 2` of 0, and the result is `2^n exp(r)`.

use core::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

use super::coefficients::{
    exp_cubic_series, exp_series, exp2_series, ln_2, ln_2_parts, ln_10, log10_2_parts,
};
use super::exceptions;
use super::pairs::{added_to, alone, ordered_pair_sum, product, sum, tightened, times, total};
use super::products::exact_mad;
use super::scaling::{as_float, far_exponent, is_within, nearest_whole, rescaled, shifted, unless_nan};
use super::short_floats::rounded;
use crate::defs::common::multiply_add;
use crate::defs::prelude::*;

/// `r` and `n`, where `x.1` is below 2^-11. `x.0` loses whole multiples of the first part of ln 2, exactly.
#[builtin]
fn without_twos<T: Float>(x: (T, T)) -> ((T, T), T::Signed) {
    let ((count, twos), unit) = (nearest_whole(x.0 * LOG2_E as T), ln_2_parts(x.0));
    ((exact_mad(count, -unit.0, x.0), multiply_add(count, -unit.1, x.1)), twos)
}

/// `exp(r)` from its terms beyond the linear one, with no digit to spare.
#[builtin]
fn summed<T: Float>(r: (T, T), square: T, series: T) -> T {
    T::ONE + (r.0 + multiply_add(square, series, r.1))
}

#[builtin]
fn quick_exp<T: Float>(r: (T, T)) -> T {
    summed(r, total(r) * total(r), exp_series(total(r)))
}

/// `exp(r) - 1` as a loose pair, and `n`.
#[builtin]
pub(super) fn growth<T: Float>(x: (T, T)) -> ((T, T), T::Signed) {
    let (r, twos) = without_twos(x);
    let (r, below) = tightened(r);
    let beyond_second = multiply_add(r * r * r, exp_cubic_series(r), multiply_add(below, r, below));
    ((r, exact_mad(0.5, r * r, beyond_second)), twos)
}

/// `exp(r)` as a tight pair, with three digits to spare; and `n`.
#[builtin]
pub(super) fn fine_exp<T: Float>(x: (T, T)) -> ((T, T), T::Signed) {
    let (growth, twos) = growth(x);
    (tightened(added_to(T::ONE, growth)), twos)
}

/// `near_one` times two to the power `twos`, for an argument `x` of which each `doubling` doubles the result.
#[builtin]
pub(super) fn with_twos<T: Float>(near_one: T, twos: T::Signed, x: T, doubling: T) -> T {
    let normal_limit = as_float::<T>(T::EXPONENT_BIAS - 2) * doubling;
    if unlikely(!is_within(x, normal_limit)) {
        let far = if signbit(x) { T::ZERO } else { T::INFINITY };
        if is_within(x, 2.0 * normal_limit) { rescaled(near_one, twos) } else { unless_nan(far, x) }
    } else {
        shifted(near_one, twos)
    }
}

/// `exp(x)`, where `x.1` is below 2^-11 unless `x` is far out of range.
#[builtin]
pub(super) fn exp_of_pair<T: Float>(x: (T, T)) -> T {
    let (near_one, twos) = fine_exp(x);
    with_twos(near_one.0, twos, x.0, LN_2 as T)
}

#[builtin]
fn exp_of<T: Float>(x: T) -> T {
    let (r, twos) = without_twos(alone(x));
    with_twos(quick_exp(r), twos, x, LN_2 as T)
}

/// e to the power `x`.
///
/// ```
/// assert_eq!(builtins::exp(1.0f32), core::f32::consts::E);
/// ```
#[builtin(reproducible)]
#[native(opencl = "exp", opencl_std = "exp")]
#[native(T = f16 | f32, glsl = "exp", glsl_std = "Exp")]
pub fn exp<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(exp_of(x as f32), x, exceptions::EXP) } else { exp_of(x) }
}

#[builtin]
fn exp2_of<T: Float>(x: T) -> T {
    let (count, twos) = nearest_whole(x);
    let rest = x - count;
    with_twos(summed(times(ln_2(x), rest), rest * rest, exp2_series(rest)), twos, x, T::ONE)
}

/// 2 to the power `x`.
#[builtin(reproducible)]
#[native(opencl = "exp2", opencl_std = "exp2")]
#[native(T = f16 | f32, glsl = "exp2", glsl_std = "Exp2")]
pub fn exp2<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(exp2_of(x as f32), x, exceptions::EXP2) } else { exp2_of(x) }
}

#[builtin]
fn exp10_of<T: Float>(x: T) -> T {
    let ((count, twos), unit) = (nearest_whole(x * LOG2_10 as T), log10_2_parts(x));
    let r = product((exact_mad(count, -unit.0, x), count * -unit.1), ln_10(x));
    with_twos(quick_exp(r), twos, x, LOG10_2 as T)
}

/// 10 to the power `x`.
#[builtin(reproducible)]
#[native(opencl = "exp10", opencl_std = "exp10")]
pub fn exp10<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(exp10_of(x as f32), x, exceptions::EXP10) } else { exp10_of(x) }
}

/// `2^n ((1 - 2^-n) + (exp(r) - 1))`.
#[builtin]
fn expm1_of<T: Float>(x: T) -> T {
    let (growth, twos) = growth(alone(x));
    let base = sum(alone(T::ONE), alone(shifted(-T::ONE, -min(twos, far_exponent(x)))));
    let near_one = total(ordered_pair_sum(base, tightened(growth)));
    let rounds_to_minus_one = -as_float::<T>(far_exponent(x));
    if is_within(x, 0.25 * T::EPSILON) {
        x
    } else if x.to_bits() >= rounds_to_minus_one.to_bits() && x.to_bits() <= T::NEG_INFINITY.to_bits() {
        -T::ONE
    } else {
        with_twos(near_one, twos, x, LN_2 as T)
    }
}

/// `exp(x) - 1`, with all its digits where `x` is near 0.
#[builtin(reproducible)]
#[native(opencl = "expm1", opencl_std = "expm1")]
pub fn expm1<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(expm1_of(x as f32), x, exceptions::EXPM1) } else { expm1_of(x) }
}
