//! Covers a slice with steps of one size, so that a loop needs no other code for its ends.

use core::mem::MaybeUninit;
use core::ops::Range;
use core::ptr::copy_nonoverlapping;

/// The output of a slice form.
pub(crate) struct Strides<R> {
    pub out: *mut R,
    pub length: usize,
    /// That of `out`, from the caller. LLVM knows that a `&mut [R]` has no alias only in a function that
    /// takes it and never looks at its address.
    pub address: usize,
    /// The bytes in a register.
    pub alignment: usize,
    /// The elements in a step, which fill at least one register and at most [`LONGEST`] bytes.
    pub stride: usize,
    /// Whether a step reads the elements that it writes.
    pub in_place: bool,
}

pub(super) const LONGEST: usize = 256;

/// Four registers, or more: LLVM unrolls a loop of fewer than 32 turns before it vectorises, and then
/// gives up at any branch.
#[inline(always)]
pub(super) fn stride<R>(register_bytes: usize) -> usize {
    (4 * register_bytes / size_of::<R>()).max(32)
}

impl<R> Strides<R> {
    /// Without the first `count` elements.
    #[inline(always)]
    pub(super) fn after(&self, count: usize) -> Self {
        let (out, address) = (self.out.wrapping_add(count), self.address + count * size_of::<R>());
        Strides { out, length: self.length - count, address, ..*self }
    }

    /// Calls `fill` with up to three runs of whole strides until it returns `false`.
    ///
    /// The middle run is aligned, and the ends overlap it. In place, the elements that two runs share get
    /// their old values back in between.
    ///
    /// # Safety
    /// `out` has `length` elements, which are a stride or more.
    #[inline(always)]
    pub unsafe fn walk(self, mut fill: impl FnMut(Range<usize>) -> bool) {
        let Strides { out, length, stride, .. } = self;
        assert!(self.alignment <= stride * size_of::<R>() && stride * size_of::<R>() <= LONGEST);
        let (mut start, mut skew) = (0, self.address % self.alignment / size_of::<R>());
        let mut saved = MaybeUninit::<[u64; LONGEST / 8]>::uninit();
        loop {
            let end = if skew == 0 { length - (length - start) % stride } else { stride };
            let next = (length - stride).min(end - skew);
            let overlaps = self.in_place && end < length;
            if overlaps {
                // SAFETY: a stride from `next` lies within `out`, and fits `saved`.
                unsafe { copy_nonoverlapping(out.add(next), saved.as_mut_ptr().cast(), stride) };
            }
            if !fill(start..end) || end == length {
                return;
            }
            if overlaps {
                // SAFETY: likewise.
                unsafe { copy_nonoverlapping(saved.as_ptr().cast(), out.add(next), stride) };
            }
            (start, skew) = (next, 0);
        }
    }
}

/// Calls `step` with the index of each stride in a run, which has at least one.
#[inline(always)]
#[allow(dead_code, reason = "only x86-64 has more than the baseline")]
pub(crate) fn each_stride(run: Range<usize>, stride: usize, mut step: impl FnMut(usize)) {
    let mut at = run.start;
    loop {
        super::stop_loop_vectoriser();
        step(at);
        at += stride;
        if at >= run.end {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Range, Strides, each_stride};

    #[test]
    fn work_in_place_is_done_once_in_aligned_runs_within_the_slice() {
        for (length, skew) in (16..100).flat_map(|length| (0..9).map(move |skew| (length, skew))) {
            let (mut counts, mut runs) = ([0u16; 100], 0);
            let out = counts.as_mut_ptr();
            let strides =
                Strides { out, length, address: 2 * skew, alignment: 8, stride: 16, in_place: true };
            let fill = |run: Range<usize>| {
                assert!(run.end <= length && run.len().is_multiple_of(16));
                assert!(run.len() == 16 || (skew + run.start).is_multiple_of(4));
                // SAFETY: `counts` has more than `length` elements.
                each_stride(run, 16, |at| (at..at + 16).for_each(|index| unsafe { *out.add(index) += 1 }));
                runs += 1;
                true
            };
            // SAFETY: likewise.
            unsafe { strides.walk(fill) };
            assert!(runs <= 3);
            assert!((0..100).all(|index| counts[index] == u16::from(index < length)));
        }
    }
}
