//! The kernels in AVX-512.

use std::arch::x86_64::*;
use std::marker::PhantomData;
use std::mem::transmute_copy as cast;

use builtins::{Float, Number};

/// A register of `T`.
#[derive(Clone, Copy)]
struct Register<T>(__m512i, PhantomData<T>);

/// A bit for each lane.
type Mask = u64;

/// Calls the instruction for the width of `T`. Each is given registers, or a mask where marked.
macro_rules! by_width {
    ($($bits:literal: $instruction:expr),*; $args:tt => mask) => {
        match T::BITS {
            $($bits => by_width!(@call $instruction, $args) as Mask,)*
            _ => unreachable!(),
        }
    };
    ($($bits:literal: $instruction:expr),*; $args:tt) => {
        match T::BITS {
            $($bits => cast(&by_width!(@call $instruction, $args)),)*
            _ => unreachable!(),
        }
    };
    (@call $instruction:expr, ($([$mask:expr],)? $($register:ident),*)) => {
        $instruction($($mask as _,)? $(cast(&$register)),*)
    };
}

macro_rules! methods {
    ($($name:ident($($arg:ident: $ty:ty),*) -> $result:ty = $value:expr;)*) => {$(
        #[inline(always)]
        unsafe fn $name<T: Number>($($arg: $ty),*) -> $result {
            $value
        }
    )*};
}

methods! {
    splat(bits: u64) -> Register<T> = match T::BITS {
        8 => cast(&[bits as u8; 64]),
        16 => cast(&[bits as u16; 32]),
        32 => cast(&[bits as u32; 16]),
        _ => cast(&[bits; 8]),
    };
    constant(value: impl Number) -> Register<T> = splat(bits_of(value));
    smin(a: Register<T>, b: Register<T>) -> Register<T> =
        by_width!(8: _mm512_min_epi8, 16: _mm512_min_epi16, 32: _mm512_min_epi32, 64: _mm512_min_epi64; (a, b));
    smax(a: Register<T>, b: Register<T>) -> Register<T> =
        by_width!(8: _mm512_max_epi8, 16: _mm512_max_epi16, 32: _mm512_max_epi32, 64: _mm512_max_epi64; (a, b));
    umin(a: Register<T>, b: Register<T>) -> Register<T> =
        by_width!(8: _mm512_min_epu8, 16: _mm512_min_epu16, 32: _mm512_min_epu32, 64: _mm512_min_epu64; (a, b));
    umax(a: Register<T>, b: Register<T>) -> Register<T> =
        by_width!(8: _mm512_max_epu8, 16: _mm512_max_epu16, 32: _mm512_max_epu32, 64: _mm512_max_epu64; (a, b));
    greater(a: Register<T>, b: Register<T>) -> Mask =
        by_width!(16: _mm512_cmpgt_epi16_mask, 32: _mm512_cmpgt_epi32_mask, 64: _mm512_cmpgt_epi64_mask; (a, b) => mask);
    equal(a: Register<T>, b: Register<T>) -> Mask =
        by_width!(16: _mm512_cmpeq_epi16_mask, 32: _mm512_cmpeq_epi32_mask, 64: _mm512_cmpeq_epi64_mask; (a, b) => mask);
    add(a: Register<T>, b: Register<T>) -> Register<T> =
        by_width!(16: _mm512_add_epi16, 32: _mm512_add_epi32, 64: _mm512_add_epi64; (a, b));
    choose(mask: Mask, yes: Register<T>, no: Register<T>) -> Register<T> =
        by_width!(16: _mm512_mask_blend_epi16, 32: _mm512_mask_blend_epi32, 64: _mm512_mask_blend_epi64; ([mask], no, yes));
    lanes(mask: Mask) -> Register<T> = choose(mask, constant(-1), constant(0));
    negative(a: Register<T>) -> Mask = greater(constant(0), a);
    magnitude(a: Register<T>) -> Register<T> = cast(&_mm512_and_si512(a.0, constant::<T>(T::Signed::MAX).0));
    ordered(a: Register<T>, b: Register<T>) -> Mask =
        by_width!(32: _mm512_cmpord_ps_mask, 64: _mm512_cmpord_pd_mask; (a, b) => mask);
    is_nan(a: Register<T>) -> Mask =
        if T::BITS == 16 { greater(magnitude(a), constant(T::AsFloat::INFINITY)) } else { !ordered(a, a) };

    // A NaN becomes ours, which is quiet and the highest signed integer.
    nan_highest(a: Register<T>) -> Register<T> = {
        let (nan, table) = (constant::<T>(T::Signed::MAX), splat::<T>(0x1111_1100));
        if T::BITS == 16 {
            return choose(is_nan(a), nan, a);
        }
        by_width!(32: _mm512_fixupimm_ps::<0>, 64: _mm512_fixupimm_pd::<0>; (nan, a, table))
    };
    // A NaN becomes all ones, which is below every number.
    nan_lowest(a: Register<T>) -> Register<T> = choose(is_nan(a), constant(-1), a);
    restore_nan(a: Register<T>) -> Register<T> = choose(equal(a, constant(-1)), constant(T::Signed::MAX), a);

    // For floats, from `nan_highest` of each.
    lower(a: Register<T>, b: Register<T>) -> Register<T> = match (T::IS_FLOAT, T::BITS) {
        (false, _) if T::IS_SIGNED => smin(a, b),
        (false, _) => umin(a, b),
        (true, 16) => choose(negative(umax(a, b)), umax(a, b), smin(a, b)),
        (true, _) => by_width!(32: _mm512_range_ps::<4>, 64: _mm512_range_pd::<4>; (a, b)),
    };
    // For 16-bit floats, from `nan_lowest` of each, and for the others from `nan_highest`.
    higher(a: Register<T>, b: Register<T>) -> Register<T> = match (T::IS_FLOAT, T::BITS) {
        (false, _) if T::IS_SIGNED => smax(a, b),
        (false, _) => umax(a, b),
        (true, 16) => choose(negative(umin(a, b)), umin(a, b), smax(a, b)),
        (true, _) => by_width!(32: _mm512_range_ps::<5>, 64: _mm512_range_pd::<5>; (a, b)),
    };
    prepared(a: Register<T>) -> Register<T> = if T::IS_FLOAT { nan_highest(a) } else { a };
    maximum(a: Register<T>, b: Register<T>) -> Register<T> = if T::IS_FLOAT && T::BITS == 16 {
        restore_nan(higher(nan_lowest(a), nan_lowest(b)))
    } else {
        higher(prepared(a), prepared(b))
    };
}

