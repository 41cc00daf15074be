//! The scalar types, and the bounds that definitions put on them.

use core::fmt::Debug;

use half::{bf16, f16};

use crate::runtime::primitive::{Arithmetic, Bitwise, Integer, Primitive};
use crate::shape::{Count, Lanes, Operand};

/// The type of a lane: any [`Number`], or `bool`.
///
/// This trait and the other bounds are sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a scalar type of a builtin",
    note = "the scalars are `bool`, `f16`, `bf16`, `f32`, `f64` and the integers of 8 to 64 bits"
)]
pub trait Scalar:
    Copy
    + Debug
    + Default
    + PartialEq
    + Send
    + Sync
    + 'static
    + Primitive
    + Operand<Self>
    + Lanes<Self, Width = Count<1>>
{
}

/// An integer of 8 to 64 bits, or a float.
#[diagnostic::on_unimplemented(
    message = "this needs a `Number`, and `{Self}` is not known to be one",
    note = "`Number` covers `f16`, `bf16`, `f32`, `f64` and the integers of 8 to 64 bits"
)]
pub trait Number: Scalar + PartialOrd + Arithmetic {
    /// The unsigned integer of the same width.
    type Bits: Unsigned<Signed = Self::Signed>;
    /// The signed integer of the same width.
    type Signed: Signed<Bits = Self::Bits>;

    /// Zero, with no sign.
    const ZERO: Self;
    /// One.
    const ONE: Self;
    /// The lowest finite value.
    const MIN: Self;
    /// The highest finite value.
    const MAX: Self;
    /// The width.
    const BITS: u32;
    /// Whether this is a float.
    const IS_FLOAT: bool;
    /// Whether this is a signed integer.
    const IS_SIGNED: bool;
}

/// `f16`, `bf16`, `f32` or `f64`.
#[diagnostic::on_unimplemented(
    message = "this needs a `Float`, and `{Self}` is not known to be one",
    note = "`Float` covers `f16`, `bf16`, `f32` and `f64`"
)]
pub trait Float: Number<Bits: FloatBits> {
    /// Positive infinity.
    const INFINITY: Self;
    /// Negative infinity.
    const NEG_INFINITY: Self;
    /// The NaN that builtins make: every bit set but the sign. Rust's own `f32::NAN` is another.
    const NAN: Self;
    /// The lowest positive normal value.
    const MIN_POSITIVE: Self;
    /// The distance from 1 to the next value.
    const EPSILON: Self;
    /// Stored fraction bits: 23 for `f32`.
    const MANTISSA_BITS: u32;
    /// The exponent field of 1: 127 for `f32`.
    const EXPONENT_BIAS: u32;
}

/// An integer of 8 to 64 bits.
#[diagnostic::on_unimplemented(
    message = "this needs an `Int`, and `{Self}` is not known to be one",
    note = "`Int` covers the integers of 8 to 64 bits"
)]
pub trait Int: Number + Ord + Bitwise + Integer {}

/// `i8`, `i16`, `i32` or `i64`.
#[diagnostic::on_unimplemented(
    message = "this needs a `Signed` integer, and `{Self}` is not known to be one",
    note = "`Signed` covers `i8`, `i16`, `i32` and `i64`"
)]
pub trait Signed: Int<Signed = Self> {}

/// `u8`, `u16`, `u32` or `u64`.
#[diagnostic::on_unimplemented(
    message = "this needs an `Unsigned` integer, and `{Self}` is not known to be one",
    note = "`Unsigned` covers `u8`, `u16`, `u32` and `u64`"
)]
pub trait Unsigned: Int<Bits = Self> {}

/// An integer of 8 to 32 bits.
#[diagnostic::on_unimplemented(
    message = "this needs a `Narrow` integer, and `{Self}` is not known to be one",
    note = "`Narrow` covers the integers of 8 to 32 bits"
)]
pub trait Narrow: Int {
    /// The integer of twice the width and the same signedness.
    type Wide: Int;
}

/// `i32` or `u32`.
#[diagnostic::on_unimplemented(
    message = "this needs a `Word`, and `{Self}` is not known to be one",
    note = "`Word` covers `i32` and `u32`"
)]
pub trait Word: Narrow<Bits = u32, Signed = i32> {}

/// `u16`, `u32` or `u64`.
#[diagnostic::on_unimplemented(
    message = "this needs `FloatBits`, and `{Self}` is not known to be such a type",
    note = "`FloatBits` covers `u16`, `u32` and `u64`"
)]
pub trait FloatBits: Unsigned {
    /// The IEEE float of the same width.
    type Float: Float<Bits = Self, Signed = Self::Signed>;
}

impl Scalar for bool {}

macro_rules! integers {
    ($($signed:ident $unsigned:ident,)*) => {$(
        integers!(@one $signed: $signed $unsigned);
        integers!(@one $unsigned: $signed $unsigned);
        impl Signed for $signed {}
        impl Unsigned for $unsigned {}
    )*};
    (@one $int:ident: $signed:ident $unsigned:ident) => {
        impl Scalar for $int {}
        impl Int for $int {}
        impl Number for $int {
            type Bits = $unsigned;
            type Signed = $signed;

            const ZERO: Self = 0;
            const ONE: Self = 1;
            const MIN: Self = $int::MIN;
            const MAX: Self = $int::MAX;
            const BITS: u32 = $int::BITS;
            const IS_FLOAT: bool = false;
            const IS_SIGNED: bool = $int::MIN != 0;
        }
    };
}
integers!(i8 u8, i16 u16, i32 u32, i64 u64,);

macro_rules! floats {
    ($($float:ident: $signed:ident $unsigned:ident,)*) => {$(
        impl Scalar for $float {}
        impl Number for $float {
            type Bits = $unsigned;
            type Signed = $signed;

            const ZERO: Self = $float::from_bits(0);
            const ONE: Self = $float::from_bits((Self::EXPONENT_BIAS as $unsigned) << Self::MANTISSA_BITS);
            const MIN: Self = $float::MIN;
            const MAX: Self = $float::MAX;
            const BITS: u32 = $unsigned::BITS;
            const IS_FLOAT: bool = true;
            const IS_SIGNED: bool = false;
        }
        impl Float for $float {
            const INFINITY: Self = $float::INFINITY;
            const NEG_INFINITY: Self = $float::NEG_INFINITY;
            const NAN: Self = $float::from_bits($unsigned::MAX >> 1);
            const MIN_POSITIVE: Self = $float::MIN_POSITIVE;
            const EPSILON: Self = $float::EPSILON;
            const MANTISSA_BITS: u32 = $float::MANTISSA_DIGITS - 1;
            const EXPONENT_BIAS: u32 = $float::MAX_EXP as u32 - 1;
        }
    )*};
}
floats!(f16: i16 u16, bf16: i16 u16, f32: i32 u32, f64: i64 u64,);

macro_rules! projections {
    ($bound:ident::$projection:ident: $($from:ident => $to:ident),*) => {$(
        impl $bound for $from {
            type $projection = $to;
        }
    )*};
}
projections!(Narrow::Wide: i8 => i16, u8 => u16, i16 => i32, u16 => u32, i32 => i64, u32 => u64);
projections!(FloatBits::Float: u16 => f16, u32 => f32, u64 => f64);

impl Word for i32 {}
impl Word for u32 {}
