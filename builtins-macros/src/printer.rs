//! Names and types, as the three parts of an expansion print them.

use builtins_core::Scalar;
use builtins_core::parse::Spans;
use builtins_core::syntax::{Bound, Param, Signature, TypeBase, TypeExpr};
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

/// The identifier, raw so that it may be a keyword of any edition.
pub fn ident(text: &str, span: Span) -> Ident {
    match text {
        "_" | "self" | "Self" | "super" | "crate" => Ident::new(text, span),
        _ => Ident::new_raw(text, span),
    }
}

/// A variable of the expansion's own, which no name of the user's can meet.
pub fn hidden(text: &str) -> Ident {
    Ident::new(text, Span::mixed_site())
}

/// The runtime's `Context`, which a body hands on to those that it calls.
pub fn context() -> Ident {
    hidden("__context")
}

/// A scalar type, by a path that holds in any scope.
pub fn scalar(scalar: Scalar, span: Span) -> TokenStream {
    let name = Ident::new(scalar.rust_name(), span);
    match scalar {
        Scalar::F16 | Scalar::BF16 => quote_spanned!(span=> ::builtins::#name),
        _ => quote_spanned!(span=> ::core::primitive::#name),
    }
}

/// A bound's trait, by a path that holds in any scope.
pub fn bound(bound: Bound, span: Span) -> TokenStream {
    let name = Ident::new(bound.name(), span);
    quote_spanned!(span=> ::builtins::#name)
}

/// Prints the parts of a signature for the lifted function and the slice forms. None of it depends
/// on the user's imports, so a mistake is reported once, in the body.
pub struct Printer<'a> {
    pub signature: &'a Signature,
    pub spans: &'a Spans,
    /// Whether its callers share one copy of it.
    pub is_shared: bool,
}

impl Printer<'_> {
    pub fn name(&self) -> Ident {
        ident(&self.signature.name.text, self.spans.tokens(self.signature.name.span).0)
    }

    /// The method of `Body` that holds the body. Other definitions use `call`.
    pub fn inlined_body(&self) -> Ident {
        Ident::new(if self.is_shared { "inlined" } else { "call" }, Span::call_site())
    }

    /// Moves `tokens` to the definition's name, which rustc then shows as the source of a bound.
    pub fn at_name(&self, tokens: &TokenStream) -> TokenStream {
        let span = self.name().span();
        let moved = |mut token: TokenTree| {
            if let TokenTree::Group(group) = &token {
                token = Group::new(group.delimiter(), self.at_name(&group.stream())).into();
            }
            token.set_span(span);
            token
        };
        tokens.clone().into_iter().map(moved).collect()
    }

    pub fn param(&self, param: &Param) -> Ident {
        ident(&param.name.text, Span::call_site())
    }

    pub fn type_param(&self, index: usize) -> Ident {
        ident(&self.signature.type_params[index].name.text, Span::call_site())
    }

    /// `T: Float`.
    pub fn declaration(&self, index: usize) -> TokenStream {
        let (name, bound) = (self.type_param(index), self.bound(index));
        quote!(#name: #bound)
    }

    pub fn bound(&self, index: usize) -> TokenStream {
        bound(self.signature.type_params[index].bound, Span::call_site())
    }

    pub fn ty(&self, ty: &TypeExpr) -> TokenStream {
        let base = match ty.base {
            TypeBase::Concrete(concrete) => return scalar(concrete, Span::call_site()),
            TypeBase::Param(index) => self.type_param(index),
        };
        let Some(projection) = ty.projection else { return quote!(#base) };
        let projection = Ident::new(projection.name(), Span::call_site());
        quote!(#base::#projection)
    }

    /// Whether callers pass or get an integer mask for this `bool`.
    pub fn is_mask(&self, ty: &TypeExpr) -> bool {
        ty.is_bool() && self.signature.mask_source().is_some()
    }

    /// The signed integer in a lane of this signature's masks, given how to print a type.
    pub fn mask_lane(&self, print: impl Fn(&TypeExpr) -> TokenStream) -> Option<TokenStream> {
        let source = self.signature.mask_source()?.ty();
        let may_be_bool = |index: usize| self.signature.type_params[index].bound == Bound::Scalar;
        let printed = print(source);
        Some(match source.base {
            TypeBase::Concrete(concrete) => scalar(concrete.signed(), Span::call_site()),
            TypeBase::Param(index) if may_be_bool(index) => quote!(::builtins::__private::MaskLane<#printed>),
            TypeBase::Param(_) => quote!(<#printed as ::builtins::Number>::Signed),
        })
    }

    /// A name for a type parameter of ours. Types have no hygiene, so it avoids the user's names.
    pub fn fresh(&self, stem: &str) -> Ident {
        let Signature { name, type_params, array_length, .. } = self.signature;
        let taken = || type_params.iter().map(|param| &param.name).chain(array_length).chain([name]);
        let mut text = stem.to_owned();
        while taken().any(|name| name.text == text) {
            text.push('0');
        }
        Ident::new(&text, Span::call_site())
    }
}

/// Whether two types are written alike.
pub fn same_type(a: &TypeExpr, b: &TypeExpr) -> bool {
    (a.base, a.projection) == (b.base, b.projection)
}
