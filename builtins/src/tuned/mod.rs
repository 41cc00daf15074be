//! Faster ways to a definition's bits on a CPU, which has instructions that definitions do without.
//!
//! An inherent `tuned` on a builtin's `Body` goes before its definition wherever it is called, a
//! `tuned_value` before its loop over lanes, and a `tuned_slice` before its slice loop. Each may decline;
//! `runtime::Untuned` has their contract. The definitions carry no mark of this, and the host suite holds
//! all of them to the interpreter.

/// Returns `$value` from the enclosing `tuned`, if `$T` is one of the listed types. Within it, the
/// arguments have that type.
macro_rules! return_for {
    ($T:ident in [$($ty:ident),*], $args:tt => $value:expr) => {
        $(return_for!(@one $T $ty $args $value);)*
    };
    (@one $T:ident $ty:ident ($($arg:ident),*) $value:expr) => {
        if const { $crate::tuned::is::<$T, $ty>() } {
            $(let $arg: $ty = $crate::runtime::same($arg);)*
            return Some($crate::runtime::same($value));
        }
    };
}

mod bounds;
mod comparison;
mod conversion;
mod integer;
mod ordering;
mod rounding;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86;

use crate::{Float, Number};

/// Whether two types are one.
const fn is<T: Number, U: Number>() -> bool {
    let same_kind = T::IS_FLOAT == U::IS_FLOAT && T::IS_SIGNED == U::IS_SIGNED;
    same_kind && T::BITS == U::BITS && T::AsFloat::MANTISSA_BITS == U::AsFloat::MANTISSA_BITS
}
