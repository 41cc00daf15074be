//! Hyperbolic functions from `g = exp(x) - 1`, and their inverses from `ln(1 + u)`, in forms where nothing cancels.

use super::exceptions;
use super::exponential::{exp_limit, fine_exp, growth};
use super::logarithm::ln_one_plus;
use super::pairs::{added_to, exact_sum, halves, ordered_sum, quotient, root, square, total};
use super::scaling::{
    as_float, brought_near, far_exponent, is_small, is_within, rescaled, shifted, size_up_to, unless_nan,
};
use super::short_floats::rounded;
use crate::defs::encoding::magnitude;
use crate::defs::prelude::*;

/// An odd function that starts as `x` does, from its value at `|x|`.
#[builtin]
fn odd_and_rising<T: Float>(at_size: T, x: T) -> T {
    if is_small(x) { x } else { unless_nan(copysign(at_size, x), x) }
}

#[builtin]
fn plus<T: Float>(x: (T, T), whole: T) -> (T, T) {
    let (rounded, lost) = exact_sum(x.0, whole);
    (rounded, lost + x.1)
}

/// `(g + g / (g + 1)) / 2`.
#[builtin]
fn sinh_of<T: Float>(x: T) -> T {
    let (g, twos) = growth(size_up_to(x, exp_limit(x)));
    let ratio = quotient(g, plus(g, T::ONE));
    odd_and_rising(rescaled(total(added_to(g.0, (ratio.0, ratio.1 + g.1))), twos - 1), x)
}

/// The hyperbolic sine.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "sinh", opencl_std = "sinh")]
#[native(T = f16 | f32, glsl = "sinh", glsl_std = "Sinh")]
pub fn sinh<T: Float>(x: T) -> T {
    rounded(sinh_of(x as f32), x, exceptions::SINH)
}

/// `(e + 1 / e) / 2` for `e = exp(|x|)`.
#[builtin]
fn cosh_of<T: Float>(x: T) -> T {
    let (e, twos) = fine_exp((size_up_to(x, exp_limit(x)), -T::ZERO));
    let inverse = quotient((shifted(T::ONE, -min(2 * twos, far_exponent(x))), T::ZERO), e);
    unless_nan(rescaled(total(added_to(e.0, (inverse.0, inverse.1 + e.1))), twos - 1), x)
}

/// The hyperbolic cosine.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "cosh", opencl_std = "cosh")]
#[native(T = f16 | f32, glsl = "cosh", glsl_std = "Cosh")]
pub fn cosh<T: Float>(x: T) -> T {
    rounded(cosh_of(x as f32), x, exceptions::COSH)
}

/// `g / (g + 2)`, with the `g` of `2 |x|`.
#[builtin]
fn tanh_of<T: Float>(x: T) -> T {
    let rounds_to_one = as_float(far_exponent(x) / 3);
    let (g, _) = growth(2.0 * size_up_to(x, rounds_to_one));
    odd_and_rising(total(quotient(g, plus(g, 2.0))), x)
}

/// The hyperbolic tangent.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "tanh", opencl_std = "tanh")]
#[native(T = f16 | f32, glsl = "tanh", glsl_std = "Tanh")]
pub fn tanh<T: Float>(x: T) -> T {
    rounded(tanh_of(x as f32), x, exceptions::TANH)
}

/// `u` is `|x| + sqrt(x^2 + 1) - 1`. Far from 0, doubling `x` adds ln 2.
#[builtin]
fn asinh_of<T: Float>(x: T) -> T {
    let (size, twos) = brought_near(x);
    let hypotenuse = root(plus(square(halves(size)), T::ONE));
    let result = ln_one_plus(plus((hypotenuse.0 - T::ONE, hypotenuse.1), size), twos);
    if isinf(x) { x } else { odd_and_rising(result, x) }
}

/// The inverse of `sinh`.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "asinh", opencl_std = "asinh")]
#[native(T = f16 | f32, glsl = "asinh", glsl_std = "Asinh")]
pub fn asinh<T: Float>(x: T) -> T {
    rounded(asinh_of(x as f32), x, exceptions::ASINH)
}

/// `u` is `t + sqrt(t^2 + 2 t)` for `t = x - 1`.
#[builtin]
fn acosh_of<T: Float>(x: T) -> T {
    let (size, twos) = brought_near(x);
    let t = size - T::ONE;
    let result = ln_one_plus(plus(root(plus(square(halves(t)), 2.0 * t)), t), twos);
    if signbit(x) || is_within(x, T::ONE) || isnan(x) {
        T::NAN
    } else if isinf(x) {
        x
    } else {
        fabs(result)
    }
}

/// The inverse of `cosh` that is not negative.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "acosh", opencl_std = "acosh")]
#[native(T = f16 | f32, glsl = "acosh", glsl_std = "Acosh")]
pub fn acosh<T: Float>(x: T) -> T {
    rounded(acosh_of(x as f32), x, exceptions::ACOSH)
}

/// Half of the logarithm, with `u = 2 |x| / (1 - |x|)`.
#[builtin]
fn atanh_of<T: Float>(x: T) -> T {
    let u = quotient((2.0 * fabs(x), T::ZERO), ordered_sum(T::ONE, -fabs(x)));
    let at_size = if is_within(x, T::ONE) { 0.5 * ln_one_plus(u, 0) } else { T::INFINITY };
    if magnitude(x) > magnitude(T::ONE) { T::NAN } else { odd_and_rising(at_size, x) }
}

/// The inverse of `tanh`.
#[builtin(reproducible, types(f16, bf16, f32))]
#[native(opencl = "atanh", opencl_std = "atanh")]
#[native(T = f16 | f32, glsl = "atanh", glsl_std = "Atanh")]
pub fn atanh<T: Float>(x: T) -> T {
    rounded(atanh_of(x as f32), x, exceptions::ATANH)
}
