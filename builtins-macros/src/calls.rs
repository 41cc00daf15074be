//! What a definition reaches through its calls. An attribute sees one function, but constant evaluation
//! can follow them.

use std::collections::HashSet;

use builtins_core::syntax::{Body, Expr, ExprKind, Name, Stmt};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use crate::printer::{Printer, hidden, ident};

/// Longer than any chain of calls that the generator takes, and within rustc's limit on recursion.
const ENDLESS_CHAIN: u32 = 100;

/// Items of `Body`. `reaches` says whether a chain of calls has this length, or else leads to a rare path
/// where one is sought. The length ends the search in a cycle.
pub fn items(printer: &Printer, body: &Body) -> TokenStream {
    let (length, seeks_rare_path) = (hidden("__length"), hidden("__seeks_rare_path"));
    let at = |name: &Name| ident(&name.text, printer.spans.tokens(name.span).0);
    let callees = distinct(&body.callees)
        .map(at)
        .map(|callee| quote_spanned!(callee.span()=> #callee::Body::reaches(#length - 1, #seeks_rare_path)));
    let methods = distinct(methods(body)).map(at).map(|method| {
        quote_spanned!(method.span()=> ::builtins::__private::language::#method::Body::reaches(#length - 1, #seeks_rare_path))
    });
    let own =
        body.callees.iter().any(|callee| callee.text == "unlikely").then(|| quote!(|| #seeks_rare_path));
    quote! {
        #[doc(hidden)]
        pub const fn reaches(#length: ::core::primitive::u32, #seeks_rare_path: ::core::primitive::bool) -> ::core::primitive::bool {
            #length == 1 #own #(|| #callees)* #(|| #methods)*
        }
    }
}

/// A constant: whether its calls go round in a cycle.
pub fn is_endless(printer: &Printer) -> TokenStream {
    let name = printer.name();
    quote_spanned!(name.span()=> { #name::Body::reaches(#ENDLESS_CHAIN, false) })
}

/// `Body::HAS_RARE_PATH`. It holds for all types if it does for one.
pub fn has_rare_path() -> TokenStream {
    quote! {
        #[doc(hidden)]
        pub const HAS_RARE_PATH: ::core::primitive::bool = Self::reaches(#ENDLESS_CHAIN, true);
    }
}

/// The first of each spelling.
pub fn distinct<'a>(names: impl IntoIterator<Item = &'a Name>) -> impl Iterator<Item = &'a Name> {
    let mut seen = HashSet::new();
    names.into_iter().filter(move |name| seen.insert(&name.text))
}

pub fn has_call(expr: &Expr) -> bool {
    let mut found = false;
    in_expr(expr, &mut |expr| found |= matches!(expr.kind, ExprKind::Call(..) | ExprKind::Method(..)));
    found
}

fn methods(body: &Body) -> Vec<&Name> {
    let mut names = Vec::new();
    in_expr(&body.value, &mut |expr| {
        if let ExprKind::Method(name, _) = &expr.kind {
            names.push(name);
        }
    });
    names
}

fn in_expr<'a>(expr: &'a Expr, visit: &mut dyn FnMut(&'a Expr)) {
    visit(expr);
    if let ExprKind::Block(stmts, _) = &expr.kind {
        stmts.iter().for_each(|stmt| in_statement(stmt, visit));
    }
    expr.operands().into_iter().for_each(|operand| in_expr(operand, visit));
}

fn in_statement<'a>(stmt: &'a Stmt, visit: &mut dyn FnMut(&'a Expr)) {
    stmt.operands().into_iter().for_each(|operand| in_expr(operand, visit));
    stmt.inner().for_each(|inner| in_statement(inner, visit));
}
