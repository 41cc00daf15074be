//! A definition's declared relation to targets' own instructions.

use super::{Span, spelled};
use crate::Scalar;

/// One entry of `#[native(T = Signed, opencl_std = "s_min")]` or of `#[replaces(...)]`.
///
/// `link --replace-builtins` rewrites the instructions of both kinds. Only a native one is emitted.
#[derive(Clone, Debug)]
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
        self.types.iter().zip(type_args).all(|(types, arg)| types.contains(arg))
    }
}

spelled! {
    /// A vocabulary of instructions. Each back end takes from the sets that its target has.
    InstructionSet {
        /// A comparison operator on the two parameters. Every target has it, as the IR's own.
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
    }
}
