//! The kernels that `bench_host` times: ours and the peers', by builtin and type.
//!
//! This library is built twice. The benchmark links it at default flags, and loads a second copy
//! that was built with `target-cpu=native`, so that one run can interleave the two.

mod buffers;
#[cfg(target_arch = "x86_64")]
mod hand;
mod rows;
mod samples;

use std::any::type_name;
use std::hint::black_box;

pub use buffers::{Buffers, Data};
use builtins::Number;

/// Which table a row belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    /// One of the ten core builtins.
    Core,
    /// Another builtin that std or half has.
    Other,
    /// A user's own loop over vector values.
    Vector,
    /// A definition with a rare path.
    Rare,
    /// The families `arithmetic` and `geometric`.
    Numerics,
}

/// Whose code a kernel is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    /// The slice form.
    Ours,
    /// Our function on vector values, in a plain loop.
    OurVectors,
    /// Our function on scalars, in a plain loop.
    OurScalars,
    /// A loop over the function of std, or else of half or the C library.
    Std,
    /// half's conversion of a whole slice.
    HalfSlice,
    /// A loop over the vectors of `wide`.
    Wide,
    /// Exact AVX2 intrinsics.
    HandAvx2,
    /// Exact AVX-512 intrinsics.
    HandAvx512,
}

/// Reads up to three inputs and writes the output, a number of times. The repeats are inside, so that
/// slicing the buffers is not timed with each.
pub type Kernel = Box<dyn Fn(&mut Buffers, u32)>;

/// One builtin at one type.
pub struct Row {
    /// Which table it belongs to.
    pub group: Group,
    /// The builtin, and the form of its arguments.
    pub name: &'static str,
    /// The input type.
    pub ty: &'static str,
    /// The result type of a conversion, or the vector type.
    pub detail: &'static str,
    /// How many inputs are slices.
    pub inputs: usize,
    /// Bytes in an input element.
    pub element_size: usize,
    /// Makes buffers of this many elements.
    pub buffers: fn(usize, Data) -> Buffers,
    /// Likewise, at the start of a cache line.
    pub aligned_buffers: fn(usize, Data) -> Buffers,
    kernels: Vec<(Author, Kernel)>,
}

impl Row {
    /// The kernel by this author, if there is one.
    pub fn kernel(&self, author: Author) -> Option<&Kernel> {
        self.kernels.iter().find(|(by, _)| *by == author).map(|(_, kernel)| kernel)
    }

    fn new<T: Number, R: Number>(group: Group, name: &'static str, inputs: usize, ours: Typed<T, R>) -> Row {
        let aligned_buffers = Buffers::aligned::<T, R>;
        let buffers = if matches!(group, Group::Vector | Group::Numerics) {
            aligned_buffers
        } else {
            Buffers::plain::<T, R>
        };
        let (ty, element_size) = (short_name::<T>(), size_of::<T>());
        Row {
            group,
            name,
            ty,
            detail: "",
            inputs,
            element_size,
            buffers,
            aligned_buffers,
            kernels: Vec::new(),
        }
        .beside(Author::Ours, ours)
    }

    fn beside<T: Number, R: Number>(mut self, author: Author, kernel: Typed<T, R>) -> Row {
        let erased = move |buffers: &mut Buffers, calls: u32| {
            let ([x, y, z], out) = buffers.slices();
            let kernel = black_box(kernel);
            for _ in 0..calls {
                kernel(x, y, z, out);
            }
        };
        self.kernels.push((author, Box::new(erased)));
        self
    }
}

type Typed<T, R> = fn(&[T], &[T], &[T], &mut [R]);

fn short_name<T>() -> &'static str {
    type_name::<T>().rsplit("::").next().unwrap_or_default()
}

/// Every row, in the same order in both builds.
#[unsafe(no_mangle)]
pub fn all_rows() -> Vec<Row> {
    [rows::core::rows, rows::other::rows, rows::vector::rows, rows::rare::rows, rows::numerics::rows]
        .iter()
        .flat_map(|rows| rows())
        .collect()
}

/// The widest vector instructions that this build's flags allow.
#[unsafe(no_mangle)]
pub fn built_for() -> &'static str {
    let sets = [
        (cfg!(target_feature = "avx512f"), "AVX-512"),
        (cfg!(target_feature = "avx2"), "AVX2"),
        (cfg!(target_feature = "sse2"), "SSE2"),
        (cfg!(target_feature = "neon"), "NEON"),
    ];
    sets.iter().find(|set| set.0).map_or("no vectors", |set| set.1)
}
