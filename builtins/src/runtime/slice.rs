//! The one loop behind every slice form.

use core::ops::Range;

use super::{InstructionSet, Source};

/// Fills `out` after its first `done` elements with `each` of the sources', in the best instruction
/// set at hand.
#[inline]
#[track_caller]
pub fn fill<R, S: Source<R>>(sources: S, out: &mut [R], done: usize, each: impl Fn(S::Item) -> R) {
    sources.check_length(out.len());
    if done == out.len() {
        return;
    }
    let (sources, out) = (sources.skip(done), &mut out[done..]);
    let address = out.as_ptr().addr();
    // SAFETY: the lengths are equal, and the machine has the instruction set that it reports.
    unsafe {
        match InstructionSet::current() {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            InstructionSet::AVX512 => fill_avx512(sources, out, address, each),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            InstructionSet::AVX2 => fill_avx2(sources, out, address, each),
            _ => fill_baseline(sources, out, address, each),
        }
    }
}

// LLVM knows that `out` has no alias only in a function that takes it and never looks at its address.
macro_rules! loops {
    ($($(#[$attribute:meta])* $name:ident: $register_bytes:literal;)*) => {$(
        /// # Safety
        /// The sources are as long as `out`, and the machine has this instruction set.
        $(#[$attribute])*
        #[inline(never)]
        unsafe fn $name<R, S: Source<R>>(sources: S, out: &mut [R], address: usize, each: impl Fn(S::Item) -> R) {
            let (length, out) = (out.len(), out.as_mut_ptr());
            let lanes = $register_bytes / size_of::<R>();
            for Range { start: mut index, end } in Runs::new(length, address / size_of::<R>(), lanes, S::IS_IN_PLACE) {
                while index < end {
                    // SAFETY: runs lie within `out`, and so within every source.
                    unsafe { out.add(index).write(each(sources.read(out, index))) };
                    index += 1;
                }
            }
        }
    )*};
}

loops! {
    fill_baseline: 16;

    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    #[target_feature(enable = "avx2,bmi1,bmi2,f16c,fma,lzcnt,popcnt")]
    fill_avx2: 32;

    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
    fill_avx512: 64;
}

/// Covers a slice with up to three ranges of whole chunks, a chunk being the four registers that a
/// vectorised loop takes at a time. The middle one is aligned, and the two ends overlap it, so no
/// element is left to a scalar loop. A short slice is one range, as is one that is changed in place.
struct Runs {
    next: Range<usize>,
    length: usize,
    chunk: usize,
    misalignment: usize,
}

impl Runs {
    /// `position` is the slice's address in elements, and a register holds `lanes` of them.
    #[inline(always)]
    fn new(length: usize, position: usize, lanes: usize, in_place: bool) -> Runs {
        let (chunk, misalignment) = (4 * lanes, position % lanes);
        let end = match misalignment {
            _ if in_place || length < chunk => length,
            0 => length - length % chunk,
            _ => chunk,
        };
        Runs { next: 0..end, length, chunk, misalignment }
    }
}

impl Iterator for Runs {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        let Runs { length, chunk, .. } = *self;
        let run = self.next.clone();
        if run.is_empty() {
            return None;
        }
        let aligned = run.end - core::mem::take(&mut self.misalignment).min(run.end);
        self.next = match length - aligned {
            _ if run.end == length => 0..0,
            rest if rest < chunk => length - chunk..length,
            rest => aligned..length - rest % chunk,
        };
        Some(run)
    }
}

#[cfg(test)]
mod tests {
    use super::Runs;

    #[test]
    fn runs_cover_the_slice_in_whole_chunks_and_stay_within_it() {
        for (length, position) in (0..100).flat_map(|length| (0..9).map(move |position| (length, position))) {
            let (mut covered, mut count) = (0, 0);
            for run in Runs::new(length, position, 4, false) {
                assert!(run.start <= covered && covered < run.end && run.end <= length);
                assert!(length < 16 || run.len() % 16 == 0);
                assert!(run.len() <= 16 || (position + run.start) % 4 == 0);
                (covered, count) = (run.end, count + 1);
            }
            assert!(covered == length && count <= 3);
            assert!(Runs::new(length, position, 4, true).flatten().eq(0..length));
        }
    }
}
