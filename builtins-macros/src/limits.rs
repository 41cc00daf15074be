//! `widths(...)` and `types(...)`, as traits in the builtin's module that only those listed have.

use builtins_core::WIDTHS;
use builtins_core::syntax::Signature;
use proc_macro2::{Literal, Span, TokenStream};
use quote::quote;

use crate::printer::scalar;

pub fn limits_widths(signature: &Signature) -> bool {
    signature.widths != WIDTHS
}

/// `Widths` and `Types`, where the signature has such a list.
pub fn traits(signature: &Signature) -> TokenStream {
    let name = &signature.name.text;
    let widths = limits_widths(signature).then(|| {
        let members = signature.widths.iter().map(|&width| {
            let lanes = Literal::u8_unsuffixed(width);
            (width.to_string(), quote!(::builtins::shape::Count<#lanes>))
        });
        declaration(quote!(Widths), name, "width", members)
    });
    let types = signature.exported_types.as_ref().map(|types| {
        let members =
            types.iter().map(|&ty| (format!("`{}`", ty.rust_name()), scalar(ty, Span::call_site())));
        declaration(quote!(Types), name, "type", members)
    });
    quote!(#widths #types)
}

fn declaration(
    name: TokenStream,
    builtin: &str,
    noun: &str,
    members: impl Iterator<Item = (String, TokenStream)>,
) -> TokenStream {
    let (listed, types): (Vec<_>, Vec<_>) = members.unzip();
    let message = format!("`{builtin}` does not have this {noun}: `{{Self}}`");
    let note = format!("its {noun}s are {}", listed.join(", "));
    quote! {
        #[doc(hidden)]
        #[diagnostic::on_unimplemented(message = #message, note = #note)]
        pub trait #name {}
        #(#[diagnostic::do_not_recommend] impl #name for #types {})*
    }
}
