//! Definitions against oracles.

use std::collections::BTreeSet;

use builtins_core::expand::Lowering;
use builtins_core::ir::Interpreter;
use builtins_core::overload::Overload;
use builtins_gen::internal::inputs;
use builtins_tests::oracle;

use crate::every_overload;

/// The interpreter treats all lanes alike, so only scalars need the larger set of inputs. The host
/// suite interprets that set at every width.
fn first_mismatch(overload: &Overload) -> Option<String> {
    let cases = if overload.lanes == 1 { inputs::thorough_cases } else { inputs::cases };
    let function = overload.expand(&Lowering::default());
    let mut interpreter = Interpreter::new(&function);
    cases(overload, 1).iter().find_map(|args| oracle::judge(overload, args, &interpreter.run_all(args)).err())
}

#[test]
fn every_overload_agrees_with_its_oracle() {
    let mut overloads = builtins_tests::every_overload();
    overloads.retain(|it| {
        !builtins_tests::is_long(&it.builtin) || it.lanes == 1 || builtins_tests::is_thorough_run()
    });
    let mismatches: Vec<String> = overloads.iter().filter_map(first_mismatch).collect();
    let shown = mismatches[..mismatches.len().min(40)].join("\n");
    assert!(mismatches.is_empty(), "{} overloads are wrong:\n{shown}", mismatches.len());
}

#[test]
fn every_builtin_has_an_oracle() {
    let overloads = every_overload();
    let names = overloads.iter().map(|overload| overload.builtin.name());
    let uncovered: BTreeSet<&str> = names.filter(|name| !oracle::covers(name)).collect();
    assert!(uncovered.is_empty(), "add oracles to tests/oracle for {uncovered:?}");
}

#[test]
fn only_formulas_and_reproducible_builtins_use_float_arithmetic() {
    for overload in builtins_tests::every_overload().iter().filter(|overload| overload.lanes == 1) {
        let has_arithmetic = overload.expand(&Lowering::default()).has_float_arithmetic();
        let is_formula = oracle::promises_formula(overload.builtin.name());
        let is_reproducible = overload.builtin.signature().is_reproducible;
        assert_eq!(is_reproducible, oracle::is_bounded(overload.builtin.name()) && !is_formula, "{overload}");
        // The length and the direction of a scalar take no arithmetic.
        let needs_none =
            !has_arithmetic && overload.builtin.signature().has_arrays() && overload.array_lanes == 1;
        assert!(needs_none || has_arithmetic == (is_formula || is_reproducible), "{overload}");
    }
}

#[test]
fn known_cases_hold_for_oracles_and_definitions() {
    let overloads = every_overload();
    let mut mismatches = Vec::new();
    for case in inputs::known_cases() {
        let types: Vec<_> = case.args.iter().map(|arg| arg.ty()).collect();
        let overload =
            overloads.iter().find(|overload| overload.name == case.name && overload.params == types);
        let overload = overload.unwrap_or_else(|| panic!("no overload fits {case:?}"));
        let results = oracle::results(overload, &case.args);
        if results != case.results {
            mismatches.push(format!("the oracle gives {results:?} for {case:?}"));
        }
        let interpreted = Interpreter::new(&overload.expand(&Lowering::default())).run_all(&case.args);
        mismatches.extend(oracle::judge(overload, &case.args, &interpreted).err());
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}
