//! What the definition language itself calls: `x.count_ones()` is `rust_count_ones(x)`. Each has Rust's
//! meaning, except that none panics.
//!
//! Each of these, with all that it calls, can use only those above it.
#![allow(missing_docs, reason = "Rust documents its methods")]

use crate::defs::common::{greatest, least};
use crate::defs::prelude::*;

family!(language);

/// `condition` itself. As the test of an `if` in a definition, it marks the first side as a rare path,
/// which is run only when some lane needs it.
///
/// ```
/// use builtins::prelude::*;
///
/// #[builtin]
/// pub fn square_root_of_small(x: u32) -> u32 {
///     let mut root = (x > 0) as u32;
///     if unlikely(x > 3) {
///         for _ in 0..65535 {
///             if (root + 1) * (root + 1) - 1 >= x { break; }
///             root += 1;
///         }
///     }
///     root
/// }
///
/// assert_eq!(square_root_of_small(Uint4::from([0, 3, 99, 100])).to_array(), [0, 1, 9, 10]);
/// ```
#[builtin]
pub fn unlikely(condition: bool) -> bool {
    condition
}

/// `x as U`, where either is a float.
#[builtin]
pub fn rust_as<U: Number, T: Number>(x: T) -> U {
    if U::IS_FLOAT { convert(x) } else { convert_sat(x) }
}

#[builtin]
pub fn rust_count_ones<T: Int>(x: T) -> u32 {
    popcount(x) as u32
}

#[builtin]
pub fn rust_count_zeros<T: Int>(x: T) -> u32 {
    popcount(!x) as u32
}

#[builtin]
pub fn rust_leading_zeros<T: Int>(x: T) -> u32 {
    clz(x) as u32
}

#[builtin]
pub fn rust_leading_ones<T: Int>(x: T) -> u32 {
    clz(!x) as u32
}

#[builtin]
pub fn rust_trailing_zeros<T: Int>(x: T) -> u32 {
    ctz(x) as u32
}

#[builtin]
pub fn rust_trailing_ones<T: Int>(x: T) -> u32 {
    ctz(!x) as u32
}

/// 0 gives `u32::MAX`.
#[builtin]
pub fn rust_ilog2<T: Int>(x: T) -> u32 {
    T::BITS - 1 - clz(x) as u32
}

#[builtin]
pub fn rust_is_power_of_two<T: Unsigned>(x: T) -> bool {
    x != 0 && x & (x - 1) == 0
}

#[builtin]
pub fn rust_rotate_left<T: Int>(x: T, count: u32) -> T {
    rotate(x, count as T)
}

#[builtin]
pub fn rust_rotate_right<T: Int>(x: T, count: u32) -> T {
    rotate(x, -(count as T))
}

#[builtin]
pub fn rust_reverse_bits<T: Int>(x: T) -> T {
    bit_reverse(x)
}

#[builtin]
pub fn rust_swap_bytes<T: Int>(x: T) -> T {
    let mut swapped = T::Bits::ZERO;
    for byte in 0..T::BITS / 8 {
        swapped |= ((x.to_bits() >> (8 * byte)) & 0xff) << (T::BITS - 8 - 8 * byte);
    }
    swapped as T
}

#[builtin]
pub fn rust_saturating_add<T: Int>(x: T, y: T) -> T {
    add_sat(x, y)
}

#[builtin]
pub fn rust_saturating_sub<T: Int>(x: T, y: T) -> T {
    sub_sat(x, y)
}

#[builtin]
pub fn rust_saturating_mul<T: Int>(x: T, y: T) -> T {
    mad_sat(x, y, 0)
}

#[builtin]
pub fn rust_overflowing_add<T: Int>(x: T, y: T) -> (T, bool) {
    (x + y, if T::IS_SIGNED { (x + y < x) != (y < 0) } else { x + y < x })
}

#[builtin]
pub fn rust_overflowing_sub<T: Int>(x: T, y: T) -> (T, bool) {
    (x - y, if T::IS_SIGNED { (x - y > x) != (y < 0) } else { x < y })
}

