//! Types: scalars, and arrays and tuples of them.

use super::{Error, Parser, plain_segments};
use crate::suggest::did_you_mean;
use crate::syntax::{Length, Name, Projection, Shape, TypeBase, TypeExpr, TypeParam};
use crate::{Scalar, limits};

/// A definition's generic parameters.
#[derive(Clone, Copy, Default)]
pub(super) struct Generics<'a> {
    pub(super) types: &'a [TypeParam],
    pub(super) length: Option<&'a Name>,
}

impl Parser<'_> {
    pub(super) fn shape(&mut self, ty: &syn::Type, generics: Generics) -> Result<Shape, Error> {
        match ty {
            syn::Type::Group(syn::TypeGroup { elem, .. }) | syn::Type::Paren(syn::TypeParen { elem, .. }) => {
                self.shape(elem, generics)
            }
            syn::Type::Array(array) => {
                let element = self.shape(&array.elem, generics)?;
                Ok(Shape::Array(element.into(), self.length(&array.len, generics)?))
            }
            syn::Type::Tuple(tuple) if tuple.elems.len() > 1 => tuple
                .elems
                .iter()
                .map(|part| self.shape(part, generics))
                .collect::<Result<_, _>>()
                .map(Shape::Tuple),
            syn::Type::Reference(_) | syn::Type::Ptr(_) | syn::Type::Slice(_) => Err(self
                .error(ty, "a definition has no references or slices")
                .help("pass a value or an array, `[T; N]`, and return several results as a tuple")),
            _ => self.ty(ty, generics.types).map(Shape::Scalar),
        }
    }

    pub(super) fn length(&mut self, length: &syn::Expr, generics: Generics) -> Result<Length, Error> {
        let fixed = match length {
            syn::Expr::Group(group) => return self.length(&group.expr, generics),
            syn::Expr::Path(path) if generics.length.is_some_and(|n| path.path.is_ident(&n.text)) => {
                return Ok(Length::Generic);
            }
            syn::Expr::Path(path) if path.qself.is_none() => {
                match self.lengths.iter().rev().find(|(name, _)| path.path.is_ident(name)) {
                    Some(&(_, value)) => value,
                    None => return Ok(Length::Item(self.item(&path.path))),
                }
            }
            syn::Expr::Lit(_) => literal_length(length),
            _ if self.in_constant => return Ok(Length::Unchecked),
            _ => None,
        };
        fixed.filter(|length| (1..=limits::TABLE_ENTRIES).contains(length)).map(Length::Fixed).ok_or_else(
            || {
                let most = limits::TABLE_ENTRIES;
                self.error(
                    length,
                    format!("an array's length is a number from 1 to {most}, `N` or a constant"),
                )
                .help("compute any other in a `const` item outside the function")
            },
        )
    }

    pub(super) fn ty(&mut self, ty: &syn::Type, scope: &[TypeParam]) -> Result<TypeExpr, Error> {
        match ty {
            syn::Type::Group(group) => self.ty(&group.elem, scope),
            syn::Type::Path(path) if matches!(plain_segments(&path.qself, &path.path).len(), 1 | 2) => {
                self.type_path(&plain_segments(&path.qself, &path.path), scope)
            }
            _ => {
                Err(self.error(ty, "expected a scalar type").help("such as `f32`, `bool`, `T` or `T::Bits`"))
            }
        }
    }

    /// Reads `f32`, `T` or `T::Bits` from one or two segments.
    pub(super) fn type_path(
        &mut self,
        path: &[&syn::PathSegment],
        scope: &[TypeParam],
    ) -> Result<TypeExpr, Error> {
        let first = self.spans.name(&path[0].ident);
        let base = match scope.iter().position(|param| param.name.text == first.text) {
            Some(index) => TypeBase::Param(index),
            None => TypeBase::Concrete(body_scalar(&first.text).ok_or_else(|| unknown_type(&first, scope))?),
        };
        if let Some(segment) = path.iter().find(|segment| !segment.arguments.is_none()) {
            return Err(self.error(&segment.arguments, "this type takes no arguments"));
        }
        let Some(segment) = path.get(1) else {
            return Ok(TypeExpr { base, projection: None, span: first.span });
        };
        let last = self.spans.name(&segment.ident);
        let span = self.spans.join(first.span, last.span);
        let available = |projection: &&Projection| match base {
            TypeBase::Param(index) => scope[index].bound.implies(projection.owner()),
            TypeBase::Concrete(_) => false,
        };
        let mut available = Projection::ALL.iter().filter(available);
        match available.clone().find(|projection| projection.name() == last.text) {
            Some(&projection) => Ok(TypeExpr { base, projection: Some(projection), span }),
            None => Err(Error::new(span, format!("`{}` has no associated type `{}`", first.text, last.text))
                .hint(did_you_mean(&last.text, available.by_ref().map(|projection| projection.name())))),
        }
    }
}

pub(super) fn rust_scalar(name: &str) -> Option<Scalar> {
    Scalar::from_name(name).filter(|scalar| scalar.rust_name() == name)
}

/// An index is a `usize` to Rust, and must need no 64-bit type on a device.
pub(super) fn body_scalar(name: &str) -> Option<Scalar> {
    if name == "usize" { Some(Scalar::U32) } else { rust_scalar(name) }
}

pub(super) fn literal_length(expr: &syn::Expr) -> Option<usize> {
    let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(length), .. }) = expr else { return None };
    length.base10_parse().ok()
}

fn unknown_type(name: &Name, scope: &[TypeParam]) -> Error {
    let hint = match Scalar::from_name(&name.text) {
        Some(scalar) => format!("write `{}`", scalar.rust_name()),
        None if name.text.ends_with("128") => {
            "split it into halves; `mul_hi` gives a product's upper one".into()
        }
        None => {
            let params = scope.iter().map(|param| param.name.text.as_str());
            let types: Vec<&str> = params.chain(Scalar::ALL.map(Scalar::rust_name)).collect();
            format!("a definition is scalar and follows no alias or path; its types are {}", types.join(", "))
        }
    };
    Error::new(name.span, format!("unknown type `{}`", name.text)).hint(hint)
}
