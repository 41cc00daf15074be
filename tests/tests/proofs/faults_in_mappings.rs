//! Exact mappings, users' and standard ones, right and wrong, against the proofs of mappings.

use std::sync::Arc;

use builtins_core::source::Source;
use builtins_gen::Library;
use builtins_gen::internal::{definitions, standard_sources};
use builtins_tests::overload;
use builtins_tests::proofs::{self, BUDGET, Report, Verdict};

use crate::faults_in_definitions::edited;

/// In integer operations, so that the only mappings are those under test.
const HELPERS: &str = "
#[builtin] fn size(x: f32) -> u32 { x.to_bits() & 0x7fffffff }
#[builtin] fn is_nan(x: f32) -> bool { size(x) > 0x7f800000 }
#[builtin] fn quiet(x: f32) -> f32 { f32::from_bits(x.to_bits() | 0x400000) }
#[builtin] fn nan_of(given: f32, x: f32) -> f32 { if is_nan(x) { quiet(x) } else { given } }
#[builtin] fn sign_of(given: f32, x: f32) -> f32 { f32::from_bits(size(given) | (x.to_bits() & 0x80000000)) }
#[builtin] fn whole_part(x: f32) -> f32 {
    let power = (size(x) >> 23) as i32 - 127;
    let dropped: u32 = if power < 0 { 0x7fffffff } else if power > 22 { 0 } else { 0x7fffff >> power };
    nan_of(f32::from_bits(x.to_bits() & !dropped), x)
}
#[builtin] fn small_integer(x: f32) -> i32 {
    let power = (size(x) >> 23) as i32 - 127;
    let digits = ((size(x) & 0x7fffff) | 0x800000) as i32;
    let whole = if power < 0 || power > 22 { 0 } else { digits >> (23 - power) };
    if x.to_bits() == size(x) { whole } else { -whole }
}";

const TRUNC: &str = "pub fn mine(x: f32) -> f32 { whole_part(x) }";

/// The standard library with `wrong` in the first place that has `right`.
fn standard_with(right: &str, wrong: &str) -> Library {
    let find = |file: &Arc<Source>| Some((file.clone(), file.text.find(right)?));
    let (file, at) =
        standard_sources().iter().find_map(find).unwrap_or_else(|| panic!("no file has {right}"));
    edited(&file, at..at + right.len(), wrong)
}

/// The proofs of `mine`, which `definition` defines, as a scalar.
fn proved(attributes: &str, definition: &str) -> Report {
    let source = format!("{HELPERS}\n#[builtin] {attributes} {definition}");
    let library =
        Library::standard().with_source("mine.rs", &source).unwrap_or_else(|error| panic!("{error}"));
    let mut overloads = definitions(&library).get("mine").unwrap().overloads();
    overloads.retain(|overload| overload.lanes == 1);
    proofs::prove_mappings(&overloads, BUDGET, |_, _, _| ())
}

#[track_caller]
fn holds(attributes: &str, definition: &str) {
    let report = proved(attributes, definition);
    assert_eq!(report.shortfalls(), [""; 0]);
    assert_eq!(report.verdicts().max(), Some(&Verdict::Proved));
}

