//! The known cases of arithmetic and geometry in GLSL and MLIR, every one of them in every run.

use std::collections::BTreeMap;
use std::convert::identity;

use builtins_core::Value;
use builtins_core::overload::Overload;
use builtins_gen::internal::device::{Layout, Trial, deviations};
use builtins_gen::internal::inputs::KnownCase;
use builtins_gen::internal::{definitions, inputs};
use builtins_gen::{Library, Profile};
use builtins_tests::device::{Device, Flag, Mode, Route};
use builtins_tests::mlir::LAYOUT;
use builtins_tests::oracle;
use builtins_tests::tools::Runtime;

use crate::mlir::{NUMERIC, assert_none, is_in, mismatches};

fn trials(library: &Library, layout: Layout, is_wanted: impl Fn(&Overload) -> bool) -> Vec<Trial> {
    let mut groups = BTreeMap::<String, (Overload, Vec<KnownCase>)>::new();
    for case in inputs::known_cases() {
        let types = Vec::from_iter(case.args.iter().map(Value::ty));
        let overload =
            definitions(library).builtins().iter().find_map(|it| it.overload_for(case.name, &types));
        if let Some(overload) = overload.filter(|it| is_in(it, &NUMERIC) && is_wanted(it)) {
            groups.entry(overload.to_string()).or_insert((overload, Vec::new())).1.push(case);
        }
    }
    assert!(groups.len() > 20);
    let trial = |(overload, cases): (Overload, Vec<KnownCase>)| {
        // Where there is a bound, the oracle holds the definition to it, and the target to the definition.
        let (required, is_bounded) =
            (oracle::required(&overload), oracle::is_bounded(overload.builtin.name()));
        let (args, results): (Vec<_>, Vec<_>) = cases.into_iter().map(|it| (it.args, it.results)).unzip();
        let mut results = results.into_iter();
        Trial::new(&overload, layout, &args, |args| {
            if is_bounded { required(args) } else { results.next().unwrap() }
        })
    };
    groups.into_values().map(trial).collect()
}

#[test]
#[ignore = "needs mlir-runner; run cargo xtask test"]
fn they_come_out_in_mlir() {
    let library = Library::standard();
    let trials = trials(&library, LAYOUT, |_| true);
    assert_none(&mismatches(&library, Profile::Exact, &Vec::from_iter(&trials), identity));
}

#[test]
#[ignore = "needs glslang and lavapipe; run cargo xtask test"]
fn they_come_out_in_glsl() {
    Runtime::Lavapipe.enter(|| {
        let (library, device) = (Library::standard(), Device::open(Runtime::Lavapipe));
        let trials = trials(&library, device.layout(), |it| !device.supported(vec![it.clone()]).is_empty());
        let (mode, deviations) =
            (Mode(Route::Glsl, Profile::Exact, Flag::None), Vec::from_iter(deviations::TABLE));
        for trials in Vec::from_iter(&trials).chunks(8) {
            for (trial, tally) in
                trials.iter().zip(device.check(&library, mode, trials, &deviations).unwrap())
            {
                assert!(tally.cases > 0 && tally.wrong == 0, "{}: {tally:?}", trial.overload);
            }
        }
    });
}
