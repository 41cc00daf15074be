//! The instructions of AMD's and NVIDIA's processors that LLVM has no general name for.
//!
//! Sources: AMD's instruction set manuals, "VOP1 Instructions"; NVIDIA's PTX ISA 9, `cvt`.

use builtins_core::Scalar;

use super::conversion::{Excess, Modes};
use super::step::Step;
use super::{Platform, llvm};

pub(super) fn amdgcn(words: &[&str], step: &mut Step) -> Option<String> {
    match *words {
        // V_CVT_I32_F32, V_CVT_U32_F32, V_CVT_I32_F64 and V_CVT_U32_F64: a value out of range saturates, an
        // infinity too, and a NaN gives 0.
        // The back end first extends a half to float, which changes no result.
        ["v_cvt"] if step.first().is_float() && step.result.is_int() && step.result.bits() == 32 => {
            step.converted(Modes::default(), Excess::Saturates)
        }
        // V_FREXP_EXP_I32_F32 and its relatives: 0 for an infinity or a NaN, and otherwise as C's `frexp`.
        ["__builtin_amdgcn_frexp_exph"] if step.first() == Scalar::F16 => step.power_above(),
        ["__builtin_amdgcn_frexp_expf"] if step.first() == Scalar::F32 => step.power_above(),
        ["__builtin_amdgcn_frexp_exp"] if step.first() == Scalar::F64 => step.power_above(),
        // V_FREXP_MANT_F32 and its relatives: an infinity or a NaN gives itself, and otherwise as C's `frexp`.
        ["__builtin_amdgcn_frexp_manth"] if step.first() == Scalar::F16 => step.fraction_below_one(),
        ["__builtin_amdgcn_frexp_mantf"] if step.first() == Scalar::F32 => step.fraction_below_one(),
        ["__builtin_amdgcn_frexp_mant"] if step.first() == Scalar::F64 => step.fraction_below_one(),
        _ => llvm::clang(words, step),
    }
}

pub(super) fn nvptx(words: &[&str], step: &mut Step) -> Option<String> {
    let ["cvt", modes @ ..] = words else {
        return departure(words, Platform::Nvptx, step).or_else(|| llvm::clang(words, step));
    };
    let (modes, from, to) =
        (Modes::parse(modes).filter(|modes| !modes.saturates)?, step.first(), step.result);
    // `cvt` rounds in each of the four modes, and clamps to an integer's range. A NaN gives 0 only if neither
    // side has 64 bits. For the other types, editions of the manual disagree.
    if from.is_float() && to.is_int() && from.bits().max(to.bits()) == 64 {
        step.open_for_nan();
    }
    step.converted(modes, Excess::Saturates)
}

/// Where a back end of LLVM keeps less than LangRef promises: `llvm.fabs` becomes PTX's `abs`, which may change
/// a NaN, and flushes if the kernel does.
pub(super) fn departure(words: &[&str], platform: Platform, step: &mut Step) -> Option<String> {
    (platform == Platform::Nvptx && words == ["__builtin_elementwise_abs"]).then(|| step.float_magnitude())?
}
