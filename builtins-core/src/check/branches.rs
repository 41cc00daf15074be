//! `if`. Both sides are computed and one is selected, unless a side is rare or holds a loop.

use std::collections::BTreeSet;

use super::value::{Operand, Ty};
use super::{Callee, Checked, Checker, Reported};
use crate::Scalar;
use crate::ir::{Id, Mark, Node, Op, Side};
use crate::syntax::{Expr, ExprKind, LocalId, Stmt};

/// One side of an `if`.
struct Lowered {
    ty: Ty,
    scalars: Vec<Id>,
    /// If it is to run only when needed. Then only the scalars before the mark still mean something.
    held: Option<(Mark, Side<Callee>)>,
}

impl Lowered {
    fn outside(&self, at: usize) -> Option<Id> {
        Some(self.scalars[at]).filter(|&id| self.held.as_ref().is_none_or(|(mark, _)| !mark.precedes(id)))
    }
}

/// Whether running this node may take long on some target, with no branch around that yet.
pub(super) fn is_costly(node: &Node<Callee>) -> bool {
    match &node.op {
        Op::Repeat(_) => true,
        Op::Call(callee, _) => callee.0.is_costly,
        _ => false,
    }
}

impl Checker<'_> {
    fn condition(&mut self, condition: &Expr) -> Checked<Id> {
        let id = self.expect(condition, Scalar::Bool);
        let id = if self.reads_dead_code() { Err(Reported) } else { id };
        self.despite_inference(id, Scalar::Bool)
    }

    pub(super) fn conditional(
        &mut self,
        test: &Expr,
        a: &Expr,
        b: &Expr,
        hint: Option<&Ty>,
    ) -> Checked<Operand> {
        let condition = self.condition(test)?;
        let swapped = self.needs_hint(a) && !self.needs_hint(b);
        let (typed, other) = if swapped { (b, a) } else { (a, b) };
        if let Some(truth) = self.ir.as_constant(condition) {
            let taken = if truth == 0 { b } else { a };
            // An open side takes its type from the other, as in Rust, even where that is not taken.
            if hint.is_none() && self.needs_hint(taken) && !self.needs_hint(typed) {
                let ty = self.side(false, |checker| checker.operand(typed, None))?.ty;
                return self.operand(taken, Some(&ty));
            }
            return self.operand(taken, hint);
        }
        let is_rare = test.is_unlikely();
        let first = self.side(is_rare && !swapped, |checker| checker.hinted(typed, hint));
        let second = self.side(is_rare && swapped, |checker| match &first {
            Ok(first) => checker.expect_value(other, &first.ty),
            Err(_) if hint.is_some() => checker.hinted(other, hint),
            Err(_) => Err(Reported),
        });
        let (then, otherwise) = if swapped { (second?, first?) } else { (first?, second?) };
        self.merge(condition, is_rare, then, otherwise)
    }

    /// A scalar must have the type of its hint, so that a mistake is shown at the side that makes it.
    fn hinted(&mut self, expr: &Expr, hint: Option<&Ty>) -> Checked<Operand> {
        match (self.operand(expr, hint)?, hint) {
            (value @ Operand::Scalar(_), Some(ty @ Ty::Scalar(_))) => {
                self.confirm_value(value, ty, expr.span)
            }
            (value, _) => Ok(value),
        }
    }

    pub(super) fn branch(&mut self, test: &Expr, then: &[Stmt], otherwise: &[Stmt]) {
        if let Ok(condition) = self.condition(test) {
            self.branch_on(condition, test.is_unlikely(), then, otherwise);
        }
    }

    pub(super) fn branch_on(&mut self, condition: Id, is_rare: bool, then: &[Stmt], otherwise: &[Stmt]) {
        if let Some(truth) = self.ir.as_constant(condition) {
            return self.statements(if truth == 0 { otherwise } else { then });
        }
        let changed = self.changed_by(then.iter().chain(otherwise));
        let [then, otherwise] = [(is_rare, then), (false, otherwise)].map(|(is_rare, stmts)| {
            self.side(is_rare, |checker| {
                checker.statements(stmts);
                checker.values_of(&changed)
            })
        });
        let merged = then.and_then(|then| self.merge(condition, is_rare, then, otherwise?));
        self.bind_all(&changed, merged);
    }

    /// The variables from outside that these statements assign to, with the flags that they set.
    pub(super) fn changed_by<'s>(&self, stmts: impl Iterator<Item = &'s Stmt> + Clone) -> Vec<LocalId> {
        let (mut assigned, mut declared) = (BTreeSet::new(), Vec::new());
        if stmts.clone().any(Stmt::may_end_turn) {
            assigned.extend(self.turn_flags());
        }
        let (mut stmts, mut places) = (Vec::from_iter(stmts), Vec::new());
        while let Some(stmt) = stmts.pop() {
            match stmt {
                Stmt::Assign(place, _) => places.push(place),
                Stmt::Let(pattern, ..) => declared.extend(pattern.locals()),
                Stmt::For(each) => declared.push(each.counter),
                _ => {}
            }
            stmts.extend(stmt.inner());
        }
        while let Some(place) = places.pop() {
            match &place.kind {
                ExprKind::Local(local) => _ = assigned.insert(*local),
                ExprKind::Index(whole, _) => places.push(whole),
                _ => places.extend(place.operands()),
            }
        }
        declared.iter().for_each(|local| _ = assigned.remove(local));
        let has_value = |&local: &LocalId| !matches!(self.variables[local], Err(_) | Ok(Operand::Untyped));
        assigned.into_iter().filter(has_value).collect()
    }

    pub(super) fn values_of(&self, locals: &[LocalId]) -> Checked<Operand> {
        locals.iter().map(|&local| self.variables[local].clone()).collect::<Checked<_>>().map(Operand::Tuple)
    }

    /// The reverse of [`Checker::values_of`].
    pub(super) fn bind_all(&mut self, locals: &[LocalId], values: Checked<Operand>) {
        for (at, &local) in locals.iter().enumerate() {
            let value =
                if let Ok(Operand::Tuple(values)) = &values { Ok(values[at].clone()) } else { Err(Reported) };
            self.bind(local, value);
        }
    }

    /// What a side assigns does not reach the other.
    fn side(&mut self, is_rare: bool, lower: impl FnOnce(&mut Self) -> Checked<Operand>) -> Checked<Lowered> {
        let (before, mark) = (self.variables.clone(), self.ir.mark());
        let value = lower(self);
        self.variables = before;
        let (ty, scalars) = match value? {
            // The list of changed variables is no value of the user's, so it costs nothing.
            Operand::Tuple(parts) => {
                let scalars = parts.iter().map(|part| self.flatten(part)).collect::<Checked<Vec<_>>>()?;
                (self.type_of(&Operand::Tuple(parts)), scalars.concat())
            }
            value => (self.type_of(&value), self.flatten(&value)?),
        };
        let is_held = is_rare || self.ir.since(mark).iter().any(is_costly);
        let held = is_held.then(|| (mark, self.ir.close_side(mark, &scalars)));
        Ok(Lowered { ty, scalars, held })
    }

    fn merge(&mut self, condition: Id, is_rare: bool, then: Lowered, otherwise: Lowered) -> Checked<Operand> {
        let same = (0..then.scalars.len())
            .map(|at| then.outside(at).filter(|&id| otherwise.outside(at) == Some(id)));
        let same = Vec::from_iter(same);
        self.spend(same.iter().filter(|same| same.is_none()).count().saturating_sub(1))?;
        let merged = match (then.held, otherwise.held) {
            (None, None) => then
                .scalars
                .iter()
                .zip(otherwise.scalars)
                .map(|(&a, b)| self.ir.select(condition, a, b))
                .collect(),
            (Some((_, side)), None) => self.ir.branch(condition, side, &otherwise.scalars, is_rare),
            (None, Some((_, side))) => {
                let opposite = self.ir.not(condition);
                self.ir.branch(opposite, side, &then.scalars, false)
            }
            (Some((_, first)), Some((_, second))) => {
                let unread =
                    Vec::from_iter(then.ty.scalars().into_iter().map(|ty| self.ir.constant(ty.into(), 0)));
                let opposite = self.ir.not(condition);
                let rest = self.ir.branch(opposite, second, &unread, false);
                self.ir.branch(condition, first, &rest, is_rare)
            }
        };
        Ok(then.ty.assemble(&mut same.into_iter().zip(merged).map(|(same, merged)| same.unwrap_or(merged))))
    }
}
