//! What the expansion of `#[builtin]` calls. None of it is public interface.
#![allow(missing_docs)]

mod instruction_set;
mod lanes;
mod operators;
pub(crate) mod primitive;
mod slice;

pub use instruction_set::InstructionSet;
pub use lanes::*;
pub use operators::*;
pub use slice::*;

pub type AsFloat<T> = <T as primitive::Arithmetic>::AsFloat;
pub type AsInt<T> = <T as primitive::Arithmetic>::AsInt;
pub type MaskLane<T> = <T as primitive::Primitive>::Mask;

/// The hooks that every builtin calls first. These decline; an inherent function of the same name
/// on a builtin's `Body`, in the `tuned` folder, takes their place.
pub trait Untuned {
    /// The result for a tuple of arguments.
    #[inline(always)]
    fn tuned<Args, R>(_: Args) -> Option<R> {
        None
    }

    /// Fills the output and returns true, or else leaves it alone.
    #[inline(always)]
    fn tuned_slice<Sources, R>(_: Sources, _: &mut [R]) -> bool {
        false
    }
}

impl<Body> Untuned for Body {}
