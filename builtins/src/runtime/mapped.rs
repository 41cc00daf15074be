//! What the host's exact mappings call: its instructions that are no methods, and the fixes.

use crate::{Int, Scalar};

/// Whether two types are one.
pub const fn is<T: Scalar, U: Scalar>() -> bool {
    T::RAW_ID == U::RAW_ID
}

/// Rust's methods take and give a count as a `u32`, whatever the type that is counted in.
#[diagnostic::on_unimplemented(
    message = "this method has `{Self}` in the place of `{To}`",
    note = "a method has the definition's types, except that a `u32` may stand for another integer"
)]
pub trait Fits<To>: Scalar {}

#[diagnostic::do_not_recommend]
impl<T: Scalar> Fits<T> for T {}

macro_rules! counts {
    ($($int:ident)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Fits<u32> for $int {}
        #[diagnostic::do_not_recommend]
        impl Fits<$int> for u32 {}
    )*};
}
counts!(i8 u8 i16 u16 i32 i64 u64);

#[inline(always)]
pub fn fit<To: Scalar, From: Fits<To>>(value: From) -> To {
    super::same(value)
}

#[diagnostic::on_unimplemented(
    message = "Rust has no `as` from `{Self}` to `{To}`",
    note = "`host = \"as\"` is for the integers, `f32` and `f64`; limit the mapping, as in `T = f32 | f64`"
)]
pub trait CastsTo<To> {
    fn rust_cast(self) -> To;
}

macro_rules! casts {
    ($($from:ident)* => $to:tt by $how:ident) => {$(casts!(@from $from $to $how);)*};
    (@from $from:ident [$($to:ident)*] $how:ident) => {$(
        #[diagnostic::do_not_recommend]
        impl CastsTo<$to> for $from {
            #[inline(always)]
            fn rust_cast(self) -> $to {
                $how!(self, $from, $to)
            }
        }
    )*};
}

macro_rules! plain {
    ($x:expr, $from:ident, $to:ident) => {
        $x as $to
    };
}

/// The same as `as`, which LLVM does not vectorise for x86. It does vectorise the unchecked form.
macro_rules! saturating {
    ($x:expr, $float:ident, $int:ident) => {{
        let (lowest, beyond) = ($int::MIN as $float, ($int::MAX as u128 + 1) as $float);
        let highest = beyond.next_down();
        let number = if $x.is_nan() { 0.0 } else { $x };
        let raised = if number > lowest { number } else { lowest };
        let limited = if raised < highest { raised } else { highest };
        // SAFETY: it is a number whose whole part fits.
        let whole: $int = unsafe { limited.to_int_unchecked() };
        if $int::BITS > $float::MANTISSA_DIGITS && $x >= beyond { $int::MAX } else { whole }
    }};
}

casts!(i8 u8 i16 u16 i32 u32 i64 u64 => [i8 u8 i16 u16 i32 u32 i64 u64 f32 f64] by plain);
casts!(f32 f64 => [f32 f64] by plain);
casts!(f32 f64 => [i8 u8 i16 u16 i32 u32 i64 u64] by saturating);

#[inline(always)]
pub fn rust_cast<To, From: CastsTo<To>>(value: From) -> To {
    value.rust_cast()
}

/// The high half of the full product, for which stable Rust has no method.
#[inline(always)]
pub fn mul_high<T: Int>(x: T, y: T) -> T {
    let (x, y) = (T::to_raw(x), T::to_raw(y));
    T::from_raw(match (T::BITS, T::IS_SIGNED) {
        (64, true) => ((i128::from(x as i64) * i128::from(y as i64)) >> 64) as u64,
        (64, false) => ((u128::from(x) * u128::from(y)) >> 64) as u64,
        _ => x.wrapping_mul(y) >> T::BITS,
    })
}

/// A builtin's `call`, as a function of its `Body`, of an instruction's result, and of as many of the nested pairs `Args` as `Taken` has types.
#[diagnostic::on_unimplemented(
    message = "this helper cannot fix a result of type `{R}`",
    note = "a fix takes the instruction's result, then as many of the arguments as it needs, and gives the result"
)]
pub trait Fix<Body, R, Args, Taken> {
    fn apply(self, body: Body, value: R, args: Args) -> R;
}

macro_rules! fixes {
    ($($first:ident $($rest:ident)*)?) => {
        fixes!(@one $($first $($rest)*)?);
        $(fixes!($($rest)*);)?
    };
    (@one $($arg:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<Helper: Fn(Body, R, $($arg),*) -> R, Body, R, $($arg,)* Rest> Fix<Body, R, fixes!(@pairs Rest $($arg)*), ($($arg,)*)> for Helper {
            #[inline(always)]
            #[allow(non_snake_case, reason = "each is named after its type")]
            fn apply(self, body: Body, value: R, fixes!(@pairs _ $($arg)*): fixes!(@pairs Rest $($arg)*)) -> R {
                self(body, value, $($arg),*)
            }
        }
    };
    (@pairs $end:tt) => { $end };
    (@pairs $end:tt $first:ident $($rest:ident)*) => { ($first, fixes!(@pairs $end $($rest)*)) };
}
// A definition has at most 16 parameters.
fixes!(A B C D E F G H I J K L M N O);

#[inline(always)]
pub fn fix<R, Body, Args, Taken>(
    helper: impl Fix<Body, R, Args, Taken>,
    body: Body,
    value: R,
    args: Args,
) -> R {
    helper.apply(body, value, args)
}
