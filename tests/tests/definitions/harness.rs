//! The inputs are as complete, and the comparison as strict, as the other suites assume.

use std::collections::HashSet;

use builtins_core::{Scalar, Type, Value};
use builtins_gen::Library;
use builtins_gen::internal::definitions;
use builtins_gen::internal::inputs::{cases, known_cases, thorough_cases};
use builtins_tests::oracle;

use crate::{every_overload, overload};

/// Zeros, ones, infinities, the smallest denormals, the largest numbers, and three kinds of NaN.
const SPECIAL_HALVES: [u64; 13] =
    [0, 0x8000, 0x3c00, 0xbc00, 0x7c00, 0xfc00, 1, 0x8001, 0x7bff, 0xfbff, 0x7e00, 0x7c01, 0xffff];

/// What `lane` of each argument holds, over all cases.
fn rows_in_lane(cases: &[Vec<Value>], lane: usize) -> HashSet<Vec<u64>> {
    let bits = |arg: &Value| arg.lanes()[if arg.ty().is_vector() { lane } else { 0 }];
    cases.iter().map(|args| args.iter().map(bits).collect()).collect()
}

fn special_triples() -> impl Iterator<Item = Vec<u64>> {
    let halves = SPECIAL_HALVES.into_iter();
    halves.flat_map(|a| SPECIAL_HALVES.into_iter().flat_map(move |b| SPECIAL_HALVES.map(|c| vec![a, b, c])))
}

const TRIPLES: [&str; 3] = [
    "half3 med3(half3, half3, half3)",
    "half16 med3(half16, half16, half16)",
    "half4 clamp(half4, half, half)",
];

#[test]
fn thorough_inputs_put_every_combination_in_every_lane() {
    for overload in TRIPLES.map(overload) {
        let cases = thorough_cases(&overload, 0);
        for lane in 0..overload.lanes.into() {
            let rows = rows_in_lane(&cases, lane);
            assert_eq!(special_triples().find(|row| !rows.contains(row)), None, "{overload}, lane {lane}");
        }
    }
}

#[test]
fn compact_inputs_have_every_combination_and_put_every_value_in_every_lane() {
    for overload in TRIPLES.map(overload) {
        let cases = cases(&overload, 0);
        let lanes: Vec<_> = (0..overload.lanes.into()).map(|lane| rows_in_lane(&cases, lane)).collect();
        let is_missing = |row: &Vec<u64>| !lanes.iter().any(|rows| rows.contains(row));
        assert_eq!(special_triples().find(is_missing), None, "{overload}");
        for rows in &lanes {
            let is_everywhere = |bits| (0..3).all(|param| rows.iter().any(|row| row[param] == bits));
            assert!(SPECIAL_HALVES.into_iter().all(is_everywhere), "{overload}");
        }
    }
}

#[test]
fn shuffle_inputs_read_every_element_into_every_lane() {
    let cases = cases(&overload("uint4 shuffle2(uint16, uint16, uint4)"), 0);
    for lane in 0..4 {
        let indices: HashSet<u64> = cases.iter().map(|args| args[2].lanes()[lane]).collect();
        assert!((0..=32).chain([u32::MAX.into()]).all(|index| indices.contains(&index)));
    }
}

#[test]
fn known_cases_reach_every_lane_of_every_width() {
    let known: Vec<_> = known_cases().collect();
    let mut reached = HashSet::new();
    for overload in every_overload() {
        let name = overload.builtin.device_name(overload.result.scalar.into());
        let fits = |(arg, ty): (&Value, &Type)| [*ty, ty.scalar.into()].contains(&arg.ty());
        let applying: Vec<_> = (known.iter().enumerate())
            .filter(|(_, case)| case.name == name && case.args.iter().zip(&overload.params).all(fits))
            .collect();
        let cases = if applying.is_empty() { continue } else { cases(&overload, 0) };
        for (index, case) in applying {
            let splat = |(arg, &ty): (&Value, _)| {
                Value::from_fn(ty, |lane| *arg.lanes().get(lane).unwrap_or(&arg.lanes()[0]))
            };
            let args: Vec<Value> = case.args.iter().zip(&overload.params).map(splat).collect();
            assert!(cases.contains(&args), "{overload} never gets {case:?}");
            reached.insert(index);
        }
    }
    assert_eq!(reached.len(), known.len());
}

#[test]
fn inputs_depend_on_the_seed_alone() {
    let overload = overload("float4 fmin(float4, float4)");
    assert_eq!(cases(&overload, 7), cases(&overload, 7));
    assert_ne!(cases(&overload, 7), cases(&overload, 8));
}

#[test]
fn only_a_formula_may_give_another_nan() {
    let agrees = |signature, expected, actual| {
        let [expected, actual] = [expected, actual].map(|bits| Value::scalar(Scalar::F16, bits));
        oracle::agrees(&overload(signature), &expected, &actual)
    };
    assert!(agrees("half fdim(half, half)", 0x7fff, 0xfe00));
    assert!(!agrees("half fdim(half, half)", 0x7fff, 0x7c00));
    assert!(!agrees("half fdim(half, half)", 0x0000, 0x8000));
    assert!(!agrees("half fmin(half, half)", 0x7fff, 0x7e00));
}

#[test]
fn users_builtins_get_inputs_at_every_type() {
    let source = "
        #[builtin(bools, widths(1, 3))]
        pub fn pair<T: Scalar>(a: T, #[scalar] count: u32) -> T { a }
        #[builtin(bools, widths(1, 3))]
        pub fn change<U: Number, T: Scalar>(a: T) -> U { U::ZERO }
        #[builtin]
        pub fn swap(a: [f32; 2], scale: f32) -> f32 { a[1] * scale }";
    let library = Library::standard().with_source("user.rs", source).unwrap();
    for overload in ["pair", "change", "swap"]
        .iter()
        .flat_map(|name| definitions(&library).get(name).unwrap().overloads())
    {
        let cases = cases(&overload, 0);
        let fits = |args: &Vec<Value>| args.iter().map(Value::ty).eq(overload.params.iter().copied());
        assert!(!cases.is_empty() && cases.iter().all(fits), "{overload}");
    }
}
