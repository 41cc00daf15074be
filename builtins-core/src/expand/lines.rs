//! Copies scalar lines into a function of vectors. Where lanes part ways, all follow each way that any
//! of them takes, and selects keep their results apart.

use std::collections::HashMap;
use std::sync::Arc;

use super::{LeftOut, Machine};
use crate::Scalar;
use crate::check::{Callee, INLINED_HELPER_NODES, Instance};
use crate::ir::{Binary, Branch, Builder, Function, Helper, Id, Instruction, Mark, Op, Repeat};

/// The shared helpers so far, for bodies alone and for the machine. `None` for one that is inlined.
type Helpers = HashMap<(*const Instance, bool), Option<Arc<Helper>>>;

/// A value stays a scalar for as long as it depends on scalars alone.
pub(super) struct Expander<'a> {
    pub(super) ir: Builder<Instruction>,
    machine: Option<Machine<'a>>,
    leaves_out: Option<LeftOut<'a>>,
    /// For a float, one that is the same but for a NaN's bits.
    pub(super) before_nan_fix: HashMap<Id, Id>,
    helpers: Helpers,
}

impl<'a> Expander<'a> {
    pub(super) fn new(
        machine: Option<Machine<'a>>,
        leaves_out: Option<LeftOut<'a>>,
        helpers: Helpers,
    ) -> Self {
        Expander { ir: Builder::default(), machine, leaves_out, before_nan_fix: HashMap::new(), helpers }
    }

    pub(super) fn widest(&self, operands: &[Id]) -> u8 {
        operands.iter().map(|&id| self.ir.ty(id).lanes).max().unwrap_or(1)
    }

    pub(super) fn are_constants(&self, ids: &[Id]) -> bool {
        ids.iter().all(|&id| self.ir.as_constant(id).is_some())
    }

    pub(super) fn lanes_of(&mut self, id: Id) -> Vec<Id> {
        match self.ir.ty(id) {
            ty if ty.is_vector() => {
                (0..ty.lanes).map(|it| self.ir.add(ty.scalar.into(), Op::Extract(id, it))).collect()
            }
            _ => vec![id],
        }
    }

    pub(super) fn call(&mut self, instance: &Instance, args: &[Id]) -> Vec<Id> {
        let machine = self.machine;
        if let (Some(hear), Some((name, types)), Some(_)) = (self.leaves_out, &instance.exported_as, machine)
            && hear(name, types)
        {
            self.machine = None;
        }
        let results = self.folded(instance, args).unwrap_or_else(|| match self.helper(instance) {
            Some(helper) => self.each_lane(args, |expander, args| {
                expander
                    .ir
                    .outputs(Op::Invoke(helper.clone(), args.to_vec()), &helper.function.result_types())
            }),
            None => self.lower(instance, args),
        });
        self.machine = machine;
        results
    }

    /// The results of a call on constants, if its body comes to constants. An instruction in one of its
    /// loops would keep it from that.
    fn folded(&mut self, instance: &Instance, args: &[Id]) -> Option<Vec<Id>> {
        if !self.are_constants(args) || self.machine.is_none() && instance.shared_as.is_none() {
            return None;
        }
        let (mark, machine) = (self.ir.mark(), self.machine.take());
        let results = self.line(&instance.function, args);
        self.machine = machine;
        if !self.are_constants(&results) {
            self.ir.cut(mark);
            return None;
        }
        Some(results)
    }

    fn helper(&mut self, instance: &Instance) -> Option<Arc<Helper>> {
        let (name, key) = (instance.shared_as.as_ref()?, (&raw const *instance, self.machine.is_some()));
        if !self.helpers.contains_key(&key) {
            let mut inner = Expander::new(self.machine, self.leaves_out, std::mem::take(&mut self.helpers));
            let params = instance.function.params().iter();
            let params = Vec::from_iter(
                params.map(|it| inner.ir.param(it.ty, it.name.as_deref().unwrap_or_default())),
            );
            let results = inner.lower(instance, &params);
            let function = inner.ir.finish(&results);
            // Most targets hold a `bf16` only as its bits, which takes inlining to see.
            let has_bfloat = function.nodes.iter().any(|node| node.ty.scalar == Scalar::BF16);
            let is_large = function.all_nodes().count() > params.len() + INLINED_HELPER_NODES;
            self.helpers = inner.helpers;
            self.helpers.insert(
                key,
                (is_large && !has_bfloat).then(|| Arc::new(Helper { name: name.clone(), function })),
            );
        }
        self.helpers[&key].clone()
    }

    pub(super) fn lower(&mut self, instance: &Instance, args: &[Id]) -> Vec<Id> {
        let mapped = self.machine.and_then(|machine| self.mapped(machine, instance, args));
        mapped.unwrap_or_else(|| self.line(&instance.function, args))
    }

