//! The Rust library against the oracles and the interpreter, for every overload and every slice form.

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod avx512;
mod calls;
#[cfg(target_arch = "x86_64")]
mod flushing;
mod rare_paths;
mod slices;
mod values;

use builtins_core::Value;
use builtins_core::expand::Lowering;
use builtins_core::ir::Interpreter;
use builtins_core::overload::Overload;
use builtins_gen::internal::inputs;
use builtins_oracle as oracle;

/// Arguments, and the results that they must give.
type Case = (Vec<Value>, Vec<Value>);

/// Those that the host has: only devices load and store.
fn overloads() -> Vec<Overload> {
    let mut overloads = builtins_tests::overloads();
    overloads.retain(|overload| overload.builtin.signature().access.is_none());
    overloads
}

fn agree(overload: &Overload, expected: &[Value], actual: &[Value]) -> bool {
    let agrees = |(expected, actual)| oracle::agrees(overload, expected, actual);
    expected.len() == actual.len() && expected.iter().zip(actual).all(agrees)
}

/// With the oracle's results alone.
fn with_results(overload: &Overload, cases: impl IntoIterator<Item = Vec<Value>>) -> Vec<Case> {
    let required = oracle::required(overload);
    let case = |args: Vec<Value>| {
        let results = required(&args);
        (args, results)
    };
    cases.into_iter().map(case).collect()
}

/// With the results on which the oracle and the interpreter agree.
fn judged_cases(overload: &Overload) -> Result<Vec<Case>, String> {
    // One argument has no combinations to move through the lanes.
    let is_compact = overload.params.len() == 1 && overload.lanes > 2;
    let cases = if is_compact { inputs::cases(overload, 2) } else { inputs::thorough_cases(overload, 2) };
    let function = overload.expand(&Lowering::default());
    let mut interpreter = Interpreter::new(&function);
    let judge = |(args, expected): Case| {
        let interpreted = interpreter.run_all(&args);
        if agree(overload, &expected, &interpreted) {
            Ok((args, expected))
        } else {
            Err(format!("{overload} of {args:?} is interpreted as {interpreted:?}, not {expected:?}"))
        }
    };
    with_results(overload, cases).into_iter().map(judge).collect()
}

fn assert_all_pass(checks: impl Iterator<Item = Result<(), String>>) {
    let failures: Vec<String> = checks.filter_map(Result::err).collect();
    assert!(
        failures.is_empty(),
        "{} fail:\n{}",
        failures.len(),
        failures[..failures.len().min(40)].join("\n")
    );
}
