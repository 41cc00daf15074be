//! The loops behind every slice form.

use super::rare::fill_around_rare_paths;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
use super::wide::fill_best;
use super::{Context, Source};
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
use fill_baseline as fill_best;

/// What gives one element of the output.
pub trait Each<Item, R>: Fn(Context, Item) -> R + Copy {}

impl<Item, R, Function: Fn(Context, Item) -> R + Copy> Each<Item, R> for Function {}

/// Fills `out` after its first `done` elements with `each` of the sources', in the best instruction
/// set at hand.
#[inline(always)]
#[track_caller]
pub fn fill<const HAS_RARE_PATH: bool, R: Default, S: Source<R>>(
    sources: S,
    out: &mut [R],
    done: usize,
    each: impl Each<S::Item, R>,
) {
    sources.check_length(out.len());
    if done < out.len() {
        let (sources, out) = (&sources.skip(done), &mut out[done..]);
        // SAFETY: the lengths are equal.
        unsafe {
            if const { HAS_RARE_PATH } {
                fill_around_rare_paths(sources, out, each)
            } else {
                fill_best(sources, out, each)
            }
        }
    }
}

/// # Safety
/// The sources are as long as `out`, or longer.
#[inline(never)]
pub(super) unsafe fn fill_baseline<R, S: Source<R>>(sources: &S, out: &mut [R], each: impl Each<S::Item, R>) {
    // SAFETY: the caller's promise covers the whole of `out`.
    unsafe { fill_part(*sources, out.as_mut_ptr(), 0, out.len(), Context::PLAIN, &each) }
}

/// # Safety
/// The output and the sources have `count` elements from `start`.
#[inline(always)]
pub(super) unsafe fn fill_part<R, S: Source<R>>(
    sources: S,
    out: *mut R,
    start: usize,
    count: usize,
    context: Context,
    each: &impl Each<S::Item, R>,
) {
    let mut offset = 0;
    while offset < count {
        // SAFETY: the index is among those promised.
        unsafe {
            out.add(start).add(offset).write(each(context, sources.read(out, start.unchecked_add(offset))))
        };
        offset += 1;
    }
}
