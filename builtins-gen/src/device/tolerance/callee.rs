//! What each native instruction in a function stands for.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use builtins_core::expand::Lowering;
use builtins_core::ir::{Function, Instruction, Interpreter, Node, Op};
use builtins_core::library::Builtin;
use builtins_core::syntax::Passing;
use builtins_core::{Type, Value};

use super::Tolerance;
use crate::Library;
use crate::device::deviations::Deviation;

/// An instruction: what it is declared to compute, for one lane, and how it may differ.
pub(super) struct Callee<'a> {
    pub(super) definition: Function,
    pub(super) deviations: Vec<&'a Deviation>,
}

impl Callee<'_> {
    /// One lane of one of the definition's results. `operands` are the lanes of all its arguments.
    pub(super) fn result(&self, operands: &[u64], result: usize, lane: usize) -> u64 {
        let mut lanes = operands.iter();
        let argument = |param: &Node| Value::from_fn(param.ty, |_| *lanes.next().expect("a source per lane"));
        let args = Vec::from_iter(self.definition.params().iter().map(argument));
        let value = Interpreter::new(&self.definition).run_all(&args)[result];
        value.lanes()[if value.ty().is_vector() { lane } else { 0 }]
    }
}

/// An instruction, the types of its operands, and that of its first result.
type Use = (Instruction, Vec<Type>, Type);

#[derive(Default)]
pub(super) struct Callees<'a>(HashMap<Use, Rc<Callee<'a>>>);

impl<'a> Callees<'a> {
    /// Those of `function`, which is of `caller`. `None` if one cannot be traced to its definition.
    pub(super) fn of(tolerance: &Tolerance<'a>, caller: &Arc<Builtin>, function: &Function) -> Option<Self> {
        let Tolerance { library, generated, deviations, .. } = *tolerance;
        let declaring = with_helpers(library, caller);
        let uses =
            function.lines().into_iter().flat_map(|line| line.nodes.iter().filter_map(|it| use_at(line, it)));
        let callee = |used: Use| {
            let (name, definition) = definition(&declaring, &used)?;
            let deviations = deviations.iter().copied().filter(|it| it.covers(generated.target, &name));
            Some((used, Rc::new(Callee { definition, deviations: deviations.collect() })))
        };
        HashSet::<Use>::from_iter(uses).into_iter().map(callee).collect::<Option<_>>().map(Callees)
    }

    /// `None` unless the node is a call.
    pub(super) fn at(&self, line: &Function, node: &Node) -> Option<Rc<Callee<'a>>> {
        Some(self.0[&use_at(line, node)?].clone())
    }
}

fn use_at(line: &Function, node: &Node) -> Option<Use> {
    let Op::Call(instruction, operands) = &node.op else { return None };
    let result = instruction.results.first().copied().unwrap_or(node.ty);
    Some((instruction.clone(), operands.iter().map(|&id| line[id].ty).collect(), result))
}

/// The library's builtins, then all that `caller` reaches, since a private helper may have mappings too.
fn with_helpers<'a>(library: &'a Library, caller: &'a Arc<Builtin>) -> Vec<&'a Arc<Builtin>> {
    let mut builtins = Vec::from_iter(library.definitions.builtins());
    let (mut pending, mut seen) = (vec![caller], HashSet::new());
    while let Some(builtin) = pending.pop() {
        builtins.push(builtin);
        let reached = builtin.callees().chain(builtin.language());
        pending.extend(reached.filter(|&callee| seen.insert(Arc::as_ptr(callee))));
    }
    builtins
}

/// The name under which a definition declares an instruction, and that definition for one lane.
fn definition(
    builtins: &[&Arc<Builtin>],
    (instruction, operands, result): &Use,
) -> Option<(String, Function)> {
    let result_name = result.to_string();
    let mappings = builtins.iter().flat_map(|it| it.mappings().iter().map(move |m| (it, m)));
    let (name, mut overload) = mappings
        .filter(|(_, mapping)| mapping.native && mapping.set == instruction.set)
        .filter(|(_, mapping)| mapping.name.replace("{type}", &result_name) == instruction.name)
        .find_map(|(builtin, mapping)| {
            let overload = builtin.overload_for(&builtin.device_name(*result), operands)?;
            mapping.covers(&overload.type_args).then(|| (mapping.name.clone(), overload))
        })?;
    for (ty, param) in overload.params.iter_mut().zip(&overload.builtin.signature().params) {
        if param.passing != Passing::Whole {
            ty.lanes = 1;
        }
    }
    // Vector results of a single lane are arrays, and stay.
    if std::mem::replace(&mut overload.lanes, 1) > 1 {
        overload.further.iter_mut().chain([&mut overload.result]).for_each(|ty| ty.lanes = 1);
    }
    Some((name, overload.expand(&Lowering::default())))
}
