//! Builds a function, folding constants and sharing repeated operations on the way.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use super::interpret::lane_result;
use super::{Binary, Comparison, Function, Id, Node, Op};
use crate::float::Format;
use crate::{Scalar, Type};

/// A function under construction. Parameters come first.
pub struct Builder<C> {
    pub(super) nodes: Vec<Node<C>>,
    pub(super) known: HashMap<(Type, Op<C>), Id>,
    param_count: usize,
}

impl<C> Default for Builder<C> {
    fn default() -> Self {
        Builder { nodes: Vec::new(), known: HashMap::new(), param_count: 0 }
    }
}

impl<C: Clone + Eq + Hash> Builder<C> {
    /// The type of a node.
    pub fn ty(&self, id: Id) -> Type {
        self.nodes[id.index()].ty
    }

    /// The bits of a node that is a constant.
    pub fn as_constant(&self, id: Id) -> Option<u64> {
        match *self.op(id) {
            Op::Const(bits) => Some(bits),
            _ => None,
        }
    }

    pub(super) fn op(&self, id: Id) -> &Op<C> {
        &self.nodes[id.index()].op
    }

    /// Gives a node a name, unless it has one.
    pub fn name(&mut self, id: Id, name: &Arc<str>) {
        self.nodes[id.index()].name.get_or_insert_with(|| name.clone());
    }

    /// Adds the next parameter.
    pub fn param(&mut self, ty: Type, name: &str) -> Id {
        assert_eq!(self.nodes.len(), self.param_count, "parameters come first");
        self.param_count += 1;
        let id = self.add(ty, Op::Param(self.param_count - 1));
        self.name(id, &name.into());
        id
    }

