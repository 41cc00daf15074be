//! Which of the instructions that definitions name a module can use.

use builtins_core::ir::Instruction;
use builtins_core::syntax::InstructionSet::{self, Spirv};
use builtins_core::{Scalar, Type};
use rspirv::grammar::{OperandKind, OperandQuantifier};
use rspirv::spirv::{Capability, FPRoundingMode, Op};

use super::grammar::{self, Entry, Opcode};
use super::{Environment, Flavor};
use crate::Error;
use crate::backend::vocabulary;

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
        let (rounding, None) = (words.next().map(rounding_named), words.next()) else {
            return Some(Err(no_conversion(name)));
        };
        let rounding = rounding.map(|mode| mode.ok_or_else(|| no_conversion(name))).transpose();
        Some(rounding.map(|rounding| Conversion { saturated, rounding }))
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

fn no_conversion(name: &str) -> Error {
    let hint = "`Convert` may be followed by `sat`, then by `rte`, `rtz`, `rtp` or `rtn`";
    Error::input(format!("`{name}` is no conversion")).hint(hint.to_owned())
}

/// The mode that a definition spells as OpenCL C's suffixes do.
pub(crate) fn rounding_named(word: &str) -> Option<FPRoundingMode> {
    match word {
        "rte" => Some(FPRoundingMode::RTE),
        "rtz" => Some(FPRoundingMode::RTZ),
        "rtp" => Some(FPRoundingMode::RTP),
        "rtn" => Some(FPRoundingMode::RTN),
        _ => None,
    }
}

/// How to write a call. `None` where the environment has no such instruction on these types.
pub(super) fn resolve(
    environment: Environment,
    instruction @ Instruction { set, name, results }: &Instruction,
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
    // Such an instruction needs a variable or a structure, so the body stands in.
    if !results.is_empty() {
        return Ok(None);
    }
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
