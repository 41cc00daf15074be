//! The record, the exceptions and the checksums speak of today's definitions, a sample passes, and faults are found.

use builtins_core::ir::Interpreter;
use builtins_core::{Scalar, Value};

use crate::budget::budget;
use crate::fingerprint::fingerprint;
use crate::function::{Block, Function, Hosted, library, library_with, names_in, scalar_overload};
use crate::measure::{Gauge, Share};
use crate::precision::{Precision, two_to};
use crate::{checksums, exceptions, hostile, record};

/// A prime, so that the blocks fall on every pattern of bits.
fn sample() -> Share {
    let seed =
        std::env::var("BUILTINS_SEED").map_or(1, |seed| seed.parse().expect("BUILTINS_SEED is a number"));
    Share { one_in: 4099, seed }
}

fn stale<F: Precision + Hosted>(library: &builtins_core::library::Library) -> Vec<String> {
    let (all, recorded) = (Function::<F>::all(library), record::read());
    assert_eq!(2 * all.len(), recorded.len());
    all.iter().filter(|function| record::fresh(&recorded, function).is_none()).map(record::key).collect()
}

#[test]
fn no_function_has_changed_since_its_sweep() {
    let stale = [stale::<f32>(&library()), stale::<f64>(&library())].concat();
    assert!(stale.is_empty(), "run `cargo accuracy sweep` for {stale:?}");
}

#[test]
fn the_bits_are_those_of_the_revision() {
    assert!(checksums::path().exists(), "run `cargo accuracy checksums`");
    crate::pin(&library()).unwrap();
}

#[test]
fn the_worst_device_changes_no_exact_result_and_keeps_native_ones_in_bounds() {
    assert_eq!(hostile::faults(&library(), 400, sample().seed), [""; 0]);
}

#[test]
fn the_worst_device_shows_a_denormal_a_zero_an_infinity_and_a_quotient() {
    let faults = [
        ("exp", "T::from_bits((T::ONE + lifted).to_bits() - T::ONE.to_bits())", "lifted * T::MIN_POSITIVE"),
        ("ln", "let result = with_sign_of_ln(result, x);", ""),
        (
            "exp",
            "        T::INFINITY\n    } else {\n        with_field",
            "x * T::MAX * 2.0 } else { with_field",
        ),
        ("atan", "#[exact(T = f32 | f64, via = corrected)]", ""),
    ];
    for (name, right, wrong) in faults {
        let overload = scalar_overload(&library_with(|text| text.replace(right, wrong)), name, Scalar::F64);
        let cases = hostile::cases::<f64>(&overload, 2000, 1);
        assert!(hostile::check_exact(&overload, &cases).is_err(), "{right}");
    }
    let rough = library_with(|text| {
        text.replace("nearer_reciprocal(x, reciprocal_estimate(x))", "reciprocal_estimate(x)")
    });
    let overload = scalar_overload(&rough, "pow", Scalar::F64);
    assert!(hostile::check_native(&overload, &hostile::cases::<f64>(&overload, 400, 1)).is_err());
}

fn check_record<F: Precision + Hosted>() {
    let recorded = record::read();
    for function in Function::<F>::all(&library()).iter().filter(|function| function.parts().is_empty()) {
        let Some([error, args, roundings, method]) = record::fresh(&recorded, function) else { continue };
        let number = |text: &str| text.parse::<f64>().unwrap();
        let (x, y) = args.split_once(", ").unwrap_or((args, "0"));
        let (mut gauge, mut block) = (Gauge::new(function), Block::default());
        block.fill([(number(x), number(y))].into_iter());
        gauge.add(&mut block);
        let key = record::key(function);
        assert_eq!(record::ulps(gauge.finish().unwrap().0), *error, "{key}");

        let allowed = number(roundings) + number(method);
        // A sweep of every float is better evidence than a budget. A double has only the budget.
        assert!(allowed < 1.0 || F::SCALAR == Scalar::F32, "{key}");
        let sampled = budget::<F>(function.name(), &function.body(), 200, sample().seed).total();
        assert!(0.5 <= sampled && (sampled < 1.0 || F::SCALAR == Scalar::F32), "{key}: {sampled}");
        let is_normal = block.result[0].wide().abs() > two_to(F::EXPONENTS.0 + F::DIGITS - 1);
        assert!(
            number(error) <= if is_normal { allowed } else { 0.5 + allowed / 2.0 },
            "{key} is over its budget"
        );
    }
}

#[test]
#[ignore = "needs MPFR; run cargo xtask test"]
fn each_recorded_input_has_the_recorded_error_and_each_budget_holds() {
    check_record::<f32>();
    check_record::<f64>();
}

fn faults<F: Precision + Hosted>() -> Vec<String> {
    let library = library();
    let fault = |it: &Function<F>| {
        let outcome = match it.parts() {
            [] => it.measure(sample()).map(drop),
            _ => it.compare_with_parts(&library, sample()),
        };
        Some(format!("{}: {}", record::key(it), outcome.err()?))
    };
    Function::all(&library).iter().filter_map(fault).collect()
}

#[test]
fn a_sample_of_floats_and_the_grid_of_special_values_pass() {
    assert_eq!(faults::<f32>(), [""; 0]);
}

