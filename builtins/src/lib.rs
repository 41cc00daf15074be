//! OpenCL's builtins for scalars, vectors and slices.
#![no_std]

mod defs;

pub use defs::*;
