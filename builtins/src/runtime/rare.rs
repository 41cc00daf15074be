//! The slice loop of a definition that has rare paths.
//!
//! Packed code runs the common path, a stride at a time, and stops after a stride that has a rare element.
//! The scalar loop then does just those elements again. Where many are rare, it takes over for a while.

use core::mem::MaybeUninit;
use core::ops::Range;
use core::slice::from_raw_parts_mut;

use super::lanes::every_lane;
use super::slice::fill_baseline;
use super::strides::{LONGEST, Strides, stride};
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
use super::wide::best_common_loop;
use super::{Context, Each, Source};

/// The bytes in a register of SSE2 or NEON.
pub(super) const BASELINE_BYTES: usize = 16;
/// The most elements that the scalar loop does before the common path gets another try.
const LONGEST_TURN: usize = 8192;

/// What the common path leaves of the stride at which it stopped.
pub(super) struct Notes {
    is_rare: [MaybeUninit<bool>; LONGEST],
    /// In place, the elements that it overwrote.
    overwritten: MaybeUninit<[u64; LONGEST / 8]>,
}

/// [`common_strides`] in one instruction set.
pub(super) type CommonLoop<R, S, E> = unsafe fn(&S, &mut [R], Range<usize>, &mut Notes, E) -> usize;

/// # Safety
/// The sources are as long as `out`.
#[inline(always)]
pub(super) unsafe fn fill_around_rare_paths<R: Default, S: Source<R>>(
    sources: &S,
    out: &mut [R],
    each: impl Each<S::Item, R>,
) {
    let (common_loop, alignment) = best_common_loop(out.len());
    let (length, stride, out) = (out.len(), stride::<R>(alignment), out.as_mut_ptr());
    // As a call on a scalar does it. Within that loop of one lane, LLVM moves the common path's work behind the test.
    let in_full = move |context: Context, item| {
        every_lane::<bool, R, _>(
            context,
            #[inline(always)]
            |context, _, result| *result = each(context, item),
        )
    };
    let loops = Loops {
        // SAFETY: the lengths are equal, the machine has the loop's instruction set, and `Loops` gives it
        // whole strides.
        common: &|run, notes| unsafe {
            common_loop(sources, from_raw_parts_mut(out, length), run, notes, each)
        },
        // SAFETY: `Loops` stays within the output, and so within every source.
        scalar: &|run| unsafe {
            fill_baseline(
                &sources.skip(run.start),
                from_raw_parts_mut(out.add(run.start), run.len()),
                in_full,
            )
        },
        strides: Strides { out, length, address: out.addr(), alignment, stride, in_place: S::IS_IN_PLACE },
    };
    // SAFETY: the strides are those of `out` and of the common loop.
    unsafe { loops.fill() }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
#[inline(always)]
fn best_common_loop<R, S: Source<R>, E: Each<S::Item, R>>(_: usize) -> (CommonLoop<R, S, E>, usize) {
    (common_baseline, BASELINE_BYTES)
}

/// # Safety
/// As [`common_strides`].
#[inline(never)]
pub(super) unsafe fn common_baseline<R, S: Source<R>>(
    sources: &S,
    out: &mut [R],
    run: Range<usize>,
    notes: &mut Notes,
    each: impl Each<S::Item, R>,
) -> usize {
    // SAFETY: the caller's promise is the same.
    unsafe { common_strides::<BASELINE_BYTES, R, S>(*sources, out, run, notes, Context::PLAIN, each) }
}

/// Returns the start of the first stride that has a rare element, or else the end of the run. It returns
/// rather than calls, so that the loop keeps its registers and LLVM knows that the output has no alias.
///
/// # Safety
/// The sources are as long as `out`, within which `run` is a number of strides.
#[inline(always)]
pub(super) unsafe fn common_strides<const REGISTER_BYTES: usize, R, S: Source<R>>(
    sources: S,
    out: &mut [R],
    run: Range<usize>,
    notes: &mut Notes,
    context: Context,
    each: impl Each<S::Item, R>,
) -> usize {
    let (out, overwritten) = (out.as_mut_ptr(), notes.overwritten.as_mut_ptr().cast::<R>());
    let (stride, mut at) = (stride::<R>(REGISTER_BYTES), run.start);
    while at < run.end {
        super::stop_loop_vectoriser();
        let (mut offset, mut has_rare) = (0, false);
        while offset < stride {
            // SAFETY: the index is within the run, and a stride fits the notes.
            unsafe {
                let (item, place) = (sources.read(out, at.unchecked_add(offset)), out.add(at).add(offset));
                if S::IS_IN_PLACE {
                    overwritten.add(offset).write(place.read());
                }
                let (result, is_rare) = context.on_common_path(each, item);
                place.write(result);
                has_rare |= is_rare;
            }
            offset += 1;
        }
        if has_rare {
            // Only the conditions are left of this pass. To note them in the first would slow every stride.
            let (sources, mut offset) = (sources.skip(at), 0);
            while offset < stride {
                // SAFETY: likewise. In place, the first pass has filled `overwritten`; otherwise it is not read.
                let item = unsafe { sources.read(overwritten, offset) };
                notes.is_rare[offset].write(context.on_common_path(each, item).1);
                offset += 1;
            }
            break;
        }
        at += stride;
    }
    at
}

/// The two loops of one call. They are behind pointers, so that the rest is compiled once for a type.
struct Loops<'a, R> {
    common: &'a dyn Fn(Range<usize>, &mut Notes) -> usize,
    scalar: &'a dyn Fn(Range<usize>),
    strides: Strides<R>,
}

