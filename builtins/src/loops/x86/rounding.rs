//! The rounding instruction.

use core::arch::x86_64::*;

use super::blocks::certain;
use crate::prelude::*;
use crate::runtime::{InstructionSet, Source, is};

/// `$x`, or for `outward` the number that truncates as `$x` rounds to nearest with ties away from zero.
macro_rules! operand {
    ($x:ident, $($unused:ident)*;) => {
        $x
    };
    ($x:ident, $float:ident $splat:ident $and:ident $or:ident $add:ident; outward) => {
        $add($x, $or($and($x, $splat(-0.0)), $splat($float::next_down(0.5))))
    };
}

macro_rules! roundings {
    ($($name:ident: $mode:ident $($outward:ident)?;)*) => {$(
        impl $name::Body<'_> {
            #[inline]
            #[track_caller]
            pub(crate) fn own_slice_loop<T: Float>(sources: (impl Source<T, Item = T>, ()), out: &mut [T]) -> usize {
                const MODE: i32 = $mode | _MM_FROUND_NO_EXC;
                macro_rules! with {
                    ($set:ident $float:ident $lanes:literal $register:ident: $round:ident $splat:ident $and:ident $or:ident $add:ident) => {
                        return_blocks!(if is::<T, $float>(), on $set, sources => out, |x| -> [$float; $lanes] {
                            certain(four!(x: $register => $round::<MODE>(operand!(x, $float $splat $and $or $add; $($outward)?))))
                        })
                    };
                }
                with!(AVX2 f32 32 __m256: _mm256_round_ps _mm256_set1_ps _mm256_and_ps _mm256_or_ps _mm256_add_ps);
                with!(AVX2 f64 16 __m256d: _mm256_round_pd _mm256_set1_pd _mm256_and_pd _mm256_or_pd _mm256_add_pd);
                with!(AVX512 f32 64 __m512: _mm512_roundscale_ps _mm512_set1_ps _mm512_and_ps _mm512_or_ps _mm512_add_ps);
                with!(AVX512 f64 32 __m512d: _mm512_roundscale_pd _mm512_set1_pd _mm512_and_pd _mm512_or_pd _mm512_add_pd);
                0
            }
        }
    )*};
}

// The instruction quiets a NaN and keeps its payload, as the definitions do.
roundings! {
    rint: _MM_FROUND_TO_NEAREST_INT;
    floor: _MM_FROUND_TO_NEG_INF;
    ceil: _MM_FROUND_TO_POS_INF;
    trunc: _MM_FROUND_TO_ZERO;
    round: _MM_FROUND_TO_ZERO outward;
}
