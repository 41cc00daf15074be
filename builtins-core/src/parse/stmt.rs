//! Blocks, statements and the variables that they bring into scope.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

use super::{Error, Parser};
use crate::syntax::{Body, Expr, ExprKind, Local, LocalId, Name, Openness, Signature, Stmt};

pub(super) fn body(parser: &mut Parser, signature: &Signature, function: &syn::ItemFn) -> Body {
    if let Some(attribute) = first_attribute(function.block.to_token_stream()) {
        parser.errors.push(Error::new(parser.spans.token(attribute), "a body holds no attributes"));
    }
    let mut body = BodyParser {
        parser,
        signature,
        locals: Vec::new(),
        callees: Vec::new(),
        scope: Vec::new(),
        first_assignable: 0,
        depth: 0,
        errors_before_too_deep: None,
    };
    for (param, input) in signature.params.iter().zip(&function.sig.inputs) {
        let is_mutable = |pat: &syn::Pat| matches!(pat, syn::Pat::Ident(pat) if pat.mutability.is_some());
        body.declare(param.name.clone(), matches!(input, syn::FnArg::Typed(typed) if is_mutable(&typed.pat)));
    }
    let value = body.block(&function.block, Position::Result);
    // Every operand at the depth limit passes it, which is one mistake.
    if let Some(count) = body.errors_before_too_deep {
        body.parser.errors.truncate(count + 1);
    }
    Body { locals: body.locals, callees: body.callees, value }
}

/// Where an expression's value goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    /// It is the function's result, so `return` means the same as giving a value.
    Result,
    Inner,
}

pub(super) enum Binding {
    Local(LocalId),
    /// `let half = 0.5;` has no type, so each use stands for the constant itself.
    Constant(Expr),
}

pub(super) struct BodyParser<'a, 'spans> {
    pub(super) parser: &'a mut Parser<'spans>,
    pub(super) signature: &'a Signature,
    pub(super) callees: Vec<Name>,
    pub(super) scope: Vec<(String, Binding)>,
    pub(super) depth: usize,
    pub(super) errors_before_too_deep: Option<usize>,
    locals: Vec<Local>,
    /// An operand assigns only to its own variables, so the order of evaluation never shows.
    first_assignable: LocalId,
}

impl BodyParser<'_, '_> {
    pub(super) fn declare(&mut self, name: Name, mutable: bool) -> LocalId {
        self.scope.push((name.text.clone(), Binding::Local(self.locals.len())));
        self.locals.push(Local { name, mutable });
        self.locals.len() - 1
    }

