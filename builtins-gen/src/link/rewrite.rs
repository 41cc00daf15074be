//! Changes to an expanded body that depend on the modes where it goes.

use std::collections::HashMap;

use builtins_core::Type;
use builtins_core::float::Format;
use builtins_core::ir::{Binary, Builder, Comparison, Function, Id, Instruction, Op};

/// A builder with each node of `body` passed through `add`, and the results.
fn rebuild(
    body: &Function,
    mut add: impl FnMut(&mut Builder<Instruction>, Type, Op) -> Id,
) -> (Builder<Instruction>, Vec<Id>) {
    let (mut builder, mut values) = (Builder::default(), Vec::<Id>::new());
    for node in &body.nodes {
        values.push(match &node.op {
            Op::Param(_) => builder.param(node.ty, ""),
            op => add(&mut builder, node.ty, op.map(|id| values[id.index()])),
        });
    }
    (builder, body.results.iter().map(|id| values[id.index()]).collect())
}

/// The body, with a zero of the same sign in place of each denormal result.
pub(super) fn flushed(body: Function) -> Function {
    let (mut builder, mut results) = rebuild(&body, Builder::add);
    for (result, node) in results.iter_mut().zip(body.results.iter().map(|&id| &body[id])) {
        // The driver flushes what its own instructions give.
        let (float, is_computed) = (node.ty.scalar, matches!(node.op, Op::Binary(..) | Op::Call(..)));
        let Some(format) = Format::of(float).filter(|_| !is_computed) else { continue };
        let bits = builder.bitcast(*result, float.unsigned());
        let exponent = builder.binary_with(Binary::And, bits, format.infinity());
        let is_tiny = builder.compare_with(Comparison::Eq, exponent, 0);
        let zero = builder.binary_with(Binary::And, bits, float.sign_bit());
        let bits = builder.select(is_tiny, zero, bits);
        *result = builder.bitcast(bits, float);
    }
    builder.finish(&results)
}

/// The body with floats selected as they are, and not as their bits, if that is shorter. Under
/// `ieee`, Vulkan binds `OpSelect` as it binds the loads and calls that bring the floats here.
pub(super) fn selecting_floats(body: Function) -> Function {
    // For an integer, the float whose bits it is.
    let mut floats = HashMap::<Id, Id>::new();
    let (builder, results) = rebuild(&body, |builder, ty, op| {
        let (id, float) = match op {
            Op::Bitcast(source) if builder.ty(source).scalar.is_float() => (builder.add(ty, op), source),
            Op::Select(condition, a, b) => {
                let as_floats =
                    floats.get(&a).or(floats.get(&b)).map(|&it| builder.ty(it)).and_then(|float| {
                        let format = Format::of(float.scalar)?;
                        // Translators to WGSL cannot spell the other constants.
                        let is_finite = |bits: &u64| format.decode(*bits).is_finite();
                        let mut arm = |id: Id| match builder.as_constant(id).filter(is_finite) {
                            Some(bits) => Some(builder.constant(float, bits)),
                            None => floats.get(&id).copied(),
                        };
                        Some((float, Op::Select(condition, arm(a)?, arm(b)?)))
                    });
                let Some((float, select)) = as_floats else { return builder.add(ty, op) };
                let selected = builder.add(float, select);
                (builder.bitcast(selected, ty.scalar), selected)
            }
            _ => return builder.add(ty, op),
        };
        floats.insert(id, float);
        id
    });
    std::cmp::min_by_key(body, builder.finish(&results), length)
}

/// About how many instructions a body has, with all that it holds or invokes.
pub(super) fn length(body: &Function) -> usize {
    body.all_nodes().filter(|node| !matches!(node.op, Op::Param(_) | Op::Const(_))).count().max(1)
}
