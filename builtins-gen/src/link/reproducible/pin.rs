//! Takes from a driver every liberty with the module's own arithmetic.

use std::collections::BTreeSet;

use builtins_core::Scalar;
use rspirv::dr::Operand::{IdRef, LiteralBit32};
use rspirv::spirv::{Capability, Decoration, ExecutionMode, FPFastMathMode, Op, Word};

use super::FloatMode;
use crate::Error;
use crate::backend::spirv::{Flavor, Section, Writer};
use crate::link::binary::{BOUND_AT, HEADER_WORDS, Instruction};
use crate::link::functions::check_bound;
use crate::link::left::is_basic_arithmetic;
use crate::link::module::{FLOAT_CONTROLS, Module, Part, result_of};

/// The module with these further modes, and the capabilities and the extension that they bring.
pub(super) fn pin(
    module: &Module,
    added: &[(Word, FloatMode, u32)],
) -> Result<(Vec<Word>, Vec<String>), Error> {
    let declared = &module.declared;
    let (mut capabilities, mut extensions, mut modes) =
        (Section::default(), Section::default(), uncontracted(module));
    let mut requires = Vec::new();
    for &(entry, mode, bits) in added {
        modes.push(Op::ExecutionMode, [IdRef(entry), spelled(mode).1.into(), LiteralBit32(bits)]);
    }
    for capability in
        BTreeSet::from_iter(added.iter().map(|it| spelled(it.1).0).filter(|&it| !declared.has(it)))
    {
        capabilities.push(Op::Capability, [capability.into()]);
        requires.push(format!("{capability:?}"));
    }
    if !added.is_empty() && !declared.float_controls && module.environment.minor_version < 4 {
        extensions.push(Op::Extension, [FLOAT_CONTROLS.into()]);
        requires.push(FLOAT_CONTROLS.to_owned());
    }

    let (mut words, mut done, mut writer) =
        (module.words[..HEADER_WORDS].to_vec(), HEADER_WORDS, module.writer());
    for (offset, addition) in [
        (declared.end_of(Part::Capabilities), capabilities),
        (declared.end_of(Part::Extensions), extensions),
        (declared.end_of(Part::ExecutionModes), modes),
        (declared.end_of(Part::Annotations), decorations(module)),
        (module.preamble.end, Section::default()),
    ] {
        module.instructions(done..offset).for_each(|it| copy_strictly(it, &mut words, &mut writer));
        words.extend(addition.words);
        done = offset;
    }
    words.extend(writer.declarations.words.iter().chain(&module.words[done..]));
    words[BOUND_AT] = writer.bound;
    check_bound(writer.bound).map(|()| (words, requires))
}

fn spelled(mode: FloatMode) -> (Capability, ExecutionMode) {
    match mode {
        FloatMode::RoundingModeRTE => (Capability::RoundingModeRTE, ExecutionMode::RoundingModeRTE),
        FloatMode::DenormPreserve => (Capability::DenormPreserve, ExecutionMode::DenormPreserve),
        FloatMode::SignedZeroInfNanPreserve => {
            (Capability::SignedZeroInfNanPreserve, ExecutionMode::SignedZeroInfNanPreserve)
        }
    }
}

/// Copies an instruction of the preamble, less what it allows the driver.
fn copy_strictly(instruction: Instruction, to: &mut Vec<Word>, writer: &mut Writer) {
    let loosens = |decoration: Word| {
        use Decoration::*;
        matches!(Decoration::from_u32(decoration), Some(RelaxedPrecision | FPMaxErrorDecorationINTEL))
    };
    let with_last =
        |last: Word| instruction.words[..instruction.words.len() - 1].iter().copied().chain([last]);
    match instruction.parts() {
        (Some(Op::Decorate), &[_, decoration, ..]) | (Some(Op::MemberDecorate), &[_, _, decoration, ..])
            if loosens(decoration) => {}
        (Some(Op::ExecutionMode), &[_, mode, _])
            if mode == ExecutionMode::FloatingPointModeALTINTEL as Word => {}
        (Some(Op::Decorate), &[_, decoration, _]) if decoration == Decoration::FPFastMathMode as Word => {
            to.extend(with_last(FPFastMathMode::NONE.bits()));
        }
        (Some(Op::ExecutionMode | Op::ExecutionModeId), &[_, mode, _, _])
            if mode == ExecutionMode::FPFastMathDefault as Word =>
        {
            to.extend(with_last(writer.constant_id(Scalar::U32.into(), 0)));
        }
        _ => to.extend_from_slice(instruction.words),
    }
}

/// `ContractionOff` for each kernel. One with default flags may not have it, and has no need.
fn uncontracted(module: &Module) -> Section {
    let (declared, mut modes) = (&module.declared, Section::default());
    let kernels = declared.entry_points.iter().filter(|_| module.environment.flavor == Flavor::Kernel);
    for kernel in BTreeSet::from_iter(kernels.map(|it| it.function)) {
        if !declared.uncontracted.contains(&kernel) && !declared.requests_of(kernel).has_default_flags {
            modes.push(Op::ExecutionMode, [IdRef(kernel), ExecutionMode::ContractionOff.into()]);
        }
    }
    modes
}

/// What keeps each sum and product as it is written.
fn decorations(module: &Module) -> Section {
    let mut decorations = Section::default();
    let code = module.instructions(module.preamble.end..module.words.len());
    for (_, id) in code.filter(|it| it.parts().0.is_some_and(is_basic_arithmetic)).filter_map(result_of) {
        let decorated = module.declared.decorations.of(id);
        if decorated.is_some_and(|it| it.is_uncontracted || it.fast_math.is_some()) {
            continue;
        } else if module.environment.float_controls2 {
            decorations.decorate(id, Decoration::FPFastMathMode, &[FPFastMathMode::NONE.into()]);
        } else if module.environment.flavor == Flavor::Shader {
            decorations.decorate(id, Decoration::NoContraction, &[]);
        }
    }
    decorations
}
