//! Statements and expressions.

use super::{Bound, Name, Span, TypeExpr, spelled};
use crate::Scalar;
use crate::float::Format;

/// A position in [`Body::locals`](super::Body::locals).
pub type LocalId = usize;

/// A parameter or variable.
#[derive(Clone, Debug)]
pub struct Local {
    /// Its name. Another local may have the same one, and shadow it as in Rust.
    pub name: Name,
    /// Whether it is declared `mut`.
    pub mutable: bool,
}

/// A statement.
#[derive(Clone, Debug)]
pub enum Stmt {
    /// `let x: T = value;`. Without a type, the value is not [open](Openness).
    Let(LocalId, Option<TypeExpr>, Expr),
    /// `x = value;`, which `x += value;` also becomes.
    Assign(LocalId, Expr),
    /// `if condition { ... } else { ... }`, with no value.
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    /// `for i in start..end { ... }`. The bounds are open integers, so constants, and `i` is a `u32`.
    For(LocalId, Expr, Expr, Vec<Stmt>),
}

/// An expression.
#[derive(Clone, Debug)]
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
    /// `T::ZERO`.
    Constant(TypeExpr, Constant),
    /// `-x`, `!x`.
    Unary(UnaryOp, Box<Expr>),
    /// `a + b`. Both have one type, except that a shift amount is any integer.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `a < b`. Bools have `==` and `!=` only.
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// `x as U`, from an integer or a bool to an integer, as in Rust.
    Cast(Box<Expr>, TypeExpr),
    /// `x.to_bits()`, from any number to its `Bits`.
    ToBits(Box<Expr>),
    /// `T::from_bits(bits)`.
    FromBits(TypeExpr, Box<Expr>),
    /// `f(a, b)`. In `f::<U>(a, b)`, `U` is the type of the *result*.
    Call(Name, Option<TypeExpr>, Vec<Expr>),
    /// `array[index]`. The index is any integer; its unsigned bits are taken modulo `N`.
    Index(Box<Expr>, Box<Expr>),
    /// `array.map(|lane| value)`, where the value is not open.
    Map(Box<Expr>, LocalId, Box<Expr>),
    /// `if condition { a } else { b }`, which `if condition { return a; } b` also becomes.
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// `{ statements; value }`, with at least one statement. Unless it is the
    /// function's result, it assigns only to its own variables.
    Block(Vec<Stmt>, Box<Expr>),
}

spelled! {
    /// An associated constant.
    Constant {
        Zero = "ZERO",
        One = "ONE",
        /// The lowest finite value.
        Min = "MIN",
        /// The highest finite value.
        Max = "MAX",
        Infinity = "INFINITY",
        NegInfinity = "NEG_INFINITY",
        /// Every bit set but the sign, for `f32` and `f64` too.
        Nan = "NAN",
        /// The lowest positive normal value.
        MinPositive = "MIN_POSITIVE",
        /// The distance from 1 to the next value.
        Epsilon = "EPSILON",
        /// The width: an open integer.
        Bits = "BITS",
        /// Stored fraction bits, 23 for `f32`: an open integer.
        MantissaBits = "MANTISSA_BITS",
        /// 127 for `f32`: an open integer.
        ExponentBias = "EXPONENT_BIAS",
        /// A bool.
        IsFloat = "IS_FLOAT",
        /// A bool: whether this is a signed integer.
        IsSigned = "IS_SIGNED",
    }
}

impl Constant {
    /// The bound that has this constant.
    pub fn owner(self) -> Bound {
        use Constant::*;
        match self {
            Zero | One | Min | Max | Bits | IsFloat | IsSigned => Bound::Number,
            Infinity | NegInfinity | Nan | MinPositive | Epsilon | MantissaBits | ExponentBias => {
                Bound::Float
            }
        }
    }

    /// The constant's bits for `scalar`, or `None` if that type does not have it.
    pub fn value(self, scalar: Scalar) -> Option<u64> {
        use Constant::*;
        let sign = scalar.sign_bit();
        Some(match (self, Format::of(scalar)) {
            _ if scalar == Scalar::Bool => return None,
            (Bits, _) => scalar.bits().into(),
            (IsFloat, _) => scalar.is_float().into(),
            (IsSigned, _) => scalar.is_signed().into(),
            (Zero, _) => 0,
            (One, None) => 1,
            (Min, None) if scalar.is_signed() => sign,
            (Min, None) => 0,
            (Max, None) if scalar.is_signed() => sign - 1,
            (Max, None) => scalar.mask(),
            (_, None) => return None,
            (One, Some(format)) => format.encode(1.0),
            (Min, Some(format)) => sign | (format.infinity() - 1),
            (Max, Some(format)) => format.infinity() - 1,
            (Infinity, Some(format)) => format.infinity(),
            (NegInfinity, Some(format)) => sign | format.infinity(),
            (Nan, Some(format)) => format.nan(),
            (MinPositive, Some(format)) => 1 << format.mantissa_bits,
            (Epsilon, Some(format)) => format.encode(1.0 / (1u64 << format.mantissa_bits) as f64),
            (MantissaBits, Some(format)) => format.mantissa_bits.into(),
            (ExponentBias, Some(format)) => format.bias() as u64,
        })
    }

    /// Whether this is an integer of whichever type its surroundings have, wrapped to fit.
    pub fn is_open(self) -> bool {
        matches!(self, Constant::Bits | Constant::MantissaBits | Constant::ExponentBias)
    }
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
