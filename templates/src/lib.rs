//! The [tera](https://keats.github.io/tera/) frames of `builtins-gen`'s text outputs.
//!
//! This crate is internal: its interface changes between releases. A frame holds what surrounds the
//! functions; `builtins-gen` prints the functions themselves.

#![no_std]

/// The pieces that frames include, and their names there.
pub const INCLUDES: [(&str, &str); 5] = [
    ("c_platforms", include_str!("../frames/c_platforms.tera")),
    ("entries", include_str!("../frames/entries.tera")),
    ("opencl_barriers", include_str!("../frames/opencl_barriers.tera")),
    ("opencl_extensions", include_str!("../frames/opencl_extensions.tera")),
    ("opencl_generic", include_str!("../frames/opencl_generic.tera")),
];
/// `opencl/builtins.h`.
pub const OPENCL_HEADER: &str = include_str!("../frames/builtins.h.tera");
/// `opencl/builtins_FAMILY.h`.
pub const OPENCL_FAMILY: &str = include_str!("../frames/builtins_family.h.tera");
/// `opencl/builtins_std.h`.
pub const OPENCL_STANDARD_NAMES: &str = include_str!("../frames/builtins_std.h.tera");
/// `opencl/builtins_decl.h`.
pub const OPENCL_PROTOTYPES: &str = include_str!("../frames/builtins_decl.h.tera");
/// `opencl/builtins.cl`, and the source of LLVM bitcode.
pub const OPENCL_DEFINITIONS: &str = include_str!("../frames/builtins.cl.tera");
/// `c/builtins.h`.
pub const C_HEADER: &str = include_str!("../frames/c_builtins.h.tera");
/// `glsl/builtins.glsl`.
pub const GLSL: &str = include_str!("../frames/builtins.glsl.tera");
/// `mlir/builtins.mlir`.
pub const MLIR: &str = include_str!("../frames/builtins.mlir.tera");
/// `cmake/builtins-config.cmake`.
pub const CMAKE_CONFIG: &str = include_str!("../frames/builtins-config.cmake.tera");
/// `cmake/builtins-config-version.cmake`.
pub const CMAKE_VERSION: &str = include_str!("../frames/builtins-config-version.cmake.tera");
/// `pkgconfig/builtins.pc`.
pub const PKG_CONFIG: &str = include_str!("../frames/builtins.pc.tera");
/// This project's `docs/reference.md`.
pub const REFERENCE: &str = include_str!("../frames/reference.md.tera");
