//! The loops behind every slice form.

use super::Source;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
use super::wide::fill_best;
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
use fill_baseline as fill_best;

/// Fills `out` after its first `done` elements with `each` of the sources', in the best instruction
/// set at hand.
#[inline(always)]
#[track_caller]
pub fn fill<R, S: Source<R>>(sources: S, out: &mut [R], done: usize, each: impl Fn(S::Item) -> R) {
    sources.check_length(out.len());
    if done < out.len() {
        // SAFETY: the lengths are equal.
        unsafe { fill_best(&sources.skip(done), &mut out[done..], each) }
    }
}

/// # Safety
/// The sources are as long as `out`.
#[inline(never)]
pub(super) unsafe fn fill_baseline<R, S: Source<R>>(sources: &S, out: &mut [R], each: impl Fn(S::Item) -> R) {
    // SAFETY: the caller's promise covers the whole of `out`.
    unsafe { fill_part(*sources, out.as_mut_ptr(), 0, out.len(), &each) }
}

/// # Safety
/// The output and the sources have `count` elements from `start`.
#[inline(always)]
pub(super) unsafe fn fill_part<R, S: Source<R>>(
    sources: S,
    out: *mut R,
    start: usize,
    count: usize,
    each: &impl Fn(S::Item) -> R,
) {
    let mut offset = 0;
    while offset < count {
        // SAFETY: the index is among those promised.
        unsafe { out.add(start).add(offset).write(each(sources.read(out, start.unchecked_add(offset)))) };
        offset += 1;
    }
}
