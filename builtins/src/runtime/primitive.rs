//! What each scalar type contributes to the operators. Nothing outside the crate can name these
//! traits, which seals the public bounds.

use half::{bf16, f16};

use super::Context;
use crate::defs::language::rust_as;
use crate::vector::HasVectors;
use crate::{Float, Int, Number, Signed};

#[doc(hidden)]
pub trait Primitive: HasVectors {
    /// The lane of a mask that stands for a comparison of this type.
    type Mask: Signed;
    /// A number that no other type has.
    const RAW_ID: u32;

    /// The bits, sign-extended for a signed integer and zero-extended otherwise.
    fn to_raw(value: Self) -> u64;
    /// Keeps as many low bits as fit.
    fn from_raw(bits: u64) -> Self;
    /// Rust's `as`.
    fn raw_cast<U: Number>(value: Self) -> U;
}

#[doc(hidden)]
pub trait Arithmetic {
    /// Itself if it is a float. Otherwise a stand-in, for a branch that is never taken.
    type AsFloat: Float;
    /// Itself if it is an integer. Otherwise a stand-in, likewise.
    type AsInt: Int;

    fn raw_add(a: Self, b: Self) -> Self;
    fn raw_sub(a: Self, b: Self) -> Self;
    fn raw_mul(a: Self, b: Self) -> Self;
    fn raw_div(a: Self, b: Self) -> Self;
    fn raw_neg(a: Self) -> Self;
    fn raw_from_int<I: Int>(value: I) -> Self;
}

#[diagnostic::on_unimplemented(
    message = "this needs an integer or a `bool`, and `{Self}` is not known to be one",
    note = "take a float's bits with `x.to_bits()`, or convert its value with `convert::<U>(x)`"
)]
#[doc(hidden)]
pub trait Bitwise: Primitive {
    fn raw_and(a: Self, b: Self) -> Self;
    fn raw_or(a: Self, b: Self) -> Self;
    fn raw_xor(a: Self, b: Self) -> Self;
    fn raw_not(a: Self) -> Self;
}

#[doc(hidden)]
pub trait Integer {
    /// The amount is taken modulo the width.
    fn raw_shl(a: Self, amount: u32) -> Self;
    fn raw_shr(a: Self, amount: u32) -> Self;
}

/// Writes a trait's functions, each a single expression that is always inlined.
macro_rules! inlined {
    ($(fn $name:ident$(<$generic:ident: $bound:ident>)?($($param:ident: $ty:ty),*) -> $result:ty = $value:expr;)*) => {$(
        #[inline(always)]
        fn $name$(<$generic: $bound>)?($($param: $ty),*) -> $result {
            $value
        }
    )*};
}

macro_rules! bitwise {
    ($($ty:ident)*) => {$(
        impl Bitwise for $ty {
            inlined! {
                fn raw_and(a: Self, b: Self) -> Self = a & b;
                fn raw_or(a: Self, b: Self) -> Self = a | b;
                fn raw_xor(a: Self, b: Self) -> Self = a ^ b;
                fn raw_not(a: Self) -> Self = !a;
            }
        }
    )*};
}
bitwise!(bool i8 u8 i16 u16 i32 u32 i64 u64);

impl Primitive for bool {
    type Mask = i8;
    const RAW_ID: u32 = 0;
    inlined! {
        fn to_raw(value: Self) -> u64 = value as u64;
        fn from_raw(bits: u64) -> Self = bits & 1 != 0;
        fn raw_cast<U: Number>(value: Self) -> U = U::raw_from_int(value as u8);
    }
}

macro_rules! integers {
    ($($int:ident)*) => {$(
        impl Primitive for $int {
            const RAW_ID: u32 = $int::BITS + ($int::MIN != 0) as u32;
            type Mask = <Self as crate::Number>::Signed;
            inlined! {
                fn to_raw(value: Self) -> u64 = value as u64;
                fn from_raw(bits: u64) -> Self = bits as Self;
                fn raw_cast<U: Number>(value: Self) -> U = U::raw_from_int(value);
            }
        }
        impl Arithmetic for $int {
            type AsFloat = f32;
            type AsInt = Self;
            inlined! {
                fn raw_add(a: Self, b: Self) -> Self = a.wrapping_add(b);
                fn raw_sub(a: Self, b: Self) -> Self = a.wrapping_sub(b);
                fn raw_mul(a: Self, b: Self) -> Self = a.wrapping_mul(b);
                fn raw_div(a: Self, b: Self) -> Self = if b == 0 { 0 } else { a.wrapping_div(b) };
                fn raw_neg(a: Self) -> Self = a.wrapping_neg();
                fn raw_from_int<I: Int>(value: I) -> Self = I::to_raw(value) as Self;
            }
        }
        impl Integer for $int {
            inlined! {
                fn raw_shl(a: Self, amount: u32) -> Self = a.wrapping_shl(amount);
                fn raw_shr(a: Self, amount: u32) -> Self = a.wrapping_shr(amount);
            }
        }
    )*};
}
integers!(i8 u8 i16 u16 i32 u32 i64 u64);

// The 16-bit floats compute in `f32`, which is precise enough that rounding twice changes no result.
macro_rules! floats {
    ($($float:ident in $wide:ident),*) => {$(
        impl Primitive for $float {
            const RAW_ID: u32 = 100 + $float::MANTISSA_DIGITS;
            type Mask = <Self as crate::Number>::Signed;
            inlined! {
                fn to_raw(value: Self) -> u64 = value.to_bits() as u64;
                fn from_raw(bits: u64) -> Self = Self::from_bits(bits as _);
                fn raw_cast<U: Number>(value: Self) -> U =
                    if const { super::is::<Self, U>() } { super::same(value) } else { rust_as::Body(Context::PLAIN).call(value) };
            }
        }
        impl Arithmetic for $float {
            type AsFloat = Self;
            type AsInt = i32;
            inlined! {
                fn raw_add(a: Self, b: Self) -> Self = via(via::<$wide, _>(a) + via::<$wide, _>(b));
                fn raw_sub(a: Self, b: Self) -> Self = via(via::<$wide, _>(a) - via::<$wide, _>(b));
                fn raw_mul(a: Self, b: Self) -> Self = via(via::<$wide, _>(a) * via::<$wide, _>(b));
                fn raw_div(a: Self, b: Self) -> Self = via(via::<$wide, _>(a) / via::<$wide, _>(b));
                fn raw_neg(a: Self) -> Self = -a;
                fn raw_from_int<I: Int>(value: I) -> Self = rust_as::Body(Context::PLAIN).call(value);
            }
        }
    )*};
}
floats!(f16 in f32, bf16 in f32, f32 in f32, f64 in f64);

/// Unlike the conversions of `half`, ours vectorise.
#[inline(always)]
fn via<U: Float, T: Float>(x: T) -> U {
    if const { T::BITS == U::BITS } {
        U::from_raw(T::to_raw(x))
    } else {
        crate::convert_rte::Body(Context::PLAIN).call(x)
    }
}
