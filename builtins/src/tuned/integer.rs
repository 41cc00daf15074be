//! Integer operations that LLVM knows by name, and so lowers well for every instruction set.

use crate::prelude::*;

macro_rules! by_name {
    ($($name:ident($($arg:ident: $T:ident),*) -> $result:ty => $value:expr;)*) => {$(
        impl $name::Body {
            #[inline(always)]
            #[allow(clippy::unnecessary_cast, reason = "it is, for one of the types")]
            pub(crate) fn tuned<T: Int>(($($arg,)*): ($($T,)*)) -> Option<$result> {
                return_for!(T in [i8, u8, i16, u16, i32, u32, i64, u64], ($($arg),*) => $value);
                None
            }
        }
    )*};
}

by_name! {
    abs_diff(x: T, y: T) -> T::Bits => x.abs_diff(y);
    add_sat(x: T, y: T) -> T => x.saturating_add(y);
    sub_sat(x: T, y: T) -> T => x.saturating_sub(y);
    popcount(x: T) -> T => x.count_ones();
    clz(x: T) -> T => x.leading_zeros();
    ctz(x: T) -> T => x.trailing_zeros();
    bit_reverse(x: T) -> T => x.reverse_bits();
    rotate(x: T, count: T) -> T => x.rotate_left(count as u32);
}

impl mul_hi::Body {
    #[inline(always)]
    pub(crate) fn tuned<T: Int>((x, y): (T, T)) -> Option<T> {
        return_for!(T in [i32, u32], (x, y) => i64::from(x).wrapping_mul(y.into()) >> 32);
        return_for!(T in [i64, u64], (x, y) => (i128::from(x).wrapping_mul(y.into()) >> 64) as u64);
        None
    }
}

impl mad_sat::Body {
    /// LLVM would find a test for overflow in the definition, and do that one lane at a time.
    #[inline(always)]
    pub(crate) fn tuned<T: Int>((a, b, c): (T, T, T)) -> Option<T> {
        return_for!(T in [u32], (a, b, c) => (u64::from(a) * u64::from(b) + u64::from(c)).min(u32::MAX.into()));
        None
    }
}
