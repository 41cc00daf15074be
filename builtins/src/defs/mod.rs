//! The definitions. A family is a file or a folder, and one `mod` line here, which `build.rs` reads.

/// Says what is true of a whole family. Only the generator reads it.
macro_rules! family {
    ($($option:tt)*) => {};
}

// The crate exports the builtins behind each plain `mod`.
// The outputs have the families in this order. The blank lines keep rustfmt from sorting them.

mod relational;

mod common;

mod integer;

mod math;

mod trinary;

mod logical;

mod convert;

mod shuffle;

#[cfg(test)]
#[allow(dead_code, reason = "only devices have it, so rustc checks it only with the tests")]
pub(crate) mod memory;

mod arithmetic;

mod geometric;

mod transcendental;

mod approximate;

#[cfg(test)]
#[allow(dead_code, reason = "only the linker has it, so rustc checks it only with the tests")]
pub(crate) mod shader;

pub mod language;

pub(crate) mod encoding;

pub(crate) mod host;

/// The crate's prelude, with the attribute that is quicker to build.
pub(crate) mod prelude {
    pub(crate) use builtins_macros::standard_builtin as builtin;

    pub(crate) use crate::prelude::*;
}

/// Every builtin. It is a module of its own because some share their family's name.
#[allow(unused_imports, reason = "a file may hold only helpers")]
pub(crate) mod exports {
    include!(concat!(env!("OUT_DIR"), "/exports.rs"));

    pub use super::language::unlikely;
}

/// Each file's family, path in this crate and text, which is how `builtins-gen` has the definitions.
#[doc(hidden)]
pub const __DEFINITIONS: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/texts.rs"));
