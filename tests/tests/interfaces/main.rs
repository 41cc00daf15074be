//! The ways into other software: Mesa, C and its dialects, WGSL and Metal, and other crates' vectors.

mod c_for_gpus;
mod c_header;
mod crates;
mod mesa;
mod web;
