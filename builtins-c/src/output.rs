//! Linking and generating. Both take the command's flags, so a new option adds nothing to the header.

use std::ffi::{CString, c_char, c_void};

use builtins_gen::internal::{LARGEST_MODULE_BYTES, flags};

use crate::Library;
use crate::boundary::{Status, bad_argument, c_string, check, creating, free, reference, texts};

/// One file, in memory.
#[repr(C)]
pub struct File {
    /// Under the output folder, such as "opencl/builtins.h".
    pub path: *const c_char,
    /// Its content, aligned for 32-bit words. A zero byte follows it.
    pub data: *const c_void,
    /// In bytes, without that zero.
    pub size: usize,
}

/// What linking or generating gives. All that it points to lives until it is freed. Later releases may add members
/// at its end.
#[repr(C)]
pub struct Output {
    /// The linked module alone, or the generated files.
    pub files: *const File,
    /// How many there are.
    pub file_count: usize,
    /// The linker's report, or the generator's warnings, a line for each entry.
    pub report: *const c_char,
    /// How many of a module's imports and stubs are as they were.
    pub unresolved_count: usize,
}

/// An output, and what it points to.
#[repr(C)]
struct Owner {
    output: Output,
    files: Vec<File>,
    contents: Vec<(CString, Vec<u32>)>,
    report: CString,
}

impl Owner {
    fn new<'a>(
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
        report: &str,
        unresolved_count: usize,
    ) -> Box<Owner> {
        let (mut contents, mut described) = (Vec::new(), Vec::new());
        for (path, bytes) in files {
            let (whole, rest) = bytes.as_chunks();
            let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
            let (path, words) =
                (c_string(path), Vec::from_iter(whole.iter().copied().chain([last]).map(u32::from_ne_bytes)));
            described.push(File { path: path.as_ptr(), data: words.as_ptr().cast(), size: bytes.len() });
            contents.push((path, words));
        }
        let report = c_string(report);
        let output = Output {
            files: described.as_ptr(),
            file_count: described.len(),
            report: report.as_ptr(),
            unresolved_count,
        };
        Box::new(Owner { output, files: described, contents, report })
    }
}

/// Writes the builtins that a SPIR-V module of `size` bytes uses into a copy of it.
///
/// `flags` lists those of `builtins-gen link`, but for its files and `--defs`: "--reproducible", "--only", "fmin".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn builtins_link(
    library: *const Library,
    module: *const c_void,
    size: usize,
    flags: *const *const c_char,
    output: *mut *mut Output,
) -> Status {
    // SAFETY: the caller follows the header's rules for pointers. An owner starts with its output.
    unsafe {
        creating(output.cast(), || {
            check(module.cast::<u8>(), "module")?;
            if size > LARGEST_MODULE_BYTES {
                return Err(bad_argument(format!("a module may have {} MiB", LARGEST_MODULE_BYTES >> 20)));
            }
            let options = flags::parse::<flags::Link>(texts(flags, "flags")?)?.options();
            let module = std::slice::from_raw_parts(module.cast(), size);
            let linked = reference(library, "library")?.builtins.link(module, &options)?;
            Ok(Owner::new([("linked.spv", &linked.bytes[..])], &linked.to_string(), linked.unresolved.len()))
        })
    }
}

/// Generates device libraries and their manifest, and writes nothing to the disk.
///
/// `flags` lists those of `builtins-gen generate`, but for `--out`, `--check`, `--force` and `--defs`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn builtins_generate(
    library: *const Library,
    flags: *const *const c_char,
    output: *mut *mut Output,
) -> Status {
    // SAFETY: the caller follows the header's rules for pointers. An owner starts with its output.
    unsafe {
        creating(output.cast(), || {
            let options = flags::parse::<flags::Generate>(texts(flags, "flags")?)?.options();
            let generated = reference(library, "library")?.builtins.generate(&options)?;
            let warnings = String::from_iter(generated.warnings().iter().flat_map(|warning| [warning, "\n"]));
            Ok(Owner::new(generated.files(), &warnings, 0))
        })
    }
}

/// Frees an output. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn builtins_output_free(output: *mut Output) {
    // SAFETY: it is null, or the start of an owner.
    unsafe { free(output.cast::<Owner>()) }
}
