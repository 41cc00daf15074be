//! The scalar body as a function, with the user's spans and names.

use builtins_core::syntax::{
    self, Body, Bound, Expr, ItemId, Length, LocalId, LocalKind, Name, Shape, TypeBase, TypeExpr,
};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use crate::printer::{self, Printer, context, hidden, ident};

/// `fn call`, and what it may need: the two halves of a body that branches on the kind of a type, and a
/// shared helper's copy.
pub fn functions(printer: &Printer, definition: &syntax::Definition) -> TokenStream {
    let (body, signature, name) = (&definition.body, printer.signature, printer.inlined_body());
    let printer = BodyPrinter { printer, body };
    let split =
        body.branch_on_kind().filter(|&(param, ..)| signature.type_params[param].bound == Bound::Number);
    let (value, halves) = match split {
        None => (printer.block(&body.value), TokenStream::new()),
        Some((param, float, int)) => printer.split(param, float, int),
    };
    let mapped = crate::exact::early_returns(printer.printer, &definition.substitutes, &printer.args());
    let call = printer.method(&name.to_string(), None, quote!(#mapped #value));
    let allow_unused = split.map(|_| quote!(#[allow(unused_mut)]));
    let shared = definition.is_shared.then(|| printer.shared());
    quote!(#allow_unused #call #halves #shared)
}

pub struct BodyPrinter<'a> {
    pub printer: &'a Printer<'a>,
    pub body: &'a Body,
}

impl BodyPrinter<'_> {
    /// A method of `Body` that gives `value`.
    fn method(&self, name: &str, narrowed: Option<(usize, Bound)>, value: TokenStream) -> TokenStream {
        let (head, context) = (self.head(name, quote!(self,), narrowed), context());
        // Forced inlining is what lets loops vectorise, but it multiplies a debug build's work.
        quote! {
            #[doc(hidden)]
            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            #head {
                let #context = self.0;
                #value
            }
        }
    }

    /// A `call` that goes out of line. The caller's context stays behind, where it is a constant.
    fn shared(&self) -> TokenStream {
        let (name, inlined, args) = (self.printer.name(), self.printer.inlined_body(), self.args());
        let (call, head) = (
            self.method("call", None, quote!(Self::shared(#(#args),*))),
            self.head("shared", quote!(), None),
        );
        quote! {
            #[allow(unused_mut)]
            #call

            #[doc(hidden)]
            #[inline(never)]
            #[allow(unused_mut)]
            #head {
                #name::Body(::builtins::__private::Context::PLAIN).#inlined(#(#args),*)
            }
        }
    }

    fn args(&self) -> Vec<Ident> {
        Vec::from_iter((0..self.printer.signature.params.len()).map(|local| self.local(local)))
    }

    /// The definition's signature, with one type parameter's bound perhaps narrowed.
    fn head(&self, name: &str, receiver: TokenStream, narrowed: Option<(usize, Bound)>) -> TokenStream {
        let signature = self.printer.signature;
        let type_params = signature.type_params.iter().enumerate().map(|(index, param)| {
            let name = self.ident(&param.name);
            let bound = match narrowed {
                Some((narrowed, bound)) if narrowed == index => printer::bound(bound, Span::call_site()),
                _ => Ident::new(param.bound.name(), self.first(param.bound_span)).into_token_stream(),
            };
            quote!(#name: #bound)
        });
        let length = signature.array_length.as_ref().map(|length| self.ident(length));
        let params = signature.params.iter().enumerate().map(|(local, param)| {
            let (binding, shape) = (self.binding(local), self.shape(&param.shape));
            quote_spanned!(self.first(param.ty().span)=> #binding: #shape)
        });
        let length = length.iter();
        // A wrong call then points at the definition's name.
        let name = Ident::new(name, self.first(signature.name.span));
        let result = self.shape(&signature.result);
        let head = quote_spanned!(name.span()=> pub fn #name);
        quote!(#head<#(#type_params,)* #(const #length: ::core::primitive::usize)*>(#receiver #(#params),*) -> #result)
    }

    /// For `if T::IS_FLOAT { float } else { int }`: the choice, and a function for each side.
    fn split(&self, param: usize, float: &Expr, int: &Expr) -> (TokenStream, TokenStream) {
        let signature = self.printer.signature;
        let same = |_: &TypeExpr, value| quote!(::builtins::__private::same(#value));
        let call = |name: TokenStream, view: TokenStream| {
            let type_args = (0..signature.type_params.len()).map(|index| {
                let name = self.printer.type_param(index);
                if index == param { quote!(::builtins::__private::#view<#name>) } else { quote!(#name) }
            });
            let length = signature.array_length.iter().map(|length| self.ident(length));
            let args =
                signature.params.iter().enumerate().map(|(local, param)| {
                    renamed(&param.shape, self.local(local).into_token_stream(), &same)
                });
            renamed(&signature.result, quote!(self.#name::<#(#type_args,)* #(#length)*>(#(#args),*)), &same)
        };
        let (on_float, on_int) =
            (call(quote!(on_float), quote!(AsFloat)), call(quote!(on_int), quote!(AsInt)));
        let float = self.method("on_float", Some((param, Bound::Float)), self.block(float));
        let int = self.method("on_int", Some((param, Bound::Int)), self.block(int));
        let param = self.printer.type_param(param);
        let allow = quote!(#[allow(unused_variables, unused_mut)]);
        (quote!(if #param::IS_FLOAT { #on_float } else { #on_int }), quote!(#allow #float #allow #int))
    }

    pub fn first(&self, span: syntax::Span) -> Span {
        self.printer.spans.tokens(span).0
    }

    pub fn ident(&self, name: &Name) -> Ident {
        ident(&name.text, self.first(name.span))
    }

    pub fn local(&self, local: LocalId) -> Ident {
        let syntax::Local { name, kind, .. } = &self.body.locals[local];
        // A `const` within the body is printed as a `let`, where its name could be taken for a pattern.
        match kind == &LocalKind::Hidden
            || kind == &LocalKind::Constant && name.text.starts_with(char::is_uppercase)
        {
            true => {
                Ident::new(&format!("_local{local}"), Span::mixed_site().located_at(self.first(name.span)))
            }
            false => self.ident(name),
        }
    }

    pub fn binding(&self, local: LocalId) -> TokenStream {
        let name = self.local(local);
        if self.body.locals[local].kind == LocalKind::Mutable {
            quote_spanned!(name.span()=> mut #name)
        } else {
            quote!(#name)
        }
    }

    /// The type as the user wrote it, so that it needs, and uses, the user's imports.
    pub fn ty(&self, ty: &TypeExpr) -> TokenStream {
        let (first, last) = self.printer.spans.tokens(ty.span);
        let base = match ty.base {
            TypeBase::Concrete(scalar) => Ident::new(scalar.rust_name(), first),
            TypeBase::Param(index) => ident(&self.printer.signature.type_params[index].name.text, first),
        };
        let projection = ty.projection.iter().map(|projection| Ident::new(projection.name(), last));
        quote_spanned!(first=> #base #(::#projection)*)
    }

    pub fn shape(&self, shape: &Shape) -> TokenStream {
        let span = self.first(shape.first().span);
        match shape {
            Shape::Scalar(ty) => self.ty(ty),
            Shape::Array(element, length) => {
                let (element, length) = (self.shape(element), self.length(*length));
                quote_spanned!(span=> [#element; #length])
            }
            Shape::Tuple(parts) => {
                let parts = parts.iter().map(|part| self.shape(part));
                quote_spanned!(span=> (#(#parts,)*))
            }
        }
    }

    pub fn length(&self, length: Length) -> TokenStream {
        match length {
            Length::Fixed(length) => Literal::usize_unsuffixed(length).into_token_stream(),
            Length::Generic => {
                self.printer.signature.array_length.as_ref().map(|it| self.ident(it)).into_token_stream()
            }
            Length::Item(item) => self.item(item),
            Length::Unchecked => quote!(_),
        }
    }

    /// The path as the user wrote it, which rustc resolves.
    pub fn item(&self, item: ItemId) -> TokenStream {
        let path = &self.body.items[item];
        let (root, segments) =
            (path.is_absolute.then(|| quote!(::)), path.segments.iter().map(|it| self.ident(it)));
        quote_spanned!(self.first(path.span)=> #root #(#segments)::*)
    }
}

/// `value`, under another name for its type.
pub fn renamed(
    shape: &Shape,
    value: TokenStream,
    name: &dyn Fn(&TypeExpr, TokenStream) -> TokenStream,
) -> TokenStream {
    match shape {
        Shape::Scalar(ty) => name(ty, value),
        Shape::Array(shape, _) => {
            let element = hidden("element");
            let renamed = renamed(shape, quote!(#element), name);
            quote!(::builtins::__private::map(#value, #[inline(always)] |#element| #renamed))
        }
        Shape::Tuple(shapes) => {
            let parts = Vec::from_iter((0..shapes.len()).map(|at| hidden(&format!("part{at}"))));
            let renamed = shapes.iter().zip(&parts).map(|(shape, part)| renamed(shape, quote!(#part), name));
            quote!({ let (#(#parts,)*) = #value; (#(#renamed,)*) })
        }
    }
}
