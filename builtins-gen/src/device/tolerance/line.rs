//! The scalar steps behind some lanes of a function's results.
//!
//! The lanes of a vector go their own ways: a branch or a loop on "any lane" leaves the others as they
//! were. So one lane is followed as if it alone decided.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use builtins_core::ir::{Function, Id, Node, Op, Repeat};
use builtins_core::{Scalar, Type};

use super::callee::{Callee, Callees};

/// Which parameter or result, and a lane of it.
pub(super) type Part = (usize, usize);
/// A node, and a part of what it gives.
type Place = (Id, Part);

/// A run has a register for each input, and then for each value of each step.
pub(super) struct Line<'a> {
    pub(super) inputs: Vec<Part>,
    pub(super) steps: Vec<Step<'a>>,
    /// The register of each part that was asked for.
    pub(super) results: Vec<usize>,
    /// Whether a device has any say in what it gives.
    pub(super) has_choices: bool,
}

pub(super) struct Step<'a> {
    pub(super) action: Action<'a>,
    /// The registers that it reads.
    pub(super) sources: Vec<usize>,
    /// Those of them that are not needed again.
    pub(super) last_read: Vec<usize>,
}

pub(super) enum Action<'a> {
    Select,
    Compute(Operation<'a>),
    /// The sources are the line's inputs.
    Invoke(Rc<Line<'a>>),
    /// The sources are the condition, the line's inputs, and the values otherwise.
    Branch(Rc<Line<'a>>),
    Repeat(Loop<'a>),
}

/// One lane of an operation or an instruction.
pub(super) struct Operation<'a> {
    /// Of its result.
    pub(super) ty: Type,
    pub(super) op: Op,
    pub(super) operands: Vec<Id>,
    /// Of each source.
    pub(super) types: Vec<Scalar>,
    pub(super) callee: Option<Rc<Callee<'a>>>,
    pub(super) part: Part,
    /// Whether it computes on floats, or is an instruction.
    pub(super) has_choices: bool,
}

/// Its sources are the state and then what every turn reads. Its line gives the state and whether to stop.
pub(super) struct Loop<'a> {
    pub(super) turns: u32,
    pub(super) line: Rc<Line<'a>>,
    /// For each input of the line, its position among the sources. `None` for the turn.
    pub(super) feeds: Vec<Option<usize>>,
}

/// Makes the lines for one lane of a function.
pub(super) struct Slicer<'a, 'b> {
    callees: &'b Callees<'a>,
    lane: usize,
    /// Whether float arithmetic has no choices, so that only instructions do.
    is_reproducible: bool,
    /// A helper may be invoked from many places.
    known: HashMap<(*const Function, Vec<Part>), Rc<Line<'a>>>,
}

/// A step, before it has registers.
struct Draft<'a> {
    action: Action<'a>,
    reads: Vec<(Id, usize)>,
    gives: Vec<Part>,
}

impl<'a, 'b> Slicer<'a, 'b> {
    pub(super) fn new(callees: &'b Callees<'a>, lane: usize, is_reproducible: bool) -> Self {
        Slicer { callees, lane, is_reproducible, known: HashMap::new() }
    }

