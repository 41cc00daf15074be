//! Types and lowers expressions.

use super::value::{Operand, Ty};
use super::{Checked, Checker};
use crate::Scalar;
use crate::float::Format;
use crate::ir::Id;
use crate::parse::Error;
use crate::syntax::{Bound, Constant, Expr, ExprKind, Span, TypeExpr};

impl Checker<'_> {
    /// Lowers an expression that must have the type `expected`.
    pub(super) fn expect_value(&mut self, expr: &Expr, expected: &Ty) -> Checked<Operand> {
        let value = self.operand(expr, Some(expected))?;
        self.confirm_value(value, expected, expr.span)
    }

    pub(super) fn confirm_value(&mut self, value: Operand, expected: &Ty, span: Span) -> Checked<Operand> {
        match (expected, self.type_of(&value)) {
            (_, found) if expected.accepts(&found) => Ok(value),
            (Ty::Scalar(expected), _) => self
                .as_scalar(value, span)
                .and_then(|id| self.confirm(id, *expected, span))
                .map(Operand::Scalar),
            (Ty::Array(..), Ty::Scalar(_)) => self.misshapen("an array", &value, span),
            (_, found) => self.fail(self.type_error(span, format!("expected `{expected}`, found `{found}`"))),
        }
    }

    pub(super) fn expect(&mut self, expr: &Expr, expected: Scalar) -> Checked<Id> {
        let id = self.scalar(expr, Some(expected))?;
        self.confirm(id, expected, expr.span)
    }

    fn confirm(&mut self, id: Id, expected: Scalar, span: Span) -> Checked<Id> {
        let found = self.scalar_of(id);
        if found == expected {
            return Ok(id);
        }
        let hint = match (expected, found) {
            (Scalar::Bool, _) => "compare it to get a bool",
            (_, Scalar::Bool) => "in a body, comparisons and relationals give `bool`; use `if` or `as`",
            _ if expected.is_int() && found.is_int() => "convert it with `as`",
            _ => "convert the value with `as`, or take its bits with `to_bits` or `from_bits`",
        };
        let message = format!("expected `{}`, found `{}`", expected.rust_name(), found.rust_name());
        self.fail(self.type_error(span, message).help(hint))
    }

    /// Lowers an expression whose type must be within `bound`, as what `user` needs.
    pub(super) fn within(
        &mut self,
        expr: &Expr,
        hint: Option<Scalar>,
        bound: Bound,
        user: &str,
    ) -> Checked<Id> {
        let id = self.scalar(expr, hint)?;
        self.require(self.scalar_of(id), bound, user, expr.span).map(|()| id)
    }

    pub(super) fn require(&mut self, found: Scalar, bound: Bound, user: &str, span: Span) -> Checked<()> {
        if bound.contains(found) {
            return Ok(());
        }
        let types: Vec<&str> = bound.types().map(Scalar::rust_name).collect();
        let message = format!("{user} needs `{}`, and `{}` is not one", bound.name(), found.rust_name());
        self.fail(self.type_error(span, message).hint(format!(
            "`{}` covers {}",
            bound.name(),
            types.join(", ")
        )))
    }

    pub(super) fn scalar(&mut self, expr: &Expr, hint: Option<Scalar>) -> Checked<Id> {
        let value = self.operand(expr, hint.map(Ty::Scalar).as_ref())?;
        self.as_scalar(value, expr.span)
    }

    fn as_scalar(&mut self, value: Operand, span: Span) -> Checked<Id> {
        let (found, hint) = match value {
            Operand::Scalar(id) => return Ok(id),
            Operand::Tuple(_) => ("a tuple", "take it apart: `let (a, b) = x;`"),
            _ => ("an array", "index it: `x[i]`"),
        };
        self.fail(Error::new(span, format!("expected a scalar, found {found}")).help(hint))
    }

    /// Lowers an expression. `hint` is the type that its surroundings need, if they say.
    pub(super) fn operand(&mut self, expr: &Expr, hint: Option<&Ty>) -> Checked<Operand> {
        self.spend(1)?;
        let default = expr.open.map(|open| Ty::Scalar(open.default_type()));
        let (hint, span) = (hint.or(default.as_ref()), expr.span);
        match &expr.kind {
            ExprKind::Local(local) => self.read(*local, hint),
            ExprKind::Item(item) => match &self.builtin.items()[*item] {
                table if matches!(table.ty, Ty::Array(..)) => Ok(Operand::Table(table.clone())),
                known => self.constants(&known.ty, &known.bits),
            },
            ExprKind::Block(stmts, value) => {
                self.statements(stmts);
                self.operand(value, hint)
            }
            ExprKind::If(condition, then, otherwise) => self.conditional(condition, then, otherwise, hint),
            ExprKind::Call(name, result, args) => match self.callee(name, false) {
                Some(callee) => self.call(callee, &name.text, result.as_ref(), args, hint, span),
                None => self.blame_callee(),
            },
            ExprKind::Method(name, args) => self.method(name, args, hint, span),
            ExprKind::Tuple(parts) => self.tuple(parts, hint, span),
            ExprKind::Field(tuple, field) => {
                let whole = self.operand(tuple, None)?;
                Ok(self.parts(whole, field + 1, tuple.span)?[*field].clone())
            }
            ExprKind::Array(elements) => self.listed(elements, hint, span),
            ExprKind::Filled(value, length) => {
                let (value, length) =
                    (self.operand(value, hint.map(Ty::innermost))?, self.resolve_length(*length, span)?);
                self.spend(length)?;
                self.composite(Operand::Array(vec![value; length].into()), span)
            }
            ExprKind::Index(array, index) => self.index(array, index, hint),
            ExprKind::Map(array, element, value) => {
                let elements = self.operand(array, None).and_then(|it| self.elements(it, array.span))?;
                let mapped = elements.iter().map(|it| {
                    self.variables[*element] = Ok(it.clone());
                    self.operand(value, hint.map(Ty::innermost))
                });
                mapped.collect::<Checked<_>>().and_then(|all| self.composite(Operand::Array(all), span))
            }
            _ => self.computed(expr, hint.and_then(|ty| ty.innermost().as_scalar())).map(Operand::Scalar),
        }
    }

    /// The kinds of expression that only a scalar can be.
    fn computed(&mut self, expr: &Expr, hint: Option<Scalar>) -> Checked<Id> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Int(value, suffix) => self.int_literal(*value, suffix.or(hint), span),
            ExprKind::Float(digits, suffix) => self.float_literal(digits, suffix.or(hint), span),
            ExprKind::Bool(truth) => Ok(self.ir.constant(Scalar::Bool.into(), u64::from(*truth))),
            ExprKind::ArrayLength => self.open_int(self.array_lanes.into(), hint, span),
            ExprKind::Length(array) => self.length(array),
            ExprKind::Constant(ty, constant) => self.constant(ty, *constant, hint, span),
            ExprKind::Unary(op, value) => self.unary(*op, value, hint),
            ExprKind::Binary(op, a, b) => self.binary(*op, a, b, hint, span),
            ExprKind::Compare(op, a, b) => {
                let truth = self.comparison(*op, a, b, span);
                self.despite_inference(truth, Scalar::Bool)
            }
            ExprKind::Cast(value, ty) => {
                let cast = self.cast(value, self.resolve(ty), span);
                self.despite_inference(cast, self.resolve(ty))
            }
            ExprKind::ToBits(value) => {
                let value = self.within(value, None, Bound::Number, "`to_bits`")?;
                Ok(self.ir.bitcast(value, self.scalar_of(value).unsigned()))
            }
            ExprKind::FromBits(ty, bits) => {
                let to = self.resolve(ty);
                self.require(to, Bound::Number, "`from_bits`", ty.span)?;
                let bits = self.expect(bits, to.unsigned());
                self.despite_inference(bits, to.unsigned()).map(|bits| self.ir.bitcast(bits, to))
            }
            _ => self.fail(Error::new(span, "this has no value")),
        }
    }

    fn open_int(&mut self, bits: u64, ty: Option<Scalar>, span: Span) -> Checked<Id> {
        match ty.unwrap_or(Scalar::I64) {
            ty if ty.is_int() => Ok(self.ir.constant(ty.into(), bits)),
            ty => {
                let error = self.type_error(span, format!("expected `{}`, found an integer", ty.rust_name()));
                self.fail(
                    error.help("a float literal has a point, `2.0`; `T::ZERO` and `T::ONE` fit every number"),
                )
            }
        }
    }

    fn int_literal(&mut self, value: i128, ty: Option<Scalar>, span: Span) -> Checked<Id> {
        let id = self.open_int(value as u64, ty, span)?;
        let ty = self.scalar_of(id);
        if ty.holds(value) {
            return Ok(id);
        }
        let error = self.type_error(span, format!("{value} does not fit `{}`", ty.rust_name()));
        self.fail(error.help("to keep its low bits, give it a wider type and cast: `0xff00u32 as T`"))
    }

    fn float_literal(&mut self, digits: &str, ty: Option<Scalar>, span: Span) -> Checked<Id> {
        let ty = ty.unwrap_or(Scalar::F64);
        match Format::of(ty).and_then(|format| format.parse(digits)) {
            Some(bits) => Ok(self.ir.constant(ty.into(), bits)),
            None => {
                let error = self.type_error(span, format!("expected `{}`, found a float", ty.rust_name()));
                self.fail(error.help("`T::ZERO` and `T::ONE` fit every number"))
            }
        }
    }

    fn constant(
        &mut self,
        ty: &TypeExpr,
        constant: Constant,
        hint: Option<Scalar>,
        span: Span,
    ) -> Checked<Id> {
        let owner = self.resolve(ty);
        self.require(owner, constant.owner(), &format!("`{}`", constant.name()), span)?;
        let bits = constant.value(owner).expect("a bound has its constants");
        match constant {
            _ if constant.is_open() => self.open_int(bits, hint, span),
            Constant::IsFloat | Constant::IsSigned => Ok(self.ir.constant(Scalar::Bool.into(), bits)),
            _ => Ok(self.ir.constant(owner.into(), bits)),
        }
    }

    fn cast(&mut self, value: &Expr, to: Scalar, span: Span) -> Checked<Id> {
        let value = self.scalar(value, None)?;
        let from = self.scalar_of(value);
        if to == Scalar::Bool {
            let message = format!("`as` does not convert `{}` to `bool`", from.rust_name());
            return self.fail(self.type_error(span, message).help("compare it"));
        }
        match from {
            _ if from == to => Ok(value),
            _ if to.is_int() && !from.is_float() => Ok(self.ir.cast(value, to)),
            Scalar::Bool => {
                let one = Constant::One.value(to).expect("a number has a one");
                let bits = self.ir.truth_value(value, to.unsigned(), one);
                Ok(self.ir.bitcast(bits, to))
            }
            _ => self.operator("rust_as", &[to, from], &[value], span),
        }
    }

    /// Lowers two expressions of one type, first the one that has a type of its own.
    pub(super) fn pair(&mut self, a: &Expr, b: &Expr, hint: Option<Scalar>) -> Checked<(Id, Id)> {
        if self.needs_hint(a) && !self.needs_hint(b) {
            return self.pair(b, a, hint).map(|(b, a)| (a, b));
        }
        let first = self.scalar(a, hint);
        let second = match first {
            Ok(first) => self.expect(b, self.scalar_of(first)),
            Err(reported) if self.needs_hint(b) && !(self.is_inferring() && hint.is_some()) => Err(reported),
            Err(_) => self.scalar(b, hint),
        };
        Ok((first?, second?))
    }
}
