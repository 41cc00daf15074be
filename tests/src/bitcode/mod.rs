//! Building bitcode libraries, and OpenCL C that calls them.

pub mod assembly;
pub mod counts;
pub mod everyday;
pub mod kernels;
pub mod losses;
pub mod targets;
pub mod transcendental;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::Command;

use builtins_core::expand::Lowering;
use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type};
use builtins_gen::internal::pointers::{self, Form, Parameter, Space};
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
        let job = internal::Job::of(options, overloads.to_vec());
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
    options.only = crate::only(&only);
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

/// An overload's symbol in a library with this prefix. Its pointers, if any, are to global memory.
pub fn symbol(prefix: &str, overload: &Overload) -> String {
    let lowering = Lowering { char_bool_vectors: true, ..Lowering::default() };
    Form::new(overload, Space::Global).mangled(&format!("{prefix}{}", overload.name), &lowering, Scalar::U64)
}

/// The type of each parameter, as any version of OpenCL C can spell it.
pub fn parameter_types(form: &Form) -> Vec<String> {
    let spelled = |param: &Parameter| match *param {
        Parameter::Value(ty) => passed_as(ty).to_string(),
        Parameter::Offset => "size_t".to_owned(),
        Parameter::Pointer { space, to, is_const } => {
            format!(
                "{}__attribute__((opencl_{})) {} *",
                if is_const { "const " } else { "" },
                space.name(),
                passed_as(to)
            )
        }
    };
    form.params.iter().map(spelled).collect()
}

/// The type that it returns.
pub fn result_type(form: &Form) -> String {
    form.result.map_or("void".to_owned(), |ty| passed_as(ty).to_string())
}

/// What loads and stores are called with.
pub const OFFSET: usize = 2;
/// The size of OpenCL's largest type, and so the distance between the pointers of a call.
pub const LARGEST: usize = 128;

/// A call of one form on these values. Its first pointer is `bytes`, and each other is [`LARGEST`] further.
pub fn call_of(name: &str, form: &Form, values: &[String], bytes: &str) -> String {
    let (mut values, mut starts) = (values.iter().cloned(), (0..).step_by(LARGEST));
    let argument = |(param, ty): (&Parameter, String)| match param {
        Parameter::Value(_) => values.next(),
        Parameter::Offset => Some(format!("({ty}){OFFSET}")),
        Parameter::Pointer { .. } => starts.next().map(|start| format!("({ty})({bytes} + {start})")),
    };
    let args = Vec::from_iter(form.params.iter().zip(parameter_types(form)).filter_map(argument));
    format!("{name}({})", args.join(", "))
}

/// A statement that calls an overload, with its results and pointers from the `global uchar *` `data` on.
pub fn call_on(name: &str, overload: &Overload, values: &[String], data: &str) -> String {
    let form = Form::new(overload, Space::Global);
    let call = call_of(name, &form, values, &format!("{data} + {LARGEST}"));
    match form.result {
        Some(_) => format!("*(global {} *)({data}) = {call};", result_type(&form)),
        None => format!("{call};"),
    }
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
        for form in pointers::forms(overload) {
            let (result, params) = (result_type(&form), parameter_types(&form).join(", "));
            source += &format!("__attribute__((overloadable)) {result} {name}({params});\n");
        }
        source += &caller(index, &name, overload);
    }
    source
}