    pub(super) fn line(&mut self, function: &Function, wanted: &[Part]) -> Rc<Line<'a>> {
        let key = (&raw const *function, wanted.to_vec());
        if !self.known.contains_key(&key) {
            let line = Rc::new(self.slice(function, wanted));
            self.known.insert(key.clone(), line);
        }
        self.known[&key].clone()
    }

    fn slice(&mut self, function: &Function, wanted: &[Part]) -> Line<'a> {
        let own_lane = self.lane;
        let place = |(id, lane)| origin(function, id, lane, own_lane);
        let results =
            Vec::from_iter(wanted.iter().map(|&(result, lane)| place((function.results[result], lane))));
        let mut needed = BTreeMap::<Id, BTreeSet<Part>>::new();
        results.iter().for_each(|&(id, part)| _ = needed.entry(id).or_default().insert(part));
        let (mut inputs, mut drafts) = (Vec::<Place>::new(), Vec::new());
        while let Some((id, parts)) = needed.pop_last() {
            if id.index() < function.param_count {
                inputs.extend(parts.into_iter().map(|part| (id, part)));
                continue;
            }
            for draft in self.drafts(function, &function[id], Vec::from_iter(parts)) {
                let sources = Vec::from_iter(draft.reads.iter().copied().map(place));
                sources.iter().for_each(|&(id, part)| _ = needed.entry(id).or_default().insert(part));
                drafts.push((id, draft, sources));
            }
        }

        let given =
            drafts.iter().rev().flat_map(|(id, draft, _)| draft.gives.iter().map(|&part| (*id, part)));
        let registers = HashMap::<Place, usize>::from_iter(inputs.iter().copied().chain(given).zip(0..));
        let results = Vec::from_iter(results.iter().map(|place| registers[place]));
        let mut read_later = HashSet::<usize>::from_iter(results.iter().copied());
        let mut steps = Vec::from_iter(drafts.into_iter().map(|(_, Draft { action, .. }, sources)| {
            let sources = Vec::from_iter(sources.iter().map(|place| registers[place]));
            let last_read = sources.iter().copied().filter(|&source| read_later.insert(source)).collect();
            Step { action, sources, last_read }
        }));
        steps.reverse();
        let has_choices = steps.iter().any(|step| match &step.action {
            Action::Select => false,
            Action::Compute(operation) => operation.has_choices,
            Action::Invoke(line) | Action::Branch(line) | Action::Repeat(Loop { line, .. }) => {
                line.has_choices
            }
        });
        let inputs = inputs.into_iter().map(|(id, (_, lane))| (id.index(), lane)).collect();
        Line { inputs, steps, results, has_choices }
    }

    fn drafts(&mut self, function: &Function, node: &Node, parts: Vec<Part>) -> Vec<Draft<'a>> {
        let of = |ids: &[Id], parts: &[Part]| Vec::from_iter(parts.iter().map(|&(at, lane)| (ids[at], lane)));
        match &node.op {
            Op::Invoke(helper, args) => {
                let line = self.line(&helper.function, &parts);
                vec![Draft { reads: of(args, &line.inputs), action: Action::Invoke(line), gives: parts }]
            }
            Op::Branch(branch) => {
                let line = self.line(&branch.line, &parts);
                let reads = [
                    vec![(branch.condition, 0)],
                    of(&branch.args, &line.inputs),
                    of(&branch.otherwise, &parts),
                ];
                vec![Draft { reads: reads.concat(), action: Action::Branch(line), gives: parts }]
            }
            Op::Repeat(repeat) => vec![self.repeat(repeat, parts)],
            _ => parts.into_iter().map(|part| self.operation(function, node, part)).collect(),
        }
    }

    fn repeat(&mut self, repeat: &Repeat, mut state: Vec<Part>) -> Draft<'a> {
        let carried = repeat.state.len();
        // A turn may read more of the state than is wanted of it.
        let line = loop {
            let (line, before) =
                (self.line(&repeat.line, &[&state[..], &[(carried, 0)]].concat()), state.len());
            for &(param, lane) in line.inputs.iter().filter(|(param, _)| (1..=carried).contains(param)) {
                if !state.contains(&(param - 1, lane)) {
                    state.push((param - 1, lane));
                }
            }
            if state.len() == before {
                break line;
            }
        };
        let others =
            line.inputs.iter().filter(|(param, _)| *param > carried).map(|&(at, lane)| (at - 1, lane));
        let read = Vec::from_iter(state.iter().copied().chain(others));
        let feed = |&(param, lane): &Part| read.iter().position(|&(at, own)| (at + 1, own) == (param, lane));
        let (feeds, operands) =
            (line.inputs.iter().map(feed).collect(), [&repeat.state[..], &repeat.args].concat());
        Draft {
            action: Action::Repeat(Loop { turns: repeat.turns, line, feeds }),
            reads: read.iter().map(|&(at, lane)| (operands[at], lane)).collect(),
            gives: state,
        }
    }

    fn operation(&self, function: &Function, node: &Node, part @ (result, lane): Part) -> Draft<'a> {
        let (operands, callee) = (node.op.operands(), self.callees.at(function, node));
        let read = |(position, &operand): (usize, &Id)| {
            let param = callee.as_ref().map(|it| it.definition.params()[position].ty);
            let lanes = param
                .filter(|&ty| ty == function[operand].ty)
                .map_or(lane..lane + 1, |ty| 0..ty.lanes.into());
            lanes.map(move |lane| (operand, lane))
        };
        let reads = Vec::from_iter(operands.iter().enumerate().flat_map(read));
        let types = Vec::from_iter(reads.iter().map(|&(id, _)| function[id].ty.scalar));
        let (ty, has_choices) = match &node.op {
            Op::Select(..) => return Draft { action: Action::Select, reads, gives: vec![part] },
            Op::Call(instruction, _) => (instruction.results.get(result).copied().unwrap_or(node.ty), true),
            Op::Binary(..) | Op::Compare(..) => (node.ty, types[0].is_float() && !self.is_reproducible),
            _ => (node.ty, false),
        };
        let operation = Operation { ty, op: node.op.clone(), operands, types, callee, part, has_choices };
        Draft { action: Action::Compute(operation), reads, gives: vec![part] }
    }
}

/// Where a lane of a node comes from, through the nodes that only move lanes.
fn origin(function: &Function, id: Id, lane: usize, own_lane: usize) -> Place {
    let (from, lane) = match function[id].op {
        Op::Splat(scalar) => (scalar, 0),
        Op::Extract(vector, from) => (vector, from.into()),
        Op::Construct(ref lanes) => (lanes[lane], 0),
        Op::Any(vector) => (vector, own_lane),
        Op::Output(node, result) => return (node, (result, lane)),
        _ => return (id, (0, lane)),
    };
    origin(function, from, lane, own_lane)
}
