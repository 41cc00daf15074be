//! Blocks, statements and the variables that they bring into scope.

use proc_macro2::{TokenStream, TokenTree};

use super::types::Generics;
use super::{Error, Parser, defaults};
use crate::syntax::{Body, Expr, ExprKind, Local, LocalId, LocalKind, Name, Signature, Span, Stmt};

/// `item` is the function's tokens, of which the body is the last.
pub(super) fn body(
    parser: &mut Parser,
    signature: &Signature,
    function: &syn::ItemFn,
    item: TokenStream,
) -> Body {
    if let Some(attribute) = first_attribute(item.into_iter().last().into_iter().collect()) {
        parser.errors.push(Error::new(parser.spans.token(attribute), "a body holds no attributes"));
    }
    let generics = Generics { types: &signature.type_params, length: signature.array_length.as_ref() };
    let mut body = BodyParser::new(parser, generics);
    for input in &function.sig.inputs {
        if let syn::FnArg::Typed(param) = input
            && let Ok((name, kind)) = body.parser.binding(&param.pat)
        {
            body.declare(name, kind);
        }
    }
    let value = body.block(&function.block, Position::Result);
    body.finish(value)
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
    /// `let half = 0.5;` has no type, so each use stands for the constant itself. So does a name in a `match`
    /// for what is matched.
    Constant(Expr),
}

pub(super) struct BodyParser<'a, 'spans> {
    pub(super) parser: &'a mut Parser<'spans>,
    pub(super) generics: Generics<'a>,
    pub(super) callees: Vec<Name>,
    pub(super) locals: Vec<Local>,
    pub(super) scope: Vec<(String, Binding)>,
    pub(super) depth: usize,
    pub(super) errors_before_too_deep: Option<usize>,
    /// Whether a statement here may end a loop's turn.
    pub(super) in_loop: bool,
    /// An operand assigns only to its own variables, so the order of evaluation never shows.
    pub(super) first_assignable: LocalId,
}

impl<'a, 'spans> BodyParser<'a, 'spans> {
    pub(super) fn new(parser: &'a mut Parser<'spans>, generics: Generics<'a>) -> Self {
        let (callees, locals, scope) = Default::default();
        let (depth, errors_before_too_deep, in_loop, first_assignable) = Default::default();
        BodyParser {
            parser,
            generics,
            callees,
            locals,
            scope,
            depth,
            errors_before_too_deep,
            in_loop,
            first_assignable,
        }
    }

    pub(super) fn finish(mut self, value: Expr) -> Body {
        // Every operand at the depth limit passes it, which is one mistake.
        if let Some(count) = self.errors_before_too_deep {
            self.parser.errors.truncate(count + 1);
        }
        defaults::assign(&value, &mut self.locals);
        Body {
            locals: self.locals,
            callees: self.callees,
            items: std::mem::take(&mut self.parser.items),
            value,
        }
    }

    pub(super) fn declare(&mut self, name: Name, kind: LocalKind) -> LocalId {
        if kind != LocalKind::Hidden {
            self.scope.push((name.text.clone(), Binding::Local(self.locals.len())));
        }
        self.locals.push(Local { name, kind, default_type: None });
        self.locals.len() - 1
    }

    pub(super) fn hidden(&mut self, name: &str, span: Span) -> LocalId {
        self.declare(Name { text: name.to_owned(), span }, LocalKind::Hidden)
    }

