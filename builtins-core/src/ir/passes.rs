//! Ways through a function and the lines that it holds.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;

use super::{Builder, Function, Helper, Id, Node, Op};

impl<C> Function<C> {
    /// Every line that this one holds or invokes at any depth, each before its holder, and last itself.
    pub fn lines(&self) -> Vec<&Function<C>> {
        fn visit<'a, C>(
            line: &'a Function<C>,
            seen: &mut HashSet<*const Function<C>>,
            lines: &mut Vec<&'a Function<C>>,
        ) {
            if seen.insert(line) {
                line.nodes.iter().filter_map(|node| node.op.line()).for_each(|it| visit(it, seen, lines));
                lines.push(line);
            }
        }
        let mut lines = Vec::new();
        visit(self, &mut HashSet::new(), &mut lines);
        lines
    }

    /// The nodes of all its [lines](Function::lines). A helper comes after those that it invokes.
    pub fn all_nodes(&self) -> impl Iterator<Item = &Node<C>> {
        self.lines().into_iter().flat_map(|line| &line.nodes)
    }

    /// What the calls in all its lines name.
    pub fn instructions(&self) -> impl Iterator<Item = &C> {
        self.all_nodes()
            .filter_map(|node| if let Op::Call(called, _) = &node.op { Some(called) } else { None })
    }

    /// The most operations that one run takes, given those of each callee.
    pub fn steps(&self, of_callee: &dyn Fn(&C) -> u64) -> u64 {
        let mut known = HashMap::<*const Function<C>, u64>::new();
        for line in self.lines() {
            let steps = |node: &Node<C>| match (&node.op, node.op.line()) {
                (Op::Call(callee, _), _) => of_callee(callee),
                (Op::Repeat(repeat), Some(turn)) => known[&(turn as _)].saturating_mul(repeat.turns.into()),
                (_, Some(held)) => known[&(held as _)],
                (_, None) => 1,
            };
            let total = line.nodes.iter().map(steps).fold(0, u64::saturating_add);
            known.insert(line, total);
        }
        known[&(self as _)]
    }
}

impl<C: Clone + Eq + Hash> Function<C> {
    /// This one line, with what `replace` gives for each node. It gets the node's id here, and its operation
    /// on the new operands. A parameter is already there, so `add` finds it.
    pub fn rebuilt(&self, mut replace: impl FnMut(&mut Builder<C>, Id, Op<C>) -> Id) -> Function<C> {
        let (mut ir, mut moved) = (Builder::default(), Vec::<Id>::new());
        for param in self.params() {
            let id = ir.param(param.ty, "");
            ir.nodes[id.index()].name.clone_from(&param.name);
        }
        for (id, node) in self.iter() {
            let value = replace(&mut ir, id, node.op.map(|id| moved[id.index()]));
            node.name.iter().for_each(|name| ir.name(value, name));
            moved.push(value);
        }
        ir.finish(&Vec::from_iter(self.results.iter().map(|id| moved[id.index()])))
    }

    /// The function with `pass` applied to each of its lines, the innermost first. A pass must keep a
    /// line's parameters and the types of its results.
    pub fn with_each_line(&self, pass: &dyn Fn(Function<C>) -> Function<C>) -> Function<C> {
        self.passed(pass, &mut HashMap::new())
    }

    fn passed(
        &self,
        pass: &dyn Fn(Function<C>) -> Function<C>,
        helpers: &mut HashMap<*const Helper<C>, Arc<Helper<C>>>,
    ) -> Function<C> {
        let mut function = self.clone();
        for node in &mut function.nodes {
            match &mut node.op {
                Op::Branch(branch) => branch.line = Arc::new(branch.line.passed(pass, helpers)),
                Op::Repeat(repeat) => repeat.line = Arc::new(repeat.line.passed(pass, helpers)),
                Op::Invoke(helper, _) => {
                    let key = Arc::as_ptr(helper);
                    if !helpers.contains_key(&key) {
                        let function = helper.function.passed(pass, helpers);
                        helpers.insert(key, Arc::new(Helper { name: helper.name.clone(), function }));
                    }
                    *helper = helpers[&key].clone();
                }
                _ => {}
            }
        }
        pass(function)
    }
}
