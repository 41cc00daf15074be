//! Logarithms. An argument is `2^n (1 + f)` with `1 + f` between `sqrt(1/2)` and `sqrt(2)`, and its logarithm
//! is `n ln 2 + ln(1 + f)`.

use core::f64::consts::FRAC_1_SQRT_2;

use super::coefficients::{
    atanh_series, ln_2_parts, ln_series, log2_e_halves, log10_2_parts, log10_e_halves, third_halves,
};
use super::exceptions;
use super::pairs::{
    added_to, exact_sum, fine_quotient, halves, ordered_sum, plus_multiple, product, square, total, trimmed,
};
use super::scaling::{as_float, brought_near, is_positive_normal, is_within, normalised_bits, shifted};
use super::short_floats::rounded;
use crate::defs::encoding::{magnitude, signed_bits};
use crate::defs::prelude::*;

/// `f` and `n`, exactly, from the bits of a positive number.
#[builtin]
fn near_one_from<T: Float>(bits: T::Signed, _like: T) -> (T, T::Signed) {
    let twos = (bits - signed_bits(FRAC_1_SQRT_2 as T)) >> T::MANTISSA_BITS;
    (T::from_bits((bits - (twos << T::MANTISSA_BITS)) as T::Bits) - T::ONE, twos)
}

/// `f` and `n` for `|x|`, which may be denormal.
#[builtin]
pub(super) fn near_one<T: Float>(x: T) -> (T, T::Signed) {
    near_one_from(if unlikely(!is_positive_normal(x)) { normalised_bits(x) } else { signed_bits(x) }, x)
}

/// `f` and `n` for a positive pair.
#[builtin]
pub(super) fn pair_near_one<T: Float>(x: (T, T)) -> ((T, T), T::Signed) {
    let (f, twos) = near_one_from(signed_bits(x.0), x.0);
    ((f, x.1 * shifted(T::ONE, -twos)), twos)
}

/// `ln(1 + f)` for a trimmed `f`, with two digits to spare: the first two terms are summed exactly.
#[builtin]
fn ln_near_one<T: Float>(f: (T, T)) -> (T, T) {
    let (whole, (first, rest)) = (total(f), f);
    let (leading, lost) = ordered_sum(first, -0.5 * first * first);
    let of_rest = mad(rest, -0.5 * (whole + first), rest);
    (leading, lost + mad(whole * whole * whole, ln_series(whole), of_rest))
}

/// `n ln 2 + ln(1 + f)`, with two digits to spare.
#[builtin]
pub(super) fn ln_of_parts<T: Float>(f: (T, T), twos: T::Signed) -> (T, T) {
    plus_multiple(ln_near_one(trimmed(f)), as_float(twos), ln_2_parts(f.0))
}

/// The same with eight, which a power needs. `ln(1 + f)` is `2 atanh(s)` for `s = f / (2 + f)`.
#[builtin]
pub(super) fn fine_ln<T: Float>(f: (T, T), twos: T::Signed) -> (T, T) {
    let s = fine_quotient(f, added_to(2.0, f));
    let (squared, third) = (square(s), third_halves(f.0));
    let factor = trimmed((third.0, mad(total(squared), atanh_series(total(squared)), third.1)));
    let beyond_first = product(trimmed(product(trimmed(squared), s)), factor);
    let half = added_to(s.0, (beyond_first.0, beyond_first.1 + s.1));
    plus_multiple((2.0 * half.0, 2.0 * half.1), as_float(twos), ln_2_parts(f.0))
}

/// `ln(1 + u) + twos ln 2`, for `u` above -1 and not far above two to the [`far_exponent`].
#[builtin]
pub(super) fn ln_one_plus<T: Float>(u: (T, T), twos: T::Signed) -> T {
    let (_, own_twos) = near_one_from(signed_bits((T::ONE + u.0) + u.1), u.0);
    let scale = shifted(T::ONE, -own_twos);
    let (f, lost) = exact_sum(u.0 * scale, scale - T::ONE);
    total(ln_of_parts((f, mad(u.1, scale, lost)), twos + own_twos))
}

/// `result`, unless `x` is at or beyond an end of a logarithm's domain.
#[builtin]
fn within_domain<T: Float>(result: T, x: T) -> T {
    if unlikely(!is_positive_normal(x)) {
        if magnitude(x) == 0 {
            T::NEG_INFINITY
        } else if x.to_bits() > T::INFINITY.to_bits() {
            T::NAN
        } else if isinf(x) {
            x
        } else {
            result
        }
    } else {
        result
    }
}

#[builtin]
pub(super) fn ln_of<T: Float>(x: T) -> T {
    let ((f, twos), unit) = (near_one(x), ln_2_parts(x));
    let count: T = as_float(twos);
    let beyond_first = mad(f * f, mad(f, ln_series(f), -0.5), count * unit.1);
    within_domain(mad(count, unit.0, f + beyond_first), x)
}

/// The natural logarithm. Devices, `eval` and `--only` know it as `log`.
///
/// ```
/// assert_eq!(builtins::ln(2.0f32), core::f32::consts::LN_2);
/// ```
#[builtin(reproducible, types(f16, bf16, f32), name = "log")]
#[native(opencl = "log", opencl_std = "log")]
#[native(T = f16 | f32, glsl = "log", glsl_std = "Log")]
pub fn ln<T: Float>(x: T) -> T {
    rounded(ln_of(x as f32), x, exceptions::LN)
}

#[builtin]
fn log2_of<T: Float>(x: T) -> T {
    let (f, twos) = near_one(x);
    let fraction = product(trimmed(ln_near_one(halves(f))), log2_e_halves(x));
    within_domain(total(added_to(as_float(twos), fraction)), x)
}

/// The logarithm to the base 2.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "log2", opencl_std = "log2")]
#[native(T = f16 | f32, glsl = "log2", glsl_std = "Log2")]
pub fn log2<T: Float>(x: T) -> T {
    rounded(log2_of(x as f32), x, exceptions::LOG2)
}

#[builtin]
fn log10_of<T: Float>(x: T) -> T {
    let (f, twos) = near_one(x);
    let fraction = product(trimmed(ln_near_one(halves(f))), log10_e_halves(x));
    within_domain(total(plus_multiple(fraction, as_float(twos), log10_2_parts(x))), x)
}

/// The logarithm to the base 10.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "log10", opencl_std = "log10")]
pub fn log10<T: Float>(x: T) -> T {
    rounded(log10_of(x as f32), x, exceptions::LOG10)
}

#[builtin]
fn log1p_of<T: Float>(x: T) -> T {
    let (size, twos) = brought_near(x);
    let result = ln_one_plus((copysign(size, x), T::ZERO), twos);
    if unlikely(!is_within(x, if signbit(x) { T::ONE } else { T::INFINITY })) {
        let is_lowest = x.to_bits() == (-T::ONE).to_bits();
        if is_lowest {
            T::NEG_INFINITY
        } else if x.to_bits() == T::INFINITY.to_bits() {
            x
        } else {
            T::NAN
        }
    } else if is_within(x, 0.25 * T::EPSILON) {
        x
    } else {
        result
    }
}

/// `log(1 + x)`, with all its digits where `x` is near 0.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "log1p", opencl_std = "log1p")]
pub fn log1p<T: Float>(x: T) -> T {
    rounded(log1p_of(x as f32), x, exceptions::LOG1P)
}
