//! Branches and loops in the scf dialect, and calls of helpers.

use builtins_core::ir::{Branch, Function, Id, Op, Repeat};
use builtins_core::{Scalar, Type};

use super::function::{Printer, result_types, type_list, type_name};
use crate::backend::names::state_name;

impl Printer<'_> {
    /// Writes the node `id`, which has outputs, and gives their names.
    pub(super) fn outputs(&mut self, line: &Function, id: Id, operands: &[String]) -> Vec<String> {
        let op = &line[id].op;
        let mut types = op.line().expect("only these have outputs here").result_types();
        if let Op::Repeat(repeat) = op {
            types.truncate(repeat.state.len());
        }
        let mut wanted = vec![None; types.len()];
        for node in &line.nodes[id.index()..] {
            match node.op {
                Op::Output(of, index) if of == id => wanted[index] = node.name.as_deref(),
                _ => {}
            }
        }
        let outputs = Vec::from_iter(wanted.into_iter().map(|name| self.fresh(name)));
        match op {
            Op::Branch(branch) => self.branch(branch, operands, &outputs.join(", "), &types),
            Op::Repeat(repeat) => self.repeat(repeat, operands, &outputs.join(", "), &types),
            Op::Invoke(helper, args) => {
                let params = type_list(&Vec::from_iter(args.iter().map(|&arg| line[arg].ty)));
                let call = format!("func.call @{}({})", self.module.helper(helper), operands.join(", "));
                self.push(&format!(
                    "{} = {call} : ({params}) -> {}",
                    outputs.join(", "),
                    result_types(&types)
                ));
            }
            _ => unreachable!("it holds no line"),
        }
        outputs
    }

    fn yields(&mut self, values: &[String], types: &[Type]) {
        self.push(&format!("scf.yield {} : {}", values.join(", "), type_list(types)));
    }

    fn branch(&mut self, branch: &Branch, operands: &[String], outputs: &str, types: &[Type]) {
        let (args, otherwise) = operands[1..].split_at(branch.args.len());
        self.push(&format!("{outputs} = scf.if {} -> ({}) {{", operands[0], type_list(types)));
        self.region(|it| {
            let results = it.line(&branch.line, args.to_vec());
            it.yields(&results, types);
        });
        self.push("} else {");
        self.region(|it| it.yields(otherwise, types));
        self.push("}");
    }

    fn repeat(&mut self, repeat: &Repeat, operands: &[String], outputs: &str, types: &[Type]) {
        let (line, (first, args)) = (&*repeat.line, operands.split_at(types.len()));
        let counter = Type::from(Scalar::U32);
        let [zero, one, turns] = [0, 1, repeat.turns].map(|count| self.constant(counter, count.into()));
        let turn = self.fresh(line.nodes[0].name.as_deref().or(Some("turn")));
        let state = Vec::from_iter((0..types.len()).map(|index| self.fresh(Some(state_name(repeat, index)))));
        let starts =
            Vec::from_iter(state.iter().zip(first).map(|(name, it)| format!("{name} = {it}"))).join(", ");
        let args = [std::slice::from_ref(&turn), &state, args].concat();
        if line[repeat.stop()].op == Op::Const(0) {
            let range = format!("{turn} = {zero} to {turns} step {one}");
            self.push(&format!(
                "{outputs} = scf.for {range} iter_args({starts}) -> ({}) : i32 {{",
                type_list(types)
            ));
            self.region(|it| {
                let next = it.line(line, args);
                it.yields(&next[..types.len()], types);
            });
            return self.push("}");
        }

        // The turn is all in the first region, since its test comes last.
        let (count, types) = (self.fresh(Some("turns")), [&[counter], types].concat());
        let list = type_list(&types);
        self.push(&format!(
            "{count}, {outputs} = scf.while ({turn} = {zero}, {starts}) : ({list}) -> ({list}) {{"
        ));
        self.region(|it| {
            let mut next = it.line(line, args);
            let (stop, never) =
                (next.pop().expect("a turn says whether to stop"), it.constant(Scalar::Bool.into(), 0));
            let next_turn = it.define(Some("next_turn"), &format!("arith.addi {turn}, {one} : i32"));
            let is_left = it.define(None, &format!("arith.cmpi ult, {next_turn}, {turns} : i32"));
            let goes_on =
                it.define(Some("goes_on"), &format!("arith.select {stop}, {never}, {is_left} : i1"));
            it.push(&format!("scf.condition({goes_on}) {next_turn}, {} : {list}", next.join(", ")));
        });
        self.push("} do {");
        let passed = Vec::from_iter(types.iter().map(|_| self.fresh(None)));
        let declared = passed.iter().zip(&types).map(|(name, &ty)| format!("{name}: {}", type_name(ty)));
        self.push(&format!("^again({}):", Vec::from_iter(declared).join(", ")));
        self.region(|it| it.yields(&passed, &types));
        self.push("}");
    }
}
