//! The proofs that are cheap enough for every run, and what the prover makes of anything but a proof.

use builtins_core::Scalar;
use builtins_core::overload::Overload;
use builtins_core::syntax::Bound;
use builtins_gen::Library;
use builtins_gen::internal::inputs::Random;
use builtins_tests::overload;
use builtins_tests::proofs::{self, BUDGET, Verdict};

const REMAINDERS: [&str; 3] = ["fmod", "remainder", "remquo"];

/// The core builtins whole. The others as scalars and pairs of float, of the types up to 16 bits, and
/// of the narrowest that their bounds allow.
fn is_quick(overload: &Overload) -> bool {
    let params = &overload.builtin.signature().type_params;
    let is_cheap = |(&scalar, bound): (&Scalar, Bound)| {
        scalar.bits() <= 16
            || scalar == Scalar::F32
            || bound.types().all(|other| other.bits() >= scalar.bits())
    };
    let has_cheap_types = overload.type_args.iter().zip(params.iter().map(|param| param.bound)).all(is_cheap);
    overload.builtin.is_core() || overload.lanes <= 2 && overload.array_lanes <= 4 && has_cheap_types
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn the_quick_set_is_proved() {
    let mut overloads = builtins_tests::overloads();
    overloads.retain(|overload| is_quick(overload) && !REMAINDERS.contains(&overload.builtin.name()));
    let report = proofs::prove(&overloads, BUDGET, |_, _, _| ());
    println!("{report}");
    assert_eq!(report.shortfalls(), [""; 0]);
    assert!(report.verdicts().all(|verdict| *verdict <= Verdict::FloatArithmetic));
}

/// Only the division itself is excused.
#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn the_remainders_are_proved_where_nothing_is_divided() {
    let overloads = REMAINDERS.map(|name| overload(&Library::standard(), name, &["float"; 2]));
    let report = proofs::prove(&overloads, BUDGET, |_, _, _| ());
    assert_eq!(report.shortfalls(), [""; 0]);
    assert!(report.verdicts().all(|verdict| matches!(verdict, Verdict::Excused(_))), "{report}");
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn lanes_that_share_a_loop_or_a_branch_are_the_scalars() {
    let mut overloads = builtins_tests::overloads();
    overloads.retain(|overload| {
        builtins_tests::is_full_run() || overload.lanes == 3 && overload.params[0].scalar.bits() <= 32
    });
    let report = proofs::prove_lanes(&overloads, BUDGET, |_, _, _| ());
    println!("{report}");
    assert_eq!(report.shortfalls(), [""; 0]);
    assert!(report.verdicts().next().is_some() || builtins_tests::is_thorough_run());
}

/// For about half of the builtins, one overload that `is_eligible`. The seed draws both.
fn sample(is_eligible: impl Fn(&Overload) -> bool) -> Vec<Overload> {
    let mut overloads = builtins_tests::overloads();
    overloads.retain(is_eligible);
    let drawn = |all: &[Overload]| {
        let mut random = Random::new(builtins_tests::seed(), all[0].builtin.name());
        all.get(random.bits() as usize % (2 * all.len())).cloned()
    };
    overloads.chunk_by(|a, b| a.builtin.name() == b.builtin.name()).filter_map(drawn).collect()
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn a_sample_of_the_mappings_is_proved() {
    let is_cheap = |overload: &Overload| {
        is_quick(overload)
            && (overload.builtin.name() != "ldexp" || overload.result.scalar.bits() == 16)
            && !REMAINDERS.contains(&overload.builtin.name())
    };
    let overloads =
        if builtins_tests::is_full_run() { builtins_tests::overloads() } else { sample(is_cheap) };
    let report = proofs::prove_mappings(&overloads, BUDGET, |_, _, _| ());
    println!("{report}");
    assert_eq!(report.shortfalls(), [""; 0]);
    assert!(report.verdicts().any(|verdict| *verdict == Verdict::Proved));
}

/// At every choice of types, so that no new mapping escapes the sample.
#[test]
fn every_mapped_instruction_has_a_meaning() {
    let mut overloads = builtins_tests::overloads();
    overloads.retain(|overload| overload.lanes == 1 && overload.array_lanes <= 2);
    assert_eq!(Vec::from_iter(proofs::obstacles(&overloads)), [""; 0]);
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn running_out_of_budget_is_no_proof() {
    let library = Library::standard();
    let overloads = [overload(&library, "med3", &["double"; 3]), overload(&library, "mul_hi", &["long"; 2])];
    let report = proofs::prove(&overloads, 10_000, |_, _, _| ());
    assert_eq!(report.shortfalls(), ["`med3` is not proved for double"], "only `mul_hi` is excused");
    assert!(report.to_string().contains("Undecided: mul_hi for long (z3 cannot"), "{report}");
}

#[test]
fn only_float_arithmetic_excuses_a_builtin_from_a_specification() {
    let source = "#[builtin] pub fn twice<T: Number>(x: T) -> T { x + x }";
    let library = Library::standard().with_source("twice.rs", source).unwrap();
    let shortfalls =
        |ty| proofs::prove(&[overload(&library, "twice", &[ty])], BUDGET, |_, _, _| ()).shortfalls();
    assert_eq!(shortfalls("float"), [""; 0]);
    assert!(shortfalls("int")[0].starts_with("`twice` has no specification"));
}