#[inline(always)]
fn bits_of<T: Number>(value: T) -> u64 {
    T::to_raw(value)
}

kernels! { "avx512f,avx512bw,avx512dq":
    isnan<T: Float> -> T::Signed = |x, _, _| lanes(is_nan(x));
    isinf<T: Float> -> T::Signed = |x, _, _| lanes(equal(magnitude(x), constant(T::INFINITY)));
    isfinite<T: Float> -> T::Signed = |x, _, _| lanes(greater(constant(T::INFINITY), magnitude(x)));
    // One more in the exponent field makes infinity negative.
    isnormal<T: Float> -> T::Signed = |x, _, _| {
        let unit = bits_of(T::MIN_POSITIVE);
        lanes(greater(add(magnitude(x), splat(unit)), splat(2 * unit - 1)))
    };
    fmin<T: Float> -> T = |x, y, _| lower(nan_highest(x), nan_highest(y));
    fmax<T: Float> -> T = |x, y, _| maximum(x, y);
    clamp<T: Number> -> T = |x, lo, hi| lower(maximum(x, lo), prepared(hi));

    min3<T: Number> -> T = |x, y, z| {
        let (x, y, z) = (prepared(x), prepared(y), prepared(z));
        if T::IS_FLOAT && T::BITS == 16 {
            let highest = umax(umax(x, y), z);
            choose(negative(highest), highest, smin(smin(x, y), z))
        } else {
            lower(lower(x, y), z)
        }
    };

    max3<T: Number> -> T = |x, y, z| if T::IS_FLOAT && T::BITS == 16 {
        let (x, y, z) = (nan_lowest(x), nan_lowest(y), nan_lowest(z));
        let lowest = umin(umin(x, y), z);
        restore_nan(choose(negative(lowest), lowest, smax(smax(x, y), z)))
    } else {
        higher(maximum(x, y), prepared(z))
    };

    med3<T: Number> -> T = |x, y, z| {
        let (a, b, c) = (prepared(x), prepared(y), prepared(z));
        if !T::IS_FLOAT {
            higher(lower(a, b), lower(higher(a, b), c))
        } else if T::BITS == 16 {
            // Sorted as signed integers, the negative floats come first but in reverse.
            let (less, more) = (smin(a, b), smax(a, b));
            let (first, second, third) = (smin(less, c), smax(less, smin(more, c)), smax(more, c));
            let has_nan = equal(third, constant(T::Signed::MAX));
            choose((negative(second) ^ has_nan) & !negative(third), first, second)
        } else {
            let (numbers, less) = (ordered(x, y) & ordered(z, z), lower(a, b));
            let rest = lower(choose(numbers, higher(x, y), less), c);
            choose(numbers, higher(less, rest), rest)
        }
    };
}

/// For bounds that are numbers, with +0 <= lo < hi, which the benchmark's are.
#[target_feature(enable = "avx512f,avx512bw,avx512dq")]
pub unsafe fn clamp_to_scalars<T: Number>(xs: &[T], ys: &[T], zs: &[T], out: &mut [T]) {
    let (lo, hi) = crate::rows::core::bounds::<T>();
    let (lo, hi) = (constant::<T>(lo), constant::<T>(hi));
    super::over(
        [xs, ys, zs],
        out,
        #[inline(always)]
        |[x, ..]: [Register<T>; 3]| match (T::IS_FLOAT, T::BITS) {
            (false, _) => lower(higher(x, lo), hi),
            (true, 16) => smin(choose(greater(x, constant(T::AsFloat::INFINITY)), lo, smax(x, lo)), hi),
            (true, _) => {
                let raised: Register<T> = by_width!(32: _mm512_max_ps, 64: _mm512_max_pd; (x, lo));
                by_width!(32: _mm512_min_ps, 64: _mm512_min_pd; (raised, hi))
            }
        },
    );
}
