//! Proofs that a definition, as each target lowers it, gives its body's bits on every conformant device.
//!
//! Only exported overloads are proved, since a private helper's mapping may hold only under its callers' guard.
//! A caller may rely on such a proof: the one liberty that it takes, to pass a NaN on before it is mended, is
//! proved harmless too.

mod claim;
mod plan;
mod target;

use std::collections::BTreeSet;
use std::fmt;

use builtins_core::overload::Overload;

use claim::Claim;

use super::batch::Batch;
use super::{Report, Verdict, undecided};

/// Proves `overloads` on every target, with and without `ieee`. An overload counts only where it is lowered to
/// something other than its body. `progress` is as for [`prove`](super::prove).
pub fn prove_mappings(
    overloads: &[Overload],
    budget: u32,
    progress: impl Fn(usize, &dyn fmt::Display, &Verdict) + Sync,
) -> Report {
    let mut batch = Batch::new();
    let plans = plan::all(&mut batch, overloads);
    let decided = batch.decide(
        budget,
        |(subject, claim, _), _| {
            undecided::of_mapping(&subject.overload).filter(|_| *claim != Claim::Division)
        },
        |solver, query, (subject, claim, lane)| subject.explain(*claim, *lane, solver, query),
        |left, (subject, ..), verdict| progress(left, subject, verdict),
    );
    let mut report = Report::new("Target", batch.queries.len());
    for (subject, plan) in plans {
        report.add(&subject.setting.to_string(), &subject.overload, decided.verdict(plan));
    }
    report
}

/// Why `overloads` cannot be put to the solver, such as an instruction without a meaning. It needs no z3.
pub fn obstacles(overloads: &[Overload]) -> BTreeSet<String> {
    let obstacle = |(_, plan)| match plan {
        Err(Verdict::Failed(how)) => Some(how),
        _ => None,
    };
    plan::all(&mut Batch::new(), overloads).into_iter().filter_map(obstacle).collect()
}
