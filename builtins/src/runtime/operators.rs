//! The definition language's operators and literals. Each has one operand type, so that rustc
//! types a body as the generator does.

use super::primitive::{Bitwise, Primitive};
use crate::{Float, Int, Number, Scalar};

#[inline(always)]
pub fn neg<T: Number>(a: T) -> T {
    T::raw_neg(a)
}

#[inline(always)]
pub fn add<T: Number>(a: T, b: T) -> T {
    T::raw_add(a, b)
}

#[inline(always)]
pub fn sub<T: Number>(a: T, b: T) -> T {
    T::raw_sub(a, b)
}

#[inline(always)]
pub fn mul<T: Number>(a: T, b: T) -> T {
    T::raw_mul(a, b)
}

#[inline(always)]
pub fn div<T: Number>(a: T, b: T) -> T {
    T::raw_div(a, b)
}

#[inline(always)]
pub fn rem<T: Int>(a: T, b: T) -> T {
    sub(a, mul(div(a, b), b))
}

#[inline(always)]
pub fn not<T: Bitwise>(a: T) -> T {
    T::raw_not(a)
}

#[inline(always)]
pub fn and<T: Bitwise>(a: T, b: T) -> T {
    T::raw_and(a, b)
}

#[inline(always)]
pub fn or<T: Bitwise>(a: T, b: T) -> T {
    T::raw_or(a, b)
}

#[inline(always)]
pub fn xor<T: Bitwise>(a: T, b: T) -> T {
    T::raw_xor(a, b)
}

#[inline(always)]
pub fn shl<T: Int, U: Int>(a: T, amount: U) -> T {
    T::raw_shl(a, U::to_raw(amount) as u32)
}

#[inline(always)]
pub fn shr<T: Int, U: Int>(a: T, amount: U) -> T {
    T::raw_shr(a, U::to_raw(amount) as u32)
}

/// An amount with no type of its own takes that of the value.
#[inline(always)]
pub fn shl_open<T: Int>(a: T, amount: T) -> T {
    shl(a, amount)
}

#[inline(always)]
pub fn shr_open<T: Int>(a: T, amount: T) -> T {
    shr(a, amount)
}

#[inline(always)]
pub fn eq<T: Scalar>(a: T, b: T) -> bool {
    a == b
}

#[inline(always)]
pub fn ne<T: Scalar>(a: T, b: T) -> bool {
    a != b
}

#[inline(always)]
pub fn lt<T: Number>(a: T, b: T) -> bool {
    a < b
}

#[inline(always)]
pub fn le<T: Number>(a: T, b: T) -> bool {
    a <= b
}

#[inline(always)]
pub fn gt<T: Number>(a: T, b: T) -> bool {
    a > b
}

#[inline(always)]
pub fn ge<T: Number>(a: T, b: T) -> bool {
    a >= b
}

#[inline(always)]
pub fn cast<U: Number, T: Scalar>(a: T) -> U {
    T::raw_cast(a)
}

#[inline(always)]
pub fn to_bits<T: Number>(a: T) -> T::Bits {
    T::Bits::from_raw(T::to_raw(a))
}

#[inline(always)]
pub fn from_bits<T: Number>(bits: T::Bits) -> T {
    T::from_raw(T::Bits::to_raw(bits))
}

#[inline(always)]
pub fn int<T: IntegerLiteral>(bits: u64) -> T {
    T::from_raw(bits)
}

#[inline(always)]
pub fn typed<T: Scalar>(a: T) -> T {
    a
}

/// Moves a value to another name for its type, which rustc cannot see is the same.
#[inline(always)]
pub fn same<T: Scalar, U: Scalar>(a: T) -> U {
    U::from_raw(T::to_raw(a))
}

/// A literal, from its bits as `f16`, `bf16`, `f32` and `f64`.
#[inline(always)]
pub fn float<T: FloatLiteral>(half: u64, bfloat: u64, single: u64, double: u64) -> T {
    T::from_raw(match T::MANTISSA_BITS {
        10 => half,
        7 => bfloat,
        23 => single,
        _ => double,
    })
}

/// [`Int`], under a message about literals.
#[diagnostic::on_unimplemented(
    message = "expected `{Self}`, found an integer",
    note = "a float literal has a point, `2.0`; `T::ZERO` and `T::ONE` fit every number"
)]
pub trait IntegerLiteral: Int {}

#[diagnostic::do_not_recommend]
impl<T: Int> IntegerLiteral for T {}

/// [`Float`], under a message about literals.
#[diagnostic::on_unimplemented(
    message = "expected `{Self}`, found a float",
    note = "`T::ZERO` and `T::ONE` fit every number"
)]
pub trait FloatLiteral: Float {}

#[diagnostic::do_not_recommend]
impl<T: Float> FloatLiteral for T {}
