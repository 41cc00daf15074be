//! What a definition reaches through its calls. An attribute sees one function, but constant evaluation
//! can follow them.

use std::collections::HashSet;

use builtins_core::syntax::{Body, Definition, Expr, ExprKind, Name, Stmt};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use crate::printer::{Printer, hidden, ident};

/// Longer than any chain of calls that the generator takes, and within rustc's limit on recursion.
const ENDLESS_CHAIN: u32 = 100;

/// Items of `Body`: `HAS_RARE_PATH`, which holds for all types if it does for one, and `reaches`. That says
/// whether a chain of calls has a given length, or else leads to a rare path where one is sought.
///
/// rustc evaluates a constant once, but refuses a cycle of them. So only the standard definitions, which have
/// no cycle, read each other's. A user's follow every chain as far as a standard one, or to the length.
pub fn items(printer: &Printer, definition: &Definition, is_users: bool) -> TokenStream {
    let (length, seeks_rare_path, body) = (hidden("__length"), hidden("__seeks_rare_path"), &definition.body);
    let at = |name: &Name| ident(&name.text, printer.spans.tokens(name.span).0);
    // In this form, a wrong name gets the error that its call gets, and rustc shows it once.
    let callees =
        distinct(&body.callees).map(at).map(|callee| quote_spanned!(callee.span()=> <#callee::Body<'_>>));
    let methods = distinct(methods(body)).map(at);
    let methods = methods.map(|it| quote_spanned!(it.span()=> ::builtins::__private::language::#it::Body));
    let (callees, has_its_own) =
        (callees.chain(methods), body.callees.iter().any(|it| it.text == "unlikely"));
    let (has_rare_path, reaches) = match is_users {
        true => (
            quote!(Self::reaches(#ENDLESS_CHAIN, true)),
            quote!(#length == 1 || #has_its_own && #seeks_rare_path #(|| #callees::reaches(#length - 1, #seeks_rare_path))*),
        ),
        false => (
            quote!(#has_its_own #(| #callees::HAS_RARE_PATH)*),
            quote!(#seeks_rare_path & Self::HAS_RARE_PATH),
        ),
    };
    let reaches = (is_users || definition.exported).then(|| quote! {
        #[doc(hidden)]
        pub const fn reaches(#length: ::core::primitive::u32, #seeks_rare_path: ::core::primitive::bool) -> ::core::primitive::bool {
            #reaches
        }
    });
    quote! {
        #[doc(hidden)]
        pub const HAS_RARE_PATH: ::core::primitive::bool = #has_rare_path;
        #reaches
    }
}

/// A constant: whether its calls go round in a cycle.
pub fn is_endless(printer: &Printer) -> TokenStream {
    let name = printer.name();
    quote_spanned!(name.span()=> { #name::Body::reaches(#ENDLESS_CHAIN, false) })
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
