//! Branches, loops, calls and tables. Control flow is structured as Vulkan demands, which OpenCL accepts too.

use std::sync::Arc;

use builtins_core::Scalar;
use builtins_core::ir::{self, Branch, Helper, Repeat, Table};
use rspirv::dr::Operand::{IdRef, LiteralBit32};
use rspirv::spirv::{LoopControl, Op, SelectionControl, Word};

use super::Section;
use super::block::{Block, Value, ids, passes_floats};

impl Block<'_> {
    /// Starts the next block. The one before has been ended.
    pub(super) fn begin(&mut self, label: Word) {
        self.code.declare(Op::Label, label, []);
        self.label = Some(label);
    }

    fn own_label(&self) -> Word {
        self.label.expect("only a straight line goes into a block of the module's own")
    }

    pub(super) fn jump_and_begin(&mut self, label: Word) {
        self.code.push(Op::Branch, [IdRef(label)]);
        self.begin(label);
    }

    /// Each source is a value, and the block that it comes from.
    pub(super) fn phi(&mut self, id: Option<Word>, sources: [(Value, Word); 2]) -> Value {
        let operands = sources.map(|(value, from)| [IdRef(value.id), IdRef(from)]).concat();
        self.define(Op::Phi, sources[0].0.type_id, id, operands)
    }

    pub(super) fn branch(
        &mut self,
        branch: &Branch,
        condition: Value,
        args: &[Value],
        otherwise: &[Value],
    ) -> Vec<Value> {
        let (before, then, merge) = (self.own_label(), self.writer.id(), self.writer.id());
        // As selects, the costly side would run every time.
        self.code.push(Op::SelectionMerge, [IdRef(merge), SelectionControl::DONT_FLATTEN.into()]);
        self.code.push(Op::BranchConditional, [condition.id, then, merge].map(IdRef));
        self.begin(then);
        let (results, last) = (self.line(&branch.line, args, None), self.own_label());
        self.jump_and_begin(merge);
        let pairs = results.into_iter().zip(otherwise);
        pairs.map(|(then, &otherwise)| self.phi(None, [(then, last), (otherwise, before)])).collect()
    }

    pub(super) fn repeat(&mut self, repeat: &Repeat, state: &[Value], args: &[Value]) -> Vec<Value> {
        let (before, [header, body, back, merge]) = (self.own_label(), [(); 4].map(|()| self.writer.id()));
        let (uint, truth) =
            (self.writer.type_id(Scalar::U32.into()), self.writer.type_id(Scalar::Bool.into()));
        let [zero, one, turns] =
            [0, 1, repeat.turns].map(|it| self.writer.constant_id(Scalar::U32.into(), it.into()));
        // The turns that are left are carried as the state is. PoCL 7 aborts on some loops that count up from 0.
        let first = [&[Value { id: turns, type_id: uint }], state].concat();
        let carried = Vec::from_iter(first.iter().map(|&value| Value { id: self.writer.id(), ..value }));

        // The header names what a turn gives, so the turn is written first, and apart.
        let mut code = Section::default();
        let mut turn = Block { writer: self.writer, code: &mut code, label: Some(body) };
        let number = turn.define(Op::ISub, uint, None, [turns, carried[0].id].map(IdRef));
        let mut last = turn.line(&repeat.line, &[&[number], &carried[1..], args].concat(), None);
        let stop = last.pop().expect("a turn says whether to stop");
        let left = turn.define(Op::ISub, uint, None, [carried[0].id, one].map(IdRef));
        let mut done = turn.define(Op::IEqual, truth, None, [left.id, zero].map(IdRef));
        if repeat.line[repeat.stop()].op != ir::Op::Const(0) {
            done = turn.define(Op::LogicalOr, truth, None, [stop.id, done.id].map(IdRef));
        }
        turn.code.push(Op::BranchConditional, [done.id, merge, back].map(IdRef));

        self.jump_and_begin(header);
        for ((value, first), &next) in carried.iter().zip(first).zip([left].iter().chain(&last)) {
            self.phi(Some(value.id), [(first, before), (next, back)]);
        }
        self.code.push(Op::LoopMerge, [IdRef(merge), IdRef(back), LoopControl::NONE.into()]);
        self.jump_and_begin(body);
        self.code.words.append(&mut code.words);
        self.begin(back);
        self.code.push(Op::Branch, [IdRef(header)]);
        self.begin(merge);
        last
    }

    pub(super) fn invoke(&mut self, helper: &Arc<Helper>, args: &[Value]) -> Vec<Value> {
        let (callee, ir) = (self.writer.helper_id(helper), &helper.function);
        let (result_type, members) = self.writer.result_type_ids(ir);
        let operands = Vec::from_iter([IdRef(callee)].into_iter().chain(ids(args)));
        let result = self.define(Op::FunctionCall, result_type, None, operands);
        self.forbid_fast_math(result, passes_floats(ir));
        let member = |(index, type_id): (u32, Word)| {
            let member =
                self.define(Op::CompositeExtract, type_id, None, [IdRef(result.id), LiteralBit32(index)]);
            self.forbid_fast_math(member, ir[ir.results[index as usize]].ty.scalar.is_float())
        };
        if members.len() == 1 { vec![result] } else { (0..).zip(members).map(member).collect() }
    }

    pub(super) fn entry(&mut self, table: &Arc<Table>, index: Value, id: Option<Word>) -> Value {
        let (variable, type_id) = (self.writer.table_id(table), self.writer.type_id(table.scalar.into()));
        let pointer_type = self.writer.pointer_type_id(self.writer.table_storage(), type_id);
        let pointer =
            self.define(Op::InBoundsAccessChain, pointer_type, None, [variable, index.id].map(IdRef));
        self.define(Op::Load, type_id, id, [IdRef(pointer.id)])
    }
}
