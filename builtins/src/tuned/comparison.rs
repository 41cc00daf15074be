//! The processor's own comparisons of `f32` and `f64`, and shorter ones on integers.

use crate::prelude::*;

macro_rules! comparisons {
    ($($name:ident($($arg:ident: $T:ident),*) => $value:expr;)*) => {$(
        impl $name::Body {
            #[inline(always)]
            pub(crate) fn tuned<T: Float>(($($arg,)*): ($($T,)*)) -> Option<bool> {
                return_for!(T in [f32, f64], ($($arg),*) => $value);
                None
            }
        }
    )*};
}

// The other comparisons are defined from these.
comparisons! {
    op_is_nan(x: T) => x.is_nan();
    op_is_inf(x: T) => x.is_infinite();
    op_is_finite(x: T) => x.is_finite();
    op_f_ord_not_equal(x: T, y: T) => (x < y) | (x > y);
    op_f_ord_less_than(x: T, y: T) => x < y;
    op_f_ord_less_than_equal(x: T, y: T) => x <= y;
    op_f_ord_greater_than(x: T, y: T) => x > y;
    op_f_ord_greater_than_equal(x: T, y: T) => x >= y;
}

impl op_f_ord_equal::Body {
    #[inline(always)]
    pub(crate) fn tuned<T: Float>((x, y): (T, T)) -> Option<bool> {
        return_for!(T in [f32, f64], (x, y) => x == y);
        Some(equal::Body::call(x, y))
    }
}

/// Equality needs no order, so the bits are compared as they are.
#[builtin]
fn equal<T: Float>(x: T, y: T) -> bool {
    ((x.to_bits() == y.to_bits()) & !isnan(x)) | ((x.to_bits() | y.to_bits()) << 1 == 0)
}

impl op_is_normal::Body {
    #[inline(always)]
    pub(crate) fn tuned<T: Float>((x,): (T,)) -> Option<bool> {
        Some(normal::Body::call(x))
    }
}

/// One signed comparison, which is the only kind before AVX-512.
#[builtin]
fn normal<T: Float>(x: T) -> bool {
    // One more in the exponent field makes infinity negative.
    let unit = T::MIN_POSITIVE.to_bits() as T::Signed;
    fabs(x).to_bits() as T::Signed + unit >= 2 * unit
}
