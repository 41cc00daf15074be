//! The slice forms.

use builtins_core::syntax::{Param, Passing};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use crate::printer::{Printer, context, hidden, same_type};

/// `slice`, and `in_place` where the only result has the first parameter's type. A definition that sees or
/// gives whole vectors has neither.
pub fn functions(printer: &Printer) -> TokenStream {
    let signature = printer.signature;
    if signature.has_arrays() {
        return TokenStream::new();
    }
    let (name, first) = (&signature.name.text, &signature.params[0]);
    let outputs = if signature.result.parts().len() == 1 {
        "the results to `out`"
    } else {
        "each result to its own output"
    };
    let mut summary = format!("Applies `{name}` to the operands' elements, and writes {outputs}.");
    if signature.result.scalars().into_iter().any(|result| printer.is_mask(result)) {
        summary += " True is -1.";
    }
    let slice = function(printer, &summary, None);
    let overwrites = signature.result.as_scalar().is_some_and(|result| same_type(first.ty(), result))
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
    let results = signature.result.scalars();
    let element =
        |result| mask_lane.clone().filter(|_| printer.is_mask(result)).unwrap_or_else(|| printer.ty(result));
    let result = element(results[0]);
    let further = Vec::from_iter((2..=results.len()).map(|number| hidden(&format!("out{number}"))));

    let out = overwritten.map_or_else(|| hidden("out"), |first| printer.param(first));
    let (mut params, mut sources, mut pattern) = (Vec::new(), quote!(()), quote!(()));
    for out in further.iter().rev() {
        (sources, pattern) = (quote!((#runtime::further(#out), #sources)), quote!((#out, #pattern)));
    }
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
        for (out, element) in further.iter().zip(results[1..].iter().map(|result| element(result))) {
            params.push(quote!(#out: &mut [#element]));
        }
        quote!(slice)
    };

    let args = signature.params.iter().map(|param| printer.param(param));
    let (context, inlined) = (context(), printer.inlined_body());
    let value = first_result(printer, quote!(self::Body(#context).#inlined(#(#args),*)), &further);
    let limit = signature.exported_types.as_ref().map(|_| printer.type_param(0));
    let limit = limit.map(|first| printer.at_name(&quote!(where #first: self::Types)));
    let generics = generics.iter().map(|generic| printer.at_name(generic));
    let (operands, done) = (hidden("operands"), hidden("done"));
    quote! {
        #[doc = #summary]
        ///
        /// # Panics
        /// If the slices differ in length. Nothing has been written then.
        #[inline]
        #[track_caller]
        pub fn #name<#(#generics),*>(#(#params),*) #limit {
            #[allow(unused_imports)]
            use #runtime::NoOwnLoops as _;
            let #operands = #sources;
            // Checked first, the later checks fold away.
            #runtime::check_lengths(#operands, #out);
            let #done = self::Body::own_slice_loop(#operands, #out);
            #runtime::fill::<{ self::Body::HAS_RARE_PATH }, _, _>(
                #operands, #out, #done, #[inline(always)] |#context, #pattern| #value
            );
        }
    }
}

/// The first output's element from the body's `value`, after the other results have gone to their places.
fn first_result(printer: &Printer, value: TokenStream, places: &[Ident]) -> TokenStream {
    let types = printer.signature.result.scalars();
    let element = |at: usize, value| match printer.is_mask(types[at]) {
        true => quote!(::builtins::__private::write_mask(#value, true)),
        false => value,
    };
    if places.is_empty() {
        return element(0, value);
    }
    let results = hidden("results");
    let mut parts = (0..types.len()).map(|at| {
        let field = Literal::usize_unsuffixed(at);
        element(at, quote!(#results.#field))
    });
    let first = parts.next();
    quote!({ let #results = #value; #(#places.set(#parts);)* #first })
}
