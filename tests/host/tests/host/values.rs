//! Scalars and vectors.

use std::collections::HashMap;

use builtins_core::Value;
use builtins_oracle as oracle;

use crate::calls::Call;
use crate::{assert_all_pass, judged_cases};

static TABLE: &[&[Call]] = include!(concat!(env!("OUT_DIR"), "/table.rs"));

#[test]
fn every_overload_agrees_with_the_oracle_and_the_interpreter() {
    let calls: HashMap<_, _> = TABLE.iter().copied().flatten().copied().collect();
    let overloads = builtins_tests::overloads();
    assert!(overloads.iter().all(|overload| calls.contains_key(overload.to_string().as_str())));
    assert_all_pass(builtins_tests::sample(overloads, "values", 3000).iter().map(|overload| {
        let call = calls[overload.to_string().as_str()];
        for (args, expected) in &judged_cases(overload)? {
            let lanes = call(args);
            let actual = Value::from_fn(overload.result, |lane| lanes[lane]);
            if !oracle::agrees(overload, expected, &actual) {
                return Err(format!("{overload} of {args:?} gives {actual:?}, not {expected:?}"));
            }
        }
        Ok(())
    }));
}
