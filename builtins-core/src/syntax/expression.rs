//! Expressions.

use super::{Constant, ItemId, Length, Local, LocalId, LocalKind, Name, Span, Stmt, TypeExpr, spelled};
use crate::Scalar;

/// An expression.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub struct Expr {
    /// Which one.
    pub kind: ExprKind,
    /// Where it stands.
    pub span: Span,
    /// Set if its type comes from its surroundings.
    pub open: Option<Openness>,
}

impl Expr {
    pub(crate) fn new(kind: ExprKind, span: Span) -> Expr {
        let open = match &kind {
            ExprKind::Int(_, None) | ExprKind::ArrayLength => Some(Openness::Int),
            ExprKind::Float(_, None) => Some(Openness::Float),
            ExprKind::Constant(_, constant) if constant.is_open() => Some(Openness::Int),
            ExprKind::Unary(_, value) | ExprKind::Block(_, value) => value.open,
            ExprKind::Binary(op, value, _) if op.is_shift() => value.open,
            ExprKind::Binary(_, a, b) | ExprKind::If(_, a, b) => b.open.and(a.open),
            _ => None,
        };
        Expr { kind, span, open }
    }

    /// Whether its value is known once the types are, given the definition's locals.
    pub fn is_constant(&self, locals: &[Local]) -> bool {
        match &self.kind {
            ExprKind::Local(local) => locals[*local].kind == LocalKind::Constant,
            ExprKind::Length(_) => true,
            ExprKind::Call(..) | ExprKind::Method(..) | ExprKind::Map(..) | ExprKind::Block(..) => false,
            _ => self.operands().iter().all(|operand| operand.is_constant(locals)),
        }
    }

    /// Whether, as a condition, it leads to a rare path. A user's own `unlikely` is such a hint too.
    pub fn is_unlikely(&self) -> bool {
        match &self.kind {
            ExprKind::Call(name, ..) => name.text == "unlikely",
            ExprKind::Binary(BinaryOp::LogicalAnd, a, b) => a.is_unlikely() || b.is_unlikely(),
            ExprKind::Binary(BinaryOp::LogicalOr, a, b) => a.is_unlikely() && b.is_unlikely(),
            _ => false,
        }
    }

    /// Whether this is open, reads no variable, and is small enough to repeat at each use.
    pub(crate) fn is_short_constant(&self) -> bool {
        self.open.is_some() && self.constant_size().is_some_and(|size| size <= 16)
    }

    fn constant_size(&self) -> Option<usize> {
        match &self.kind {
            ExprKind::Int(..) | ExprKind::Float(..) | ExprKind::ArrayLength | ExprKind::Constant(..) => {
                Some(1)
            }
            ExprKind::Unary(_, value) => Some(1 + value.constant_size()?),
            ExprKind::Binary(_, a, b) => Some(1 + a.constant_size()? + b.constant_size()?),
            _ => None,
        }
    }
}

/// An expression such as `1`, `T::BITS - 1` or `if c { 0.5 } else { 2.0 }` has no type of its own. It
/// takes that of the other operand, the parameter or the declaration.
///
/// Where nothing gives one (both sides of a comparison, the operand of `as`, an index), it has
/// the [default](Openness::default_type). An open shift amount has the type of the shifted value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub enum Openness {
    /// Any integer type.
    Int,
    /// Any float type.
    Float,
}

impl Openness {
    /// The type where nothing gives one.
    pub fn default_type(self) -> Scalar {
        match self {
            Openness::Int => Scalar::I64,
            Openness::Float => Scalar::F64,
        }
    }
}

/// The kinds of expression.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "library", derive(serde::Serialize, serde::Deserialize))]
pub enum ExprKind {
    /// An integer literal, with its minus sign and its suffix if it has them.
    Int(i128, Option<Scalar>),
    /// The digits of a float literal, for [`Format::parse`](crate::float::Format::parse), and its suffix.
    Float(String, Option<Scalar>),
    /// `true` or `false`.
    Bool(bool),
    /// A parameter or variable.
    Local(LocalId),
    /// `N`, the length of the array parameters: an open integer.
    ArrayLength,
    /// A `const` or `static` item.
    Item(ItemId),
    /// `T::ZERO`.
    Constant(TypeExpr, Constant),
    /// `-x`, `!x`.
    Unary(UnaryOp, Box<Expr>),
    /// `a + b`. Both have one type, except that a shift amount is any integer.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `a < b`. Bools have `==` and `!=` only.
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// `x as U`, to any number, as in Rust.
    Cast(Box<Expr>, TypeExpr),
    /// `x.to_bits()`, from any number to its `Bits`.
    ToBits(Box<Expr>),
    /// `T::from_bits(bits)`.
    FromBits(TypeExpr, Box<Expr>),
    /// `f(a, b)`. In `f::<U>(a, b)`, `U` is the type of the *result*.
    Call(Name, Option<TypeExpr>, Vec<Expr>),
    /// `a.method(b)`: a call of the standard definition with this name, which is in the family `language`.
    Method(Name, Vec<Expr>),
    /// `(a, b)`, with two or more parts.
    Tuple(Vec<Expr>),
    /// `tuple.0`.
    Field(Box<Expr>, usize),
    /// `[a, b]`, with at least one element.
    Array(Vec<Expr>),
    /// `[value; length]`.
    Filled(Box<Expr>, Length),
    /// `array.len()`: a `u32`.
    Length(Box<Expr>),
    /// `_`, as a place.
    Ignored,
    /// `array[index]`. The index is any integer; its unsigned bits are taken modulo the length.
    Index(Box<Expr>, Box<Expr>),
    /// `array.map(|element| value)`, where the value is not open.
    Map(Box<Expr>, LocalId, Box<Expr>),
    /// `if condition { a } else { b }`, which `match` and `if condition { return a; } b` also become.
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// `{ statements; value }`, with at least one statement. Unless it is the
    /// function's result, it assigns only to its own variables.
    Block(Vec<Stmt>, Box<Expr>),
}

spelled! {
    /// A prefix operator.
    UnaryOp {
        /// Any integer wraps. A float's sign bit flips, and nothing else.
        Neg = "-",
        /// Integers and bools.
        Not = "!",
    }
}

spelled! {
    /// An infix operator other than a comparison. Integer arithmetic wraps.
    BinaryOp {
        Add = "+",
        Sub = "-",
        Mul = "*",
        /// An integer quotient rounds toward zero, and is 0 for a divisor of 0.
        Div = "/",
        /// Integers only: `a - a / b * b`.
        Rem = "%",
        /// Integers and bools.
        And = "&",
        /// Integers and bools.
        Or = "|",
        /// Integers and bools.
        Xor = "^",
        /// The amount is taken modulo the width.
        Shl = "<<",
        /// As `<<`. Arithmetic for a signed type.
        Shr = ">>",
        LogicalAnd = "&&",
        LogicalOr = "||",
    }
}

impl BinaryOp {
    /// Whether this is `<<` or `>>`.
    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::Shl | BinaryOp::Shr)
    }
}

spelled! {
    /// A comparison.
    Comparison {
        Eq = "==",
        Ne = "!=",
        Lt = "<",
        Le = "<=",
        Gt = ">",
        Ge = ">=",
    }
}
