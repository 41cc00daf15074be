//! A function as one straight line: helpers and branches are inlined, and every turn of a loop is written out.

use builtins_core::ir::{Function, Id, Node, Op};
use builtins_core::{Scalar, Type};

/// What a [`Step`] computes.
pub(super) enum Kind<'a> {
    /// A node that holds no line. Of a call with several results, the one at this position.
    Node(&'a Node, usize),
    /// The number of a loop's turn.
    Turn(u32),
    /// The second operand if the first, a scalar, is true, and otherwise the third.
    Choice,
}

pub(super) struct Step<'a> {
    pub(super) ty: Type,
    pub(super) kind: Kind<'a>,
    /// Positions of earlier steps.
    pub(super) operands: Vec<usize>,
}

/// The steps, and the position of each result among them. Equal steps stay apart, since a device may carry
/// out each in another way.
pub(super) fn unrolled(function: &Function) -> (Vec<Step<'_>>, Vec<usize>) {
    let mut steps = Steps(Vec::new());
    let params = function.params().iter().map(|node| steps.add(node.ty, Kind::Node(node, 0), Vec::new()));
    let params = Vec::from_iter(params);
    let results = steps.inline(function, &params);
    (steps.0, results)
}

struct Steps<'a>(Vec<Step<'a>>);

impl<'a> Steps<'a> {
    fn add(&mut self, ty: Type, kind: Kind<'a>, operands: Vec<usize>) -> usize {
        self.0.push(Step { ty, kind, operands });
        self.0.len() - 1
    }

    fn choose(&mut self, condition: usize, then: &[usize], otherwise: &[usize]) -> Vec<usize> {
        let choice = |(&a, &b): (&usize, &usize)| self.add(self.0[a].ty, Kind::Choice, vec![condition, a, b]);
        then.iter().zip(otherwise).map(choice).collect()
    }

    fn inline(&mut self, line: &'a Function, args: &[usize]) -> Vec<usize> {
        // For each node its value, or its outputs.
        let mut values: Vec<Vec<usize>> = Vec::new();
        for node in &line.nodes {
            let of = |ids: &[Id]| Vec::from_iter(ids.iter().map(|id| values[id.index()][0]));
            let value = match &node.op {
                Op::Param(position) => vec![args[*position]],
                Op::Output(source, index) => vec![values[source.index()][*index]],
                Op::Invoke(helper, args) => self.inline(&helper.function, &of(args)),
                Op::Branch(branch) => {
                    let taken = self.inline(&branch.line, &of(&branch.args));
                    self.choose(of(&[branch.condition])[0], &taken, &of(&branch.otherwise))
                }
                Op::Repeat(repeat) => {
                    self.repeat(&repeat.line, repeat.turns, of(&repeat.state), &of(&repeat.args))
                }
                Op::Call(instruction, args) if !instruction.results.is_empty() => {
                    let output = |(index, &ty)| self.add(ty, Kind::Node(node, index), of(args));
                    instruction.results.iter().enumerate().map(output).collect()
                }
                op => vec![self.add(node.ty, Kind::Node(node, 0), of(&op.operands()))],
            };
            values.push(value);
        }
        line.results.iter().map(|id| values[id.index()][0]).collect()
    }

    /// Every turn runs. The result is the state after the first that says to stop, or else after the last.
    fn repeat(
        &mut self,
        line: &'a Function,
        turns: u32,
        mut state: Vec<usize>,
        args: &[usize],
    ) -> Vec<usize> {
        let mut exits = Vec::new();
        for turn in 0..turns {
            let turn = self.add(Scalar::U32.into(), Kind::Turn(turn), Vec::new());
            state = self.inline(line, &[&[turn], &state[..], args].concat());
            exits.push((state.pop().expect("a turn says whether to stop"), state.clone()));
        }
        exits.pop();
        exits.iter().rfold(state, |later, (stops, state)| self.choose(*stops, state, &later))
    }
}
