//! Calls of definitions, and Rust's methods.

use super::stmt::BodyParser;
use super::{Error, plain_segments};
use crate::Scalar;
use crate::suggest::did_you_mean;
use crate::syntax::{BinaryOp, Expr, ExprKind, METHOD_PREFIX, Name, Span, TypeBase, TypeExpr, UnaryOp};

/// The methods that are definitions of the family `language`. The attribute cannot read that file, and
/// must still say what to write in place of any other.
pub const METHODS: &[&str] = &[
    "abs",
    "abs_diff",
    "ceil",
    "clamp",
    "copysign",
    "count_ones",
    "count_zeros",
    "div_ceil",
    "floor",
    "fract",
    "ilog2",
    "is_finite",
    "is_infinite",
    "is_nan",
    "is_normal",
    "is_power_of_two",
    "is_sign_negative",
    "is_sign_positive",
    "leading_ones",
    "leading_zeros",
    "max",
    "min",
    "mul_add",
    "overflowing_add",
    "overflowing_sub",
    "pow",
    "recip",
    "rem_euclid",
    "reverse_bits",
    "rotate_left",
    "rotate_right",
    "round",
    "round_ties_even",
    "saturating_add",
    "saturating_mul",
    "saturating_sub",
    "signum",
    "sqrt",
    "swap_bytes",
    "trailing_ones",
    "trailing_zeros",
    "trunc",
    "unsigned_abs",
    "wrapping_abs",
    "wrapping_pow",
];

/// Those that are operators here, since every operator wraps.
const OPERATORS: [(&str, BinaryOp); 7] = [
    ("wrapping_add", BinaryOp::Add),
    ("wrapping_sub", BinaryOp::Sub),
    ("wrapping_mul", BinaryOp::Mul),
    ("wrapping_div", BinaryOp::Div),
    ("wrapping_rem", BinaryOp::Rem),
    ("wrapping_shl", BinaryOp::Shl),
    ("wrapping_shr", BinaryOp::Shr),
];

impl BodyParser<'_, '_> {
    pub(super) fn call(&mut self, call: &syn::ExprCall) -> Result<Expr, Error> {
        let syn::Expr::Path(path) = &*call.func else {
            return Err(self.parser.error(&call.func, "only a builtin can be called, by its name"));
        };
        let args = self.operands(&call.args);
        let close = call.paren_token.span.close();
        let [callee] = plain_segments(&path.qself, &path.path)[..] else {
            let (ty, function) = self.associated_item(path)?.ok_or_else(|| self.unknown_path(path))?;
            let span = self.span_to(ty.span, close);
            return self.function_of(ty, function, args, span);
        };
        let result = match &callee.arguments {
            syn::PathArguments::None => None,
            syn::PathArguments::AngleBracketed(list) => match Vec::from_iter(&list.args)[..] {
                [syn::GenericArgument::Type(ty)] => Some(self.parser.ty(ty, self.generics.types)?),
                _ => return Err(self.parser.error(list, "a call names one type, that of its result")),
            },
            other => return Err(self.parser.error(other, "a call names one type, that of its result")),
        };
        let name = self.parser.spans.name(&callee.ident);
        if self.parser.in_constant {
            return Err(Error::new(name.span, "a definition's constants call no function")
                .help("write the value out, or compute it in a `#[builtin]` helper"));
        }
        self.callees.push(name.clone());
        let span = self.span_to(name.span, close);
        Ok(Expr::new(ExprKind::Call(name, result, args), span))
    }

    /// `f32::from_bits(bits)`, `u32::from(byte)`, `u32::max(a, b)`.
    fn function_of(
        &mut self,
        ty: TypeExpr,
        function: &syn::Ident,
        mut args: Vec<Expr>,
        span: Span,
    ) -> Result<Expr, Error> {
        match (function.to_string().as_str(), args.len()) {
            ("from_bits", 1) => Ok(Expr::new(ExprKind::FromBits(ty, args.remove(0).into()), span)),
            ("from" | "from_f32" | "from_f32_const", 1) => Ok(self.cast(args.remove(0), ty, span)),
            (_, 0) => Err(Error::new(span, "a type has no function without arguments")
                .help("take one of its constants, such as `T::ZERO`")),
            _ => {
                if args[0].open.is_some() {
                    args[0] = Expr::new(ExprKind::Cast(args[0].clone().into(), ty), args[0].span);
                }
                self.method(function, args, span)
            }
        }
    }

