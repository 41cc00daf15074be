//! Runs statements on the variables' present values.

use super::value::{Operand, Ty};
use super::{Checked, Checker, Reported};
use crate::parse::Error;
use crate::syntax::{Expr, ExprKind, LocalId, Pattern, Span, Stmt};

impl Checker<'_> {
    pub(super) fn statements(&mut self, stmts: &[Stmt]) {
        for (at, stmt) in stmts.iter().enumerate() {
            match stmt {
                Stmt::Let(pattern, None, value) => self.declare(pattern, value),
                Stmt::Let(pattern, Some(shape), value) => {
                    let value = self.resolve_shape(shape).and_then(|ty| self.expect_value(value, &ty));
                    self.take_apart(pattern, value);
                }
                Stmt::Assign(place, value) => _ = self.assign(place, value),
                Stmt::If(condition, then, otherwise) => self.branch(condition, then, otherwise),
                Stmt::Block(stmts) => self.statements(stmts),
                Stmt::For(each) => _ = self.repeat(each),
                Stmt::Break | Stmt::Continue => self.end_turn(matches!(stmt, Stmt::Break)),
            }
            if stmt.may_end_turn() {
                return self.unless_turn_ended(&stmts[at + 1..]);
            }
        }
    }

    pub(super) fn bind(&mut self, local: LocalId, value: Checked<Operand>) {
        if let (Ok(Operand::Scalar(id)), Some(local)) = (&value, self.body.locals.get(local)) {
            self.ir.name(*id, &local.name.text.as_str().into());
        }
        self.variables[local] = value;
    }

    /// A `let` with no type.
    fn declare(&mut self, pattern: &Pattern, value: &Expr) {
        let value = match (pattern, pattern.paired_with(value)) {
            (_, Some(parts)) => return parts.for_each(|(pattern, value)| self.declare(pattern, value)),
            (Pattern::Local(local), _) => self.first_value(*local, value),
            _ => self.operand(value, None),
        };
        self.take_apart(pattern, value);
    }

    fn take_apart(&mut self, pattern: &Pattern, value: Checked<Operand>) {
        let (patterns, parts) = match pattern {
            Pattern::Local(local) => return self.bind(*local, value),
            Pattern::Tuple(all, span) => (all, value.and_then(|it| self.split(it, true, all.len(), *span))),
            Pattern::Array(all, span) => (all, value.and_then(|it| self.split(it, false, all.len(), *span))),
        };
        for (at, pattern) in patterns.iter().enumerate() {
            self.take_apart(pattern, parts.as_ref().map(|parts| parts[at].clone()).map_err(|_| Reported));
        }
    }

    fn split(&mut self, whole: Operand, is_tuple: bool, count: usize, span: Span) -> Checked<Vec<Operand>> {
        let parts =
            if is_tuple { self.parts(whole.clone(), 0, span) } else { self.elements(whole.clone(), span) }?;
        if parts.len() == count {
            return Ok(parts.to_vec());
        }
        let ty = self.type_of(&whole);
        self.fail(Error::new(span, format!("this has {count} parts, and the value is `{ty}`")))
    }

    fn assign(&mut self, place: &Expr, value: &Expr) -> Checked<()> {
        let values = self.assigned_values(place, value);
        values?.into_iter().try_for_each(|(place, value)| self.store(place, value))
    }

    /// Every value is computed before the first is stored.
    fn assigned_values<'e>(&mut self, place: &'e Expr, value: &Expr) -> Checked<Vec<(&'e Expr, Operand)>> {
        match (&place.kind, &value.kind) {
            (ExprKind::Tuple(places), ExprKind::Tuple(values)) if places.len() == values.len() => {
                let all = Vec::from_iter(
                    places.iter().zip(values).map(|(it, value)| self.assigned_values(it, value)),
                );
                Ok(all.into_iter().collect::<Checked<Vec<_>>>()?.concat())
            }
            (ExprKind::Tuple(_) | ExprKind::Array(_) | ExprKind::Ignored, _) => {
                self.operand(value, None).and_then(|it| self.distributed(place, it, value.span))
            }
            _ if self.needs_hint(place) => {
                self.operand(value, None).and_then(|it| match self.needs_hint(value) {
                    true => Err(Reported),
                    false => self.distributed(place, it, value.span),
                })
            }
            _ => {
                let ty = self.operand(place, None).map(|old| self.type_of(&old))?;
                Ok(vec![(place, self.expect_value(value, &ty)?)])
            }
        }
    }

    fn distributed<'e>(
        &mut self,
        place: &'e Expr,
        value: Operand,
        span: Span,
    ) -> Checked<Vec<(&'e Expr, Operand)>> {
        match &place.kind {
            ExprKind::Ignored => Ok(Vec::new()),
            ExprKind::Tuple(places) | ExprKind::Array(places) => {
                let parts =
                    self.split(value, matches!(place.kind, ExprKind::Tuple(_)), places.len(), place.span)?;
                let all = Vec::from_iter(
                    places.iter().zip(parts).map(|(it, part)| self.distributed(it, part, span)),
                );
                Ok(all.into_iter().collect::<Checked<Vec<_>>>()?.concat())
            }
            _ => {
                let found: Ty = self.type_of(&value);
                let expected = self.operand(place, Some(&found)).map(|old| self.type_of(&old))?;
                Ok(vec![(place, self.confirm_value(value, &expected, span)?)])
            }
        }
    }
}
