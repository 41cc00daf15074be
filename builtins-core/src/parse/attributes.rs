//! The options of `#[builtin(...)]`, the attributes beside it, and the options of `family!(...)`.

use proc_macro2::TokenStream;
use syn::meta::ParseNestedMeta;
use syn::parse::Parser as _;
use syn::punctuated::Punctuated;

use super::Parser;
use super::mappings::{Mappings, scalar_types};
use crate::WIDTHS;
use crate::syntax::{Access, Family, InOpenCl, Passing, Signature};

impl Parser<'_> {
    pub(super) fn options(&mut self, options: TokenStream, signature: &mut Signature) {
        if let Err(error) = syn::meta::parser(|meta| option(&meta, signature)).parse2(options) {
            let error = self.syntax_error(&error);
            self.errors.push(error);
        }
    }

    /// Reads the doc comment and the mappings. Other attributes only concern the host.
    pub(super) fn attributes(
        &mut self,
        attrs: &[syn::Attribute],
        sig: &Signature,
    ) -> (Vec<String>, Mappings) {
        let (mut docs, mut mappings) = (Vec::new(), Mappings::default());
        for attr in attrs {
            if ["native", "exact", "replaces"].iter().any(|name| attr.path().is_ident(name)) {
                let parsed = self.mappings(attr, sig, &mut mappings);
                self.report(parsed);
            } else if let Some(text) = doc_text(attr) {
                let unindented = |line: &str| line.strip_prefix(' ').unwrap_or(line).trim_end().to_owned();
                docs.extend(text.split('\n').map(unindented));
            }
        }
        (docs, mappings)
    }
}

pub(super) fn family(options: TokenStream) -> syn::Result<Family> {
    let mut family = Family::default();
    let option = |meta: ParseNestedMeta| {
        match meta.path.require_ident()?.to_string().as_str() {
            "on_request" => family.on_request = true,
            "always_replaced" => family.always_replaced = true,
            "language" => family.is_language = true,
            "opencl" => family.in_opencl = in_opencl(&meta)?,
            _ => {
                return Err(meta.error(
                    "unknown option; the options are on_request, always_replaced, language and opencl",
                ));
            }
        }
        Ok(())
    };
    syn::meta::parser(option).parse2(options).map(|()| family)
}

/// Back ends print an extension's name as code, so it may hold nothing but a name.
fn in_opencl(meta: &ParseNestedMeta) -> syn::Result<InOpenCl> {
    let written: syn::LitStr = meta.value()?.parse()?;
    let text = written.value();
    match text.as_bytes() {
        b"none" => Ok(InOpenCl::No),
        &[major @ b'1'..=b'9', b'.', minor @ b'0'..=b'9'] => {
            Ok(InOpenCl::Version(u32::from(major - b'0') * 100 + u32::from(minor - b'0') * 10))
        }
        [b'c', b'l', b'_', rest @ ..] if rest.iter().all(|&c| c.is_ascii_alphanumeric() || c == b'_') => {
            Ok(InOpenCl::Extension(text))
        }
        _ => Err(syn::Error::new(
            written.span(),
            r#"expected a version such as "2.0", an extension or "none""#,
        )),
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
        "core" => signature.is_core = true,
        "reproducible" => signature.is_reproducible = true,
        "load" | "store" => {
            let is_lane_wise = matches!(&signature.params[..], [only] if only.passing == Passing::Lanes);
            if !is_lane_wise || signature.result.as_scalar().is_none() || signature.access.is_some() {
                return Err(
                    meta.error("one of `load` and `store` goes on a function from a scalar to a scalar")
                );
            }
            signature.access = Some(Access { stores: meta.path.is_ident("store"), is_aligned: false });
        }
        "aligned" => match &mut signature.access {
            Some(access) => access.is_aligned = true,
            None => return Err(meta.error("`aligned` follows `load` or `store`")),
        },
        "types" if signature.type_params.is_empty() => {
            return Err(meta.error("`types` narrows the first type parameter, and there is none"));
        }
        "types" => {
            let list;
            syn::parenthesized!(list in meta.input);
            let names = Punctuated::<syn::Ident, syn::Token![,]>::parse_separated_nonempty(&list)?;
            signature.exported_types = Some(scalar_types(names)?);
        }
        "alias" => signature.alias = ident()?,
        "also_in" => signature.second_family = ident()?,
        "opencl" => signature.in_opencl = Some(in_opencl(meta)?),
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
            let blank = if signature.chosen_result().is_some() { "{type}" } else { "{width}" };
            let has_blanks = text.contains(blank) || signature.chosen_result().is_none();
            let is_pattern = has_blanks && !text.starts_with("{width}") && !signature.result.has_array();
            if !is_pattern || !is_plain_name(&text.replace(blank, "t").replace('{', " "), "_") {
                let message = "`name` is an identifier, with `{type}` in it for a result type that callers \
                               choose; any other may have `{width}`";
                return Err(syn::Error::new(pattern.span(), message));
            }
            signature.device_name = Some(text);
        }
        _ => {
            return Err(meta.error(
                "unknown option; the options are bools, widths, types, name, alias, defines, also_in, opencl, \
                 reproducible, load, store and aligned",
            ));
        }
    }
    Ok(())
}

pub(super) fn is_plain_name(text: &str, punctuation: &str) -> bool {
    let text = text.replace("{type}", "t");
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}

pub(super) fn is_inline_never(attr: &syn::Attribute) -> bool {
    attr.path().is_ident("inline") && attr.parse_args::<syn::Ident>().is_ok_and(|how| how == "never")
}

fn doc_text(attr: &syn::Attribute) -> Option<String> {
    let pair = attr.meta.require_name_value().ok().filter(|pair| pair.path.is_ident("doc"))?;
    match &pair.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}
