//! The AVX-512 slice loops, under an emulator, since not every machine has them.

mod bochs;
mod errata;

use builtins::__private::InstructionSet;
use builtins_core::overload::Overload;
use builtins_gen::internal::inputs;
use builtins_slices::{Kernel, Trial, Workspace};

use crate::slices::{forms, trial};
use crate::{Case, assert_all_pass, with_results};

/// Bounds the memory that is copied, and the instructions of one emulation.
const KERNELS_AT_A_TIME: usize = 200;

/// Bochs's name for a processor, and the instruction set that the crate must choose on it.
const SKYLAKE: (&str, &str) = ("corei7_skylake_x", "AVX-512");
const ICE_LAKE: (&str, &str) = ("corei7_icelake_u", "AVX-512 with GFNI");

#[test]
#[ignore = "needs Bochs; run cargo xtask test"]
fn the_avx512_loops_agree_with_the_oracle_under_bochs() {
    let forms = builtins_tests::sample_by(forms().collect(), |(overload, _)| overload, "bochs", 1000);
    assert_all_pass(forms.chunks(KERNELS_AT_A_TIME).flat_map(|forms| emulate(SKYLAKE, forms)));
}

/// Only functions from an integer to its own type have loops for this set.
#[test]
#[ignore = "needs Bochs; run cargo xtask test"]
fn the_loops_with_gfni_agree_with_the_oracle_under_bochs() {
    let stays_one_integer = |overload: &Overload| {
        overload.params.len() == 1
            && overload.result.scalar.is_int()
            && overload.types().all(|ty| ty == overload.result)
    };
    let forms = Vec::from_iter(
        forms().filter(|(overload, _)| stays_one_integer(overload) && !errata::spoils_with_gfni(overload)),
    );
    assert_all_pass(forms.chunks(KERNELS_AT_A_TIME).flat_map(|forms| emulate(ICE_LAKE, forms)));
}

/// The thorough cases of every builtin are too slow for each run.
fn cases(overload: &Overload) -> Vec<Case> {
    let cases = if builtins_tests::is_thorough_run() { inputs::thorough_cases } else { inputs::cases };
    let mut cases = cases(overload, 2);
    cases.iter_mut().for_each(|args| errata::avoid(overload, args));
    with_results(overload, cases)
}

fn emulate((processor, set): (&str, &str), forms: &[(Overload, Kernel)]) -> Vec<Result<(), String>> {
    let trials: Vec<(String, Trial)> = (forms.iter())
        .map(|(overload, kernel)| (overload.to_string(), trial(overload, *kernel, &cases(overload))))
        .collect();
    let mut workspace = Workspace::default();
    let written = bochs::call(processor, &mut |out| {
        // The copy holds this machine's choice, so the emulated processor is asked again.
        InstructionSet::available().for_each(InstructionSet::force);
        writeln!(out, "{:?}", InstructionSet::current())?;
        for (name, trial) in &trials {
            // The name goes first, to show where a crash was.
            write!(out, "{name}, ")?;
            match trial.run(&mut workspace) {
                Ok(()) => writeln!(out, "passes")?,
                Err(fault) => writeln!(out, "{fault}")?,
            }
        }
        Ok(())
    });
    let mut lines = written.lines();
    assert_eq!(lines.next(), Some(set), "the emulator ran other loops");
    lines.map(|line| if line.ends_with(", passes") { Ok(()) } else { Err(line.to_owned()) }).collect()
}
