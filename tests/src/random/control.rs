//! Random `if`, `match` and `for` statements.

use builtins_core::Scalar;
use builtins_core::syntax::Bound;

use super::statement::DEPTH;
use super::ty::{BOOL, Ty};
use super::{Kind, Writer};

impl Writer<'_> {
    /// Ends in an assignment, since nothing else in it is seen from outside. In a loop it may end the turn.
    fn block(&mut self, nesting: usize) -> String {
        self.scoped(|writer| {
            let mut lines = Vec::from_iter(writer.dice.one_in(2).then(|| writer.statement(nesting)));
            let jumps_first = writer.dice.one_in(2);
            lines.extend(jumps_first.then(|| writer.jump()).flatten());
            lines.push(writer.assignment());
            lines.extend((!jumps_first).then(|| writer.jump()).flatten());
            format!("{{\n{}\n}}", lines.join("\n"))
        })
    }

    fn jump(&mut self) -> Option<String> {
        (self.loops > 0 && self.dice.one_in(2)).then(|| {
            let (condition, keyword) =
                (self.closed(BOOL, DEPTH), self.dice.pick(&["break", "break", "continue"]));
            format!("if {condition} {{ {keyword}; }}")
        })
    }

    pub(super) fn branch(&mut self, nesting: usize) -> String {
        if self.dice.one_in(6) {
            return self.matching(|writer| writer.block(nesting));
        }
        let then = format!("if {} {}", self.condition(DEPTH), self.block(nesting));
        match self.dice.below(5) {
            0..=1 => then,
            2 => format!("{then} else if {} {}", self.condition(DEPTH), self.block(0)),
            _ => format!("{then} else {}", self.block(nesting)),
        }
    }

    pub(super) fn matching(&mut self, mut arm: impl FnMut(&mut Self) -> String) -> String {
        let ty = self.ty(Bound::Int);
        let mut arms = Vec::new();
        for _ in 0..1 + self.dice.below(2) {
            let pattern = self.dice.pick(&["0", "1 | 6", "2..=4", "..3", "5..", "7 | 0..2"]);
            let guard =
                if self.dice.one_in(4) { format!(" if {}", self.closed(BOOL, 1)) } else { String::new() };
            arms.push(format!("{pattern}{guard} => {}", arm(self)));
        }
        arms.push(format!("_ => {}", arm(self)));
        format!("match {} & 7 {{ {} }}", self.closed(ty, 1), arms.join(", "))
    }

    pub(super) fn repetition(&mut self, nesting: usize) -> String {
        let over_array = self.variable(|variable| matches!(variable.kind, Kind::Array | Kind::Row { .. }));
        let (over, ty) = match (over_array, self.dice.below(8)) {
            (Some(array), 0) => (array.name, array.ty),
            (_, 1) => (self.dice.pick(&["-2..=1", "(-40..0).rev()"]).to_owned(), Ty::Concrete(Scalar::I32)),
            (_, choice) => {
                let ranges: &[&str] = match choice {
                    2..=3 if self.has_arrays() => &["0..N", "1..N", "0..N / 2"],
                    2..=5 if self.loops == 0 => &["0..33", "5..=40", "(0..35).rev()"],
                    _ => &["0..2", "(0..3).rev()", "1..=3", "7..9", "31..33", "2..2", "0..u8::BITS / 4"],
                };
                (self.dice.pick(ranges).to_owned(), Ty::Concrete(Scalar::U32))
            }
        };
        self.loops += 1;
        let written = self.scoped(|writer| {
            let (kind, keyword) =
                if writer.dice.one_in(4) { (Kind::Mutable, "mut ") } else { (Kind::Fixed, "") };
            let counter = writer.declare(ty, kind);
            format!("for {keyword}{counter} in {over} {}", writer.block(nesting))
        });
        self.loops -= 1;
        written
    }
}