    fn line(&mut self, line: &Function<Callee>, args: &[Id]) -> Vec<Id> {
        let (mut values, mut outputs) = (args.to_vec(), HashMap::<Id, Vec<Id>>::new());
        for (at, node) in line.iter().skip(args.len()) {
            let all = |ids: &[Id]| Vec::from_iter(ids.iter().map(|id| values[id.index()]));
            let results =
                match &node.op {
                    Op::Call(callee, args) => self.call(&callee.0, &all(args)),
                    Op::Branch(it) => {
                        self.branch(it, values[it.condition.index()], &all(&it.args), all(&it.otherwise))
                    }
                    Op::Repeat(it) => self.repeat(it, &all(&it.state), &all(&it.args)),
                    Op::Output(of, index) => vec![outputs[of][*index]],
                    Op::Load(table, index) => self.each_lane(&all(&[*index]), |expander, index| {
                        vec![expander.ir.add(node.ty, Op::Load(table.clone(), index[0]))]
                    }),
                    op => {
                        let lanes = self.widest(&all(&op.operands()));
                        let computes = matches!(op, Op::Binary(..) | Op::Compare(..));
                        let op = op.map_primitive(|id| {
                            let id = values[id.index()];
                            self.ir.splat(if computes { self.with_any_nan(id) } else { id }, lanes)
                        });
                        vec![self.ir.add(
                            node.ty.scalar.with_lanes(lanes),
                            op.expect("the checker invokes no helper"),
                        )]
                    }
                };
            node.name.iter().for_each(|name| self.ir.name(results[0], name));
            values.push(results[0]);
            if matches!(node.op, Op::Call(..) | Op::Branch(_) | Op::Repeat(_)) {
                outputs.insert(at, results);
            }
        }
        line.results.iter().map(|id| values[id.index()]).collect()
    }

    fn select(&mut self, condition: Id, a: Id, b: Id) -> Id {
        let lanes = self.widest(&[condition, a, b]);
        let [condition, a, b] = [condition, a, b].map(|id| self.ir.splat(id, lanes));
        self.ir.select(condition, a, b)
    }

    fn forget_since(&mut self, mark: Mark) {
        self.before_nan_fix.retain(|&fixed, &mut given| !mark.precedes(fixed) && !mark.precedes(given));
    }

    fn branch(&mut self, branch: &Branch<Callee>, condition: Id, args: &[Id], otherwise: Vec<Id>) -> Vec<Id> {
        if let Some(truth) = self.ir.as_constant(condition) {
            return if truth == 0 { otherwise } else { self.line(&branch.line, args) };
        }
        let mark = self.ir.mark();
        let then = self.line(&branch.line, args);
        // A mapping may have taken the place of the loop that the branch was for.
        let stays = self.ir.since(mark).iter().any(|node| match node.op {
            Op::Repeat(_) | Op::Invoke(..) => true,
            Op::Const(_) | Op::Bitcast(_) | Op::Splat(_) => false,
            _ => branch.is_rare,
        });
        let merged = Vec::from_iter(then.into_iter().zip(&otherwise).map(|(then, &otherwise)| {
            if stays && !self.ir.ty(condition).is_vector() {
                self.ir.splat(then, self.widest(&[then, otherwise]))
            } else {
                self.select(condition, then, otherwise)
            }
        }));
        if !stays {
            return merged;
        }
        let widths = Vec::from_iter(merged.iter().map(|&id| self.ir.ty(id).lanes));
        let side = self.ir.close_side(mark, &merged);
        self.forget_since(mark);
        let otherwise =
            Vec::from_iter(otherwise.into_iter().zip(widths).map(|(id, lanes)| self.ir.splat(id, lanes)));
        let condition = self.ir.any(condition);
        self.ir.branch(condition, side, &otherwise, branch.is_rare)
    }

    fn repeat(&mut self, repeat: &Repeat<Callee>, state: &[Id], args: &[Id]) -> Vec<Id> {
        let (lanes, carried) = (self.widest(&[state, args].concat()), state.len());
        let mut first_state = Vec::from_iter(state.iter().map(|&id| self.ir.splat(id, lanes)));
        // Which lanes have stopped. It is dropped in the end if they all stop together.
        first_state.push(self.ir.constant(Scalar::Bool.with_lanes(lanes), 0));
        let open = self.ir.open_loop(&first_state);
        let (old, stopped) = (&open.state[..carried], open.state[carried]);
        let mut next = self.line(&repeat.line, &[&[open.turn], old, args].concat());
        let mut stop = std::mem::replace(&mut next[carried], stopped);
        if self.ir.ty(stop).is_vector() {
            (0..carried).for_each(|at| next[at] = self.select(stopped, old[at], next[at]));
            next[carried] = self.ir.binary(Binary::Or, stopped, stop);
            let running = self.ir.not(next[carried]);
            let goes_on = self.ir.any(running);
            stop = self.ir.not(goes_on);
        }
        next.iter_mut().for_each(|id| *id = self.ir.splat(*id, lanes));
        self.forget_since(open.mark);
        let mut last_state = self.ir.close_loop(open, repeat.turns, &next, stop);
        last_state.truncate(carried);
        last_state
    }
}
