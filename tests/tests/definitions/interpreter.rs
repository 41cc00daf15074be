//! Definitions against oracles.

use std::collections::BTreeSet;

use builtins_core::expand::Lowering;
use builtins_core::ir::Interpreter;
use builtins_core::overload::Overload;
use builtins_gen::internal::inputs;
use builtins_tests::{oracle, overloads};

use crate::every_overload;

/// The interpreter treats all lanes alike, so only scalars need the larger set of inputs. The host
/// suite interprets that set at every width.
fn first_mismatch(overload: &Overload) -> Option<String> {
    let cases = if overload.lanes == 1 { inputs::thorough_cases } else { inputs::cases };
    let function = overload.expand(&Lowering::default());
    let mut interpreter = Interpreter::new(&function);
    cases(overload, 1).iter().find_map(|args| {
        let (expected, actual) = (oracle::expected(overload, args), interpreter.run(args));
        (!oracle::agrees(overload, &expected, &actual))
            .then(|| format!("{overload} of {args:?} gives {actual:?}, not {expected:?}"))
    })
}

#[test]
fn every_overload_agrees_with_its_oracle() {
    let mismatches: Vec<String> = overloads().iter().filter_map(first_mismatch).collect();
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
fn only_formulas_use_float_arithmetic() {
    for overload in overloads().iter().filter(|overload| overload.lanes == 1) {
        let has_arithmetic = overload.expand(&Lowering::default()).has_float_arithmetic();
        assert_eq!(has_arithmetic, oracle::promises_formula(overload.builtin.name()), "{overload}");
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
        let interpreted = Interpreter::new(&overload.expand(&Lowering::default())).run(&case.args);
        for (source, result) in
            [("oracle", oracle::expected(overload, &case.args)), ("definition", interpreted)]
        {
            if result != case.result {
                mismatches.push(format!("the {source} gives {result:?} for {case:?}"));
            }
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}
