//! The memory that every contender of a row works on.

use builtins::{Number, convert};

/// What the inputs hold.
#[derive(Clone, Copy)]
pub enum Data {
    /// Random integers, or floats of either sign with magnitudes from 1/16 to 4096.
    Ordinary,
    /// Random bits, among them zeros, infinities and NaNs of both signs.
    Awkward,
    /// Floats, of which this percentage are rare to the sample definitions.
    Rare(u8),
}

/// Three inputs and an output.
pub struct Buffers {
    inputs: [Buffer; 3],
    out: Buffer,
}

/// Elements of some number type, within an allocation like that of any `Vec`.
struct Buffer {
    words: Vec<u64>,
    start: usize,
    bytes: usize,
}

impl Buffer {
    fn new(bytes: usize, alignment: usize) -> Buffer {
        // Not zeros, so that every page is mapped before the timing starts.
        let words = vec![u64::MAX; (bytes + alignment - 1).div_ceil(8)];
        Buffer { start: words.as_ptr().align_offset(alignment), words, bytes }
    }

    fn elements<T: Number>(&mut self) -> &mut [T] {
        let first = self.words[self.start..].as_mut_ptr().cast();
        // SAFETY: the words hold this many bytes, aligned for any number, and any bits are a number.
        unsafe { std::slice::from_raw_parts_mut(first, self.bytes / size_of::<T>()) }
    }
}

impl Buffers {
    /// Wherever the allocator puts them.
    pub(crate) fn plain<T: Number, R: Number>(length: usize, data: Data) -> Buffers {
        Buffers::new::<T, R>(length, data, 8)
    }

    /// Aligned for any vector type.
    pub(crate) fn aligned<T: Number, R: Number>(length: usize, data: Data) -> Buffers {
        Buffers::new::<T, R>(length, data, 128)
    }

    fn new<T: Number, R: Number>(length: usize, data: Data, alignment: usize) -> Buffers {
        let mut random = fastrand::Rng::with_seed(1);
        let mut inputs = [(); 3].map(|()| Buffer::new(length * size_of::<T>(), alignment));
        let out = Buffer::new(length * size_of::<R>(), alignment);
        for input in &mut inputs {
            let pattern: Vec<T> = (0..length.min(1 << 16)).map(|_| element(&mut random, data)).collect();
            for chunk in input.elements().chunks_mut(pattern.len()) {
                chunk.copy_from_slice(&pattern[..chunk.len()]);
            }
        }
        Buffers { inputs, out }
    }

    pub(crate) fn slices<T: Number, R: Number>(&mut self) -> ([&[T]; 3], &mut [R]) {
        (self.inputs.each_mut().map(|input| &*input.elements()), self.out.elements())
    }

    /// The inputs and the output, as bytes.
    pub fn bytes(&mut self) -> ([&[u8]; 3], &mut [u8]) {
        self.slices()
    }
}

fn element<T: Number>(random: &mut fastrand::Rng, data: Data) -> T {
    let sign = if random.bool() { 1.0 } else { -1.0 };
    match data {
        Data::Ordinary if T::IS_FLOAT => convert(sign * (random.f64() * 16.0 - 4.0).exp2()),
        Data::Rare(percentage) if random.u8(..100) < percentage => convert(87.5 + random.f64()),
        Data::Rare(_) => convert(sign * 80.0 * random.f64()),
        Data::Awkward if random.bool() => convert(sign * [0.0, 0.5, 1.0, f64::INFINITY][random.usize(..4)]),
        // For a float, the exponent is all ones.
        Data::Awkward if random.bool() => T::from_raw(random.u64(..) | 0x7ff << T::BITS.saturating_sub(12)),
        _ => T::from_raw(random.u64(..)),
    }
}
