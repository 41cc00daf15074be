//! Finds the integer literals that do not fit their type, where the definition itself shows that type.

use builtins_core::Scalar;
use builtins_core::syntax::{Definition, Expr, ExprKind, Pattern, Shape, Span, Stmt, TypeExpr};

/// A literal, and a type that it takes and does not fit.
pub struct Overflow {
    pub span: Span,
    pub value: i128,
    pub scalar: Scalar,
}

pub fn overflows(definition: &Definition) -> Vec<Overflow> {
    let Definition { signature, body, .. } = definition;
    let mut search = Search {
        type_arguments: signature.type_arguments(),
        locals: vec![Types::new(); body.locals.len()],
        in_branch: false,
        found: Vec::new(),
    };
    for (local, param) in signature.params.iter().enumerate() {
        search.locals[local] = search.resolve_shape(&param.shape);
    }
    search.expr(&body.value, &search.resolve_shape(&signature.result));
    search.found
}

/// The types that a value or an array's lanes have among the overloads. Empty if only a callee knows.
type Types = Vec<Scalar>;

struct Search {
    type_arguments: Vec<Vec<Scalar>>,
    locals: Vec<Types>,
    /// A branch may be for some types only, so a literal in it needs to fit just one.
    in_branch: bool,
    found: Vec<Overflow>,
}

impl Search {
    fn resolve(&self, ty: &TypeExpr) -> Types {
        self.type_arguments.iter().map(|args| ty.resolve(args)).collect()
    }

    fn resolve_shape(&self, shape: &Shape) -> Types {
        match shape {
            Shape::Scalar(ty) => self.resolve(ty),
            Shape::Array(element, _) => self.resolve_shape(element),
            Shape::Tuple(_) => Types::new(),
        }
    }

    /// The types of `expr`. `wanted` are those that its surroundings give it.
    fn expr(&mut self, expr: &Expr, wanted: &[Scalar]) -> Types {
        match &expr.kind {
            ExprKind::Int(value, None) => self.literal(expr.span, *value, wanted),
            ExprKind::Int(value, Some(suffix)) => self.literal(expr.span, *value, &[*suffix]),
            ExprKind::Local(local) => self.locals[*local].clone(),
            ExprKind::Constant(ty, constant) if !constant.is_open() => self.resolve(ty),
            ExprKind::Constant(..) | ExprKind::ArrayLength | ExprKind::Float(..) | ExprKind::Bool(_) => {
                wanted.to_vec()
            }
            ExprKind::Unary(_, value) => self.expr(value, wanted),
            ExprKind::Binary(op, value, amount) if op.is_shift() => {
                let types = self.expr(value, wanted);
                self.expr(amount, if amount.open.is_some() { &types } else { &[] });
                types
            }
            ExprKind::Binary(_, a, b) => self.pair(a, b, wanted),
            ExprKind::Compare(_, a, b) => {
                self.pair(a, b, b.open.and(a.open).map(|open| open.default_type()).as_slice());
                vec![Scalar::Bool]
            }
            ExprKind::Cast(value, ty) => {
                self.alone(value);
                self.resolve(ty)
            }
            ExprKind::ToBits(value) => bits_of(&self.alone(value)),
            ExprKind::FromBits(ty, bits) => {
                self.expr(bits, &bits_of(&self.resolve(ty)));
                self.resolve(ty)
            }
            ExprKind::Call(_, result, args) => {
                args.iter().for_each(|arg| _ = self.expr(arg, &[]));
                result.map_or(wanted.to_vec(), |ty| self.resolve(&ty))
            }
            ExprKind::Array(_) | ExprKind::Filled(..) => {
                let types = expr.operands().into_iter().map(|element| self.expr(element, wanted));
                types.fold(Types::new(), |known, types| if known.is_empty() { types } else { known })
            }
            ExprKind::Item(_) | ExprKind::Ignored | ExprKind::Method(..) => self.unknown(expr),
            ExprKind::Tuple(_) | ExprKind::Field(..) | ExprKind::Length(_) => self.unknown(expr),
            ExprKind::Index(array, index) => {
                self.alone(index);
                self.alone(array)
            }
            ExprKind::Map(array, lane, value) => {
                self.locals[*lane] = self.alone(array);
                self.alone(value)
            }
            ExprKind::If(condition, a, b) => {
                self.alone(condition);
                self.branch(|search| search.pair(a, b, wanted))
            }
            ExprKind::Block(stmts, value) => {
                self.statements(stmts);
                self.expr(value, wanted)
            }
        }
    }

    fn unknown(&mut self, expr: &Expr) -> Types {
        expr.operands().into_iter().for_each(|operand| _ = self.expr(operand, &[]));
        Types::new()
    }

    fn alone(&mut self, expr: &Expr) -> Types {
        self.expr(expr, expr.open.map(|open| open.default_type()).as_slice())
    }

    fn pair(&mut self, a: &Expr, b: &Expr, wanted: &[Scalar]) -> Types {
        let (first, second) = if a.open.is_some() { (b, a) } else { (a, b) };
        let types = self.expr(first, wanted);
        self.expr(second, &types)
    }

    fn branch<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.in_branch, true);
        let result = search(self);
        self.in_branch = outer;
        result
    }

    fn literal(&mut self, span: Span, value: i128, types: &[Scalar]) -> Types {
        let mut integers = types.iter().copied().filter(|scalar| scalar.is_int());
        let is_excused = self.in_branch && integers.clone().any(|scalar| scalar.holds(value));
        let too_small = integers.find(|scalar| !scalar.holds(value) && !is_excused);
        self.found.extend(too_small.map(|scalar| Overflow { span, value, scalar }));
        types.to_vec()
    }

    fn statements(&mut self, stmts: &[Stmt]) {
        for stmt in stmts {
            match stmt {
                Stmt::Let(pattern, shape, value) => {
                    let declared = shape.as_ref().map(|shape| self.resolve_shape(shape));
                    let types = self.expr(value, declared.as_deref().unwrap_or_default());
                    if let Pattern::Local(local) = pattern {
                        self.locals[*local] = declared.unwrap_or(types);
                    }
                }
                Stmt::Assign(place, value) => _ = self.pair(place, value, &[]),
                Stmt::Block(stmts) => self.statements(stmts),
                Stmt::Break | Stmt::Continue => {}
                Stmt::If(condition, then, otherwise) => {
                    self.alone(condition);
                    self.branch(|search| [then, otherwise].map(|side| search.statements(side)));
                }
                Stmt::For(each) => {
                    self.locals[each.counter] =
                        self.pair(&each.start, &each.end, each.default_type().as_slice());
                    self.branch(|search| search.statements(&each.body));
                }
            }
        }
    }
}

fn bits_of(types: &[Scalar]) -> Types {
    types.iter().map(|scalar| scalar.unsigned()).collect()
}
