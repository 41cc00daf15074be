//! Each way in which definitions are lowered with exact mappings.

use std::fmt;

use builtins_core::Scalar;
use builtins_core::expand::{Accepts, Lowering, Machine, Tier};
use builtins_core::ir::Function;
use builtins_core::overload::Overload;
use builtins_core::syntax::InstructionSet::{self, *};
use builtins_gen::internal::{self, Job, pointers::Memory};
use builtins_gen::{Feature, Options};

use crate::proofs::meaning::Platform;

#[derive(Clone, Copy)]
enum Output {
    /// For a triple, on a processor that has all of its architecture's builtins or none.
    Bitcode(&'static str, bool),
    Generated(builtins_gen::Target),
    /// With an empty prefix.
    UnderStandardNames(builtins_gen::Target),
    Macro,
}

/// A back end, and the specifications that its output is run by.
pub(super) struct Target {
    pub(super) name: &'static str,
    pub(super) platform: Platform,
    output: Output,
    sets: &'static [InstructionSet],
}

const fn target(
    name: &'static str,
    platform: Platform,
    output: Output,
    sets: &'static [InstructionSet],
) -> Target {
    Target { name, platform, output, sets }
}

pub(super) static TARGETS: [Target; 13] = {
    use Output::*;
    use builtins_gen::Target as Of;
    [
        target("amdgcn", Platform::Llvm, Bitcode("amdgcn", true), &[Amdgcn, Clang]),
        target("amdgcn, no builtins", Platform::Llvm, Bitcode("amdgcn", false), &[Amdgcn, Clang]),
        target("nvptx64", Platform::Nvptx, Bitcode("nvptx64", true), &[Nvptx, Clang]),
        target("nvptx64, no builtins", Platform::Nvptx, Bitcode("nvptx64", false), &[Nvptx, Clang]),
        target("x86_64", Platform::Llvm, Bitcode("x86_64", true), &[Clang]),
        target("spir64", Platform::OpenCl, Bitcode("spir64", true), &[]),
        target("opencl", Platform::OpenCl, Generated(Of::OpenCl), &[OpenCl]),
        target("spirv-kernel", Platform::OpenCl, Generated(Of::SpirvKernel), &[OpenClStd, Spirv]),
        target("spirv-kernel, no prefix", Platform::OpenCl, UnderStandardNames(Of::SpirvKernel), &[]),
        target("spirv-vulkan", Platform::Vulkan, Generated(Of::SpirvVulkan), &[GlslStd, Spirv]),
        target("glsl", Platform::Vulkan, Generated(Of::Glsl), &[Glsl]),
        target("mlir", Platform::Llvm, Generated(Of::Mlir), &[Mlir]),
        target("host", Platform::Rust, Macro, &[Host]),
    ]
};

/// A target, with or without the feature `ieee`.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub(super) target: &'static Target,
    pub(super) ieee: bool,
}

impl Setting {
    /// The host always has `ieee`.
    pub(super) fn all() -> impl Iterator<Item = Setting> {
        let settings = TARGETS.iter().flat_map(|target| [false, true].map(|ieee| Setting { target, ieee }));
        settings.filter(|setting| setting.ieee || !matches!(setting.target.output, Output::Macro))
    }

    pub(super) fn is(self, other: Setting) -> bool {
        std::ptr::eq(self.target, other.target) && self.ieee == other.ieee
    }

    pub(super) fn exports(self, overload: &Overload) -> bool {
        let has_bfloat =
            matches!(self.target.output, Output::Macro | Output::Generated(builtins_gen::Target::Mlir));
        let has_memory = match self.target.output {
            Output::Generated(target) | Output::UnderStandardNames(target) => target.has_memory(),
            Output::Bitcode(..) => true,
            Output::Macro => false,
        };
        (has_bfloat || overload.types().all(|ty| ty.scalar != Scalar::BF16))
            && (has_memory || Memory::of(overload).is_none())
    }

    /// This target's sets, where the instructions are those that `accepts` allows.
    pub(super) fn machine(self, accepts: Accepts<'_>) -> Option<Machine<'_>> {
        Some(Machine {
            sets: self.target.sets,
            accepts,
            tier: if self.ieee { Tier::Ieee } else { Tier::Exact },
        })
    }

    /// The IR that the back end itself prints.
    pub(super) fn lower(self, overload: &Overload) -> Result<Function, builtins_gen::Error> {
        let mut options = Options::default();
        options.features.extend(self.ieee.then_some(Feature::Ieee));
        if matches!(self.target.output, Output::UnderStandardNames(_)) {
            options.prefix.clear();
        }
        let job = Job::of(&options, Vec::new());
        match self.target.output {
            Output::Bitcode(triple, has_builtins) => {
                internal::bitcode_function(triple, has_builtins, &job, overload)
            }
            Output::Generated(target) | Output::UnderStandardNames(target) => {
                internal::target_function(target, &job, overload)
            }
            Output::Macro => {
                Ok(overload
                    .expand(&Lowering { machine: self.machine(&|_, _, _| true), ..Lowering::default() }))
            }
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.target.name, if self.ieee { " with ieee" } else { "" })
    }
}
