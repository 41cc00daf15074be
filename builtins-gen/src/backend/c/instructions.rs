//! The operations of MLIR's mappings that C has, and their spelling. The frame defines the functions.

use std::collections::BTreeSet;

use builtins_core::ir::Instruction;
use builtins_core::{Scalar, Type};

use crate::backend::vocabulary;

pub(super) enum Spelling {
    Cast,
    /// The function's name, before its types.
    Function(&'static str),
}

pub(super) fn spelling(instruction: &Instruction) -> Option<Spelling> {
    match instruction.name.as_str() {
        "arith.sitofp" | "arith.uitofp" | "arith.extf" | "arith.truncf" => Some(Spelling::Cast),
        // A body may convert what is out of range and then discard it, which a cast does not allow.
        "arith.fptosi" | "arith.fptoui" => Some(Spelling::Function("truncated")),
        "math.fma" => Some(Spelling::Function("fma")),
        "math.sqrt" => Some(Spelling::Function("sqrt")),
        _ => None,
    }
}

pub(super) fn accepts(instruction: &Instruction, operands: &[Type], result: Type) -> bool {
    let is_in_c = |ty: &Type| !matches!(ty.scalar, Scalar::F16 | Scalar::BF16);
    // A cast takes an integer's sign from its type, and MLIR from the operation.
    let has_sign = match instruction.name.as_str() {
        "arith.sitofp" | "arith.uitofp" => operands[0].scalar.is_signed() == instruction.name.contains("si"),
        "arith.fptosi" | "arith.fptoui" => result.scalar.is_signed() == instruction.name.contains("si"),
        _ => true,
    };
    spelling(instruction).is_some()
        && vocabulary::has(instruction, operands, result)
        && operands.iter().chain([&result]).all(is_in_c)
        && has_sign
}

/// The macro that says the processor has it. Without that, a compiler would call the C library.
pub(super) fn condition(instruction: &Instruction) -> Option<&'static str> {
    match instruction.name.as_str() {
        "math.fma" => Some("BUILTINS_HAS_FMA"),
        "math.sqrt" => Some("BUILTINS_HAS_SQRT"),
        _ => None,
    }
}

/// Those of several, each once.
pub(super) fn conditions<'a>(instructions: impl IntoIterator<Item = &'a Instruction>) -> Vec<String> {
    BTreeSet::from_iter(instructions.into_iter().filter_map(condition))
        .into_iter()
        .map(str::to_owned)
        .collect()
}
