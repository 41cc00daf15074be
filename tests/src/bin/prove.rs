//! `cargo xtask prove`: proves every overload, or those that BUILTINS_ONLY names, and prints the result.
//!
//! With the argument `bodies`, `lanes` or `mappings`, it proves only those.

use std::fmt::Display;
use std::process::ExitCode;

use builtins_tests::proofs::{self, BUDGET, Report, Verdict};

fn progress(left: usize, subject: &dyn Display, verdict: &Verdict) {
    if *verdict != Verdict::Proved || left.is_multiple_of(50) {
        eprintln!("{left:5} left. {subject}: {verdict}");
    }
}

fn main() -> ExitCode {
    let overloads = builtins_tests::every_overload();
    let bodies = || proofs::prove(&overloads, BUDGET, progress);
    let lanes = || proofs::prove_lanes(&overloads, BUDGET, progress);
    let mappings = || proofs::prove_mappings(&overloads, BUDGET, progress);
    let reports = match std::env::args().nth(1).as_deref() {
        None => vec![bodies(), lanes(), mappings()],
        Some("bodies") => vec![bodies()],
        Some("lanes") => vec![lanes()],
        Some("mappings") => vec![mappings()],
        Some(other) => {
            eprintln!("error: {other:?} is not `bodies`, `lanes` or `mappings`");
            return ExitCode::FAILURE;
        }
    };
    reports.iter().for_each(|report| println!("{report}"));
    let shortfalls = Vec::from_iter(reports.iter().flat_map(Report::shortfalls));
    shortfalls.iter().for_each(|shortfall| eprintln!("error: {shortfall}"));
    if shortfalls.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
