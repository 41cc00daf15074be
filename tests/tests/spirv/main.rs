//! The SPIR-V libraries and the linker. The `devices` suite runs every overload of the libraries.

mod amd;
mod decorations;
mod examples;
mod families;
mod flow;
mod imports;
mod libraries;
mod malformed;
mod mappings;
mod modes;
mod pointers;
mod producers;
mod replace;
mod report;
mod reproducible;
mod running;
mod shaders;
mod stubs;
mod support;
