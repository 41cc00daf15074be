//! Declaring variables, and assigning to them.

use super::Error;
use super::stmt::{Binding, BodyParser};
use super::types::literal_length;
use crate::syntax::{Expr, ExprKind, LocalKind, Pattern, Stmt};

impl BodyParser<'_, '_> {
    pub(super) fn declaration(&mut self, local: &syn::Local) -> Result<Option<Stmt>, Error> {
        let (written, shape) = match &local.pat {
            syn::Pat::Type(typed) => (&*typed.pat, Some(self.parser.shape(&typed.ty, self.generics))),
            pattern => (pattern, None),
        };
        let value =
            local.init.as_ref().filter(|init| init.diverge.is_none()).map(|init| self.operand(&init.expr));
        if let (Some(value), None, Ok((name, LocalKind::Fixed))) =
            (&value, &shape, self.parser.binding(written))
            && value.is_short_constant()
        {
            self.scope.push((name.text, Binding::Constant(value.clone())));
            return Ok(None);
        }
        // Declared even after a mistake, so that its uses are not mistakes too.
        let pattern = self.pattern(written)?;
        let value = value.ok_or_else(|| {
            let error = self.parser.error(written, "a variable needs a value: `let x = ...;`");
            error.help("`if` and `match` give values")
        })?;
        if let (&Pattern::Local(id), true) = (&pattern, value.is_constant(&self.locals))
            && self.locals[id].kind == LocalKind::Fixed
        {
            self.locals[id].kind = LocalKind::Constant;
        }
        Ok(Some(Stmt::Let(pattern, shape.transpose()?, value)))
    }

    pub(super) fn local_constant(&mut self, item: &syn::ItemConst) -> Result<Stmt, Error> {
        let (shape, value) = (self.parser.shape(&item.ty, self.generics), self.operand(&item.expr));
        let name = self.parser.spans.name(&item.ident);
        self.parser.lengths.push((name.text.clone(), literal_length(&item.expr)));
        let kind = if value.is_constant(&self.locals) { LocalKind::Constant } else { LocalKind::Fixed };
        Ok(Stmt::Let(Pattern::Local(self.declare(name, kind)), Some(shape?), value))
    }

    pub(super) fn pattern(&mut self, pattern: &syn::Pat) -> Result<Pattern, Error> {
        let (parts, whole, brackets): (_, fn(_, _) -> _, _) = match pattern {
            syn::Pat::Tuple(tuple) => (&tuple.elems, Pattern::Tuple, tuple.paren_token.span),
            syn::Pat::Slice(array) => (&array.elems, Pattern::Array, array.bracket_token.span),
            _ => {
                return self
                    .parser
                    .binding(pattern)
                    .map(|(name, kind)| Pattern::Local(self.declare(name, kind)));
            }
        };
        let parts = parts.iter().map(|part| self.pattern(part)).collect::<Result<_, _>>()?;
        Ok(whole(parts, self.parser.spans.token(brackets.join())))
    }

    /// The left side of an assignment.
    pub(super) fn place(&mut self, target: &syn::Expr) -> Result<Expr, Error> {
        let (parts, whole): (_, fn(_) -> _) = match target {
            syn::Expr::Infer(_) => return Ok(Expr::new(ExprKind::Ignored, self.parser.spans.of(target))),
            syn::Expr::Tuple(tuple) => (&tuple.elems, ExprKind::Tuple),
            syn::Expr::Array(array) => (&array.elems, ExprKind::Array),
            _ => {
                let place = self.operand(target);
                return self.assignable(&place).map(|()| place);
            }
        };
        let parts = parts.iter().map(|part| self.place(part)).collect::<Result<_, _>>()?;
        Ok(Expr::new(whole(parts), self.parser.spans.of(target)))
    }

    fn assignable(&self, place: &Expr) -> Result<(), Error> {
        match place.kind {
            ExprKind::Index(ref whole, _) | ExprKind::Field(ref whole, _) => self.assignable(whole),
            ExprKind::Local(id) if self.locals[id].kind == LocalKind::Mutable => {
                match id >= self.first_assignable {
                    true => Ok(()),
                    false => Err(Error::new(place.span, "an operand cannot assign to a variable outside it")
                        .help("make the assignment a statement of its own")),
                }
            }
            _ => Err(Error::new(place.span, "only a `mut` variable can be assigned").help("write `let mut`")),
        }
    }
}
