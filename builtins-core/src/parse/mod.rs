//! The one parser: from the tokens of a `#[builtin]` function to its syntax tree.

mod attributes;
mod calls;
#[cfg(feature = "library")]
mod constant;
mod defaults;
mod expr;
mod loops;
mod mappings;
mod matching;
mod paths;
mod refusals;
mod signature;
mod stmt;
mod types;
mod variables;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

use crate::limits;
use crate::syntax::{Definition, Family, ItemPath, Name, Signature, Span, Substitute};
pub use calls::METHODS;
#[cfg(feature = "library")]
pub(crate) use constant::constant;
use mappings::Mappings;

/// The tokens behind each [`Span`] of a definition.
#[derive(Default)]
pub struct Spans(Vec<(proc_macro2::Span, proc_macro2::Span)>);

impl Spans {
    /// The first and last token of `span`.
    pub fn tokens(&self, span: Span) -> (proc_macro2::Span, proc_macro2::Span) {
        self.0[span.0 as usize]
    }

    fn between(&mut self, first: proc_macro2::Span, last: proc_macro2::Span) -> Span {
        self.0.push((first, last));
        Span(self.0.len() as u32 - 1)
    }

    fn token(&mut self, token: proc_macro2::Span) -> Span {
        self.between(token, token)
    }

    fn of(&mut self, node: &impl ToTokens) -> Span {
        let mut tokens = node.to_token_stream().into_iter().map(|token| token.span());
        let first = tokens.next().unwrap_or_else(proc_macro2::Span::call_site);
        self.between(first, tokens.last().unwrap_or(first))
    }

    fn join(&mut self, first: Span, last: Span) -> Span {
        self.between(self.tokens(first).0, self.tokens(last).1)
    }

    fn name(&mut self, ident: &syn::Ident) -> Name {
        Name { text: syn::ext::IdentExt::unraw(ident).to_string(), span: self.token(ident.span()) }
    }
}

/// A mistake in a definition.
#[derive(Clone, Debug)]
pub struct Error {
    /// What to underline.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
}

impl Error {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Error {
        Error { span, message: message.into(), hint: None }
    }

    pub(crate) fn hint(self, hint: impl Into<Option<String>>) -> Error {
        Error { hint: hint.into(), ..self }
    }

    pub(crate) fn help(self, hint: &str) -> Error {
        self.hint(hint.to_owned())
    }
}

/// A definition with mistakes.
#[derive(Debug)]
pub struct Rejected {
    /// At least one.
    pub errors: Vec<Error>,
    /// Its name, if it is a function at all.
    pub name: Option<Name>,
    /// Its signature, if that much was sound, so that its callers need not fail too.
    pub signature: Option<Box<Signature>>,
}

/// Parses `#[builtin(options)] item`.
pub fn definition(
    options: TokenStream,
    item: TokenStream,
    spans: &mut Spans,
) -> Result<Definition, Rejected> {
    let mut parser = Parser::new(spans);
    let function = match parser.function(&options, item.clone()) {
        Ok(function) => function,
        Err(error) => return Err(parser.reject(Some(error), item, None)),
    };
    let exported = matches!(function.vis, syn::Visibility::Public(_));
    let Some(mut signature) = parser.signature(&function.sig, exported) else {
        return Err(parser.reject(None, item, None));
    };
    parser.options(options, &mut signature);
    let (docs, Mappings { mappings, substitutes }) = parser.attributes(&function.attrs, &signature);
    let mut body = stmt::body(&mut parser, &signature, &function, item.clone());
    body.callees.extend(substitutes.iter().flat_map(Substitute::helpers).cloned());
    if !parser.errors.is_empty() {
        return Err(parser.reject(None, item, Some(signature)));
    }
    let is_shared = function.attrs.iter().any(attributes::is_inline_never);
    Ok(Definition { signature, exported, is_shared, docs, mappings, substitutes, body })
}

/// Parses the options of `family!(options);`.
pub fn family(options: TokenStream, spans: &mut Spans) -> Result<Family, Error> {
    attributes::family(options).map_err(|error| Error::new(spans.token(error.span()), error.to_string()))
}

struct Parser<'a> {
    spans: &'a mut Spans,
    errors: Vec<Error>,
    items: Vec<ItemPath>,
    /// The constants of the body that are in scope, with their values where those can be lengths.
    lengths: Vec<(String, Option<usize>)>,
    /// Whether this is a `const` item, which rustc evaluates on the host by Rust's own rules.
    in_constant: bool,
}

impl Parser<'_> {
    fn new(spans: &mut Spans) -> Parser<'_> {
        Parser { spans, errors: Vec::new(), items: Vec::new(), lengths: Vec::new(), in_constant: false }
    }

    fn reject(mut self, error: Option<Error>, item: TokenStream, signature: Option<Signature>) -> Rejected {
        self.errors.extend(error);
        let is_fn = |token: &TokenTree| matches!(token, TokenTree::Ident(ident) if ident == "fn");
        let name = match item.into_iter().skip_while(|token| !is_fn(token)).nth(1) {
            Some(TokenTree::Ident(name)) => Some(self.spans.name(&name)),
            _ => None,
        };
        Rejected { errors: self.errors, name, signature: signature.map(Box::new) }
    }

    fn function(&mut self, options: &TokenStream, item: TokenStream) -> Result<syn::ItemFn, Error> {
        self.within_limits(options.clone(), limits::DEFINITION_TOKENS)?;
        self.within_limits(item.clone(), limits::DEFINITION_TOKENS)?;
        syn::parse2(item).map_err(|error| {
            self.syntax_error(&error).help("`#[builtin]` goes on a function with a body, in Rust's syntax")
        })
    }

    /// syn recurses, so its input is measured first, without recursion.
    fn within_limits(&mut self, tokens: TokenStream, most: usize) -> Result<(), Error> {
        let (what, hint) = match self.in_constant {
            true => ("constant or entry", "name parts of it with constants of their own"),
            false => ("definition", "move part of it into a helper"),
        };
        let mut open = vec![tokens.into_iter()];
        let mut count = 0;
        while let Some(innermost) = open.last_mut() {
            let Some(token) = innermost.next() else {
                open.pop();
                continue;
            };
            count += 1;
            let (span, problem) = match token {
                _ if count > most => (token.span(), format!("this {what} has more than {most} tokens")),
                TokenTree::Group(group) if open.len() > limits::BRACKET_DEPTH => (
                    group.span_open(),
                    format!("brackets are nested more than {} deep", limits::BRACKET_DEPTH),
                ),
                TokenTree::Group(group) => {
                    open.push(group.stream().into_iter());
                    continue;
                }
                _ => continue,
            };
            return Err(Error::new(self.spans.token(span), problem).help(hint));
        }
        Ok(())
    }

    fn syntax_error(&mut self, error: &syn::Error) -> Error {
        Error::new(self.spans.token(error.span()), error.to_string())
    }

    fn error(&mut self, node: &impl ToTokens, message: impl Into<String>) -> Error {
        Error::new(self.spans.of(node), message)
    }

    /// Keeps the error, so that parsing goes on and finds the rest.
    fn report<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.errors.push(error)).ok()
    }
}

/// The segments of `a` or `a::b`, with no leading `::` and no `<T as Trait>`.
fn plain_segments<'a>(qself: &Option<syn::QSelf>, path: &'a syn::Path) -> Vec<&'a syn::PathSegment> {
    if qself.is_some() || path.leading_colon.is_some() { Vec::new() } else { path.segments.iter().collect() }
}
