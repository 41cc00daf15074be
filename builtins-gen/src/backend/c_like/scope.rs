//! The statements and variables of one function. No variable hides another.

use super::{Dialect, Expr, Operand};
use crate::backend::names::Names;

pub(super) struct Scope<'d, D> {
    pub(super) dialect: &'d D,
    pub(super) names: Names,
    pub(super) statements: Vec<String>,
    depth: usize,
}

impl<'d, D: Dialect> Scope<'d, D> {
    pub(super) fn new(dialect: &'d D) -> Self {
        Scope { dialect, names: Names::default(), statements: Vec::new(), depth: 0 }
    }

    pub(super) fn fresh(&mut self, wanted: &str) -> String {
        self.names.fresh(wanted, D::is_reserved)
    }

    pub(super) fn push(&mut self, statement: String) {
        self.statements.push("  ".repeat(self.depth) + &statement);
    }

    /// `head { .. }`, around what `inside` adds.
    pub(super) fn block(&mut self, head: &str, inside: impl FnOnce(&mut Self)) {
        self.push(format!("{head} {{"));
        self.depth += 1;
        inside(self);
        self.depth -= 1;
        self.push("}".to_owned());
    }

    pub(super) fn is_in_block(&self) -> bool {
        self.depth > 0
    }

    pub(super) fn discard(&mut self, variable: &str) {
        D::discard(variable).into_iter().for_each(|statement| self.push(statement));
    }

    pub(super) fn is_variable(&self, value: &Operand) -> bool {
        self.names.is_taken(value.expr.as_str())
    }

    /// A new variable that starts as `value`.
    pub(super) fn declare(&mut self, wanted: &str, value: &Operand, is_float_arithmetic: bool) -> Operand {
        let name = self.fresh(wanted);
        let (declared, held_as) = D::variable(value, is_float_arithmetic);
        self.push(format!("{declared} {name} = {};", value.expr));
        Operand::new(Expr::atom(name), value.ty).held_as(held_as)
    }

    /// A variable with `value` in it: the one that it is in, or else a new one.
    pub(super) fn variable_of(&mut self, wanted: &str, value: &Operand) -> Operand {
        if self.is_variable(value) { value.clone() } else { self.declare(wanted, value, false) }
    }

    pub(super) fn assign(&mut self, variable: &Operand, value: &Operand) {
        self.push(format!("{} = {};", variable.expr, D::assigned(value, variable)));
    }
}