#[builtin]
pub fn rust_wrapping_pow<T: Int>(x: T, exponent: u32) -> T {
    let (mut product, mut square) = (T::ONE, x);
    for bit in 0..32 {
        if (exponent >> bit) & 1 == 1 {
            product *= square;
        }
        square *= square;
    }
    product
}

#[builtin]
pub fn rust_pow<T: Int>(x: T, exponent: u32) -> T {
    x.wrapping_pow(exponent)
}

#[builtin]
pub fn rust_div_ceil<T: Unsigned>(x: T, y: T) -> T {
    x / y + (x % y != 0) as T
}

#[builtin]
pub fn rust_rem_euclid<T: Int>(x: T, y: T) -> T {
    if x % y < 0 { x % y + abs(y) as T } else { x % y }
}

#[builtin]
pub fn rust_abs_diff<T: Int>(x: T, y: T) -> T::Bits {
    abs_diff(x, y)
}

#[builtin]
pub fn rust_unsigned_abs<T: Signed>(x: T) -> T::Bits {
    abs(x)
}

#[builtin]
pub fn rust_wrapping_abs<T: Signed>(x: T) -> T {
    abs(x) as T
}

#[builtin]
pub fn rust_abs<T: Number>(x: T) -> T {
    if T::IS_FLOAT { fabs(x) } else { abs(x) as T }
}

#[builtin]
pub fn rust_signum<T: Number>(x: T) -> T {
    if T::IS_FLOAT {
        if isnan(x) { T::NAN } else { copysign(T::ONE, x) }
    } else {
        (x > 0) as T - (x < 0) as T
    }
}

#[builtin]
pub fn rust_min<T: Number>(x: T, y: T) -> T {
    least(x, y)
}

#[builtin]
pub fn rust_max<T: Number>(x: T, y: T) -> T {
    greatest(x, y)
}

/// Unlike `clamp`, it keeps a NaN.
#[builtin]
pub fn rust_clamp<T: Number>(x: T, lo: T, hi: T) -> T {
    if T::IS_FLOAT {
        let raised = if isless(x, lo) { lo } else { x };
        if isless(hi, raised) { hi } else { raised }
    } else {
        clamp(x, lo, hi)
    }
}

#[builtin]
pub fn rust_is_nan<T: Float>(x: T) -> bool {
    isnan(x)
}

#[builtin]
pub fn rust_is_infinite<T: Float>(x: T) -> bool {
    isinf(x)
}

#[builtin]
pub fn rust_is_finite<T: Float>(x: T) -> bool {
    isfinite(x)
}

#[builtin]
pub fn rust_is_normal<T: Float>(x: T) -> bool {
    isnormal(x)
}

#[builtin]
pub fn rust_is_sign_negative<T: Float>(x: T) -> bool {
    signbit(x)
}

#[builtin]
pub fn rust_is_sign_positive<T: Float>(x: T) -> bool {
    !signbit(x)
}

#[builtin]
pub fn rust_copysign<T: Float>(x: T, sign: T) -> T {
    copysign(x, sign)
}

#[builtin]
pub fn rust_floor<T: Float>(x: T) -> T {
    floor(x)
}

#[builtin]
pub fn rust_ceil<T: Float>(x: T) -> T {
    ceil(x)
}

#[builtin]
pub fn rust_trunc<T: Float>(x: T) -> T {
    trunc(x)
}

#[builtin]
pub fn rust_round<T: Float>(x: T) -> T {
    round(x)
}

#[builtin]
pub fn rust_round_ties_even<T: Float>(x: T) -> T {
    rint(x)
}

/// Unlike `fract`, it has the sign of `x`.
#[builtin]
pub fn rust_fract<T: Float>(x: T) -> T {
    x - trunc(x)
}

/// `x / y` on floats.
#[builtin]
pub fn rust_div<T: Float>(x: T, y: T) -> T {
    divide(x, y)
}

#[builtin]
pub fn rust_recip<T: Float>(x: T) -> T {
    T::ONE / x
}

#[builtin]
pub fn rust_sqrt<T: Float>(x: T) -> T {
    sqrt(x)
}

#[builtin]
pub fn rust_mul_add<T: Float>(x: T, y: T, z: T) -> T {
    fma(x, y, z)
}
