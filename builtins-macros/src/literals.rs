//! Finds the integer literals that do not fit their type, where the definition itself shows that type.

use builtins_core::Scalar;
use builtins_core::syntax::{Definition, Expr, ExprKind, Local, Pattern, Shape, Span, Stmt, TypeExpr};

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
        declared: &body.locals,
        locals: vec![Types::default(); body.locals.len()],
        in_branch: false,
        found: Vec::new(),
    };
    for (local, param) in signature.params.iter().enumerate() {
        search.locals[local] = search.resolve_shape(&param.shape);
    }
    search.expr(&body.value, &search.resolve_shape(&signature.result));
    search.found
}

/// The types that a value has among the overloads. An array has those of its elements. Empty if only a
/// callee or an item knows.
#[derive(Clone, Default)]
struct Types {
    scalars: Vec<Scalar>,
    /// Of a tuple.
    parts: Vec<Types>,
}

impl Types {
    fn of(scalars: impl IntoIterator<Item = Scalar>) -> Types {
        Types { scalars: scalars.into_iter().collect(), parts: Vec::new() }
    }

    fn of_tuple(parts: impl Iterator<Item = Types>) -> Types {
        Types { scalars: Vec::new(), parts: parts.collect() }
    }

    fn part(&self, position: usize) -> Types {
        self.parts.get(position).cloned().unwrap_or_default()
    }

    fn bits(&self) -> Types {
        Types::of(self.scalars.iter().map(|scalar| scalar.unsigned()))
    }
}

struct Search<'a> {
    type_arguments: Vec<Vec<Scalar>>,
    declared: &'a [Local],
    locals: Vec<Types>,
    /// A branch may be for some types only, so a literal in it needs to fit just one.
    in_branch: bool,
    found: Vec<Overflow>,
}

