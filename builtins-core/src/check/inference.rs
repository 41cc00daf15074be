//! Types `let mut r = 0;` by its use. The body is checked in rounds: a round notes the first type that each
//! such variable is asked for, and the next one starts with those. Only the last round's result counts.

use std::collections::HashMap;

use super::value::{Operand, Ty};
use super::{Checked, Checker, Reported};
use crate::Scalar;
use crate::ir::Id;
use crate::parse::Error;
use crate::syntax::{BinaryOp, Expr, ExprKind, LocalId, Name, Signature};

#[derive(Default)]
pub(super) struct Inference {
    /// `None` once no use can give a type.
    decided: HashMap<LocalId, Option<Ty>>,
    /// Those that this round met with no type.
    open: Vec<LocalId>,
    /// Set once the code that runs gives no more types. To rustc, code that never runs gives them too.
    reads_dead_code: bool,
}

impl Inference {
    /// Whether the round that has just ended must be followed by another. `may_go_on` is false for the last.
    pub(super) fn needs_round(&mut self, may_go_on: bool) -> bool {
        let open = std::mem::take(&mut self.open);
        let is_stuck = !open.iter().any(|local| self.decided.contains_key(local));
        if !may_go_on || is_stuck && std::mem::replace(&mut self.reads_dead_code, true) {
            open.iter().for_each(|&local| _ = self.decided.entry(local).or_default());
        }
        !open.is_empty()
    }
}

impl Checker<'_> {
    /// Whether `expr` takes its type from its surroundings, as `1`, `convert(x)` and `1 + convert(x)` do.
    pub(super) fn needs_hint(&self, expr: &Expr) -> bool {
        match &expr.kind {
            _ if expr.open.is_some() => true,
            ExprKind::Local(local) => matches!(self.variables[*local], Ok(Operand::Untyped)),
            ExprKind::Unary(_, value) | ExprKind::Block(_, value) => self.needs_hint(value),
            ExprKind::Index(array, _) | ExprKind::Filled(array, _) => self.needs_hint(array),
            ExprKind::Binary(op, value, _) if op.is_shift() => self.needs_hint(value),
            ExprKind::Binary(BinaryOp::LogicalAnd | BinaryOp::LogicalOr, ..) => false,
            ExprKind::Binary(_, a, b) | ExprKind::If(_, a, b) => self.needs_hint(b) && self.needs_hint(a),
            ExprKind::Array(elements) => elements.iter().all(|element| self.needs_hint(element)),
            ExprKind::Tuple(parts) => parts.iter().any(|part| self.needs_hint(part)),
            ExprKind::Call(name, None, args) => self.call_needs_hint(name, false, args),
            ExprKind::Method(name, args) => self.call_needs_hint(name, true, args),
            _ => false,
        }
    }

    fn call_needs_hint(&self, name: &Name, is_method: bool, args: &[Expr]) -> bool {
        self.callee(name, is_method).is_some_and(|callee| {
            let Signature { params, result, .. } = callee.signature();
            result.scalars().iter().filter_map(|ty| ty.as_param()).any(|index| {
                let has_it = |shape: &crate::syntax::Shape| {
                    shape.scalars().iter().any(|ty| ty.as_param() == Some(index))
                };
                params
                    .iter()
                    .zip(args)
                    .filter(|(param, _)| has_it(&param.shape))
                    .all(|(_, arg)| self.needs_hint(arg))
            })
        })
    }

    /// The value in `let local = value;`.
    pub(super) fn first_value(&mut self, local: LocalId, value: &Expr) -> Checked<Operand> {
        let declared = &self.body.locals[local];
        let default = declared.default_type.map(|scalar| Some(Ty::Scalar(scalar)));
        match default.or_else(|| self.inference.decided.get(&local).cloned()) {
            _ if !self.needs_hint(value) => self.operand(value, None),
            Some(None) if is_made_of_literals(value) => {
                let Name { text, span } = &declared.name;
                let error = Error::new(*span, format!("the type of `{text}` is not known"));
                self.fail(error.hint(format!("write it: `{text}: T`")))
            }
            Some(ty) => self.operand(value, ty.as_ref()),
            None => {
                self.inference.open.push(local);
                Ok(Operand::Untyped)
            }
        }
    }

    pub(super) fn read(&mut self, local: LocalId, hint: Option<&Ty>) -> Checked<Operand> {
        match (self.variables[local].clone()?, hint) {
            (Operand::Untyped, None) => Err(Reported),
            (Operand::Untyped, Some(ty)) => {
                self.inference.decided.entry(local).or_insert_with(|| Some(ty.innermost().clone()));
                Err(Reported)
            }
            (value, _) => Ok(value),
        }
    }

    /// Whether this round is only for finding types.
    pub(super) fn is_inferring(&self) -> bool {
        !self.inference.open.is_empty()
    }

    pub(super) fn reads_dead_code(&self) -> bool {
        self.is_inferring() && self.inference.reads_dead_code
    }

    /// Lets such a round go on past a value whose type is known though its operands' are not.
    pub(super) fn despite_inference(&mut self, value: Checked<Id>, ty: Scalar) -> Checked<Id> {
        value.or_else(
            |reported| if self.is_inferring() { Ok(self.ir.unknown(ty.into())) } else { Err(reported) },
        )
    }
}

fn is_made_of_literals(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Array(_) | ExprKind::Filled(..) | ExprKind::Tuple(_) => {
            expr.operands().into_iter().any(is_made_of_literals)
        }
        _ => expr.open.is_some(),
    }
}