    pub(super) fn lookup(&self, name: &str) -> Option<&Binding> {
        self.scope.iter().rev().find(|(bound, _)| bound == name).map(|(_, binding)| binding)
    }

    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let (names, lengths) = (self.scope.len(), self.parser.lengths.len());
        let parsed = parse(self);
        self.scope.truncate(names);
        self.parser.lengths.truncate(lengths);
        parsed
    }

    pub(super) fn operand(&mut self, expr: &syn::Expr) -> Expr {
        let outer = (self.first_assignable, self.in_loop);
        (self.first_assignable, self.in_loop) = (self.locals.len(), false);
        let operand = self.expr(expr, Position::Inner);
        (self.first_assignable, self.in_loop) = outer;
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
                    self.guarded(guard, rest, block)?
                }
                syn::Stmt::Expr(value, None) | syn::Stmt::Expr(value @ syn::Expr::Return(_), _)
                    if rest.is_empty() =>
                {
                    self.expr(value, position)
                }
                syn::Stmt::Macro(call) if rest.is_empty() => return Err(self.macro_call(&call.mac)),
                syn::Stmt::Expr(
                    jump @ (syn::Expr::Break(_) | syn::Expr::Continue(_) | syn::Expr::Return(_)),
                    _,
                ) => {
                    return Err(self.unsupported(jump));
                }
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

    /// An early return, and the `rest` of its block.
    fn guarded(
        &mut self,
        guard: &syn::ExprIf,
        rest: &[syn::Stmt],
        block: &syn::Block,
    ) -> Result<Expr, Error> {
        let condition = self.operand(&guard.cond);
        let early = self.block(&guard.then_branch, Position::Result);
        let late = self.deeper(
            || guard.if_token.span,
            |body| match next_if(guard) {
                Some(next) => body.guarded(next, rest, block),
                None => body.sequence(rest, block, Position::Result),
            },
        )?;
        let span = self.parser.spans.token(guard.if_token.span);
        Ok(Expr::new(ExprKind::If(condition.into(), early.into(), late.into()), span))
    }

    pub(super) fn statements(&mut self, block: &syn::Block) -> Vec<Stmt> {
        self.scoped(|body| block.stmts.iter().filter_map(|stmt| body.statement(stmt)).collect())
    }

    fn statement(&mut self, stmt: &syn::Stmt) -> Option<Stmt> {
        let parsed = match stmt {
            syn::Stmt::Local(local) => self.declaration(local),
            syn::Stmt::Expr(expr, _) => self.effect(expr).map(Some),
            syn::Stmt::Macro(call) => Err(self.macro_call(&call.mac)),
            syn::Stmt::Item(syn::Item::Const(item)) => self.local_constant(item).map(Some),
            syn::Stmt::Item(item) => Err(self
                .parser
                .error(item, "a definition holds no items but constants")
                .help("move it out of the function; a helper is a private `#[builtin]` function")),
        };
        self.parser.report(parsed).flatten()
    }

    pub(super) fn effect(&mut self, expr: &syn::Expr) -> Result<Stmt, Error> {
        match expr {
            syn::Expr::Assign(assign) => {
                Ok(Stmt::Assign(self.place(&assign.left)?, self.operand(&assign.right)))
            }
            syn::Expr::Binary(binary) if super::expr::assigning_operator(&binary.op).is_some() => {
                Ok(Stmt::Assign(self.place(&binary.left)?, self.infix(binary)))
            }
            syn::Expr::If(branch) => self.deeper(
                || branch.if_token.span,
                |body| {
                    let (condition, then) =
                        (body.operand(&branch.cond), body.statements(&branch.then_branch));
                    let otherwise = match branch.else_branch.as_ref().map(|(_, otherwise)| &**otherwise) {
                        None => Vec::new(),
                        Some(syn::Expr::Block(block)) => body.statements(&block.block),
                        Some(chained) => vec![body.effect(chained)?],
                    };
                    Ok(Stmt::If(condition, then, otherwise))
                },
            ),
            syn::Expr::Block(inner) if inner.label.is_none() => {
                Ok(Stmt::Block(self.statements(&inner.block)))
            }
            syn::Expr::Tuple(unit) if unit.elems.is_empty() => Ok(Stmt::Block(Vec::new())),
            syn::Expr::Match(choice) => self.match_effect(choice),
            syn::Expr::ForLoop(each) => self.bounded_loop(each),
            syn::Expr::Break(syn::ExprBreak { label: None, expr: None, .. }) if self.in_loop => {
                Ok(Stmt::Break)
            }
            syn::Expr::Continue(syn::ExprContinue { label: None, .. }) if self.in_loop => Ok(Stmt::Continue),
            syn::Expr::Return(_) | syn::Expr::While(_) | syn::Expr::Loop(_) | syn::Expr::Macro(_) => {
                Err(self.unsupported(expr))
            }
            syn::Expr::Break(_) | syn::Expr::Continue(_) | syn::Expr::Block(_) => Err(self.unsupported(expr)),
            _ => Err(self
                .parser
                .error(expr, "this value is not used")
                .help("a statement is a `let`, an assignment, an `if`, a `match` or a `for`")),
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

/// `if condition { ...; return value; }` with no `else`, or only more of its kind.
fn is_guard(branch: &syn::ExprIf) -> bool {
    let returns = matches!(branch.then_branch.stmts.last(), Some(syn::Stmt::Expr(syn::Expr::Return(_), _)));
    returns && (branch.else_branch.is_none() || next_if(branch).is_some_and(is_guard))
}

fn next_if(branch: &syn::ExprIf) -> Option<&syn::ExprIf> {
    if let syn::Expr::If(next) = &*branch.else_branch.as_ref()?.1 { Some(next) } else { None }
}
