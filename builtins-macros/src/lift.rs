//! The function that callers see: the scalar body, run over the lanes of scalars and vectors.
//!
//! One generic type sets the width. A further one is added only where a caller has a choice, so
//! that literals infer and a wrong argument is a plain mismatch of types.

use builtins_core::syntax::{Length, Param, Passing, Shape, TypeBase, TypeExpr};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};

use crate::limits::limits_widths;
use crate::printer::{Printer, context, hidden, ident, same_type};

/// The function from `fn` on.
pub fn function(printer: &Printer) -> TokenStream {
    let (signature, runtime) = (printer.signature, quote!(::builtins::__private));
    let mut lifter = Lifter::new(printer);
    // The parameters that take vectors come first, because the others' types follow from theirs.
    let mut types = vec![TokenStream::new(); signature.params.len()];
    for passing in [Passing::Lanes, Passing::Whole, Passing::OrScalar, Passing::Scalar] {
        for (index, param) in signature.params.iter().enumerate() {
            if lifter.passing(param) == passing {
                types[index] = lifter.param_type(param);
            }
        }
    }
    let results = Vec::from_iter(signature.result.parts().iter().map(|part| lifter.result_type(part)));
    let (first, result) =
        (&results[0], if results.len() == 1 { results[0].clone() } else { quote!((#(#results),*)) });
    // A type with as many lanes as the body is run for.
    let lanes = if signature.result.has_array() { quote!(::core::primitive::bool) } else { first.clone() };
    let has_vectors =
        if signature.has_arrays() { quote!(true) } else { quote!(#runtime::is_vector::<#lanes>()) };

    let (name, lane, out, context) = (printer.name(), hidden("lane"), hidden("out"), context());
    let args = signature.params.iter().zip(&types).map(|(param, ty)| lifter.argument(param, ty, &lane));
    let inlined = printer.inlined_body();
    let value = quote!(#name::Body(#context).#inlined(#(#args),*));
    let [store, store_by_reference] =
        [quote!(#out), quote!((*#out))].map(|out| stores(printer, &results, &value, &out, &lane));

    let params = Vec::from_iter(signature.params.iter().map(|param| printer.param(param)));
    let generics = lifter.generics.iter().map(|generic| printer.at_name(generic));
    let types = types.iter().map(|ty| printer.at_name(ty));
    let limits = lifter.limits().into_iter().map(|limit| printer.at_name(&limit));
    let classifies = signature.params.len() == 1 && signature.result.first().is_bool();
    quote! {
        fn #name<#(#generics),*>(#(#params: #types),*) -> #result where #(#limits,)* {
            #[allow(unused_imports)]
            use #runtime::NoOwnLoops as _;
            #runtime::keep_in_register::<#first>(#classifies);
            if let ::core::option::Option::Some(#out) = #name::Body::own_lane_loop((#(#params,)*)) {
                return #out;
            }
            if #name::Body::HAS_RARE_PATH && #has_vectors {
                return #runtime::lanes_around_rare_paths::<#lanes, #result>(
                    #[inline(always)] move |#context, #lane, #out| { #store_by_reference }
                );
            }
            let mut #out = <#result as ::core::default::Default>::default();
            let (#context, mut #lane) = (#runtime::Context::PLAIN, 0);
            while #lane < #runtime::computed_lanes::<#lanes>() {
                #store
                #lane += 1;
            }
            #out
        }
    }
}

/// Statements that put one lane's `value` in `out`, whose parts have these types.
fn stores(
    printer: &Printer,
    types: &[TokenStream],
    value: &TokenStream,
    out: &TokenStream,
    lane: &Ident,
) -> TokenStream {
    let runtime = quote!(::builtins::__private);
    let store = |shape: &Shape, ty: &TokenStream, place: TokenStream, mut value: TokenStream| {
        if printer.is_mask(shape.first()) {
            value = each_lane(
                shape,
                value,
                |truth| quote!(#runtime::write_mask(#truth, #runtime::is_vector::<#ty>())),
            );
        }
        match shape {
            Shape::Array(..) => quote!(#place = #runtime::from_lanes(#value);),
            _ => quote!(#runtime::set_lane(&mut #place, #lane, #value);),
        }
    };
    let Shape::Tuple(parts) = &printer.signature.result else {
        return store(&printer.signature.result, &types[0], out.clone(), value.clone());
    };
    let results = hidden("results");
    let stores = parts.iter().zip(types).enumerate().map(|(at, (shape, ty))| {
        let field = Literal::usize_unsuffixed(at);
        store(shape, ty, quote!(#out.#field), quote!(#results.#field))
    });
    quote!(let #results = #value; #(#stores)*)
}

/// `change` of a scalar, or of each element of an array.
fn each_lane(shape: &Shape, value: TokenStream, change: impl Fn(TokenStream) -> TokenStream) -> TokenStream {
    let Shape::Array(..) = shape else { return change(value) };
    let element = hidden("element");
    let changed = change(quote!(#element));
    quote!(::builtins::__private::map(#value, |#element| #changed))
}

fn length_of(shape: &Shape) -> Option<Length> {
    if let Shape::Array(_, length) = shape { Some(*length) } else { None }
}

struct Lifter<'a> {
    printer: &'a Printer<'a>,
    generics: Vec<TokenStream>,
    /// The type parameter that the caller names, with lanes, as the first generic.
    chosen: Option<usize>,
    /// The type whose width every lane-wise parameter has.
    leader: Option<Ident>,
    /// The types given so far to parameters, which later ones of their kind share.
    known: Vec<(Passing, &'a Shape, TokenStream)>,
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
        let is_limited = index == 0 && self.printer.signature.exported_types.is_some();
        self.chosen.is_some()
            && once
            && !is_limited
            && !params.iter().any(|param| self.printer.is_mask(param.ty()))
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

    /// The width of an array, as a type.
    fn count(&self, length: Length) -> TokenStream {
        let lanes = match length {
            Length::Fixed(lanes) => Literal::usize_unsuffixed(lanes).into_token_stream(),
            _ => self.array_length().into_token_stream(),
        };
        quote!(::builtins::shape::Count<#lanes>)
    }

    /// A result that is a vector already leaves no room for lanes.
    fn passing(&self, param: &Param) -> Passing {
        let is_scalar = param.passing != Passing::Whole && self.printer.signature.result.has_array();
        if is_scalar { Passing::Scalar } else { param.passing }
    }

    fn known(&self, passing: Passing, shape: &Shape) -> Option<TokenStream> {
        let is_alike =
            |known: &Shape| same_type(known.first(), shape.first()) && length_of(known) == length_of(shape);
        let found = self.known.iter().find(|(kind, known, _)| *kind == passing && is_alike(known));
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

    fn param_type(&mut self, param: &'a Param) -> TokenStream {
        let passing = self.passing(param);
        if let Some(known) = self.known(passing, &param.shape) {
            return known;
        }
        let (lane, width, shape) = (self.lane_type(param.ty()), self.width(), quote!(::builtins::shape));
        let printed = match (passing, param.ty().as_param()) {
            (Passing::Scalar, _) => lane,
            (Passing::OrScalar, _) => {
                self.generic("S", passing, quote!(#shape::OrScalar<#lane, #width>)).into_token_stream()
            }
            (Passing::Whole, _) => {
                let count = length_of(&param.shape).map(|length| self.count(length));
                self.generic("A", passing, quote!(#shape::Lanes<#lane, Width = #count>)).into_token_stream()
            }
            (Passing::Lanes, _) if self.leader.is_none() => {
                let leader = self.generic("V", passing, quote!(#shape::Lanes<#lane>));
                self.leader.insert(leader).to_token_stream()
            }
            (Passing::Lanes, Some(index)) if self.is_anonymous(index) => {
                let bound = self.printer.bound(index);
                quote!(impl #shape::Value<Scalar: #bound, Width = #width>)
            }
            (Passing::Lanes, generic) if generic.is_some() || self.printer.is_mask(param.ty()) => {
                self.generic("V", passing, quote!(#shape::Lanes<#lane, Width = #width>)).into_token_stream()
            }
            (Passing::Lanes, _) => {
                let leader = &self.leader;
                quote!(#shape::Like<#leader, #lane>)
            }
        };
        self.known.push((passing, &param.shape, printed.clone()));
        printed
    }

    /// The type of one result.
    fn result_type(&self, result: &Shape) -> TokenStream {
        let (lane, shape) = (self.lane_type(result.first()), quote!(::builtins::shape));
        let mask = self.mask_lane().filter(|_| result.first().is_bool());
        if let Some(count) = length_of(result).map(|length| self.count(length)) {
            let width = quote!(<#count as #shape::Width>);
            return match mask {
                Some(mask) => quote!(#width::Of<#width::Truth<#mask>>),
                None => self.known(Passing::Whole, result).unwrap_or_else(|| quote!(#width::Of<#lane>)),
            };
        }
        match (&self.leader, mask) {
            (None, Some(_)) => quote!(::core::primitive::i32),
            (None, None) => lane,
            (Some(leader), Some(mask)) => quote!(#shape::Mask<#leader, #mask>),
            (Some(leader), None) if self.chosen.is_some() => quote!(#leader),
            (Some(leader), None) => {
                self.known(Passing::Lanes, result).unwrap_or_else(|| quote!(#shape::Like<#leader, #lane>))
            }
        }
    }

    /// What the body gets for a parameter of type `ty`, in one lane.
    fn argument(&self, param: &Param, ty: &TokenStream, lane: &Ident) -> TokenStream {
        let (name, runtime) = (self.printer.param(param), quote!(::builtins::__private));
        let value = match self.passing(param) {
            Passing::Scalar => quote!(#name),
            Passing::Lanes => quote!(#runtime::lane(&#name, #lane)),
            Passing::OrScalar => quote!(#runtime::lane_or_scalar(&#name, #lane)),
            Passing::Whole => quote!(#runtime::all_lanes(&#name)),
        };
        if !self.printer.is_mask(param.ty()) {
            return value;
        }
        each_lane(
            &param.shape,
            value,
            |mask| quote!(#runtime::read_mask(#mask, #runtime::is_vector::<#ty>())),
        )
    }

    /// The `where` clauses.
    fn limits(&self) -> Vec<TokenStream> {
        let (signature, name, mut limits) = (self.printer.signature, self.printer.name(), Vec::new());
        let count = self.array_length().map(|_| self.count(Length::Generic));
        let is_new_vector = |result: &Shape| {
            result.has_generic_length()
                && (self.printer.is_mask(result.first()) || self.known(Passing::Whole, result).is_none())
        };
        if signature.result.parts().iter().any(is_new_vector) {
            limits.push(quote!(#count: ::builtins::shape::Width));
        }
        if limits_widths(signature) {
            let widths = self.leader.as_ref().map(|_| self.width()).into_iter().chain(count);
            limits.extend(widths.map(|width| quote!(#width: #name::Widths)));
        }
        if signature.exported_types.is_some() {
            let first = self.lane_type(&TypeExpr {
                base: TypeBase::Param(0),
                projection: None,
                span: signature.name.span,
            });
            limits.push(quote!(#first: #name::Types));
        }
        limits
    }
}
