//! LLVM bitcode: the OpenCL C definitions, compiled by the user's own clang.

mod clang;
mod convert;
mod instructions;

use std::path::PathBuf;

use builtins_core::expand::{Lowering, Machine, Tier};
use builtins_core::ir::Function;
use builtins_core::overload::Overload;
use clang::{Architecture, Clang, OLDEST_WITH_INSTRUCTIONS};
use instructions::ClangInstructions;

use crate::backend::opencl::{self, Instructions};
use crate::job::Job;
use crate::options::spelling;
use crate::{Error, Feature, Library, Options, Profile};

/// The machine that [`Library::bitcode`] compiles for, and the clang that it compiles with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BitcodeOptions {
    /// As clang's `--target`: `amdgcn-amd-amdhsa`, `nvptx64-nvidia-cuda`, `spir64`, `x86_64-linux-gnu`.
    pub triple: String,
    /// A processor, such as `gfx1100`, `sm_80` or `x86-64-v3`. `None` means the triple's baseline.
    pub cpu: Option<String>,
    /// `None` means `clang` on the `PATH`, or else the newest `clang-N` there.
    pub clang: Option<PathBuf>,
}

impl BitcodeOptions {
    /// For the baseline processor of `triple`, with the clang on the `PATH`.
    pub fn new(triple: impl Into<String>) -> BitcodeOptions {
        BitcodeOptions { triple: triple.into(), cpu: None, clang: None }
    }
}

impl Library {
    /// One LLVM bitcode module that defines the overloads that `options` selects. Its `targets` are not read.
    ///
    /// An empty prefix gives the standard names, for a module that stands in front of libclc.
    ///
    /// ```no_run
    /// use builtins_gen::{BitcodeOptions, Library, Options};
    ///
    /// let mut machine = BitcodeOptions::new("amdgcn-amd-amdhsa");
    /// machine.cpu = Some("gfx1100".to_owned());
    /// let module = Library::standard().bitcode(&Options::default(), &machine)?;
    /// std::fs::write("builtins.bc", module)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The options name something unknown, there is no clang, it is too old for the native profile,
    /// or it does not know the triple or the processor.
    pub fn bitcode(&self, options: &Options, machine: &BitcodeOptions) -> Result<Vec<u8>, Error> {
        if let Some((feature, reason)) =
            options.features.iter().find_map(|it| Some((it, it.why_only_shaders()?)))
        {
            let message = format!("the feature `{}` does not apply to bitcode: {reason}", spelling(feature));
            return Err(Error::arguments(message).hint((*feature == Feature::AmdTrinary).then(|| {
                "for amdgcn, `--profile native` alone uses the hardware's instructions".to_owned()
            })));
        }
        let job = Job::new(self, options)?;
        if job.opencl_overloads().is_empty() {
            return Err(Error::arguments("nothing is selected that OpenCL has the types for"));
        }
        let architecture = Architecture::of(&machine.triple)?;
        let native = options.profile == Profile::Native;
        if native && architecture == Architecture::Spir && options.prefix.is_empty() {
            let reason = "its instructions are the standard functions, which would then call themselves";
            return Err(Error::arguments(format!("the native profile for SPIR needs a prefix: {reason}"))
                .hint("keep the prefix, or use `--profile exact`".to_owned()));
        }
        bitcode_of(&job, machine)
    }
}

/// The module that defines the overloads of `job`.
pub fn bitcode_of(job: &Job, machine: &BitcodeOptions) -> Result<Vec<u8>, Error> {
    let (architecture, profile) = (Architecture::of(&machine.triple)?, job.options.profile);
    let clang = Clang::new(machine, architecture, job.tier())?;
    let is_plain =
        profile != Profile::Native && !has_exact_instructions(&clang, architecture, job.has(Feature::Ieee));
    let has_builtin = |name: &str| clang.has_builtin(name);
    let instructions = ClangInstructions::new(architecture, is_plain, &has_builtin);
    let definitions = opencl::freestanding(job, &instructions)?;
    clang.compile(&(instructions.into_declarations() + &definitions))
}

/// Whether the exact profile takes its mappings here.
fn has_exact_instructions(clang: &Clang, architecture: Architecture, ieee: bool) -> bool {
    match architecture {
        // Its instructions are the standard functions, which the module may stand in for.
        Architecture::Spir => false,
        // Before x86-64-v3, LLVM calls the C library for many of them.
        Architecture::X86 if !ieee && !clang.finds_true("defined(__F16C__)") => false,
        _ => clang.finds_true(&format!("__clang_major__ >= {OLDEST_WITH_INSTRUCTIONS}")),
    }
}

/// The IR that the native profile prints for x86-64, which says where its results may deviate.
pub fn native_x86_function(overload: &Overload) -> Function {
    let instructions = ClangInstructions::new(Architecture::X86, false, &|_| false);
    let machine = Machine {
        tier: Tier::Native,
        sets: instructions.sets(),
        accepts: &|instruction, operands, result| instructions.accepts(instruction, operands, result),
    };
    overload.expand(&Lowering { machine: Some(machine), char_bool_vectors: true })
}

/// The IR that is printed for `triple`, on a processor that has all of its architecture's builtins or none.
pub fn bitcode_function(
    triple: &str,
    has_builtins: bool,
    job: &Job,
    overload: &Overload,
) -> Result<Function, Error> {
    let has_builtin = |_: &str| has_builtins;
    let architecture = Architecture::of(triple)?;
    let is_plain = architecture == Architecture::Spir && job.options.profile == Profile::Exact;
    let instructions = ClangInstructions::new(architecture, is_plain, &has_builtin);
    let accepts =
        |instruction: &_, operands: &[_], result| instructions.accepts(instruction, operands, result);
    Ok(overload
        .expand(&Lowering { machine: job.machine(instructions.sets(), &accepts), char_bool_vectors: true }))
}
