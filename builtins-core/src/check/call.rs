//! Types calls: infers the callee's type arguments, then checks the arguments against them.

use std::sync::Arc;

use super::value::{Operand, Ty};
use super::{Callee, Checked, Checker, Instance, Reported, Resolved};
use crate::ir::{Id, Op};
use crate::parse::Error;
use crate::syntax::{Expr, ExprKind, Length, METHOD_PREFIX, Name, Shape, Signature, Span, TypeExpr};
use crate::{Scalar, Type, WIDTHS};

impl<'a> Checker<'a> {
    pub(super) fn callee(&self, name: &Name, is_method: bool) -> Option<&'a dyn Resolved> {
        if is_method { self.builtin.of_language(&name.text) } else { self.builtin.callee(&name.text) }
    }

    pub(super) fn method(
        &mut self,
        name: &Name,
        args: &[Expr],
        hint: Option<&Ty>,
        span: Span,
    ) -> Checked<Operand> {
        let Some(callee) = self.callee(name, true) else { return self.not_yet_defined(&name.text, span) };
        let (method, wanted) = (&name.text[METHOD_PREFIX.len()..], callee.signature().params.len() - 1);
        if args.len() - 1 != wanted {
            let plural = if wanted == 1 { "" } else { "s" };
            return self.fail(Error::new(span, format!("`{method}` takes {wanted} argument{plural}")));
        }
        self.call(callee, method, None, args, hint, span)
    }

    /// An operator that is a definition of the family `language`, on values that have been checked.
    pub(super) fn operator(
        &mut self,
        name: &str,
        type_args: &[Scalar],
        args: &[Id],
        span: Span,
    ) -> Checked<Id> {
        let Some(callee) = self.builtin.of_language(name) else { return self.not_yet_defined(name, span) };
        let instance = callee.instance(type_args, 1).or_else(|_| self.blame_callee())?;
        Ok(self.invoke(instance, args.to_vec())?[0])
    }

    fn not_yet_defined<T>(&mut self, name: &str, span: Span) -> Checked<T> {
        self.fail(Error::new(
            span,
            format!("this needs the standard `{name}`, which comes after this definition"),
        ))
    }

    pub(super) fn call(
        &mut self,
        callee: &dyn Resolved,
        name: &str,
        named_result: Option<&TypeExpr>,
        args: &[Expr],
        hint: Option<&Ty>,
        span: Span,
    ) -> Checked<Operand> {
        let signature = callee.signature();
        if args.len() != signature.params.len() {
            let names: Vec<&str> = signature.params.iter().map(|param| param.name.text.as_str()).collect();
            let plural = if names.len() == 1 { "" } else { "s" };
            let message = format!("`{name}` takes {} argument{plural}, not {}", names.len(), args.len());
            return self
                .fail(Error::new(span, message).hint(format!("write `{name}({})`", names.join(", "))));
        }
        let named_result = named_result.map(|ty| Ty::Scalar(self.resolve(ty)));
        let mut lowered = vec![None; args.len()];
        let type_args =
            self.infer(signature, name, args, named_result.as_ref().or(hint), &mut lowered, span)?;

        // 0 accepts any length, until an argument has given `N`.
        let (mut array_lanes, mut operands) = (0, Vec::new());
        for ((param, arg), early) in signature.params.iter().zip(args).zip(lowered) {
            let expected = Self::type_of_shape(&param.shape, &type_args, array_lanes, callee.items());
            let expected = expected.or_else(|_| self.blame_callee())?;
            let value = early.map_or_else(|| self.operand(arg, Some(&expected)), Ok);
            let value = value.and_then(|value| self.confirm_value(value, &expected, arg.span));
            if let Some(length) =
                value.as_ref().ok().and_then(|it| generic_length(&param.shape, &self.type_of(it)))
            {
                let too_long =
                    Error::new(arg.span, format!("an array passed as `N` has at most {} elements", u8::MAX));
                array_lanes = u8::try_from(length).or_else(|_| self.fail(too_long))?;
            }
            operands.push(value.and_then(|value| self.flatten(&value)));
        }
        let operands = operands.into_iter().collect::<Checked<Vec<_>>>()?.concat();

        let instance = match callee.instance(&type_args, array_lanes.max(1)) {
            Ok(instance) if instance.function.param_count == operands.len() => instance,
            Ok(_) => {
                return self
                    .fail(Error::new(span, format!("the arrays of `{name}` must all have the length `N`")));
            }
            // The library checks a definition at the widths of vectors only.
            Err(errors) if !WIDTHS.contains(&array_lanes.max(1)) && !errors.is_empty() => {
                let message =
                    format!("`{name}` has a mistake where `N` is {array_lanes}: {}", errors[0].message);
                return self.fail(Error::new(span, message));
            }
            Err(_) => return self.blame_callee(),
        };
        let ty = instance.result.clone();
        let value = ty.assemble(&mut self.invoke(instance, operands)?.into_iter());
        named_result.map_or(Ok(value.clone()), |expected| self.confirm_value(value, &expected, span))
    }

    fn invoke(&mut self, instance: Arc<Instance>, args: Vec<Id>) -> Checked<Vec<Id>> {
        let callee = Callee(instance);
        let is_known = callee.0.shared_as.is_some() && !self.shared_callees.insert(callee.clone());
        self.spend(if is_known { super::INLINED_HELPER_NODES } else { callee.0.expanded_size })?;
        let types = Vec::from_iter(callee.0.result.scalars().into_iter().map(Type::from));
        Ok(match types[..] {
            [ty] => vec![self.ir.add(ty, Op::Call(callee, args))],
            _ => self.ir.outputs(Op::Call(callee, args), &types),
        })
    }

    /// The callee has its own error, so this call adds none.
    pub(super) fn blame_callee<T>(&mut self) -> Checked<T> {
        self.callee_failed = true;
        Err(Reported)
    }

    /// Each type argument comes from the first argument of that type that has a type of its own,
    /// or else from the result. The arguments that were lowered to find out are left in `lowered`.
    fn infer(
        &mut self,
        signature: &Signature,
        callee: &str,
        args: &[Expr],
        result: Option<&Ty>,
        lowered: &mut [Option<Operand>],
        span: Span,
    ) -> Checked<Vec<Scalar>> {
        let mut type_args = Vec::new();
        for (index, type_param) in signature.type_params.iter().enumerate() {
            let from_result = result.and_then(|ty| type_argument(&signature.result, ty, index));
            let has_it = |&at: &usize| {
                signature.params[at].shape.scalars().iter().any(|ty| ty.as_param() == Some(index))
            };
            let mut alike = (0..args.len()).filter(has_it);
            let typed = alike.clone().find(|&at| !self.needs_hint(&args[at]));
            let in_part = |at: usize| self.typed_part(&signature.params[at].shape, &args[at], index);
            if let (None, Some(part)) = (typed, alike.clone().find_map(in_part)) {
                let scalar = self.scalar(part, None).map(|id| self.scalar_of(id))?;
                self.require(scalar, type_param.bound, &format!("`{callee}`"), part.span)?;
                type_args.push(scalar);
                continue;
            }
            let by_default = || alike.find(|&at| from_result.is_none() && mixes_in_a_literal(&args[at]));
            let (scalar, source) = match (typed.or_else(by_default), from_result) {
                (Some(at), _) => {
                    let hint = from_result.map(Ty::Scalar);
                    let value =
                        lowered[at].take().map_or_else(|| self.operand(&args[at], hint.as_ref()), Ok)?;
                    let found = self.type_of(lowered[at].insert(value));
                    // An argument of another shape is reported with the type that it should have.
                    (
                        type_argument(&signature.params[at].shape, &found, index)
                            .unwrap_or(found.scalars()[0]),
                        args[at].span,
                    )
                }
                (None, Some(scalar)) => (scalar, span),
                (None, None) => {
                    let message = format!("cannot tell what `{}` is in this call", type_param.name.text);
                    let hint = format!("give an argument a type, or name the result: `{callee}::<U>(...)`");
                    return self.fail(Error::new(span, message).hint(hint));
                }
            };
            self.require(scalar, type_param.bound, &format!("`{callee}`"), source)?;
            if index == 0 && !signature.has_type(scalar) {
                let error =
                    self.type_error(source, format!("`{callee}` does not take `{}`", scalar.rust_name()));
                return self.fail(
                    error.help(
                        "convert the argument, or narrow this definition with `#[builtin(types(...))]`",
                    ),
                );
            }
            type_args.push(scalar);
        }
        Ok(type_args)
    }

    /// In a tuple such as `(x, 0.5)`, a part with a type of its own where `shape` has the type parameter at `index`.
    fn typed_part<'e>(&self, shape: &Shape, arg: &'e Expr, index: usize) -> Option<&'e Expr> {
        match (shape, &arg.kind) {
            (Shape::Tuple(shapes), ExprKind::Tuple(parts)) => {
                shapes.iter().zip(parts).find_map(|(shape, part)| self.typed_part(shape, part, index))
            }
            (Shape::Scalar(ty), _) => {
                Some(arg).filter(|_| ty.as_param() == Some(index) && !self.needs_hint(arg))
            }
            _ => None,
        }
    }
}

