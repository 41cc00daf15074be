//! Where an exact body needs a barrier against its compiler. The frames `opencl_barriers` and `c_platforms`
//! have each processor's, and say why.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use builtins_core::Scalar;
use builtins_core::expand::Tier;
use builtins_core::ir::{Binary, Builder, Function, Helper, Id, Instruction, Node, Op};
use builtins_core::syntax::InstructionSet;

/// The set of the calls that stand for the macros. No expansion has a call in it.
pub(super) const MACROS: InstructionSet = InstructionSet::Operator;

/// What bitcode's source calls `llvm.is.constant.i64`, until it is optimised.
pub(crate) const DEFERRED_CONSTANT_TEST: &str = "builtins.is.constant";

/// The most that is done with a value's bits, as integers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Moved,
    Computed,
    Tested,
}

/// The use of each node of a line, and of each output.
struct Uses {
    nodes: Vec<Use>,
    outputs: HashMap<(Id, usize), Use>,
}

impl Uses {
    /// `results` gives the use of each of the line's results.
    fn of(line: &Function, results: &[Use]) -> Uses {
        let mut uses = Uses { nodes: vec![Use::Moved; line.nodes.len()], outputs: HashMap::new() };
        line.results.iter().zip(results).for_each(|(&id, &used)| uses.raise(line, id, used));
        for (id, node) in Vec::from_iter(line.iter()).into_iter().rev() {
            let own = uses.nodes[id.index()];
            let of_operands = match &node.op {
                Op::Binary(_, a, _) | Op::Compare(_, a, _) if line[*a].ty.scalar.is_float() => continue,
                // A float's own use is that of its bitcasts.
                Op::Bitcast(a) => {
                    uses.nodes[a.index()] = uses.nodes[a.index()].max(own);
                    continue;
                }
                Op::Branch(branch) => {
                    let results = uses.of_results(id, &node.op);
                    let params = Uses::of(&branch.line, &results).nodes;
                    let passed = branch.args.iter().zip(params).chain(branch.otherwise.iter().zip(results));
                    passed.for_each(|(&id, used)| uses.raise(line, id, used));
                    continue;
                }
                Op::Output(of, index) => {
                    uses.outputs.insert((*of, *index), own);
                    own
                }
                // LLVM makes a test of an entry into a test of its index.
                Op::Compare(..) | Op::Load(..) | Op::Repeat(_) | Op::Invoke(..) => Use::Tested,
                Op::Binary(..) | Op::Not(_) | Op::Call(..) => own.max(Use::Computed),
                _ => own,
            };
            node.op.operands().into_iter().for_each(|id| uses.raise(line, id, of_operands));
        }
        uses
    }

    fn raise(&mut self, line: &Function, id: Id, used: Use) {
        if !line[id].ty.scalar.is_float() {
            self.nodes[id.index()] = self.nodes[id.index()].max(used);
        }
    }

    /// Of the line that `op` holds. A later turn, or any caller of a helper, may test them.
    fn of_results(&self, id: Id, op: &Op) -> Vec<Use> {
        let used = |index| match op {
            Op::Branch(_) => self.outputs.get(&(id, index)).copied().unwrap_or(Use::Moved),
            _ => Use::Tested,
        };
        (0..op.line().map_or(0, |line| line.results.len())).map(used).collect()
    }
}

/// The floats that LLVM would fuse with their use, were they products. Of a splat, the scalar. One that comes
/// from another line is among them, so nothing is fused across the lines.
fn terms(function: &Function) -> HashSet<Id> {
    let fuses = |node: &&Node| match &node.op {
        Op::Binary(Binary::Add | Binary::Sub, ..) => node.ty.scalar.is_float(),
        // AMD has one instruction for a product and its rounding to half.
        Op::Call(_, args) => node.ty.scalar == Scalar::F16 && function[args[0]].ty.scalar == Scalar::F32,
        _ => false,
    };
    let unsplat = |id: Id| if let Op::Splat(lane) = function[id].op { lane } else { id };
    function.nodes.iter().filter(fuses).flat_map(|node| node.op.operands()).map(unsplat).collect()
}

