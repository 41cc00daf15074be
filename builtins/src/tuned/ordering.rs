//! The minimum family on floats. Two operands of `f32` or `f64` use the processor's minimum and maximum,
//! which give their second operand for a tie or a NaN. The rest stay on integers, with the steps of a
//! composed builtin fused.

use crate::defs::encoding::{nan_highest, signed_bits};
use crate::prelude::*;
use crate::runtime::{AsFloat, same};

/// Sends the floats that `$applies` to a helper below.
macro_rules! overrides {
    ($($name:ident<T: $bound:ident>($($arg:ident: $T:ident),*) if $applies:expr => $helper:ident;)*) => {$(
        impl $name::Body {
            #[inline(always)]
            pub(crate) fn tuned<T: $bound>(($($arg),*): ($($T),*)) -> Option<T> {
                if const { $applies } { Some(same($helper::Body::call::<AsFloat<T>>($(same($arg)),*))) } else { None }
            }
        }
    )*};
}

overrides! {
    fmin<T: Float>(x: T, y: T) if T::BITS > 16 => lower_of_two;
    fmax<T: Float>(x: T, y: T) if T::BITS > 16 => higher_of_two;
    min3<T: Number>(x: T, y: T, z: T) if T::IS_FLOAT => lowest_of_three;
    max3<T: Number>(x: T, y: T, z: T) if T::IS_FLOAT && T::BITS < 64 => highest_of_three;
    clamp<T: Number>(x: T, lo: T, hi: T) if T::IS_FLOAT => between;
}

/// Any NaN becomes ours, which is the highest signed integer.
#[builtin]
pub(super) fn canonical<T: Float>(x: T) -> T {
    if isnan(x) { T::NAN } else { x }
}

/// `fmin`, for an `x` that is canonical. So is the result.
#[builtin]
fn lower<T: Float>(x: T, y: T) -> T {
    if T::BITS == 16 {
        let highest = max(x.to_bits(), canonical(y).to_bits());
        let lowest = min(signed_bits(x), nan_highest(y));
        return T::from_bits(if (highest as T::Signed) < 0 { highest } else { lowest as T::Bits });
    }
    let other = if isnan(y) { x } else { y };
    let value = if x < other { x } else { other };
    // A tie of zeros went to `other`.
    T::from_bits(value.to_bits() | (x.to_bits() & T::Signed::MIN as T::Bits))
}

#[builtin]
fn lower_of_two<T: Float>(x: T, y: T) -> T {
    lower(canonical(x), y)
}

#[builtin]
fn higher_of_two<T: Float>(x: T, y: T) -> T {
    let first = canonical(x);
    let other = if isnan(y) { first } else { y };
    let value = if first > other { first } else { other };
    // A tie of zeros went to `other`.
    let keeps_sign = signed_bits(x) | -(isnan(x) as T::Signed);
    T::from_bits(value.to_bits() & (keeps_sign | T::Signed::MAX) as T::Bits)
}

#[builtin]
fn between<T: Float>(x: T, lo: T, hi: T) -> T {
    lower(fmax(x, lo), hi)
}

#[builtin]
fn lowest_of_three<T: Float>(x: T, y: T, z: T) -> T {
    if T::BITS == 64 {
        return lower(lower(canonical(x), y), z);
    }
    let a = nan_highest(x);
    let b = nan_highest(y);
    let c = nan_highest(z);
    let highest = max3(a as T::Bits, b as T::Bits, c as T::Bits);
    T::from_bits(if (highest as T::Signed) < 0 { highest } else { min3(a, b, c) as T::Bits })
}

#[builtin]
fn highest_of_three<T: Float>(x: T, y: T, z: T) -> T {
    let a = if isnan(x) { -1 } else { signed_bits(x) };
    let b = if isnan(y) { -1 } else { signed_bits(y) };
    let c = if isnan(z) { -1 } else { signed_bits(z) };
    let lowest = min3(a as T::Bits, b as T::Bits, c as T::Bits) as T::Signed;
    let highest = if lowest < 0 { lowest } else { max3(a, b, c) };
    if lowest == -1 { T::NAN } else { T::from_bits(highest as T::Bits) }
}
