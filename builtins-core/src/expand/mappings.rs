//! Takes a target's mappings in place of bodies.

use super::{Expander, Machine, Tier};
use crate::check::{Callee, Instance};
use crate::ir::{Binary, Comparison, Id, Instruction, Op};
use crate::syntax::{InstructionSet, Means, Passing, Substitute};
use crate::{Scalar, Type, WIDTHS};

impl Expander<'_> {
    /// The value of `id`, for a use that tells no NaN from another.
    pub(super) fn with_any_nan(&self, id: Id) -> Id {
        self.before_nan_fix.get(&id).copied().unwrap_or(id)
    }

    pub(super) fn mapped(&mut self, machine: Machine, instance: &Instance, args: &[Id]) -> Option<Vec<Id>> {
        // The body folds. An instruction would be left to the driver, which may fold it to poison.
        if self.are_constants(args) {
            return None;
        }
        let mut types = args.iter().map(|&id| self.ir.ty(id)).chain(instance.function.result_types());
        if !machine.has_bfloat() && types.any(|ty| ty.scalar == Scalar::BF16) {
            return None;
        }
        let is_taken = |substitute: &&Substitute<Callee>| match machine.tier {
            Tier::Exact => substitute.exact && !substitute.ieee,
            Tier::Ieee => substitute.exact,
            Tier::Native => substitute.native,
        };
        let mut taken = instance.substitutes.iter().filter(is_taken).filter(|it| it.is_for(machine.sets));
        let substituted = taken.find_map(|it| self.substitute(machine, it, instance, args));
        if substituted.is_some() || machine.tier != Tier::Native {
            return substituted;
        }
        let sets = machine.sets.iter().chain([&InstructionSet::Operator]);
        let mut named = sets.flat_map(|set| instance.natives.iter().filter(|mapping| mapping.set == *set));
        named.find_map(|mapping| self.instruction(machine, mapping.set, &mapping.name, instance, args))
    }

    fn substitute(
        &mut self,
        machine: Machine,
        substitute: &Substitute<Callee>,
        of: &Instance,
        args: &[Id],
    ) -> Option<Vec<Id>> {
        let takes_scalars = of.passing.iter().any(|&(passing, _)| passing == Passing::OrScalar);
        match &substitute.means {
            Means::Formula(formula) if substitute.each_lane => {
                Some(self.each_lane(args, |it, args| it.call(&formula.0, args)))
            }
            Means::Formula(formula) if takes_scalars && of.passing.len() == args.len() => {
                // As an instruction does, it gets vectors for these. PTX spreads a half with more moves.
                let operands = self.operands(of, args, self.widest(args))?;
                Some(self.call(&formula.0, &operands))
            }
            Means::Formula(formula) => Some(self.call(&formula.0, args)),
            Means::Instruction { set, name, fix, any_nan, nan_fix } => {
                let operands =
                    Vec::from_iter(args.iter().map(|&id| if *any_nan { self.with_any_nan(id) } else { id }));
                let results = self.instruction(machine, *set, name, of, &operands)?;
                let [given] = results[..] else { return Some(results) };
                let fixed = self.fixed(fix, given, args);
                let result = self.fixed(nan_fix, fixed, args);
                if self.ir.ty(result).scalar.is_float() {
                    self.before_nan_fix.insert(result, fixed);
                }
                Some(vec![result])
            }
        }
    }

    /// The results of `compute` on each lane of `args` apart, as vectors.
    pub(super) fn each_lane(
        &mut self,
        args: &[Id],
        mut compute: impl FnMut(&mut Self, &[Id]) -> Vec<Id>,
    ) -> Vec<Id> {
        let lanes = self.widest(args);
        let mut by_lane = Vec::from_iter((0..lanes).map(|lane| {
            let args = Vec::from_iter(args.iter().map(|&arg| self.lane(arg, lane)));
            // With a name it is printed here, so that one lane is finished before the next begins.
            let results = compute(self, &args);
            results.iter().for_each(|&result| self.ir.name(result, &"lane".into()));
            results
        }));
        if lanes == 1 {
            return by_lane.remove(0);
        }
        let vector = |at: usize| {
            let ty = self.ir.ty(by_lane[0][at]).scalar.with_lanes(lanes);
            self.ir.add(ty, Op::Construct(by_lane.iter().map(|results| results[at]).collect()))
        };
        (0..by_lane[0].len()).map(vector).collect()
    }

    /// One lane of a vector. A scalar stands for all of them.
    fn lane(&mut self, id: Id, lane: u8) -> Id {
        let ty = self.ir.ty(id);
        if !ty.is_vector() {
            return id;
        }
        let [fixed, given] =
            [id, self.with_any_nan(id)].map(|id| self.ir.add(ty.scalar.into(), Op::Extract(id, lane)));
        self.before_nan_fix.insert(fixed, given);
        fixed
    }

    fn fixed(&mut self, fix: &Option<Callee>, value: Id, args: &[Id]) -> Id {
        let Some(Callee(fix)) = fix else { return value };
        self.call(fix, &[&[value], &args[..fix.function.param_count - 1]].concat())[0]
    }

    /// `None` if the back end does not have it for these arguments.
    fn instruction(
        &mut self,
        machine: Machine,
        set: InstructionSet,
        name: &str,
        instance: &Instance,
        args: &[Id],
    ) -> Option<Vec<Id>> {
        let lanes = Some(self.widest(args)).filter(|lanes| instance.native_widths.contains(lanes))?;
        let operands = self.operands(instance, args, lanes)?;
        if set == InstructionSet::Operator {
            let [a, b] = [0, 1].map(|at| self.ir.splat(operands[at], lanes));
            return Some(vec![match Comparison::from_name(name) {
                Some(comparison) => self.ir.compare(comparison, a, b),
                None => self.ir.binary(Binary::Div, a, b),
            }]);
        }
        let types: Vec<Type> = operands.iter().map(|&id| self.ir.ty(id)).collect();
        let mut scalars = &instance.function.result_types()[..];
        let results = Vec::from_iter(instance.result_sizes.iter().map(|&size| {
            let scalar = scalars.split_off(..size).expect("a result has its scalars")[0].scalar;
            scalar.with_lanes(lanes * size as u8)
        }));
        let mut instruction = Instruction::new(set, name.replace("{type}", &results[0].to_string()));
        instruction.results.extend(results.iter().filter(|_| results.len() > 1));
        if !(machine.accepts)(&instruction, &types, results[0]) {
            return None;
        }
        let values = match results[..] {
            [ty] => vec![self.ir.add(ty, Op::Call(instruction, operands))],
            _ => self.ir.outputs(Op::Call(instruction, operands), &results),
        };
        let apart = |(id, &size): (Id, &usize)| if size > 1 { self.lanes_of(id) } else { vec![id] };
        Some(values.into_iter().zip(&instance.result_sizes).flat_map(apart).collect())
    }

    /// One operand per declared parameter. `None` if one that must be the same in every lane is not.
    fn operands(&mut self, instance: &Instance, mut args: &[Id], lanes: u8) -> Option<Vec<Id>> {
        let mut operands = Vec::new();
        for &(passing, count) in &instance.passing {
            let arg = args.split_off(..count)?;
            let count = u8::try_from(count).ok().filter(|count| WIDTHS.contains(count))?;
            operands.push(match passing {
                Passing::Lanes | Passing::OrScalar => self.ir.splat(arg[0], lanes),
                _ if self.widest(arg) > 1 => return None,
                _ if count == 1 => arg[0],
                _ => self.ir.add(self.ir.ty(arg[0]).scalar.with_lanes(count), Op::Construct(arg.to_vec())),
            });
        }
        Some(operands)
    }
}
