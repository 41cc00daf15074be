//! An overload's IR, as a module is to hold it.

use std::cell::OnceCell;
use std::sync::Arc;

use builtins_core::expand::{Lowering, Machine, Part, Tier};
use builtins_core::ir::{Builder, Function, Helper, Instruction, Op};
use builtins_core::overload::Overload;
use builtins_core::syntax::InstructionSet::{self, AmdTrinary, GlslStd, OpenClStd, Spirv};
use builtins_core::{Scalar, Type};

use super::{Conversion, Environment, Flavor, native};
use crate::backend::pointers::{self, Memory};
use crate::backend::three_bytes::without_three_bytes;
use crate::job::Job;
use crate::{Error, Feature, Profile};

/// What the language calls for `/` on floats. Its body is the IR's own division.
const DIVISION: &str = "divide";

/// How overloads are expanded.
#[derive(Clone, Copy)]
pub(crate) struct Bodies {
    pub(crate) environment: Environment,
    pub(crate) sets: &'static [InstructionSet],
    /// `None` takes no mapping at all.
    pub(crate) tier: Option<Tier>,
    pub(crate) char_bool_vectors: bool,
    /// Whether `/` on floats is the device's own, which need not be correctly rounded.
    pub(crate) has_drivers_division: bool,
    /// The instructions that the module may not hold, though its environment has them.
    pub(crate) refuses: fn(&Instruction, Conversion) -> bool,
}

impl Bodies {
    pub(crate) fn new(environment: Environment, profile: Profile, features: &[Feature]) -> Bodies {
        let sets: &[InstructionSet] = match environment.flavor {
            Flavor::Kernel => &[OpenClStd, Spirv],
            Flavor::Shader if features.contains(&Feature::AmdTrinary) => &[AmdTrinary, GlslStd, Spirv],
            Flavor::Shader => &[GlslStd, Spirv],
        };
        Bodies {
            environment,
            sets,
            tier: Some(profile.tier(features)),
            char_bool_vectors: false,
            has_drivers_division: false,
            refuses: if features.contains(&Feature::Wgsl) { is_beyond_naga } else { |_, _| false },
        }
    }

    pub(crate) fn for_library(environment: Environment, Job { options, .. }: &Job) -> Bodies {
        let (bodies, is_kernel) = (
            Bodies::new(environment, options.profile, &options.features),
            environment.flavor == Flavor::Kernel,
        );
        // A driver may turn an instruction into a call of the function of that name. Under the standard
        // names that is in this very module, so exact bodies do without.
        let is_at_risk = is_kernel && options.prefix.is_empty() && options.profile == Profile::Exact;
        Bodies { sets: if is_at_risk { &[] } else { bodies.sets }, char_bool_vectors: is_kernel, ..bodies }
    }

    /// How values are passed.
    pub(super) fn lowering(&self) -> Lowering<'static> {
        Lowering { machine: None, char_bool_vectors: self.char_bool_vectors }
    }

    /// The overload's function, with only calls that [`native::resolve`] accepts. `constants` has the bits
    /// of those leading arguments that are known.
    pub(crate) fn expand(&self, overload: &Overload, constants: &[Option<u64>]) -> Result<Function, Error> {
        let (mistake, lacks_half) =
            (OnceCell::new(), Memory::of(overload).is_some_and(|it| it.is_half_as_bits));
        let accepts = |instruction: &Instruction, operands: &[Type], result: Type| {
            let resolved = native::resolve(self.environment, instruction, operands, result);
            resolved.map_err(|error| mistake.set(error)).is_ok_and(|resolved| {
                resolved.is_some_and(|(_, conversion)| !(self.refuses)(instruction, conversion))
            }) && !(lacks_half && operands.iter().chain([&result]).any(|ty| ty.scalar == Scalar::F16))
        };
        // With no instruction on half, the native mappings gain nothing, and PoCL 7 cannot build what they give.
        let tier = self.tier.map(|tier| if lacks_half && tier == Tier::Native { Tier::Exact } else { tier });
        let machine = tier.map(|tier| Machine { sets: self.sets, accepts: &accepts, tier });
        let is_division = |name: &str, _: &[Scalar]| name == DIVISION;
        let part = Part { leaves_out: self.has_drivers_division.then_some(&is_division), ..Part::default() };
        let function = overload.expand_for_use(&Lowering { machine, ..self.lowering() }, constants, part);
        mistake.into_inner().map_or(crate::backend::without_inner_bfloat(overload, function), |error| {
            let path = &overload.builtin.source().path;
            Err(Error::input(format!("{path}: cannot emit `{overload}`: {error}")))
        })
    }
}

/// naga 31 has no extended product, and gives an `abs` its operand's type whatever the module says.
fn is_beyond_naga(instruction: &Instruction, _: Conversion) -> bool {
    matches!(instruction.name.as_str(), "SMulExtended" | "UMulExtended" | "SAbs")
}

impl Environment {
    /// An expanded body without what a device may lack, or a driver may get wrong.
    pub(crate) fn writable(self, overload: &Overload, body: Function) -> Function {
        let body = if self.flavor == Flavor::Kernel { without_three_bytes(body) } else { body };
        match Memory::of(overload) {
            Some(memory) => pointers::half_as_bits(body, &memory),
            None => body,
        }
    }
}

/// A function that only calls `body`, of which a module then holds one copy however often it is written.
pub(crate) fn invoking(name: &str, body: Function) -> Function {
    let (mut ir, types) = (Builder::default(), body.result_types());
    let args = body.params().iter().map(|param| ir.param(param.ty, "")).collect();
    let results =
        ir.outputs(Op::Invoke(Arc::new(Helper { name: name.to_owned(), function: body }), args), &types);
    ir.finish(&results)
}
