//! Wrong definitions, made by editing the text of the standard ones, against the oracles and the proofs.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use builtins_core::Type;
use builtins_core::expand::Lowering;
use builtins_core::ir::{Interpreter, Op};
use builtins_core::library::{self, Builtin, Checking};
use builtins_core::overload::Overload;
use builtins_core::source::Source;
use builtins_gen::Library;
use builtins_gen::internal::{definitions, inputs, library_of, standard_sources};
use builtins_tests::proofs::{self, Verdict};
use builtins_tests::{oracle, overload};

/// Finding a counterexample takes far less than a proof.
const BUDGET: u32 = proofs::BUDGET / 10;

/// The standard library with `range` of one file replaced.
pub fn edited(file: &Source, range: std::ops::Range<usize>, replacement: &str) -> Library {
    let mut text = file.text.clone();
    text.replace_range(range, replacement);
    let swap = |source: Arc<Source>| {
        if source.path == file.path { Source::new(&file.path, &file.family, &text) } else { source }
    };
    let sources = Vec::from_iter(standard_sources().into_iter().map(swap));
    library_of(
        library::Library::default()
            .with(&sources, Checking::OnUse)
            .unwrap_or_else(|found| panic!("{}", found[0].message)),
    )
}

/// The comparison that the device suites make, with the interpreter as the device. The other suites
/// have more inputs than these.
fn oracle_catches(overload: &Overload) -> bool {
    let function = overload.expand(&Lowering::default());
    let mut interpreter = Interpreter::new(&function);
    let is_wrong = |args: &Vec<_>| oracle::judge(overload, args, &interpreter.run_all(args)).is_err();
    inputs::cases(overload, 1).iter().any(is_wrong)
}

fn verdict(overloads: &[Overload]) -> Verdict {
    proofs::prove(overloads, BUDGET, |_, _, _| ()).verdicts().max().unwrap().clone()
}

fn is_refuted(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Failed(how) if how.starts_with("counterexample: "))
}

/// The standard library with `fault` at the start of the definition behind `name`.
fn planted(name: &str, fault: &str) -> Library {
    let builtin = definitions(&Library::standard()).get(name).unwrap().clone();
    let file = builtin.source();
    let start = file.text.find(&format!("pub fn {}<", builtin.name())).unwrap();
    let body = start + file.text[start..].find("{\n").unwrap() + 1;
    edited(file, body..body, fault)
}

/// Expects both checks to catch `fault`, for each list of parameter types.
#[track_caller]
fn is_caught(name: &str, fault: &str, signatures: &[&[&str]]) {
    let library = planted(name, fault);
    for params in signatures {
        let overload = overload(&library, name, params);
        assert!(oracle_catches(&overload), "the oracle misses it in `{overload}`");
        let verdict = verdict(std::slice::from_ref(&overload));
        assert!(is_refuted(&verdict), "`{overload}`: {verdict}");
    }
}

