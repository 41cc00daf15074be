//! The compiler itself: definitions that have no oracle must give the interpreter's bits everywhere.

#[macro_use]
mod host;

// Drawn at random, so it has what no one would write.
#[allow(unused, clippy::all)]
#[rustfmt::skip]
mod batch;
mod devices;
mod found;
mod simplifications;
mod smt;

use builtins_core::Value;
use builtins_core::expand::Lowering;
use builtins_core::ir::Interpreter;
use builtins_core::overload::Overload;
use builtins_gen::Library;
use builtins_gen::internal::inputs;
use builtins_tests::{random, seed};

/// A library with `count` random definitions. Each `stream` gets others from one seed.
fn drawn(stream: u64, count: usize) -> Library {
    let seed = seed().wrapping_mul(100).wrapping_add(stream);
    println!("`cargo run --bin random_definitions {seed} {count}` prints these definitions");
    random::draw(seed, count).1
}

/// About `most` argument lists, spread over the usual inputs.
fn cases(overload: &Overload, most: usize) -> Vec<Vec<Value>> {
    let all = inputs::cases(overload, seed());
    // The combinations repeat with short periods, and an odd step falls in with fewer of them.
    let step = (all.len() / most) | 1;
    all.into_iter().step_by(step).collect()
}

/// The first case for which `actual` is not the interpreter's results.
fn first_mismatch(
    overload: &Overload,
    cases: &[Vec<Value>],
    actual: impl IntoIterator<Item = Vec<Value>>,
) -> Option<String> {
    let function = overload.expand(&Lowering::default());
    let (mut interpreter, mut actual) = (Interpreter::new(&function), actual.into_iter());
    cases.iter().find_map(|args| {
        let (expected, actual) = (interpreter.run_all(args), actual.next().expect("a result for each case"));
        (actual != expected).then(|| format!("`{overload}` of {args:?} gives {actual:?}, not {expected:?}"))
    })
}

#[track_caller]
fn assert_none(mismatches: impl IntoIterator<Item = String>) {
    let mismatches = Vec::from_iter(mismatches);
    assert!(mismatches.is_empty(), "{} mismatches:\n{}", mismatches.len(), mismatches.join("\n"));
}
