//! Half and bfloat, which C need not have.

use std::sync::LazyLock;

use builtins_core::Scalar;
use builtins_core::expand::Lowering;
use builtins_core::ir::{Builder, Function, Id, Instruction, Op};

use crate::Library;

/// The header's name for such a type in a signature.
pub(super) fn passed_as(scalar: Scalar) -> Option<&'static str> {
    match scalar {
        Scalar::F16 => Some("builtins_half"),
        Scalar::BF16 => Some("builtins_bfloat"),
        _ => None,
    }
}

/// The same line with their arithmetic done in float, which is so much more precise that rounding twice changes nothing.
pub(super) fn computing_in_float(line: Function) -> Function {
    line.rebuilt(|ir, id, op| match op {
        Op::Binary(_, a, b) | Op::Compare(_, a, b) if passed_as(ir.ty(a).scalar).is_some() => {
            let short = ir.ty(a).scalar;
            let [a, b] = [a, b].map(|it| converted(ir, it, Scalar::F32));
            match op {
                Op::Compare(comparison, ..) => ir.compare(comparison, a, b),
                Op::Binary(binary, ..) => {
                    let wide = ir.binary(binary, a, b);
                    converted(ir, wide, short)
                }
                _ => unreachable!("it is one of the two"),
            }
        }
        op => ir.add(line[id].ty, op),
    })
}

/// Adds what `as` does, from or to float.
fn converted(ir: &mut Builder<Instruction>, value: Id, to: Scalar) -> Id {
    static CONVERSIONS: LazyLock<Vec<Function>> = LazyLock::new(|| {
        let pairs =
            [Scalar::F16, Scalar::BF16].into_iter().flat_map(|it| [(it, Scalar::F32), (Scalar::F32, it)]);
        let conversion = |(from, to): (Scalar, Scalar)| {
            let name = format!("convert_{}", to.opencl_name());
            let overload =
                Library::standard().overload(&name, &[from.into()]).expect("every number converts");
            overload.expand(&Lowering::default())
        };
        pairs.map(conversion).collect()
    });
    let fits = |it: &&Function| it.params()[0].ty == ir.ty(value) && it[it.result()].ty.scalar == to;
    let (body, mut moved) = (CONVERSIONS.iter().find(fits).expect("one of the four"), vec![value]);
    for node in &body.nodes[1..] {
        moved.push(ir.add(node.ty, node.op.map(|id| moved[id.index()])));
    }
    moved[body.result().index()]
}
