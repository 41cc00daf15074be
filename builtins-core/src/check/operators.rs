//! Types operators, and lowers them so that no input is left undefined on any target.

use super::{Checked, Checker};
use crate::Scalar;
use crate::ir::{Binary, Comparison, Id};
use crate::syntax::{BinaryOp, Bound, Expr, Span, UnaryOp};

/// What [`Checker::remainder`] adds at most.
pub(super) const GUARDED_DIVISION_OPERATIONS: usize = 20;

impl Checker<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, value: &Expr, hint: Option<Scalar>) -> Checked<Id> {
        let id = self.scalar(value, hint)?;
        let ty = self.scalar_of(id);
        match op {
            UnaryOp::Not => self.bitwise(ty, "!", value.span).map(|()| self.ir.not(id)),
            UnaryOp::Neg if ty.is_float() => {
                let bits = self.ir.bitcast(id, ty.unsigned());
                let flipped = self.ir.binary_with(Binary::Xor, bits, ty.sign_bit());
                Ok(self.ir.bitcast(flipped, ty))
            }
            UnaryOp::Neg => self.require(ty, Bound::Number, "`-`", value.span).map(|()| self.negate(id)),
        }
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        a: &Expr,
        b: &Expr,
        hint: Option<Scalar>,
        span: Span,
    ) -> Checked<Id> {
        let user = format!("`{}`", op.name());
        let primitive = match op {
            BinaryOp::Add => Binary::Add,
            BinaryOp::Sub => Binary::Sub,
            BinaryOp::Mul => Binary::Mul,
            BinaryOp::Div | BinaryOp::Rem => Binary::Div,
            BinaryOp::And | BinaryOp::LogicalAnd => Binary::And,
            BinaryOp::Or | BinaryOp::LogicalOr => Binary::Or,
            BinaryOp::Xor => Binary::Xor,
            BinaryOp::Shl => Binary::Shl,
            BinaryOp::Shr => Binary::Shr,
        };
        if op.is_shift() {
            let value = self.within(a, hint, Bound::Int, &user)?;
            let ty = self.scalar_of(value);
            let amount = self.within(b, b.open.map(|_| ty), Bound::Int, &user);
            let amount = self.despite_inference(amount, ty)?;
            let amount = self.ir.cast(amount, ty);
            let amount = self.ir.binary_with(Binary::And, amount, u64::from(ty.bits()) - 1);
            return Ok(self.ir.binary(primitive, value, amount));
        }
        if matches!(op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr) {
            let (a, b) = (self.expect(a, Scalar::Bool), self.expect(b, Scalar::Bool));
            return Ok(self.ir.binary(primitive, a?, b?));
        }
        let (a, b) = self.pair(a, b, hint)?;
        let ty = self.scalar_of(a);
        match op {
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => self.bitwise(ty, op.name(), span)?,
            BinaryOp::Rem if ty.is_float() => {
                let error = self.type_error(span, format!("`%` does not apply to `{}`", ty.rust_name()));
                self.fail(error.help("write `fmod(x, y)`"))?
            }
            BinaryOp::Rem => self.require(ty, Bound::Int, &user, span)?,
            _ => self.require(ty, Bound::Number, &user, span)?,
        }
        if primitive == Binary::Div && ty.is_int() {
            self.spend(GUARDED_DIVISION_OPERATIONS)?;
        }
        Ok(match op {
            BinaryOp::Div if ty.is_int() => self.quotient(a, b),
            // `divide` itself, and what it calls, have the device's own division.
            BinaryOp::Div if self.builtin.of_language("rust_div").is_some() => {
                self.operator("rust_div", &[ty], &[a, b], span)?
            }
            BinaryOp::Rem => self.remainder(a, b),
            _ => self.ir.binary(primitive, a, b),
        })
    }

    pub(super) fn comparison(&mut self, op: Comparison, a: &Expr, b: &Expr, span: Span) -> Checked<Id> {
        let (a, b) = self.pair(a, b, None)?;
        if !matches!(op, Comparison::Eq | Comparison::Ne) {
            self.require(self.scalar_of(a), Bound::Number, &format!("`{}`", op.name()), span)?;
        }
        Ok(self.ir.compare(op, a, b))
    }

    fn bitwise(&mut self, ty: Scalar, operator: &str, span: Span) -> Checked<()> {
        if !ty.is_float() {
            return Ok(());
        }
        let message = format!("`{operator}` does not apply to `{}`", ty.rust_name());
        self.fail(self.type_error(span, message).help("work on its bits: `x.to_bits()`"))
    }

    fn negate(&mut self, id: Id) -> Id {
        let zero = self.ir.constant(self.ir.ty(id), 0);
        self.ir.binary(Binary::Sub, zero, id)
    }

    fn negate_if(&mut self, condition: Id, id: Id) -> Id {
        let negated = self.negate(id);
        self.ir.select(condition, negated, id)
    }

    /// Divides magnitudes, because targets trap on or leave open a zero divisor and `MIN / -1`.
    fn quotient(&mut self, a: Id, b: Id) -> Id {
        let ty = self.scalar_of(a);
        let [(a, a_negative), (b, b_negative)] = [a, b].map(|id| {
            let negative = self.ir.compare_with(Comparison::Lt, id, 0);
            let magnitude = self.negate_if(negative, id);
            (self.ir.bitcast(magnitude, ty.unsigned()), negative)
        });
        let by_zero = self.ir.compare_with(Comparison::Eq, b, 0);
        let [zero, one] = [0, 1].map(|bits| self.ir.constant(ty.unsigned().into(), bits));
        let (dividend, divisor) = (self.ir.select(by_zero, zero, a), self.ir.select(by_zero, one, b));
        let magnitude = self.ir.binary(Binary::Div, dividend, divisor);
        let magnitude = self.ir.bitcast(magnitude, ty);
        let negative = self.ir.binary(Binary::Xor, a_negative, b_negative);
        self.negate_if(negative, magnitude)
    }

    pub(super) fn remainder(&mut self, a: Id, b: Id) -> Id {
        let quotient = self.quotient(a, b);
        let multiple = self.ir.binary(Binary::Mul, quotient, b);
        self.ir.binary(Binary::Sub, a, multiple)
    }
}