/// What stands in `ty` where `shape` has the type parameter at `index`.
pub(super) fn type_argument(shape: &Shape, ty: &Ty, index: usize) -> Option<Scalar> {
    match (shape, ty.innermost()) {
        (Shape::Scalar(written), Ty::Scalar(scalar)) => {
            (written.as_param() == Some(index)).then_some(*scalar)
        }
        (Shape::Array(element, _), ty) => type_argument(element, ty, index),
        (Shape::Tuple(shapes), Ty::Tuple(parts)) => {
            shapes.iter().zip(parts).find_map(|(shape, part)| type_argument(shape, part, index))
        }
        _ => None,
    }
}

/// What stands in `ty` where `shape` has `N`.
fn generic_length(shape: &Shape, ty: &Ty) -> Option<usize> {
    match (shape, ty) {
        (Shape::Array(_, Length::Generic), Ty::Array(_, length)) => Some(*length),
        (Shape::Array(shape, _), Ty::Array(ty, _)) => generic_length(shape, ty),
        (Shape::Tuple(shapes), Ty::Tuple(parts)) => {
            shapes.iter().zip(parts).find_map(|(it, part)| generic_length(it, part))
        }
        _ => None,
    }
}

/// Where nothing else gives a type, `1 + convert(x)` has that of a lone literal.
fn mixes_in_a_literal(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call(_, _, args) | ExprKind::Method(_, args) | ExprKind::Array(args) => {
            args.iter().any(mixes_in_a_literal)
        }
        _ => expr.open.is_none(),
    }
}
