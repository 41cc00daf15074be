//! From a definition's scalar IR to the function of one overload: calls inlined, lanes widened.

use crate::Scalar;
use crate::Type;
use crate::check::Instance;
use crate::ir::{Builder, Comparison, Function, Id, Instruction, Op};
use crate::overload::Overload;
use crate::syntax::{InstructionSet, Passing};

/// Whether a back end can emit an instruction with these operands and this result.
pub type Accepts<'a> = &'a dyn Fn(&Instruction, &[Type], Type) -> bool;

/// What a back end wants of an expansion. The default is the exact profile, with real bools.
#[derive(Clone, Copy, Default)]
pub struct Lowering<'a> {
    /// Set for the native profile.
    pub native: Option<Native<'a>>,
    /// Whether vectors of bool are passed as `char` lanes of 0 or 1, as OpenCL C needs.
    pub char_bool_vectors: bool,
}

/// The instructions that a back end has.
#[derive(Clone, Copy)]
pub struct Native<'a> {
    /// Its instruction sets, the preferred first. [`InstructionSet::Operator`] is implied, and last.
    pub sets: &'a [InstructionSet],
    /// Where this refuses, the next mapping is tried, and in the end the body.
    pub accepts: Accepts<'a>,
}

impl Lowering<'_> {
    /// The type that stands for `ty` in a function's signature.
    pub fn passed_as(&self, ty: Type) -> Type {
        let as_char = self.char_bool_vectors && ty.scalar == Scalar::Bool && ty.is_vector();
        if as_char { ty.with_scalar(Scalar::I8) } else { ty }
    }
}

impl Overload {
    /// The function that this overload computes.
    pub fn expand(&self, lowering: &Lowering) -> Function {
        let instance = self.builtin.instance(&self.type_args, self.array_lanes).unwrap_or_else(|errors| {
            panic!("`{self}` is from a library that was trusted wrongly: {errors:?}")
        });
        let declared = &self.builtin.signature().params;
        let mut expander = Expander { ir: Builder::default(), native: lowering.native };
        let params = declared.iter().zip(&self.params);
        let params: Vec<Id> =
            params.map(|(p, &ty)| expander.ir.param(lowering.passed_as(ty), &p.name.text)).collect();

        let mut args = Vec::new();
        for ((param, ty), mut id) in declared.iter().zip(&self.params).zip(params) {
            if param.ty.resolve(&self.type_args) == Scalar::Bool {
                id = expander.read_truth(id, ty.scalar != Scalar::Bool);
            }
            let lane = expander.ir.ty(id).scalar.into();
            match param.passing {
                Passing::Whole if ty.is_vector() => {
                    args.extend((0..ty.lanes).map(|index| expander.ir.add(lane, Op::Extract(id, index))));
                }
                _ => args.push(id),
            }
        }

        let result = expander.call(&instance, &args);
        let mut ir = expander.ir;
        let (result, passed) = (ir.splat(result, self.lanes), lowering.passed_as(self.result));
        let is_mask = self.result.scalar != Scalar::Bool && self.result.is_vector();
        let result = match ir.ty(result) {
            ty if ty == passed => result,
            _ => ir.truth_value(result, passed.scalar, if is_mask { u64::MAX } else { 1 }),
        };
        ir.finish(result)
    }
}

/// A value stays a scalar for as long as it depends on scalars alone.
struct Expander<'a> {
    ir: Builder<Instruction>,
    native: Option<Native<'a>>,
}

impl Expander<'_> {
    /// A bool from the way it was passed: the top bit of a mask's lane, or else any bit.
    fn read_truth(&mut self, id: Id, is_mask: bool) -> Id {
        match self.ir.ty(id) {
            ty if ty.scalar == Scalar::Bool => id,
            ty if is_mask && ty.is_vector() => {
                let signed = self.ir.bitcast(id, ty.scalar.signed());
                self.ir.compare_with(Comparison::Lt, signed, 0)
            }
            _ => self.ir.compare_with(Comparison::Ne, id, 0),
        }
    }

    fn widest(&self, operands: &[Id]) -> u8 {
        operands.iter().map(|&id| self.ir.ty(id).lanes).max().unwrap_or(1)
    }

    fn call(&mut self, instance: &Instance, args: &[Id]) -> Id {
        if let Some(id) = self.native_call(instance, args) {
            return id;
        }
        let mut values: Vec<Id> = args.to_vec();
        for node in &instance.function.nodes[args.len()..] {
            let operands: Vec<Id> = node.op.operands().iter().map(|id| values[id.index()]).collect();
            let id = if let Op::Call(callee, _) = &node.op {
                self.call(&callee.0, &operands)
            } else {
                let lanes = self.widest(&operands);
                let op = node.op.map(|id| self.ir.splat(values[id.index()], lanes), |_| unreachable!());
                self.ir.add(node.ty.scalar.with_lanes(lanes), op)
            };
            if let Some(name) = &node.name {
                self.ir.name(id, name);
            }
            values.push(id);
        }
        values[instance.function.result.index()]
    }

    fn native_call(&mut self, instance: &Instance, args: &[Id]) -> Option<Id> {
        let native = self.native.filter(|_| !instance.natives.is_empty())?;
        let lanes = Some(self.widest(args)).filter(|lanes| instance.native_widths.contains(lanes))?;
        let operands = self.native_operands(instance, args, lanes)?;
        let types: Vec<Type> = operands.iter().map(|&id| self.ir.ty(id)).collect();
        let result = instance.function[instance.function.result].ty.scalar.with_lanes(lanes);
        let named_in =
            |set: InstructionSet| instance.natives.iter().filter(move |mapping| mapping.set == set);
        let accepted = (native.sets.iter().flat_map(|&set| named_in(set)))
            .map(|mapping| Instruction {
                set: mapping.set,
                name: mapping.name.replace("{type}", &result.to_string()),
            })
            .find(|instruction| (native.accepts)(instruction, &types, result));
        match accepted {
            Some(instruction) => Some(self.ir.add(result, Op::Call(instruction, operands))),
            None => {
                let op = Comparison::from_name(&named_in(InstructionSet::Operator).next()?.name)?;
                let [a, b] = [0, 1].map(|at| self.ir.splat(operands[at], lanes));
                Some(self.ir.compare(op, a, b))
            }
        }
    }

    /// One operand per declared parameter. `None` if one that must be the same in every lane is not.
    fn native_operands(&mut self, instance: &Instance, mut args: &[Id], lanes: u8) -> Option<Vec<Id>> {
        let mut operands = Vec::new();
        for &passing in &instance.passing {
            let count = if passing == Passing::Whole { instance.array_lanes } else { 1 };
            let arg = args.split_off(..usize::from(count))?;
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
