//! `cargo xtask prove`: proves every overload, or those that BUILTINS_ONLY names, and prints the result.

use std::process::ExitCode;

use builtins_tests::proofs::{self, Verdict};

fn main() -> ExitCode {
    let overloads = builtins_tests::overloads();
    let report = proofs::prove(&overloads, proofs::BUDGET, |left, overload, verdict| {
        if *verdict != Verdict::Proved || left % 50 == 0 {
            eprintln!("{left:5} left. {overload}: {verdict}");
        }
    });
    print!("{report}");
    let shortfalls = report.shortfalls();
    shortfalls.iter().for_each(|shortfall| eprintln!("error: {shortfall}"));
    if shortfalls.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
