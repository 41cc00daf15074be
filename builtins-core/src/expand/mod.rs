//! From a definition's scalar IR to the function of one overload: calls inlined, lanes widened.

mod lines;
mod mappings;

use std::collections::HashMap;

use lines::Expander;

use crate::check::Resolved;
use crate::ir::{Comparison, Function, Id, Instruction, Op};
use crate::overload::Overload;
use crate::syntax::{InstructionSet, Passing};
use crate::{Scalar, Type};

/// Whether a back end can emit an instruction with these operands and this result.
pub type Accepts<'a> = &'a dyn Fn(&Instruction, &[Type], Type) -> bool;

/// What a back end wants of an expansion. The default is the bodies alone, with real bools.
#[derive(Clone, Copy, Default)]
pub struct Lowering<'a> {
    /// What may stand in for bodies.
    pub machine: Option<Machine<'a>>,
    /// Whether vectors of bool are passed as `char` lanes of 0 or 1, as OpenCL C needs.
    pub char_bool_vectors: bool,
}

/// The instructions that a back end has, and which mappings to them it takes.
#[derive(Clone, Copy)]
pub struct Machine<'a> {
    /// Its instruction sets, the preferred first. [`InstructionSet::Operator`] is implied, and last.
    pub sets: &'a [InstructionSet],
    /// Where this refuses, the next mapping is tried, and in the end the body.
    pub accepts: Accepts<'a>,
    /// The mappings to take.
    pub tier: Tier,
}

impl Machine<'_> {
    /// Elsewhere a `bf16` may only pass through bodies, which hold it as its bits.
    fn has_bfloat(&self) -> bool {
        self.sets.iter().any(|set| matches!(set, InstructionSet::Mlir | InstructionSet::Host))
    }
}

/// Which of a definition's mappings are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tier {
    /// The exact ones that no flush mode reaches.
    Exact,
    /// Every exact one: the code keeps denormals, rounds to nearest even and has no fast math.
    Ieee,
    /// The native ones.
    Native,
}

impl Lowering<'_> {
    /// The type that stands for `ty` in a function's signature.
    pub fn passed_as(&self, ty: Type) -> Type {
        let as_char = self.char_bool_vectors && ty.scalar == Scalar::Bool && ty.is_vector();
        if as_char { ty.with_scalar(Scalar::I8) } else { ty }
    }
}

/// The part of an expansion that a proof or the linker wants. The default is the whole.
#[derive(Clone, Copy, Default)]
pub struct Part<'a> {
    /// Whether the result is what a use that tells no NaN from another gets.
    pub with_any_nan: bool,
    /// If set, it hears the name and types of each exported callee, and says whether that keeps its body.
    pub leaves_out: Option<LeftOut<'a>>,
}

/// See [`Part::leaves_out`].
pub type LeftOut<'a> = &'a dyn Fn(&str, &[Scalar]) -> bool;

impl Overload {
    /// The function that this overload computes.
    pub fn expand(&self, lowering: &Lowering) -> Function {
        self.expand_for_use(lowering, &[], Part::default())
    }

    /// As [`Overload::expand`], for a proof.
    pub fn expand_part(&self, lowering: &Lowering, part: Part) -> Function {
        self.expand_for_use(lowering, &[], part)
    }

    /// For a call whose leading arguments may be known: these bits, in every lane. Their parameters stay.
    pub fn expand_for_use(&self, lowering: &Lowering, constants: &[Option<u64>], part: Part) -> Function {
        let instance = self.builtin.instance(&self.type_args, self.array_lanes).unwrap_or_else(|errors| {
            panic!("`{self}` is from a library that was trusted wrongly: {errors:?}")
        });
        let declared = &self.builtin.signature().params;
        let mut expander = Expander::new(lowering.machine, part.leaves_out, HashMap::new());
        let params = declared.iter().zip(&self.params);
        let mut params: Vec<Id> =
            params.map(|(p, &ty)| expander.ir.param(lowering.passed_as(ty), &p.name.text)).collect();
        for (param, &constant) in params.iter_mut().zip(constants) {
            *param = constant.map_or(*param, |bits| expander.ir.constant(expander.ir.ty(*param), bits));
        }

        let mut args = Vec::new();
        for ((param, ty), mut id) in declared.iter().zip(&self.params).zip(params) {
            if param.ty().resolve(&self.type_args) == Scalar::Bool {
                id = expander.read_truth(id, ty.scalar != Scalar::Bool);
            }
            args.extend(if param.passing == Passing::Whole { expander.lanes_of(id) } else { vec![id] });
        }

        let mut scalars = expander.lower(&instance, &args).into_iter();
        let results = Vec::from_iter(self.results().zip(&instance.result_sizes).map(|(ty, &size)| {
            let lanes = scalars
                .by_ref()
                .take(size)
                .map(|id| if part.with_any_nan { expander.with_any_nan(id) } else { id });
            let lanes = Vec::from_iter(lanes);
            expander.passed_result(lanes, ty, lowering)
        }));
        expander.ir.finish(&results)
    }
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

    /// A result of the type `ty` as callers get it, from one value or from an array's elements.
    fn passed_result(&mut self, lanes: Vec<Id>, ty: Type, lowering: &Lowering) -> Id {
        let result = match lanes[..] {
            [whole] => self.ir.splat(whole, ty.lanes),
            _ => self.ir.add(self.ir.ty(lanes[0]).scalar.with_lanes(ty.lanes), Op::Construct(lanes)),
        };
        let (passed, is_mask) = (lowering.passed_as(ty), ty.scalar != Scalar::Bool && ty.is_vector());
        match self.ir.ty(result) {
            ty if ty == passed => result,
            _ => self.ir.truth_value(result, passed.scalar, if is_mask { u64::MAX } else { 1 }),
        }
    }
}