/// Expects a failure that says `how`, on these targets and no other.
#[track_caller]
fn fails(attributes: &str, definition: &str, targets: &[&str], how: &str) {
    let report = proved(attributes, definition);
    let shortfalls = report.shortfalls();
    assert_eq!(
        Vec::from_iter(report.groups(|verdict| *verdict != Verdict::Proved)),
        targets,
        "{shortfalls:?}"
    );
    assert!(shortfalls.iter().all(|shortfall| shortfall.contains(how)), "{shortfalls:?}");
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn a_missing_fix() {
    holds(r#"#[exact(opencl_std = "trunc", fix = sign_of, any_nan = nan_of)]"#, TRUNC);
    let kernel = ["spirv-kernel", "spirv-kernel with ieee"];
    fails(r#"#[exact(opencl_std = "trunc", fix = sign_of)]"#, TRUNC, &kernel, "may give float:0x");
    let vulkan = ["spirv-vulkan with ieee"];
    holds(r#"#[exact(ieee, glsl_std = "Trunc", fix = sign_of, any_nan = nan_of)]"#, TRUNC);
    fails(r#"#[exact(ieee, glsl_std = "Trunc", any_nan = nan_of)]"#, TRUNC, &vulkan, "0000000");
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn a_mapping_that_needs_ieee() {
    holds(r#"#[exact(ieee, opencl_std = "trunc", any_nan = nan_of)]"#, TRUNC);
    fails(r#"#[exact(opencl_std = "trunc", any_nan = nan_of)]"#, TRUNC, &["spirv-kernel"], "0000000");

    let is_nan = "pub fn mine(x: f32) -> bool { is_nan(x) }";
    let everywhere = r#"#[exact(spirv = "IsNan", glsl = "isnan", host = "is_nan")]"#;
    fails(everywhere, is_nan, &["glsl", "spirv-vulkan"], "counterexample");

    let is_less = "pub fn mine(x: f32, y: f32) -> bool { isless(x, y) }";
    fails(r#"#[exact(operator = "<", on = mlir | host)]"#, is_less, &["mlir"], "counterexample");
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn a_wrong_instruction() {
    let rint = r#"#[exact(ieee, nvptx = "__builtin_elementwise_rint", any_nan = nan_of)]"#;
    fails(rint, TRUNC, &["nvptx64 with ieee"], "counterexample");
    let lower = "pub fn mine(x: u8, y: u8) -> u8 { if x < y { x } else { y } }";
    holds(r#"#[exact(mlir = "arith.minui")]"#, lower);
    fails(r#"#[exact(mlir = "arith.minsi")]"#, lower, &["mlir", "mlir with ieee"], "counterexample");
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn rounding_that_the_target_does_not_promise() {
    let attributes = r#"#[exact(spirv = "Convert")]"#;
    holds(attributes, "pub fn mine(x: i16) -> f32 { convert(x) }");
    fails(attributes, "pub fn mine(x: i32) -> f32 { convert(x) }", &["spirv-vulkan"], "counterexample");
    let to_half = "pub fn mine(x: i16) -> f16 { convert(x) }";
    fails(attributes, to_half, &["spirv-kernel", "spirv-vulkan"], "counterexample");
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn undefined_behaviour_that_is_not_selected() {
    let definition = "pub fn mine(x: f32) -> i32 { small_integer(x) }
        #[builtin] fn if_small(given: i32, x: f32) -> i32 { if size(x) < 0x4b000000 { given } else { 0 } }";
    holds(r#"#[exact(opencl = "convert_{type}", fix = if_small)]"#, definition);
    let mlir = ["mlir", "mlir with ieee"];
    fails(r#"#[exact(mlir = "arith.fptosi", fix = if_small)]"#, definition, &mlir, "has undefined behaviour");
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn a_false_claim_of_any_nan() {
    // The result is right, but the helper does more than mend a NaN, and callers would skip it.
    let definition =
        format!("{TRUNC} #[builtin] fn both(given: f32, x: f32) -> f32 {{ nan_of(sign_of(given, x), x) }}");
    fails(
        r#"#[exact(opencl_std = "trunc", any_nan = both)]"#,
        &definition,
        &["spirv-kernel"],
        "before `any_nan`",
    );

    // A caller would pass a NaN whose sign is not mended yet.
    let is_negative = "pub fn mine(x: f32) -> bool { x.to_bits() != size(x) }";
    holds(r#"#[exact(ieee, opencl = "signbit")]"#, is_negative);
    fails(
        r#"#[exact(ieee, opencl = "signbit", any_nan)]"#,
        is_negative,
        &["opencl with ieee"],
        "counterexample",
    );
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn a_formula_that_a_flush_mode_reaches() {
    let definition = "pub fn mine(x: f32) -> bool { size(x) == 0 }
        #[builtin] fn by_sum(x: f32) -> bool { size(x + x) == 0 }";
    fails("#[exact(via = by_sum, on = mlir | host)]", definition, &["mlir"], "counterexample");
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn a_mapping_beside_float_arithmetic() {
    let definition = "pub fn mine(x: f16, y: f16) -> f16 { x - y }
        #[builtin] fn negated(x: f16, y: f16) -> f16 { x + -y }
        #[builtin] fn swapped(x: f16, y: f16) -> f16 { -(y - x) }";
    holds("#[exact(via = negated)]", definition);
    fails(
        "#[exact(via = swapped, on = host)]",
        definition,
        &["host with ieee"],
        "half:0x8000, not half:0x0000",
    );
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn faults_in_the_standard_formulas_and_fixes() {
    let faults: [(&str, &str, &str, &[&str], &str); 4] = [
        (
            "fix = lowering_denormals, any_nan = passing_nan, clang",
            "any_nan = passing_nan, clang",
            "floor",
            &["half"],
            "x86_64",
        ),
        (
            "within_range(if fits { x } else { T::ZERO })",
            "within_range(x)",
            "convert_char",
            &["half"],
            "glsl",
        ),
        ("one_if(near < x)", "one_if(near <= x)", "ceil", &["float"], "host with ieee"),
        // With a 64-bit type, the fault is found in a callee's query.
        ("if isnan(x) { 0 } else { truncated(x) }", "truncated(x)", "convert_long_rte", &["half"], "nvptx64"),
    ];
    for (right, wrong, name, params, target) in faults {
        let library = standard_with(right, wrong);
        let report = proofs::prove_mappings(&[overload(&library, name, params)], BUDGET / 10, |_, _, _| ());
        let refuted = report.groups(|verdict| verdict.to_string().starts_with("counterexample: "));
        assert!(refuted.contains(target), "{wrong}: {refuted:?}");
    }
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn a_division_that_the_target_does_not_promise() {
    let library =
        standard_with("f64, on = opencl | opencl_std, operator", "f16, on = opencl | opencl_std, operator");
    let report =
        proofs::prove_mappings(&[overload(&library, "divide", &["half"; 2])], BUDGET / 10, |_, _, _| ());
    let refuted = report.groups(|verdict| verdict.to_string().starts_with("counterexample: "));
    assert_eq!(
        Vec::from_iter(refuted),
        ["opencl", "opencl with ieee", "spirv-kernel", "spirv-kernel with ieee"]
    );
}

/// Their proofs are undecided, but the solver gets some inputs, and tries each estimate that a device may give.
#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn faults_in_the_correctly_rounded_operations() {
    let faults: [(&str, &str, &str, &[&str]); 2] = [
        // This leaves no room for an estimate that is too high.
        ("+ T::MIN_POSITIVE.to_bits() - 4", "+ T::MIN_POSITIVE.to_bits() - 1", "divide", &["float"; 2]),
        ("\"__builtin_elementwise_sqrt\"", "\"__builtin_elementwise_rint\"", "sqrt", &["half"]),
    ];
    for (right, wrong, name, params) in faults {
        let verdict = |library: &Library| {
            let report = proofs::prove_mappings(&[overload(library, name, params)], BUDGET, |_, _, _| ());
            report.verdicts().max().cloned().unwrap()
        };
        assert!(matches!(verdict(&Library::standard()), Verdict::Excused(_)), "{name}");
        assert!(verdict(&standard_with(right, wrong)).to_string().starts_with("counterexample: "), "{wrong}");
    }
}

#[test]
fn an_instruction_without_a_meaning() {
    let opencl = ["opencl with ieee"];
    fails(
        r#"#[exact(opencl = "cbrt")]"#,
        TRUNC,
        &opencl,
        r#"`opencl = "cbrt"` from (f32) to f32, which has no meaning"#,
    );
}