const ONE_FLOAT: &[&[&str]] = &[&["half"], &["bfloat"], &["float"], &["double"], &["float3"]];
const TWO_FLOATS: &[&[&str]] = &[&["half"; 2], &["bfloat"; 2], &["float"; 2], &["double"; 2], &["float4"; 2]];

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn the_sign_of_a_zero() {
    is_caught("fmin", "if isequal(x, y) { return x; }", TWO_FLOATS);
    is_caught("fmax", "if isequal(x, y) { return y; }", TWO_FLOATS);
    is_caught("ceil", "if isless(x, T::ZERO) && isgreater(x, -T::ONE) { return T::ZERO; }", ONE_FLOAT);
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn a_nan_test_off_by_one() {
    is_caught("isnan", "if fabs(x).to_bits() == T::INFINITY.to_bits() { return true; }", ONE_FLOAT);
    is_caught("isnan", "if fabs(x).to_bits() == T::INFINITY.to_bits() + 1 { return false; }", ONE_FLOAT);
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn the_bits_of_a_nan() {
    is_caught("fmin", "if isnan(x) && isnan(y) { return x; }", TWO_FLOATS);
    is_caught("floor", "if isnan(x) { return x; }", ONE_FLOAT);
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn a_tie() {
    is_caught("rint", "if isfinite(x) { return round(x); }", ONE_FLOAT);
    is_caught("maxmag", "if isequal(fabs(x), fabs(y)) { return x; }", TWO_FLOATS);
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn rounding_twice() {
    let fault = "if T::BITS == 64 && U::BITS == 16 { return convert_rte::<U>(convert_rte::<f32>(x)); }";
    is_caught("convert_half", fault, &[&["double"]]);
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn a_second_result() {
    is_caught("frexp", "if isinf(x) { return (x, 1); }", ONE_FLOAT);
    is_caught("modf", "if isinf(x) { return (copysign(T::ZERO, x), T::INFINITY); }", &[&["half3"]]);
    is_caught("remquo", "if isfinite(x) && isinf(y) { return (x, 1); }", &[&["float"; 2]]);
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn a_remainder_although_its_proof_is_undecided() {
    let fault = "if isfinite(x) && isfinite(y) && isgreater(fabs(x), fabs(y)) && isnormal(y) { return y; }";
    is_caught("fmod", fault, &[&["half"; 2], &["double"; 2]]);
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn a_proof_finds_the_one_wrong_input() {
    let library = planted("fabs", "if x.to_bits() as u64 == 0xc123456789abcdef { return x; }");
    assert_eq!(
        verdict(&[overload(&library, "fabs", &["double"])]).to_string(),
        "counterexample: fabs[double:0xc123456789abcdef] gives double:0xc123456789abcdef"
    );
}

/// Each keeps a definition well typed.
const WRONG_OPERATORS: [(&str, &str); 16] = [
    (" < ", " <= "),
    (" <= ", " < "),
    (" > ", " >= "),
    (" >= ", " > "),
    (" == ", " != "),
    (" != ", " == "),
    (" + ", " - "),
    (" - ", " + "),
    (" & ", " | "),
    (" | ", " & "),
    (" ^ ", " | "),
    (" && ", " || "),
    (" || ", " && "),
    (" << ", " >> "),
    (" >> ", " << "),
    (" 1)", " 2)"),
];

/// Unless the run is full, about this many of the wrong operators are tried.
const TRIED: usize = 40;

/// A fault in a much-used helper changes a thousand overloads. The solver gets this many of them.
const MOST_PROOFS: usize = 16;

/// Adds the file and name of `builtin`, and of all that its body calls. Mappings' helpers are not among them.
fn add_with_callees(builtin: &Builtin, bodies: &mut HashSet<(String, String)>) {
    if bodies.insert((builtin.source().path.clone(), builtin.name().to_owned())) {
        let helpers =
            Vec::from_iter(builtin.substitutes().iter().flat_map(|substitute| substitute.helpers()));
        let callees =
            builtin.callees().filter(|callee| helpers.iter().all(|helper| helper.text != callee.name()));
        callees.for_each(|callee| add_with_callees(callee, bodies));
    }
}

/// A file, an offset in it, what stands there and what replaces it.
fn wrong_operators() -> Vec<(Arc<Source>, usize, &'static str, &'static str)> {
    let (mut faults, mut bodies) = (Vec::new(), HashSet::new());
    definitions(&Library::standard())
        .builtins()
        .iter()
        .for_each(|builtin| add_with_callees(builtin, &mut bodies));
    for file in standard_sources() {
        for (right, wrong) in WRONG_OPERATORS {
            let is_in_a_body = |&(at, _): &(usize, _)| {
                let before = file.text[..at].rsplit('\n').next().unwrap();
                let definition =
                    file.text[..at].rsplit("fn ").next().unwrap().split(['<', '(']).next().unwrap();
                bodies.contains(&(file.path.clone(), definition.to_owned()))
                    && before.starts_with("    ")
                    && !before.contains(['#', '"'])
                    && !before.contains("//")
            };
            let places = file.text.match_indices(right).filter(is_in_a_body);
            faults.extend(places.map(|(at, _)| (file.clone(), at, right, wrong)));
        }
    }
    faults
}

fn operations(overload: &Overload) -> Vec<(Type, Op)> {
    overload.expand(&Lowering::default()).nodes.into_iter().map(|node| (node.ty, node.op)).collect()
}

/// One overload of each builtin at each choice of types.
fn narrowest_overloads(library: &Library) -> impl Iterator<Item = Overload> {
    definitions(library).builtins().iter().flat_map(|builtin| {
        let mut overloads = builtin.overloads();
        overloads.dedup_by(|a, b| a.type_args == b.type_args && a.array_lanes == b.array_lanes);
        overloads
    })
}

/// A wrong operator may change no result. One that does must not get past the oracles.
#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn no_wrong_operator_survives() {
    let standard: HashMap<String, _> = narrowest_overloads(&Library::standard())
        .map(|overload| (overload.to_string(), operations(&overload)))
        .collect();
    let faults = wrong_operators();
    let step = if builtins_tests::is_full_run() { 1 } else { faults.len().div_ceil(TRIED) };
    let (mut caught, mut refuted, mut harmless, mut survivors) = (0, 0, 0, Vec::new());
    for (file, at, right, wrong) in faults.into_iter().step_by(step) {
        let place = format!("{}:{}, `{right}` as `{wrong}`", file.path, file.text[..at].lines().count());
        let library = edited(&file, at..at + right.len(), wrong);
        let changed = narrowest_overloads(&library).filter(|it| operations(it) != standard[&it.to_string()]);
        let mut passed = Vec::new();
        if let Some(overload) = changed.inspect(|it| passed.push(it.clone())).find(oracle_catches) {
            let verdict = verdict(&[overload]);
            assert_ne!(verdict, Verdict::Proved, "{place} is wrong");
            refuted += usize::from(is_refuted(&verdict));
            caught += 1;
            continue;
        }
        let passed = Vec::from_iter(passed.iter().step_by(passed.len() / MOST_PROOFS + 1).cloned());
        match if passed.is_empty() { Verdict::Proved } else { verdict(&passed) } {
            Verdict::Failed(how) => survivors.push(format!("{place}: {how}")),
            verdict => {
                println!("{place} changes no tested result: {verdict}");
                harmless += 1;
            }
        }
    }
    println!("{caught} caught, {refuted} of them by a proof too; {harmless} harmless");
    assert!(survivors.is_empty(), "the tests' inputs miss these:\n{}", survivors.join("\n"));
    assert!(refuted > 2 * harmless);
}
