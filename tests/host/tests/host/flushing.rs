//! What docs/host.md says of a thread that has set FTZ and DAZ.

use std::arch::asm;

use builtins::__private::InstructionSet;
use builtins_core::float::Format;
use builtins_core::overload::Overload;
use builtins_core::{Scalar, Value};
use builtins_gen::internal::inputs;
use builtins_oracle as oracle;
use builtins_slices::{Kernel, Workspace};

use crate::slices::{INSTRUCTION_SET, forms, trial};
use crate::{Case, assert_all_pass, with_results};

const FLUSH_TO_ZERO: u32 = 1 << 15;
const DENORMALS_ARE_ZERO: u32 = 1 << 6;

/// Gives the old value.
fn swap_control_register(new: impl Fn(u32) -> u32) -> u32 {
    let mut old = 0;
    // SAFETY: Rust lets the compiler assume the default mode, so this is no more defined than the users'
    // programs that it stands for. Between the two swaps, floats meet only loops that are called by pointer.
    unsafe {
        asm!("stmxcsr [{}]", in(reg) &raw mut old);
        asm!("ldmxcsr [{}]", in(reg) &new(old));
    }
    old
}

/// Whether a lane is a denormal, or at most `margin` steps above the greatest. The processor has no
/// arithmetic on `f16`, and every `f16` is normal as an `f32`.
fn has_denormal(value: &Value, margin: u64) -> bool {
    let scalar = value.ty().scalar;
    let Some(format) = Format::of(scalar).filter(|_| scalar != Scalar::F16) else { return false };
    let least_normal = 1 << format.infinity().trailing_zeros();
    value.lanes().iter().any(|bits| (1..least_normal + margin).contains(&(bits & !scalar.sign_bit())))
}

fn has_no_denormal((args, results): &Case) -> bool {
    // A narrower result may have been rounded up to the least normal number.
    let is_narrower = |result: &Value| result.ty().scalar.bits() < args[0].ty().scalar.bits();
    !args.iter().any(|arg| has_denormal(arg, 0))
        && !results.iter().any(|result| has_denormal(result, is_narrower(result).into()))
}

fn run_flushed(
    overload: &Overload,
    kernel: Kernel,
    keep: impl Fn(&Case) -> bool,
    workspace: &mut Workspace,
) -> Result<(), String> {
    let cases = Vec::from_iter(with_results(overload, inputs::cases(overload, 2)).into_iter().filter(keep));
    let trial = trial(overload, kernel, &cases);
    let _turn = INSTRUCTION_SET.lock();
    InstructionSet::available().try_for_each(|set| {
        set.force();
        let usual = swap_control_register(|usual| usual | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
        let outcome = trial.run(workspace);
        swap_control_register(|_| usual);
        outcome.map_err(|fault| format!("{overload} on {set:?}, {fault}"))
    })
}

#[test]
fn flush_modes_change_only_what_has_a_denormal_operand_or_result() {
    let mut workspace = Workspace::default();
    let forms = forms().filter(|(overload, kernel)| {
        let has_floats = overload.types().any(|ty| ty.scalar.is_float());
        has_floats && kernel.scalars.is_empty() && !oracle::promises_formula(overload.builtin.name())
    });
    assert_all_pass(forms.map(|(overload, kernel)| {
        let is_immune =
            overload.builtin.signature().is_reproducible && overload.result.scalar != Scalar::BF16;
        let outcome =
            run_flushed(&overload, kernel, |case| is_immune || has_no_denormal(case), &mut workspace);
        // That the modes were set, and the page's example.
        if overload.builtin.name() == "fmin" && overload.result.scalar == Scalar::F32 {
            assert!(run_flushed(&overload, kernel, |_| true, &mut workspace).is_err(), "{overload}");
        }
        outcome
    }));
}
