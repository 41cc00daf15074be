//! Runs a plan on a runtime: which overloads, in which modes, against the oracle.

use std::collections::{BTreeMap, HashSet};

use builtins_core::overload::Overload;
use builtins_gen::internal::device::deviations::TABLE;
use builtins_gen::internal::device::{Ran, Tally, Trial};
use builtins_gen::internal::inputs;
use builtins_gen::{Library, Profile};
use builtins_tests::device::{Device, Flag, Mode, OpenResults};
use builtins_tests::oracle;
use builtins_tests::tools::Runtime;

use crate::faults;
use crate::scope::Scope;

const SEED: u64 = 2;

/// Runs each mode on the overloads in its scope.
pub fn run(runtime: Runtime, plan: &[(Mode, Scope)]) {
    print!(
        "{}",
        runtime.enter(|| run_on(&Device::open(runtime), runtime, builtins_tests::overloads(), plan))
    );
}

/// As [`run`], inside the runtime's process.
pub fn run_on(device: &Device, runtime: Runtime, overloads: Vec<Overload>, plan: &[(Mode, Scope)]) {
    let mut overloads = device.supported(overloads);
    let is_narrowed = std::env::var_os(oracle::ONLY_VARIABLE).is_some();
    let mut legs = Vec::from_iter(plan.iter().map(|&(mode, scope)| {
        let mut own = overloads.clone();
        own.retain(|overload| !faults::prevents(runtime, mode, overload));
        let own = scope(mode, own);
        let is_core = own.iter().all(|overload| overload.builtin.is_core());
        let is_long = own.iter().all(|overload| builtins_tests::is_long(&overload.builtin));
        let of_its_kind = [(is_core, OpenResults::OF_THE_CORE), (is_long, OpenResults::OF_THE_LONG)];
        let most_open =
            of_its_kind.iter().filter(|it| it.0).fold(OpenResults::of_this_run(), |most, it| most.max(it.1));
        Leg {
            mode,
            names: own.iter().map(Overload::to_string).collect(),
            most_open,
            open: OpenResults::default(),
            failures: BTreeMap::new(),
        }
    }));
    overloads.retain(|overload| legs.iter().any(|leg| leg.has(overload)));
    assert!(is_narrowed || !overloads.is_empty(), "the runtime has the types for nothing in the plan");

    let deviations = Vec::from_iter(TABLE.iter().chain(faults::deviations(runtime)));
    for batch in overloads.chunks(device.0.batch_size()) {
        let trials = Vec::from_iter(batch.iter().map(|overload| trial(device, overload)));
        for leg in &mut legs {
            let trials = Vec::from_iter(trials.iter().filter(|trial| leg.has(&trial.overload)));
            if !trials.is_empty() {
                leg.record(&trials, device.run(&Library::standard(), leg.mode, &trials, &deviations));
            }
        }
    }
    let mut report = String::new();
    for Leg { mode, names, most_open, open, failures } in legs {
        println!("{mode:?}: {} overloads, {open}", names.len());
        let is_strict = mode.1 == Profile::Exact && mode.2 != Flag::FastRelaxedMath;
        let too_many = open.at_most(if is_strict { 0 } else { most_open }).err();
        let failures = failures.into_values().map(|(count, first)| format!("{count} failed, first {first}"));
        report.extend(failures.chain(too_many).map(|line| format!("{mode:?}: {line}\n")));
    }
    assert!(report.is_empty(), "on {runtime:?}:\n{report}");
}

/// One mode of a plan, and how it has gone so far.
struct Leg {
    mode: Mode,
    /// Of the overloads in its scope.
    names: HashSet<String>,
    /// The percentage of results that may be open, unless the mode is strict.
    most_open: usize,
    open: OpenResults,
    /// For each builtin and type: how many overloads failed, and the first failure.
    failures: BTreeMap<String, (usize, String)>,
}

impl Leg {
    fn has(&self, overload: &Overload) -> bool {
        self.names.contains(&overload.to_string())
    }

    fn record(&mut self, trials: &[&Trial], Ran { outcomes, unexplained, lost }: Ran) {
        assert_eq!(lost, None, "{:?}", self.mode);
        self.failures.extend(unexplained.into_iter().map(|message| (message.clone(), (1, message))));
        for (Trial { overload, .. }, outcome) in trials.iter().zip(outcomes) {
            outcome.iter().for_each(|tally| self.open.add(tally));
            let (group, failure) = match outcome {
                Err(message) => (overload.to_string(), message),
                Ok(Tally { cases: 0, .. }) => (overload.to_string(), "it has no cases".to_owned()),
                Ok(Tally { first_wrong: None, .. }) => continue,
                Ok(Tally { first_wrong: Some(mismatch), wrong, cases, .. }) => (
                    format!("{} {:?}", overload.builtin.name(), overload.type_args),
                    format!("in {wrong} of {cases} cases, {mismatch}"),
                ),
            };
            self.failures.entry(group).or_insert((0, format!("`{overload}`: {failure}"))).0 += 1;
        }
    }
}

pub fn trial(device: &Device, overload: &Overload) -> Trial {
    Trial::new(overload, device.layout(), &inputs::cases(overload, SEED), oracle::required(overload))
}
