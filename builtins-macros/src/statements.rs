//! The statements of a body.

use builtins_core::Scalar;
use builtins_core::syntax::{Expr, ExprKind, Loop, Pattern, Stmt};
use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};

use crate::body::BodyPrinter;

impl BodyPrinter<'_> {
    /// What goes between braces.
    pub fn block(&self, expr: &Expr) -> TokenStream {
        let ExprKind::Block(stmts, value) = &expr.kind else { return self.expr(expr) };
        let (stmts, value) = (self.statements(stmts), self.block(value));
        quote!(#stmts #value)
    }

    fn statements(&self, stmts: &[Stmt]) -> TokenStream {
        stmts.iter().map(|stmt| self.statement(stmt)).collect()
    }

    fn statement(&self, stmt: &Stmt) -> TokenStream {
        match stmt {
            Stmt::Let(pattern, shape, value) => {
                let span =
                    pattern.locals().first().map_or(self.first(value.span), |&it| self.local(it).span());
                let (binding, value) = (self.pattern(pattern), self.first_value(pattern, value));
                let shape = shape.iter().map(|shape| self.shape(shape));
                quote_spanned!(span=> let #binding #(: #shape)* = #value;)
            }
            Stmt::Assign(place, value) => {
                let span = self.first(value.span);
                let (place, value) = (self.place(place), self.expr(value));
                quote_spanned!(span=> #place = #value;)
            }
            Stmt::If(condition, then, otherwise) => {
                let span = self.first(condition.span);
                // To pass over a rare `break` would send a lane through every turn of its loop.
                let condition =
                    if stmt.may_end_turn() { self.expr(condition) } else { self.condition(condition) };
                let (then, otherwise) = (self.statements(then), self.statements(otherwise));
                quote_spanned!(span=> if #condition { #then } else { #otherwise })
            }
            Stmt::Block(stmts) => {
                let stmts = self.statements(stmts);
                quote!({ #stmts })
            }
            Stmt::For(each) => {
                let (binding, range, body) =
                    (self.binding(each.counter), self.range(each), self.statements(&each.body));
                quote!(for #binding in #range { #body })
            }
            Stmt::Break => quote!(break;),
            Stmt::Continue => quote!(continue;),
        }
    }

    fn range(&self, each: &Loop) -> TokenStream {
        let bound = |bound| each.default_type().map_or_else(|| self.expr(bound), |ty| self.typed(bound, ty));
        let (start, end, span) = (bound(&each.start), bound(&each.end), self.first(each.start.span));
        let range = if each.is_inclusive {
            quote_spanned!(span=> #start..=#end)
        } else {
            quote_spanned!(span=> #start..#end)
        };
        if each.is_reversed { quote_spanned!(span=> ::core::iter::Iterator::rev(#range)) } else { range }
    }

    fn pattern(&self, pattern: &Pattern) -> TokenStream {
        let all = |parts: &[Pattern]| Vec::from_iter(parts.iter().map(|part| self.pattern(part)));
        match pattern {
            Pattern::Local(local) => self.binding(*local),
            Pattern::Tuple(parts, span) => {
                let parts = all(parts);
                quote_spanned!(self.first(*span)=> (#(#parts,)*))
            }
            Pattern::Array(parts, span) => {
                let parts = all(parts);
                quote_spanned!(self.first(*span)=> [#(#parts),*])
            }
        }
    }

    /// The value of a `let`, with the types that nothing else gives.
    fn first_value(&self, pattern: &Pattern, value: &Expr) -> TokenStream {
        match (pattern, pattern.paired_with(value)) {
            (_, Some(parts)) => {
                let parts = parts.map(|(pattern, value)| self.first_value(pattern, value));
                quote_spanned!(self.first(value.span)=> (#(#parts,)*))
            }
            (&Pattern::Local(local), _) => self.with_scalars_of(self.body.locals[local].default_type, value),
            _ => self.expr(value),
        }
    }

    fn with_scalars_of(&self, ty: Option<Scalar>, value: &Expr) -> TokenStream {
        match (&value.kind, ty) {
            (ExprKind::Array(_) | ExprKind::Filled(..), _) => {
                self.array(value, &|it| self.with_scalars_of(ty, it))
            }
            // Any other value takes its type from such a variable.
            (_, Some(ty)) if value.open.is_some() => self.typed(value, ty),
            _ => self.expr(value),
        }
    }

    fn place(&self, place: &Expr) -> TokenStream {
        let span = self.first(place.span);
        let parts = place.operands().into_iter().map(|part| self.place(part));
        match &place.kind {
            ExprKind::Index(array, index) => {
                let array = self.place(array);
                let args = [quote_spanned!(span=> &#array), self.closed(index)];
                let position = self.runtime(place.span, "position", quote!(), &args);
                quote_spanned!(span=> #array[#position])
            }
            ExprKind::Field(tuple, field) => {
                let (tuple, field) = (self.place(tuple), Literal::usize_unsuffixed(*field));
                quote_spanned!(span=> #tuple.#field)
            }
            ExprKind::Tuple(_) => quote_spanned!(span=> (#(#parts,)*)),
            ExprKind::Array(_) => quote_spanned!(span=> [#(#parts),*]),
            _ => self.expr(place),
        }
    }
}
