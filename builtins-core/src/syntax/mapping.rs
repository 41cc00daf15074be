//! A definition's declared relation to targets' own instructions.

use super::{Name, Span, spelled};
use crate::Scalar;

/// One entry of `#[native(T = Signed, opencl_std = "s_min")]` or of `#[replaces(...)]`.
///
/// `link --replace-builtins` rewrites the instructions of both kinds. Only a native one is emitted. An
/// `#[exact]` instruction that needs no helper and no `ieee` is a native one too.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub struct Mapping {
    /// Where the name comes from.
    pub set: InstructionSet,
    /// Letters, digits, `_`, `.` and spaces. `{type}` stands for the result's OpenCL type.
    pub name: String,
    /// Whether the native profile may emit it.
    pub native: bool,
    /// For each type parameter, the types that this applies to.
    pub types: Vec<Vec<Scalar>>,
    /// Where the name stands.
    pub span: Span,
}

impl Mapping {
    /// Whether this applies to the instance with these type arguments.
    pub fn covers(&self, type_args: &[Scalar]) -> bool {
        covers(&self.types, type_args)
    }
}

/// What stands in for a body on some targets: one entry of `#[exact(...)]`, or `#[native(via = ...)]`.
///
/// `H` is a helper: its name, or once that is checked, its instance.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub struct Substitute<H = Name> {
    /// What it is.
    pub means: Means<H>,
    /// Whether it has the body's bits, so that the exact profile takes it.
    pub exact: bool,
    /// Whether the native profile takes it.
    pub native: bool,
    /// Whether a formula is expanded for each lane apart, rather than once on whole vectors.
    pub each_lane: bool,
    /// Whether its bits need denormals kept, rounding to nearest even and no fast math.
    pub ieee: bool,
    /// It is only for targets that have one of these. Empty means every target but the host.
    pub on: Vec<InstructionSet>,
    /// For each type parameter, the types that this applies to.
    pub types: Vec<Vec<Scalar>>,
    /// Where the name of the instruction or formula stands.
    pub span: Span,
}

/// How a [`Substitute`] reaches the result.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub enum Means<H = Name> {
    /// An instruction. Each helper takes the value so far, then as many of the arguments as it needs.
    Instruction {
        /// Where the name comes from.
        set: InstructionSet,
        /// As [`Mapping::name`].
        name: String,
        /// Makes the result from the instruction's.
        fix: Option<H>,
        /// Whether the instruction tells no NaN from another, and may give any.
        any_nan: bool,
        /// Comes last, and changes nothing but a NaN's bits.
        nan_fix: Option<H>,
    },
    /// Another definition with the same parameters and result.
    Formula(H),
}

impl<H> Substitute<H> {
    /// Whether this applies to the instance with these type arguments.
    pub fn covers(&self, type_args: &[Scalar]) -> bool {
        covers(&self.types, type_args)
    }

    /// Whether this is for a target with these instruction sets.
    pub fn is_for(&self, sets: &[InstructionSet]) -> bool {
        let named = match self.means {
            Means::Instruction { set, .. } if set != InstructionSet::Operator => Some(set),
            _ => None,
        };
        let is_on = match self.on[..] {
            [] => named.is_some() || !sets.contains(&InstructionSet::Host),
            _ => self.on.iter().any(|set| sets.contains(set)),
        };
        is_on && named.is_none_or(|set| sets.contains(&set))
    }

    /// The definitions that it calls.
    pub fn helpers(&self) -> impl Iterator<Item = &H> {
        let helpers = match &self.means {
            Means::Instruction { fix, nan_fix, .. } => [fix.as_ref(), nan_fix.as_ref()],
            Means::Formula(formula) => [Some(formula), None],
        };
        helpers.into_iter().flatten()
    }
}

fn covers(types: &[Vec<Scalar>], type_args: &[Scalar]) -> bool {
    types.iter().zip(type_args).all(|(types, arg)| types.contains(arg))
}

spelled! {
    /// A vocabulary of instructions. Each back end takes from the sets that its target has.
    InstructionSet {
        /// A comparison of the two parameters, or their quotient. Every target has it, as the IR's own.
        Operator = "operator",
        /// An OpenCL C function.
        OpenCl = "opencl",
        /// For bitcode on any processor: one of clang's builtins, and then any constant arguments (`bits`,
        /// or a class of floats). Or else `convert` with modes as in `spirv`, `mul_high` or `extract`.
        Clang = "clang",
        /// As `clang`, for amdgcn only.
        Amdgcn = "amdgcn",
        /// As `clang`, for nvptx64 only.
        Nvptx = "nvptx",
        /// A core SPIR-V opcode, without `Op`. `Convert` stands for the conversion that fits the types,
        /// and may be followed by `sat` and by `rte`, `rtz`, `rtp` or `rtn`.
        Spirv = "spirv",
        /// An instruction of OpenCL.std.
        OpenClStd = "opencl_std",
        /// An instruction of GLSL.std.450.
        GlslStd = "glsl_std",
        /// An instruction of SPV_AMD_shader_trinary_minmax.
        AmdTrinary = "amd_trinary",
        /// A GLSL function.
        Glsl = "glsl",
        /// A function of GL_AMD_shader_trinary_minmax.
        AmdTrinaryGlsl = "amd_trinary_glsl",
        /// An operation of MLIR's arith dialect, such as `arith.minsi`.
        Mlir = "mlir",
        /// For the Rust crate: a method of the first parameter's primitive type, or `as`.
        Host = "host",
    }
}
