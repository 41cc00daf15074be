//! A kernel from clang, joined to the Kernel library by spirv-link.

use std::fs;

use builtins_core::Scalar;
use builtins_gen::internal::device::{Generated, kernel};
use builtins_gen::{Options, Target};

use crate::tools;

/// The batch's kernel with addresses of 32 or 64 `bits`, linked and validated. clang mangles the
/// imports itself, and spirv-link refuses one that the library does not export.
pub fn linked_kernel(library: &Generated<'_>, bits: u32) -> Vec<u8> {
    linked_kernel_of_version(library, bits, "1.2")
}

/// As [`linked_kernel`], in this `version` of OpenCL C.
pub(super) fn linked_kernel_of_version(library: &Generated<'_>, bits: u32, version: &str) -> Vec<u8> {
    let (overloads, options) = (library.overloads(), Options::default());
    let prototypes = Generated::new(Target::OpenCl, &options, overloads.to_vec()).unwrap();
    let source = kernel::source(&prototypes.text("opencl/builtins_decl.h"), overloads, &library.names());
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("kernel.cl"), source).unwrap();
    fs::write(folder.path().join("library.spv"), library.bytes(&format!("spirv/kernel{bits}.spv"))).unwrap();

    let mut clang = tools::CLANG.command();
    clang.arg(format!("--target=spirv{bits}v1.0")).args([
        &format!("-cl-std=CL{version}"),
        "-O1",
        "-c",
        "kernel.cl",
        "-o",
        "kernel.spv",
    ]);
    tools::run(clang.current_dir(&folder));
    let mut link = tools::SPIRV_LINK.command();
    link.args(["--target-env", "spv1.0", "kernel.spv", "library.spv", "-o", "linked.spv"]);
    tools::run(link.current_dir(&folder));

    let module = fs::read(folder.path().join("linked.spv")).unwrap();
    // spirv-val's OpenCL environments do not know cl_khr_fp16.
    let has_half = overloads.iter().flat_map(|overload| overload.types()).any(|ty| ty.scalar == Scalar::F16);
    super::validate(&module, if has_half { "spv1.0" } else { "opencl2.0" });
    module
}
