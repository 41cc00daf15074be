//! `for` loops, over a constant range or an array.

use super::Error;
use super::stmt::BodyParser;
use crate::syntax::{Expr, ExprKind, Loop, Stmt};

impl BodyParser<'_, '_> {
    pub(super) fn bounded_loop(&mut self, each: &syn::ExprForLoop) -> Result<Stmt, Error> {
        let (mut over, mut is_reversed) = (&*each.expr, false);
        loop {
            over = match over {
                syn::Expr::Paren(inner) => &inner.expr,
                syn::Expr::Group(inner) => &inner.expr,
                syn::Expr::Reference(array) if array.mutability.is_none() => &array.expr,
                syn::Expr::MethodCall(call) if call.method != "map" => {
                    match call.method.to_string().as_str() {
                        "rev" => is_reversed = !is_reversed,
                        "iter" | "into_iter" | "copied" | "cloned" => {}
                        other => {
                            let error = self.parser.error(&call.method, format!("a loop has no `{other}`"));
                            return Err(
                                error.help("count with `for i in 0..n`, and compute the rest from `i`")
                            );
                        }
                    }
                    &call.receiver
                }
                syn::Expr::Range(range) => return self.over_range(each, range, is_reversed),
                array => return self.scoped(|body| body.over_array(each, array, is_reversed)),
            };
        }
    }

    fn over_range(
        &mut self,
        each: &syn::ExprForLoop,
        range: &syn::ExprRange,
        is_reversed: bool,
    ) -> Result<Stmt, Error> {
        let bounds = range.start.as_ref().zip(range.end.as_ref());
        let bounds = bounds.map(|(start, end)| [self.operand(start), self.operand(end)]);
        let Some([start, end]) = bounds.filter(|both| both.iter().all(|it| it.is_constant(&self.locals)))
        else {
            let error = self.parser.error(range, "a loop runs over a constant range");
            return Err(
                error.help("give it a limit, and leave early: `for i in 0..64 { if i >= n { break; } ... }`")
            );
        };
        let (counter, kind) = self.parser.binding(&each.pat)?;
        let is_inclusive = matches!(range.limits, syn::RangeLimits::Closed(_));
        Ok(self.scoped(|body| {
            let (counter, body) = (body.declare(counter, kind), body.turn(&each.body));
            Stmt::For(Loop { counter, start, end, is_inclusive, is_reversed, body }.into())
        }))
    }

    /// As `let array = ...; for index in 0..array.len() { let pattern = array[index]; ... }`.
    fn over_array(
        &mut self,
        each: &syn::ExprForLoop,
        array: &syn::Expr,
        is_reversed: bool,
    ) -> Result<Stmt, Error> {
        let array = self.operand(array);
        let span = array.span;
        let (held, array) = self.held_once(array, "array");
        let counter = self.hidden("index", span);
        let element = ExprKind::Index(array.clone().into(), Expr::new(ExprKind::Local(counter), span).into());
        let pattern = match &*each.pat {
            syn::Pat::Reference(element) => self.pattern(&element.pat)?,
            element => self.pattern(element)?,
        };
        let body = [vec![Stmt::Let(pattern, None, Expr::new(element, span))], self.turn(&each.body)].concat();
        let [start, end] =
            [ExprKind::Int(0, None), ExprKind::Length(array.into())].map(|it| Expr::new(it, span));
        let each = Stmt::For(Loop { counter, start, end, is_inclusive: false, is_reversed, body }.into());
        Ok(Stmt::Block(held.into_iter().chain([each]).collect()))
    }

    fn turn(&mut self, block: &syn::Block) -> Vec<Stmt> {
        let outer = std::mem::replace(&mut self.in_loop, true);
        let stmts = self.statements(block);
        self.in_loop = outer;
        stmts
    }
}
