//! Conversions to floats.

use core::arch::x86_64::*;

use super::avx2::{nan_lanes, unordered};
use super::avx512;
use super::blocks::certain;
use crate::prelude::*;
use crate::runtime::{InstructionSet, Source, is, same};

macro_rules! conversions {
    ($($name:ident)*) => {$(
        impl $name::Body<'_> {
            #[inline]
            #[track_caller]
            pub(crate) fn own_slice_loop<U: Number, T: Number>(
                sources: (impl Source<U, Item = T>, ()),
                out: &mut [U],
            ) -> usize {
                return_blocks!(if is::<T, f16>() && is::<U, f32>(), on AVX512, sources => out, |x| -> [f32; 64] {
                    certain(four!(x: __m256i => avx512::f32::canonical(_mm512_cvtph_ps(x))))
                });
                return_blocks!(if is::<T, f32>() && is::<U, f16>(), on AVX512, sources => out, |x| -> [f16; 64] {
                    certain(four!(x: __m512 => to_16_halves(x)))
                });
                return_blocks!(if is::<T, f64>() && is::<U, f16>(), on AVX512, sources => out, |x| -> [f16; 64] {
                    certain(four!(x: [__m512d; 2] => to_16_halves(shortened_16(x))))
                });
                return_blocks!(if is::<T, f16>() && is::<U, f64>(), on AVX512, sources => out, |x| -> [f64; 32] {
                    certain(four!(x: __m128i => avx512::f64::canonical(_mm512_cvtps_pd(_mm256_cvtph_ps(x)))))
                });
                return_blocks!(if is::<T, f16>() && is::<U, f32>(), on AVX2 | AVX512, sources => out, |x| -> [f32; 32] {
                    certain(four!(x: __m128i => canonical(_mm256_cvtph_ps(x))))
                });
                return_blocks!(if is::<T, f32>() && is::<U, f16>(), on AVX2 | AVX512, sources => out, |x| -> [f16; 32] {
                    certain(four!(x: __m256 => to_halves(x)))
                });
                return_blocks!(if is::<T, f16>() && is::<U, f64>(), on AVX2, sources => out, |x| -> [f64; 32] {
                    (four!(x: [u64; 2] => [from_halves(x[0]), from_halves(x[1])]), half_nans(core::mem::transmute_copy(&x)))
                });
                return_blocks!(if is::<T, f64>() && is::<U, f16>(), on AVX2 | AVX512, sources => out, |x| -> [f16; 32] {
                    certain(four!(x: [__m256d; 2] => to_halves(_mm256_set_m128(shortened(x[1]), shortened(x[0])))))
                });
                return_blocks!(if is::<T, f32>() && is::<U, f64>(), on AVX2, sources => out, |x| -> [f64; 32] {
                    widened(x)
                });
                return_blocks!(if is::<T, f64>() && is::<U, f32>(), on AVX2, sources => out, |x| -> [f32; 32] {
                    narrowed(x)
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

#[target_feature(enable = "avx2")]
#[inline]
fn narrowed(x: [[__m256d; 2]; 4]) -> ([[__m128; 2]; 4], __m256) {
    let [a, b, c, d] = four!(x: [__m256d; 2] => _mm256_castpd_ps(_mm256_cmp_pd::<_CMP_UNORD_Q>(x[0], x[1])));
    let nans = _mm256_or_ps(_mm256_or_ps(a, b), _mm256_or_ps(c, d));
    (four!(x: [__m256d; 2] => [_mm256_cvtpd_ps(x[0]), _mm256_cvtpd_ps(x[1])]), nans)
}

#[target_feature(enable = "avx2,f16c")]
#[inline]
fn from_halves(four: u64) -> __m256d {
    _mm256_cvtps_pd(_mm_cvtph_ps(_mm_cvtsi64_si128(four as i64)))
}

#[target_feature(enable = "avx2")]
#[inline]
fn half_nans([x, y]: [__m256i; 2]) -> __m256 {
    let doubled_size = _mm256_max_epu16(_mm256_add_epi16(x, x), _mm256_add_epi16(y, y));
    let excess = _mm256_subs_epu16(doubled_size, _mm256_set1_epi16((f16::INFINITY.to_bits() << 1) as i16));
    _mm256_castsi256_ps(_mm256_cmpgt_epi32(excess, _mm256_setzero_si256()))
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

/// An `f32` that `f16` rounds as it would `x`: the low word becomes one bit, set if any of it was.
#[target_feature(enable = "avx2")]
#[inline]
fn shortened(x: __m256d) -> __m128 {
    let sticky = _mm256_min_epu32(_mm256_castpd_si256(x), _mm256_set1_epi64x(-1 << 32 | 1));
    _mm256_cvtpd_ps(_mm256_castsi256_pd(_mm256_sllv_epi32(sticky, _mm256_set1_epi64x(31))))
}

#[target_feature(enable = "avx512f,avx512dq")]
#[inline]
fn to_16_halves(x: __m512) -> __m256i {
    _mm512_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(avx512::f32::canonical(x))
}

/// As [`shortened`]. The doubles are cut to `f32`, and the lowest bit is set where one had a low word.
#[target_feature(enable = "avx512f,avx512dq")]
#[inline]
fn shortened_16(x: [__m512d; 2]) -> __m512 {
    let [low, high] = x.map(|x| _mm512_cvt_roundpd_ps::<{ _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC }>(x));
    let cut = _mm512_castps_si512(_mm512_insertf32x8::<1>(_mm512_castps256_ps512(low), high));
    let even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    let low_words = _mm512_permutex2var_epi32(_mm512_castpd_si512(x[0]), even, _mm512_castpd_si512(x[1]));
    _mm512_castsi512_ps(_mm512_or_si512(cut, _mm512_min_epu32(low_words, _mm512_set1_epi32(1))))
}
