//! What stands for a definition with mistakes.

use builtins_core::parse::{Error, Spans};
use builtins_core::syntax::Name;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use crate::printer::ident;

/// Every error, and items under the definition's name whose type holds the first error. rustc says
/// nothing about the uses of such items, so callers add no errors of their own.
pub fn stub(errors: &[Error], name: Option<&Name>, visibility: &TokenStream, spans: &Spans) -> TokenStream {
    let errors: Vec<TokenStream> = errors.iter().map(|error| compile_error(error, spans)).collect();
    let (Some(name), [first, rest @ ..]) = (name, &errors[..]) else { return quote!(#(#errors;)*) };
    let name = ident(&name.text, Span::call_site());
    quote! {
        #[allow(warnings)]
        #visibility mod #name {
            pub type Mistake = [(); #first];
            pub struct Body<'a> { context: ::builtins::__private::Context<'a> }
            impl Body<'_> {
                pub const call: Mistake = [];
                pub const reaches: Mistake = [];
                pub const HAS_RARE_PATH: Mistake = [];
            }
            pub const Body: Mistake = [];
            pub const slice: Mistake = [];
            pub const in_place: Mistake = [];
        }
        #[allow(warnings)]
        #visibility const #name: #name::Mistake = [];
        #(#rest;)*
    }
}

fn compile_error(error: &Error, spans: &Spans) -> TokenStream {
    let (first, last) = spans.tokens(error.span);
    let message = match &error.hint {
        Some(hint) => format!("{}\nhelp: {hint}", error.message),
        None => error.message.clone(),
    };
    let arguments = quote_spanned!(last=> (#message));
    quote_spanned!(first=> ::core::compile_error! #arguments)
}
