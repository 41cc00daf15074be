//! Random calls, fitted to the callee's signature.

use std::sync::Arc;

use builtins_core::expand::Lowering;
use builtins_core::library::Builtin;
use builtins_core::syntax::{Bound, Passing, TypeBase, TypeExpr};

use super::Writer;
use super::ty::Ty;

/// A callee with more operations than this would soon take its callers past the limit on size.
const LARGEST_CALLEE: usize = 120;

/// The builtins that may be called, and whether each has float arithmetic.
pub(super) struct Callees(Vec<(Arc<Builtin>, bool)>);

impl Callees {
    pub(super) fn of(builtins: &[Arc<Builtin>]) -> Callees {
        let callee = |builtin: &Arc<Builtin>| {
            let function = builtin.overloads().last()?.expand(&Lowering::default());
            let is_small = function.nodes.len() <= LARGEST_CALLEE;
            is_small.then(|| (builtin.clone(), function.has_float_arithmetic()))
        };
        Callees(builtins.iter().filter_map(callee).collect())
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
            let call = self.call_of(&callee, result, depth)?;
            Some(if has_arithmetic { format!("settled({call})") } else { call })
        })
    }

    fn call_of(&mut self, callee: &Builtin, result: Ty, depth: usize) -> Option<String> {
        let signature = callee.signature();
        let mut type_args = Vec::new();
        for (index, param) in signature.type_params.iter().enumerate() {
            let is_result = signature.result.first().as_param() == Some(index);
            let choices = if is_result { &[result][..] } else { &self.palette };
            type_args.push(self.dice.among(choices.iter().copied().filter(|ty| ty.is(param.bound)))?);
        }
        let resolve = |ty: &TypeExpr| match (ty.base, ty.projection) {
            (TypeBase::Concrete(scalar), _) => Some(Ty::Concrete(scalar)),
            (TypeBase::Param(index), None) => Some(type_args[index]),
            (TypeBase::Param(index), Some(projection)) => type_args[index].project(projection),
        };
        resolve(signature.result.as_scalar()?).filter(|&ty| ty == result)?;

        let (mut args, mut known) = (Vec::new(), Vec::new());
        for param in &signature.params {
            let ty = resolve(&param.ty())?;
            // The first argument of each type parameter tells the callee what that is.
            let tells = param.ty().as_param().filter(|index| !known.contains(index));
            known.extend(tells);
            args.push(match param.passing {
                Passing::Whole => self.array(ty, depth)?,
                _ if tells.is_some() => self.closed(ty, depth),
                _ => self.value(ty, depth),
            });
        }
        let named = signature.chosen_result().map_or(String::new(), |_| format!("::<{result}>"));
        Some(format!("{}{named}({})", callee.name(), args.join(", ")))
    }
}
