//! Where a body goes: into a function of its own, into an existing one, or in place of an instruction.

use std::sync::Arc;

use builtins_core::ir::{self, Function, Helper};
use rspirv::dr::Operand::IdRef;
use rspirv::spirv::{FunctionControl, Op, Word};

use super::block::{Block, Value, ids, passes_floats};
use super::{Convention, Section, Writer};

impl Writer {
    /// Writes a whole function with these types.
    pub(crate) fn function(
        &mut self,
        code: &mut Section,
        ir: &Function,
        convention: &Convention,
        params: &[Word],
        result: Word,
    ) -> Word {
        let (id, args) = self.header(code, FunctionControl::INLINE, params, result);
        self.body(code, ir, convention, &args, result);
        id
    }

    /// The id of a new function, and its parameters.
    pub(super) fn header(
        &mut self,
        code: &mut Section,
        control: FunctionControl,
        params: &[Word],
        result: Word,
    ) -> (Word, Vec<Value>) {
        let (signature, id) = (self.function_type_id(result, params), self.id());
        code.define(Op::Function, result, id, [control.into(), IdRef(signature)]);
        let mut block = Block { writer: self, code, label: None };
        (id, params.iter().map(|&type_id| block.define(Op::FunctionParameter, type_id, None, [])).collect())
    }

    /// Writes what follows a function's parameters.
    pub(crate) fn body(
        &mut self,
        code: &mut Section,
        ir: &Function,
        convention: &Convention,
        args: &[Value],
        result: Word,
    ) {
        let (label, mut block) = (self.id(), Block { writer: self, code, label: None });
        block.begin(label);
        let params = block.receive(ir, convention, args);
        let results = block.line(ir, &params, None);
        match block.deliver(ir, convention, args, &results, result).map(|value| block.bitcast(value, result))
        {
            Some(returned) => code.push(Op::ReturnValue, [IdRef(returned.id)]),
            None => code.push(Op::Return, []),
        }
        code.push(Op::FunctionEnd, []);
    }

    /// Writes a body with no branch or loop into the current block, by [`Convention::Direct`]. Its first
    /// result becomes `result`.
    pub(crate) fn inline(&mut self, code: &mut Section, ir: &Function, args: &[Value], result: Value) {
        let mut last = ir.result();
        // A change of signedness is no instruction where the module has one type for both.
        while let ir::Op::Bitcast(source) = ir[last].op
            && self.environment.stored_as(ir[source].ty) == self.environment.stored_as(ir[last].ty)
        {
            last = source;
        }
        let named = (self.type_id(ir[last].ty) == result.type_id).then_some((last, result.id));
        let mut block = Block { writer: self, code, label: None };
        let params = block.receive(ir, &Convention::Direct, args);
        let results = block.line(ir, &params, named);
        let given = block.deliver(ir, &Convention::Direct, args, &results, result.type_id);
        if let Some(value) = given.filter(|value| value.id != result.id) {
            let op = if value.type_id == result.type_id { Op::CopyObject } else { Op::Bitcast };
            block.define(op, result.type_id, Some(result.id), [IdRef(value.id)]);
            block.forbid_fast_math(result, ir[last].ty.scalar.is_float());
        }
    }

    /// Writes a call to a function with the body `ir`, which gives `result`.
    pub(crate) fn call(
        &mut self,
        code: &mut Section,
        callee: Word,
        ir: &Function,
        args: &[Value],
        result: Value,
    ) {
        let operands = Vec::from_iter([IdRef(callee)].into_iter().chain(ids(args)));
        let mut block = Block { writer: self, code, label: None };
        block.define(Op::FunctionCall, result.type_id, Some(result.id), operands);
        block.forbid_fast_math(result, passes_floats(ir));
    }

    pub(super) fn helper_id(&mut self, helper: &Arc<Helper>) -> Word {
        if let Some(&id) = self.helper_ids.get(helper) {
            return id;
        }
        let (ir, mut code) = (&helper.function, Section::default());
        let params = Vec::from_iter(ir.params().iter().map(|param| self.type_id(param.ty)));
        let (result, members) = self.result_type_ids(ir);
        let convention = if members.len() == 1 { Convention::Direct } else { Convention::Structure(members) };
        let (id, args) = self.header(&mut code, FunctionControl::NONE, &params, result);
        self.body(&mut code, ir, &convention, &args, result);
        self.helpers.words.append(&mut code.words);
        self.name(id, &helper.name);
        self.helper_ids.insert(helper.clone(), id);
        id
    }

    /// The type that a helper returns, which for several results is a structure, and that of each result.
    pub(super) fn result_type_ids(&mut self, ir: &Function) -> (Word, Vec<Word>) {
        let members = Vec::from_iter(ir.results.iter().map(|&id| self.type_id(ir[id].ty)));
        (if let [only] = members[..] { only } else { self.struct_type_id(&members) }, members)
    }
}
