//! C's expression syntax, with the parentheses that the grammar or clang's `-Wall` needs and no more.

use std::fmt;

use builtins_core::float::Format;
use builtins_core::ir::{Binary, Comparison};
use builtins_core::{Scalar, Type};

/// The outermost construct of an expression, from the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Conditional,
    LogicalOr,
    LogicalAnd,
    BitOr,
    BitXor,
    BitAnd,
    Comparison,
    Shift,
    Sum,
    Product,
    Unary,
    Postfix,
}

/// Source text, and what it takes to use it as an operand.
#[derive(Clone)]
pub(crate) struct Expr {
    text: String,
    form: Form,
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Expr {
    /// A name, or other text that no operator can split.
    pub(crate) fn atom(text: impl Into<String>) -> Expr {
        Expr { text: text.into(), form: Form::Postfix }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    /// Every identifier in it, among other words.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
    }

    pub(crate) fn call(callee: &str, args: &[&Expr]) -> Expr {
        Expr::atom(format!("{callee}({})", list(args)))
    }

    /// OpenCL's `(int4)(a, b, c, d)`.
    pub(crate) fn vector_literal(ty: Type, lanes: &[&Expr]) -> Expr {
        Expr { text: format!("({ty})({})", list(lanes)), form: Form::Unary }
    }

    /// The text, in parentheses unless a `.` may follow it.
    pub(crate) fn enclosed(&self) -> String {
        self.wrapped_unless(self.form == Form::Postfix)
    }

    pub(crate) fn member(&self, name: impl fmt::Display) -> Expr {
        Expr::atom(format!("{}.{name}", self.enclosed()))
    }

    /// `operator` may be a cast.
    pub(crate) fn prefixed(&self, operator: &str) -> Expr {
        let bare = self.form >= Form::Unary && !(operator == "-" && self.text.starts_with('-'));
        Expr { text: format!("{operator}{}", self.wrapped_unless(bare)), form: Form::Unary }
    }

    /// The opposite of a scalar bool.
    pub(crate) fn negated(&self) -> Expr {
        match self.text.strip_suffix(" != 0") {
            Some(tested) if self.form == Form::Comparison => Expr { text: format!("{tested} == 0"), ..*self },
            _ => self.prefixed("!"),
        }
    }

    pub(crate) fn binary(&self, op: Binary, right: &Expr) -> Expr {
        let (operator, form) = match op {
            Binary::Add => ("+", Form::Sum),
            Binary::Sub => ("-", Form::Sum),
            Binary::Mul => ("*", Form::Product),
            Binary::Div => ("/", Form::Product),
            Binary::And => ("&", Form::BitAnd),
            Binary::Or => ("|", Form::BitOr),
            Binary::Xor => ("^", Form::BitXor),
            Binary::Shl => ("<<", Form::Shift),
            Binary::Shr => (">>", Form::Shift),
        };
        self.infix(operator, form, right)
    }

    /// `And`, `Or` or `Xor` of two scalar bools.
    pub(crate) fn logical(&self, op: Binary, right: &Expr) -> Expr {
        match op {
            Binary::And => self.infix("&&", Form::LogicalAnd, right),
            Binary::Or => self.infix("||", Form::LogicalOr, right),
            _ => self.compare(Comparison::Ne, right),
        }
    }

    pub(crate) fn compare(&self, op: Comparison, right: &Expr) -> Expr {
        self.infix(op.name(), Form::Comparison, right)
    }

    /// `self ? a : b`.
    pub(crate) fn choose(&self, a: &Expr, b: &Expr) -> Expr {
        let is_test = matches!(self.form, Form::LogicalOr | Form::LogicalAnd | Form::Comparison);
        let condition = self.wrapped_unless(is_test || self.form >= Form::Unary);
        let a = a.wrapped_unless(a.form != Form::Conditional);
        Expr { text: format!("{condition} ? {a} : {b}"), form: Form::Conditional }
    }

    fn infix(&self, operator: &str, form: Form, right: &Expr) -> Expr {
        // Bitwise operators, shifts and `&&` within `||` are never left to precedence.
        let binds_plainly = |operand: &Expr| {
            operand.form
                >= match form {
                    Form::LogicalOr | Form::LogicalAnd => Form::Comparison,
                    Form::Comparison => Form::Shift,
                    Form::Sum => Form::Product,
                    _ => Form::Unary,
                }
        };
        let chains = self.form == form && !matches!(form, Form::Comparison | Form::Shift);
        let looks_negated = form == Form::Comparison && self.text.starts_with('!');
        let left = self.wrapped_unless((chains || binds_plainly(self)) && !looks_negated);
        Expr { text: format!("{left} {operator} {}", right.wrapped_unless(binds_plainly(right))), form }
    }

    fn wrapped_unless(&self, bare: bool) -> String {
        if bare { self.text.clone() } else { format!("({})", self.text) }
    }

    /// An integer constant. One narrower than `int` is written as an `int`.
    pub(crate) fn integer(scalar: Scalar, bits: u64) -> Expr {
        let suffix = match scalar {
            Scalar::U32 => "u",
            Scalar::I64 => "l",
            Scalar::U64 => "ul",
            _ => "",
        };
        // Small signed numbers are counts and exponents; the rest are bit patterns.
        let decimal_below = if scalar.is_signed() { 4096 } else { 127 };
        let digits = |n: u64| {
            let width = (u64::BITS - n.leading_zeros()).div_ceil(8) as usize * 2;
            Expr::atom(if n < decimal_below {
                format!("{n}{suffix}")
            } else {
                format!("0x{n:0width$x}{suffix}")
            })
        };
        match scalar.sign_extend(bits) {
            value if value >= 0 || !scalar.is_signed() => digits(bits),
            _ if bits == scalar.sign_bit() && scalar.bits() >= 32 => {
                digits(bits - 1).prefixed("-").binary(Binary::Sub, &Expr::atom("1"))
            }
            value => digits(value.unsigned_abs()).prefixed("-"),
        }
    }

    /// A 64-bit [integer](Expr::integer) for C, whose `long` may have 32 bits.
    pub(crate) fn with_long_long_suffix(self) -> Expr {
        Expr { text: self.text.replace('l', "ll"), ..self }
    }

    /// The shortest digits that a compiler which rounds correctly reads back as this finite float.
    pub(crate) fn decimal(value: impl fmt::Debug, suffix: &str) -> Expr {
        let text = format!("{value:?}{suffix}");
        text.strip_prefix('-').map_or_else(|| Expr::atom(&text), |size| Expr::atom(size).prefixed("-"))
    }

    /// A [float](Expr::float) without the digits that follow its bits.
    pub(crate) fn without_comment(&self) -> Expr {
        self.text.split_once(" /*").map_or_else(|| self.clone(), |(bits, _)| Expr::atom(bits))
    }

    /// A float constant: in decimal where a few digits are exact, so that no compiler's parser or
    /// option can move it, and otherwise as `from_bits` of its bits.
    pub(crate) fn float(scalar: Scalar, bits: u64, suffix: &str, from_bits: impl FnOnce() -> Expr) -> Expr {
        let value = Format::of(scalar).expect("a float").decode(bits);
        if value.abs() <= 65536.0 && (value * 64.0).fract() == 0.0 && bits != scalar.sign_bit() {
            let magnitude = Expr::atom(format!("{:?}{suffix}", value.abs()));
            return if value < 0.0 { magnitude.prefixed("-") } else { magnitude };
        }
        let shown = if scalar == Scalar::F64 { format!("{value:?}") } else { format!("{:?}", value as f32) };
        Expr::atom(format!("{} /* {shown} */", from_bits().enclosed()))
    }
}

fn list(items: &[&Expr]) -> String {
    items.iter().map(|item| item.text.as_str()).collect::<Vec<_>>().join(", ")
}
