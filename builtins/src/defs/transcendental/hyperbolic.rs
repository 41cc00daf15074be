//! Hyperbolic functions from `exp(|x|) = 2^n (1 + g)`, and their inverses from `ln(1 + u)`, in forms where nothing
//! cancels.

use core::f64::consts::LN_2;

use super::exceptions;
use super::exponential::{growth, with_twos};
use super::logarithm::ln_one_plus;
use super::newton::{fine_root, quotient, root};
use super::pairs::{added_to, alone, ordered_pair_sum, ordered_sum, sum, tightened, total};
use super::products::{exact_mad, exact_product};
use super::scaling::{as_float, brought_near, far_exponent, is_within, odd_and_rising, shifted, size_up_to};
use super::short_floats::rounded;
use crate::defs::encoding::magnitude;
use crate::defs::prelude::*;

/// `(exp(|x|) - sign * exp(-|x|)) / 2`. With `k = sign / 4^n`, that is `2^(n - 1) ((1 - k) + g + k g / (1 + g))`.
#[builtin]
fn half_difference<T: Float>(x: T, sign: T) -> T {
    let (g, twos) = growth(alone(fabs(x)));
    let (g, k) = (tightened(g), shifted(sign, -min(2 * twos, far_exponent(x))));
    let ratio = quotient(g, added_to(T::ONE, g));
    let (leading, lost) = ordered_sum(g.0, k * ratio.0);
    let near_one = ordered_pair_sum(ordered_sum(T::ONE, -k), (leading, lost + exact_mad(k, ratio.1, g.1)));
    with_twos(total(near_one), twos - 1, fabs(x), LN_2 as T)
}

#[builtin]
fn sinh_of<T: Float>(x: T) -> T {
    odd_and_rising(half_difference(x, T::ONE), x)
}

/// The hyperbolic sine.
#[builtin(reproducible)]
#[native(opencl = "sinh", opencl_std = "sinh")]
#[native(T = f16 | f32, glsl = "sinh", glsl_std = "Sinh")]
pub fn sinh<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(sinh_of(x as f32), x, exceptions::SINH) } else { sinh_of(x) }
}

#[builtin]
fn cosh_of<T: Float>(x: T) -> T {
    half_difference(x, -T::ONE)
}

/// The hyperbolic cosine.
#[builtin(reproducible)]
#[native(opencl = "cosh", opencl_std = "cosh")]
#[native(T = f16 | f32, glsl = "cosh", glsl_std = "Cosh")]
pub fn cosh<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(cosh_of(x as f32), x, exceptions::COSH) } else { cosh_of(x) }
}

/// `d / (d + 2 / 2^n)`, where `d = (1 - 1 / 2^n) + g`, with the `n` and `g` of `2 |x|`.
#[builtin]
fn tanh_of<T: Float>(x: T) -> T {
    let rounds_to_one: T = as_float(far_exponent(x) / 3);
    let (g, twos) = growth(alone(2.0 * size_up_to(x, rounds_to_one)));
    let d = added_to(T::ONE - shifted(T::ONE, -twos), tightened(g));
    odd_and_rising(total(quotient(d, sum(d, alone(shifted(2.0, -twos))))), x)
}

/// The hyperbolic tangent.
#[builtin(reproducible)]
#[native(opencl = "tanh", opencl_std = "tanh")]
#[native(T = f16 | f32, glsl = "tanh", glsl_std = "Tanh")]
pub fn tanh<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(tanh_of(x as f32), x, exceptions::TANH) } else { tanh_of(x) }
}

/// `u` is `|x| + sqrt(x^2 + 1) - 1`. Far from 0, doubling `x` adds ln 2.
#[builtin]
fn asinh_of<T: Float>(x: T) -> T {
    let (size, twos) = brought_near(x);
    let hypotenuse = fine_root(sum(exact_product(size, size), alone(T::ONE)));
    let u = tightened(added_to(size, (hypotenuse.0 - T::ONE, hypotenuse.1)));
    odd_and_rising(if isinf(x) { x } else { ln_one_plus(u, twos) }, x)
}

/// The inverse of `sinh`.
#[builtin(reproducible)]
#[native(opencl = "asinh", opencl_std = "asinh")]
#[native(T = f16 | f32, glsl = "asinh", glsl_std = "Asinh")]
pub fn asinh<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(asinh_of(x as f32), x, exceptions::ASINH) } else { asinh_of(x) }
}

/// `u` is `sqrt(t^2 + 2 t) + t`, for `t = x - 1`.
#[builtin]
fn acosh_of<T: Float>(x: T) -> T {
    let (size, twos) = brought_near(x);
    let t = size - T::ONE;
    let u = tightened(ordered_pair_sum(root(sum(exact_product(t, t), alone(2.0 * t))), alone(t)));
    if x.to_bits() < T::ONE.to_bits() || x.to_bits() > T::INFINITY.to_bits() {
        T::NAN
    } else if isinf(x) {
        x
    } else {
        fabs(ln_one_plus(u, twos))
    }
}

/// The inverse of `cosh` that is not negative.
#[builtin(reproducible)]
#[native(opencl = "acosh", opencl_std = "acosh")]
#[native(T = f16 | f32, glsl = "acosh", glsl_std = "Acosh")]
pub fn acosh<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(acosh_of(x as f32), x, exceptions::ACOSH) } else { acosh_of(x) }
}

/// Half of the logarithm, with `u = 2 |x| / (1 - |x|)`.
#[builtin]
fn atanh_of<T: Float>(x: T) -> T {
    let u = tightened(quotient(alone(2.0 * fabs(x)), ordered_sum(T::ONE, -fabs(x))));
    let at_size = if is_within(x, T::ONE) { 0.5 * ln_one_plus(u, 0) } else { T::INFINITY };
    if magnitude(x) > magnitude(T::ONE) { T::NAN } else { odd_and_rising(at_size, x) }
}

/// The inverse of `tanh`.
#[builtin(reproducible)]
#[native(opencl = "atanh", opencl_std = "atanh")]
#[native(T = f16 | f32, glsl = "atanh", glsl_std = "Atanh")]
pub fn atanh<T: Float>(x: T) -> T {
    if T::BITS == 16 { rounded(atanh_of(x as f32), x, exceptions::ATANH) } else { atanh_of(x) }
}
