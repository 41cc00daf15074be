//! Which of the instructions that definitions name a module can use.

use std::cell::OnceCell;

use builtins_core::expand::{Lowering, Machine, Tier};
use builtins_core::ir::{Function, Instruction};
use builtins_core::overload::Overload;
use builtins_core::syntax::InstructionSet::{self, AmdTrinary, GlslStd, OpenClStd, Spirv};
use builtins_core::{Scalar, Type};
use rspirv::grammar::{OperandKind, OperandQuantifier};
use rspirv::spirv::{Capability, FPRoundingMode, Op};

use super::grammar::{self, Entry, Opcode};
use super::{Environment, Flavor};
use crate::backend::three_bytes::without_three_bytes;
use crate::backend::vocabulary;
use crate::{Error, Feature, Profile};

/// Expands overloads for one environment and profile.
pub(crate) struct Bodies {
    environment: Environment,
    sets: &'static [InstructionSet],
    tier: Tier,
}

impl Bodies {
    pub(crate) fn new(environment: Environment, profile: Profile, features: &[Feature]) -> Bodies {
        let sets: &[InstructionSet] = match environment.flavor {
            Flavor::Kernel => &[OpenClStd, Spirv],
            Flavor::Shader if features.contains(&Feature::AmdTrinary) => &[AmdTrinary, GlslStd, Spirv],
            Flavor::Shader => &[GlslStd, Spirv],
        };
        Bodies { environment, sets, tier: profile.tier(features) }
    }

    /// For a module that has the standard names. A driver may turn an instruction into a call of the
    /// function of that name, which is in this very module, so exact bodies do without.
    pub(crate) fn under_standard_names(self) -> Bodies {
        let is_at_risk = self.environment.flavor == Flavor::Kernel && self.tier != Tier::Native;
        if is_at_risk { Bodies { sets: &[], ..self } } else { self }
    }

    /// The overload's function, with only calls that [`resolve`] accepts.
    pub(crate) fn expand(&self, overload: &Overload, char_bool_vectors: bool) -> Result<Function, Error> {
        self.expand_at(Some(self.tier), overload, char_bool_vectors, &[])
    }

    /// The same with the mappings of another tier, or with none, and with some constant arguments.
    pub(crate) fn expand_at(
        &self,
        tier: Option<Tier>,
        overload: &Overload,
        char_bool_vectors: bool,
        constants: &[Option<u64>],
    ) -> Result<Function, Error> {
        let function = self.mapped(tier, overload, char_bool_vectors, constants)?;
        Ok(if self.environment.flavor == Flavor::Kernel { without_three_bytes(function) } else { function })
    }

    /// As [`Bodies::expand`], before it is rewritten around a driver's fault.
    pub(crate) fn as_mapped(&self, overload: &Overload, char_bool_vectors: bool) -> Result<Function, Error> {
        self.mapped(Some(self.tier), overload, char_bool_vectors, &[])
    }

    fn mapped(
        &self,
        tier: Option<Tier>,
        overload: &Overload,
        char_bool_vectors: bool,
        constants: &[Option<u64>],
    ) -> Result<Function, Error> {
        let mistake = OnceCell::new();
        let accepts = |instruction: &Instruction, operands: &[Type], result| {
            let resolved = resolve(self.environment, instruction, operands, result);
            resolved.map_err(|error| mistake.set(error)).is_ok_and(|resolved| resolved.is_some())
        };
        let machine = tier.map(|tier| Machine { sets: self.sets, accepts: &accepts, tier });
        let function = overload.expand_with_constants(&Lowering { machine, char_bool_vectors }, constants);
        mistake.into_inner().map_or(crate::backend::without_inner_bfloat(overload, function), |error| {
            let path = &overload.builtin.source().path;
            Err(Error::input(format!("{path}: cannot emit `{overload}`: {error}")))
        })
    }
}

/// The decorations of a conversion instruction.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Conversion {
    pub(crate) saturated: bool,
    pub(crate) rounding: Option<FPRoundingMode>,
}

impl Conversion {
    /// Reads a definition's `Convert sat rte`. `None` for any other instruction.
    pub(crate) fn named(set: InstructionSet, name: &str) -> Option<Result<Conversion, Error>> {
        let mut words = name.split_whitespace().peekable();
        words.next().filter(|&first| set == Spirv && first == "Convert")?;
        let saturated = words.next_if_eq(&"sat").is_some();
        let rounding = match words.collect::<Vec<_>>()[..] {
            [] => None,
            ["rte"] => Some(FPRoundingMode::RTE),
            ["rtz"] => Some(FPRoundingMode::RTZ),
            ["rtp"] => Some(FPRoundingMode::RTP),
            ["rtn"] => Some(FPRoundingMode::RTN),
            _ => {
                let hint = "`Convert` may be followed by `sat`, then by `rte`, `rtz`, `rtp` or `rtn`";
                return Some(Err(Error::input(format!("`{name}` is no conversion")).hint(hint.to_owned())));
            }
        };
        Some(Ok(Conversion { saturated, rounding }))
    }

