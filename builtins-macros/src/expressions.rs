//! The expressions of a body, printed over the runtime's operators.

use builtins_core::Scalar;
use builtins_core::float::Format;
use builtins_core::syntax::{
    self, BinaryOp, Comparison, Constant, Expr, ExprKind, LocalId, Stmt, TypeExpr, UnaryOp,
};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use crate::body::BodyPrinter;
use crate::calls::has_call;
use crate::printer::{self, context};

impl BodyPrinter<'_> {
    /// A use of a local at `span`. It keeps the declaration's hygiene, for definitions that macros write.
    fn local_at(&self, local: LocalId, span: Span) -> Ident {
        let mut name = self.local(local);
        name.set_span(name.span().located_at(span));
        name
    }

    /// A call of the runtime that covers the same text as `span`.
    pub fn runtime(
        &self,
        span: syntax::Span,
        name: &str,
        types: TokenStream,
        args: &[TokenStream],
    ) -> TokenStream {
        let (first, last) = self.printer.spans.tokens(span);
        let (name, args) = (Ident::new(name, first), quote_spanned!(last=> (#(#args),*)));
        let types = (!types.is_empty()).then(|| quote_spanned!(first=> ::<#types>));
        quote_spanned!(first=> ::builtins::__private::#name #types #args)
    }

    pub fn typed(&self, expr: &Expr, ty: Scalar) -> TokenStream {
        self.runtime(expr.span, "typed", printer::scalar(ty, self.first(expr.span)), &[self.expr(expr)])
    }

    /// An expression whose surroundings give it no type.
    pub fn closed(&self, expr: &Expr) -> TokenStream {
        match expr.open {
            Some(open) => self.typed(expr, open.default_type()),
            None => self.expr(expr),
        }
    }

    /// `[a, b]` or `[a; 4]`.
    pub fn array(&self, array: &Expr, print: &dyn Fn(&Expr) -> TokenStream) -> TokenStream {
        let (span, elements) = (self.first(array.span), array.operands().into_iter().map(print));
        match array.kind {
            ExprKind::Filled(_, length) => {
                let length = self.length(length);
                quote_spanned!(span=> [#(#elements)*; #length])
            }
            _ => quote_spanned!(span=> [#(#elements),*]),
        }
    }

    /// A reference to an array. A table stays where it is, as the item's own type.
    fn borrowed(&self, array: &Expr) -> TokenStream {
        let value = if let ExprKind::Item(item) = array.kind { self.item(item) } else { self.expr(array) };
        quote_spanned!(self.first(array.span)=> &#value)
    }

    pub fn expr(&self, expr: &Expr) -> TokenStream {
        let (first, last) = self.printer.spans.tokens(expr.span);
        let context = self.context_at(expr);
        let call = |name: &str, args: &[TokenStream]| self.runtime(expr.span, name, quote!(), args);
        let literal = |name: &str, suffix: &Option<Scalar>, bits: &[u64]| {
            let ty = suffix.map(|suffix| printer::scalar(suffix, first)).unwrap_or_default();
            let bits = bits.iter().map(|&bits| Literal::u64_unsuffixed(bits).into_token_stream());
            self.runtime(expr.span, name, ty, &bits.collect::<Vec<_>>())
        };
        match &expr.kind {
            ExprKind::Int(value, suffix) => literal("int", suffix, &[*value as u64]),
            ExprKind::Float(digits, suffix) => {
                let bits = [Scalar::F16, Scalar::BF16, Scalar::F32, Scalar::F64].map(|float| {
                    Format::of(float).and_then(|format| format.parse(digits)).expect("a float literal")
                });
                literal("float", suffix, &bits)
            }
            ExprKind::Bool(truth) => syn::LitBool::new(*truth, first).into_token_stream(),
            ExprKind::Local(local) => self.local_at(*local, first).into_token_stream(),
            ExprKind::ArrayLength => {
                let length = self.printer.signature.array_length.as_ref().map(|length| self.ident(length));
                call("int", &[quote!(#length as _)])
            }
            ExprKind::Constant(ty, constant) => self.constant(expr.span, ty, *constant),
            ExprKind::Unary(UnaryOp::Neg, value) => call("neg", &[self.expr(value)]),
            ExprKind::Unary(UnaryOp::Not, value) => call("not", &[self.expr(value)]),
            // Neither side has an effect, and loops vectorise better without the branch.
            ExprKind::Binary(op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr), a, b) => {
                let bool = printer::scalar(Scalar::Bool, first);
                self.runtime(expr.span, operator(*op, b), bool, &[self.expr(a), self.expr(b)])
            }
            ExprKind::Binary(op, a, b) => call(operator(*op, b), &[self.expr(a), self.expr(b)]),
            ExprKind::Compare(op, a, b) => {
                let a = if b.open.is_some() { self.closed(a) } else { self.expr(a) };
                call(comparison(*op), &[a, self.expr(b)])
            }
            ExprKind::Cast(value, ty) => {
                let ty = self.ty(ty);
                self.runtime(expr.span, "cast", quote_spanned!(first=> #ty, _), &[self.closed(value)])
            }
            ExprKind::ToBits(value) => call("to_bits", &[self.closed(value)]),
            ExprKind::FromBits(ty, bits) => {
                self.runtime(expr.span, "from_bits", self.ty(ty), &[self.expr(bits)])
            }
            ExprKind::Call(name, result, args) => {
                let (name, args) = (self.ident(name), args.iter().map(|arg| self.expr(arg)));
                let args = quote_spanned!(last=> (#(#args),*));
                let call = quote_spanned!(first=> #name::Body(#context).call #args);
                match result {
                    Some(result) => self.runtime(expr.span, "typed", self.ty(result), &[call]),
                    None => call,
                }
            }
            ExprKind::Method(name, args) => {
                let (name, args) = (self.ident(name), args.iter().map(|arg| self.expr(arg)));
                let args = quote_spanned!(last=> (#(#args),*));
                quote_spanned!(first=> ::builtins::__private::language::#name::Body(#context).call #args)
            }
            ExprKind::Item(item) => call("constant", &[self.item(*item)]),
            ExprKind::Tuple(parts) => {
                let parts = parts.iter().map(|part| self.expr(part));
                quote_spanned!(first=> (#(#parts,)*))
            }
            ExprKind::Field(tuple, field) => {
                let (whole, mut field) = (self.expr(tuple), Literal::usize_unsuffixed(*field));
                field.set_span(last);
                // At the start of a statement, a block or an `if` would end before the dot.
                quote_spanned!(first=> ::core::convert::identity(#whole).#field)
            }
            ExprKind::Array(_) | ExprKind::Filled(..) => self.array(expr, &|element| self.expr(element)),
            ExprKind::Length(array) => call("length", &[self.borrowed(array)]),
            ExprKind::Ignored => quote_spanned!(first=> _),
            ExprKind::Index(array, index) => {
                let element = call("index", &[self.borrowed(array), self.closed(index)]);
                if matches!(array.kind, ExprKind::Item(_)) { call("constant", &[element]) } else { element }
            }
            ExprKind::Map(array, lane, value) => {
                let (lane, value) = (self.binding(*lane), self.expr(value));
                call("map", &[self.expr(array), quote!(#[inline(always)] |#lane| #value)])
            }
            ExprKind::If(condition, then, otherwise)
                if !condition.is_constant(&self.body.locals)
                    && !condition.is_unlikely()
                    && !may_assign(expr) =>
            {
                self.choice(expr, condition, then, otherwise)
            }
            ExprKind::If(condition, then, otherwise) => {
                let (condition, then, otherwise) =
                    (self.condition(condition), self.block(then), self.block(otherwise));
                quote_spanned!(first=> if #condition { #then } else { #otherwise })
            }
            ExprKind::Block(..) => {
                let block = self.block(expr);
                quote_spanned!(first=> { #block })
            }
        }
    }

    /// The test of an `if` that is a branch.
    pub fn condition(&self, condition: &Expr) -> TokenStream {
        if let Some(test) = self.test_of_width(condition) {
            return test;
        }
        let (context, value) = (self.context_at(condition), self.expr(condition));
        match condition.is_unlikely() {
            true => quote_spanned!(self.first(condition.span)=> #context.takes_rare_path(#value)),
            false => value,
        }
    }

    /// `T::BITS == 16` and its like, as a constant. Then rustc compiles only the side that is for the type.
    fn test_of_width(&self, condition: &Expr) -> Option<TokenStream> {
        let ExprKind::Compare(op, a, b) = &condition.kind else { return None };
        let (ExprKind::Constant(ty, Constant::Bits), &ExprKind::Int(width @ 0..=64, None)) =
            (&a.kind, &b.kind)
        else {
            return None;
        };
        let (span, op) = (self.first(condition.span), op.name().parse::<TokenStream>().ok()?);
        let (ty, owner) = (self.ty(ty), printer::bound(Constant::Bits.owner(), span));
        let width = Literal::i128_unsuffixed(width);
        Some(quote_spanned!(span=> const { <#ty as #owner>::BITS #op #width }))
    }

    /// With both sides computed first, LLVM packs the lanes of a vector. It does not across a branch.
    fn choice(&self, whole: &Expr, condition: &Expr, then: &Expr, otherwise: &Expr) -> TokenStream {
        let named =
            |name, expr: &Expr| Ident::new(name, Span::mixed_site().located_at(self.first(expr.span)));
        let (holds, a, b) = (named("__holds", condition), named("then", then), named("otherwise", otherwise));
        let (span, context, test) = (self.first(whole.span), self.context_at(whole), self.expr(condition));
        if !has_call(then) && !has_call(otherwise) {
            let (then, otherwise) = (self.expr(then), self.expr(otherwise));
            return quote_spanned!(span=> { let (#a, #b) = (#then, #otherwise); if #test { #a } else { #b } });
        }
        // A call on the side that is not chosen must not lead down a rare path.
        let [then, otherwise] =
            [(then, quote!(#holds)), (otherwise, quote!(!#holds))].map(|(side, is_chosen)| {
                let (span, value) = (self.first(side.span), self.expr(side));
                match has_call(side) {
                    true => quote_spanned!(span=> { let #context = #context.when(#is_chosen); #value }),
                    false => value,
                }
            });
        quote_spanned!(span=> {
            let #holds: ::core::primitive::bool = #test;
            let (#a, #b) = (#then, #otherwise);
            if #holds { #a } else { #b }
        })
    }

    fn context_at(&self, expr: &Expr) -> Ident {
        let mut context = context();
        context.set_span(context.span().located_at(self.first(expr.span)));
        context
    }

    /// Through the trait, because `f32::NAN` is not the language's NaN.
    fn constant(&self, span: syntax::Span, ty: &TypeExpr, constant: Constant) -> TokenStream {
        let (first, last) = self.printer.spans.tokens(span);
        let (ty, owner) = (self.ty(ty), printer::bound(constant.owner(), first));
        let name = Ident::new(constant.name(), last);
        let value = quote_spanned!(first=> <#ty as #owner>::#name);
        if constant.is_open() { self.runtime(span, "int", quote!(), &[quote!(#value as _)]) } else { value }
    }
}

/// Whether it might change a variable from outside it, which only the blocks of a function's result can.
fn may_assign(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::If(_, then, otherwise) => may_assign(then) || may_assign(otherwise),
        ExprKind::Block(stmts, value) => {
            stmts.iter().any(|stmt| !matches!(stmt, Stmt::Let(..))) || may_assign(value)
        }
        _ => false,
    }
}

fn operator(op: BinaryOp, right: &Expr) -> &'static str {
    match op {
        BinaryOp::Add => "add",
        BinaryOp::Sub => "sub",
        BinaryOp::Mul => "mul",
        BinaryOp::Div => "div",
        BinaryOp::Rem => "rem",
        BinaryOp::And | BinaryOp::LogicalAnd => "and",
        BinaryOp::Or | BinaryOp::LogicalOr => "or",
        BinaryOp::Xor => "xor",
        BinaryOp::Shl if right.open.is_some() => "shl_open",
        BinaryOp::Shr if right.open.is_some() => "shr_open",
        BinaryOp::Shl => "shl",
        BinaryOp::Shr => "shr",
    }
}

pub fn comparison(op: Comparison) -> &'static str {
    match op {
        Comparison::Eq => "eq",
        Comparison::Ne => "ne",
        Comparison::Lt => "lt",
        Comparison::Le => "le",
        Comparison::Gt => "gt",
        Comparison::Ge => "ge",
    }
}
