//! A run of assembled instructions.

use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, Word};

use super::grammar;

/// Part of a module, in words.
#[derive(Clone, Default)]
pub(crate) struct Section {
    pub(crate) words: Vec<Word>,
}

impl Section {
    /// The bytes of a string that fit in an instruction, with room left for its other operands.
    pub(crate) const LONGEST_STRING: usize = 4 * (u16::MAX as usize - 4);

    /// Adds an instruction with no result.
    pub(crate) fn push(&mut self, op: Op, operands: impl Into<Vec<Operand>>) {
        self.assemble(op, None, None, operands.into());
    }

    /// Adds an instruction with a result that has no type.
    pub(crate) fn declare(&mut self, op: Op, id: Word, operands: impl Into<Vec<Operand>>) {
        self.assemble(op, None, Some(id), operands.into());
    }

    /// Adds an instruction with a typed result.
    pub(crate) fn define(&mut self, op: Op, ty: Word, id: Word, operands: impl Into<Vec<Operand>>) {
        self.assemble(op, Some(ty), Some(id), operands.into());
    }

    pub(crate) fn decorate(&mut self, id: Word, decoration: Decoration, operands: &[Operand]) {
        self.push(Op::Decorate, [&[Operand::IdRef(id), decoration.into()], operands].concat());
    }

    fn assemble(&mut self, op: Op, result_type: Option<Word>, id: Option<Word>, operands: Vec<Operand>) {
        // `Instruction::new` would search the whole grammar for each instruction.
        let class = grammar::core(op as Word).expect("every `Op` is in the grammar");
        Instruction { class, result_type, result_id: id, operands }.assemble_into(&mut self.words);
    }
}
