//! Device libraries from the definitions of the `builtins` crate, and from your own.
//!
//! Everything starts from a [`Library`]. It can [generate](Library::generate) OpenCL C, SPIR-V, GLSL,
//! MLIR and C, [link](Library::link) builtins into a SPIR-V module, compile [bitcode](Library::bitcode), and
//! [fold constants](Library::eval). The `builtins-gen` command does the same from a shell.
//!
//! The default feature, `command`, is for that command alone. With `default-features = false` a build script
//! compiles no code for OpenCL or Vulkan drivers.
//!
//! ```
//! use builtins_gen::{Library, Options, Target};
//!
//! let definition = "#[builtin] pub fn saturate<T: Float>(x: T) -> T { clamp(x, T::ZERO, T::ONE) }";
//! let library = Library::standard().with_source("defs.rs", definition)?;
//! assert_eq!(library.eval("saturate", &["float:nan".parse()?])?.to_string(), "0x00000000 0");
//!
//! let mut options = Options::default();
//! options.targets = vec![Target::OpenCl];
//! options.only = vec!["saturate".into()];
//! let output = library.generate(&options)?;
//! let header = String::from_utf8_lossy(output.file("opencl/builtins.h").unwrap());
//! assert!(header.contains("float4 bi_saturate(float4 x)"));
//! # Ok::<(), builtins_gen::Error>(())
//! ```

mod backend;
mod bitcode;
mod describe;
#[cfg(feature = "command")]
mod device;
mod diagnostics;
mod error;
mod eval;
mod files;
mod flags;
mod folder;
#[cfg(feature = "command")]
mod inputs;
mod job;
mod library;
mod link;
mod literal;
mod manifest;
mod options;
mod output;
#[cfg(feature = "command")]
mod reference;
mod select;
mod symbol;
mod used_by;
mod value;

pub use bitcode::BitcodeOptions;
pub use error::Error;
pub use library::Library;
pub use link::{FloatMode, Left, LinkOptions, Linked, NeededMode, Replaced, Supplied, Unresolved};
pub use options::{Feature, Options, Profile, Symbols, Target};
pub use output::{Difference, Output};
pub use value::{ScalarType, Value};

/// What the command and this project's suites need besides. It changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::backend::pointers;
    pub use crate::backend::vocabulary::instruction_names;
    pub use crate::bitcode::{bitcode_function, bitcode_of, native_x86_function};
    pub use crate::files::{Destination, STANDARD_STREAM, read_at_most, replace_file};
    pub use crate::job::Job;
    pub use crate::library::{standard_sources, unshared_standard};
    pub use crate::link::LARGEST_MODULE_BYTES;
    #[cfg(feature = "command")]
    pub use crate::reference::reference;
    pub use crate::select::EVERYTHING;
    pub use crate::symbol::{flat, mangled};

    /// The runners, and the harness on top of them.
    #[cfg(feature = "command")]
    pub mod device {
        pub use crate::device::*;
    }

    /// Arguments to test an overload with.
    #[cfg(feature = "command")]
    pub mod inputs {
        pub use crate::inputs::{KnownCase, Random, cases, hard_cases, known_cases, thorough_cases};
    }

    /// The flags of `generate` and `link`.
    pub mod flags {
        pub use crate::flags::*;
    }

    /// What `list` says of an overload.
    pub mod describe {
        pub use crate::describe::*;
    }

    /// The SMT-LIB back end.
    pub mod smt {
        pub use crate::backend::smt::*;
    }

    /// The IR that `target` prints for an overload.
    pub fn target_function(
        target: crate::Target,
        job: &Job,
        overload: &builtins_core::overload::Overload,
    ) -> Result<builtins_core::ir::Function, crate::Error> {
        target.expand(job, overload)
    }

    /// The overload that `eval` would run, or its error.
    pub fn overload(
        library: &crate::Library,
        name: &str,
        params: &[&str],
    ) -> Result<builtins_core::overload::Overload, crate::Error> {
        library.overload(
            name,
            &params.iter().map(|ty| crate::value::type_named(ty)).collect::<Result<Vec<_>, _>>()?,
        )
    }

    /// A value that displays as `eval` prints it.
    pub fn public_value(value: builtins_core::Value) -> crate::Value {
        crate::Value(value)
    }

    /// The definitions behind a library.
    pub fn definitions(library: &crate::Library) -> &builtins_core::library::Library {
        &library.definitions
    }

    /// A library of these definitions alone.
    pub fn library_of(definitions: builtins_core::library::Library) -> crate::Library {
        crate::Library { definitions, files: Vec::new() }
    }
}
