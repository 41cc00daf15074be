//! Builds held lines. A line is written in place, where it folds and shares with what came before,
//! and is then cut out.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use super::{Branch, Builder, Callable, Function, Id, Interpreter, Node, Op, Repeat};
use crate::{Scalar, Type, Value};

/// A loop on constants is run at once, if that takes no more steps than this.
const FOLDED_STEPS: u64 = 100_000;

/// A place in a line. Once what follows is cut out, later ids mean nothing.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize);

impl Mark {
    pub(crate) fn precedes(self, id: Id) -> bool {
        self.0 <= id.index()
    }
}

/// A line that has been cut out, and what it reads from outside.
pub(crate) struct Side<C> {
    line: Function<C>,
    args: Vec<Id>,
}

/// A loop whose turn is being written.
pub(crate) struct OpenLoop {
    pub(crate) mark: Mark,
    pub(crate) turn: Id,
    /// The state at the start of a turn.
    pub(crate) state: Vec<Id>,
    params: Vec<Id>,
    first_state: Vec<Id>,
}

impl<C: Clone + Eq + Hash + Callable> Builder<C> {
    pub(crate) fn mark(&self) -> Mark {
        Mark(self.nodes.len())
    }

    pub(crate) fn since(&self, mark: Mark) -> &[Node<C>] {
        &self.nodes[mark.0..]
    }

    /// Takes back everything since `mark`.
    pub(crate) fn cut(&mut self, mark: Mark) -> Vec<Node<C>> {
        let nodes = self.nodes.split_off(mark.0);
        nodes.iter().for_each(|node| _ = self.known.remove(&(node.ty, node.op.clone())));
        nodes
    }

    /// A value that nothing is known about, and that equals no other.
    pub(crate) fn unknown(&mut self, ty: Type) -> Id {
        self.nodes.push(Node { ty, op: Op::Param(usize::MAX), name: None });
        Id(self.nodes.len() as u32 - 1)
    }

    /// A device may flush or quiet a float that it only moves.
    fn carried(&mut self, ids: &[Id]) -> Vec<Id> {
        let carried = |&id: &Id| match self.ty(id).scalar {
            float if float.is_float() => self.bitcast(id, float.unsigned()),
            _ => id,
        };
        ids.iter().map(carried).collect()
    }

    fn typed_as(&mut self, carried: &[Id], types: &[Type]) -> Vec<Id> {
        carried.iter().zip(types).map(|(&id, ty)| self.bitcast(id, ty.scalar)).collect()
    }

    fn types(&self, ids: &[Id]) -> Vec<Type> {
        ids.iter().map(|&id| self.ty(id)).collect()
    }

    /// Cuts out everything since `mark`, as the side of a branch.
    pub(crate) fn close_side(&mut self, mark: Mark, results: &[Id]) -> Side<C> {
        let results = self.carried(results);
        self.enclose(mark, &[], &results)
    }

    pub(crate) fn branch(
        &mut self,
        condition: Id,
        side: Side<C>,
        otherwise: &[Id],
        is_rare: bool,
    ) -> Vec<Id> {
        let (types, otherwise) = (self.types(otherwise), self.carried(otherwise));
        let carried_types = self.types(&otherwise);
        let branch = Branch { condition, line: Arc::new(side.line), args: side.args, otherwise, is_rare };
        let outputs = self.outputs(Op::Branch(branch.into()), &carried_types);
        self.typed_as(&outputs, &types)
    }

    pub(crate) fn open_loop(&mut self, first_state: &[Id]) -> OpenLoop {
        let (types, first_state) = (self.types(first_state), self.carried(first_state));
        let mark = self.mark();
        let param_types = [Scalar::U32.into()].into_iter().chain(self.types(&first_state));
        let params = Vec::from_iter(param_types.map(|ty| self.unknown(ty)));
        OpenLoop { mark, turn: params[0], state: self.typed_as(&params[1..], &types), params, first_state }
    }

    /// The state after the last turn.
    pub(crate) fn close_loop(&mut self, open: OpenLoop, turns: u32, next_state: &[Id], stop: Id) -> Vec<Id> {
        let (types, mut results) = (self.types(next_state), self.carried(next_state));
        results.push(stop);
        let Side { line, args } = self.enclose(open.mark, &open.params, &results);
        let carried_types = self.types(&open.first_state);
        let repeat = Repeat { turns, line: Arc::new(line), state: open.first_state, args };
        let outputs = match self.run_on_constants(&repeat) {
            Some(values) => values.iter().map(|it| self.constant(it.ty(), it.lanes()[0])).collect(),
            None => self.outputs(Op::Repeat(repeat.into()), &carried_types),
        };
        self.typed_as(&outputs, &types)
    }

    /// Float arithmetic stays, since each device chooses the bits of a NaN that it makes.
    fn run_on_constants(&self, repeat: &Repeat<C>) -> Option<Vec<Value>> {
        let state = repeat.state.iter().map(|&id| Some((self.ty(id), self.as_constant(id)?)));
        let state =
            state.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty() && repeat.args.is_empty())?;
        let steps = repeat.line.steps(&|_| u64::MAX).saturating_mul(repeat.turns.into());
        if steps > FOLDED_STEPS || repeat.line.has_float_arithmetic() {
            return None;
        }
        let mut alone = Builder::default();
        let state = Vec::from_iter(state.into_iter().map(|(ty, bits)| alone.constant(ty, bits)));
        let types = alone.types(&state);
        let outputs = alone.outputs(Op::Repeat(Repeat { state, ..repeat.clone() }.into()), &types);
        Some(Interpreter::new(&alone.finish(&outputs)).run_all(&[]))
    }

    /// The line's parameters are `params`, then each earlier value that it reads and is no constant.
    fn enclose(&mut self, mark: Mark, params: &[Id], results: &[Id]) -> Side<C> {
        let inside = self.cut(mark);
        let read = inside.iter().flat_map(|node| node.op.operands()).chain(results.iter().copied());
        let mut outside = Vec::from_iter(read.filter(|&id| !mark.precedes(id)));
        outside.sort_unstable();
        outside.dedup();
        let (constants, args): (Vec<Id>, Vec<Id>) =
            outside.into_iter().partition(|&id| self.as_constant(id).is_some());

        let (mut nodes, mut moved) = (Vec::new(), HashMap::new());
        let param_count = params.len() + args.len();
        let others = (mark.0..mark.0 + inside.len()).map(|index| Id(index as u32)).skip(params.len());
        for id in params.iter().chain(&args).chain(&constants).copied().chain(others) {
            let node = if mark.precedes(id) { &inside[id.index() - mark.0] } else { &self.nodes[id.index()] };
            let op =
                if nodes.len() < param_count { Op::Param(nodes.len()) } else { node.op.map(|id| moved[&id]) };
            moved.insert(id, Id(nodes.len() as u32));
            nodes.push(Node { ty: node.ty, op, name: node.name.clone() });
        }
        Side {
            line: Function { param_count, nodes, results: results.iter().map(|id| moved[id]).collect() },
            args,
        }
    }
}
