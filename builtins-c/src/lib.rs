//! The C interface to `builtins-gen`, which `include/builtins_c.h` declares. It has no interface for Rust.
//!
//! The comments on the exported items are the header's.
#![allow(clippy::missing_safety_doc, reason = "the header states the rules for pointers once")]

mod boundary;
mod fold;
mod output;

use std::ffi::c_char;

use boundary::{Status, creating, free, reference, text, texts};

/// Rises when a release adds to this header. No release removes or changes anything in it.
pub const BUILTINS_INTERFACE_VERSION: u32 = 1;

/// A set of builtins.
pub struct Library {
    builtins: builtins_gen::Library,
    warnings: std::ffi::CString,
}

impl Library {
    fn new(builtins: builtins_gen::Library) -> Box<Library> {
        Box::new(Library { warnings: boundary::c_string(&builtins.warnings().join("\n")), builtins })
    }
}

/// The `BUILTINS_INTERFACE_VERSION` of the library that is running, which must be at least the header's.
#[unsafe(no_mangle)]
pub extern "C" fn builtins_interface_version() -> u32 {
    BUILTINS_INTERFACE_VERSION
}

/// The release, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn builtins_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The standard builtins, and the definitions in the list of files `paths`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn builtins_library_new(
    paths: *const *const c_char,
    library: *mut *mut Library,
) -> Status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        creating(library, || {
            Ok(Library::new(builtins_gen::internal::unshared_standard().with_files(texts(paths, "paths")?)?))
        })
    }
}

/// The builtins of `base`, and the definitions in `source`. `name` stands for that text in messages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn builtins_library_with_source(
    base: *const Library,
    name: *const c_char,
    source: *const c_char,
    library: *mut *mut Library,
) -> Status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        creating(library, || {
            let base = &reference(base, "base")?.builtins;
            Ok(Library::new(base.with_source(text(name, "name")?, text(source, "source")?)?))
        })
    }
}

/// The warnings about the library's definitions, or "". The text lives as long as the library.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn builtins_library_warnings(library: *const Library) -> *const c_char {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { library.as_ref() }.map_or(c"", |it| &it.warnings).as_ptr()
}

/// Frees a library. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn builtins_library_free(library: *mut Library) {
    // SAFETY: it is null, or was made by one of the functions above.
    unsafe { free(library) }
}
