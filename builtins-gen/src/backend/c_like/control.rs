//! The nodes that have outputs: branches, loops, and calls of helpers and of instructions.
//!
//! An expression that waits to be used reads only variables that keep their values, with one exception: a
//! loop's state, which is assigned at the end of a turn and nowhere else.

use std::collections::HashMap;

use builtins_core::Scalar;
use builtins_core::ir::{Branch, Helper, Id, Instruction, Op, Repeat};
use builtins_core::limits::UNROLLED_TURNS;

use super::{Dialect, Expr, Line, Operand, Scope, count_uses};
use crate::backend::names::{carried_name, results_type, state_name};

impl<'a, D: Dialect> Line<'a, '_, D> {
    /// Writes a node that has outputs, and gives them. `None` for any other.
    pub(super) fn statement(&mut self, id: Id) -> Option<Vec<Operand>> {
        let function = self.function;
        Some(match &function[id].op {
            Op::Branch(branch) => self.branch(id, branch),
            Op::Repeat(repeat) => self.repeat(id, repeat),
            Op::Invoke(helper, args) => self.invoke(id, helper, args),
            Op::Call(instruction, args) if !instruction.results.is_empty() => {
                self.call(id, instruction, args)
            }
            _ => return None,
        })
    }

    fn output_name(&self, id: Id, index: usize) -> Option<&'a str> {
        self.function[*self.readers.get(&(id, index))?].name.as_deref()
    }

    fn branch(&mut self, id: Id, branch: &Branch) -> Vec<Operand> {
        let mut outputs = Vec::new();
        for (index, otherwise) in self.operands(&branch.otherwise).iter().enumerate() {
            let wanted = self.output_name(id, index).or(carried_name(self.function, branch.otherwise[index]));
            outputs.push(self.scope.declare(wanted.unwrap_or("chosen"), otherwise, false));
        }
        let condition = self.operands(&[branch.condition]).remove(0).expr;
        let condition = if branch.is_rare { D::unlikely(&condition) } else { condition };
        let (args, module) = (self.operands(&branch.args), self.module);
        self.scope.block(&format!("if ({condition})"), |scope| {
            let results = Line::print(&branch.line, args, scope, module);
            outputs.iter().zip(&results).for_each(|(output, result)| scope.assign(output, result));
        });
        outputs
    }

    fn repeat(&mut self, id: Id, repeat: &Repeat) -> Vec<Operand> {
        let (line, module, uses) = (&*repeat.line, self.module, count_uses(&repeat.line));
        let mut state = Vec::new();
        for (index, first) in self.operands(&repeat.state).iter().enumerate() {
            let wanted = self.output_name(id, index).unwrap_or(state_name(repeat, index));
            let variable = self.scope.declare(wanted, first, false);
            let is_kept = line.results[index].index() == 1 + index;
            if uses[1 + index] == usize::from(is_kept) && !self.readers.contains_key(&(id, index)) {
                self.scope.discard(variable.expr.as_str());
            }
            state.push(variable);
        }
        let (left, turns) = (self.scope.fresh("left"), repeat.turns);
        let (ty, args) = (D::type_name(Scalar::U32.into()), self.operands(&repeat.args));
        let may_stop = line[repeat.stop()].op != Op::Const(0);
        if let Some(pragma) = D::keep_loop().filter(|_| may_stop || u64::from(turns) > UNROLLED_TURNS) {
            self.scope.push(pragma.to_owned());
        }
        // PoCL 7 puts barriers into a loop that counts up from 0, and aborts if the kernel has it under a condition.
        self.scope.block(&format!("for ({ty} {left} = {turns}u; {left} > 0u; {left}--)"), |scope| {
            let mut turn = Operand::new(Expr::atom(format!("{turns}u - {left}")), Scalar::U32.into());
            if uses[0] > 0 {
                turn = scope.declare(
                    line.nodes[0].name.as_deref().filter(|it| !it.is_empty()).unwrap_or("turn"),
                    &turn,
                    false,
                );
            }
            let mut next = Line::print(line, [vec![turn], state.clone(), args].concat(), scope, module);
            scope.advance(&state, &mut next);
            if may_stop {
                scope.push(format!("if ({}) break;", next[state.len()].expr));
            }
        });
        state
    }

    fn invoke(&mut self, id: Id, helper: &Helper, args: &[Id]) -> Vec<Operand> {
        let name = self.name_of(&self.function[id].op);
        let call = Expr::atom(format!("{name}({})", self.list(args)));
        let types = helper.function.result_types();
        if let [ty] = types[..] {
            let wanted = self.output_name(id, 0).unwrap_or_default();
            return vec![self.scope.declare(wanted, &Operand::new(call, ty), false)];
        }
        let results = Expr::atom(self.scope.fresh("results"));
        self.scope.push(format!("{} {results} = {call};", results_type(name)));
        let member = |(index, ty)| Operand::new(results.member(format_args!("r{index}")), ty);
        types.into_iter().enumerate().map(member).collect()
    }

    /// An instruction returns its first result, and writes the others to its last arguments.
    fn call(&mut self, id: Id, instruction: &Instruction, args: &[Id]) -> Vec<Operand> {
        let (mut args, mut outputs) = (self.operands(args), Vec::new());
        for (index, &ty) in instruction.results.iter().enumerate().skip(1) {
            let name = self.scope.fresh(self.output_name(id, index).unwrap_or("further"));
            self.scope.push(format!("{} {name};", D::type_name(ty)));
            outputs.push(Operand::new(Expr::atom(name), ty));
        }
        args.extend(outputs.iter().map(D::written));
        let call = self.scope.dialect.call(instruction, &Vec::from_iter(&args), instruction.results[0]);
        let first = self.scope.declare(self.output_name(id, 0).unwrap_or_default(), &call, false);
        if !self.readers.contains_key(&(id, 0)) {
            self.scope.discard(first.expr.as_str());
        }
        outputs.insert(0, first);
        outputs
    }
}

impl<D: Dialect> Scope<'_, D> {
    /// Assigns the first of `next` to `state` as if all at once. The rest of `next` keep their values.
    fn advance(&mut self, state: &[Operand], next: &mut [Operand]) {
        let changes = |&index: &usize| state[index].expr.as_str() != next[index].expr.as_str();
        let changed = Vec::from_iter((0..state.len()).filter(changes));
        let order: HashMap<&str, usize> = changed.iter().map(|&it| (state[it].expr.as_str(), it)).collect();
        for (index, value) in next.iter_mut().enumerate() {
            if value.expr.words().any(|word| order.get(word).is_some_and(|&assigned| assigned < index)) {
                let wanted = state.get(index).map_or("stop".to_owned(), |it| format!("next_{}", it.expr));
                *value = self.declare(&wanted, value, false);
            }
        }
        changed.into_iter().for_each(|index| self.assign(&state[index], &next[index]));
    }
}
