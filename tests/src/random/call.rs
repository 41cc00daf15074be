//! Random calls of definitions and methods, fitted to the callee's signature.

use std::sync::Arc;

use builtins_core::expand::Lowering;
use builtins_core::library::{Builtin, Library};
use builtins_core::parse::METHODS;
use builtins_core::syntax::{Bound, Length, METHOD_PREFIX, Shape, TypeBase, TypeExpr};

use super::ty::Ty;
use super::{FAMILY, Kind, Writer};

/// A callee with more operations than this would soon take its callers past the limit on size.
const LARGEST_CALLEE: usize = 120;
/// The same for a random one, of which few are smaller.
const LARGEST_OWN_CALLEE: usize = 400;

/// The builtins that may be called, and whether each has float arithmetic.
pub(super) struct Callees(Vec<(Arc<Builtin>, bool)>);

impl Callees {
    pub(super) fn of(library: &Library) -> Callees {
        let callee = |builtin: &Arc<Builtin>| {
            let function = builtin.overloads().last()?.expand(&Lowering::default());
            let is_own = builtin.source().family == FAMILY;
            let is_small =
                function.all_nodes().count() <= if is_own { LARGEST_OWN_CALLEE } else { LARGEST_CALLEE };
            // Their NaNs are settled, and they are the only ones that are shared or hold tables.
            let copies = if is_own { 3 } else { 1 };
            is_small.then(|| vec![(builtin.clone(), function.has_float_arithmetic()); copies])
        };
        let mut methods = Vec::from_iter(library.language().filter(|it| method_name(it).is_some()));
        methods.sort_by_key(|it| it.name());
        let on_host = library.builtins().iter().filter(|it| it.signature().access.is_none());
        // Drivers have faults in these, and are slow to compile ours.
        let on_host = on_host.filter(|it| !crate::is_long(it));
        Callees(on_host.chain(methods).filter_map(callee).flatten().collect())
    }
}

fn method_name(builtin: &Builtin) -> Option<&str> {
    builtin.name().strip_prefix(METHOD_PREFIX).filter(|name| METHODS.contains(name))
}

fn resolve(ty: &TypeExpr, type_args: &[Ty]) -> Option<Ty> {
    match (ty.base, ty.projection) {
        (TypeBase::Concrete(scalar), _) => Some(Ty::Concrete(scalar)),
        (TypeBase::Param(index), None) => Some(type_args[index]),
        (TypeBase::Param(index), Some(projection)) => type_args[index].project(projection),
    }
}

impl Writer<'_> {
    /// A call that gives `result`, if one of a few tries fits.
    pub(super) fn call(&mut self, result: Ty, depth: usize) -> Option<String> {
        (0..24).find_map(|_| {
            let (callee, has_arithmetic) = self.dice.pick(&self.callees.0);
            if has_arithmetic && !(self.arithmetic && result.is(Bound::Float)) {
                return None;
            }
            let type_args = self.type_arguments(&callee, Some(result))?;
            resolve(callee.signature().result.as_scalar()?, &type_args).filter(|&ty| ty == result)?;
            let call = self.call_of(&callee, &type_args, depth)?;
            Some(if has_arithmetic { format!("settled({call})") } else { call })
        })
    }

    /// A `let` that takes apart the results of a call.
    pub(super) fn call_for_several(&mut self) -> Option<String> {
        let has_several = |(callee, has_arithmetic): &&(Arc<Builtin>, bool)| {
            !has_arithmetic && matches!(callee.signature().result, Shape::Tuple(_))
        };
        let (callee, _) = self.dice.among(self.callees.0.iter().filter(has_several))?;
        let type_args = self.type_arguments(callee, None)?;
        let parts = callee.signature().result.parts().iter().map(|part| match part {
            Shape::Array(_, Length::Fixed(length)) => {
                Some((resolve(part.first(), &type_args)?, Kind::Row { length: *length }))
            }
            _ => Some((resolve(part.as_scalar()?, &type_args)?, Kind::Mutable)),
        });
        let (parts, call) = (parts.collect::<Option<Vec<_>>>()?, self.call_of(callee, &type_args, 1)?);
        let names =
            Vec::from_iter(parts.into_iter().map(|(ty, kind)| format!("mut {}", self.declare(ty, kind))));
        Some(format!("let ({}) = {call};", names.join(", ")))
    }

    fn type_arguments(&mut self, callee: &Builtin, result: Option<Ty>) -> Option<Vec<Ty>> {
        let signature = callee.signature();
        let type_args = signature.type_params.iter().enumerate().map(|(index, param)| {
            let result = result.filter(|_| signature.result.first().as_param() == Some(index));
            let choices = if result.is_some() { result.as_slice() } else { &self.palette };
            self.dice.among(choices.iter().copied().filter(|ty| ty.is(param.bound)))
        });
        type_args.collect()
    }

    fn call_of(&mut self, callee: &Builtin, type_args: &[Ty], depth: usize) -> Option<String> {
        let (signature, mut args, mut known) = (callee.signature(), Vec::new(), Vec::new());
        for param in &signature.params {
            let ty = resolve(param.ty(), type_args)?;
            // The first argument of each type parameter tells the callee what that is.
            let tells = param.ty().as_param().filter(|index| !known.contains(index));
            known.extend(tells);
            args.push(match param.shape {
                Shape::Array(_, Length::Fixed(length)) => {
                    format!("[{}]", Vec::from_iter((0..length).map(|_| self.closed(ty, 0))).join(", "))
                }
                Shape::Array(..) => self.array(ty, depth)?,
                _ if tells.is_some() => self.closed(ty, depth),
                _ => self.value(ty, depth),
            });
        }
        let named =
            signature.chosen_result().map_or(String::new(), |index| format!("::<{}>", type_args[index]));
        Some(match method_name(callee) {
            Some(method) => format!("{}.{method}({})", args[0], args[1..].join(", ")),
            None => format!("{}{named}({})", callee.name(), args.join(", ")),
        })
    }
}
