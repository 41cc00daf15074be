//! Rust compiles these modules for the host, and `builtins-gen --defs src/lib.rs` follows the same lines.

pub mod fp8;
pub mod hash;
pub mod srgb;
pub mod words;
