//! Oracles, and what the suites share.

pub mod bitcode;
pub mod device;
pub mod mlir;

use builtins_core::overload::Overload;
use builtins_gen::{Library, internal};
pub use builtins_oracle as oracle;
pub use builtins_tools as tools;

/// Every standard overload, or those of the builtins and families that `BUILTINS_ONLY` names.
pub fn overloads() -> Vec<Overload> {
    oracle::selected(internal::definitions(&Library::standard()))
}
