//! The slice forms.

use builtins_core::syntax::{Param, Passing};
use proc_macro2::TokenStream;
use quote::quote;

use crate::printer::{Printer, hidden, same_type};

/// `slice`, and `in_place` where the result has the first parameter's type. A definition that sees
/// whole vectors has neither.
pub fn functions(printer: &Printer) -> TokenStream {
    let signature = printer.signature;
    if signature.array_length.is_some() {
        return TokenStream::new();
    }
    let (name, first) = (&signature.name.text, &signature.params[0]);
    let mut summary = format!("Applies `{name}` to the operands' elements, and writes the results to `out`.");
    if printer.is_mask(signature.result.first()) {
        summary += " True is -1.";
    }
    let slice = function(printer, &summary, None);
    let overwrites = same_type(first.ty(), signature.result.first())
        && first.passing != Passing::Scalar
        && !printer.is_mask(first.ty());
    let summary = format!("Replaces each element of `{}` by the result of `{name}` for it.", first.name.text);
    let in_place = overwrites.then(|| function(printer, &summary, Some(first)));
    quote!(#slice #in_place)
}

fn function(printer: &Printer, summary: &str, overwritten: Option<&Param>) -> TokenStream {
    let (signature, runtime) = (printer.signature, quote!(::builtins::__private));
    let mask_lane = printer.mask_lane(|ty| printer.ty(ty));
    let mut generics: Vec<_> =
        (0..signature.type_params.len()).map(|index| printer.declaration(index)).collect();
    let mask = printer.fresh("M");
    if signature.params.iter().any(|param| printer.is_mask(param.ty())) {
        generics.push(quote!(#mask: ::builtins::shape::MaskOf<#mask_lane>));
    }
    let gives_mask = printer.is_mask(signature.result.first());
    let result = mask_lane.filter(|_| gives_mask).unwrap_or_else(|| printer.ty(signature.result.first()));

    let out = overwritten.map_or_else(|| hidden("out"), |first| printer.param(first));
    let (mut params, mut sources, mut pattern) = (Vec::new(), quote!(()), quote!(()));
    for param in signature.params[usize::from(overwritten.is_some())..].iter().rev() {
        let (name, is_mask) = (printer.param(param), printer.is_mask(param.ty()));
        let element = if is_mask { quote!(#mask) } else { printer.ty(param.ty()) };
        let (ty, source) = match param.passing {
            Passing::Scalar => (element, quote!(#runtime::Repeated(#name))),
            _ => (
                quote!(impl ::builtins::shape::Operand<#element>),
                quote!(#runtime::source::<#element, #result, _>(#name)),
            ),
        };
        let ty = printer.at_name(&ty);
        params.insert(0, quote!(#name: #ty));
        sources =
            if is_mask { quote!((#runtime::Masks(#source), #sources)) } else { quote!((#source, #sources)) };
        pattern = quote!((#name, #pattern));
    }
    let name = if overwritten.is_some() {
        params.insert(0, quote!(#out: &mut [#result]));
        (sources, pattern) = (quote!((#runtime::InPlace, #sources)), quote!((#out, #pattern)));
        quote!(in_place)
    } else {
        params.push(quote!(#out: &mut [#result]));
        quote!(slice)
    };

    let args = signature.params.iter().map(|param| printer.param(param));
    let mut value = quote!(self::Body::call(#(#args),*));
    if gives_mask {
        value = quote!(#runtime::write_mask(#value, true));
    }
    let generics = generics.iter().map(|generic| printer.at_name(generic));
    let (operands, done) = (hidden("operands"), hidden("done"));
    quote! {
        #[doc = #summary]
        ///
        /// # Panics
        /// If the slices differ in length. Nothing has been written then.
        #[inline]
        #[track_caller]
        pub fn #name<#(#generics),*>(#(#params),*) {
            #[allow(unused_imports)]
            use #runtime::NoOwnLoops as _;
            let #operands = #sources;
            // Checked first, the later checks fold away.
            #runtime::check_lengths(#operands, #out);
            let #done = self::Body::own_slice_loop(#operands, #out);
            #runtime::fill(#operands, #out, #done, #[inline(always)] |#pattern| #value);
        }
    }
}
