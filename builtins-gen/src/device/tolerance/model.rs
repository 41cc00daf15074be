//! One overload as a device may compute it, as a line of scalar steps for each lane of the result.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use builtins_core::Type;
use builtins_core::expand::Lowering;
use builtins_core::ir::{Function, Id, Instruction, Node, Op};
use builtins_core::library::Builtin;
use builtins_core::overload::Overload;
use builtins_core::syntax::Passing;

use super::Tolerance;
use crate::Library;
use crate::device::Arithmetic;
use crate::device::deviations::Deviation;

pub(super) struct Model<'a> {
    pub(super) function: Function,
    /// For each node that is a call.
    pub(super) callees: Vec<Option<Callee<'a>>>,
    pub(super) arithmetic: Arithmetic,
    lines: [OnceCell<Vec<Step>>; 16],
}

/// An instruction: what it is declared to compute, for one lane, and how it may differ.
pub(super) struct Callee<'a> {
    pub(super) definition: Function,
    pub(super) deviations: Vec<&'a Deviation>,
}

/// One lane of one node.
pub(super) struct Step {
    pub(super) id: Id,
    pub(super) lane: usize,
    /// The earlier steps that it reads.
    pub(super) sources: Vec<usize>,
    /// Those of them that no later step reads.
    pub(super) last_read: Vec<usize>,
}

impl<'a> Model<'a> {
    pub(super) fn new(tolerance: &Tolerance<'a>, overload: &Overload, function: Function) -> Self {
        let Tolerance { library, generated, deviations, arithmetic } = *tolerance;
        let declaring = with_helpers(library, &overload.builtin);
        let callee = |node: &Node| {
            let Op::Call(instruction, operands) = &node.op else { return Some(None) };
            let operands = Vec::from_iter(operands.iter().map(|&id| function[id].ty));
            let (name, definition) = definition(&declaring, instruction, &operands, node.ty)?;
            let deviations = deviations.iter().copied().filter(|it| it.covers(generated.target, &name));
            Some(Some(Callee { definition, deviations: deviations.collect() }))
        };
        let (callees, function) = match function.nodes.iter().map(callee).collect() {
            Some(callees) => (callees, function),
            // An instruction that cannot be traced to its definition is held to the exact result.
            None => {
                let exact = overload.expand(&Lowering::default());
                (exact.nodes.iter().map(|_| None).collect(), exact)
            }
        };
        Model { function, callees, arithmetic, lines: Default::default() }
    }

    /// The steps behind one lane of the result, which is the last of them.
    pub(super) fn line(&self, lane: usize) -> &[Step] {
        self.lines[lane].get_or_init(|| {
            let (mut needed, mut pending) = (BTreeSet::new(), vec![(self.function.result(), lane)]);
            while let Some((id, lane)) = pending.pop() {
                if needed.insert((id, lane)) {
                    pending.extend(self.sources(id, lane));
                }
            }
            let (order, mut read) = (Vec::from_iter(needed), HashSet::new());
            let step = |&(id, lane): &(Id, usize)| {
                let place = |source| order.binary_search(&source).expect("every source is needed");
                let sources = Vec::from_iter(self.sources(id, lane).into_iter().map(place));
                let last_read = sources.iter().copied().filter(|&source| read.insert(source)).collect();
                Step { id, lane, sources, last_read }
            };
            let mut steps = Vec::from_iter(order.iter().rev().map(step));
            steps.reverse();
            steps
        })
    }

    /// The nodes and lanes that one lane of a node reads.
    fn sources(&self, id: Id, lane: usize) -> Vec<(Id, usize)> {
        match (&self.function[id].op, &self.callees[id.index()]) {
            (Op::Splat(scalar), _) => vec![(*scalar, 0)],
            (Op::Extract(vector, from), _) => vec![(*vector, usize::from(*from))],
            (Op::Construct(lanes), _) => vec![(lanes[lane], 0)],
            (Op::Call(_, operands), Some(callee)) => {
                let read = |(&operand, param): (&Id, &Node)| {
                    let first = if param.ty == self.function[operand].ty { 0 } else { lane };
                    (first..first + usize::from(param.ty.lanes)).map(move |lane| (operand, lane))
                };
                operands.iter().zip(callee.definition.params()).flat_map(read).collect()
            }
            (op, _) => op.operands().into_iter().map(|operand| (operand, lane)).collect(),
        }
    }
}

/// The library's builtins, then all that `caller` reaches, since a private helper may have mappings too.
fn with_helpers<'a>(library: &'a Library, caller: &'a Arc<Builtin>) -> Vec<&'a Arc<Builtin>> {
    let mut builtins = Vec::from_iter(library.definitions.builtins());
    let (mut pending, mut seen) = (vec![caller], HashSet::new());
    while let Some(builtin) = pending.pop() {
        builtins.push(builtin);
        pending.extend(builtin.callees().filter(|&callee| seen.insert(Arc::as_ptr(callee))));
    }
    builtins
}

/// The name under which a definition declares `instruction`, and that definition for one lane.
fn definition(
    builtins: &[&Arc<Builtin>],
    instruction: &Instruction,
    operands: &[Type],
    result: Type,
) -> Option<(String, Function)> {
    let result_name = result.to_string();
    let mappings = builtins.iter().flat_map(|it| it.mappings().iter().map(move |m| (it, m)));
    let (name, mut overload) = mappings
        .filter(|(_, mapping)| mapping.native && mapping.set == instruction.set)
        .filter(|(_, mapping)| mapping.name.replace("{type}", &result_name) == instruction.name)
        .find_map(|(builtin, mapping)| {
            let overload = builtin.overload_for(&builtin.device_name(result), operands)?;
            mapping.covers(&overload.type_args).then(|| (mapping.name.clone(), overload))
        })?;
    for (ty, param) in overload.params.iter_mut().zip(&overload.builtin.signature().params) {
        if param.passing != Passing::Whole {
            ty.lanes = 1;
        }
    }
    (overload.lanes, overload.result.lanes) = (1, 1);
    Some((name, overload.expand(&Lowering::default())))
}
