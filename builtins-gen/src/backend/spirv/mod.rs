//! SPIR-V, for OpenCL and for Vulkan.
//!
//! One [`Writer`] serves the libraries here and the linker: it adds functions, and the declarations
//! that they need, to a module that it is told about.

mod block;
mod bodies;
mod convention;
mod flow;
mod function;
pub(crate) mod grammar;
mod library;
pub(crate) mod mesa;
mod native;
mod needs;
mod opcodes;
mod section;
mod writer;

pub(crate) use block::Value;
pub(crate) use bodies::{Bodies, invoking};
use builtins_core::{Scalar, Type};
pub(crate) use convention::{Convention, storage_class};
pub(crate) use library::{KERNEL, VULKAN, emit_kernel, emit_vulkan};
pub(crate) use native::{Conversion, rounding_named};
pub(crate) use needs::Needs;
pub(crate) use opcodes::{instruction, sole_instruction};
pub(crate) use section::Section;
pub(crate) use writer::{OUR_NAMES, Writer};

/// Which API a module is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flavor {
    /// OpenCL.
    Kernel,
    /// Vulkan.
    Shader,
}

/// What decides the instructions that a module may hold.
#[derive(Clone, Copy)]
pub(crate) struct Environment {
    pub(crate) flavor: Flavor,
    /// The `x` of SPIR-V 1.x.
    pub(crate) minor_version: u8,
    /// Whether the module uses `SPV_KHR_float_controls2`, which has its own way to forbid contraction.
    pub(crate) float_controls2: bool,
}

impl Environment {
    pub(crate) fn has_type(self, ty: Type) -> bool {
        ty.scalar != Scalar::BF16 && (self.flavor == Flavor::Kernel || ty.lanes <= 4)
    }

    /// The type that holds values of `ty`. A kernel's integers have no signedness.
    pub(crate) fn stored_as(self, ty: Type) -> Type {
        let signless = self.flavor == Flavor::Kernel && ty.scalar.is_signed();
        if signless { ty.with_scalar(ty.scalar.unsigned()) } else { ty }
    }
}
