//! Drops what a function's results do not need: nodes, and the outputs and arguments of held lines.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::{Branch, Function, Id, Node, Op, Repeat};

impl<C: Clone> Function<C> {
    /// The parameters all stay.
    pub(super) fn pruned(mut self) -> Function<C> {
        let mut live = vec![false; self.nodes.len()];
        live[..self.param_count].fill(true);
        self.results.iter().for_each(|id| live[id.index()] = true);
        let mut wanted = HashMap::<Id, BTreeSet<usize>>::new();
        for (index, node) in self.nodes.iter_mut().enumerate().rev() {
            if !live[index] {
                continue;
            }
            let id = Id(index as u32);
            match &mut node.op {
                Op::Output(of, output) => _ = wanted.entry(*of).or_default().insert(*output),
                Op::Branch(branch) => branch.keep(wanted.entry(id).or_default()),
                Op::Repeat(repeat) => repeat.keep(wanted.entry(id).or_default()),
                _ => _ = wanted.remove(&id),
            }
            node.op.operands().into_iter().for_each(|id| live[id.index()] = true);
        }
        for node in &mut self.nodes {
            if let Op::Output(of, output) = &mut node.op {
                *output = wanted.get(of).map_or(*output, |kept| kept.range(..*output).count());
            }
        }
        self.retained(&live)
    }

    fn retained(self, live: &[bool]) -> Function<C> {
        let (mut nodes, mut moved) = (Vec::new(), Vec::<Id>::with_capacity(live.len()));
        for (node, &live) in self.nodes.into_iter().zip(live) {
            moved.push(Id(nodes.len() as u32));
            match node.op {
                _ if !live => {}
                Op::Param(_) => nodes.push(Node { op: Op::Param(nodes.len()), ..node }),
                _ => nodes.push(Node { op: node.op.map(|id| moved[id.index()]), ..node }),
            }
        }
        Function {
            param_count: live[..self.param_count].iter().filter(|&&live| live).count(),
            nodes,
            results: self.results.iter().map(|id| moved[id.index()]).collect(),
        }
    }

    /// With only the results in `kept`, and of the parameters those that are read or that `stays` names.
    /// `args` belong to the last parameters, and go with them.
    fn narrowed(
        &self,
        kept: &BTreeSet<usize>,
        stays: impl Fn(usize) -> bool,
        args: &mut Vec<Id>,
    ) -> Function<C> {
        let line = Function { results: chosen(&self.results, kept), ..self.clone() }.pruned();
        let mut live = Vec::from_iter((0..line.nodes.len()).map(|at| at >= line.param_count || stays(at)));
        let read = line.nodes.iter().flat_map(|node| node.op.operands()).chain(line.results.iter().copied());
        read.for_each(|id| live[id.index()] = true);
        let mut of_args = live[line.param_count - args.len()..].iter();
        args.retain(|_| of_args.next() == Some(&true));
        line.retained(&live)
    }
}

fn chosen(ids: &[Id], kept: &BTreeSet<usize>) -> Vec<Id> {
    kept.iter().map(|&index| ids[index]).collect()
}

impl<C: Clone> Branch<C> {
    fn keep(&mut self, outputs: &BTreeSet<usize>) {
        self.line = Arc::new(self.line.narrowed(outputs, |_| false, &mut self.args));
        self.otherwise = chosen(&self.otherwise, outputs);
    }
}

impl<C: Clone> Repeat<C> {
    /// Adds to `state` the parts that it, or the end of the loop, depends on.
    fn keep(&mut self, state: &mut BTreeSet<usize>) {
        let mut pending = [chosen(&self.line.results, state), vec![self.stop()]].concat();
        let mut seen = vec![false; self.line.nodes.len()];
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut seen[id.index()], true) {
                continue;
            }
            pending.extend(self.line[id].op.operands());
            if (1..=self.state.len()).contains(&id.index()) {
                state.insert(id.index() - 1);
                pending.push(self.line.results[id.index() - 1]);
            }
        }
        let results = state.iter().copied().chain([self.state.len()]).collect();
        let stays = |param: usize| param == 0 || state.contains(&(param - 1));
        self.line = Arc::new(self.line.narrowed(&results, stays, &mut self.args));
        self.state = chosen(&self.state, state);
    }
}
