//! The processor's own conversions, for the two rounding modes that it has without a mode switch.

use super::is;
use super::ordering::canonical;
use crate::prelude::*;
use crate::runtime::same;

impl convert_rte::Body {
    #[inline(always)]
    pub(crate) fn tuned<U: Number, T: Number>((x,): (T,)) -> Option<U> {
        if const { is::<T, U>() } {
            return Some(same(x));
        }
        macro_rules! by_cast {
            ($($float:ident)*) => {$(
                if const { is::<U, $float>() } {
                    return_for!(T in [i8, u8, i16, u16, i32, u32, i64, u64], (x) => x as $float);
                    return_for!(T in [f32, f64], (x) => canonical::Body::call(x as $float));
                    return_for!(T in [f16], (x) => canonical::Body::call(from_half::Body::call(x) as $float));
                    return_for!(T in [bf16], (x) => canonical::Body::call(from_bfloat::Body::call(x) as $float));
                }
            )*};
        }
        by_cast!(f32 f64);
        if const { is::<U, f16>() } {
            return_for!(T in [f32], (x) => to_half::Body::call(x));
            return_for!(T in [f64], (x) => to_half::Body::call(rounded_to_odd(x)));
        }
        if const { is::<U, bf16>() } {
            return_for!(T in [f32], (x) => to_bfloat::Body::call(x));
            return_for!(T in [f64], (x) => to_bfloat::Body::call(rounded_to_odd(x)));
        }
        None
    }
}

/// An `f32` that a narrower format rounds as it would `x`: if inexact, its lowest bit is set.
#[inline(always)]
fn rounded_to_odd(x: f64) -> f32 {
    let near = x as f32;
    let (size, near_size) = (x.abs(), f64::from(near).abs());
    let inward = near.to_bits() - u32::from(near_size > size);
    f32::from_bits(inward | u32::from(near_size != size))
}

#[builtin]
fn from_bfloat(x: bf16) -> f32 {
    f32::from_bits((x.to_bits() as u32) << 16)
}

#[builtin]
fn to_bfloat(x: f32) -> bf16 {
    let rounded = x.to_bits() + 0x7fff + ((x.to_bits() >> 16) & 1);
    bf16::from_bits(((if isnan(x) { i32::MAX } else { rounded as i32 }) >> 16) as u16)
}

#[builtin]
fn from_half(x: f16) -> f32 {
    let rebias = (f32::EXPONENT_BIAS - f16::EXPONENT_BIAS) << 23;
    let moved = (x.to_bits() as i32 & 0x7fff) << 13;
    // A denormal is read with an implicit one, which is then taken away.
    let denormal = f32::from_bits((moved + rebias + (1 << 23)) as u32) - 6.103_515_625e-5;
    let normal = f32::from_bits((moved + if moved >= 0x7c00 << 13 { 2 * rebias } else { rebias }) as u32);
    let size = if moved < 1 << 23 { denormal } else { normal };
    f32::from_bits(size.to_bits() | (x.to_bits() as u32 & 0x8000) << 16)
}

#[builtin]
fn to_half(x: f32) -> f16 {
    let rebias = (f32::EXPONENT_BIAS - f16::EXPONENT_BIAS) << 23;
    let size = if fabs(x) < 65536.0 { fabs(x) } else { 65536.0 };
    let normal = (size.to_bits() - rebias + 0xfff + ((size.to_bits() >> 13) & 1)) >> 13;
    // Beside 0.5, the last place of an `f32` is the least denormal.
    let denormal = (size + 0.5).to_bits() - 0.5f32.to_bits();
    let bits = (if size < 6.103_515_625e-5 { denormal } else { normal }) | ((x.to_bits() >> 16) & 0x8000);
    f16::from_bits((if isnan(x) { 0x7fff } else { bits }) as u16)
}

macro_rules! truncations {
    ($($name:ident: $bound:ident),*) => {$(
        impl $name::Body {
            #[inline(always)]
            pub(crate) fn tuned<U: $bound, T: Number>((x,): (T,)) -> Option<U> {
                truncated(x)
            }
        }
    )*};
}
truncations!(convert_rtz: Number, convert_sat: Int, convert_sat_rtz: Int);

/// Rust's `as` from a float to an integer has our result, but LLVM does not vectorise it for x86. It
/// does vectorise the unchecked form.
#[inline(always)]
fn truncated<U: Number, T: Number>(x: T) -> Option<U> {
    macro_rules! pairs {
        ($($float:ident),* => $ints:tt) => {$(pairs!(@from $float $ints);)*};
        (@from $float:ident [$($int:ident),*]) => {$(
            if const { is::<U, $int>() } {
                return_for!(T in [$float], (x) => {
                    let (lowest, beyond) = ($int::MIN as $float, ($int::MAX as u128 + 1) as $float);
                    let highest = beyond.next_down();
                    let number = if x.is_nan() { 0.0 } else { x };
                    let raised = if number > lowest { number } else { lowest };
                    let limited = if raised < highest { raised } else { highest };
                    // SAFETY: it is a number whose whole part fits.
                    let whole: $int = unsafe { limited.to_int_unchecked() };
                    if $int::BITS > $float::MANTISSA_DIGITS && x >= beyond { $int::MAX } else { whole }
                });
            }
        )*};
    }
    pairs!(f32, f64 => [i8, u8, i16, u16, i32, u32, i64, u64]);
    None
}
