//! OpenCL's builtins for scalars, vectors and slices.
#![no_std]

/// Each family's name and source text, which is how `builtins-gen` has the definitions.
#[doc(hidden)]
pub const __DEFINITIONS: &[(&str, &str)] = &[];