    /// `bits`, cut to the type's width, in every lane.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Id {
        self.add(ty, Op::Const(bits & ty.scalar.mask()))
    }

    /// `!a`.
    pub fn not(&mut self, a: Id) -> Id {
        self.add(self.ty(a), Op::Not(a))
    }

    /// `a op b`.
    pub fn binary(&mut self, op: Binary, a: Id, b: Id) -> Id {
        self.add(self.ty(a), Op::Binary(op, a, b))
    }

    /// `a op constant`.
    pub fn binary_with(&mut self, op: Binary, a: Id, constant: u64) -> Id {
        let b = self.constant(self.ty(a), constant);
        self.binary(op, a, b)
    }

    /// `a op b`, on any type. Of two bools, false is the lower.
    pub fn compare(&mut self, op: Comparison, a: Id, b: Id) -> Id {
        match (self.ty(a).scalar, op) {
            (Scalar::Bool, Comparison::Ne) => self.binary(Binary::Xor, a, b),
            (Scalar::Bool, Comparison::Eq) => {
                let differ = self.binary(Binary::Xor, a, b);
                self.not(differ)
            }
            (Scalar::Bool, _) => {
                let (a, b) = (self.cast(a, Scalar::U32), self.cast(b, Scalar::U32));
                self.compare(op, a, b)
            }
            _ => self.add(self.ty(a).with_scalar(Scalar::Bool), Op::Compare(op, a, b)),
        }
    }

    /// `a op constant`.
    pub fn compare_with(&mut self, op: Comparison, a: Id, constant: u64) -> Id {
        let b = self.constant(self.ty(a), constant);
        self.compare(op, a, b)
    }

    /// `condition ? a : b`, on any type.
    pub fn select(&mut self, condition: Id, a: Id, b: Id) -> Id {
        let ty = self.ty(a);
        if ty.scalar == Scalar::Bool && a != b {
            let otherwise = self.not(condition);
            let (a, b) = (self.binary(Binary::And, condition, a), self.binary(Binary::And, otherwise, b));
            self.binary(Binary::Or, a, b)
        } else if ty.scalar.is_float() {
            // A device may flush or quiet a float that it only moves.
            let (a, b) = (self.bitcast(a, ty.scalar.unsigned()), self.bitcast(b, ty.scalar.unsigned()));
            let bits = self.select(condition, a, b);
            self.bitcast(bits, ty.scalar)
        } else {
            self.add(ty, Op::Select(condition, a, b))
        }
    }

    /// `condition ? truth : 0`, in lanes of the integer `to`.
    pub fn truth_value(&mut self, condition: Id, to: Scalar, truth: u64) -> Id {
        let ty = self.ty(condition).with_scalar(to);
        let (truth, zero) = (self.constant(ty, truth), self.constant(ty, 0));
        self.select(condition, truth, zero)
    }

    /// The same bits as another type of the same width.
    pub fn bitcast(&mut self, a: Id, to: Scalar) -> Id {
        self.add(self.ty(a).with_scalar(to), Op::Bitcast(a))
    }

    /// Rust's `as`, from an integer or a bool to an integer.
    pub fn cast(&mut self, a: Id, to: Scalar) -> Id {
        let from = self.ty(a);
        let Some(resized) = Scalar::int(to.bits(), from.scalar.is_signed()).filter(|_| from.scalar.is_int())
        else {
            return self.truth_value(a, to, 1);
        };
        let resized = self.add(from.with_scalar(resized), Op::Resize(a));
        self.bitcast(resized, to)
    }

    /// A scalar in every lane. A vector stays as it is.
    pub fn splat(&mut self, a: Id, lanes: u8) -> Id {
        match self.ty(a) {
            ty if ty.lanes == lanes => a,
            ty => self.add(ty.scalar.with_lanes(lanes), Op::Splat(a)),
        }
    }

    /// Whether any lane of a bool is true.
    pub fn any(&mut self, a: Id) -> Id {
        if self.ty(a).is_vector() { self.add(Scalar::Bool.into(), Op::Any(a)) } else { a }
    }

    /// The results of an operation that has outputs of these types.
    pub fn outputs(&mut self, op: Op<C>, types: &[Type]) -> Vec<Id> {
        let node = self.add(Scalar::Bool.into(), op);
        types.iter().enumerate().map(|(index, &ty)| self.add(ty, Op::Output(node, index))).collect()
    }

    /// The node for `op`, which must be well typed: an existing or simpler one where there is one.
    pub fn add(&mut self, ty: Type, op: Op<C>) -> Id {
        self.fold(ty, &op).or_else(|| self.simplify(ty, &op)).unwrap_or_else(|| {
            *self.known.entry((ty, op.clone())).or_insert_with(|| {
                self.nodes.push(Node { ty, op, name: None });
                Id(self.nodes.len() as u32 - 1)
            })
        })
    }

    fn fold(&mut self, ty: Type, op: &Op<C>) -> Option<Id> {
        let operands = op.operands();
        let first = self.as_constant(*operands.first()?)?;
        if operands.iter().any(|&id| self.as_constant(id).is_none()) {
            return None;
        }
        let bits = match op {
            Op::Splat(_) | Op::Extract(..) | Op::Any(_) => first,
            _ => lane_result(ty, op, |id| (self.ty(id).scalar, self.as_constant(id).unwrap_or_default()))?,
        };
        // Each device chooses the bits of a NaN that arithmetic makes, so that operation must stay visible.
        let is_nan = Format::of(ty.scalar).is_some_and(|format| format.decode(bits).is_nan());
        (!(is_nan && matches!(op, Op::Binary(..)))).then(|| self.constant(ty, bits))
    }

    fn simplify(&mut self, ty: Type, op: &Op<C>) -> Option<Id> {
        match *op {
            Op::Bitcast(a) | Op::Resize(a) if self.ty(a) == ty => Some(a),
            Op::Bitcast(a) => match *self.op(a) {
                Op::Bitcast(source) if self.ty(source) == ty => Some(source),
                Op::Bitcast(source) if ty.scalar.is_int() || self.ty(source).scalar.is_int() => {
                    Some(self.bitcast(source, ty.scalar))
                }
                _ => None,
            },
            Op::Not(a) => match *self.op(a) {
                Op::Not(source) => Some(source),
                Op::Compare(op, x, y) if self.ty(x).scalar.is_int() => Some(self.compare(opposite(op), x, y)),
                _ => None,
            },
            Op::Select(condition, a, b) => match (self.as_constant(condition), self.op(condition)) {
                _ if a == b => Some(a),
                (Some(truth), _) => Some(if truth == 0 { b } else { a }),
                (_, &Op::Not(negated)) => Some(self.select(negated, b, a)),
                _ => None,
            },
            Op::Binary(op, a, b) if !ty.scalar.is_float() => self.identity(op, a, b),
            Op::Compare(op, a, b) if self.ty(a).scalar.is_int() => {
                let truth = self.decided_by_range(op, a, b)?;
                Some(self.constant(ty, truth.into()))
            }
            Op::Extract(a, lane) => match *self.op(a) {
                Op::Construct(ref lanes) => Some(lanes[usize::from(lane)]),
                Op::Splat(scalar) => Some(scalar),
                _ => None,
            },
            Op::Construct(ref lanes) => {
                let Op::Extract(vector, 0) = *self.op(lanes[0]) else { return None };
                let in_place = (0..).zip(lanes).all(|(lane, &id)| *self.op(id) == Op::Extract(vector, lane));
                (in_place && self.ty(vector) == ty).then_some(vector)
            }
            _ => None,
        }
    }

    fn identity(&self, op: Binary, a: Id, b: Id) -> Option<Id> {
        let ones = self.ty(a).scalar.mask();
        let with_constant = |value: Id, constant: Id| match (op, self.as_constant(constant)?) {
            (Binary::Add | Binary::Sub | Binary::Or | Binary::Xor | Binary::Shl | Binary::Shr, 0) => {
                Some(value)
            }
            (Binary::Mul | Binary::Div, 1) => Some(value),
            (Binary::And | Binary::Mul, 0) => Some(constant),
            (Binary::And, bits) if bits == ones => Some(value),
            (Binary::Or, bits) if bits == ones => Some(constant),
            _ => None,
        };
        let commutes = matches!(op, Binary::Add | Binary::Mul | Binary::And | Binary::Or | Binary::Xor);
        with_constant(a, b).or_else(|| with_constant(b, a).filter(|_| commutes))
    }

    /// Comparisons such as `unsigned < 0` and `x == x`, which C compilers warn about.
    fn decided_by_range(&self, op: Comparison, a: Id, b: Id) -> Option<bool> {
        use Comparison::*;
        let scalar = self.ty(a).scalar;
        let lowest = if scalar.is_signed() { scalar.sign_bit() } else { 0 };
        let (lowest, highest) = (Some(lowest), Some(lowest ^ scalar.mask()));
        let (left, right) = (self.as_constant(a), self.as_constant(b));
        match op {
            _ if a == b => Some(matches!(op, Eq | Le | Ge)),
            Lt | Ge if right == lowest || left == highest => Some(op == Ge),
            Gt | Le if right == highest || left == lowest => Some(op == Le),
            _ => None,
        }
    }

    /// The function that returns `results`, without what they do not need.
    pub fn finish(self, results: &[Id]) -> Function<C> {
        Function { param_count: self.param_count, nodes: self.nodes, results: results.to_vec() }.pruned()
    }
}

/// The comparison of integers that is true exactly where `op` is false.
fn opposite(op: Comparison) -> Comparison {
    match op {
        Comparison::Eq => Comparison::Ne,
        Comparison::Ne => Comparison::Eq,
        Comparison::Lt => Comparison::Ge,
        Comparison::Le => Comparison::Gt,
        Comparison::Gt => Comparison::Le,
        Comparison::Ge => Comparison::Lt,
    }
}