    pub(super) fn lookup(&self, name: &str) -> Option<&Binding> {
        self.scope.iter().rev().find(|(bound, _)| bound == name).map(|(_, binding)| binding)
    }

    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.len();
        let parsed = parse(self);
        self.scope.truncate(outer);
        parsed
    }

    pub(super) fn operand(&mut self, expr: &syn::Expr) -> Expr {
        let outer = std::mem::replace(&mut self.first_assignable, self.locals.len());
        let operand = self.expr(expr, Position::Inner);
        self.first_assignable = outer;
        operand
    }

    pub(super) fn block(&mut self, block: &syn::Block, position: Position) -> Expr {
        let value = self.scoped(|body| body.sequence(&block.stmts, block, position));
        self.recover(value)
    }

    /// The value of the statements from some point of `block` to its end.
    fn sequence(
        &mut self,
        stmts: &[syn::Stmt],
        block: &syn::Block,
        position: Position,
    ) -> Result<Expr, Error> {
        let mut before = Vec::new();
        for (index, stmt) in stmts.iter().enumerate() {
            let rest = &stmts[index + 1..];
            let value = match stmt {
                syn::Stmt::Expr(syn::Expr::If(guard), _)
                    if position == Position::Result && is_guard(guard) =>
                {
                    let condition = self.operand(&guard.cond);
                    let early = self.block(&guard.then_branch, position);
                    let late =
                        self.deeper(guard.if_token.span, |body| body.sequence(rest, block, position))?;
                    let span = self.parser.spans.token(guard.if_token.span);
                    Expr::new(ExprKind::If(condition.into(), early.into(), late.into()), span)
                }
                syn::Stmt::Expr(value, None) | syn::Stmt::Expr(value @ syn::Expr::Return(_), _)
                    if rest.is_empty() =>
                {
                    self.expr(value, position)
                }
                syn::Stmt::Macro(call) if rest.is_empty() => return Err(self.macro_call(&call.mac)),
                syn::Stmt::Expr(_, Some(_)) if rest.is_empty() => break,
                _ => {
                    before.extend(self.statement(stmt));
                    continue;
                }
            };
            let span = value.span;
            return Ok(if before.is_empty() {
                value
            } else {
                Expr::new(ExprKind::Block(before, value.into()), span)
            });
        }
        Err(Error::new(self.parser.spans.token(block.brace_token.span.close()), "this block has no value")
            .help("end it with an expression, without a semicolon"))
    }

    fn statements(&mut self, block: &syn::Block) -> Vec<Stmt> {
        self.scoped(|body| block.stmts.iter().filter_map(|stmt| body.statement(stmt)).collect())
    }

    fn statement(&mut self, stmt: &syn::Stmt) -> Option<Stmt> {
        let parsed = match stmt {
            syn::Stmt::Local(local) => self.declaration(local),
            syn::Stmt::Expr(expr, _) => self.effect(expr).map(Some),
            syn::Stmt::Macro(call) => Err(self.macro_call(&call.mac)),
            syn::Stmt::Item(item) => Err(self
                .parser
                .error(item, "a definition holds no items")
                .help("make a helper a private `#[builtin]` function beside it, and a constant a `let`")),
        };
        self.parser.report(parsed).flatten()
    }

    fn declaration(&mut self, local: &syn::Local) -> Result<Option<Stmt>, Error> {
        let (pattern, ty) = match &local.pat {
            syn::Pat::Type(typed) => {
                (&*typed.pat, Some(self.parser.ty(&typed.ty, &self.signature.type_params)))
            }
            pattern => (pattern, None),
        };
        let (name, mutable) = self.parser.binding(pattern)?;
        let value =
            local.init.as_ref().filter(|init| init.diverge.is_none()).map(|init| self.operand(&init.expr));
        if let (Some(value), None, false) = (&value, &ty, mutable)
            && value.is_short_constant()
        {
            self.scope.push((name.text, Binding::Constant(value.clone())));
            return Ok(None);
        }
        // Declared even after a mistake, so that its uses are not mistakes too.
        let id = self.declare(name.clone(), mutable);
        let value = value.ok_or(Error::new(name.span, "a variable needs a value: `let x = ...;`"))?;
        if ty.is_none() && value.open.is_some() {
            return Err(Error::new(name.span, format!("the type of `{}` is not known", name.text))
                .hint(format!("write it: `{}: T`", name.text)));
        }
        Ok(Some(Stmt::Let(id, ty.transpose()?, value)))
    }

    fn effect(&mut self, expr: &syn::Expr) -> Result<Stmt, Error> {
        match expr {
            syn::Expr::Assign(assign) => {
                Ok(Stmt::Assign(self.assignee(&assign.left)?, self.operand(&assign.right)))
            }
            syn::Expr::Binary(binary) if super::expr::assigning_operator(&binary.op).is_some() => {
                Ok(Stmt::Assign(self.assignee(&binary.left)?, self.infix(binary)))
            }
            syn::Expr::If(branch) => self.deeper(branch.if_token.span, |body| {
                let (condition, then) = (body.operand(&branch.cond), body.statements(&branch.then_branch));
                let otherwise = match branch.else_branch.as_ref().map(|(_, otherwise)| &**otherwise) {
                    None => Vec::new(),
                    Some(syn::Expr::Block(block)) => body.statements(&block.block),
                    Some(chained) => vec![body.effect(chained)?],
                };
                Ok(Stmt::If(condition, then, otherwise))
            }),
            syn::Expr::ForLoop(each) => self.bounded_loop(each),
            syn::Expr::Return(_) | syn::Expr::While(_) | syn::Expr::Loop(_) | syn::Expr::Break(_) => {
                Err(self.unsupported(expr))
            }
            _ => Err(self
                .parser
                .error(expr, "this value is not used")
                .help("a statement is a `let`, an assignment, an `if` or a `for`")),
        }
    }

    fn bounded_loop(&mut self, each: &syn::ExprForLoop) -> Result<Stmt, Error> {
        let bounds = match &*each.expr {
            syn::Expr::Range(range) if matches!(range.limits, syn::RangeLimits::HalfOpen(_)) => {
                range.start.as_ref().zip(range.end.as_ref())
            }
            _ => None,
        };
        let constant = |bound: &Expr| bound.open == Some(Openness::Int) && bound.is_short_constant();
        let bounds = bounds.map(|(start, end)| (self.operand(start), self.operand(end)));
        let Some((start, end)) = bounds.filter(|(start, end)| constant(start) && constant(end)) else {
            let error = self.parser.error(&each.expr, "a loop runs over a constant range");
            return Err(error.help("such as `0..4`, `0..T::BITS` or `0..N`"));
        };
        let (counter, mutable) = self.parser.binding(&each.pat)?;
        Ok(self.scoped(|body| {
            Stmt::For(body.declare(counter, mutable), start, end, body.statements(&each.body))
        }))
    }

    fn assignee(&mut self, target: &syn::Expr) -> Result<LocalId, Error> {
        let target = self.operand(target);
        match target.kind {
            ExprKind::Local(id) if self.locals[id].mutable && id >= self.first_assignable => Ok(id),
            ExprKind::Local(id) if self.locals[id].mutable => {
                Err(Error::new(target.span, "an operand cannot assign to a variable outside it")
                    .help("make the assignment a statement of its own"))
            }
            _ => {
                Err(Error::new(target.span, "only a `mut` variable can be assigned").help("write `let mut`"))
            }
        }
    }
}

/// The first attribute in a body that is more than a comment or a lint level. None has any effect
/// there, and a `#[cfg]` must not be dropped in silence.
fn first_attribute(tokens: TokenStream) -> Option<proc_macro2::Span> {
    let mut after_hash = false;
    tokens.into_iter().find_map(|token| {
        let is_hash = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '#');
        let is_attribute = std::mem::replace(&mut after_hash, is_hash);
        let TokenTree::Group(group) = token else { return None };
        match group.stream().into_iter().next() {
            Some(TokenTree::Ident(name)) if is_attribute => {
                (name != "doc" && name != "allow").then(|| name.span())
            }
            _ => first_attribute(group.stream()),
        }
    })
}

/// `if condition { ...; return value; }` with no `else`.
fn is_guard(branch: &syn::ExprIf) -> bool {
    let returns = matches!(branch.then_branch.stmts.last(), Some(syn::Stmt::Expr(syn::Expr::Return(_), _)));
    returns && branch.else_branch.is_none()
}
