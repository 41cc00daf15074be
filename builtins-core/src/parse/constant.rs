//! A `const` or `static` item, as a definition with no parameters.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

use super::signature::plain_signature;
use super::stmt::BodyParser;
use super::types::Generics;
use super::{Error, Parser, Spans};
use crate::limits;
use crate::syntax::{Definition, Expr, ExprKind};

/// Parses `const name: ty = value;`.
pub(crate) fn constant(
    name: &Ident,
    ty: TokenStream,
    value: TokenStream,
    spans: &mut Spans,
) -> Result<Definition, Vec<Error>> {
    let mut parser = Parser { in_constant: true, ..Parser::new(spans) };
    let shape =
        parser.short(ty).and_then(|ty| parser.shape(&ty, Generics::default())).map_err(|it| vec![it])?;
    let mut body = BodyParser::new(&mut parser, Generics::default());
    let value = body.entries(value);
    let body = body.finish(value);
    if !parser.errors.is_empty() {
        return Err(parser.errors);
    }
    let signature = plain_signature(parser.spans.name(name), shape);
    let (docs, mappings, substitutes) = Default::default();
    Ok(Definition { signature, exported: false, is_shared: false, docs, mappings, substitutes, body })
}

impl Parser<'_> {
    fn short<T: syn::parse::Parse>(&mut self, tokens: TokenStream) -> Result<T, Error> {
        self.within_limits(tokens.clone(), limits::CONSTANT_TOKENS)?;
        syn::parse2(tokens).map_err(|error| self.syntax_error(&error))
    }
}

impl BodyParser<'_, '_> {
    /// syn recurses, and a table may be long, so syn gets one entry at a time.
    fn entries(&mut self, tokens: TokenStream) -> Expr {
        let is_comma = |token: &TokenTree| matches!(token, TokenTree::Punct(it) if it.as_char() == ',');
        let parsed = match &Vec::from_iter(tokens.clone())[..] {
            [TokenTree::Group(list)]
                if list.delimiter() == Delimiter::Bracket
                    && list.stream().into_iter().any(|it| is_comma(&it)) =>
            {
                let (span, inner) = (self.parser.spans.token(list.span()), Vec::from_iter(list.stream()));
                let entries = inner.split(is_comma).filter(|entry| !entry.is_empty());
                match entries.clone().count() {
                    1..=limits::TABLE_ENTRIES => self.deeper(
                        || list.span(),
                        |body| {
                            let entries = entries.map(|entry| body.entries(entry.iter().cloned().collect()));
                            Ok(Expr::new(ExprKind::Array(entries.collect()), span))
                        },
                    ),
                    _ => Err(Error::new(span, format!("a table has 1 to {} entries", limits::TABLE_ENTRIES))),
                }
            }
            _ => self.parser.short(tokens).map(|value| self.operand(&value)),
        };
        self.recover(parsed)
    }
}
