//! OpenCL's geometric functions, on vectors of up to four lanes. The 16-bit types work in float and round once.

use crate::defs::arithmetic::rsqrt_estimate;
use crate::defs::common::multiply_add;
use crate::defs::encoding::{magnitude, signed_bits};
use crate::defs::prelude::*;

family!(on_request, opencl = "1.2");

/// Whether `T` is `f16`. A float holds the product of any two.
#[builtin]
fn is_half<T: Float>(_like: T) -> bool {
    T::EXPONENT_BIAS < f32::EXPONENT_BIAS
}

#[builtin]
fn sum_of_products<T: Float, const N: usize>(p: [T; N], q: [T; N]) -> T {
    let mut sum = p[0] * q[0];
    for lane in 1..N {
        sum = multiply_add(p[lane], q[lane], sum);
    }
    sum
}

/// `a * b + c` in float. That holds the product of two halves, so fusing changes nothing.
#[builtin]
#[exact(T = f16, on = amdgcn, via = fused_in_float)]
fn widening_multiply_add<T: Float>(a: T, b: T, c: f32) -> f32 {
    multiply_add(a as f32, b as f32, c)
}

#[builtin]
fn fused_in_float(a: f16, b: f16, c: f32) -> f32 {
    fma(a as f32, b as f32, c)
}

/// The products of the lanes, each rounded, added from the first lane on.
///
/// The 16-bit types work in float and round once.
///
/// ```
/// use builtins::{Float3, dot};
///
/// assert_eq!(dot(Float3::from([1.0, 2.0, 3.0]), Float3::from([4.0, 5.0, 6.0])), 32.0);
/// ```
#[builtin(widths(1, 2, 3, 4))]
#[native(opencl = "dot", spirv = "Dot", glsl = "dot")]
pub fn dot<T: Float, const N: usize>(p: [T; N], q: [T; N]) -> T {
    // One product of halves is rounded once in either type.
    if T::BITS > 16 || N == 1 && is_half(p[0]) {
        return sum_of_products(p, q);
    }
    let mut sum = p[0] as f32 * q[0] as f32;
    for lane in 1..N {
        sum = widening_multiply_add(p[lane], q[lane], sum);
    }
    sum as T
}

#[builtin]
#[native(on = amdgcn | nvptx, via = fused_determinant)]
fn determinant<T: Float>(a: T, b: T, c: T, d: T) -> T {
    a * b - c * d
}

#[builtin]
fn fused_determinant<T: Float>(a: T, b: T, c: T, d: T) -> T {
    multiply_add(a, b, -(c * d))
}

/// The cross product of the first three lanes: `p.y * q.z - p.z * q.y` and so on. A fourth lane is 0.
///
/// Each product is rounded. The 16-bit types work in float and round once.
///
/// ```
/// use builtins::{Float3, cross};
///
/// let up = cross(Float3::from([1.0, 0.0, 0.0]), Float3::from([0.0, 1.0, 0.0]));
/// assert_eq!(up.to_array(), [0.0, 0.0, 1.0]);
/// ```
#[builtin(widths(3, 4))]
#[native(opencl = "cross", opencl_std = "cross", glsl = "cross", glsl_std = "Cross")]
pub fn cross<T: Float, const N: usize>(p: [T; N], q: [T; N]) -> [T; N] {
    let mut product = [T::ZERO; N];
    for lane in 0..3 {
        let (next, last) = ((lane + 1) % 3, (lane + 2) % 3);
        let (a, b, c, d) = (p[next], q[last], p[last], q[next]);
        product[lane] = if T::BITS == 16 {
            determinant(a as f32, b as f32, c as f32, d as f32) as T
        } else {
            determinant(a, b, c, d)
        };
    }
    product
}

/// The bits of the greatest magnitude. A NaN is above infinity.
#[builtin]
fn greatest_magnitude<T: Float, const N: usize>(p: [T; N]) -> T::Signed {
    let mut greatest = magnitude(p[0]);
    for lane in 1..N {
        greatest = max(greatest, magnitude(p[lane]));
    }
    greatest
}

/// `p` over a power of two near its greatest lane, so that the squares that count are normal; and that power.
#[builtin]
fn near_one<T: Float, const N: usize>(p: [T; N]) -> ([T; N], T) {
    // Both the power and its reciprocal must be normal.
    let (one, least) = (signed_bits(T::ONE), signed_bits(T::MIN_POSITIVE));
    let unit = clamp(greatest_magnitude(p) & signed_bits(T::INFINITY), least, 2 * one - least);
    let reciprocal = T::from_bits((2 * one - unit) as T::Bits);
    (p.map(|lane| lane * reciprocal), T::from_bits(unit as T::Bits))
}

#[builtin]
fn norm<T: Float, const N: usize>(p: [T; N], needs_scaling: bool) -> T {
    if N == 1 {
        return fabs(p[0]);
    }
    if !needs_scaling {
        return sqrt(sum_of_products(p, p));
    }
    let (scaled, unit) = near_one(p);
    sqrt(sum_of_products(scaled, scaled)) * unit
}

