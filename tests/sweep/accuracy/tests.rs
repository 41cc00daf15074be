//! The record and the exceptions speak of today's definitions, a sample passes, and the sweep finds faults.

use builtins_gen::{Library, internal};
use builtins_tests::seed;

use crate::fingerprint::fingerprint;
use crate::function::{Function, of_float};
use crate::measure::{Finding, Gauge};
use crate::{exceptions, record};

/// A prime, so that the blocks fall on every pattern of bits.
const ONE_IN: u32 = 2053;

#[test]
fn no_function_has_changed_since_its_sweep() {
    let (all, recorded) = (Function::all(), record::read(&record::committed()).unwrap());
    let stale =
        Vec::from_iter(all.iter().filter(|it| record::fresh(&recorded, it).is_none()).map(Function::name));
    assert!(stale.is_empty(), "run `cargo accuracy sweep` for {stale:?}");
    assert!(all.len() == recorded.len() || std::env::var_os(builtins_oracle::ONLY_VARIABLE).is_some());
}

#[test]
fn each_recorded_input_has_the_recorded_error() {
    let recorded = record::read(&record::committed()).unwrap();
    for function in Function::all().iter().filter(|function| function.parts.is_empty()) {
        let Some(finding) = record::fresh(&recorded, function) else { continue };
        let (_, args) = finding.split_once(" at ").unwrap();
        let (x, y) = args.split_once(", ").unwrap_or((args, args));
        let float = |text: &str| text.parse::<f32>().unwrap().to_bits();
        let y = if function.takes_int() { y.parse::<i32>().unwrap().cast_unsigned() } else { float(y) };
        let mut gauge = Gauge::new(function);
        gauge.add(&[float(x)], &[y], |_, _| None);
        assert_eq!(gauge.finish().unwrap().to_string(), finding, "{}", function.name());
    }
}

#[test]
fn a_sample_and_the_grid_of_special_values_pass() {
    let fault = |it: &Function| Some(format!("{}: {}", it.name(), it.measure(ONE_IN, seed()).err()?));
    let faults = Vec::from_iter(Function::all().iter().filter_map(fault));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_exceptions_are_all_that_are_needed_and_no_more() {
    let squeezed = |text: &str| text.replace([' ', '\r', '\n', ','], "");
    let committed = squeezed(&std::fs::read_to_string(exceptions::path()).unwrap());
    for list in exceptions::lists(&Function::all()) {
        let advice = "run `cargo accuracy exceptions`";
        assert!(committed.contains(&squeezed(&list)), "{advice} for {list}");
    }
}

#[test]
fn the_half_and_native_forms_are_the_full_functions() {
    let library = Library::standard();
    let of = |name| fingerprint([&of_float(&library, name, 1)]);
    let builtins = internal::definitions(&library).builtins().iter();
    let names = builtins.filter(|it| it.source().family == "approximate").map(|it| it.name());
    // Only the oracle has a reciprocal.
    let names = Vec::from_iter(names.filter(|name| !name.ends_with("_recip")));
    assert_eq!(names.len(), 26);
    for name in names {
        let (_, full) = name.split_once('_').unwrap();
        assert_eq!(of(name), of(if full == "log" { "ln" } else { full }), "{name}");
    }
}

#[test]
fn a_fingerprint_follows_the_arithmetic_and_not_the_names() {
    let of = |body: &str| {
        let source = format!("#[builtin] pub fn own(x: f32) -> f32 {{ {body} }}");
        fingerprint([&of_float(&Library::standard().with_source("own.rs", &source).unwrap(), "own", 1)])
    };
    let rare = |rare: &str| of(&format!("if unlikely(isnan(x)) {{ {rare} }} else {{ x }}"));
    assert_eq!(of("let a = x * 3.0; let b = x + 1.0; a - b"), of("let c = x + 1.0; x * 3.0 - c"));
    assert_ne!(of("x * 3.0 - (x + 1.0)"), of("(x + 1.0) - x * 3.0"));
    assert_ne!(rare("x * 3.0"), rare("x * 3.0000002"));
}

/// Changes the last result, given the first argument.
type Spoil = fn(f32, u32) -> u32;

fn spoiled(name: &str, spoil: Spoil) -> Option<Result<Finding, String>> {
    let mut function = Function::all().into_iter().find(|function| function.name() == name)?;
    let right = function.run;
    function.run = Box::new(move |operands, results| {
        right(operands, results);
        for (result, &x) in results.last_mut().unwrap().iter_mut().zip(operands[0]) {
            *result = spoil(f32::from_bits(x), *result);
        }
    });
    Some(function.measure(ONE_IN, seed()))
}

#[test]
fn a_result_that_is_one_place_off_or_another_nan_is_found() {
    let faults: [(&str, Spoil); 5] = [
        ("exp", |x, result| result + u32::from((1.0..2.0).contains(&x) && x.to_bits() % 64 == 5)),
        ("ln", |x, result| if x < 0.0 { f32::NAN.to_bits() } else { result }),
        ("hypot", |x, result| result + u32::from(x == 3.0 && result == 5f32.to_bits())),
        ("sincos", |x, result| result ^ u32::from(x > 1e30)),
        ("lgamma_r", |x, sign| if x.is_nan() { 1 } else { sign }),
    ];
    for (name, spoil) in faults {
        let Some(outcome) = spoiled(name, spoil) else {
            assert!(std::env::var_os(builtins_oracle::ONLY_VARIABLE).is_some(), "{name}");
            continue;
        };
        assert!(outcome.is_err_and(|fault| fault.contains("it gives")), "{name}");
    }
}