impl<R> Loops<'_, R> {
    /// # Safety
    /// The strides describe the output, and are the common loop's.
    #[inline(never)]
    unsafe fn fill(&self) {
        let Strides { length, stride, .. } = self.strides;
        if length < stride {
            return (self.scalar)(0..length);
        }
        let (mut start, mut turn) = (0, stride / 2);
        // SAFETY: a turn leaves nothing, or a stride or more.
        while let Some(at) = unsafe { self.fill_while_common(start) } {
            turn = if at == start { (4 * turn).min(LONGEST_TURN) } else { 2 * stride };
            start = if length - at < turn + stride { length } else { at + turn };
            (self.scalar)(at..start);
            if start == length {
                return;
            }
        }
    }

    /// Fills from `start` up to a stride in which many elements are rare, and returns where that is.
    ///
    /// # Safety
    /// As [`Loops::fill`], and a stride or more follows `start`.
    unsafe fn fill_while_common(&self, start: usize) -> Option<usize> {
        let mut notes =
            Notes { is_rare: [MaybeUninit::uninit(); LONGEST], overwritten: MaybeUninit::uninit() };
        let mut stop = None;
        let fill = |run: Range<usize>| {
            let (mut at, end) = (start + run.start, start + run.end);
            while at < end {
                at = (self.common)(at..end, &mut notes);
                // SAFETY: the common loop has stopped there, and has written the notes.
                if at < end && !unsafe { self.mend(at, &notes) } {
                    stop = Some(at);
                    return false;
                }
                at += self.strides.stride;
            }
            true
        };
        // SAFETY: the caller's promise covers the rest of the output.
        unsafe { self.strides.after(start).walk(fill) };
        stop
    }

    /// Does the rare elements of the stride at `at` again. If that is over a quarter, it undoes the stride
    /// instead, and returns `false`.
    ///
    /// # Safety
    /// The common loop has left these notes of that stride.
    unsafe fn mend(&self, at: usize, notes: &Notes) -> bool {
        let Strides { out, stride, in_place, .. } = self.strides;
        let restore = |offset: usize, count: usize| {
            if in_place {
                let overwritten = notes.overwritten.as_ptr().cast::<R>();
                // SAFETY: the elements are within the stride, of which the notes have a copy.
                unsafe { out.add(at + offset).copy_from_nonoverlapping(overwritten.add(offset), count) };
            }
        };
        // SAFETY: there is a `bool` for each element, and a stride is a multiple of eight.
        let eights =
            unsafe { core::slice::from_raw_parts(notes.is_rare.as_ptr().cast::<[u8; 8]>(), stride / 8) };
        let words = || eights.iter().map(|&eight| u64::from_le_bytes(eight));
        // Each byte of the sum counts at most 32, and the product adds them up.
        let halves = |sum: u64| (sum & 0x00ff_00ff_00ff_00ff) + (sum >> 8 & 0x00ff_00ff_00ff_00ff);
        let count = halves(words().sum()).wrapping_mul(0x0001_0001_0001_0001) >> 48;
        if count as usize > stride / 4 {
            restore(0, stride);
            return false;
        }
        for (index, mut word) in words().enumerate() {
            while word != 0 {
                let offset = 8 * index + word.trailing_zeros() as usize / 8;
                restore(offset, 1);
                (self.scalar)(at + offset..at + offset + 1);
                word &= word - 1;
            }
        }
        true
    }
}
