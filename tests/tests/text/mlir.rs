//! Every function of `builtins.mlir`, under mlir-runner, against the oracle.

use builtins_core::float::Format;
use builtins_core::overload::Overload;
use builtins_core::{Scalar, Value};
use builtins_gen::internal::{flat, inputs};
use builtins_gen::{Library, Profile, Target};
use builtins_tests::mlir::{self, Calls};
use builtins_tests::{oracle, tools};

use crate::{Generated, PROFILES, options};

/// Bounds the memory that one run takes.
const OVERLOADS_PER_RUN: usize = 400;

fn library(profile: Profile, only: &str) -> String {
    let output = Library::standard().generate(&options(Target::Mlir, profile, only)).unwrap();
    String::from_utf8(output.file("mlir/builtins.mlir").unwrap().to_vec()).unwrap()
}

fn symbol(overload: &Overload) -> String {
    flat(&format!("bi_{}", overload.name), overload.params.iter().copied())
}

/// The first wrong result of each overload that has one.
fn mismatches(library: &str, overloads: &[Overload], profile: Profile) -> Vec<String> {
    let functions = mlir::functions(library);
    let mut found = Vec::new();
    for overloads in overloads.chunks(OVERLOADS_PER_RUN) {
        let calls =
            |overload| Calls { symbol: symbol(overload), overload, cases: inputs::cases(overload, 0) };
        let calls: Vec<Calls> = overloads.iter().map(calls).collect();
        let text: String = calls.iter().map(|calls| functions[calls.symbol.as_str()]).collect();
        for (Calls { overload, cases, .. }, results) in calls.iter().zip(mlir::run(&text, &calls)) {
            found.extend(cases.iter().zip(results).find_map(|(args, actual)| {
                let expected = oracle::expected(overload, args);
                let is_right = oracle::agrees(overload, &expected, &actual)
                    || profile == Profile::Native && only_deviates(overload, args, &expected, &actual);
                (!is_right).then(|| format!("{overload} of {args:?} is {actual:?}, not {expected:?}"))
            }));
        }
    }
    found
}

/// The table of deviations in docs/glsl-mlir.md.
fn only_deviates(overload: &Overload, args: &[Value], expected: &Value, actual: &Value) -> bool {
    let number = |value: &Value, lane: usize| {
        let bits = value.lanes()[if value.ty().is_vector() { lane } else { 0 }];
        Format::of(value.ty().scalar).map(|format| format.decode(bits))
    };
    (0..expected.lanes().len()).filter(|&lane| expected.lanes()[lane] != actual.lanes()[lane]).all(|lane| {
        let results = number(expected, lane).zip(number(actual, lane));
        let both_nan = results.is_some_and(|(a, b)| a.is_nan() && b.is_nan());
        let both_zero = results == Some((0.0, 0.0));
        match overload.builtin.name() {
            "fmin" | "fmax" | "clamp" | "min3" | "max3" | "med3" | "minmag" | "maxmag" => {
                both_nan || both_zero
            }
            "fminimum" | "fmaximum" => both_nan,
            "convert" if overload.result.scalar.is_int() => {
                number(&args[0], lane).is_some_and(|x| !fits(x.trunc(), overload.result.scalar))
            }
            "convert" => both_nan,
            _ => false,
        }
    })
}

fn fits(x: f64, int: Scalar) -> bool {
    let half_range = int.sign_bit() as f64;
    if int.is_signed() { -half_range..half_range } else { 0.0..2.0 * half_range }.contains(&x)
}

fn assert_none(mismatches: &[String]) {
    assert!(mismatches.is_empty(), "{} overloads are wrong:\n{}", mismatches.len(), mismatches.join("\n"));
}

/// Runs those overloads in the exact profile, and in the native one where its text is another.
fn both_profiles_agree_with_the_oracle(is_wanted: impl Fn(&Overload) -> bool) {
    let mut overloads: Vec<Overload> = builtins_tests::overloads().into_iter().filter(is_wanted).collect();
    let mut names: Vec<&str> = overloads.iter().map(|overload| overload.builtin.name()).collect();
    names.dedup();
    let [exact, native] = PROFILES.map(|profile| library(profile, &names.join(",")));
    let mut found = mismatches(&exact, &overloads, Profile::Exact);
    let [exact_functions, native_functions] = [&exact, &native].map(|text| mlir::functions(text));
    overloads.retain(|overload| exact_functions[&*symbol(overload)] != native_functions[&*symbol(overload)]);
    found
        .extend(mismatches(&native, &overloads, Profile::Native).iter().map(|line| format!("native {line}")));
    assert_none(&found);
}

fn is_conversion(overload: &Overload) -> bool {
    overload.builtin.families().any(|family| family == "convert")
}

#[test]
#[ignore = "needs mlir-runner; run cargo xtask test"]
fn conversions_agree_with_the_oracle() {
    both_profiles_agree_with_the_oracle(is_conversion);
}

#[test]
#[ignore = "needs mlir-runner; run cargo xtask test"]
fn the_other_families_agree_with_the_oracle() {
    both_profiles_agree_with_the_oracle(|overload| !is_conversion(overload));
}

#[test]
#[ignore = "needs mlir-runner; run cargo xtask test"]
fn a_wrong_body_is_caught() {
    let faults = [
        (Profile::Exact, "max", "cmpi slt", "cmpi ult"),
        (Profile::Exact, "isnan", "dense<-1>", "dense<1>"),
        (Profile::Native, "fmin", "minnumf", "minimumf"),
    ];
    for (profile, name, right, wrong) in faults {
        let standard = Library::standard();
        let mut overloads = builtins_gen::internal::definitions(&standard).get(name).unwrap().overloads();
        overloads.retain(|overload| overload.lanes == 4 && overload.params[0].scalar.bits() == 32);
        let text = library(profile, name);
        assert_none(&mismatches(&text, &overloads, profile));
        assert!(!mismatches(&text.replace(right, wrong), &overloads, profile).is_empty(), "{name}: {wrong}");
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
fn only_lane_moves_come_from_outside_func_and_arith() {
    for profile in PROFILES {
        let text = library(profile, "math,trinary,logical,shuffle");
        let operations =
            text.lines().filter(|line| line.starts_with("  %")).filter_map(|line| line.split(" = ").nth(1));
        for operation in operations {
            let known = ["arith.", "vector.broadcast ", "vector.extract ", "vector.from_elements "];
            assert!(known.iter().any(|start| operation.starts_with(start)), "{operation}");
        }
    }
}
