//! Every slice form of every standard builtin, callable on bytes.
//!
//! The loops are generic, so they are compiled where they are called. This crate holds the calls and
//! what drives them: it is always fully optimised, and the suites around it need not be.

mod calls;
mod column;
mod element;
mod trial;

pub use column::Column;
pub use element::Element;
pub use trial::{Batch, Fault, Trial, Workspace};

/// Takes each operand's elements, a single one for a scalar, and an output for each result.
type Loop = fn(&[&[u8]], &mut [&mut [u8]]);

/// The slice forms of one builtin, for one choice of types and of scalar operands.
#[derive(Clone, Copy)]
pub struct Kernel {
    /// The overload that gives the same result for each element. Its vectors stand for slices.
    /// A builtin of one whole vector has no slice form, so its scalar overloads are called in a loop.
    pub signature: &'static str,
    /// The positions of further operands that are passed as scalars.
    pub scalars: &'static [usize],
    /// `slice`.
    slice: Loop,
    /// `in_place`, which finds its first operand in the output.
    in_place: Option<Loop>,
}

impl Kernel {
    /// Runs `slice` on each operand's elements, a single one for a scalar. It uses up the list of outputs.
    pub fn call(&self, operands: &[&[u8]], outputs: &mut [&mut [u8]]) {
        (self.slice)(operands, outputs);
    }
}

/// Every kernel, or those that `BUILTINS_ONLY` named when this crate was built.
pub fn kernels() -> impl Iterator<Item = Kernel> {
    #[allow(unused_variables, unused_imports, reason = "every entry has the same frame")]
    static TABLE: &[&[Kernel]] = include!(concat!(env!("OUT_DIR"), "/table.rs"));
    TABLE.iter().copied().flatten().copied()
}
