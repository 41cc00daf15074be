//! Random tuples, arrays of a fixed length, and variables that their use gives a type.

use builtins_core::syntax::Bound;

use super::statement::DEPTH;
use super::ty::Ty;
use super::{Kind, Writer};

/// What a definition gives besides its digest.
#[derive(Clone, Default)]
pub(super) struct Extras {
    /// If set, the digest is the first element of an array of this length.
    pub(super) width: Option<usize>,
    pub(super) further: Vec<Ty>,
}

impl Writer<'_> {
    /// Chooses the extras, and spells the whole result's type.
    pub(super) fn result_type(&mut self, first: Ty) -> String {
        let width = self.dice.one_in(8).then(|| self.dice.pick(&[2, 3, 4]));
        let further =
            Vec::from_iter((0..self.dice.pick(&[0, 0, 0, 0, 1, 1, 2])).map(|_| self.ty(Bound::Scalar)));
        let first = width.map_or(first.to_string(), |width| format!("[{first}; {width}]"));
        let spelled = tuple(first, further.iter().map(Ty::to_string).collect());
        self.extras = Extras { width, further };
        spelled
    }

    /// The whole result, around its `first` value of the type `ty`.
    pub(super) fn results(&mut self, first: String, ty: Ty) -> String {
        let Extras { width, further } = self.extras.clone();
        let first = match width {
            Some(width) => {
                format!("[{first}, {}]", Vec::from_iter((1..width).map(|_| self.value(ty, 1))).join(", "))
            }
            None => first,
        };
        tuple(first, further.into_iter().map(|ty| self.value(ty, DEPTH)).collect())
    }

    pub(super) fn composite_declaration(&mut self) -> String {
        let (ty, other) = (self.ty(Bound::Scalar), self.ty(Bound::Scalar));
        match (self.dice.below(6), self.literal(ty)) {
            (0, Some(literal)) => {
                let value = self.closed(ty, DEPTH);
                let (name, condition) = (self.declare(ty, Kind::Mutable), self.closed(super::BOOL, 0));
                // The condition was written with the variable in scope, and must not read it before it has a type.
                let condition = if condition.contains(&name) { "true".to_owned() } else { condition };
                format!("let mut {name} = {literal};\nif {condition} {{ {name} = {value}; }}")
            }
            (1, _) => {
                let [a, b] = [(); 2].map(|()| format!("({}, {})", self.closed(ty, 1), self.closed(other, 1)));
                let value = format!("if {} {{ {a} }} else {{ {b} }}", self.condition(DEPTH));
                format!(
                    "let (mut {}, {}) = {value};",
                    self.declare(ty, Kind::Mutable),
                    self.declare(other, Kind::Fixed)
                )
            }
            (2..=3, _) => self.call_for_several().unwrap_or_else(|| self.composite_declaration()),
            _ => {
                let length = self.dice.pick(&[1, 2, 3, 4, 5]);
                let value = match self.dice.one_in(3) {
                    true => format!("[{}; {length}]", self.closed(ty, DEPTH)),
                    false => {
                        format!("[{}]", Vec::from_iter((0..length).map(|_| self.closed(ty, 1))).join(", "))
                    }
                };
                format!("let mut {} = {value};", self.declare(ty, Kind::Row { length }))
            }
        }
    }

    /// To an element, or to two variables at once.
    pub(super) fn composite_assignment(&mut self) -> Option<String> {
        if let Some(row) = self.variable(|variable| matches!(variable.kind, Kind::Row { .. })) {
            return Some(format!("{}[{}] = {};", row.name, self.any_integer(1), self.value(row.ty, DEPTH)));
        }
        let a = self.variable(|variable| variable.kind == Kind::Mutable)?;
        let b = self.variable(|variable| variable.kind == Kind::Mutable && variable.name != a.name)?;
        let second = if a.ty == b.ty { a.name.clone() } else { self.value(b.ty, 1) };
        Some(format!("({}, {}) = ({}, {second});", a.name, b.name, self.value(a.ty, DEPTH)))
    }
}

fn tuple(first: String, further: Vec<String>) -> String {
    if further.is_empty() { first } else { format!("({first}, {})", further.join(", ")) }
}
