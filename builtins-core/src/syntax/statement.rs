//! Statements, and the names that a body declares or takes from outside.

use super::{Expr, ExprKind, Name, Shape, Span, UnaryOp};
use crate::Scalar;

/// A position in [`Body::locals`](super::Body::locals).
pub type LocalId = usize;

/// A position in [`Body::items`](super::Body::items).
pub type ItemId = usize;

/// A parameter or variable.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub struct Local {
    /// Its name. Another local may have the same one, and shadow it as in Rust.
    pub name: Name,
    /// How it came about.
    pub kind: LocalKind,
    /// The type of its scalars, where neither its value nor any use gives one.
    pub default_type: Option<Scalar>,
}

/// How a [`Local`] is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub enum LocalKind {
    /// `let x`.
    Fixed,
    /// `let mut x`.
    Mutable,
    /// `const X`, or a `let` whose value is [constant](Expr::is_constant).
    Constant,
    /// By the parser, for what a `match` or a loop goes over. No name of the user's can mean it.
    Hidden,
}

/// The path of a `const` or `static` item: `GAIN`, `core::f32::consts::PI`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub struct ItemPath {
    /// At least one.
    pub segments: Vec<Name>,
    /// Whether it starts with `::`.
    pub is_absolute: bool,
    /// The whole of it.
    pub span: Span,
}

/// What a `let` binds.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub enum Pattern {
    /// `x`, `mut x` or `_`.
    Local(LocalId),
    /// `(a, b)`.
    Tuple(Vec<Pattern>, Span),
    /// `[a, b]`.
    Array(Vec<Pattern>, Span),
}

impl Pattern {
    /// Each part with its own value, if `value` is written out as a tuple of as many.
    pub fn paired_with<'a>(
        &'a self,
        value: &'a Expr,
    ) -> Option<impl Iterator<Item = (&'a Pattern, &'a Expr)>> {
        match (self, &value.kind) {
            (Pattern::Tuple(parts, _), ExprKind::Tuple(values)) if parts.len() == values.len() => {
                Some(parts.iter().zip(values))
            }
            _ => None,
        }
    }

    /// The variables that it declares.
    pub fn locals(&self) -> Vec<LocalId> {
        match self {
            Pattern::Local(local) => vec![*local],
            Pattern::Tuple(parts, _) | Pattern::Array(parts, _) => {
                parts.iter().flat_map(Pattern::locals).collect()
            }
        }
    }
}

/// A statement.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub enum Stmt {
    /// `let pattern: T = value;`.
    Let(Pattern, Option<Shape>, Expr),
    /// `place = value;`, which `place += value;` also becomes. A place is a variable, an element or field
    /// of a place, [`ExprKind::Ignored`], or a tuple or array of places.
    Assign(Expr, Expr),
    /// `if condition { ... } else { ... }`, with no value.
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    /// `{ ... }`, with no value.
    Block(Vec<Stmt>),
    /// See [`Loop`].
    For(Box<Loop>),
    /// `break;`. It is never within an operand.
    Break,
    /// `continue;`. Likewise.
    Continue,
}

/// `for counter in start..end { body }`. The bounds are [constant](Expr::is_constant).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub struct Loop {
    /// It has the bounds' type.
    pub counter: LocalId,
    /// The lower bound.
    pub start: Expr,
    /// The upper bound.
    pub end: Expr,
    /// `..=`.
    pub is_inclusive: bool,
    /// `.rev()`.
    pub is_reversed: bool,
    /// One turn.
    pub body: Vec<Stmt>,
}

impl Loop {
    /// The counter's type, if both bounds are open: `i32` from a negative start, and otherwise `u32`.
    pub fn default_type(&self) -> Option<Scalar> {
        let is_negative = matches!(self.start.kind, ExprKind::Int(..0, _) | ExprKind::Unary(UnaryOp::Neg, _));
        self.start.open.and(self.end.open).map(|_| if is_negative { Scalar::I32 } else { Scalar::U32 })
    }
}
