//! The one loop behind every slice form.

use super::InstructionSet;
use crate::Scalar;
use crate::shape::Operand;

/// Where a slice form's arguments come from, when it writes elements of type `R`. Several arguments
/// are a list of nested pairs: `(x, (y, ()))`.
pub trait Source<R>: Copy {
    type Item: Copy;
    /// Whether every element is the same.
    const IS_SCALAR: bool = false;

    /// Panics unless this has `length` elements.
    #[inline(always)]
    #[track_caller]
    fn check_length(self, _length: usize) {}

    /// # Safety
    /// `index` is below the length of the slice at `out`, and that length has been checked.
    unsafe fn read(self, out: *const R, index: usize) -> Self::Item;
}

impl<T: Copy, R> Source<R> for &[T] {
    type Item = T;

    #[inline(always)]
    fn check_length(self, length: usize) {
        if self.len() != length {
            unequal_lengths(self.len(), length);
        }
    }

    #[inline(always)]
    unsafe fn read(self, _: *const R, index: usize) -> T {
        // SAFETY: this slice is as long as the output, which has the index.
        unsafe { *self.as_ptr().add(index) }
    }
}

#[cold]
#[track_caller]
fn unequal_lengths(operand: usize, out: usize) -> ! {
    panic!("slices of unequal length: an operand has {operand} elements and the output has {out}")
}

/// A scalar beside slices.
#[derive(Clone, Copy)]
pub struct Repeated<T>(pub T);

impl<T: Copy, R> Source<R> for Repeated<T> {
    type Item = T;
    const IS_SCALAR: bool = true;

    #[inline(always)]
    unsafe fn read(self, _: *const R, _: usize) -> T {
        self.0
    }
}

/// The element that is about to be overwritten.
#[derive(Clone, Copy)]
pub struct InPlace;

impl<R: Copy> Source<R> for InPlace {
    type Item = R;

    #[inline(always)]
    unsafe fn read(self, out: *const R, index: usize) -> R {
        // SAFETY: the output has the index.
        unsafe { *out.add(index) }
    }
}

/// Integers that stand for bools.
#[derive(Clone, Copy)]
pub struct Masks<S>(pub S);

impl<R, S: Source<R, Item: crate::Int>> Source<R> for Masks<S> {
    type Item = bool;
    const IS_SCALAR: bool = S::IS_SCALAR;

    #[inline(always)]
    fn check_length(self, length: usize) {
        self.0.check_length(length);
    }

    #[inline(always)]
    unsafe fn read(self, out: *const R, index: usize) -> bool {
        // SAFETY: the caller's promise covers the inner source.
        super::read_mask(unsafe { self.0.read(out, index) }, !S::IS_SCALAR)
    }
}

impl<R> Source<R> for () {
    type Item = ();

    #[inline(always)]
    unsafe fn read(self, _: *const R, _: usize) {}
}

impl<R, First: Source<R>, Rest: Source<R>> Source<R> for (First, Rest) {
    type Item = (First::Item, Rest::Item);

    #[inline(always)]
    fn check_length(self, length: usize) {
        self.0.check_length(length);
        self.1.check_length(length);
    }

    #[inline(always)]
    unsafe fn read(self, out: *const R, index: usize) -> Self::Item {
        // SAFETY: the caller's promise covers both halves.
        unsafe { (self.0.read(out, index), self.1.read(out, index)) }
    }
}

#[inline(always)]
pub fn source<T: Scalar, R, O: Operand<T>>(operand: O) -> O::Source<R> {
    operand.into_source()
}

/// Fills `out` with `each` of the sources' elements, in the best instruction set at hand.
#[inline]
#[track_caller]
pub fn fill<R, S: Source<R>>(sources: S, out: &mut [R], each: impl Fn(S::Item) -> R) {
    sources.check_length(out.len());
    // SAFETY: the lengths are equal, and the machine has the instruction set that it reports.
    unsafe {
        match InstructionSet::current() {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            InstructionSet::AVX512 => fill_avx512(sources, out, each),
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            InstructionSet::AVX2 => fill_avx2(sources, out, each),
            _ => fill_baseline(sources, out, each),
        }
    }
}

/// Each copy of the loop is a function of its own, so that LLVM knows that `out` has no alias.
macro_rules! loops {
    ($($(#[$attribute:meta])* $name:ident;)*) => {$(
        /// # Safety
        /// The sources are as long as `out`, and the machine has this instruction set.
        $(#[$attribute])*
        unsafe fn $name<R, S: Source<R>>(sources: S, out: &mut [R], each: impl Fn(S::Item) -> R) {
            let (length, out) = (out.len(), out.as_mut_ptr());
            let mut index = 0;
            while index < length {
                // SAFETY: the index is within `out`, and so within every source.
                unsafe { out.add(index).write(each(sources.read(out, index))) };
                index += 1;
            }
        }
    )*};
}

loops! {
    fill_baseline;

    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    #[target_feature(enable = "avx2,bmi1,bmi2,f16c,fma,lzcnt,popcnt")]
    fill_avx2;

    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
    fill_avx512;
}
