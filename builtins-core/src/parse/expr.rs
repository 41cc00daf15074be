//! Expressions: literals, operators, tuples, arrays and `if`.

use syn::spanned::Spanned;

use super::Error;
use super::stmt::{BodyParser, Position};
use super::types::body_scalar;
use crate::syntax::{BinaryOp, Comparison, Expr, ExprKind, Length, Openness, Span, TypeExpr, UnaryOp};
use crate::{Scalar, limits};

impl BodyParser<'_, '_> {
    pub(super) fn expr(&mut self, expr: &syn::Expr, position: Position) -> Expr {
        let parsed = self.deeper(|| leading_token(expr), |body| body.try_expr(expr, position));
        self.recover(parsed)
    }

    /// Reports the error and goes on with a placeholder, which no later stage will see.
    pub(super) fn recover(&mut self, parsed: Result<Expr, Error>) -> Expr {
        parsed.unwrap_or_else(|error| {
            let placeholder = Expr::new(ExprKind::Bool(false), error.span);
            self.parser.errors.push(error);
            placeholder
        })
    }

    pub(super) fn deeper<T>(
        &mut self,
        at: impl FnOnce() -> proc_macro2::Span,
        parse: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.depth == limits::EXPRESSION_DEPTH {
            self.errors_before_too_deep.get_or_insert(self.parser.errors.len());
            let message = format!("this expression is more than {} levels deep", limits::EXPRESSION_DEPTH);
            return Err(
                Error::new(self.parser.spans.token(at()), message).help("name parts of it with `let`")
            );
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn try_expr(&mut self, expr: &syn::Expr, position: Position) -> Result<Expr, Error> {
        match expr {
            syn::Expr::Paren(inner) => Ok(self.expr(&inner.expr, position)),
            syn::Expr::Group(inner) => Ok(self.expr(&inner.expr, position)),
            syn::Expr::Block(inner) if inner.label.is_none() => Ok(self.block(&inner.block, position)),
            syn::Expr::Return(syn::ExprReturn { expr: Some(value), .. }) if position == Position::Result => {
                Ok(self.expr(value, position))
            }
            syn::Expr::Lit(literal) => self.literal(&literal.lit),
            syn::Expr::Path(path) => self.path(path),
            syn::Expr::Unary(unary) if !matches!(unary.op, syn::UnOp::Deref(_)) => Ok(self.prefix(unary)),
            syn::Expr::Binary(binary) if assigning_operator(&binary.op).is_none() => Ok(self.infix(binary)),
            syn::Expr::Cast(cast) => {
                let value = self.operand(&cast.expr);
                let ty = self.parser.ty(&cast.ty, self.generics.types)?;
                let span = self.parser.spans.join(value.span, ty.span);
                Ok(self.cast(value, ty, span))
            }
            syn::Expr::Index(index) => {
                let array = self.operand(&index.expr);
                let span = self.span_to(array.span, index.bracket_token.span.close());
                Ok(Expr::new(ExprKind::Index(array.into(), self.operand(&index.index).into()), span))
            }
            syn::Expr::Field(syn::ExprField { base, member: syn::Member::Unnamed(field), .. }) => {
                let tuple = self.operand(base);
                let span = self.span_to(tuple.span, field.span);
                Ok(Expr::new(ExprKind::Field(tuple.into(), field.index as usize), span))
            }
            syn::Expr::Tuple(tuple) if tuple.elems.len() > 1 => {
                let span = self.parser.spans.token(tuple.paren_token.span.join());
                Ok(Expr::new(ExprKind::Tuple(self.operands(&tuple.elems)), span))
            }
            syn::Expr::Array(array) if !array.elems.is_empty() => {
                let span = self.parser.spans.token(array.bracket_token.span.join());
                Ok(Expr::new(ExprKind::Array(self.operands(&array.elems)), span))
            }
            syn::Expr::Repeat(filled) => {
                let span = self.parser.spans.token(filled.bracket_token.span.join());
                match self.parser.length(&filled.len, self.generics)? {
                    Length::Unchecked => Err(self
                        .parser
                        .error(&filled.len, "this length is neither a number nor a constant's name")
                        .help("give it a `const` of its own")),
                    length => {
                        Ok(Expr::new(ExprKind::Filled(self.operand(&filled.expr).into(), length), span))
                    }
                }
            }
            syn::Expr::Call(call) => self.call(call),
            syn::Expr::MethodCall(call) => self.method_call(call),
            syn::Expr::Match(choice) => self.match_value(choice, position),
            syn::Expr::If(branch) => {
                let span = self.parser.spans.token(branch.if_token.span);
                let Some((_, otherwise)) = &branch.else_branch else {
                    return Err(Error::new(span, "an `if` that gives a value needs an `else`"));
                };
                let condition = self.operand(&branch.cond);
                let (then, otherwise) =
                    (self.block(&branch.then_branch, position), self.expr(otherwise, position));
                Ok(Expr::new(ExprKind::If(condition.into(), then.into(), otherwise.into()), span))
            }
            _ => Err(self.unsupported(expr)),
        }
    }

    pub(super) fn operands<'e>(&mut self, all: impl IntoIterator<Item = &'e syn::Expr>) -> Vec<Expr> {
        all.into_iter().map(|operand| self.operand(operand)).collect()
    }

    pub(super) fn span_to(&mut self, first: Span, last: proc_macro2::Span) -> Span {
        let first = self.parser.spans.tokens(first).0;
        self.parser.spans.between(first, last)
    }

    /// In a constant, rustc gives a lone literal the cast's own type, and other open integers `i32`.
    pub(super) fn cast(&mut self, value: Expr, ty: TypeExpr, span: Span) -> Expr {
        let inner = value.span;
        let value = match (&value.kind, value.open.filter(|_| self.parser.in_constant)) {
            (ExprKind::Float(digits, _), Some(_)) if ty.resolve(&[]) == Scalar::F32 => {
                Expr::new(ExprKind::Float(digits.clone(), Some(Scalar::F32)), inner)
            }
            (ExprKind::Binary(..) | ExprKind::If(..), Some(Openness::Int)) => {
                let zero = Expr::new(ExprKind::Int(0, Some(Scalar::I32)), inner);
                Expr::new(ExprKind::Binary(BinaryOp::Or, value.into(), zero.into()), inner)
            }
            _ => value,
        };
        Expr::new(ExprKind::Cast(value.into(), ty), span)
    }

    pub(super) fn literal(&mut self, literal: &syn::Lit) -> Result<Expr, Error> {
        let span = self.parser.spans.token(literal.span());
        let suffix = body_scalar(literal.suffix());
        let is_float = suffix.is_some_and(|scalar| scalar.is_float());
        let kind = match literal {
            syn::Lit::Bool(truth) => ExprKind::Bool(truth.value),
            syn::Lit::Byte(byte) => ExprKind::Int(byte.value().into(), Some(Scalar::U8)),
            syn::Lit::Int(int) if is_float => ExprKind::Float(int.base10_digits().to_owned(), suffix),
            syn::Lit::Int(int) if int.suffix().is_empty() || suffix.is_some_and(|scalar| scalar.is_int()) => {
                // A pattern's literal holds its own minus sign.
                let value = int.base10_parse::<i128>().ok().filter(|it| it.unsigned_abs() <= u64::MAX.into());
                ExprKind::Int(value.ok_or(Error::new(span, "no type holds this integer"))?, suffix)
            }
            syn::Lit::Float(float) if is_float || float.suffix().is_empty() => {
                ExprKind::Float(float.base10_digits().to_owned(), suffix)
            }
            _ => return Err(Error::new(span, "a literal is a number of one of the scalar types, or a bool")),
        };
        Ok(Expr::new(kind, span))
    }

    fn prefix(&mut self, unary: &syn::ExprUnary) -> Expr {
        let operand = self.operand(&unary.expr);
        let sign = self.parser.spans.token(unary.op.span());
        let span = self.parser.spans.join(sign, operand.span);
        let kind = match (&unary.op, &operand.kind) {
            // One literal, so that `-128` fits an `i8`.
            (syn::UnOp::Neg(_), &ExprKind::Int(value, suffix)) => ExprKind::Int(-value, suffix),
            (syn::UnOp::Neg(_), _) => ExprKind::Unary(UnaryOp::Neg, operand.into()),
            _ => ExprKind::Unary(UnaryOp::Not, operand.into()),
        };
        Expr::new(kind, span)
    }

    /// `a + b` or `a < b`. For `a += b`, the value that is assigned.
    pub(super) fn infix(&mut self, binary: &syn::ExprBinary) -> Expr {
        let (left, right) = (Box::new(self.operand(&binary.left)), Box::new(self.operand(&binary.right)));
        let span = self.parser.spans.join(left.span, right.span);
        let text = spelling(&binary.op);
        let operator = assigning_operator(&binary.op).or(BinaryOp::from_name(text));
        let parsed = match (operator, Comparison::from_name(text)) {
            (Some(op), _) => Ok(Expr::new(ExprKind::Binary(op, left, right), span)),
            (_, Some(op)) => Ok(Expr::new(ExprKind::Compare(op, left, right), span)),
            _ => Err(self.parser.error(&binary.op, "a definition does not have this operator")),
        };
        self.recover(parsed)
    }
}

/// The `+` of `+=`.
pub(super) fn assigning_operator(op: &syn::BinOp) -> Option<BinaryOp> {
    BinaryOp::from_name(spelling(op).strip_suffix('=')?)
}

/// Printing its tokens would give the same, at a cost that every start of the command pays.
fn spelling(op: &syn::BinOp) -> &'static str {
    macro_rules! spelled {
        ($($variant:ident $text:tt)*) => {
            match op {
                $(syn::BinOp::$variant(_) => stringify!($text),)*
                _ => "",
            }
        };
    }
    spelled! {
        Add + Sub - Mul * Div / Rem % And && Or || BitXor ^ BitAnd & BitOr | Shl << Shr >>
        Eq == Lt < Le <= Ne != Ge >= Gt >
        AddAssign += SubAssign -= MulAssign *= DivAssign /= RemAssign %=
        BitXorAssign ^= BitAndAssign &= BitOrAssign |= ShlAssign <<= ShrAssign >>=
    }
}

/// A token of `expr`, found without printing the whole of it.
fn leading_token(expr: &syn::Expr) -> proc_macro2::Span {
    match expr {
        syn::Expr::Binary(binary) => binary.op.span(),
        syn::Expr::Unary(unary) => unary.op.span(),
        syn::Expr::Cast(cast) => cast.as_token.span,
        syn::Expr::If(branch) => branch.if_token.span,
        syn::Expr::Match(choice) => choice.match_token.span,
        syn::Expr::Paren(inner) => inner.paren_token.span.open(),
        syn::Expr::Tuple(tuple) => tuple.paren_token.span.open(),
        syn::Expr::Array(array) => array.bracket_token.span.open(),
        syn::Expr::Block(inner) => inner.block.brace_token.span.open(),
        syn::Expr::Call(call) => call.paren_token.span.open(),
        syn::Expr::MethodCall(call) => call.method.span(),
        syn::Expr::Field(field) => field.dot_token.span,
        syn::Expr::Index(index) => index.bracket_token.span.open(),
        _ => expr.span(),
    }
}
