//! The options of `#[builtin(...)]`, and the attributes beside it.

use proc_macro2::TokenStream;
use syn::meta::ParseNestedMeta;
use syn::parse::Parser as _;
use syn::punctuated::Punctuated;

use super::signature::rust_scalar;
use super::{Error, Parser};
use crate::suggest::did_you_mean;
use crate::syntax::{Bound, Comparison, InstructionSet, Mapping, Signature};
use crate::{Scalar, WIDTHS};

impl Parser<'_> {
    pub(super) fn options(&mut self, options: TokenStream, signature: &mut Signature) {
        if let Err(error) = syn::meta::parser(|meta| option(&meta, signature)).parse2(options) {
            let error = self.syntax_error(&error);
            self.errors.push(error);
        }
    }

    /// The lines of the doc comment, and the mappings. Other attributes only concern the host.
    pub(super) fn attributes(
        &mut self,
        attrs: &[syn::Attribute],
        sig: &Signature,
    ) -> (Vec<String>, Vec<Mapping>) {
        let (mut docs, mut mappings) = (Vec::new(), Vec::new());
        for attr in attrs {
            let path = attr.path();
            if path.is_ident("native") || path.is_ident("replaces") {
                let parsed = self.mappings(attr, sig);
                mappings.extend(self.report(parsed).into_iter().flatten());
            } else if let Some(text) = doc_text(attr) {
                let unindented = |line: &str| line.strip_prefix(' ').unwrap_or(line).trim_end().to_owned();
                docs.extend(text.split('\n').map(unindented));
            }
        }
        (docs, mappings)
    }

    fn mappings(&mut self, attr: &syn::Attribute, signature: &Signature) -> Result<Vec<Mapping>, Error> {
        let params = &signature.type_params;
        let mut types: Vec<Vec<Scalar>> = params.iter().map(|param| param.bound.types().collect()).collect();
        let mut named = Vec::new();
        attr.parse_nested_meta(|meta| {
            let key = meta.path.require_ident()?.to_string();
            if let Some(index) = params.iter().position(|param| param.name.text == key) {
                types[index] = type_set(&meta)?;
            } else if let Some(set) = InstructionSet::from_name(&key) {
                named.push((set, instruction_name(meta.value()?.parse()?, set, signature)?));
            } else {
                let hint = did_you_mean(&key, InstructionSet::NAMES.iter().copied()).unwrap_or_default();
                return Err(meta.error(format!("`{key}` is no instruction set or type parameter; {hint}")));
            }
            Ok(())
        })
        .map_err(|error| self.syntax_error(&error))?;
        let native = attr.path().is_ident("native");
        let mapping = |(set, name): (InstructionSet, syn::LitStr)| Mapping {
            set,
            name: name.value(),
            native,
            types: types.clone(),
            span: self.spans.token(name.span()),
        };
        Ok(named.into_iter().map(mapping).collect())
    }
}

