//! Finds the variables whose type nothing gives, such as a count that is only cast in the end.
//!
//! They are `i32` or `f64`, as in Rust. rustc cannot fall back to those in the generic code that the
//! attribute prints, so the choice is made here, for both checkers.

use crate::Scalar;
use crate::syntax::{BinaryOp, Expr, ExprKind, Local, LocalId, Openness, Pattern, Stmt};

pub(super) fn assign(result: &Expr, locals: &mut [Local]) {
    let mut groups = Groups(vec![Kind::Typed; locals.len()]);
    groups.typed(result);
    for (id, local) in locals.iter_mut().enumerate() {
        local.default_type = match groups.0[groups.leader(id)] {
            Kind::Open(Openness::Int) => Some(Scalar::I32),
            Kind::Open(Openness::Float) => Some(Scalar::F64),
            _ => None,
        };
    }
}

/// What is known of the type of a value's scalars.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// It has one, or a callee may give it one.
    Typed,
    Open(Openness),
    /// It is that of a variable.
    Like(LocalId),
}

/// For each variable. Those that must have one type lead to the same one.
struct Groups(Vec<Kind>);

impl Groups {
    fn leader(&self, mut local: LocalId) -> LocalId {
        while let Kind::Like(other) = self.0[local] {
            local = other;
        }
        local
    }

    fn join(&mut self, a: Kind, b: Kind) -> Kind {
        let [a, b] = [a, b].map(|kind| match kind {
            Kind::Like(local) if self.0[self.leader(local)] == Kind::Typed => Kind::Typed,
            Kind::Like(local) => Kind::Like(self.leader(local)),
            other => other,
        });
        match (a, b) {
            (Kind::Open(_), other) | (other, Kind::Open(_)) => other,
            (Kind::Like(local), other) | (other, Kind::Like(local)) if a != b => {
                self.0[local] = other;
                other
            }
            _ => a,
        }
    }

    fn typed(&mut self, expr: &Expr) {
        let kind = self.expr(expr);
        self.join(kind, Kind::Typed);
    }

    fn alike<'a>(&mut self, all: impl IntoIterator<Item = &'a Expr>) -> Kind {
        let kinds = Vec::from_iter(all.into_iter().map(|expr| self.expr(expr)));
        kinds.into_iter().reduce(|a, b| self.join(a, b)).unwrap_or(Kind::Typed)
    }

    fn expr(&mut self, expr: &Expr) -> Kind {
        let kind = match &expr.kind {
            ExprKind::Local(local) => Kind::Like(*local),
            ExprKind::Binary(op, value, apart) if op.is_shift() => self.beside(apart, value),
            ExprKind::Index(value, apart) => self.beside(apart, value),
            ExprKind::Binary(BinaryOp::LogicalAnd | BinaryOp::LogicalOr, ..) | ExprKind::Compare(..) => {
                self.alike(expr.operands());
                Kind::Typed
            }
            ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Array(_) | ExprKind::Filled(..) => {
                self.alike(expr.operands())
            }
            ExprKind::If(condition, a, b) => {
                self.expr(condition);
                self.alike([&**a, b])
            }
            ExprKind::Block(stmts, value) => {
                stmts.iter().for_each(|stmt| self.statement(stmt));
                self.expr(value)
            }
            ExprKind::Cast(value, _) | ExprKind::ToBits(value) | ExprKind::Length(value) => {
                self.expr(value);
                Kind::Typed
            }
            _ => {
                expr.operands().into_iter().for_each(|operand| self.typed(operand));
                Kind::Typed
            }
        };
        expr.open.map_or(kind, Kind::Open)
    }

    fn beside(&mut self, apart: &Expr, value: &Expr) -> Kind {
        self.expr(apart);
        self.expr(value)
    }

    fn statement(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Let(pattern, None, value) => self.declaration(pattern, value),
            Stmt::Assign(place, value) => self.assignment(place, value),
            _ => stmt.operands().into_iter().for_each(|operand| self.typed(operand)),
        }
        stmt.inner().for_each(|inner| self.statement(inner));
    }

    fn declaration(&mut self, pattern: &Pattern, value: &Expr) {
        match (pattern, pattern.paired_with(value)) {
            (_, Some(parts)) => parts.for_each(|(pattern, value)| self.declaration(pattern, value)),
            (Pattern::Local(local), _) => self.0[*local] = self.expr(value),
            _ => self.typed(value),
        }
    }

    fn assignment(&mut self, place: &Expr, value: &Expr) {
        match (&place.kind, &value.kind) {
            (ExprKind::Tuple(places), ExprKind::Tuple(values)) => {
                places.iter().zip(values).for_each(|(place, value)| self.assignment(place, value));
            }
            _ => _ = self.alike([place, value]),
        }
    }
}
