//! Runs AVX2 intrinsics over slices, four registers at a time.

use core::arch::x86_64::*;

use crate::Number;
use crate::runtime::Source;

/// Returns from the enclosing `tuned_slice` if `$applies` and the instruction set is among `$sets`.
/// `$value` maps blocks of `$lanes` elements to as many results, each held in whatever type of that size
/// suits it, and to a mask. A lane set in that leaves the rest of the slice to the ordinary loop.
macro_rules! return_blocks {
    (
        if $applies:expr, on $($set:ident)|+, $sources:ident => $out:ident,
        |$($block:ident),*| -> [$to:ident; $lanes:literal] $value:block
    ) => {
        if const { $applies } && matches!(InstructionSet::current(), $(InstructionSet::$set)|+) {
            $sources.check_length($out.len());
            let address = $out.as_ptr().addr();
            // SAFETY: the lengths are equal, the machine has AVX2 and F16C, and the casts are between
            // numbers and registers of one size.
            return unsafe {
                $crate::tuned::avx2::blocks::fill_blocks::<_, _, $lanes>($sources, $out, address, #[inline(always)] |nested!($($block)*)| {
                    $(let $block = core::mem::transmute_copy(&$block);)*
                    let (results, doubt) = $value;
                    #[allow(clippy::missing_transmute_annotations, reason = "it is here to check the size")]
                    let results: [$to; $lanes] = core::mem::transmute(results);
                    (core::mem::transmute_copy(&results), doubt)
                })
            };
        }
    };
}

/// The pattern `(x, (y, ()))`.
macro_rules! nested {
    () => { () };
    ($first:ident $($rest:ident)*) => { ($first, nested!($($rest)*)) };
}

/// `$value` for each of the four registers of some blocks.
macro_rules! four {
    ($($x:ident),*: $register:ty => $value:expr) => {{
        $(let $x: [$register; 4] = $x;)*
        [four!(@0 $($x)* => $value), four!(@1 $($x)* => $value), four!(@2 $($x)* => $value), four!(@3 $($x)* => $value)]
    }};
    (@$at:literal $($x:ident)* => $value:expr) => {{
        $(let $x = $x[$at];)*
        $value
    }};
}

/// A list of sources that can be read `N` elements at a time.
pub(super) trait Blocks<R>: Source<R> {
    type Block<const N: usize>;

    /// # Safety
    /// As [`Source::read`], for `N` indices from `start`.
    unsafe fn read_block<const N: usize>(self, out: *const R, start: usize) -> Self::Block<N>;
}

impl<R> Blocks<R> for () {
    type Block<const N: usize> = ();

    #[inline(always)]
    unsafe fn read_block<const N: usize>(self, _: *const R, _: usize) {}
}

impl<R, First: Source<R>, Rest: Blocks<R>> Blocks<R> for (First, Rest) {
    type Block<const N: usize> = ([First::Item; N], Rest::Block<N>);

    #[inline(always)]
    unsafe fn read_block<const N: usize>(self, out: *const R, start: usize) -> Self::Block<N> {
        // SAFETY: the caller's promise covers both halves.
        unsafe { (self.0.read_array(out, start), self.1.read_block(out, start)) }
    }
}

/// Returns how many leading elements it has filled.
///
/// # Safety
/// The sources are as long as `out`, and the machine has the features.
#[target_feature(enable = "avx2,f16c")]
#[inline(never)]
pub(super) unsafe fn fill_blocks<R: Number, S: Blocks<R>, const N: usize>(
    sources: S,
    out: &mut [R],
    address: usize,
    each: impl Fn(S::Block<N>) -> ([R; N], __m256),
) -> usize {
    let (length, out) = (out.len(), out.as_mut_ptr());
    // Fills blocks from `$start`, or returns if there is doubt of any. Work in place cannot be redone, so
    // it is tested before each store.
    macro_rules! fill {
        ($start:expr, $blocks:expr) => {
            let mut doubts = _mm256_setzero_ps();
            for at in (0..$blocks).map(|block| $start + block * N) {
                // SAFETY: every block lies within `length`.
                let (results, doubt) = each(unsafe { sources.read_block(out, at) });
                if S::IS_IN_PLACE && _mm256_movemask_ps(doubt) != 0 {
                    return at;
                }
                doubts = _mm256_or_ps(doubts, doubt);
                // SAFETY: likewise.
                unsafe { out.add(at).cast::<[R; N]>().write(results) };
            }
            if _mm256_movemask_ps(doubts) != 0 {
                return $start;
            }
        };
    }
    if length < N {
        return 0;
    }
    // The ends overlap the aligned middle, where they may.
    let mut done = 0;
    if !S::IS_IN_PLACE {
        fill!(0, 1);
        done = N - address % 32 / size_of::<R>();
    }
    while length - done >= N {
        // A test after every block would cost a sixth of the time.
        let blocks = ((length - done) / N).min(64);
        fill!(done, blocks);
        done += blocks * N;
    }
    if S::IS_IN_PLACE || done == length {
        return done;
    }
    fill!(length - N, 1);
    length
}
