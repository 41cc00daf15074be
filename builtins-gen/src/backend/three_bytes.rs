//! For AVX-512, Intel's CPU runtime may never finish compiling a kernel that works on three lanes of 8 bits
//! from its loads to its store. A fourth lane does not always help. Lanes of 16 bits do.

use builtins_core::ir::{Builder, Function, Id, Node, Op};
use builtins_core::{Scalar, Type};

fn widened(ty: Type) -> Option<Type> {
    let is_three_bytes = ty.lanes == 3 && ty.scalar.is_int() && ty.scalar.bits() == 8;
    Scalar::int(16, ty.scalar.is_signed()).filter(|_| is_three_bytes).map(|wide| ty.with_scalar(wide))
}

/// The same function, with each operation on three bytes done on three shorts.
pub(super) fn without_three_bytes(function: Function) -> Function {
    let is_on_bytes = |node: &Node| match node.op {
        Op::Not(a) | Op::Binary(_, a, _) | Op::Compare(_, a, _) | Op::Select(_, a, _) => {
            widened(function[a].ty).is_some()
        }
        _ => false,
    };
    if !function.nodes.iter().any(is_on_bytes) {
        return function;
    }
    let (mut ir, mut moved) = (Builder::default(), Vec::<Id>::new());
    for node in &function.nodes {
        let id = match node.op.map(|id| moved[id.index()]) {
            Op::Param(_) => ir.param(node.ty, node.name.as_deref().unwrap_or_default()),
            op if is_on_bytes(node) => {
                let op = op.map(|id| widened(ir.ty(id)).map_or(id, |wide| ir.cast(id, wide.scalar)));
                match widened(node.ty) {
                    Some(wide) => {
                        let value = ir.add(wide, op);
                        ir.cast(value, node.ty.scalar)
                    }
                    None => ir.add(node.ty, op),
                }
            }
            op => ir.add(node.ty, op),
        };
        node.name.iter().for_each(|name| ir.name(id, name));
        moved.push(id);
    }
    ir.finish(&[moved[function.result().index()]])
}
