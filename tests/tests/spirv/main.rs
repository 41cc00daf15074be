//! The SPIR-V libraries and the linker. The `devices` suite runs every overload of the libraries.

mod amd;
mod examples;
mod imports;
mod libraries;
mod malformed;
mod mappings;
mod producers;
mod replace;
mod stubs;
mod support;
