//! Rust's operators on vectors, with the meaning that they have in a definition, and `to_bits`.

use crate::Float;
use crate::runtime::{computed_lanes, is_vector, keep_in_register};
use crate::shape::{Lanes, Value};

/// `operation` on each lane. `b` is as wide as `a`, or a scalar.
#[inline]
pub(super) fn each_lane<V: Value, B: Value>(
    a: V,
    b: B,
    operation: impl Fn(V::Scalar, B::Scalar) -> V::Scalar,
) -> V {
    let mut result = a;
    for lane in 0..computed_lanes::<V>() {
        let other = b.storage()[if is_vector::<B>() { lane } else { 0 }];
        result.storage_mut()[lane] = operation(a.storage()[lane], other);
    }
    keep_in_register::<V>(false);
    result
}

/// Rust's `%` on floats.
#[inline]
pub(super) fn float_remainder<T: Float + Lanes<T>>(a: T, b: T) -> T {
    crate::fmod(a, b)
}

/// One operator on one vector type: beside its like or a scalar, after a scalar, and as an assignment.
macro_rules! binary {
    ($vector:ident, $scalar:ident: $($operator:ident $method:ident $assignment:ident $assign:ident $lane:path),*) => {$(
        impl<R: OrScalar<$scalar, <Self as Value>::Width>> core::ops::$operator<R> for $vector {
            type Output = Self;

            #[inline]
            fn $method(self, other: R) -> Self {
                operators::each_lane(self, other, $lane)
            }
        }

        operators::rest!($vector, $scalar: $operator $method $assignment $assign $lane);
    )*};
}

/// As `binary`, with an amount of any integer type.
macro_rules! shifts {
    ($vector:ident, $scalar:ident: $($operator:ident $method:ident $assignment:ident $assign:ident $lane:path),*) => {$(
        impl<U: crate::Int, R: Value<Scalar = U> + OrScalar<U, <Self as Value>::Width>> core::ops::$operator<R> for $vector {
            type Output = Self;

            #[inline]
            fn $method(self, amount: R) -> Self {
                operators::each_lane(self, amount, $lane)
            }
        }

        operators::rest!($vector, $scalar: $operator $method $assignment $assign $lane);
    )*};
}

macro_rules! rest {
    ($vector:ident, $scalar:ident: $operator:ident $method:ident $assignment:ident $assign:ident $lane:path) => {
        impl core::ops::$operator<$vector> for $scalar {
            type Output = $vector;

            #[inline]
            fn $method(self, other: $vector) -> $vector {
                operators::each_lane($vector::splat(self), other, $lane)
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
    ($vector:ident, $scalar:ident: $operator:ident $method:ident) => {
        impl core::ops::$operator for $vector {
            type Output = Self;

            #[inline]
            fn $method(self) -> Self {
                operators::each_lane(self, self, |lane: $scalar, _: $scalar| crate::runtime::$method(lane))
            }
        }
    };
}

macro_rules! number {
    ($vector:ident, $scalar:ident, $remainder:path) => {
        operators::unary!($vector, $scalar: Neg neg);
        operators::binary! {
            $vector, $scalar:
            Add add AddAssign add_assign crate::runtime::add,
            Sub sub SubAssign sub_assign crate::runtime::sub,
            Mul mul MulAssign mul_assign crate::runtime::mul,
            Div div DivAssign div_assign crate::runtime::div,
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
        operators::unary!($vector, $scalar: Not not);
        operators::binary! {
            $vector, $scalar:
            BitAnd bitand BitAndAssign bitand_assign crate::runtime::and,
            BitOr bitor BitOrAssign bitor_assign crate::runtime::or,
            BitXor bitxor BitXorAssign bitxor_assign crate::runtime::xor
        }
    )*};
}

macro_rules! integer {
    ($scalar:ident: $($vector:ident)*) => {$(
        operators::number!($vector, $scalar, crate::runtime::rem);
        operators::logic!($scalar: $vector);
        operators::shifts! {
            $vector, $scalar:
            Shl shl ShlAssign shl_assign crate::runtime::shl,
            Shr shr ShrAssign shr_assign crate::runtime::shr
        }
    )*};
}

macro_rules! float {
    ($scalar:ident: $($vector:ident)*) => {$(
        operators::number!($vector, $scalar, operators::float_remainder);
    )*};
}

pub(super) use {binary, float, integer, logic, number, rest, shifts, unary};