fn option(meta: &ParseNestedMeta, signature: &mut Signature) -> syn::Result<()> {
    let ident = || {
        let ident: syn::Ident = meta.value()?.parse()?;
        let text = syn::ext::IdentExt::unraw(&ident).to_string();
        if text.is_ascii() {
            Ok(Some(text))
        } else {
            Err(syn::Error::new(ident.span(), "this must be ASCII"))
        }
    };
    match meta.path.require_ident()?.to_string().as_str() {
        "bools" => signature.real_bools = true,
        "alias" => signature.alias = ident()?,
        "also_in" => signature.second_family = ident()?,
        "defines" => meta.parse_nested_meta(|item| {
            let name = item.path.require_ident()?.to_string();
            if !is_plain_name(&name, "_") {
                return Err(item.error("expected an ASCII identifier"));
            }
            signature.defines.push((name, item.value()?.parse::<syn::LitInt>()?.base10_parse()?));
            Ok(())
        })?,
        "widths" if signature.widths != WIDTHS => {
            return Err(meta.error("list all the widths in one `widths`"));
        }
        "widths" => {
            let list;
            syn::parenthesized!(list in meta.input);
            let written = Punctuated::<syn::LitInt, syn::Token![,]>::parse_separated_nonempty(&list)?;
            let width = |literal: &syn::LitInt| match literal.base10_parse() {
                Ok(width) if WIDTHS.contains(&width) => Ok(width),
                _ => Err(syn::Error::new(literal.span(), "the widths are 1, 2, 3, 4, 8 and 16")),
            };
            let chosen: Vec<u8> = written.iter().map(width).collect::<syn::Result<_>>()?;
            signature.widths.retain(|width| chosen.contains(width));
        }
        "name" => {
            let pattern: syn::LitStr = meta.value()?.parse()?;
            let text = pattern.value();
            let is_pattern = text.contains("{type}") && is_plain_name(&text, "_");
            if !is_pattern || signature.chosen_result().is_none() {
                let message =
                    "`name` is an identifier with `{type}` in it, for a result type that callers choose";
                return Err(syn::Error::new(pattern.span(), message));
            }
            signature.device_name = Some(text);
        }
        _ => {
            return Err(
                meta.error("unknown option; the options are bools, widths, name, alias, defines and also_in")
            );
        }
    }
    Ok(())
}

/// `Signed | f32`.
fn type_set(meta: &ParseNestedMeta) -> syn::Result<Vec<Scalar>> {
    let mut types = Vec::new();
    for name in Punctuated::<syn::Ident, syn::Token![|]>::parse_separated_nonempty(meta.value()?)? {
        match (Bound::from_name(&name.to_string()), rust_scalar(&name.to_string())) {
            (Some(bound), _) => types.extend(bound.types()),
            (_, Some(scalar)) => types.push(scalar),
            _ => return Err(syn::Error::new(name.span(), "expected a bound or a scalar type")),
        }
    }
    Ok(types)
}

/// Back ends print the name as code, so it may hold nothing but a name.
fn instruction_name(
    name: syn::LitStr,
    set: InstructionSet,
    signature: &Signature,
) -> syn::Result<syn::LitStr> {
    let text = name.value();
    let (valid, expected) = match set {
        InstructionSet::Operator => {
            let operands = match &signature.params[..] {
                [a, b] => a.ty.base == b.ty.base && a.ty.projection == b.ty.projection,
                _ => false,
            };
            let compares = operands && signature.array_length.is_none() && signature.result.is_bool();
            (
                compares && Comparison::from_name(&text).is_some(),
                "a comparison, on two parameters of one type",
            )
        }
        InstructionSet::Spirv => (is_plain_name(&text, " "), "an opcode's name"),
        InstructionSet::Clang | InstructionSet::Amdgcn | InstructionSet::Nvptx => (
            is_clang_operation(&text),
            "one of clang's builtins, `convert` and its modes, `mul_high` or `extract`",
        ),
        InstructionSet::Mlir => (is_plain_name(&text, "_."), "an operation's name"),
        _ => (is_plain_name(&text, "_"), "an identifier"),
    };
    if valid { Ok(name) } else { Err(syn::Error::new(name.span(), format!("expected {expected}"))) }
}

/// A word that the back end does not know would silently leave the definition in use.
fn is_clang_operation(text: &str) -> bool {
    match Vec::from_iter(text.split(' '))[..] {
        ["mul_high" | "extract"] | ["convert"] | ["convert", "sat"] => true,
        ["convert", mode] | ["convert", "sat", mode] => matches!(mode, "rte" | "rtz" | "rtp" | "rtn"),
        [builtin] | [builtin, "bits" | "nan" | "inf" | "normal" | "finite"] => {
            builtin.starts_with("__") && is_plain_name(builtin, "_")
        }
        _ => false,
    }
}

fn is_plain_name(text: &str, punctuation: &str) -> bool {
    let text = text.replace("{type}", "t");
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}

fn doc_text(attr: &syn::Attribute) -> Option<String> {
    let pair = attr.meta.require_name_value().ok().filter(|pair| pair.path.is_ident("doc"))?;
    match &pair.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}
