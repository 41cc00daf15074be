//! A body's arrays, and the `const` items that it reads.

use super::primitive::Primitive;
use super::to_bits;
use crate::{Int, Scalar};

/// An index, modulo the length.
#[inline(always)]
pub fn position<T, I: Int, const N: usize>(_array: &[T; N], index: I) -> usize {
    (I::Bits::to_raw(to_bits(index)) % N as u64) as usize
}

#[inline(always)]
pub fn index<T: Copy, I: Int, const N: usize>(array: &[T; N], index: I) -> T {
    array[position(array, index)]
}

#[inline(always)]
pub fn length<T, const N: usize>(_array: &[T; N]) -> u32 {
    N as u32
}

#[inline(always)]
pub fn map<T: Copy, U: Copy, const N: usize>(array: [T; N], each: impl Fn(T) -> U) -> [U; N] {
    let mut mapped = [each(array[0]); N];
    for at in 1..N {
        mapped[at] = each(array[at]);
    }
    mapped
}

/// The type of a `const` item.
#[diagnostic::on_unimplemented(
    message = "a definition cannot read a constant of the type `{Self}`",
    note = "a constant is a scalar or a `usize`, or an array or tuple of those"
)]
pub trait Constant: Copy {
    /// What a body sees, in which a `usize` is a `u32`.
    type InBody: Copy;

    fn in_body(self) -> Self::InBody;
}

#[inline(always)]
pub fn constant<T: Constant>(value: T) -> T::InBody {
    value.in_body()
}

#[diagnostic::do_not_recommend]
impl<T: Scalar> Constant for T {
    type InBody = T;

    #[inline(always)]
    fn in_body(self) -> T {
        self
    }
}

impl Constant for usize {
    type InBody = u32;

    #[inline(always)]
    fn in_body(self) -> u32 {
        self as u32
    }
}

impl<T: Constant, const N: usize> Constant for [T; N] {
    type InBody = [T::InBody; N];

    #[inline(always)]
    fn in_body(self) -> Self::InBody {
        map(self, T::in_body)
    }
}

macro_rules! tuples {
    ($last:ident) => {};
    ($first:ident $($rest:ident)+) => {
        impl<$first: Constant, $($rest: Constant),+> Constant for ($first, $($rest),+) {
            type InBody = ($first::InBody, $($rest::InBody),+);

            #[inline(always)]
            #[allow(non_snake_case, reason = "each is named after its type")]
            fn in_body(self) -> Self::InBody {
                let ($first, $($rest),+) = self;
                ($first.in_body(), $($rest.in_body()),+)
            }
        }
        tuples!($($rest)+);
    };
}
tuples!(A B C D E F G H I J K L);
