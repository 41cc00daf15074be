//! For AVX-512, Intel's CPU runtime may never finish compiling a kernel that works on three lanes of 8 bits
//! from its loads to its store. A fourth lane does not always help. Lanes of 16 bits do.

use builtins_core::ir::{Function, Node, Op};
use builtins_core::{Scalar, Type};

fn widened(ty: Type) -> Option<Type> {
    let is_three_bytes = ty.lanes == 3 && ty.scalar.is_int() && ty.scalar.bits() == 8;
    Scalar::int(16, ty.scalar.is_signed()).filter(|_| is_three_bytes).map(|wide| ty.with_scalar(wide))
}

/// The same line, with each operation on three bytes done on three shorts.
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
    function.rebuilt(|ir, id, op| {
        let ty = function[id].ty;
        if !is_on_bytes(&function[id]) {
            return ir.add(ty, op);
        }
        let op = op.map(|id| widened(ir.ty(id)).map_or(id, |wide| ir.cast(id, wide.scalar)));
        let value = ir.add(widened(ty).unwrap_or(ty), op);
        if widened(ty).is_some() { ir.cast(value, ty.scalar) } else { value }
    })
}
