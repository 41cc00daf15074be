//! Warnings about what the host can run and the generator refuses.
//!
//! A macro has no stable way to warn, so each is a use of something deprecated, at the user's span.

use std::collections::HashSet;

use builtins_core::syntax::{Definition, TypeBase};
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use crate::literals::{self, Overflow};
use crate::printer::{self, Printer, hidden, ident};

/// Longer than any chain of calls that the generator takes, and within rustc's limit on recursion.
const ENDLESS_CHAIN: u32 = 100;

/// Items for the definition's own scope. `lint_levels` are the user's, who may allow a warning.
pub fn items(printer: &Printer, definition: &Definition, lint_levels: &TokenStream) -> TokenStream {
    let name = printer.name();
    let (chain, overflows) = (chain(printer, definition), overflows(printer, definition));
    let aliases = aliases(printer, definition);
    let cycle = (!definition.body.callees.is_empty()).then(|| {
        let is_endless = quote_spanned!(name.span()=> { #name::Body::starts_chain_of(#ENDLESS_CHAIN) });
        quote_spanned!(name.span()=> ::builtins::__private::Calls::<#is_endless>::check();)
    });
    quote! {
        #[allow(dead_code, clippy::all, clippy::pedantic, clippy::nursery)]
        impl #name::Body {
            #chain
        }

        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        #lint_levels
        const _: fn() = || {
            #cycle
            #overflows
            #aliases
        };
    }
}

/// An attribute sees one function, but constant evaluation can follow the calls.
fn chain(printer: &Printer, definition: &Definition) -> TokenStream {
    let (length, mut seen) = (hidden("__length"), HashSet::new());
    let callees = definition.body.callees.iter().filter(|callee| seen.insert(&callee.text)).map(|callee| {
        let callee = ident(&callee.text, printer.spans.tokens(callee.span).0);
        quote_spanned!(callee.span()=> #callee::Body::starts_chain_of(#length - 1))
    });
    quote! {
        #[doc(hidden)]
        pub const fn starts_chain_of(#length: ::core::primitive::u32) -> ::core::primitive::bool {
            #length == 1 #(|| #callees)*
        }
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
