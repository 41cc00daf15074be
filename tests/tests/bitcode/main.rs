//! `builtins-gen bitcode`: its modules link, run, and are as short as they should be.

mod counts;
mod errors;
mod folding;
mod kernels;
mod linking;
mod machine_code;
mod pointers;
mod running;
