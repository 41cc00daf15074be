//! The float instructions that stay the driver's.

use std::collections::HashMap;

use builtins_core::Scalar;
use rspirv::spirv::{Op, Word};

use super::Left;
use super::binary::Instruction;
use super::module::{Module, result_of};
use crate::backend::spirv::grammar::{self, Opcode};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    InFunction(Opcode),
    /// The opcode of an `OpSpecConstantOp`, which cannot become a call.
    InConstant(Op),
}

pub(super) struct Leftovers {
    /// Whether sums, products and conversions between floats have been pinned, and so are not the driver's.
    is_pinned: bool,
    counts: HashMap<Kind, usize>,
}

impl Leftovers {
    pub(super) fn new(is_pinned: bool) -> Leftovers {
        Leftovers { is_pinned, counts: HashMap::new() }
    }

    /// Counts an instruction of a function, if it computes with floats.
    pub(super) fn add(&mut self, instruction: Instruction, module: &Module) {
        let Some((opcode, types)) = computation(instruction, module) else { return };
        // A shader that only stores halves keeps its conversions, which the modes bind as they bind a sum.
        let may_be_pinned =
            instruction.parts().0.is_some_and(|op| is_basic_arithmetic(op) || op == Op::FConvert);
        if !(self.is_pinned && may_be_pinned && types.iter().all(|&ty| module.value_type(ty).is_some())) {
            *self.counts.entry(Kind::InFunction(opcode)).or_default() += 1;
        }
    }

    /// The same for an instruction before the functions.
    pub(super) fn add_constant(&mut self, instruction: Instruction, module: &Module) {
        if let (Some(Op::SpecConstantOp), [result_type, _, opcode, operands @ ..]) = instruction.parts()
            && let Some(op) = Op::from_u32(*opcode)
                .filter(|&op| !float_types(op, *result_type, operands, module).is_empty())
        {
            *self.counts.entry(Kind::InConstant(op)).or_default() += 1;
        }
    }

    pub(super) fn rows(self) -> Vec<Left> {
        let name = |kind| match kind {
            Kind::InFunction(opcode) => grammar::full_name(opcode),
            Kind::InConstant(op) => format!("OpSpecConstantOp {op:?}"),
        };
        let rows = self.counts.into_iter().map(|(kind, count)| Left { instruction: name(kind), count });
        let mut rows = Vec::from_iter(rows);
        rows.sort_by(|a, b| a.instruction.cmp(&b.instruction));
        rows
    }
}

/// Whether every device rounds it correctly, given the modes and no contraction.
pub(super) fn is_basic_arithmetic(op: Op) -> bool {
    matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FNegate | Op::VectorTimesScalar)
}

/// The floats that an instruction of a function computes with.
pub(super) fn floats_computed(instruction: Instruction, module: &Module) -> Vec<Scalar> {
    let types = computation(instruction, module).into_iter().flat_map(|(_, types)| types);
    types.filter_map(|ty| module.float_of(ty)).collect()
}

/// An instruction and its [`float_types`], if it has any.
fn computation(instruction: Instruction, module: &Module) -> Option<(Opcode, Vec<Word>)> {
    let (opcode, types) = match (instruction.parts(), module.operation(instruction)) {
        // It rounds to the image's format.
        ((Some(op @ Op::ImageWrite), &[_, _, texel, ..]), _) => {
            (op.into(), float_types(op, module.type_of(texel)?, &[], module))
        }
        ((op, _), operation) => {
            let (op, result_type) = (op?, result_of(instruction)?.0?);
            // The operands of an unknown set may be anything, such as what a debugger should show.
            let (opcode, operands) = operation.map_or((op.into(), &[][..]), |it| (it.opcode, it.operands));
            (opcode, float_types(op, result_type, operands, module))
        }
    };
    (!types.is_empty()).then_some((opcode, types))
}

/// Those of its result's type and its first operand's that hold floats, unless it is known to only move them.
/// So a new instruction is reported.
fn float_types(op: Op, result_type: Word, operands: &[Word], module: &Module) -> Vec<Word> {
    use Op::*;
    let moves = matches!(
        op,
        Load | Phi
            | Select
            | Undef
            | Bitcast
            | Function
            | FunctionParameter
            | FunctionCall
            | CopyObject
            | CopyLogical
            | Transpose
            | CompositeConstruct
            | CompositeExtract
            | CompositeInsert
            | VectorShuffle
            | VectorExtractDynamic
            | VectorInsertDynamic
            | AtomicLoad
            | AtomicExchange
            // Its first operand is a storage class, and no id.
            | Variable
    );
    let first_type = operands.first().and_then(|&id| module.type_of(id));
    [result_type].into_iter().chain(first_type).filter(|&ty| !moves && module.holds_floats(ty)).collect()
}
