//! Random bodies and statements.

use builtins_core::Scalar;
use builtins_core::syntax::{Bound, Projection};

use super::ty::{BOOL, Ty};
use super::{Kind, Variable, Writer};

pub(super) const DEPTH: usize = 2;

impl Writer<'_> {
    pub(super) fn body(&mut self, result: Ty) -> String {
        let number = self.palette.iter().position(|ty| matches!(ty, Ty::Param('T', Bound::Number)));
        if number.is_none() || self.dice.one_in(3) {
            return self.returning(result);
        }
        let [float, int] = [Bound::Float, Bound::Int].map(|bound| self.knowing_t_is(bound, result));
        format!("if T::IS_FLOAT {{\n{float}\n}} else {{\n{int}\n}}")
    }

    /// One side of a branch on the kind of `T`.
    fn knowing_t_is(&mut self, bound: Bound, result: Ty) -> String {
        let narrowed = |ty: Ty| if matches!(ty, Ty::Param('T', _)) { Ty::Param('T', bound) } else { ty };
        let palette = self.palette.iter().copied().map(narrowed).collect();
        let outer = std::mem::replace(&mut self.palette, palette);
        let extras = self.extras.clone();
        self.extras.further.iter_mut().for_each(|ty| *ty = narrowed(*ty));
        let side = self.scoped(|writer| {
            writer.scope.iter_mut().for_each(|variable| variable.ty = narrowed(variable.ty));
            writer.returning(narrowed(result))
        });
        (self.palette, self.extras) = (outer, extras);
        side
    }

    /// Statements and early returns, then the result.
    fn returning(&mut self, result: Ty) -> String {
        let mut lines = Vec::new();
        for _ in 0..2 + self.dice.below(4) {
            lines.push(match self.dice.one_in(8) {
                true => self.scoped(|writer| {
                    let (condition, first) = (writer.test(DEPTH), writer.statement(0));
                    let value = writer.value(result, DEPTH);
                    format!("if {condition} {{\n{first}\nreturn {};\n}}", writer.results(value, result))
                }),
                false => self.statement(2),
            });
        }
        let last = if self.dice.one_in(6) { self.choice(result) } else { self.digest(result) };
        lines.push(if self.dice.one_in(8) { format!("return {last};") } else { last });
        lines.join("\n")
    }

    /// A result whose sides may assign to any variable.
    fn choice(&mut self, result: Ty) -> String {
        let condition = self.condition(DEPTH);
        let [a, b] =
            [(); 2].map(|()| self.scoped(|writer| writer.assignment() + "\n" + &writer.digest(result)));
        format!("if {condition} {{\n{a}\n}} else {{\n{b}\n}}")
    }

    /// A value that every variable goes into, so that a mistake anywhere shows.
    fn digest(&mut self, result: Ty) -> String {
        let bits = result.project(Projection::Bits);
        let sum_type = bits.unwrap_or(Ty::Concrete(Scalar::U64));
        let scalars = self.scope.iter().flat_map(|Variable { name, ty, kind }| match kind {
            Kind::Array | Kind::Open => Vec::new(),
            Kind::Row { length } => (0..*length).map(|at| (format!("{name}[{at}]"), *ty)).collect(),
            Kind::Fixed | Kind::Mutable => vec![(name.clone(), *ty)],
        });
        let parts = scalars.filter_map(|(name, ty)| match ty {
            _ if ty == sum_type => Some(name),
            _ if ty == BOOL || ty.is(Bound::Int) => Some(format!("({name} as {sum_type})")),
            _ => ty.is(Bound::Number).then(|| format!("({name}.to_bits() as {sum_type})")),
        });
        // Odd factors lose no bit, and keep equal variables from cancelling.
        let mut terms =
            Vec::from_iter(parts.zip((1..).step_by(2)).map(|(part, odd)| format!("{part} * {odd}")));
        terms.push(self.closed(sum_type, DEPTH));
        let sum = terms.join(" + ");
        let first = match bits {
            Some(_) => format!("{result}::from_bits({sum})"),
            None => {
                let (a, b) = (self.closed(result, DEPTH), self.closed(result, DEPTH));
                format!("if ({sum}) % 3 == 0 {{ {a} }} else {{ {b} }}")
            }
        };
        self.results(first, result)
    }

    pub(super) fn statement(&mut self, nesting: usize) -> String {
        let assignable = self.scope.iter().any(|variable| variable.kind == Kind::Mutable);
        match self.dice.below(12) {
            0..=1 if assignable => self.assignment(),
            2..=3 if assignable && nesting > 0 => self.branch(nesting - 1),
            4..=5 if assignable && nesting > 0 => self.repetition(nesting - 1),
            6 if self.has_arrays() => {
                let (ty, array) = self.mapped_array(1);
                format!("let {} = {array};", self.declare(ty, Kind::Array))
            }
            7..=8 => self.composite_declaration(),
            _ => self.declaration(),
        }
    }

    fn declaration(&mut self) -> String {
        let ty = self.ty(Bound::Scalar);
        if let Some(literal) = self.dice.one_in(8).then(|| self.literal(ty)).flatten() {
            return format!("let {} = {literal};", self.declare(ty, Kind::Open));
        }
        let (annotation, value) = match self.dice.one_in(3) {
            true => (format!(": {ty}"), self.value(ty, DEPTH)),
            false => (String::new(), self.closed(ty, DEPTH + 1)),
        };
        let (kind, keyword) = if self.dice.one_in(2) { (Kind::Mutable, "mut ") } else { (Kind::Fixed, "") };
        let mut name = self.declare(ty, kind);
        let is_older = |variable: &Variable| variable.name != name && variable.kind != Kind::Array;
        // A type with no constants has no other value to write.
        let may_go = |variable: &Variable| variable.ty == BOOL || variable.ty.is(Bound::Number);
        if let Some(shadowed) = self.dice.one_in(8).then(|| self.variable(is_older)).flatten().filter(may_go)
        {
            self.scope.retain(|variable| variable.name != shadowed.name);
            name = shadowed.name;
            self.scope.last_mut().expect("it was just declared").name.clone_from(&name);
        }
        format!("let {keyword}{name}{annotation} = {value};")
    }

    pub(super) fn assignment(&mut self) -> String {
        if let Some(assignment) = self.dice.one_in(4).then(|| self.composite_assignment()).flatten() {
            return assignment;
        }
        let Some(target) = self.variable(|variable| variable.kind == Kind::Mutable) else {
            return self.declaration();
        };
        let operator = match target.ty {
            BOOL => self.dice.pick(&["", "&", "|", "^", "^"]),
            ty if ty.is(Bound::Int) => {
                self.dice.pick(&["", "+", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"])
            }
            _ => "",
        };
        format!("{} {operator}= {};", target.name, self.value(target.ty, DEPTH))
    }
}
