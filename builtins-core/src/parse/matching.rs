//! `match` on an integer or a bool, which becomes a chain of `if`.

use super::Error;
use super::paths::is_item_name;
use super::stmt::{Binding, BodyParser, Position};
use crate::syntax::{BinaryOp, Comparison, Expr, ExprKind, Pattern, Stmt};

/// The arms so far, each with its condition.
struct Arms<T> {
    tested: Vec<(Expr, T)>,
    last: T,
}

impl BodyParser<'_, '_> {
    pub(super) fn match_value(&mut self, choice: &syn::ExprMatch, position: Position) -> Result<Expr, Error> {
        let span = self.parser.spans.token(choice.match_token.span);
        let (held, Arms { tested, last }) = self.arms(choice, &|body, value| body.expr(value, position))?;
        let value = tested.into_iter().rfold(last, |otherwise, (condition, then)| {
            Expr::new(ExprKind::If(condition.into(), then.into(), otherwise.into()), span)
        });
        Ok(match held {
            Some(held) => Expr::new(ExprKind::Block(vec![held], value.into()), span),
            None => value,
        })
    }

    pub(super) fn match_effect(&mut self, choice: &syn::ExprMatch) -> Result<Stmt, Error> {
        let (held, Arms { tested, last }) = self.arms(choice, &|body, effect| {
            let effect = body.effect(effect);
            Vec::from_iter(body.parser.report(effect))
        })?;
        let chain = tested
            .into_iter()
            .rfold(last, |otherwise, (condition, then)| vec![Stmt::If(condition, then, otherwise)]);
        Ok(Stmt::Block(held.into_iter().chain(chain).collect()))
    }

    fn arms<T>(
        &mut self,
        choice: &syn::ExprMatch,
        parse: &dyn Fn(&mut Self, &syn::Expr) -> T,
    ) -> Result<(Option<Stmt>, Arms<T>), Error> {
        let subject = self.operand(&choice.expr);
        let (held, subject) = self.held_once(subject, "matched");
        let (mut tested, mut bools) = (Vec::new(), Vec::new());
        for arm in &choice.arms {
            // Each arm is a level of the chain.
            self.deeper(|| arm.fat_arrow_token.spans[0], |_| Ok(()))?;
            self.depth += 1;
            let parsed = self.scoped(|body| {
                let test = body.test(&arm.pat, &subject)?;
                let guard = arm.guard.as_ref().map(|(_, guard)| body.operand(guard));
                Ok((joined(BinaryOp::LogicalAnd, test.into_iter().chain(guard)), parse(body, &arm.body)))
            });
            if let (syn::Pat::Lit(syn::ExprLit { lit: syn::Lit::Bool(truth), .. }), None) =
                (&arm.pat, &arm.guard)
            {
                bools.push(truth.value);
            }
            match parsed {
                Ok((Some(condition), then)) if !(bools.contains(&true) && bools.contains(&false)) => {
                    tested.push((condition, then));
                }
                ended => {
                    self.depth -= tested.len() + 1;
                    return ended.map(|(_, last)| (held, Arms { tested, last }));
                }
            }
        }
        self.depth -= tested.len();
        Err(Error::new(
            self.parser.spans.token(choice.match_token.span),
            "this `match` has no arm for the rest",
        )
        .help("write `_` as the pattern of the last one"))
    }

    /// `None` if every value passes. A name in the pattern comes into scope.
    fn test(&mut self, pattern: &syn::Pat, subject: &Expr) -> Result<Option<Expr>, Error> {
        let compared = |op, value: Expr| {
            let span = value.span;
            Expr::new(ExprKind::Compare(op, subject.clone().into(), value.into()), span)
        };
        match pattern {
            syn::Pat::Wild(_) => Ok(None),
            syn::Pat::Paren(inner) => self.test(&inner.pat, subject),
            syn::Pat::Lit(literal) => Ok(Some(compared(Comparison::Eq, self.literal(&literal.lit)?))),
            syn::Pat::Path(path) => Ok(Some(compared(Comparison::Eq, self.path(path)?))),
            syn::Pat::Ident(name) if is_item_name(&name.ident.to_string()) && name.subpat.is_none() => {
                Ok(Some(compared(Comparison::Eq, self.name(&name.ident)?)))
            }
            syn::Pat::Ident(name) if name.by_ref.is_none() && name.mutability.is_none() => {
                let text = self.parser.spans.name(&name.ident).text;
                self.scope.push((text, Binding::Constant(subject.clone())));
                name.subpat.as_ref().map_or(Ok(None), |(_, inner)| self.test(inner, subject))
            }
            syn::Pat::Range(range) => {
                let is_inclusive = matches!(range.limits, syn::RangeLimits::Closed(_));
                let below = if is_inclusive { Comparison::Le } else { Comparison::Lt };
                let ends = [(Comparison::Ge, &range.start), (below, &range.end)].into_iter();
                let ends = ends.filter_map(|(op, end)| Some(compared(op, self.operand(end.as_ref()?))));
                Ok(joined(BinaryOp::LogicalAnd, ends))
            }
            syn::Pat::Or(choices) => {
                let tests = choices.cases.iter().map(|case| self.test(case, subject));
                Ok(tests
                    .collect::<Result<Option<Vec<_>>, _>>()?
                    .and_then(|all| joined(BinaryOp::LogicalOr, all)))
            }
            _ => Err(self
                .parser
                .error(pattern, "a `match` tests one integer or bool")
                .help("use numbers, constants, ranges, `|` and `_`, and test anything else with `if`")),
        }
    }

    /// A `let` for a value that is read several times, unless it needs none; and the way to read it.
    pub(super) fn held_once(&mut self, value: Expr, name: &str) -> (Option<Stmt>, Expr) {
        if value.is_short_constant() || matches!(value.kind, ExprKind::Item(_)) {
            return (None, value);
        }
        let local = self.hidden(name, value.span);
        let read = Expr::new(ExprKind::Local(local), value.span);
        (Some(Stmt::Let(Pattern::Local(local), None, value)), read)
    }
}

/// As a balanced tree, since a pattern may have more choices than an expression has levels.
fn joined(op: BinaryOp, all: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    let mut first = Vec::from_iter(all);
    if first.len() < 2 {
        return first.pop();
    }
    let second = first.split_off(first.len() / 2);
    let (first, second) = (joined(op, first)?, joined(op, second)?);
    let span = first.span;
    Some(Expr::new(ExprKind::Binary(op, first.into(), second.into()), span))
}
