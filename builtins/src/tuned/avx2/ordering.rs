//! The `f32` minimum family. Without AVX-512's masks, NaNs are half of its cost, so these loops do not
//! provide for them, and stop where that shows.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::{nan_lanes, unless_nan, unordered};
use crate::prelude::*;
use crate::runtime::{InstructionSet, Source};
use crate::tuned::is;

macro_rules! of_two {
    ($($name:ident: $float:ident($first:ident, $second:ident);)*) => {$(
        impl $name::Body {
            #[inline]
            #[track_caller]
            pub(crate) fn tuned_slice<T: Float>(
                sources: (impl Source<T, Item = T>, (impl Source<T, Item = T>, ())),
                out: &mut [T],
            ) -> usize {
                return_blocks!(if is::<T, f32>(), on AVX2, sources => out, |x, y| -> [f32; 32] {
                    unless_nan(four!(x, y: __m256i => {
                        $float(_mm256_castsi256_ps($first(x, y)), _mm256_castsi256_ps($second(x, y)))
                    }))
                });
                0
            }
        }
    )*};
}

// The two integer results agree unless the signs do, so the float instruction never sees unlike zeros.
// Where an operand is NaN, it gives the right result or a NaN.
of_two! {
    fmin: _mm256_min_ps(_mm256_max_epu32, _mm256_min_epi32);
    fmax: _mm256_max_ps(_mm256_max_epi32, _mm256_min_epu32);
}

impl med3::Body {
    #[inline]
    #[track_caller]
    pub(crate) fn tuned_slice<T: Number>(
        sources: (impl Source<T, Item = T>, (impl Source<T, Item = T>, (impl Source<T, Item = T>, ()))),
        out: &mut [T],
    ) -> usize {
        return_blocks!(if is::<T, f32>(), on AVX2, sources => out, |x, y, z| -> [f32; 32] {
            let [a, b, c, d] = four!(x, y: __m256 => unordered(x, y));
            let nans = _mm256_or_ps(_mm256_or_ps(_mm256_or_ps(a, b), _mm256_or_ps(c, d)), nan_lanes(z));
            (four!(x, y, z: __m256 => middle(x, y, z)), nans)
        });
        0
    }
}

/// Sorted as signed integers, the median of three numbers is first if exactly two are negative.
#[target_feature(enable = "avx2")]
#[inline]
fn middle(x: __m256, y: __m256, z: __m256) -> __m256 {
    // SAFETY: both are plain bits of one size.
    let [x, y, z] = unsafe { transmute::<[__m256; 3], [__m256i; 3]>([x, y, z]) };
    let (less, more) = (_mm256_min_epi32(x, y), _mm256_max_epi32(x, y));
    let (first, third) = (_mm256_min_epi32(less, z), _mm256_max_epi32(more, z));
    let second = _mm256_max_epi32(less, _mm256_min_epi32(more, z));
    let two_negative = _mm256_castsi256_ps(_mm256_andnot_si256(third, second));
    _mm256_blendv_ps(_mm256_castsi256_ps(second), _mm256_castsi256_ps(first), two_negative)
}
