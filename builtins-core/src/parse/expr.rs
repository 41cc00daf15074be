//! Expressions.

use quote::ToTokens;
use syn::spanned::Spanned;

use super::signature::rust_scalar;
use super::stmt::{Binding, BodyParser, Position};
use super::{Error, plain_segments};
use crate::limits;
use crate::suggest::did_you_mean;
use crate::syntax::{BinaryOp, Comparison, Constant, Expr, ExprKind, Span, TypeExpr, UnaryOp};

impl BodyParser<'_, '_> {
    pub(super) fn expr(&mut self, expr: &syn::Expr, position: Position) -> Expr {
        let parsed = self.deeper(leading_token(expr), |body| body.try_expr(expr, position));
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
        at: proc_macro2::Span,
        parse: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.depth == limits::EXPRESSION_DEPTH {
            self.errors_before_too_deep.get_or_insert(self.parser.errors.len());
            let message = format!("this expression is more than {} levels deep", limits::EXPRESSION_DEPTH);
            return Err(Error::new(self.parser.spans.token(at), message).help("name parts of it with `let`"));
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
                let ty = self.parser.ty(&cast.ty, &self.signature.type_params)?;
                let span = self.parser.spans.join(value.span, ty.span);
                Ok(Expr::new(ExprKind::Cast(value.into(), ty), span))
            }
            syn::Expr::Index(index) => {
                let array = self.operand(&index.expr);
                let span = self.span_to(array.span, index.bracket_token.span.close());
                Ok(Expr::new(ExprKind::Index(array.into(), self.operand(&index.index).into()), span))
            }
            syn::Expr::Call(call) => self.call(call),
            syn::Expr::MethodCall(call) => self.method_call(call),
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

    fn span_to(&mut self, first: Span, last: proc_macro2::Span) -> Span {
        let first = self.parser.spans.tokens(first).0;
        self.parser.spans.between(first, last)
    }

    fn literal(&mut self, literal: &syn::Lit) -> Result<Expr, Error> {
        let span = self.parser.spans.token(literal.span());
        let suffix = rust_scalar(literal.suffix());
        let is_float = suffix.is_some_and(|scalar| scalar.is_float());
        let kind = match literal {
            syn::Lit::Bool(truth) => ExprKind::Bool(truth.value),
            syn::Lit::Int(int) if is_float => ExprKind::Float(int.base10_digits().to_owned(), suffix),
            syn::Lit::Int(int) if int.suffix().is_empty() || suffix.is_some_and(|scalar| scalar.is_int()) => {
                let value: u64 =
                    int.base10_parse().map_err(|_| Error::new(span, "no type holds this integer"))?;
                ExprKind::Int(value.into(), suffix)
            }
            syn::Lit::Float(float) if is_float || float.suffix().is_empty() => {
                ExprKind::Float(float.base10_digits().to_owned(), suffix)
            }
            _ => return Err(Error::new(span, "a literal is a number of one of the scalar types, or a bool")),
        };
        Ok(Expr::new(kind, span))
    }

    fn path(&mut self, path: &syn::ExprPath) -> Result<Expr, Error> {
        if let Some(ident) = path.path.get_ident().filter(|_| path.qself.is_none()) {
            let name = self.parser.spans.name(ident);
            let is_length =
                self.signature.array_length.as_ref().is_some_and(|length| length.text == name.text);
            return match self.lookup(&name.text) {
                Some(Binding::Local(id)) => Ok(Expr::new(ExprKind::Local(*id), name.span)),
                Some(Binding::Constant(value)) => Ok(Expr { span: name.span, ..value.clone() }),
                None if is_length => Ok(Expr::new(ExprKind::ArrayLength, name.span)),
                None if name.text.starts_with(char::is_uppercase) => {
                    Err(Error::new(name.span, format!("unknown variable `{}`", name.text))
                        .help("a definition sees no `const` or `static`; give the value a `let` or a helper"))
                }
                None => Err(Error::new(name.span, format!("unknown variable `{}`", name.text))
                    .hint(did_you_mean(&name.text, self.scope.iter().map(|(name, _)| name.as_str())))),
            };
        }
        let (ty, item) = self.associated_item(path)?;
        let span = self.span_to(ty.span, item.span());
        let constant = Constant::from_name(&item.to_string()).ok_or_else(|| {
            Error::new(span, format!("unknown constant `{item}`"))
                .hint(did_you_mean(&item.to_string(), Constant::NAMES.iter().copied()))
        })?;
        Ok(Expr::new(ExprKind::Constant(ty, constant), span))
    }

    /// Splits `T::ZERO` or `T::Bits::ZERO` into the type and the item.
    fn associated_item<'p>(&mut self, path: &'p syn::ExprPath) -> Result<(TypeExpr, &'p syn::Ident), Error> {
        let scope = &self.signature.type_params;
        let is_type = |ident: &syn::Ident| {
            scope.iter().any(|param| ident == &param.name.text) || rust_scalar(&ident.to_string()).is_some()
        };
        match plain_segments(&path.qself, &path.path).split_last() {
            Some((item, ty @ ([first] | [first, _])))
                if is_type(&first.ident) && item.arguments.is_none() =>
            {
                Ok((self.parser.type_path(ty, scope)?, &item.ident))
            }
            _ => Err(self
                .parser
                .error(path, "a definition follows no paths")
                .help("call a builtin by its own name, and take constants from a type: `T::ZERO`")),
        }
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
        let text = binary.op.to_token_stream().to_string();
        let operator = assigning_operator(&binary.op).or(BinaryOp::from_name(&text));
        let parsed = match (operator, Comparison::from_name(&text)) {
            (Some(op), _) => Ok(Expr::new(ExprKind::Binary(op, left, right), span)),
            (_, Some(op)) => Ok(Expr::new(ExprKind::Compare(op, left, right), span)),
            _ => Err(self.parser.error(&binary.op, "a definition does not have this operator")),
        };
        self.recover(parsed)
    }

