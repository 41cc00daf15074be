//! What the expansion of `#[builtin]` calls. None of it is public interface.
#![allow(missing_docs)]

mod arrays;
mod context;
mod float_instructions;
mod instruction_set;
mod lanes;
mod mapped;
mod operators;
pub(crate) mod primitive;
mod rare;
mod slice;
mod source;
pub(crate) mod strides;
mod warnings;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) mod wide;

pub use arrays::*;
pub use context::Context;
pub use float_instructions::FloatInstructions;
pub use instruction_set::InstructionSet;
pub use lanes::*;
pub use mapped::*;
pub use operators::*;
pub use slice::{Each, fill};
pub use source::*;
pub use warnings::*;

pub type AsFloat<T> = <T as primitive::Arithmetic>::AsFloat;
pub type AsInt<T> = <T as primitive::Arithmetic>::AsInt;
pub type MaskLane<T> = <T as primitive::Primitive>::Mask;

/// What every builtin tries before its ordinary loops. These decline; an inherent function of the same name
/// on a builtin's `Body`, in the `loops` folder, takes their place.
pub trait NoOwnLoops {
    /// The result for a tuple of scalars and vectors.
    #[inline(always)]
    fn own_lane_loop<Args, R>(_: Args) -> Option<R> {
        None
    }

    /// Fills as many leading elements of the output as it likes, and returns their number.
    #[inline(always)]
    fn own_slice_loop<Sources, R>(_: Sources, _: &mut [R]) -> usize {
        0
    }
}

impl<Body> NoOwnLoops for Body {}
