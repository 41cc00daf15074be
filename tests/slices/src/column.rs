//! Buffers for the kernels.

use std::ops::Range;

use builtins_core::Scalar;

/// Elements of one scalar type, aligned for it.
#[derive(Clone)]
pub struct Column {
    words: Vec<u64>,
    element_bytes: usize,
    count: usize,
}

impl Column {
    /// Elements with these bit patterns, cut to the width of `scalar`.
    pub fn new(scalar: Scalar, elements: &[u64]) -> Column {
        let (element_bytes, count) = (scalar.bits().div_ceil(8) as usize, elements.len());
        let mut column = Column { words: vec![0; (count * element_bytes).div_ceil(8)], element_bytes, count };
        let store = match element_bytes {
            1 => store::<1>,
            2 => store::<2>,
            4 => store::<4>,
            _ => store::<8>,
        };
        store(column.all_mut(), elements, scalar.mask());
        column
    }

    /// How many elements there are.
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Becomes `count` elements that repeat `source`, between `margin` zeros on either side.
    ///
    /// # Panics
    /// That takes more room than this column was made with.
    pub(crate) fn repeat(&mut self, source: &Column, count: usize, margin: usize) {
        (self.element_bytes, self.count) = (source.element_bytes, count + 2 * margin);
        self.bytes_mut(0..margin).fill(0);
        self.bytes_mut(margin + count..count + 2 * margin).fill(0);
        let bytes = self.bytes_mut(margin..margin + count);
        let mut done = source.all().len();
        bytes[..done].copy_from_slice(source.all());
        while done < bytes.len() {
            bytes.copy_within(..done.min(bytes.len() - done), done);
            done *= 2;
        }
    }

    /// The bits of one element.
    pub fn get(&self, index: usize) -> u64 {
        self.bytes(index..index + 1).iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }

    /// The bytes of some elements.
    pub fn bytes(&self, range: Range<usize>) -> &[u8] {
        &self.all()[range.start * self.element_bytes..range.end * self.element_bytes]
    }

    /// As [`Column::bytes`].
    pub fn bytes_mut(&mut self, range: Range<usize>) -> &mut [u8] {
        let size = self.element_bytes;
        &mut self.all_mut()[range.start * size..range.end * size]
    }

    /// The bytes of every element.
    pub fn all(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.count * self.element_bytes]
    }

    /// As [`Column::all`].
    pub fn all_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.count * self.element_bytes]
    }
}

fn store<const BYTES: usize>(out: &mut [u8], elements: &[u64], mask: u64) {
    for (bytes, bits) in out.as_chunks_mut::<BYTES>().0.iter_mut().zip(elements) {
        bytes.copy_from_slice(&(bits & mask).to_le_bytes()[..BYTES]);
    }
}