    fn call(&mut self, call: &syn::ExprCall) -> Result<Expr, Error> {
        let syn::Expr::Path(path) = &*call.func else {
            return Err(self.parser.error(&call.func, "only a builtin can be called, by its name"));
        };
        let mut args: Vec<Expr> = call.args.iter().map(|arg| self.operand(arg)).collect();
        let close = call.paren_token.span.close();
        let [callee] = plain_segments(&path.qself, &path.path)[..] else {
            let (ty, function) = self.associated_item(path)?;
            let span = self.span_to(ty.span, close);
            return match args.pop() {
                Some(bits) if args.is_empty() && function == "from_bits" => {
                    Ok(Expr::new(ExprKind::FromBits(ty, bits.into()), span))
                }
                _ => Err(Error::new(span, "a type's only function is `from_bits(bits)`")
                    .help("call builtins as free functions: `fmin(a, b)`")),
            };
        };
        let result = match &callee.arguments {
            syn::PathArguments::None => None,
            syn::PathArguments::AngleBracketed(list) => match Vec::from_iter(&list.args)[..] {
                [syn::GenericArgument::Type(ty)] => Some(self.parser.ty(ty, &self.signature.type_params)?),
                _ => return Err(self.parser.error(list, "a call names one type, that of its result")),
            },
            other => return Err(self.parser.error(other, "a call names one type, that of its result")),
        };
        let name = self.parser.spans.name(&callee.ident);
        self.callees.push(name.clone());
        let span = self.span_to(name.span, close);
        Ok(Expr::new(ExprKind::Call(name, result, args), span))
    }

    fn method_call(&mut self, call: &syn::ExprMethodCall) -> Result<Expr, Error> {
        let receiver = Box::new(self.operand(&call.receiver));
        let span = self.span_to(receiver.span, call.paren_token.span.close());
        let kind = match &Vec::from_iter(&call.args)[..] {
            [] if call.method == "to_bits" => ExprKind::ToBits(receiver),
            [syn::Expr::Closure(closure)] if call.method == "map" && closure.inputs.len() == 1 => {
                let (lane, mutable) = self.parser.binding(&closure.inputs[0])?;
                let (lane, value) =
                    self.scoped(|body| (body.declare(lane, mutable), body.operand(&closure.body)));
                if value.open.is_some() {
                    return Err(
                        Error::new(value.span, "the type of this value is not known").help("add `as T`")
                    );
                }
                ExprKind::Map(receiver, lane, value.into())
            }
            _ => {
                let error =
                    self.parser.error(&call.method, format!("a definition has no method `{}`", call.method));
                return Err(error.help("call builtins as free functions, `fabs(x)`; integer operators wrap"));
            }
        };
        Ok(Expr::new(kind, span))
    }

    pub(super) fn macro_call(&mut self, call: &syn::Macro) -> Error {
        self.parser
            .error(&call.path, "a definition has no macros")
            .help("devices cannot expand them, or panic")
    }

    pub(super) fn unsupported(&mut self, expr: &syn::Expr) -> Error {
        let (what, hint) = match expr {
            syn::Expr::Macro(call) => return self.macro_call(&call.mac),
            syn::Expr::While(_) | syn::Expr::Loop(_) | syn::Expr::Break(_) | syn::Expr::Continue(_) => {
                ("unbounded loops or jumps", "use `for` over a constant range, with an `if` inside")
            }
            syn::Expr::Match(_) | syn::Expr::Let(_) => ("patterns", "use `if` and `else`"),
            syn::Expr::Return(_) => {
                ("`return` here", "return early from the top level: `if c { return x; }`")
            }
            syn::Expr::Assign(_) | syn::Expr::Binary(_) | syn::Expr::ForLoop(_) => {
                ("statement in the place of a value", "end the block with an expression")
            }
            _ => ("expression of this kind", "it has literals, variables, operators, `as`, calls and `if`"),
        };
        self.parser.error(expr, format!("a definition has no {what}")).help(hint)
    }
}

/// The `+` of `+=`.
pub(super) fn assigning_operator(op: &syn::BinOp) -> Option<BinaryOp> {
    BinaryOp::from_name(op.to_token_stream().to_string().strip_suffix('=')?)
}

/// A token of `expr`, found without printing the whole of it.
fn leading_token(expr: &syn::Expr) -> proc_macro2::Span {
    match expr {
        syn::Expr::Binary(binary) => binary.op.span(),
        syn::Expr::Unary(unary) => unary.op.span(),
        syn::Expr::Cast(cast) => cast.as_token.span,
        syn::Expr::If(branch) => branch.if_token.span,
        syn::Expr::Paren(inner) => inner.paren_token.span.open(),
        syn::Expr::Block(inner) => inner.block.brace_token.span.open(),
        syn::Expr::Call(call) => call.paren_token.span.open(),
        syn::Expr::MethodCall(call) => call.method.span(),
        syn::Expr::Index(index) => index.bracket_token.span.open(),
        _ => expr.span(),
    }
}