    /// Whether `others` has each of these decorations.
    pub(crate) fn is_among(self, others: Conversion) -> bool {
        (!self.saturated || others.saturated) && (self.rounding.is_none() || self.rounding == others.rounding)
    }

    /// The one instruction for this conversion, and the decorations that it still needs. Integers
    /// that only wrap have none: their definition is that instruction already.
    fn instruction(self, from: Scalar, to: Scalar) -> Option<(Op, Conversion)> {
        let by_sign = |scalar: Scalar, signed, unsigned| if scalar.is_signed() { signed } else { unsigned };
        let (plain, saturated) = (Conversion::default(), Conversion { rounding: None, ..self });
        match (from.is_float(), to.is_float()) {
            _ if from == to || from == Scalar::Bool || to == Scalar::Bool => None,
            (_, true) if self.saturated => None,
            (true, true) if from.bits() < to.bits() => Some((Op::FConvert, plain)),
            (true, true) => Some((Op::FConvert, self)),
            (false, true) => Some((by_sign(from, Op::ConvertSToF, Op::ConvertUToF), self)),
            (true, false) => {
                let rounding = self.rounding.filter(|&mode| mode != FPRoundingMode::RTZ);
                Some((by_sign(to, Op::ConvertFToS, Op::ConvertFToU), Conversion { rounding, ..self }))
            }
            _ if !self.saturated => None,
            _ if from.is_signed() == to.is_signed() => {
                Some((by_sign(from, Op::SConvert, Op::UConvert), saturated))
            }
            _ => Some((by_sign(from, Op::SatConvertSToU, Op::SatConvertUToS), plain)),
        }
    }
}

/// How to write a call. `None` where the environment has no such instruction on these types.
pub(super) fn resolve(
    environment: Environment,
    instruction @ Instruction { set, name, .. }: &Instruction,
    operands: &[Type],
    result: Type,
) -> Result<Option<(Opcode, Conversion)>, Error> {
    if let Some(conversion) = Conversion::named(*set, name).transpose()? {
        let [from] = operands else { return Err(wrong_operands(name, operands)) };
        let found = conversion.instruction(from.scalar, result.scalar).filter(|_| from.lanes == result.lanes);
        // Vulkan has no saturation, and rounding modes only on the way to 16-bit storage.
        let allowed = |&(_, decorations): &(Op, Conversion)| {
            environment.flavor == Flavor::Kernel || !conversion.saturated && decorations.rounding.is_none()
        };
        return Ok(found.filter(allowed).map(|(op, decorations)| (op.into(), decorations)));
    }
    let entry = grammar::named(*set, name)?;
    if !takes_values(entry, operands.len()) {
        return Err(wrong_operands(name, operands));
    }
    let base = match environment.flavor {
        Flavor::Kernel => Capability::Kernel,
        Flavor::Shader => Capability::Shader,
    };
    let enabled = entry.capabilities.is_empty() || entry.capabilities.contains(&base);
    let usable = enabled
        && vocabulary::has(instruction, operands, result)
        && is_allowed(environment, entry.opcode, operands[0].scalar, result.scalar);
    Ok(usable.then_some((entry.opcode, Conversion::default())))
}

fn wrong_operands(name: &str, operands: &[Type]) -> Error {
    Error::input(format!("`{name}` does not make one value from {}", operands.len()))
        .hint("a native instruction takes the definition's parameters, in order".to_owned())
}

/// Whether the instruction makes a value from this many others, and takes nothing else.
fn takes_values(entry: &Entry, count: usize) -> bool {
    let result: &[OperandKind] =
        if entry.opcode.set == Spirv { &[OperandKind::IdResultType, OperandKind::IdResult] } else { &[] };
    let expected = result.iter().copied().chain(std::iter::repeat_n(OperandKind::IdRef, count));
    entry.operands.iter().all(|operand| operand.quantifier == OperandQuantifier::One)
        && entry.operands.iter().map(|operand| operand.kind).eq(expected)
}

/// The limits that depend on the environment, or on two widths at once.
fn is_allowed(environment: Environment, opcode: Opcode, from: Scalar, to: Scalar) -> bool {
    match Op::from_u32(opcode.number).filter(|_| opcode.set == Spirv) {
        Some(Op::LessOrGreater) => environment.minor_version < 6,
        Some(Op::QuantizeToF16) => environment.flavor == Flavor::Shader,
        Some(Op::FConvert | Op::SConvert | Op::UConvert) => from.bits() != to.bits(),
        Some(
            Op::BitCount | Op::BitReverse | Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract,
        ) => environment.flavor == Flavor::Kernel || from.bits() == 32,
        _ => true,
    }
}
