//! Device libraries from the definitions of the `builtins` crate, and from your own.

mod bitcode;
mod device;
mod diagnostics;
mod error;
mod eval;
mod inputs;
mod job;
mod library;
mod link;
mod manifest;
mod options;
mod output;
mod reference;
mod select;
mod symbol;
mod target;
mod value;

pub use bitcode::BitcodeOptions;
pub use error::Error;
pub use library::Library;
pub use link::{LinkOptions, Linked, Replaced, Supplied, Unresolved};
pub use options::{Feature, Options, Profile, Symbols, Target};
pub use output::{Difference, Output};
pub use value::{ScalarType, Value};

/// What the command and this project's suites need besides. It changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::bitcode::native_x86_function;
    pub use crate::job::Job;
    pub use crate::library::standard_sources;
    pub use crate::link::LARGEST_MODULE_BYTES;
    pub use crate::output::replace_file;
    pub use crate::reference::reference;
    pub use crate::symbol::{flat, mangled};

    /// The runners, and the harness on top of them.
    pub mod device {
        pub use crate::device::*;
    }

    /// Arguments to test an overload with.
    pub mod inputs {
        pub use crate::inputs::{KnownCase, cases, known_cases, thorough_cases};
    }

    /// The definitions behind a library.
    pub fn definitions(library: &crate::Library) -> &builtins_core::library::Library {
        &library.definitions
    }

    /// A library of these definitions alone.
    pub fn library_of(definitions: builtins_core::library::Library) -> crate::Library {
        crate::Library { definitions }
    }
}
