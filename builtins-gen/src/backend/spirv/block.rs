//! From a line of the IR to instructions.

use std::collections::HashMap;

use builtins_core::ir::{self, Binary, Function, Node};
use rspirv::dr::Operand::{self, IdRef, LiteralBit32, LiteralExtInstInteger};
use rspirv::spirv::{Decoration, FPFastMathMode, Op, Word};

use super::{Section, Writer, instruction};

/// Something that instructions can read.
#[derive(Clone, Copy)]
pub(crate) struct Value {
    pub(crate) id: Word,
    pub(crate) type_id: Word,
}

/// The block that is being written.
pub(super) struct Block<'a> {
    pub(super) writer: &'a mut Writer,
    pub(super) code: &'a mut Section,
    /// `None` in a block of the module's own. That is never split, since it may head a loop or be named by an `OpPhi`.
    pub(super) label: Option<Word>,
}

impl Block<'_> {
    /// Writes a line, and gives its results. `named` is a node, and the id for it if it is an instruction.
    pub(super) fn line(
        &mut self,
        ir: &Function,
        args: &[Value],
        named: Option<(ir::Id, Word)>,
    ) -> Vec<Value> {
        self.writer.needs.add_nodes(&ir.nodes);
        let (mut values, mut outputs) = (args.to_vec(), HashMap::<ir::Id, Vec<Value>>::new());
        for (position, node) in ir.iter().skip(ir.param_count) {
            let id = named.filter(|&(named, _)| named == position).map(|(_, id)| id);
            let all = |ids: &[ir::Id]| Vec::from_iter(ids.iter().map(|id| values[id.index()]));
            // Nothing reads the value that stands in for a node with outputs.
            let mut several = |results| outputs.entry(position).or_insert(results)[0];
            let value = match &node.op {
                ir::Op::Branch(it) => several(self.branch(
                    it,
                    values[it.condition.index()],
                    &all(&it.args),
                    &all(&it.otherwise),
                )),
                ir::Op::Repeat(it) => several(self.repeat(it, &all(&it.state), &all(&it.args))),
                ir::Op::Invoke(helper, args) => several(self.invoke(helper, &all(args))),
                ir::Op::Output(of, index) => outputs[of][*index],
                ir::Op::Load(table, index) => self.entry(table, values[index.index()], id),
                _ => self.operation(ir, node, &values, id),
            };
            values.push(value);
        }
        ir.results.iter().map(|id| values[id.index()]).collect()
    }

    fn operation(&mut self, ir: &Function, node: &Node, values: &[Value], id: Option<Word>) -> Value {
        let type_id = self.writer.type_id(node.ty);
        let value = |id: ir::Id| IdRef(values[id.index()].id);
        let mut operands = match node.op {
            ir::Op::Const(bits) => return Value { id: self.writer.constant_id(node.ty, bits), type_id },
            ir::Op::Bitcast(a) if values[a.index()].type_id == type_id => return values[a.index()],
            ir::Op::Splat(a) => vec![value(a); node.ty.lanes.into()],
            ir::Op::Extract(a, lane) => vec![value(a), LiteralBit32(lane.into())],
            ref op => op.operands().into_iter().map(value).collect(),
        };
        let (opcode, conversion) =
            instruction(self.writer.environment, ir, node).expect("the node computes something");
        let op = match self.writer.import_id(opcode.set) {
            Some(set) => {
                operands.splice(..0, [IdRef(set), LiteralExtInstInteger(opcode.number)]);
                Op::ExtInst
            }
            None => Op::from_u32(opcode.number).expect("an opcode from the grammar"),
        };
        match (op, &node.op) {
            // Unlike other instructions on integers, these want the base in the result's signedness.
            (Op::BitFieldSExtract | Op::BitFieldUExtract, ir::Op::Call(_, args)) => {
                operands[0] = IdRef(self.bitcast(values[args[0].index()], type_id).id);
            }
            (Op::Select, &ir::Op::Binary(Binary::And, a, b)) => operands = [a, b, a].map(value).into(),
            (Op::Select, &ir::Op::Binary(Binary::Or, a, b)) => operands = [a, a, b].map(value).into(),
            _ => {}
        }
        let op = if matches!(op, Op::SMulExtended | Op::UMulExtended) {
            // A definition that names one of these means the high half.
            let halves = self.writer.struct_type_id(&[type_id; 2]);
            operands = vec![IdRef(self.define(op, halves, None, operands).id), LiteralBit32(1)];
            Op::CompositeExtract
        } else {
            op
        };
        let result = self.define(op, type_id, id, operands);
        if conversion.saturated {
            self.writer.annotations.decorate(result.id, Decoration::SaturatedConversion, &[]);
        }
        if let Some(mode) = conversion.rounding {
            self.writer.annotations.decorate(result.id, Decoration::FPRoundingMode, &[mode.into()]);
        }
        let takes_floats = node.op.operands().iter().any(|&id| ir[id].ty.scalar.is_float());
        self.forbid_fast_math(result, node.ty.scalar.is_float() || takes_floats);
        if self.writer.decorates_arithmetic && matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv) {
            self.writer.annotations.decorate(result.id, Decoration::NoContraction, &[]);
        }
        result
    }

    /// Writes an instruction, with a new id unless it is given one.
    pub(super) fn define(
        &mut self,
        op: Op,
        type_id: Word,
        id: Option<Word>,
        operands: impl Into<Vec<Operand>>,
    ) -> Value {
        let id = id.unwrap_or_else(|| self.writer.id());
        self.code.define(op, type_id, id, operands);
        Value { id, type_id }
    }

    /// Under float_controls2 the default flags reach even an instruction that only moves a float.
    /// `has_floats` says whether the one that made `value` takes or gives any.
    pub(super) fn forbid_fast_math(&mut self, value: Value, has_floats: bool) -> Value {
        if has_floats && self.writer.environment.float_controls2 {
            let flags = [FPFastMathMode::NONE.into()];
            self.writer.annotations.decorate(value.id, Decoration::FPFastMathMode, &flags);
        }
        value
    }

    /// An integer in the other signedness or a pointer to something else, if that is another type.
    pub(super) fn bitcast(&mut self, value: Value, type_id: Word) -> Value {
        if value.type_id == type_id {
            value
        } else {
            self.define(Op::Bitcast, type_id, None, [IdRef(value.id)])
        }
    }
}

/// Whether a function takes or gives any float.
pub(super) fn passes_floats(ir: &Function) -> bool {
    ir.params().iter().chain(ir.results.iter().map(|&id| &ir[id])).any(|node| node.ty.scalar.is_float())
}

pub(super) fn ids(values: &[Value]) -> impl Iterator<Item = Operand> {
    values.iter().map(|value| IdRef(value.id))
}
