//! Building bitcode libraries, and OpenCL C that calls them.

pub mod counts;
pub mod everyday;
pub mod losses;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::Command;

use builtins_core::Type;
use builtins_core::expand::Lowering;
use builtins_core::overload::Overload;
use builtins_gen::{BitcodeOptions, Feature, Library, Options, Profile, internal};

use crate::tools;

/// What a library or a kernel is compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Machine {
    /// clang's `--target`.
    pub triple: &'static str,
    /// The processor, or nothing for the baseline.
    pub cpu: Option<&'static str>,
}

const fn amd(cpu: &'static str) -> Machine {
    Machine { triple: "amdgcn-amd-amdhsa", cpu: Some(cpu) }
}

/// AMD's Vega.
pub const GFX900: Machine = amd("gfx900");
/// AMD's RDNA 2.
pub const GFX1030: Machine = amd("gfx1030");
/// AMD's RDNA 3.
pub const GFX1100: Machine = amd("gfx1100");
/// NVIDIA's Ampere.
pub const SM_80: Machine = Machine { triple: "nvptx64-nvidia-cuda", cpu: Some("sm_80") };
/// Any x86-64.
pub const X86_64: Machine = Machine { triple: "x86_64-linux-gnu", cpu: None };

impl Machine {
    /// The processor, or else the triple.
    pub fn name(self) -> &'static str {
        self.cpu.unwrap_or(self.triple)
    }

    /// Whether this is one of AMD's GPUs.
    pub fn is_amd(self) -> bool {
        self.triple.starts_with("amdgcn")
    }

    /// Writes the standard library's bitcode into `folder`, through clang 22.
    pub fn library(self, options: &Options, folder: &Path) -> PathBuf {
        self.write(Library::standard().bitcode(options, &self.target()), options, folder)
    }

    /// As [`Machine::library`], with these overloads alone.
    pub fn library_of(self, overloads: &[Overload], options: &Options, folder: &Path) -> PathBuf {
        let job = internal::Job { options, overloads: overloads.to_vec() };
        self.write(internal::bitcode_of(&job, &self.target()), options, folder)
    }

    fn target(self) -> BitcodeOptions {
        let mut target = BitcodeOptions::new(self.triple);
        (target.cpu, target.clang) = (self.cpu.map(str::to_owned), Some(tools::CLANG.path()));
        target
    }

    fn write(self, module: Result<Vec<u8>, impl Display>, options: &Options, folder: &Path) -> PathBuf {
        let module = module.unwrap_or_else(|error| panic!("{error}"));
        let path = folder.join(format!(
            "{}-{:?}-{}{}.bc",
            self.name(),
            options.profile,
            options.prefix,
            options.features.len()
        ));
        std::fs::write(&path, module).expect("a writable folder");
        path
    }

    /// libclc's bitcode for this GPU.
    pub fn libclc(self) -> PathBuf {
        tools::LIBCLC.path().join(if self.is_amd() { "amdgcn-amd-amdhsa.bc" } else { "nvptx64--.bc" })
    }

    /// clang 22 as a user runs it on a kernel, with these libraries in this order.
    pub fn clang(self, libraries: &[&Path]) -> Command {
        let mut clang = tools::CLANG.command();
        clang.arg(format!("--target={}", self.triple));
        clang.args(self.cpu.map(|cpu| format!("{}={cpu}", if self.is_amd() { "-mcpu" } else { "-march" })));
        clang.args(["-cl-std=CL1.2", "-fno-builtin", "-nogpulib", "-w", "-Xclang", "-cl-ext=+cl_khr_fp16"]);
        if self.triple.starts_with("nvptx") {
            clang.args(["-Xclang", "-target-feature", "-Xclang", "+ptx78"]);
        }
        for library in libraries {
            clang.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]).arg(library);
        }
        clang
    }
}

/// The options for a library of the builtins that `BUILTINS_ONLY` names, or of all of them.
pub fn options(profile: Profile, prefix: &str) -> Options {
    let mut options = Options::default();
    let only = std::env::var(crate::oracle::ONLY_VARIABLE).unwrap_or_else(|_| "everything".to_owned());
    options.only = only.split(',').map(str::to_owned).collect();
    (options.profile, options.prefix) = (profile, prefix.to_owned());
    options
}

/// As [`options`], for the exact profile with `ieee`.
pub fn ieee_options(prefix: &str) -> Options {
    let mut options = options(Profile::Exact, prefix);
    options.features = vec![Feature::Ieee];
    options
}

/// The overloads in a library with these options.
pub fn exported(options: &Options) -> Vec<Overload> {
    let job = internal::Job::new(&Library::standard(), options).expect("valid options");
    job.opencl_overloads().into_iter().map(|(_, overload)| overload.clone()).collect()
}

/// The type that OpenCL C passes for `ty`.
pub fn passed_as(ty: Type) -> Type {
    Lowering { char_bool_vectors: true, ..Lowering::default() }.passed_as(ty)
}

/// An overload's symbol in a library with this prefix.
pub fn symbol(prefix: &str, overload: &Overload) -> String {
    internal::mangled(&format!("{prefix}{}", overload.name), overload.params.iter().copied().map(passed_as))
}

/// The symbols that a bitcode or object file has, as `llvm-nm` filters them by `which`.
pub fn symbols(file: &Path, which: &str) -> Vec<String> {
    let listed =
        tools::run(tools::LLVM_NM.command().args([which, "--extern-only", "--just-symbol-name"]).arg(file));
    listed.lines().map(str::to_owned).collect()
}

/// OpenCL C that declares each overload, and has `caller`'s function for each by position and prefixed name.
pub fn source(
    prefix: &str,
    overloads: &[Overload],
    caller: impl Fn(usize, &str, &Overload) -> String,
) -> String {
    let mut source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n".to_owned();
    for (index, overload) in overloads.iter().enumerate() {
        let name = format!("{prefix}{}", overload.name);
        let params = Vec::from_iter(overload.params.iter().map(|&ty| passed_as(ty).to_string())).join(", ");
        source +=
            &format!("__attribute__((overloadable)) {} {name}({params});\n", passed_as(overload.result));
        source += &caller(index, &name, overload);
    }
    source
}
