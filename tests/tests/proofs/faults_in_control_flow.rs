//! Definitions with a loop, a rare path, a table and a shared helper: proved as written, and refuted with a fault.

use builtins_gen::Library;
use builtins_gen::internal::definitions;
use builtins_tests::proofs::{self, BUDGET, Report, Verdict};

/// They have standard names, and so the standard specifications.
const LOOP: (&str, &str) = (
    "ctz",
    "#[builtin] pub fn ctz(x: u16) -> u16 {
        let mut zeros: u16 = 0;
        for place in 0..16 {
            if (x >> place) & 1 == 1 { break; }
            zeros += 1;
        }
        zeros
    }",
);
const RARE_PATH: (&str, &str) = (
    "add_sat",
    "#[builtin] pub fn add_sat(x: u32, y: u32) -> u32 { if unlikely(x + y < x) { return x | !x; } x + y }",
);
const TABLE: (&str, &str) = (
    "popcount",
    "const ONES: [u8; 8] = [0, 1, 1, 2, 1, 2, 2, 3];
    #[builtin] #[inline(never)] fn of_three_bits(x: u8) -> u8 { ONES[(x & 7) as usize] }
    #[builtin] pub fn popcount(x: u8) -> u8 { of_three_bits(x) + of_three_bits(x >> 3) + of_three_bits(x >> 6) }",
);

type Prover = fn(&[builtins_core::overload::Overload]) -> Report;
const BODIES: Prover = |overloads| proofs::prove(overloads, BUDGET, |_, _, _| ());
const LANES: Prover = |overloads| proofs::prove_lanes(overloads, BUDGET, |_, _, _| ());
const MAPPINGS: Prover = |overloads| proofs::prove_mappings(overloads, BUDGET, |_, _, _| ());

/// At one width.
fn verdict(prove: Prover, name: &str, source: &str, lanes: u8) -> Verdict {
    let library =
        Library::standard().with_source("mine.rs", source).unwrap_or_else(|error| panic!("{error}"));
    let mut overloads = definitions(&library).get(name).unwrap().overloads();
    overloads.retain(|overload| overload.lanes == lanes);
    prove(&overloads).verdicts().max().expect("there is something to prove").clone()
}

/// Each fault is a text, its replacement, and a part of the counterexample.
#[track_caller]
fn is_proved_only_as_written(prove: Prover, (name, source): (&str, &str), faults: &[(&str, &str, &str)]) {
    for lanes in [1, 16] {
        assert_eq!(verdict(prove, name, source, lanes), Verdict::Proved);
        for (right, wrong, shown) in faults {
            assert_eq!(source.matches(right).count(), 1, "{right}");
            let how = verdict(prove, name, &source.replace(right, wrong), lanes).to_string();
            assert!(how.starts_with("counterexample: ") && how.contains(shown), "{wrong}: {how}");
        }
    }
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn in_a_loop() {
    let late = ("zeros += 1", "zeros += 1 + (place == 13) as u16", "ctz");
    is_proved_only_as_written(
        BODIES,
        LOOP,
        &[("0..16", "0..15", "0x0000"), ("break", "continue", "ctz"), late],
    );
    assert_eq!(verdict(LANES, LOOP.0, LOOP.1, 3), Verdict::Proved);
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn in_a_rare_path() {
    let one_input = ("x | !x", "!((x == 0x9e3779b9) as u32)", "0x9e3779b9");
    is_proved_only_as_written(BODIES, RARE_PATH, &[one_input, ("< x", "<= x", "0x00000000")]);
    assert_eq!(verdict(LANES, RARE_PATH.0, RARE_PATH.1, 3), Verdict::Proved);
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn in_a_table() {
    is_proved_only_as_written(
        BODIES,
        TABLE,
        &[("2, 3]", "2, 2]", "popcount"), ("2, 1, 2", "2, 2, 2", "popcount")],
    );
}

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn in_a_mapping_inside_a_loop_that_only_the_second_result_shows() {
    let source = r#"
        #[builtin] #[exact(mlir = "arith.minui")] fn lower(x: u8, y: u8) -> u8 { if x < y { x } else { y } }
        #[builtin] pub fn mine(x: u8, y: u8) -> (u8, u32) {
            let (mut rest, mut least) = (x, y);
            for _ in 0..4 {
                (rest, least) = (rest << 2, lower(least, rest));
                if rest == 0 { break; }
            }
            (rest, least as u32)
        }"#;
    is_proved_only_as_written(MAPPINGS, ("mine", source), &[("minui", "minsi", "may give uint:")]);
}

#[test]
fn a_loop_that_is_too_long_to_unroll_is_no_proof() {
    let source = LOOP.1.replace("0..16", "0..16000");
    for prove in [BODIES, LANES] {
        let how = verdict(prove, LOOP.0, &source, 2).to_string();
        assert_eq!(how, "`ctz` has more than 50000 operations when its loops are unrolled");
    }
}
