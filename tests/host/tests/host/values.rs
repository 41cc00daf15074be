//! Scalars and vectors.

use std::collections::HashMap;
use std::sync::LazyLock;

use builtins_core::Value;
use builtins_core::overload::Overload;

use crate::calls::Call;
use crate::{Case, agree, assert_all_pass, judged_cases, overloads};

static TABLE: &[&[Call]] = include!(concat!(env!("OUT_DIR"), "/table.rs"));
static CALLS: LazyLock<HashMap<&str, Call>> =
    LazyLock::new(|| TABLE.iter().copied().flatten().map(|&call| (call.0, call)).collect());

#[test]
fn every_overload_agrees_with_the_oracle_and_the_interpreter() {
    let overloads = overloads();
    assert!(overloads.iter().all(|overload| CALLS.contains_key(overload.to_string().as_str())));
    let sample = builtins_tests::sample(overloads, "values", 1500);
    assert_all_pass(sample.iter().map(|overload| check(overload, &judged_cases(overload)?)));
}

pub fn check(overload: &Overload, cases: &[Case]) -> Result<(), String> {
    let (_, call) = CALLS[overload.to_string().as_str()];
    for (args, expected) in cases {
        let results = overload.results().zip(call(args));
        let actual = Vec::from_iter(results.map(|(ty, lanes)| Value::from_fn(ty, |lane| lanes[lane])));
        if !agree(overload, expected, &actual) {
            return Err(format!("{overload} of {args:?} gives {actual:?}, not {expected:?}"));
        }
    }
    Ok(())
}