/// The square root of the sum of the lanes' squares, within 3 ulp. A NaN in any lane gives a NaN.
///
/// The lanes are scaled by a power of two first, so nothing overflows or underflows on the way to a result that fits.
///
/// ```
/// use builtins::{Float2, length};
///
/// assert_eq!(length(Float2::from([3e30, 4e30])), 5e30);
/// ```
#[builtin(widths(1, 2, 3, 4))]
#[native(opencl = "length", opencl_std = "length", glsl = "length", glsl_std = "Length")]
pub fn length<T: Float, const N: usize>(p: [T; N]) -> T {
    if T::BITS == 16 && N > 1 { norm(p.map(|lane| lane as f32), !is_half(p[0])) as T } else { norm(p, true) }
}

#[builtin]
fn difference<T: Float, const N: usize>(p: [T; N], q: [T; N]) -> [T; N] {
    let mut difference = p;
    for lane in 0..N {
        difference[lane] = p[lane] - q[lane];
    }
    difference
}

/// The `length` of `p - q`. The 16-bit types work in float and round once.
#[builtin(widths(1, 2, 3, 4))]
#[native(opencl = "distance", opencl_std = "distance", glsl = "distance", glsl_std = "Distance")]
pub fn distance<T: Float, const N: usize>(p: [T; N], q: [T; N]) -> T {
    if T::BITS == 16 {
        norm(difference(p.map(|lane| lane as f32), q.map(|lane| lane as f32)), !is_half(p[0])) as T
    } else {
        length(difference(p, q))
    }
}

/// A sum of squares, or where that is zero, a number by whose `rsqrt` the zeros can be multiplied.
#[builtin]
fn above_zero<T: Float>(sum: T) -> T {
    T::from_bits(max(sum.to_bits(), T::MIN_POSITIVE.to_bits()))
}

#[builtin]
fn direction<T: Float, const N: usize>(p: [T; N]) -> [T; N] {
    if N == 1 {
        return p.map(|lane| if isnan(lane) { lane } else { sign(lane) });
    }
    let finite = if unlikely(greatest_magnitude(p) == signed_bits(T::INFINITY)) {
        p.map(|lane| copysign(if isinf(lane) { T::ONE } else { T::ZERO }, lane))
    } else {
        near_one(p).0
    };
    let factor = rsqrt(above_zero(sum_of_products(finite, finite)));
    finite.map(|lane| lane * factor)
}

/// `p` over its length, within 4.2 ulp in each lane. Nothing overflows or underflows on the way.
///
/// Zeros alone stay as they are, and a NaN makes every lane a NaN. Where a lane is infinite, those that are
/// count as 1 and the others as 0, each with its sign.
///
/// ```
/// use builtins::{Float2, normalize};
///
/// assert_eq!(normalize(Float2::from([f32::NEG_INFINITY, 7.0])).to_array(), [-1.0, 0.0]);
/// ```
#[builtin(widths(1, 2, 3, 4))]
#[native(opencl = "normalize", opencl_std = "normalize", glsl = "normalize", glsl_std = "Normalize")]
pub fn normalize<T: Float, const N: usize>(p: [T; N]) -> [T; N] {
    if T::BITS == 16 && N > 1 {
        direction(p.map(|lane| lane as f32)).map(|lane| lane as T)
    } else {
        direction(p)
    }
}

/// `length`. The native profile may lose precision, and overflow or underflow on the way.
#[builtin(widths(1, 2, 3, 4))]
#[native(opencl = "fast_length", opencl_std = "fast_length")]
#[native(on = clang, via = unscaled_length)]
pub fn fast_length<const N: usize>(p: [f32; N]) -> f32 {
    length(p)
}

/// `distance`. The native profile may lose precision, and overflow or underflow on the way.
#[builtin(widths(1, 2, 3, 4))]
#[native(opencl = "fast_distance", opencl_std = "fast_distance")]
pub fn fast_distance<const N: usize>(p: [f32; N], q: [f32; N]) -> f32 {
    fast_length(difference(p, q))
}

/// `normalize`. The native profile may lose precision, and overflow or underflow on the way.
#[builtin(widths(1, 2, 3, 4))]
#[native(opencl = "fast_normalize", opencl_std = "fast_normalize")]
#[native(on = clang, via = unscaled_direction)]
pub fn fast_normalize<const N: usize>(p: [f32; N]) -> [f32; N] {
    normalize(p)
}

/// The hardware's `sqrt`, which takes a denormal for zero.
#[builtin]
#[native(amdgcn = "__builtin_amdgcn_sqrtf", nvptx = "__nvvm_sqrt_approx_f")]
fn sqrt_estimate(x: f32) -> f32 {
    sqrt(x)
}

#[builtin]
fn unscaled_length<const N: usize>(p: [f32; N]) -> f32 {
    if N == 1 { fabs(p[0]) } else { sqrt_estimate(sum_of_products(p, p)) }
}

#[builtin]
fn unscaled_direction<const N: usize>(p: [f32; N]) -> [f32; N] {
    let factor = rsqrt_estimate(above_zero(sum_of_products(p, p)));
    p.map(|lane| lane * factor)
}
