//! What to generate.

use std::path::PathBuf;

use builtins_core::expand::Tier;
use clap::ValueEnum;
use serde::Serialize;

/// What [`Library::generate`](crate::Library::generate) writes. Start from the default and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Empty means every target that has the requested features, but for [`Target::Mesa`] and [`Target::C`].
    pub targets: Vec<Target>,
    /// Names of builtins or families, or `everything`. Empty means every family that is not on request; for
    /// those two targets and with `used_by`, every family.
    pub only: Vec<String>,
    /// Leaves out the builtins that none of these sources names, nor a file that it includes in quotes. Only
    /// [`Library::generate`](crate::Library::generate) takes it.
    pub used_by: Vec<PathBuf>,
    /// Where an included file may be, if it is not beside the file that includes it.
    pub include_dirs: Vec<PathBuf>,
    /// Leaves out the standard builtins that OpenCL C lacks. `builtins_std.h` then redirects only the names that a
    /// kernel's version of the language has.
    pub standard_only: bool,
    /// Scalar types, as `float` or as `f32`. Empty means all.
    pub types: Vec<String>,
    /// Leaves out the overloads that take, give or use a type that a device may lack and `types` does not
    /// list. Only [`Library::generate`](crate::Library::generate) reads it.
    pub strict_types: bool,
    /// Vector widths; 1 is a scalar. Empty means all.
    pub widths: Vec<u32>,
    /// Put before every name. `bi_` by default.
    pub prefix: String,
    /// How overloads are told apart in a symbol table.
    pub symbols: Symbols,
    /// Whether bodies are the definitions or the target's own instructions.
    pub profile: Profile,
    /// What bodies may rely on.
    pub features: Vec<Feature>,
}

pub(crate) const DEFAULT_PREFIX: &str = "bi_";

impl Default for Options {
    fn default() -> Options {
        Options {
            targets: Vec::new(),
            only: Vec::new(),
            used_by: Vec::new(),
            include_dirs: Vec::new(),
            standard_only: false,
            types: Vec::new(),
            strict_types: false,
            widths: Vec::new(),
            prefix: DEFAULT_PREFIX.to_owned(),
            symbols: Symbols::default(),
            profile: Profile::default(),
            features: Vec::new(),
        }
    }
}

/// A kind of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Target {
    /// OpenCL C headers and external definitions
    #[value(name = "opencl")]
    #[serde(rename = "opencl")]
    OpenCl,
    /// SPIR-V libraries for OpenCL, with 32-bit and 64-bit addressing
    SpirvKernel,
    /// A SPIR-V library for Vulkan
    SpirvVulkan,
    /// GLSL functions
    Glsl,
    /// MLIR functions, mostly in the func and arith dialects
    Mlir,
    /// The two SPIR-V modules that Mesa's OpenCL drivers load in place of libclc's
    Mesa,
    /// A header of scalar functions for C99, C++, CUDA and HIP
    C,
}

impl Target {
    /// Those that are generated unless others are named.
    pub(crate) const USUAL: [Target; 5] =
        [Target::OpenCl, Target::SpirvKernel, Target::SpirvVulkan, Target::Glsl, Target::Mlir];
}

impl Options {
    /// Whether an empty `only` stands for the families on request too, in some target.
    pub(crate) fn has_every_family(&self, targets: &[Target]) -> bool {
        !self.used_by.is_empty() || targets.iter().any(|target| !Target::USUAL.contains(target))
    }
}

/// What a builtin's body is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Profile {
    /// The definition's results on every target, from instructions that are bound to give them
    #[default]
    Exact,
    /// The target's own instruction where there is one, with its documented deviations
    Native,
}

/// How an overload's symbol is spelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Symbols {
    /// As clang mangles the OpenCL C overload: _Z7bi_fminDv4_fS_
    #[default]
    Mangled,
    /// Every parameter's type after the name: bi_fmin_4f32_4f32
    Flat,
}

/// What the code's surroundings offer beyond the usual.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Feature {
    /// For the native profile: AMD's three-operand minimum, maximum and median, in Vulkan SPIR-V and GLSL
    AmdTrinary,
    /// For the exact profile: your code keeps denormals, rounds to nearest even and has no fast math. The
    /// results are the same, from fewer instructions
    Ieee,
    /// For Vulkan SPIR-V: it goes on to WGSL through naga, so bodies do without the instructions that naga cannot
    /// translate. The results are the same
    Wgsl,
}

impl Feature {
    /// Why only shaders can have it, if that is so.
    pub(crate) fn why_only_shaders(self) -> Option<&'static str> {
        match self {
            Feature::AmdTrinary => Some("it is an extension of shaders"),
            Feature::Wgsl => Some("it is for the SPIR-V of shaders"),
            Feature::Ieee => None,
        }
    }
}

impl Profile {
    /// The mappings that this profile takes.
    pub(crate) fn tier(self, features: &[Feature]) -> Tier {
        match self {
            Profile::Native => Tier::Native,
            Profile::Exact if features.contains(&Feature::Ieee) => Tier::Ieee,
            Profile::Exact => Tier::Exact,
        }
    }
}

/// An option's value as the command line spells it.
pub(crate) fn spelling(value: &impl ValueEnum) -> String {
    value.to_possible_value().expect("no variant is hidden").get_name().to_owned()
}