    pub(super) fn method_call(&mut self, call: &syn::ExprMethodCall) -> Result<Expr, Error> {
        let receiver = self.operand(&call.receiver);
        let span = self.span_to(receiver.span, call.paren_token.span.close());
        match &Vec::from_iter(&call.args)[..] {
            [syn::Expr::Closure(closure)] if call.method == "map" && closure.inputs.len() == 1 => {
                let (lane, kind) = self.parser.binding(&closure.inputs[0])?;
                let (lane, value) =
                    self.scoped(|body| (body.declare(lane, kind), body.operand(&closure.body)));
                if value.open.is_some() {
                    return Err(
                        Error::new(value.span, "the type of this value is not known").help("add `as T`")
                    );
                }
                Ok(Expr::new(ExprKind::Map(receiver.into(), lane, value.into()), span))
            }
            [.., syn::Expr::Closure(_)] => Err(self.unknown_method(&call.method)),
            args => {
                let args = [vec![receiver], self.operands(args.iter().copied())].concat();
                self.method(&call.method, args, span)
            }
        }
    }

    /// The receiver is the first of `args`.
    fn method(&mut self, method: &syn::Ident, mut args: Vec<Expr>, span: Span) -> Result<Expr, Error> {
        let name = self.parser.spans.name(method);
        let operator = OPERATORS.iter().find(|(spelling, _)| *spelling == name.text);
        let concrete =
            |scalar| TypeExpr { base: TypeBase::Concrete(scalar), projection: None, span: name.span };
        let count = args.len();
        let mut next = || Box::new(args.remove(0));
        let kind = match (name.text.as_str(), count, operator) {
            (_, 2, Some(&(_, op))) => ExprKind::Binary(op, next(), next()),
            ("wrapping_neg", 1, _) => ExprKind::Unary(UnaryOp::Neg, next()),
            ("to_bits", 1, _) => ExprKind::ToBits(next()),
            ("to_f32", 1, _) => ExprKind::Cast(next(), concrete(Scalar::F32)),
            ("to_f64", 1, _) => ExprKind::Cast(next(), concrete(Scalar::F64)),
            ("len", 1, _) => ExprKind::Length(next()),
            (_, _, Some(_)) => return Err(Error::new(span, format!("`{method}` takes one argument"))),
            (text, ..) if METHODS.contains(&text) => {
                ExprKind::Method(Name { text: format!("{METHOD_PREFIX}{text}"), ..name }, args)
            }
            _ => return Err(self.unknown_method(method)),
        };
        Ok(Expr::new(kind, span))
    }

    fn unknown_method(&mut self, method: &syn::Ident) -> Error {
        let name = method.to_string();
        let known = METHODS.iter().copied().chain(OPERATORS.map(|(spelling, _)| spelling));
        let hint = match name.as_str() {
            "into" | "try_into" | "try_from" | "cast_signed" | "cast_unsigned" => "name the type: `x as u32`",
            "powi" => "multiply, in a `for` loop if need be",
            "iter" | "into_iter" | "sum" | "product" | "fold" | "zip" | "any" | "all" | "for_each" => {
                "write a loop: `for i in 0..array.len() { ... }`"
            }
            "contains" => "compare with both ends, or use `match`",
            "to_le_bytes" | "to_be_bytes" | "from_le_bytes" | "from_be_bytes" => "shift and cast each byte",
            _ if name.starts_with("checked_") => "use the `wrapping_`, `saturating_` or `overflowing_` form",
            _ => "",
        };
        let hint =
            Some(hint.to_owned()).filter(|hint| !hint.is_empty()).or_else(|| did_you_mean(&name, known));
        let otherwise =
            format!("call a builtin as a function, `{name}(x)`, or write it as a `#[builtin]` helper");
        self.parser
            .error(method, format!("a definition has no method `{name}`"))
            .hint(hint.unwrap_or(otherwise))
    }
}
