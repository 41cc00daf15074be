//! The IR's operations on integers and bools, in the theory of bit-vectors.

use builtins_core::Scalar;
use builtins_core::ir::{Binary, Comparison, Node, Op};

use super::{Operand, constant};

/// The one of `entries` at `index`, where the first is at `start`.
fn entry(entries: &[u64], start: usize, scalar: Scalar, index: &str) -> String {
    if let [only] = entries {
        return constant(scalar, *only);
    }
    let (low, high) = entries.split_at(entries.len() / 2);
    let middle = start + low.len();
    let [low, high] = [(low, start), (high, middle)].map(|(half, start)| entry(half, start, scalar, index));
    format!("(ite (bvult {index} {}) {low} {high})", constant(Scalar::U32, middle as u64))
}

/// `node` applied to the terms in `read`, or `None` for what is left to the device.
pub(super) fn meaning(node: &Node, operands: &[Operand], read: &str) -> Option<String> {
    let (scalar, first) = (node.ty.scalar, operands.first()?.scalar);
    let name = match node.op {
        Op::Not(_) if scalar == Scalar::Bool => "not",
        Op::Not(_) => "bvnot",
        Op::Select(..) => "ite",
        Op::Any(_) => "or",
        Op::Binary(op, ..) if !scalar.is_float() => binary(op, scalar),
        Op::Compare(op, ..) if first.is_int() => comparison(op, first),
        Op::Resize(_) => &resize(first, scalar),
        Op::Load(ref table, _) => return Some(entry(&table.entries, 0, scalar, read)),
        _ => return None,
    };
    Some(format!("({name} {read})"))
}

fn binary(op: Binary, scalar: Scalar) -> &'static str {
    match (op, scalar) {
        (Binary::And, Scalar::Bool) => "and",
        (Binary::Or, Scalar::Bool) => "or",
        (Binary::Xor, Scalar::Bool) => "xor",
        (Binary::And, _) => "bvand",
        (Binary::Or, _) => "bvor",
        (Binary::Xor, _) => "bvxor",
        (Binary::Add, _) => "bvadd",
        (Binary::Sub, _) => "bvsub",
        (Binary::Mul, _) => "bvmul",
        (Binary::Div, _) => "bvudiv",
        (Binary::Shl, _) => "bvshl",
        (Binary::Shr, _) if scalar.is_signed() => "bvashr",
        (Binary::Shr, _) => "bvlshr",
    }
}

fn comparison(op: Comparison, operands: Scalar) -> &'static str {
    let (signed, unsigned) = match op {
        Comparison::Eq => ("=", "="),
        Comparison::Ne => ("distinct", "distinct"),
        Comparison::Lt => ("bvslt", "bvult"),
        Comparison::Le => ("bvsle", "bvule"),
        Comparison::Gt => ("bvsgt", "bvugt"),
        Comparison::Ge => ("bvsge", "bvuge"),
    };
    if operands.is_signed() { signed } else { unsigned }
}

fn resize(from: Scalar, to: Scalar) -> String {
    match to.bits().checked_sub(from.bits()) {
        Some(added) if from.is_signed() => format!("(_ sign_extend {added})"),
        Some(added) => format!("(_ zero_extend {added})"),
        None => format!("(_ extract {} 0)", to.bits() - 1),
    }
}
