//! The function that callers see: the scalar body, run over the lanes of scalars and vectors.
//!
//! One generic type sets the width. A further one is added only where a caller has a choice, so
//! that literals infer and a wrong argument is a plain mismatch of types.

use builtins_core::WIDTHS;
use builtins_core::syntax::{Param, Passing, TypeBase, TypeExpr};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};

use crate::printer::{Printer, hidden, ident, same_type};

/// The function from `fn` on, and what it needs in the builtin's module.
pub fn function(printer: &Printer) -> (TokenStream, TokenStream) {
    let signature = printer.signature;
    let mut lifter = Lifter::new(printer);
    // The parameters that take vectors come first, because the others' types follow from theirs.
    let mut types = vec![TokenStream::new(); signature.params.len()];
    for passing in [Passing::Lanes, Passing::Whole, Passing::OrScalar, Passing::Scalar] {
        for (index, param) in signature.params.iter().enumerate().filter(|(_, p)| p.passing == passing) {
            types[index] = lifter.param_type(param);
        }
    }
    let result = lifter.result_type();
    let (name, lane, out) = (printer.name(), hidden("lane"), hidden("out"));
    let args = signature.params.iter().zip(&types).map(|(param, ty)| lifter.argument(param, ty, &lane));
    let mut value = quote!(#name::Body::call(#(#args),*));
    if printer.is_mask(signature.result.first()) {
        value =
            quote!(::builtins::__private::write_mask(#value, ::builtins::__private::is_vector::<#result>()));
    }

    let params = Vec::from_iter(signature.params.iter().map(|param| printer.param(param)));
    let (limited, widths) = lifter.width_limits();
    let generics = lifter.generics.iter().map(|generic| printer.at_name(generic));
    let types = types.iter().map(|ty| printer.at_name(ty));
    let limits = limited.iter().map(|width| printer.at_name(&quote!(#width: #name::Widths)));
    let classifies = signature.params.len() == 1 && signature.result.first().is_bool();
    let barrier = quote!(::builtins::__private::keep_in_register::<#result>(#classifies););
    let function = quote! {
        fn #name<#(#generics),*>(#(#params: #types),*) -> #result where #(#limits,)* {
            #[allow(unused_imports)]
            use ::builtins::__private::NoOwnLoops as _;
            #barrier
            if let ::core::option::Option::Some(#out) = #name::Body::own_lane_loop((#(#params,)*)) {
                return #out;
            }
            let mut #out = <#result as ::core::default::Default>::default();
            let mut #lane = 0;
            while #lane < ::builtins::__private::computed_lanes::<#result>() {
                ::builtins::__private::set_lane(&mut #out, #lane, #value);
                #lane += 1;
            }
            #out
        }
    };
    (function, widths)
}

struct Lifter<'a> {
    printer: &'a Printer<'a>,
    generics: Vec<TokenStream>,
    /// The type parameter that the caller names, with lanes, as the first generic.
    chosen: Option<usize>,
    /// The type whose width every lane-wise parameter has.
    leader: Option<Ident>,
    /// The types given so far to parameters, which later ones of their kind share.
    known: Vec<(Passing, TypeExpr, TokenStream)>,
}

impl<'a> Lifter<'a> {
    fn new(printer: &'a Printer<'a>) -> Self {
        let signature = printer.signature;
        let has_lanes = signature.params.iter().any(|param| param.passing == Passing::Lanes);
        let chosen = signature.chosen_result().filter(|_| has_lanes);
        let mut lifter = Lifter { printer, generics: Vec::new(), chosen, leader: None, known: Vec::new() };
        if let Some(index) = chosen {
            let (name, bound) = (printer.type_param(index), printer.bound(index));
            lifter.generics.push(quote!(#name: ::builtins::shape::Value<Scalar: #bound>));
            lifter.leader = Some(name);
        }
        let result = signature.chosen_result();
        let others = (0..signature.type_params.len()).filter(|&index| Some(index) != result);
        for index in result.filter(|_| !has_lanes).into_iter().chain(others) {
            if !lifter.is_anonymous(index) {
                lifter.generics.push(printer.declaration(index));
            }
        }
        if let Some(length) = lifter.array_length() {
            lifter.generics.push(quote!(const #length: ::core::primitive::usize));
        }
        if let Some(lane) = lifter.mask_lane()
            && signature.params.iter().any(|param| param.ty().is_bool())
        {
            let mask = printer.fresh("M");
            lifter.generics.push(quote!(#mask: ::builtins::shape::MaskOf<#lane>));
        }
        lifter
    }

    /// Whether a type parameter can go unnamed, so that `convert::<Int4>(v)` names the result alone.
    fn is_anonymous(&self, index: usize) -> bool {
        let params = &self.printer.signature.params;
        let mut uses = params.iter().filter(|param| param.ty().base == TypeBase::Param(index));
        let once = uses.next().is_some_and(|param| param.passing == Passing::Lanes) && uses.next().is_none();
        self.chosen.is_some() && once && !params.iter().any(|param| self.printer.is_mask(param.ty()))
    }

    fn array_length(&self) -> Option<Ident> {
        self.printer.signature.array_length.as_ref().map(|length| ident(&length.text, Span::call_site()))
    }

    fn mask_lane(&self) -> Option<TokenStream> {
        self.printer.mask_lane(|ty| self.lane_type(ty))
    }

    /// The type of one lane, as callers pass it.
    fn lane_type(&self, ty: &TypeExpr) -> TokenStream {
        match ty.base {
            _ if self.printer.is_mask(ty) => self.printer.fresh("M").into_token_stream(),
            TypeBase::Param(index) if self.chosen == Some(index) => {
                let name = self.printer.type_param(index);
                let scalar = quote!(<#name as ::builtins::shape::Value>::Scalar);
                let Some(projection) = ty.projection else { return scalar };
                let owner = crate::printer::bound(projection.owner(), Span::call_site());
                let projection = Ident::new(projection.name(), Span::call_site());
                quote!(<#scalar as #owner>::#projection)
            }
            _ => self.printer.ty(ty),
        }
    }

    fn width(&self) -> TokenStream {
        let leader = &self.leader;
        quote!(<#leader as ::builtins::shape::Value>::Width)
    }

    fn known(&self, passing: Passing, ty: &TypeExpr) -> Option<TokenStream> {
        let found = self.known.iter().find(|(kind, known, _)| *kind == passing && same_type(known, ty));
        found.map(|(.., printed)| printed.clone())
    }

    /// Adds a generic type, named `V`, `V2` and so on.
    fn generic(&mut self, stem: &str, passing: Passing, bound: TokenStream) -> Ident {
        let name = match self.known.iter().filter(|(kind, ..)| *kind == passing).count() {
            0 => self.printer.fresh(stem),
            earlier => self.printer.fresh(&format!("{stem}{}x", earlier + 1)),
        };
        self.generics.push(quote!(#name: #bound));
        name
    }

    fn param_type(&mut self, param: &Param) -> TokenStream {
        if let Some(known) = self.known(param.passing, param.ty()) {
            return known;
        }
        let (lane, width, shape) = (self.lane_type(param.ty()), self.width(), quote!(::builtins::shape));
        let printed = match (param.passing, param.ty().as_param()) {
            (Passing::Scalar, _) => lane,
            (Passing::OrScalar, _) => {
                self.generic("S", param.passing, quote!(#shape::OrScalar<#lane, #width>)).into_token_stream()
            }
            (Passing::Whole, _) => {
                let length = self.array_length();
                let bound = quote!(#shape::Lanes<#lane, Width = #shape::Count<#length>>);
                self.generic("A", param.passing, bound).into_token_stream()
            }
            (Passing::Lanes, _) if self.leader.is_none() => {
                let leader = self.generic("V", param.passing, quote!(#shape::Lanes<#lane>));
                self.leader.insert(leader).to_token_stream()
            }
            (Passing::Lanes, Some(index)) if self.is_anonymous(index) => {
                let bound = self.printer.bound(index);
                quote!(impl #shape::Value<Scalar: #bound, Width = #width>)
            }
            (Passing::Lanes, generic) if generic.is_some() || self.printer.is_mask(param.ty()) => self
                .generic("V", param.passing, quote!(#shape::Lanes<#lane, Width = #width>))
                .into_token_stream(),
            (Passing::Lanes, _) => {
                let leader = &self.leader;
                quote!(#shape::Like<#leader, #lane>)
            }
        };
        self.known.push((param.passing, *param.ty(), printed.clone()));
        printed
    }

    fn result_type(&self) -> TokenStream {
        let result = self.printer.signature.result.first();
        let mask = self.mask_lane().filter(|_| result.is_bool());
        match (&self.leader, mask) {
            (None, Some(_)) => quote!(::core::primitive::i32),
            (None, None) => self.lane_type(result),
            (Some(leader), Some(mask)) => quote!(::builtins::shape::Mask<#leader, #mask>),
            (Some(leader), None) if self.chosen.is_some() => quote!(#leader),
            (Some(leader), None) => self.known(Passing::Lanes, result).unwrap_or_else(|| {
                let lane = self.lane_type(result);
                quote!(::builtins::shape::Like<#leader, #lane>)
            }),
        }
    }

    /// What the body gets for a parameter of type `ty`, in one lane.
    fn argument(&self, param: &Param, ty: &TokenStream, lane: &Ident) -> TokenStream {
        let (name, runtime) = (self.printer.param(param), quote!(::builtins::__private));
        let value = match param.passing {
            Passing::Scalar => quote!(#name),
            Passing::Lanes => quote!(#runtime::lane(&#name, #lane)),
            Passing::OrScalar => quote!(#runtime::lane_or_scalar(&#name, #lane)),
            Passing::Whole => quote!(#runtime::all_lanes(&#name)),
        };
        if !self.printer.is_mask(param.ty()) {
            return value;
        }
        let mask = hidden("mask");
        let read = |value| quote!(#runtime::read_mask(#value, #runtime::is_vector::<#ty>()));
        if param.passing == Passing::Whole {
            let read = read(quote!(#mask));
            quote!(#runtime::map(#value, |#mask| #read))
        } else {
            read(value)
        }
    }

    /// For `widths(...)`: the types that it limits, and a trait that only those widths have.
    fn width_limits(&self) -> (Vec<TokenStream>, TokenStream) {
        let signature = self.printer.signature;
        if signature.widths == WIDTHS {
            return Default::default();
        }
        let arrays = self.array_length().map(|length| quote!(::builtins::shape::Count<#length>));
        let limited = self.leader.as_ref().map(|_| self.width()).into_iter().chain(arrays).collect();
        let listed: Vec<String> = signature.widths.iter().map(u8::to_string).collect();
        let message = format!("`{}` does not have this width: `{{Self}}`", signature.name.text);
        let note = format!("its widths are {}", listed.join(", "));
        let widths = signature.widths.iter().map(|&width| Literal::u8_unsuffixed(width));
        let declaration = quote! {
            #[doc(hidden)]
            #[diagnostic::on_unimplemented(message = #message, note = #note)]
            pub trait Widths {}
            #(#[diagnostic::do_not_recommend] impl Widths for ::builtins::shape::Count<#widths> {})*
        };
        (limited, declaration)
    }
}
