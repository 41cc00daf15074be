//! Exponentials. An argument is `n ln 2 + r` with `r` within `ln(2) / 2` of 0, and the result is `2^n exp(r)`.

use core::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

use super::coefficients::{
    exp_cubic_series, exp_series, ln_2_halves, ln_2_parts, ln_10_halves, log10_2_parts,
};
use super::exceptions;
use super::pairs::{added_to, exact_sum, halves, ordered_sum, product, total, trimmed};
use super::scaling::{
    as_float, beyond_normal, far_exponent, is_within, nearest_whole, rescaled, shifted, size_up_to,
    unless_nan,
};
use super::short_floats::rounded;
use crate::defs::prelude::*;

/// `r` and `n`, for an `x` with `n` below 512. `x.0` loses whole multiples of the first part of ln 2, exactly.
#[builtin]
pub(super) fn without_twos<T: Float>(x: (T, T)) -> ((T, T), T::Signed) {
    let ((count, twos), unit) = (nearest_whole(total(x) * LOG2_E as T), ln_2_parts(x.0));
    ((mad(count, -unit.0, x.0), mad(count, -unit.1, x.1)), twos)
}

/// `exp(r)`, to 0.9 ulp.
#[builtin]
pub(super) fn quick_exp<T: Float>(r: (T, T)) -> T {
    let whole = total(r);
    T::ONE + (r.0 + mad(whole * whole, exp_series(whole), r.1))
}

/// `exp(r) - 1`, with four digits to spare: the first two terms are summed exactly.
#[builtin]
fn fine_growth<T: Float>(r: (T, T)) -> (T, T) {
    let (whole, (first, rest)) = (total(r), trimmed(r));
    let (leading, lost) = ordered_sum(first, 0.5 * first * first);
    let of_rest = mad(rest, 0.5 * (whole + first), rest);
    (leading, lost + mad(whole * whole * whole, exp_cubic_series(whole), of_rest))
}

/// `exp(x)` as a pair near 1 and a power of two, which must be below 512.
#[builtin]
pub(super) fn fine_exp<T: Float>(x: (T, T)) -> ((T, T), T::Signed) {
    let (r, twos) = without_twos(x);
    (added_to(T::ONE, fine_growth(r)), twos)
}

/// `exp(x) - 1` as a pair and a power of two, which is 0 unless the 1 no longer counts.
/// `x` is above `-far_exponent(x)`, and within [`exp_limit`].
#[builtin]
pub(super) fn growth<T: Float>(x: T) -> ((T, T), T::Signed) {
    let (r, twos) = without_twos((x, -T::ZERO));
    let (near, kept) = (fine_growth(r), min(twos, far_exponent(x)));
    let scale = shifted(T::ONE, kept);
    let base = exact_sum(scale, -T::ONE);
    (added_to(base.0, (scale * near.0, mad(scale, near.1, base.1))), twos - kept)
}

/// Beyond this, `exp` is far outside the type's range.
#[builtin]
pub(super) fn exp_limit<T: Float>(_like: T) -> T {
    as_float(T::EXPONENT_BIAS + T::EXPONENT_BIAS / 4)
}

/// `near_one` times two to the power `twos`, for an argument `x` of which each `doubling` doubles the result.
#[builtin]
pub(super) fn with_twos<T: Float>(near_one: T, twos: T::Signed, x: T, doubling: T) -> T {
    let normal_limit = as_float::<T>(T::EXPONENT_BIAS - 2) * doubling;
    if unlikely(!is_within(x, normal_limit)) {
        let far = if signbit(x) { T::ZERO } else { T::INFINITY };
        if is_within(x, 2.0 * normal_limit) { beyond_normal(near_one, twos) } else { unless_nan(far, x) }
    } else {
        shifted(near_one, twos)
    }
}

#[builtin]
pub(super) fn exp_of<T: Float>(x: T) -> T {
    // Adding -0 changes nothing, so compilers drop it.
    let (r, twos) = without_twos((x, -T::ZERO));
    with_twos(quick_exp(r), twos, x, LN_2 as T)
}

/// e to the power `x`.
///
/// ```
/// assert_eq!(builtins::exp(1.0f32), core::f32::consts::E);
/// ```
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "exp", opencl_std = "exp")]
#[native(T = f16 | f32, glsl = "exp", glsl_std = "Exp")]
pub fn exp<T: Float>(x: T) -> T {
    rounded(exp_of(x as f32), x, exceptions::EXP)
}

#[builtin]
fn exp2_of<T: Float>(x: T) -> T {
    let (count, twos) = nearest_whole(x);
    with_twos(quick_exp(product(halves(x - count), ln_2_halves(x))), twos, x, T::ONE)
}

/// 2 to the power `x`.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "exp2", opencl_std = "exp2")]
#[native(T = f16 | f32, glsl = "exp2", glsl_std = "Exp2")]
pub fn exp2<T: Float>(x: T) -> T {
    rounded(exp2_of(x as f32), x, exceptions::EXP2)
}

#[builtin]
fn exp10_of<T: Float>(x: T) -> T {
    let ((count, twos), unit) = (nearest_whole(x * LOG2_10 as T), log10_2_parts(x));
    let (first, rest) = halves(mad(count, -unit.0, x));
    let r = product((first, mad(count, -unit.1, rest)), ln_10_halves(x));
    with_twos(quick_exp(r), twos, x, LOG10_2 as T)
}

/// 10 to the power `x`.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "exp10", opencl_std = "exp10")]
pub fn exp10<T: Float>(x: T) -> T {
    rounded(exp10_of(x as f32), x, exceptions::EXP10)
}

#[builtin]
fn expm1_of<T: Float>(x: T) -> T {
    let limit = if signbit(x) { as_float(far_exponent(x)) } else { exp_limit(x) };
    let (value, twos) = growth(copysign(size_up_to(x, limit), x));
    if is_within(x, 0.25 * T::EPSILON) { x } else { unless_nan(rescaled(total(value), twos), x) }
}

/// `exp(x) - 1`, with all its digits where `x` is near 0.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "expm1", opencl_std = "expm1")]
pub fn expm1<T: Float>(x: T) -> T {
    rounded(expm1_of(x as f32), x, exceptions::EXPM1)
}
