//! The definition language behind `builtins` and `builtins-gen`.
//!
//! This crate is internal: its interface changes between releases. Use those two crates instead.
//!
//! | Stage | Module | Gives |
//! |---|---|---|
//! | Parse | [`parse`] | A [`syntax::Definition`], which the attribute macro prints as Rust |
//! | Check | `check` | Scalar IR for each type that a definition covers |
//! | Resolve | `library` | Files of definitions, with each call and constant bound and each definition checked |
//! | Expand | `overload`, `expand` | An `ir::Function` for each type, width and scalar-argument form |
//! | Run | `ir::Interpreter` | The bits that every back end must reproduce |
//!
//! Each of `check`, `library`, `overload` and `expand` imports only those before it.

pub mod float;
pub mod limits;
pub mod parse;
pub mod suggest;
pub mod syntax;
mod types;

pub use types::{Scalar, Type, WIDTHS};

#[cfg(feature = "library")]
mod check;
#[cfg(feature = "library")]
pub mod expand;
#[cfg(feature = "library")]
pub mod ir;
#[cfg(feature = "library")]
pub mod library;
#[cfg(feature = "library")]
pub mod overload;
#[cfg(feature = "library")]
pub mod source;
#[cfg(feature = "library")]
mod value;

#[cfg(feature = "library")]
pub use value::Value;
