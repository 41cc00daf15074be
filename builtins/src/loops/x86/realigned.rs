//! Slices of `f32` that start within a cache line, as most plain `Vec`s do.
//!
//! With the stores aligned, each load of 64 bytes then reads two lines, and that bounds a loop as short as those of
//! `isnan`, `fmin` and `fmax`. These loops read each line once, and shift the lanes into place.

use core::arch::x86_64::*;

use super::avx512::{MAXIMUM, MINIMUM};
use crate::prelude::*;
use crate::runtime::{InstructionSet, Source, is};

const LANES: usize = 16;
/// Below this many elements, the ends take as long as is saved.
const SHORTEST: usize = 256;
/// A test for NaNs after every step would cost more than it saves.
const MOST_BETWEEN_TESTS: usize = 2048;

impl isnan::Body<'_> {
    #[inline]
    pub(crate) fn own_slice_loop<T: Float>(
        (x, ()): (impl Source<T::Signed, Item = T>, ()),
        out: &mut [T::Signed],
    ) -> usize {
        // SAFETY: it is called only where the machine has AVX-512.
        let mask = |[x]: [__m512; 1]| unsafe {
            _mm512_castsi512_ps(_mm512_movm_epi32(_mm512_cmp_ps_mask::<_CMP_UNORD_Q>(x, x)))
        };
        fill_if_skewed::<_, _, 1, false>([x.as_slice()], out, mask)
    }
}

macro_rules! extremes {
    ($($name:ident: $control:ident),*) => {$(
        impl $name::Body<'_> {
            /// `vrange` alone is right wherever it gives no NaN.
            #[inline]
            #[track_caller]
            pub(crate) fn own_slice_loop<T: Float>((x, (y, ())): sources!(x y), out: &mut [T]) -> usize {
                // SAFETY: it is called only where the machine has AVX-512.
                let extreme = |[x, y]: [__m512; 2]| unsafe { _mm512_range_ps::<$control>(x, y) };
                let done = fill_if_skewed::<_, _, 2, true>([x.as_slice(), y.as_slice()], out, extreme);
                if done == out.len() { done } else { done + Self::in_blocks((x, (y, ())).skip(done), &mut out[done..]) }
            }
        }
    )*};
}
extremes!(fmin: MINIMUM, fmax: MAXIMUM);

/// Returns how many leading elements it has filled: none, unless this is a case for [`fill_realigned`].
#[inline(always)]
fn fill_if_skewed<T: Float, R: Number, const INPUTS: usize, const STOPS_AT_NAN: bool>(
    inputs: [Option<&[T]>; INPUTS],
    out: &mut [R],
    each: impl Fn([__m512; INPUTS]) -> __m512,
) -> usize {
    if const { is::<T, f32>() && R::BITS == 32 } {
        let (inputs, length, out) = (inputs.map(Option::unwrap_or_default), out.len(), out.as_mut_ptr());
        if length >= SHORTEST
            && inputs.iter().all(|input| input.len() == length)
            && inputs.iter().fold(out.addr(), |bits, input| bits | input.as_ptr().addr()) % 64 != 0
            && InstructionSet::current() >= InstructionSet::AVX512
        {
            let inputs = inputs.map(|input| input.as_ptr().cast());
            // SAFETY: as tested, and any bits are a number.
            return unsafe { fill_realigned::<INPUTS, STOPS_AT_NAN>(inputs, out.cast(), length, each) };
        }
    }
    0
}

/// # Safety
/// The inputs and the output have `length` elements, at least [`SHORTEST`], and the machine has AVX-512.
#[target_feature(enable = "avx512f,avx512dq")]
#[inline(never)]
unsafe fn fill_realigned<const INPUTS: usize, const STOPS_AT_NAN: bool>(
    inputs: [*const f32; INPUTS],
    out: *mut f32,
    length: usize,
    each: impl Fn([__m512; INPUTS]) -> __m512,
) -> usize {
    let skew = |pointer: *const f32| pointer.addr() / size_of::<f32>() % LANES;
    let numbers_in =
        |lanes, a, b| if STOPS_AT_NAN { _mm512_mask_cmp_ps_mask::<_CMP_ORD_Q>(lanes, a, b) } else { lanes };
    // SAFETY: a register at `at` ends within the slices. The lines that are read start less than a register
    // before `at`, which is at least that far in, and end at most a register after the step.
    unsafe {
        let one_register = |at: usize, numbers| {
            let results = each(inputs.map(|input| _mm512_loadu_ps(input.add(at))));
            _mm512_storeu_ps(out.add(at), results);
            numbers_in(numbers, results, results)
        };
        let mut numbers = one_register(LANES - skew(out), one_register(0, !0));
        let (mut sure, mut at) = (0, 2 * LANES - skew(out));

        let skews = inputs.map(|input| skew(input.add(at)));
        let lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        let places = skews.map(|skew| _mm512_add_epi32(lanes, _mm512_set1_epi32(skew as i32)));
        let line = |input: usize, at: usize| _mm512_load_ps(inputs[input].add(at - skews[input]));
        let mut held: [__m512; INPUTS] = core::array::from_fn(|input| line(input, at));
        let mut shifted = |input: usize, at: usize| {
            let next = line(input, at + LANES);
            _mm512_permutex2var_ps(core::mem::replace(&mut held[input], next), places[input], next)
        };
        while numbers == !0 && at + 5 * LANES <= length {
            sure = at;
            let last = (length - 5 * LANES).min(at + MOST_BETWEEN_TESTS);
            while at <= last {
                let mut step = |at: usize| {
                    let results = each(core::array::from_fn(|input| shifted(input, at)));
                    _mm512_store_ps(out.add(at), results);
                    results
                };
                let [a, b, c, d] = [step(at), step(at + LANES), step(at + 2 * LANES), step(at + 3 * LANES)];
                numbers = numbers_in(numbers_in(numbers, a, b), c, d);
                at += 4 * LANES;
            }
        }
        while numbers == !0 && at < length {
            numbers = one_register(at.min(length - LANES), numbers);
            at += LANES;
        }
        if numbers == !0 { length } else { sure }
    }
}
