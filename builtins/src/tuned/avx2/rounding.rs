//! The rounding instruction.

use core::arch::x86_64::*;

use super::certain;
use crate::prelude::*;
use crate::runtime::{InstructionSet, Source};
use crate::tuned::is;

macro_rules! roundings {
    ($($name:ident: $mode:ident, |$x:ident| $single:expr, $double:expr;)*) => {$(
        impl $name::Body {
            #[inline]
            #[track_caller]
            pub(crate) fn tuned_slice<T: Float>(sources: (impl Source<T, Item = T>, ()), out: &mut [T]) -> usize {
                const MODE: i32 = $mode | _MM_FROUND_NO_EXC;
                return_blocks!(if is::<T, f32>(), on AVX2 | AVX512, sources => out, |$x| -> [f32; 32] {
                    certain(four!($x: __m256 => _mm256_round_ps::<MODE>($single)))
                });
                return_blocks!(if is::<T, f64>(), on AVX2 | AVX512, sources => out, |$x| -> [f64; 16] {
                    certain(four!($x: __m256d => _mm256_round_pd::<MODE>($double)))
                });
                0
            }
        }
    )*};
}

// The instruction quiets a NaN and keeps its payload, as the definitions do.
roundings! {
    rint: _MM_FROUND_TO_NEAREST_INT, |x| x, x;
    floor: _MM_FROUND_TO_NEG_INF, |x| x, x;
    ceil: _MM_FROUND_TO_POS_INF, |x| x, x;
    trunc: _MM_FROUND_TO_ZERO, |x| x, x;
    round: _MM_FROUND_TO_ZERO, |x|
        _mm256_add_ps(x, _mm256_or_ps(_mm256_and_ps(x, _mm256_set1_ps(-0.0)), _mm256_set1_ps(0.5f32.next_down()))),
        _mm256_add_pd(x, _mm256_or_pd(_mm256_and_pd(x, _mm256_set1_pd(-0.0)), _mm256_set1_pd(0.5f64.next_down())));
}
