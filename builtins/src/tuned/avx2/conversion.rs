//! Conversions to floats.

use core::arch::x86_64::*;

use super::{certain, nan_lanes, unless_nan, unordered};
use crate::prelude::*;
use crate::runtime::{InstructionSet, Source, same};
use crate::tuned::is;

macro_rules! conversions {
    ($($name:ident)*) => {$(
        impl $name::Body {
            #[inline]
            #[track_caller]
            pub(crate) fn tuned_slice<U: Number, T: Number>(
                sources: (impl Source<U, Item = T>, ()),
                out: &mut [U],
            ) -> usize {
                return_blocks!(if is::<T, f16>() && is::<U, f32>(), on AVX2 | AVX512, sources => out, |x| -> [f32; 32] {
                    certain(four!(x: __m128i => canonical(_mm256_cvtph_ps(x))))
                });
                return_blocks!(if is::<T, f32>() && is::<U, f16>(), on AVX2 | AVX512, sources => out, |x| -> [f16; 32] {
                    certain(four!(x: __m256 => to_halves(x)))
                });
                return_blocks!(if is::<T, f16>() && is::<U, f64>(), on AVX2 | AVX512, sources => out, |x| -> [f64; 32] {
                    widened(four!(x: __m128i => _mm256_cvtph_ps(x)))
                });
                return_blocks!(if is::<T, f64>() && is::<U, f16>(), on AVX2 | AVX512, sources => out, |x| -> [f16; 32] {
                    certain(four!(x: [__m256d; 2] => to_halves(_mm256_set_m128(rounded_to_odd(x[1]), rounded_to_odd(x[0])))))
                });
                return_blocks!(if is::<T, f32>() && is::<U, f64>(), on AVX2, sources => out, |x| -> [f64; 32] {
                    widened(x)
                });
                return_blocks!(if is::<T, f64>() && is::<U, f32>(), on AVX2, sources => out, |x| -> [f32; 32] {
                    unless_nan(four!(x: [__m256d; 2] => _mm256_set_m128(_mm256_cvtpd_ps(x[1]), _mm256_cvtpd_ps(x[0]))))
                });
                return_blocks!(if is::<T, i64>() && is::<U, f64>(), on AVX2, sources => out, |x| -> [f64; 16] {
                    certain(four!(x: __m256i => from_longs(x)))
                });
                0
            }
        }
    )*};
}
conversions!(convert convert_rte);

#[target_feature(enable = "avx2")]
#[inline]
fn canonical(x: __m256) -> __m256 {
    _mm256_blendv_ps(x, _mm256_set1_ps(same(i32::MAX)), unordered(x, x))
}

/// Our NaN for `f32` becomes ours for `f16`.
#[target_feature(enable = "avx2,f16c")]
#[inline]
fn to_halves(x: __m256) -> __m128i {
    _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(canonical(x))
}

#[target_feature(enable = "avx2")]
#[inline]
fn widened(x: [__m256; 4]) -> ([[__m256d; 2]; 4], __m256) {
    let halves = four!(x: __m256 => [_mm256_castps256_ps128(x), _mm256_extractf128_ps::<1>(x)]);
    (four!(halves: [__m128; 2] => [_mm256_cvtps_pd(halves[0]), _mm256_cvtps_pd(halves[1])]), nan_lanes(x))
}

/// Each half goes into the fraction of a power of two, and only their sum rounds.
#[target_feature(enable = "avx2")]
#[inline]
fn from_longs(x: __m256i) -> __m256d {
    const LOW: f64 = (1u64 << 52) as f64;
    const HIGH: f64 = ((1u128 << 84) + (1 << 63)) as f64;
    let low = _mm256_blend_epi32::<0xaa>(x, _mm256_set1_epi64x(same(LOW)));
    let high = _mm256_xor_si256(_mm256_srli_epi64::<32>(x), _mm256_set1_epi64x(same(HIGH)));
    let high = _mm256_sub_pd(_mm256_castsi256_pd(high), _mm256_set1_pd(HIGH + LOW));
    _mm256_add_pd(high, _mm256_castsi256_pd(low))
}

/// As `rounded_to_odd` for scalars, in the range of `f16`.
#[target_feature(enable = "avx2")]
#[inline]
fn rounded_to_odd(x: __m256d) -> __m128 {
    let (bits, dropped) = (_mm256_castpd_si256(x), _mm256_set1_epi64x((1 << 29) - 1));
    let sticky = _mm256_add_epi64(_mm256_and_si256(bits, dropped), dropped);
    _mm256_cvtpd_ps(_mm256_castsi256_pd(_mm256_andnot_si256(dropped, _mm256_or_si256(bits, sticky))))
}
