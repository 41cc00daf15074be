//! Every function of `builtins.mlir`, under mlir-runner, against the oracle.

use std::convert::identity;

use builtins_core::overload::Overload;
use builtins_gen::internal::device::{self, Tally, Trial};
use builtins_gen::internal::pointers::Memory;
use builtins_gen::internal::{definitions, inputs};
use builtins_gen::{Feature, Library, Profile, Target};
use builtins_tests::device::OpenResults;
use builtins_tests::{mlir, oracle, tools};

use crate::{Generated, PROFILES, options};

/// Bounds the memory that one run takes.
const OVERLOADS_PER_RUN: usize = 400;

fn trial(overload: &Overload) -> Trial {
    Trial::new(overload, mlir::LAYOUT, &inputs::cases(overload, 0), oracle::required(overload))
}

/// The first wrong result of each trial that has one.
pub fn mismatches(
    library: &Library,
    profile: Profile,
    trials: &[&Trial],
    edit: impl Fn(String) -> String,
) -> Vec<String> {
    failures(&format!("{profile:?}"), trials, mlir::check(library, profile, trials, edit))
}

fn failures(bodies: &str, trials: &[&Trial], tallies: Vec<Tally>) -> Vec<String> {
    let failures = trials.iter().zip(tallies).filter_map(|(trial, tally)| {
        let too_open = OpenResults::from_iter([&tally]).at_most(OpenResults::OF_AN_OVERLOAD).err();
        let failure = tally.first_wrong.map(|mismatch| mismatch.to_string()).or(too_open)?;
        Some(format!("{bodies} {}: {failure}", trial.overload))
    });
    failures.collect()
}

#[track_caller]
pub fn assert_none(mismatches: &[String]) {
    assert!(mismatches.is_empty(), "{} overloads are wrong:\n{}", mismatches.len(), mismatches.join("\n"));
}

fn all_bodies_agree_with_the_oracle(count: usize, is_wanted: impl Fn(&Overload) -> bool) {
    let mut overloads = builtins_tests::overloads();
    overloads.retain(|overload| is_wanted(overload) && Memory::of(overload).is_none());
    let overloads = builtins_tests::sample(overloads, "mlir", count);
    let library = Library::standard();
    let [exact, native] = PROFILES.map(|profile| options(Target::Mlir, profile, ""));
    let mut ieee = exact.clone();
    ieee.features = vec![Feature::Ieee];
    let back_end = |options| device::Generated::new(Target::Mlir, options, Vec::new()).unwrap();
    let usual = back_end(&exact);
    let mut found = Vec::new();
    for overloads in overloads.chunks(OVERLOADS_PER_RUN) {
        let trials: Vec<Trial> = overloads.iter().map(trial).collect();
        found.extend(mismatches(&library, Profile::Exact, &Vec::from_iter(&trials), identity));
        for (bodies, options) in [("Native", &native), ("With ieee", &ieee)] {
            // A function that is the same as by default need not run again.
            let variant = back_end(options);
            let differs = |trial: &&Trial| {
                let [usual, other] = [&usual, &variant].map(|back_end| back_end.function(&trial.overload));
                !usual.all_nodes().map(|it| (it.ty, &it.op)).eq(other.all_nodes().map(|it| (it.ty, &it.op)))
            };
            let changed: Vec<&Trial> = trials.iter().filter(differs).collect();
            if !changed.is_empty() {
                found.extend(failures(
                    bodies,
                    &changed,
                    mlir::check_with(&library, options, &changed, identity),
                ));
            }
        }
    }
    assert_none(&found);
}

pub fn is_in(overload: &Overload, families: &[&str]) -> bool {
    overload.builtin.families().any(|family| families.contains(&family))
}

/// Their bodies are long, and their oracles slow.
pub const NUMERIC: [&str; 2] = ["arithmetic", "geometric"];

#[test]
#[ignore = "needs mlir-runner; run cargo xtask test"]
fn conversions_agree_with_the_oracle() {
    all_bodies_agree_with_the_oracle(800, |overload| is_in(overload, &["convert"]));
}

#[test]
#[ignore = "needs mlir-runner; run cargo xtask test"]
fn the_other_families_agree_with_the_oracle() {
    all_bodies_agree_with_the_oracle(700, |overload| {
        !is_in(overload, &["convert"]) && !is_in(overload, &NUMERIC)
    });
}

#[test]
#[ignore = "needs mlir-runner; run cargo xtask test"]
fn arithmetic_and_geometry_agree_with_the_oracle() {
    all_bodies_agree_with_the_oracle(40, |overload| is_in(overload, &NUMERIC));
}

#[test]
#[ignore = "needs mlir-runner; run cargo xtask test"]
fn a_wrong_body_is_caught() {
    let library = Library::standard();
    let faults = [
        (Profile::Exact, "max", "maxsi", "maxui"),
        (Profile::Exact, "isnan", "dense<-1>", "dense<1>"),
        (Profile::Native, "fmin", "minnumf", "minimumf"),
    ];
    for (profile, name, right, wrong) in faults {
        let mut overloads = definitions(&library).get(name).unwrap().overloads();
        overloads.retain(|overload| overload.lanes == 4 && overload.params[0].scalar.bits() == 32);
        let trials: Vec<Trial> = overloads.iter().map(trial).collect();
        let trials = Vec::from_iter(&trials);
        assert_none(&mismatches(&library, profile, &trials, identity));
        let found = mismatches(&library, profile, &trials, |text| text.replace(right, wrong));
        assert!(!found.is_empty(), "{name} with {wrong}");
    }
}

#[test]
#[ignore = "needs mlir-opt; run cargo xtask test"]
fn the_whole_file_verifies_and_has_the_manifests_symbols() {
    for profile in PROFILES {
        let generated = Generated::standard(&options(Target::Mlir, profile, ""));
        let printed = tools::run(tools::MLIR_OPT.command().arg(generated.path("mlir/builtins.mlir")));
        let defined =
            printed.lines().filter_map(|line| line.strip_prefix("  func.func @")?.split('(').next());
        let exports = generated.exports();
        assert!(defined.eq(exports.iter().map(|row| row["targets"]["mlir"]["symbol"].as_str().unwrap())));
        assert!(exports.iter().any(|row| row["result"] == "bfloat16"));
    }
}

#[test]
fn the_usual_families_take_only_lane_moves_from_outside_func_and_arith() {
    for profile in PROFILES {
        let only = "common,integer,math,relational,trinary,logical,shuffle";
        let generated = Generated::standard(&options(Target::Mlir, profile, only));
        let text = generated.text("mlir/builtins.mlir");
        let operations =
            text.lines().filter(|line| line.starts_with("  %")).filter_map(|line| line.split(" = ").nth(1));
        for operation in operations {
            let known = ["arith.", "vector.broadcast ", "vector.extract ", "vector.from_elements "];
            assert!(known.iter().any(|start| operation.starts_with(start)), "{operation}");
        }
    }
}
