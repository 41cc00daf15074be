//! Warnings about what the host can run and the generator refuses.
//!
//! A macro has no stable way to warn, so each is a use of something deprecated, at the user's span.

use std::collections::HashSet;

use builtins_core::syntax::{Definition, TypeBase};
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use crate::calls;
use crate::literals::{self, Overflow};
use crate::printer::{self, Printer, ident};

/// Items for the definition's own scope. `lint_levels` are the user's, who may allow a warning.
pub fn items(printer: &Printer, definition: &Definition, lint_levels: &TokenStream) -> TokenStream {
    let (overflows, aliases) = (overflows(printer, definition), aliases(printer, definition));
    let advice = (!definition.body.callees.is_empty()).then(|| unmarked_callees(printer, definition));
    let cycle = (!definition.body.callees.is_empty()).then(|| {
        let is_endless = calls::is_endless(printer);
        quote_spanned!(printer.name().span()=> ::builtins::__private::Calls::<#is_endless>::check();)
    });
    quote! {
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        #lint_levels
        const _: fn() = || {
            #cycle
            #overflows
            #aliases
        };

        #advice
    }
}

/// Adds advice to rustc's error for a callee that is no builtin, which speaks only of crates and modules.
fn unmarked_callees(printer: &Printer, definition: &Definition) -> TokenStream {
    let checks = calls::distinct(&definition.body.callees).map(|callee| {
        let callee = ident(&callee.text, printer.spans.tokens(callee.span).0);
        quote_spanned!(callee.span()=> {
            struct __Callee(#callee::Body<'static>);
            ::builtins::__private::Callee::<__Callee>::check::<fn()>();
        })
    });
    quote! {
        #[allow(dead_code, unused_imports, clippy::all, clippy::pedantic, clippy::nursery)]
        const _: fn() = || {
            use ::builtins::__private::Found as _;
            #(#checks)*
        };
    }
}

fn overflows(printer: &Printer, definition: &Definition) -> TokenStream {
    let warning = |Overflow { span, value, scalar }| {
        let note = format!(
            "{value} does not fit `{}`; it wraps here, and the generator refuses it",
            scalar.rust_name()
        );
        let literal = Ident::new("LITERAL_OUT_OF_RANGE", printer.spans.tokens(span).0);
        quote!({
            #[deprecated(note = #note)]
            const #literal: () = ();
            #literal
        };)
    };
    literals::overflows(definition).into_iter().map(warning).collect()
}

/// In the signature, such an alias is a type error already.
fn aliases(printer: &Printer, definition: &Definition) -> TokenStream {
    let (in_signature, mut seen) = (definition.signature.written_types(), HashSet::new());
    let types = in_signature.iter().copied().chain(definition.body.written_types()).enumerate();
    let checks = types.filter_map(|(position, ty)| {
        let TypeBase::Concrete(scalar) = ty.base else { return None };
        let span = printer.spans.tokens(ty.span).0;
        let (written, meant) = (Ident::new(scalar.rust_name(), span), printer::scalar(scalar, span));
        (seen.insert(scalar) && position >= in_signature.len()).then(|| {
            quote_spanned!(span=> {
                #[allow(unused_imports)]
                use ::builtins::__private::Aliased as _;
                ::builtins::__private::TypeName::<#written, #meant>::check();
            })
        })
    });
    checks.collect()
}
