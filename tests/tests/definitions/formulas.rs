//! The exact formulas that stand in for the bodies of arithmetic on some targets. They multiply and loop,
//! which puts the wide types beyond the proofs.

use builtins_core::expand::{Lowering, Machine, Tier};
use builtins_core::ir::{Function, Interpreter};
use builtins_core::overload::Overload;
use builtins_core::syntax::InstructionSet::{self, *};
use builtins_gen::internal::inputs::{cases, hard_cases};
use builtins_tests::{is_full_run, oracle, overloads, seed};

const TARGETS: [&[InstructionSet]; 8] = [
    &[OpenCl],
    &[OpenClStd, Spirv],
    &[GlslStd, Spirv],
    &[Glsl],
    &[Mlir],
    &[Amdgcn, Clang],
    &[Nvptx, Clang],
    &[Host],
];

/// Those that differ from the body and from each other. Each instruction gives way to its body.
fn formulas(overload: &Overload) -> Vec<(String, Function)> {
    let mut found = vec![(String::new(), overload.expand(&Lowering::default()))];
    for (sets, tier) in TARGETS.into_iter().flat_map(|sets| [(sets, Tier::Exact), (sets, Tier::Ieee)]) {
        let machine = Machine { sets, accepts: &|_, _, _| false, tier };
        let function = overload.expand(&Lowering { machine: Some(machine), ..Lowering::default() });
        if found.iter().all(|(_, other)| *other != function) {
            found.push((format!("{sets:?}, {tier:?}"), function));
        }
    }
    found.split_off(1)
}

#[test]
fn every_exact_formula_of_arithmetic_agrees_with_the_oracle() {
    let is_wanted = |it: &Overload| it.lanes == 1 && it.builtin.source().family == "arithmetic";
    let mut tried = 0;
    for overload in overloads().into_iter().filter(is_wanted) {
        let hard = hard_cases(&overload, seed()).take(if is_full_run() { 1 << 14 } else { 256 });
        let cases = Vec::from_iter(cases(&overload, seed()).into_iter().chain(hard));
        for (target, function) in formulas(&overload) {
            let mut interpreter = Interpreter::new(&function);
            let fault = |args: &Vec<_>| oracle::judge(&overload, args, &interpreter.run_all(args)).err();
            assert_eq!(cases.iter().find_map(fault), None, "for {target}");
            tried += 1;
        }
    }
    assert!(tried > 0 || std::env::var_os(oracle::ONLY_VARIABLE).is_some());
}
