//! Rust's operators on vectors, with the meaning that they have in a definition, and `to_bits`.

use crate::runtime::primitive::Bitwise;
use crate::runtime::{self, computed_lanes, is_vector, keep_in_register};
use crate::shape::{Lanes, Value};
use crate::{Float, Int, Number};

/// `operation` on each lane. `b` is as wide as `a`, or a scalar.
#[inline]
fn each_lane<V: Value, B: Value>(a: V, b: B, operation: impl Fn(V::Scalar, B::Scalar) -> V::Scalar) -> V {
    let mut result = a;
    for lane in 0..computed_lanes::<V>() {
        let other = b.storage()[if is_vector::<B>() { lane } else { 0 }];
        result.storage_mut()[lane] = operation(a.storage()[lane], other);
    }
    keep_in_register::<V>(false);
    result
}

/// Each operator on any vector. rustc checks a call of one of these much sooner than a call of `each_lane`, and the
/// vector types make a thousand.
macro_rules! on_any_vector {
    ($($name:ident: $scalar:path;)*) => {$(
        #[inline]
        pub(super) fn $name<V: Value<Scalar: $scalar>, B: Value<Scalar = V::Scalar>>(a: V, b: B) -> V {
            each_lane(a, b, runtime::$name)
        }
    )*};
}

on_any_vector! {
    add: Number;
    sub: Number;
    mul: Number;
    div: Number;
    rem: Int;
    and: Bitwise;
    or: Bitwise;
    xor: Bitwise;
}

/// Rust's `%` on floats.
#[inline]
pub(super) fn float_remainder<T: Float + Lanes<T>, V: Value<Scalar = T>>(
    a: V,
    b: impl Value<Scalar = T>,
) -> V {
    each_lane(a, b, |a, b| crate::fmod(a, b))
}

#[inline]
pub(super) fn shl<V: Value<Scalar: Int>>(a: V, amount: impl Value<Scalar: Int>) -> V {
    each_lane(a, amount, runtime::shl)
}

#[inline]
pub(super) fn shr<V: Value<Scalar: Int>>(a: V, amount: impl Value<Scalar: Int>) -> V {
    each_lane(a, amount, runtime::shr)
}

#[inline]
pub(super) fn neg<V: Value<Scalar: Number>>(a: V) -> V {
    each_lane(a, a, |lane, _| runtime::neg(lane))
}

#[inline]
pub(super) fn not<V: Value<Scalar: Bitwise>>(a: V) -> V {
    each_lane(a, a, |lane, _| runtime::not(lane))
}

/// One operator on one vector type: beside its like or a scalar, after a scalar, and as an assignment.
macro_rules! binary {
    ($vector:ident, $scalar:ident: $($operator:ident $method:ident $assignment:ident $assign:ident $function:path),*) => {$(
        impl<R: OrScalar<$scalar, <$vector as Value>::Width>> core::ops::$operator<R> for $vector {
            type Output = Self;

            #[inline]
            fn $method(self, other: R) -> Self {
                $function(self, other)
            }
        }

        operators::rest!($vector, $scalar: $operator $method $assignment $assign $function);
    )*};
}

/// As `binary`, with an amount of any integer type.
macro_rules! shifts {
    ($vector:ident, $scalar:ident: $($operator:ident $method:ident $assignment:ident $assign:ident $function:path),*) => {$(
        impl<U: crate::Int, R: Value<Scalar = U> + OrScalar<U, <Self as Value>::Width>> core::ops::$operator<R> for $vector {
            type Output = Self;

            #[inline]
            fn $method(self, amount: R) -> Self {
                $function(self, amount)
            }
        }

        operators::rest!($vector, $scalar: $operator $method $assignment $assign $function);
    )*};
}

macro_rules! rest {
    ($vector:ident, $scalar:ident: $operator:ident $method:ident $assignment:ident $assign:ident $function:path) => {
        impl core::ops::$operator<$vector> for $scalar {
            type Output = $vector;

            #[inline]
            fn $method(self, other: $vector) -> $vector {
                $function($vector::splat(self), other)
            }
        }

        impl<R> core::ops::$assignment<R> for $vector
        where
            Self: core::ops::$operator<R, Output = Self>,
        {
            #[inline]
            fn $assign(&mut self, other: R) {
                *self = core::ops::$operator::$method(*self, other);
            }
        }
    };
}

macro_rules! unary {
    ($vector:ident: $operator:ident $method:ident) => {
        impl core::ops::$operator for $vector {
            type Output = Self;

            #[inline]
            fn $method(self) -> Self {
                operators::$method(self)
            }
        }
    };
}

macro_rules! number {
    ($vector:ident, $scalar:ident, $remainder:path) => {
        operators::unary!($vector: Neg neg);
        operators::binary! {
            $vector, $scalar:
            Add add AddAssign add_assign operators::add,
            Sub sub SubAssign sub_assign operators::sub,
            Mul mul MulAssign mul_assign operators::mul,
            Div div DivAssign div_assign operators::div,
            Rem rem RemAssign rem_assign $remainder
        }

        impl $vector {
            /// The bits of each lane, as an unsigned integer.
            #[inline]
            pub fn to_bits(self) -> Like<Self, <$scalar as crate::Number>::Bits> {
                bytemuck::cast(self)
            }

            /// The vector whose lanes have these bits.
            #[inline]
            pub fn from_bits(bits: Like<Self, <$scalar as crate::Number>::Bits>) -> Self {
                bytemuck::cast(bits)
            }
        }
    };
}

macro_rules! logic {
    ($scalar:ident: $($vector:ident)*) => {$(
        operators::unary!($vector: Not not);
        operators::binary! {
            $vector, $scalar:
            BitAnd bitand BitAndAssign bitand_assign operators::and,
            BitOr bitor BitOrAssign bitor_assign operators::or,
            BitXor bitxor BitXorAssign bitxor_assign operators::xor
        }
    )*};
}

macro_rules! integer {
    ($scalar:ident: $($vector:ident)*) => {$(
        operators::number!($vector, $scalar, operators::rem);
        operators::logic!($scalar: $vector);
        operators::shifts! {
            $vector, $scalar:
            Shl shl ShlAssign shl_assign operators::shl,
            Shr shr ShrAssign shr_assign operators::shr
        }
    )*};
}

macro_rules! float {
    ($scalar:ident: $($vector:ident)*) => {$(
        operators::number!($vector, $scalar, operators::float_remainder);
    )*};
}

pub(super) use {binary, float, integer, logic, number, rest, shifts, unary};
