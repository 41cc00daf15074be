//! One z3 process, which answers any number of questions.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

/// Floats become bit-vectors, and those become one SAT problem. The tactic `aig` is no use here: it can run
/// for minutes without counting against the budget.
const TACTIC: &str =
    "(then simplify fpa2bv simplify propagate-values ackermannize_bv simplify bit-blast sat)";

/// What the solver says of some assertions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// No input meets them.
    Unsatisfiable,
    /// One does, and [`Solver::value`] reads it.
    Satisfiable,
    /// It ran out of its budget.
    Unknown,
}

/// A running z3.
///
/// # Panics
/// Every method does if z3 is missing, stops, or reports an error: none of those is an answer.
pub struct Solver {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Solver {
    /// Starts z3.
    pub fn start() -> Solver {
        let mut command = crate::tools::Z3.command();
        let started = command.arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = started.expect("z3 starts");
        let output = BufReader::new(process.stdout.take().expect("its output is piped"));
        Solver { process, output }
    }

    /// Decides `assertions` alone, in at most `budget` of z3's own steps, which unlike seconds are
    /// the same on every run.
    pub fn check(&mut self, assertions: &str, budget: u32) -> Answer {
        self.check_using(TACTIC, assertions, budget)
    }

    /// The same, for assertions on sorts and functions that are only declared.
    pub(super) fn check_without_bits(&mut self, assertions: &str, budget: u32) -> Answer {
        self.check_using("smt", assertions, budget)
    }

    fn check_using(&mut self, tactic: &str, assertions: &str, budget: u32) -> Answer {
        let script = format!(
            "(reset)\n(set-option :rlimit 0)\n{assertions}(set-option :rlimit {budget})\n(check-sat-using {tactic})"
        );
        match self.ask(&script).as_str() {
            "unsat" => Answer::Unsatisfiable,
            "sat" => Answer::Satisfiable,
            "unknown" => Answer::Unknown,
            other => panic!("z3 answered {other}\nto\n{script}"),
        }
    }

    /// The bits of a bit-vector or bool in the last model.
    pub fn value(&mut self, term: &str) -> u64 {
        self.bits(&format!("(eval {term} :completion true)"))
    }

    /// The bits of a bit-vector or bool term with no variables.
    pub fn evaluate(&mut self, term: &str) -> u64 {
        self.bits(&format!("(simplify {term})"))
    }

    fn bits(&mut self, command: &str) -> u64 {
        let answer = self.ask(command);
        let number = answer.strip_prefix("#x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
        let bits = number.or(answer.parse::<bool>().ok().map(u64::from));
        bits.unwrap_or_else(|| panic!("z3 answered {answer}\nto\n{command}"))
    }

    fn ask(&mut self, script: &str) -> String {
        let input = self.process.stdin.as_mut().expect("its input is piped");
        input.write_all(format!("{script}\n").as_bytes()).expect("z3 is running");
        let mut line = String::new();
        self.output.read_line(&mut line).expect("z3 answers in text");
        line.trim_end().to_owned()
    }
}

impl Drop for Solver {
    fn drop(&mut self) {
        // Neither can fail in a way that matters: the process may have gone already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