impl Search<'_> {
    fn resolve(&self, ty: &TypeExpr) -> Types {
        Types::of(self.type_arguments.iter().map(|args| ty.resolve(args)))
    }

    fn resolve_shape(&self, shape: &Shape) -> Types {
        match shape {
            Shape::Scalar(ty) => self.resolve(ty),
            Shape::Array(element, _) => self.resolve_shape(element),
            Shape::Tuple(parts) => Types::of_tuple(parts.iter().map(|part| self.resolve_shape(part))),
        }
    }

    /// The types of `expr`. `wanted` are those that its surroundings give it.
    fn expr(&mut self, expr: &Expr, wanted: &Types) -> Types {
        let unknown = &Types::default();
        match &expr.kind {
            ExprKind::Int(value, None) => self.literal(expr.span, *value, wanted),
            ExprKind::Int(value, Some(suffix)) => self.literal(expr.span, *value, &Types::of([*suffix])),
            ExprKind::Local(local) => self.locals[*local].clone(),
            ExprKind::Constant(ty, constant) if !constant.is_open() => self.resolve(ty),
            ExprKind::Constant(..) | ExprKind::ArrayLength | ExprKind::Float(..) | ExprKind::Bool(_) => {
                wanted.clone()
            }
            ExprKind::Item(_) | ExprKind::Ignored => wanted.clone(),
            ExprKind::Unary(_, value) => self.expr(value, wanted),
            ExprKind::Binary(op, value, amount) if op.is_shift() => {
                let types = self.expr(value, wanted);
                self.expr(amount, if amount.open.is_some() { &types } else { unknown });
                types
            }
            ExprKind::Binary(_, a, b) => self.alike(vec![a, b], wanted),
            ExprKind::Compare(_, a, b) => {
                self.alike(vec![a, b], &Types::of(b.open.and(a.open).map(|open| open.default_type())));
                Types::of([Scalar::Bool])
            }
            ExprKind::Cast(value, ty) => {
                self.alone(value);
                self.resolve(ty)
            }
            ExprKind::ToBits(value) => self.alone(value).bits(),
            ExprKind::FromBits(ty, bits) => {
                self.expr(bits, &self.resolve(ty).bits());
                self.resolve(ty)
            }
            ExprKind::Call(_, Some(result), args) => {
                args.iter().for_each(|arg| _ = self.expr(arg, unknown));
                self.resolve(result)
            }
            ExprKind::Call(_, None, args) | ExprKind::Method(_, args) => {
                args.iter().for_each(|arg| _ = self.expr(arg, unknown));
                wanted.clone()
            }
            ExprKind::Array(_) | ExprKind::Filled(..) => self.alike(expr.operands(), wanted),
            ExprKind::Tuple(parts) => {
                Types::of_tuple(parts.iter().enumerate().map(|(at, part)| self.expr(part, &wanted.part(at))))
            }
            ExprKind::Field(tuple, field) => self.alone(tuple).part(*field),
            ExprKind::Length(array) => {
                self.alone(array);
                Types::of([Scalar::U32])
            }
            ExprKind::Index(array, index) => {
                self.alone(index);
                self.expr(array, wanted)
            }
            ExprKind::Map(array, lane, value) => {
                self.locals[*lane] = self.alone(array);
                self.expr(value, wanted)
            }
            ExprKind::If(condition, a, b) => {
                self.alone(condition);
                self.branch(|search| search.alike(vec![a, b], wanted))
            }
            ExprKind::Block(stmts, value) => {
                self.statements(stmts);
                self.expr(value, wanted)
            }
        }
    }

    fn alone(&mut self, expr: &Expr) -> Types {
        self.expr(expr, &Types::of(expr.open.map(|open| open.default_type())))
    }

    /// Expressions of one type. Those that have a type of their own go first.
    fn alike(&mut self, mut exprs: Vec<&Expr>, wanted: &Types) -> Types {
        exprs.sort_by_key(|expr| expr.open.is_some());
        exprs.into_iter().fold(wanted.clone(), |known, expr| self.expr(expr, &known))
    }

    fn branch<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.in_branch, true);
        let result = search(self);
        self.in_branch = outer;
        result
    }

    fn literal(&mut self, span: Span, value: i128, types: &Types) -> Types {
        let mut integers = types.scalars.iter().copied().filter(|scalar| scalar.is_int());
        let is_excused = self.in_branch && integers.clone().any(|scalar| scalar.holds(value));
        let too_small = integers.find(|scalar| !scalar.holds(value) && !is_excused);
        self.found.extend(too_small.map(|scalar| Overflow { span, value, scalar }));
        types.clone()
    }

    /// The types that a pattern's variables have where nothing gives them one.
    fn defaults(&self, pattern: &Pattern) -> Types {
        match pattern {
            Pattern::Local(local) => Types::of(self.declared[*local].default_type),
            Pattern::Tuple(parts, _) => Types::of_tuple(parts.iter().map(|part| self.defaults(part))),
            Pattern::Array(..) => Types::default(),
        }
    }

    fn bind(&mut self, pattern: &Pattern, types: Types) {
        match pattern {
            Pattern::Local(local) => self.locals[*local] = types,
            Pattern::Tuple(parts, _) => {
                parts.iter().enumerate().for_each(|(at, part)| self.bind(part, types.part(at)))
            }
            Pattern::Array(elements, _) => {
                elements.iter().for_each(|element| self.bind(element, types.clone()))
            }
        }
    }

    fn statements(&mut self, stmts: &[Stmt]) {
        for stmt in stmts {
            match stmt {
                Stmt::Let(pattern, shape, value) => {
                    let declared = shape.as_ref().map(|shape| self.resolve_shape(shape));
                    let types = self.expr(value, &declared.clone().unwrap_or_else(|| self.defaults(pattern)));
                    self.bind(pattern, declared.unwrap_or(types));
                }
                Stmt::Assign(place, value) => {
                    let types = self.alone(place);
                    self.expr(value, &types);
                }
                Stmt::Block(stmts) => self.statements(stmts),
                Stmt::Break | Stmt::Continue => {}
                Stmt::If(condition, then, otherwise) => {
                    self.alone(condition);
                    self.branch(|search| [then, otherwise].map(|side| search.statements(side)));
                }
                Stmt::For(each) => {
                    self.locals[each.counter] =
                        self.alike(vec![&each.start, &each.end], &Types::of(each.default_type()));
                    self.branch(|search| search.statements(&each.body));
                }
            }
        }
    }
}