#[test]
#[ignore = "needs MPFR; run cargo xtask test"]
fn a_sample_of_doubles_and_the_grid_of_special_values_pass() {
    assert_eq!(faults::<f64>(), [""; 0]);
}

#[test]
fn the_exceptions_are_all_that_are_needed_and_no_more() {
    let squeezed = |text: &str| text.replace([' ', '\r', '\n', ','], "");
    let committed = squeezed(&std::fs::read_to_string(exceptions::path()).unwrap());
    for list in exceptions::lists(&library()) {
        assert!(committed.contains(&squeezed(&list)), "run `cargo accuracy exceptions` for {list}");
    }
}

#[test]
fn the_half_and_native_forms_are_the_full_functions() {
    let library = library();
    let of = |name| fingerprint(&scalar_overload(&library, name, Scalar::F32).expand(&Default::default()));
    // Only the oracle has a reciprocal.
    let names =
        Vec::from_iter(names_in(&library, "approximate").into_iter().filter(|it| !it.ends_with("_recip")));
    assert_eq!(names.len(), 26);
    for name in names {
        let (_, full) = name.split_once('_').unwrap();
        assert_eq!(of(name), of(if full == "log" { "ln" } else { full }), "{name}");
    }
}

#[test]
fn a_fingerprint_follows_the_arithmetic_and_not_the_names() {
    let renamed = library_with(|text| text.replace("beyond_second", "further"));
    assert_eq!(stale::<f64>(&renamed), stale::<f64>(&library()));
}

/// The digits that follow `start` in the coefficients, up to the next comma.
fn number_after(start: &str) -> &'static str {
    let (.., text) = builtins::__DEFINITIONS.iter().find(|file| file.1.ends_with("coefficients.rs")).unwrap();
    let rest = &text[text.find(start).unwrap()..];
    rest[rest.find('[').unwrap()..].split(',').nth(3).unwrap().trim()
}

#[test]
fn a_wrong_last_digit_in_a_coefficient_is_found() {
    let right = number_after("fn exp_series");
    let wrong = format!("{:?}", right.parse::<f64>().unwrap().next_up());
    let planted = library_with(|text| text.replace(right, &wrong));
    assert_eq!(stale::<f64>(&planted), ["exp double", "exp10 double"]);
    assert_eq!(stale::<f32>(&planted), [""; 0]);
}

#[test]
#[ignore = "needs MPFR; run cargo xtask test"]
fn a_wrong_bit_in_the_table_is_found() {
    let right = number_after("const TWO_OVER_PI_LONG");
    let wrong = format!("{:#x}", u64::from_str_radix(&right[2..], 16).unwrap() ^ 1);
    let planted = library_with(|text| text.replace(right, &wrong));
    assert_eq!(stale::<f64>(&planted), ["sin double", "cos double", "sincos double", "tan double"]);

    let mut function = Function::<f64>::named(&planted, "sin");
    let body = function.body();
    function.slices = Box::new(move |block| {
        let mut interpreter = Interpreter::new(&body);
        for (result, x) in block.result.iter_mut().zip(&block.x) {
            *result = f64::from_bits(interpreter.run(&[Value::scalar(Scalar::F64, x.to_bits())]).lanes()[0]);
        }
    });
    assert!(function.measure(sample()).is_err_and(|fault| fault.contains("it gives")));
}

fn is_found<F: Precision + Hosted>(name: &str, spoil: fn(&mut Block<F>, usize)) -> bool {
    let library = library();
    let mut function = Function::<F>::named(&library, name);
    let right = function.slices;
    function.slices = Box::new(move |block| {
        right(block);
        (0..block.x.len()).for_each(|at| spoil(block, at));
    });
    let outcome = match function.parts() {
        [] => function.measure(sample()).map(drop),
        _ => function.compare_with_parts(&library, sample()),
    };
    outcome.is_err_and(|fault| fault.contains("it gives"))
}

fn sometimes_one_place_off<F: Precision>(block: &mut Block<F>, at: usize) {
    let is_spoiled = (1.0..2.0).contains(&block.x[at].wide()) && block.x[at].bits() % 8 == 5;
    block.result[at] = block.result[at].stepped(is_spoiled.into());
}

#[test]
#[ignore = "needs MPFR; run cargo xtask test"]
fn a_result_that_is_one_place_off_or_another_nan_is_found() {
    assert!(is_found::<f32>("exp", sometimes_one_place_off));
    assert!(is_found::<f64>("exp", sometimes_one_place_off));
    assert!(
        is_found::<f64>("cbrt", |it, at| it.result[at] = it.result[at].stepped(-i64::from(it.x[at] == 8.0)))
    );
    assert!(is_found::<f64>("rootn", sometimes_one_place_off));
    assert!(
        is_found::<f32>("ln", |it, at| it.result[at] = if it.x[at] < 0.0 { f32::NAN } else { it.result[at] })
    );
    assert!(is_found::<f64>("hypot", |it, at| {
        it.result[at] = it.result[at].stepped((it.x[at] == 0.0 && it.result[at] == 5.0).into());
    }));
    assert!(
        is_found::<f32>("sincos", |it, at| it.second[at] = it.second[at].stepped((it.x[at] > 1e30).into()))
    );
    assert!(is_found::<f64>("lgamma_r", |it, at| it.sign[at] |= i32::from(it.x[at].is_nan())));
}
