//! Names as values: variables, `const` items, and the constants of types.

use super::stmt::{Binding, BodyParser};
use super::types::body_scalar;
use super::{Error, Parser, plain_segments};
use crate::Scalar;
use crate::float::Format;
use crate::suggest::did_you_mean;
use crate::syntax::{Constant, Expr, ExprKind, ItemId, ItemPath, Span, TypeBase, TypeExpr};

impl Parser<'_> {
    /// Notes a path that the library will look up, and rustc on the host.
    pub(super) fn item(&mut self, path: &syn::Path) -> ItemId {
        let segments = Vec::from_iter(path.segments.iter().map(|segment| self.spans.name(&segment.ident)));
        let span = self.spans.join(segments[0].span, segments[segments.len() - 1].span);
        self.items.push(ItemPath { segments, is_absolute: path.leading_colon.is_some(), span });
        self.items.len() - 1
    }
}

impl BodyParser<'_, '_> {
    pub(super) fn path(&mut self, path: &syn::ExprPath) -> Result<Expr, Error> {
        if let Some(ident) = path.path.get_ident().filter(|_| path.qself.is_none()) {
            return self.name(ident);
        }
        if let Some((ty, item)) = self.associated_item(path)? {
            let span = self.span_to(ty.span, item.span());
            return self.constant_of(ty, &item.to_string(), span);
        }
        let segments = &path.path.segments;
        let is_plain = path.qself.is_none() && segments.iter().all(|segment| segment.arguments.is_none());
        if !is_plain || !segments.last().is_some_and(|last| is_item_name(&last.ident.to_string())) {
            return Err(self.unknown_path(path));
        }
        Ok(self.item(&path.path))
    }

    fn item(&mut self, path: &syn::Path) -> Expr {
        let item = self.parser.item(path);
        Expr::new(ExprKind::Item(item), self.parser.items[item].span)
    }

    pub(super) fn name(&mut self, ident: &syn::Ident) -> Result<Expr, Error> {
        let name = self.parser.spans.name(ident);
        let is_length = self.generics.length.is_some_and(|length| length.text == name.text);
        match self.lookup(&name.text) {
            Some(Binding::Local(id)) => Ok(Expr::new(ExprKind::Local(*id), name.span)),
            Some(Binding::Constant(value)) => Ok(Expr { span: name.span, ..value.clone() }),
            None if is_length => Ok(Expr::new(ExprKind::ArrayLength, name.span)),
            None if is_item_name(&name.text) => Ok(self.item(&ident.clone().into())),
            None => Err(Error::new(name.span, format!("unknown variable `{}`", name.text))
                .hint(did_you_mean(&name.text, self.scope.iter().map(|(name, _)| name.as_str())))),
        }
    }

    /// Splits `T::ZERO` or `T::Bits::ZERO` into the type and the item. `None` if it starts with no type.
    pub(super) fn associated_item<'p>(
        &mut self,
        path: &'p syn::ExprPath,
    ) -> Result<Option<(TypeExpr, &'p syn::Ident)>, Error> {
        let scope = self.generics.types;
        let is_type = |ident: &syn::Ident| {
            scope.iter().any(|param| ident == &param.name.text) || body_scalar(&ident.to_string()).is_some()
        };
        match plain_segments(&path.qself, &path.path).split_last() {
            Some((_, [_, module])) if module.ident == "consts" => Ok(None),
            Some((item, ty @ ([first] | [first, _])))
                if is_type(&first.ident) && item.arguments.is_none() =>
            {
                Ok(Some((self.parser.type_path(ty, scope)?, &item.ident)))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn unknown_path(&mut self, path: &syn::ExprPath) -> Error {
        self.parser
            .error(path, "a definition follows a path only to a constant")
            .help("import a builtin and call it by its own name; a constant's name is in capitals")
    }

    fn constant_of(&mut self, ty: TypeExpr, name: &str, span: Span) -> Result<Expr, Error> {
        let concrete = if let TypeBase::Concrete(scalar) = ty.base { Some(scalar) } else { None };
        let int = |value: i128, scalar| ExprKind::Int(value, Some(scalar));
        let kind = match (name, concrete, concrete.and_then(Format::of)) {
            ("MANTISSA_DIGITS", _, Some(format)) => int((format.mantissa_bits + 1).into(), Scalar::U32),
            ("MAX_EXP", _, Some(format)) => int((format.bias() + 1).into(), Scalar::I32),
            ("MIN_EXP", _, Some(format)) => int((2 - format.bias()).into(), Scalar::I32),
            ("BITS", Some(scalar), _) if self.parser.in_constant => int(scalar.bits().into(), Scalar::U32),
            ("NAN", Some(scalar), Some(format)) if self.parser.in_constant => {
                let rusts_own = format.infinity() | 1 << (format.mantissa_bits - 1);
                ExprKind::FromBits(ty, Expr::new(int(rusts_own.into(), scalar.unsigned()), span).into())
            }
            _ => {
                ExprKind::Constant(ty, Constant::from_name(name).ok_or_else(|| unknown_constant(name, span))?)
            }
        };
        Ok(Expr::new(kind, span))
    }
}

pub(super) fn is_item_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

fn unknown_constant(name: &str, span: Span) -> Error {
    let otherwise = "take it from a `const` item, such as `core::f64::consts::PI as T`; for a value that differs \
                     by type, branch on `T::BITS`";
    let hint = did_you_mean(name, Constant::NAMES.iter().copied()).unwrap_or(otherwise.to_owned());
    Error::new(span, format!("unknown constant `{name}`")).hint(hint)
}
