//! The definitions, a file per family.

// Declared outside the macro, where rustfmt finds them.
mod common;
mod convert;
pub(crate) mod encoding;
mod integer;
mod logical;
mod math;
mod relational;
mod shuffle;
mod trinary;

macro_rules! families {
    ($($family:ident)*) => {
        /// Every builtin. It is a module of its own because some share their family's name.
        #[allow(unused_imports, reason = "a file may hold only helpers")]
        pub(crate) mod exports {
            $(pub use super::$family::*;)*
        }

        /// Each family's name and source text, which is how `builtins-gen` has the definitions.
        #[doc(hidden)]
        pub const __DEFINITIONS: &[(&str, &str)] =
            &[$((stringify!($family), include_str!(concat!(stringify!($family), ".rs"))),)*];
    };
}

families!(relational common integer math trinary logical convert shuffle encoding);
