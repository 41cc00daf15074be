//! Where an exact body needs a barrier against its compiler. The frame `opencl_barriers` has each
//! processor's macros, and says why.

use std::collections::HashSet;

use builtins_core::Scalar;
use builtins_core::expand::Tier;
use builtins_core::ir::{Binary, Builder, Function, Id, Instruction, Node, Op};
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

fn uses(function: &Function) -> Vec<Use> {
    let mut uses = vec![Use::Moved; function.nodes.len()];
    for (index, node) in function.nodes.iter().enumerate().rev() {
        let of_operands = match node.op {
            Op::Binary(_, a, _) | Op::Compare(_, a, _) if function[a].ty.scalar.is_float() => continue,
            Op::Compare(..) => Use::Tested,
            Op::Binary(..) | Op::Not(_) | Op::Call(..) => uses[index].max(Use::Computed),
            _ => uses[index],
        };
        // A float's own use is that of its bitcasts.
        let takes_it = |id: &Id| !function[*id].ty.scalar.is_float() || matches!(node.op, Op::Bitcast(_));
        for id in node.op.operands().into_iter().filter(takes_it) {
            uses[id.index()] = uses[id.index()].max(of_operands);
        }
    }
    uses
}

/// The floats that LLVM would fuse with their use, were they products. Of a splat, the scalar.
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

fn arithmetic_macro(op: Binary) -> &'static str {
    match op {
        Binary::Add => "BUILTINS_ADD",
        Binary::Sub => "BUILTINS_SUB",
        Binary::Mul => "BUILTINS_MUL",
        _ => "BUILTINS_DIV",
    }
}

/// The same function, with a macro for each float operation and around the bits of each float.
pub(super) fn insert(function: &Function, tier: Tier) -> Function {
    let call = |name: &str, args| Op::Call(Instruction::new(MACROS, name), args);
    let (mut ir, mut moved) = (Builder::default(), Vec::<Id>::new());
    let terms = terms(function);
    for node in function.params() {
        moved.push(ir.param(node.ty, node.name.as_deref().unwrap_or_default()));
    }
    for ((id, node), used) in function.iter().zip(uses(function)) {
        let is_float = node.ty.scalar.is_float();
        if id.index() >= function.param_count {
            moved.push(match node.op.map(|id| moved[id.index()]) {
                Op::Binary(op, a, b) if is_float => ir.add(node.ty, call(arithmetic_macro(op), vec![a, b])),
                op => ir.add(node.ty, op),
            });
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
            let is_tested = used == Use::Tested && tier != Tier::Ieee;
            let barrier = call(if is_tested { "BUILTINS_TESTED" } else { "BUILTINS_BITS" }, vec![bits]);
            let hidden = ir.add(ir.ty(bits), barrier);
            node.name.iter().for_each(|name| ir.name(hidden, &format!("{name}_bits").into()));
            *value = ir.bitcast(hidden, node.ty.scalar);
        }
    }
    ir.finish(&[moved[function.result().index()]])
}
