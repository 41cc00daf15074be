//! Types the helpers that substitutes name.

use super::call::type_argument;
use super::value::Ty;
use super::{Callee, Checked, Checker};
use crate::Scalar;
use crate::syntax::{Means, Name, Substitute};

impl Checker<'_> {
    /// Those that cover this instance.
    pub(super) fn substitutes(&mut self, declared: &[Substitute]) -> Vec<Substitute<Callee>> {
        let covering = declared.iter().filter(|substitute| substitute.covers(self.type_args));
        let checked = |&Substitute { ref means, exact, native, each_lane, ieee, ref on, ref types, span }| {
            let means = self.means(means).ok()?;
            Some(Substitute {
                means,
                exact,
                native,
                each_lane,
                ieee,
                on: on.clone(),
                types: types.clone(),
                span,
            })
        };
        covering.filter_map(checked).collect()
    }

    fn means(&mut self, means: &Means) -> Checked<Means<Callee>> {
        let signature = self.builtin.signature();
        let result = &self.resolve_shape(&signature.result)?;
        let args = signature.params.iter().map(|param| self.resolve_shape(&param.shape));
        let args = args.collect::<Checked<Vec<_>>>()?;
        match means {
            Means::Formula(formula) => self.helper(formula, &args, args.len(), result).map(Means::Formula),
            Means::Instruction { set, name, fix, any_nan, nan_fix } => {
                let args = [std::slice::from_ref(result), &args[..]].concat();
                let [fix, nan_fix] = [fix, nan_fix].map(|helper| {
                    helper.as_ref().map(|helper| self.helper(helper, &args, 1, result)).transpose()
                });
                Ok(Means::Instruction {
                    set: *set,
                    name: name.clone(),
                    fix: fix?,
                    any_nan: *any_nan,
                    nan_fix: nan_fix?,
                })
            }
        }
    }

    /// The instance of `name` that gives `result` from the first of `args`, `fewest` or more.
    fn helper(&mut self, name: &Name, args: &[Ty], fewest: usize, result: &Ty) -> Checked<Callee> {
        let Some(helper) = self.builtin.callee(&name.text) else { return self.blame_callee() };
        let signature = helper.signature();
        let given =
            signature.params.iter().map(|param| &param.shape).zip(args).chain([(&signature.result, result)]);
        let type_args = signature.type_params.iter().enumerate().map(|(index, param)| {
            let scalar = given.clone().find_map(|(shape, ty)| type_argument(shape, ty, index))?;
            param.bound.contains(scalar).then_some(scalar)
        });
        let array_lanes = if signature.array_length.is_some() { self.array_lanes } else { 1 };
        let fits = |type_args: &Vec<Scalar>| {
            let is = |(shape, ty): (_, &Ty)| {
                Self::type_of_shape(shape, type_args, array_lanes, helper.items()).is_ok_and(|it| it == *ty)
            };
            (fewest..=args.len()).contains(&signature.params.len()) && given.clone().all(is)
        };
        let Some(type_args) = type_args.collect::<Option<Vec<_>>>().filter(fits) else {
            let wanted = Vec::from_iter(args.iter().map(Ty::to_string)).join(", ");
            let message = format!("`{}` cannot be called as `fn({wanted}) -> {result}`", name.text);
            let hint = match fewest == args.len() {
                true => "a formula has the definition's parameters and result",
                false => "a fix takes the instruction's result, then as many of the arguments as it needs",
            };
            return self.fail(self.type_error(name.span, message).help(hint));
        };
        helper.instance(&type_args, array_lanes).map(Callee).or_else(|_| self.blame_callee())
    }
}
