//! Runs a plan on a runtime: which overloads, in which modes, against the oracle.

use std::collections::BTreeMap;

use builtins_core::overload::Overload;
use builtins_gen::Library;
use builtins_gen::internal::device::Trial;
use builtins_gen::internal::device::deviations::TABLE;
use builtins_gen::internal::inputs;
use builtins_tests::device::{Device, Mode};
use builtins_tests::oracle;
use builtins_tests::tools::Runtime;

use crate::faults;
use crate::scope::Scope;

const SEED: u64 = 2;

/// Runs each mode on the overloads in its scope.
pub fn run(runtime: Runtime, plan: &[(Mode, Scope)]) {
    runtime.enter(|| run_on(&Device::open(runtime), runtime, builtins_tests::overloads(), plan));
}

/// As [`run`], inside the runtime's process.
pub fn run_on(device: &Device, runtime: Runtime, overloads: Vec<Overload>, plan: &[(Mode, Scope)]) {
    let mut overloads = device.supported(overloads);
    overloads.retain(|overload| plan.iter().any(|(_, in_scope)| in_scope(overload)));
    let is_narrowed = std::env::var_os(builtins_tests::oracle::ONLY_VARIABLE).is_some();
    assert!(is_narrowed || !overloads.is_empty(), "the runtime has the types for nothing in the plan");
    let deviations = Vec::from_iter(TABLE.iter().chain(faults::deviations(runtime)));
    // For each mode, builtin and type: how many overloads failed, and the first failure.
    let mut failures: BTreeMap<String, (usize, String)> = BTreeMap::new();
    for batch in overloads.chunks(device.0.batch_size()) {
        let trials = Vec::from_iter(batch.iter().map(|overload| trial(device, overload)));
        for &(mode, in_scope) in plan {
            let can_run =
                |overload: &Overload| in_scope(overload) && !faults::prevents(runtime, mode, overload);
            let trials = Vec::from_iter(trials.iter().filter(|trial| can_run(&trial.overload)));
            let Some(Trial { overload: first, .. }) = trials.first() else { continue };
            let tallies =
                device.check(&Library::standard(), mode, &trials, &deviations).unwrap_or_else(|error| {
                    failures.insert(
                        format!("{mode:?}, the batch from `{first}`"),
                        (trials.len(), error.to_string()),
                    );
                    Vec::new()
                });
            for (Trial { overload, .. }, tally) in trials.iter().zip(tallies) {
                assert!(tally.cases > 0, "`{overload}` has no cases");
                if let Some(mismatch) = tally.first_wrong {
                    let group = format!("{mode:?} {} {:?}", overload.builtin.name(), overload.type_args);
                    let first =
                        format!("`{overload}` in {} of {} cases: {mismatch}", tally.wrong, tally.cases);
                    failures.entry(group).or_insert((0, first)).0 += 1;
                }
            }
        }
    }
    let lines =
        failures.iter().map(|(group, (count, first))| format!("{group}: {count} failed, first {first}\n"));
    assert!(failures.is_empty(), "wrong results:\n{}", String::from_iter(lines));
}

pub fn trial(device: &Device, overload: &Overload) -> Trial {
    Trial::new(overload, device.layout(), &inputs::cases(overload, SEED), |args| {
        oracle::expected(overload, args)
    })
}
