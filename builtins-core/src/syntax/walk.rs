//! Ways through a syntax tree.

use super::{Body, Expr, ExprKind, Signature, Stmt, TypeExpr};

impl Expr {
    /// The expressions directly within it. Of a block, only the value.
    pub fn operands(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Int(..) | Float(..) | Bool(_) | Local(_) | ArrayLength | Item(_) | Constant(..) | Ignored => {
                Vec::new()
            }
            Unary(_, a) | Cast(a, _) | ToBits(a) | FromBits(_, a) | Block(_, a) => vec![a],
            Field(a, _) | Filled(a, _) | Length(a) => vec![a],
            Binary(_, a, b) | Compare(_, a, b) | Index(a, b) | Map(a, _, b) => vec![a, b],
            If(condition, a, b) => vec![condition, a, b],
            Call(_, _, all) | Method(_, all) | Tuple(all) | Array(all) => all.iter().collect(),
        }
    }
}

impl Stmt {
    /// The expressions directly within it.
    pub fn operands(&self) -> Vec<&Expr> {
        match self {
            Stmt::Let(_, _, value) | Stmt::If(value, ..) => vec![value],
            Stmt::Assign(place, value) => vec![place, value],
            Stmt::For(each) => vec![&each.start, &each.end],
            Stmt::Block(_) | Stmt::Break | Stmt::Continue => Vec::new(),
        }
    }

    /// The statements directly within it, apart from those in its operands.
    pub fn inner(&self) -> impl Iterator<Item = &Stmt> {
        let blocks: [&[Stmt]; 2] = match self {
            Stmt::If(_, then, otherwise) => [then, otherwise],
            Stmt::Block(stmts) => [stmts, &[]],
            Stmt::For(each) => [&each.body, &[]],
            Stmt::Let(..) | Stmt::Assign(..) | Stmt::Break | Stmt::Continue => [&[], &[]],
        };
        blocks.into_iter().flatten()
    }

    /// Whether it holds a `break` or `continue` of the loop around it.
    pub fn may_end_turn(&self) -> bool {
        match self {
            Stmt::Break | Stmt::Continue => true,
            Stmt::For(_) => false,
            _ => self.inner().any(Stmt::may_end_turn),
        }
    }
}

impl Signature {
    /// Every scalar type that it spells out.
    pub fn written_types(&self) -> Vec<TypeExpr> {
        let shapes = self.params.iter().map(|param| &param.shape).chain([&self.result]);
        shapes.flat_map(|shape| shape.scalars()).copied().collect()
    }
}

impl Body {
    /// Every scalar type that it spells out.
    pub fn written_types(&self) -> Vec<TypeExpr> {
        let mut types = Vec::new();
        in_expr(&self.value, &mut types);
        types
    }
}

fn in_expr(expr: &Expr, types: &mut Vec<TypeExpr>) {
    match &expr.kind {
        ExprKind::Constant(ty, _) | ExprKind::Cast(_, ty) | ExprKind::FromBits(ty, _) => types.push(*ty),
        ExprKind::Call(_, result, _) => types.extend(*result),
        ExprKind::Block(stmts, _) => stmts.iter().for_each(|stmt| in_statement(stmt, types)),
        _ => {}
    }
    expr.operands().into_iter().for_each(|operand| in_expr(operand, types));
}

fn in_statement(stmt: &Stmt, types: &mut Vec<TypeExpr>) {
    if let Stmt::Let(_, Some(shape), _) = stmt {
        types.extend(shape.scalars());
    }
    stmt.operands().into_iter().for_each(|operand| in_expr(operand, types));
    stmt.inner().for_each(|inner| in_statement(inner, types));
}
