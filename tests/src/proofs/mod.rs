//! Proofs by z3, for every input: that an overload's body equals its specification, that each lane of a
//! vector equals the scalar, and that what each target makes of the exact mappings equals the body.

mod batch;
mod lanes;
mod mappings;
mod meaning;
mod parts;
mod query;
mod report;
mod solver;
mod specification;
mod terms;
mod undecided;

use std::fmt;

use builtins_core::expand::Lowering;
use builtins_core::ir::Interpreter;
use builtins_core::overload::Overload;
use builtins_gen::internal::smt::{self, Refusal};

use batch::{Batch, Plan};
pub use lanes::prove_lanes;
pub use mappings::{obstacles, prove_mappings};
use query::Query;
pub use report::Report;
pub use solver::{Answer, Solver};

/// Steps that z3 may take on one query: twice what the hardest proof needs.
pub const BUDGET: u32 = 30_000_000;

/// What became of an overload. The later in this list, the worse.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Every lane is right for every input.
    Proved,
    /// It promises a formula, not bits, so there is nothing to prove.
    FloatArithmetic,
    /// The solver ran out of its budget, as it is known to for this reason.
    Excused(&'static str),
    /// The solver ran out of its budget.
    NotProved,
    /// It is wrong, or cannot be put to the solver. The text says how.
    Failed(String),
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Verdict::Proved => "proved",
            Verdict::FloatArithmetic => "float arithmetic",
            Verdict::Excused(reason) => reason,
            Verdict::NotProved => "not proved",
            Verdict::Failed(how) => how,
        })
    }
}

/// Proves that the bodies of `overloads` equal their specifications, on every core and each distinct query once.
/// `progress` hears of each query as it is decided: how many are left, what asked it, and the verdict.
pub fn prove(
    overloads: &[Overload],
    budget: u32,
    progress: impl Fn(usize, &dyn fmt::Display, &Verdict) + Sync,
) -> Report {
    let mut batch = Batch::new();
    let plans = Vec::from_iter(overloads.iter().map(|overload| plan(&mut batch, overload)));
    let decided = batch.decide(
        budget,
        |overload, query| undecided::of_body(overload, query),
        explain,
        |left, overload, verdict| progress(left, overload, verdict),
    );
    let mut report = Report::new("Builtins", batch.queries.len());
    for (overload, plan) in overloads.iter().zip(plans) {
        report.add(&overload.builtin.source().family, overload, decided.verdict(plan));
    }
    report
}

fn plan<'a>(batch: &mut Batch<&'a Overload>, overload: &'a Overload) -> Plan {
    let function = overload.expand(&Lowering::default());
    let failed = |how: &str| Verdict::Failed(format!("`{}` {how}", overload.builtin.name()));
    let expected = match specification::expected(overload) {
        Some(expected) => expected,
        None if function.has_float_arithmetic() || is_a_formula_on_longer_vectors(overload) => {
            return Err(Verdict::FloatArithmetic);
        }
        None => return Err(failed("has no specification; add one in tests/src/proofs/specification")),
    };
    let queries = query::queries(overload, &function, &expected).map_err(|refusal| match refusal {
        Refusal::NoMeaning => failed("is specified bit for bit, but has float arithmetic"),
        Refusal::TooLong => too_long(overload),
    })?;
    Ok(queries.into_iter().map(|query| batch.add(query, overload)).collect())
}

/// The length of one lane takes no arithmetic, but `length` promises no more there than elsewhere.
fn is_a_formula_on_longer_vectors(overload: &Overload) -> bool {
    let is_longer =
        |it: &Overload| it.type_args == overload.type_args && it.array_lanes > overload.array_lanes;
    overload
        .builtin
        .overloads()
        .into_iter()
        .find(is_longer)
        .is_some_and(|it| it.expand(&Lowering::default()).has_float_arithmetic())
}

fn too_long(overload: &Overload) -> Verdict {
    let name = overload.builtin.name();
    Verdict::Failed(format!(
        "`{name}` has more than {} operations when its loops are unrolled",
        smt::MOST_STEPS
    ))
}

fn explain(solver: &mut Solver, query: &Query, overload: &&Overload) -> String {
    let args = query.arguments(solver);
    let results = Interpreter::new(&overload.expand(&Lowering::default())).run_all(&args);
    let results = Vec::from_iter(results.iter().map(|result| format!("{result:?}"))).join(", ");
    format!("{}{args:?} gives {results}", overload.name)
}

#[cfg(test)]
mod tests {
    use builtins_gen::Library;

    use super::*;

    #[test]
    #[ignore = "needs z3; run cargo xtask test"]
    fn faults_in_the_smt_back_end_are_caught() {
        let faults: [(&str, &[&str], &str, &str); 3] = [
            ("min", &["uint4"; 2], "(bvult y.bits x.bits)", "(bvslt y.bits x.bits)"),
            ("min", &["uint4"; 2], "(ite ?0 y.bits x.bits)", "(ite ?0 x.bits y.bits)"),
            ("isnan", &["float4"], "#xffffffff #x00000000)))\n?", "#x00000001 #x00000000)))\n?"),
        ];
        let (library, mut solver) = (Library::standard(), Solver::start());
        for (name, params, right, wrong) in faults {
            let overload = crate::overload(&library, name, params);
            let mut batch = Batch::new();
            assert_eq!(plan(&mut batch, &overload), Ok(vec![0]), "every lane asks the same");
            let text = &batch.queries[0].0.text;
            assert_eq!(text.matches(right).count(), 1, "{text}");
            assert_eq!(solver.check(text, BUDGET), Answer::Unsatisfiable);
            assert_eq!(solver.check(&text.replace(right, wrong), BUDGET), Answer::Satisfiable);
        }
    }
}