const ARITHMETIC: [(Binary, &str); 4] = [
    (Binary::Add, "BUILTINS_ADD"),
    (Binary::Sub, "BUILTINS_SUB"),
    (Binary::Mul, "BUILTINS_MUL"),
    (Binary::Div, "BUILTINS_DIV"),
];

/// Whether this is the macro of a float operation.
pub(super) fn is_arithmetic(node: &Node) -> bool {
    matches!(&node.op, Op::Call(it, _) if it.set == MACROS && ARITHMETIC.iter().any(|(_, name)| it.name == *name))
}

/// The same function, with a macro for each float operation and around the bits of each float.
pub(super) fn insert(function: &Function, tier: Tier) -> Function {
    Inserter { tier, helpers: HashMap::new() }.line(function, &vec![Use::Moved; function.results.len()])
}

struct Inserter {
    tier: Tier,
    helpers: HashMap<*const Helper, Arc<Helper>>,
}

impl Inserter {
    fn line(&mut self, line: &Function, results: &[Use]) -> Function {
        let call = |name: &str, args| Op::Call(Instruction::new(MACROS, name), args);
        let (mut ir, mut moved) = (Builder::default(), Vec::<Id>::new());
        let (terms, uses) = (terms(line), Uses::of(line, results));
        for node in line.params() {
            moved.push(ir.param(node.ty, node.name.as_deref().unwrap_or_default()));
        }
        for ((id, node), &used) in line.iter().zip(&uses.nodes) {
            let is_float = node.ty.scalar.is_float();
            if id.index() >= line.param_count {
                let op = match node.op.map(|id| moved[id.index()]) {
                    Op::Binary(op, a, b) if is_float => {
                        let found = ARITHMETIC.iter().find(|(it, _)| *it == op);
                        call(found.expect("floats have these four").1, vec![a, b])
                    }
                    op => self.held(op, &uses.of_results(id, &node.op)),
                };
                moved.push(ir.add(node.ty, op));
            }
            // Every use takes a barrier's result. One beside it would need a copy.
            let value = &mut moved[id.index()];
            if terms.contains(&id) && !matches!(node.op, Op::Binary(..) | Op::Const(_)) {
                *value = ir.add(node.ty, call("BUILTINS_TERM", vec![*value]));
            }
            node.name.iter().for_each(|name| ir.name(*value, name));
            if is_float && used != Use::Moved && ir.as_constant(*value).is_none() {
                let bits = ir.bitcast(*value, node.ty.scalar.signed());
                // With IEEE arithmetic a float comparison is as good as the test that it is made from.
                let is_tested = used == Use::Tested && self.tier != Tier::Ieee;
                let barrier = call(if is_tested { "BUILTINS_TESTED" } else { "BUILTINS_BITS" }, vec![bits]);
                let hidden = ir.add(ir.ty(bits), barrier);
                node.name.iter().for_each(|name| ir.name(hidden, &format!("{name}_bits").into()));
                *value = ir.bitcast(hidden, node.ty.scalar);
            }
        }
        ir.finish(&Vec::from_iter(line.results.iter().map(|id| moved[id.index()])))
    }

    /// `op`, with barriers in the line that it holds.
    fn held(&mut self, mut op: Op, results: &[Use]) -> Op {
        match &mut op {
            Op::Branch(branch) => branch.line = self.line(&branch.line, results).into(),
            Op::Repeat(repeat) => repeat.line = self.line(&repeat.line, results).into(),
            Op::Invoke(helper, _) => {
                let key = Arc::as_ptr(helper);
                if !self.helpers.contains_key(&key) {
                    let function = self.line(&helper.function, results);
                    self.helpers.insert(key, Helper { name: helper.name.clone(), function }.into());
                }
                *helper = self.helpers[&key].clone();
            }
            _ => {}
        }
        op
    }
}
