//! The slice loops again, compiled for AVX2 and AVX-512.

use core::ops::Range;

use super::rare::{BASELINE_BYTES, CommonLoop, Notes, common_baseline, common_strides};
use super::slice::{fill_baseline, fill_part};
use super::strides::{Strides, each_stride, stride};
use super::{Context, Each, InstructionSet, Source};

/// Every path ends in one call, so that a slice form has no registers to save.
///
/// # Safety
/// The sources are as long as `out`.
#[inline(always)]
pub(super) unsafe fn fill_best<R, S: Source<R>>(sources: &S, out: &mut [R], each: impl Each<S::Item, R>) {
    let (length, address) = (out.len(), out.as_ptr().addr());
    // SAFETY: the lengths are equal and long enough, and the machine has the set that it reports.
    unsafe {
        match InstructionSet::chosen() {
            Some(InstructionSet::AVX512 | InstructionSet::AVX512_BITS) if length >= stride::<R>(64) => {
                fill_avx512(sources, address, out, each)
            }
            Some(InstructionSet::AVX2 | InstructionSet::AVX512 | InstructionSet::AVX512_BITS)
                if length >= stride::<R>(32) =>
            {
                fill_avx2(sources, address, out, each)
            }
            Some(_) => fill_baseline(sources, out, each),
            None => choose_and_fill(sources, out, each),
        }
    }
}

/// # Safety
/// As [`fill_best`].
#[cold]
#[inline(never)]
unsafe fn choose_and_fill<R, S: Source<R>>(sources: &S, out: &mut [R], each: impl Each<S::Item, R>) {
    InstructionSet::current();
    // SAFETY: the caller's promise is the same.
    unsafe { fill_best(sources, out, each) }
}

/// Fills `out` where the machine has [`InstructionSet::AVX512_BITS`], and returns how much it has filled.
///
/// Few builtins gain from that set, so they ask for it: one more loop for each would slow every build.
#[inline(always)]
#[track_caller]
pub(crate) fn fill_by_bit_instructions<R, S: Source<R>>(
    sources: S,
    out: &mut [R],
    each: impl Each<S::Item, R>,
) -> usize {
    if out.len() < stride::<R>(64) || InstructionSet::current() < InstructionSet::AVX512_BITS {
        return 0;
    }
    sources.check_length(out.len());
    // SAFETY: the lengths are equal and long enough, and the machine has the set.
    unsafe { fill_avx512_bits(&sources, out.as_ptr().addr(), out, each) };
    out.len()
}

/// The widest loop over the common path that suits this length, and the bytes in its registers.
#[inline(always)]
pub(super) fn best_common_loop<R, S: Source<R>, E: Each<S::Item, R>>(
    length: usize,
) -> (CommonLoop<R, S, E>, usize) {
    match InstructionSet::current() {
        set if set >= InstructionSet::AVX512 && length >= stride::<R>(64) => (common_avx512, 64),
        set if set >= InstructionSet::AVX2 && length >= stride::<R>(32) => (common_avx2, 32),
        _ => (common_baseline, BASELINE_BYTES),
    }
}

macro_rules! loops {
    ($($name:ident $(and $common:ident)?: $register_bytes:literal, $features:literal;)*) => {$(
        /// # Safety
        /// The sources are as long as `out`, which has a stride, and the machine has this instruction set.
        #[target_feature(enable = $features)]
        #[inline(never)]
        unsafe fn $name<R, S: Source<R>>(sources: &S, address: usize, out: &mut [R], each: impl Each<S::Item, R>) {
            let (sources, length, out) = (*sources, out.len(), out.as_mut_ptr());
            let (alignment, stride, in_place) = ($register_bytes, stride::<R>($register_bytes), S::IS_IN_PLACE);
            // SAFETY: every stride lies within `out`, and so within every source.
            unsafe {
                Strides { out, length, address, alignment, stride, in_place }.walk(#[inline(always)] |run| {
                    each_stride(run, stride, #[inline(always)] |at| fill_part(sources, out, at, stride, Context::FUSING, &each));
                    true
                })
            }
        }

        $(
            /// # Safety
            /// As [`common_strides`], and the machine has this instruction set.
            #[target_feature(enable = $features)]
            #[inline(never)]
            unsafe fn $common<R, S: Source<R>>(sources: &S, out: &mut [R], run: Range<usize>, notes: &mut Notes, each: impl Each<S::Item, R>) -> usize {
                // SAFETY: the caller's promise is the same.
                unsafe { common_strides::<$register_bytes, R, S>(*sources, out, run, notes, Context::FUSING, each) }
            }
        )?
    )*};
}

// AVX-512 includes FMA.
loops! {
    fill_avx2 and common_avx2: 32, "avx2,bmi1,bmi2,f16c,fma,lzcnt,popcnt";
    fill_avx512 and common_avx512: 64, "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt";
    fill_avx512_bits: 64, "avx512bitalg,avx512cd,avx512dq,avx512vl,avx512vpopcntdq,gfni";
}
