//! Sends slices of the minimum family to their formulas.

use core::arch::x86_64::*;

use super::blocks::certain;
use super::{avx2, avx512};
use crate::prelude::*;
use crate::runtime::{InstructionSet, Source, is};

macro_rules! slices {
    ($($name:ident::$hook:ident($($x:ident),*);)*) => {$(
        impl $name::Body<'_> {
            #[inline]
            #[track_caller]
            pub(crate) fn $hook<T: Number>(sources: sources!($($x)*), out: &mut [T]) -> usize {
                return_blocks!(if is::<T, f32>(), on AVX2, sources => out, |$($x),*| -> [f32; 32] {
                    avx2::$name($($x),*)
                });
                return_blocks!(if is::<T, f32>(), on AVX512, sources => out, |$($x),*| -> [f32; 64] {
                    certain(four!($($x),*: __m512 => avx512::f32::$name($($x),*)))
                });
                return_blocks!(if is::<T, f64>(), on AVX512, sources => out, |$($x),*| -> [f64; 32] {
                    certain(four!($($x),*: __m512d => avx512::f64::$name($($x),*)))
                });
                0
            }
        }
    )*};
}

slices! {
    fmin::in_blocks(x, y);
    fmax::in_blocks(x, y);
    min3::own_slice_loop(x, y, z);
    max3::own_slice_loop(x, y, z);
    med3::own_slice_loop(x, y, z);
    clamp::for_floats(x, lo, hi);
}

impl clamp::Body<'_> {
    #[inline]
    #[track_caller]
    pub(crate) fn for_any_bounds<T: Number>(sources: sources!(x lo hi), out: &mut [T]) -> usize {
        return_blocks!(if is::<T, i64>(), on AVX2, sources => out, |x, lo, hi| -> [i64; 16] {
            certain(four!(x, lo, hi: __m256i => avx2::clamp_longs(x, lo, hi)))
        });
        Self::for_floats(sources, out)
    }
}
