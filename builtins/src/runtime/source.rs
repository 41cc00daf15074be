//! The arguments of a slice form, as its loop reads them.

use core::cell::Cell;

use crate::Scalar;
use crate::shape::Operand;

/// Where a slice form's arguments come from, when it writes elements of type `R`. Several arguments
/// are a list of nested pairs: `(x, (y, ()))`.
pub trait Source<R>: Copy {
    type Item: Copy;
    /// Whether every element is the same.
    const IS_SCALAR: bool = false;
    /// Whether this reads the output, so that an element computed twice needs its old value back.
    const IS_IN_PLACE: bool = false;

    /// The one value of a scalar argument.
    #[inline(always)]
    fn scalar(self) -> Option<Self::Item> {
        None
    }

    /// Where the elements are, if this is a slice apart from the output.
    #[inline(always)]
    fn as_slice(&self) -> Option<&[Self::Item]> {
        None
    }

    /// Panics unless this has `length` elements.
    #[inline(always)]
    #[track_caller]
    fn check_length(self, _length: usize) {}

    /// Without its first `count` elements.
    #[inline(always)]
    fn skip(self, _count: usize) -> Self {
        self
    }

    /// # Safety
    /// `index` is below the length of the slice at `out`, and that length has been checked.
    unsafe fn read(self, out: *const R, index: usize) -> Self::Item;

    /// # Safety
    /// As [`Source::read`], for `N` indices from `start`.
    #[inline(always)]
    unsafe fn read_array<const N: usize>(self, out: *const R, start: usize) -> [Self::Item; N] {
        // SAFETY: the caller's promise covers each index.
        core::array::from_fn(|lane| unsafe { self.read(out, start + lane) })
    }
}

impl<T: Copy, R> Source<R> for &[T] {
    type Item = T;

    #[inline(always)]
    fn as_slice(&self) -> Option<&[T]> {
        Some(self)
    }

    #[inline(always)]
    fn check_length(self, length: usize) {
        if self.len() != length {
            unequal_lengths(self.len(), length);
        }
    }

    #[inline(always)]
    fn skip(self, count: usize) -> Self {
        &self[count..]
    }

    #[inline(always)]
    unsafe fn read_array<const N: usize>(self, _: *const R, start: usize) -> [T; N] {
        // SAFETY: this slice is as long as the output, which has the indices.
        unsafe { *self.as_ptr().add(start).cast() }
    }

    #[inline(always)]
    unsafe fn read(self, _: *const R, index: usize) -> T {
        // SAFETY: this slice is as long as the output, which has the index.
        unsafe { *self.as_ptr().add(index) }
    }
}

#[inline(always)]
#[track_caller]
pub fn check_lengths<R>(sources: impl Source<R>, out: &[R]) {
    sources.check_length(out.len());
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
    fn scalar(self) -> Option<T> {
        Some(self.0)
    }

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
    const IS_IN_PLACE: bool = true;

    #[inline(always)]
    unsafe fn read_array<const N: usize>(self, out: *const R, start: usize) -> [R; N] {
        // SAFETY: the output has the indices.
        unsafe { *out.add(start).cast() }
    }

    #[inline(always)]
    unsafe fn read(self, out: *const R, index: usize) -> R {
        // SAFETY: the output has the index.
        unsafe { *out.add(index) }
    }
}

/// The output for a result after the first. Its elements are the places to write to.
#[derive(Clone, Copy)]
pub struct Further<'a, T>(&'a [Cell<T>]);

#[inline(always)]
pub fn further<T>(out: &mut [T]) -> Further<'_, T> {
    Further(Cell::from_mut(out).as_slice_of_cells())
}

impl<'a, T: Copy, R> Source<R> for Further<'a, T> {
    type Item = &'a Cell<T>;

    #[inline(always)]
    fn check_length(self, length: usize) {
        if self.0.len() != length {
            unequal_outputs(length, self.0.len());
        }
    }

    #[inline(always)]
    fn skip(self, count: usize) -> Self {
        Further(&self.0[count..])
    }

    #[inline(always)]
    unsafe fn read(self, _: *const R, index: usize) -> &'a Cell<T> {
        // SAFETY: this slice is as long as the first output, which has the index.
        unsafe { &*self.0.as_ptr().add(index) }
    }
}

#[cold]
#[track_caller]
fn unequal_outputs(first: usize, further: usize) -> ! {
    panic!("slices of unequal length: the first output has {first} elements and another has {further}")
}

/// Integers that stand for bools.
#[derive(Clone, Copy)]
pub struct Masks<S>(pub S);

impl<R, S: Source<R, Item: crate::Int>> Source<R> for Masks<S> {
    type Item = bool;

    #[inline(always)]
    fn check_length(self, length: usize) {
        self.0.check_length(length);
    }

    #[inline(always)]
    fn skip(self, count: usize) -> Self {
        Masks(self.0.skip(count))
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
    const IS_IN_PLACE: bool = First::IS_IN_PLACE || Rest::IS_IN_PLACE;

    #[inline(always)]
    fn check_length(self, length: usize) {
        self.0.check_length(length);
        self.1.check_length(length);
    }

    #[inline(always)]
    fn skip(self, count: usize) -> Self {
        (self.0.skip(count), self.1.skip(count))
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
