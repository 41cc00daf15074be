//! Queries that are each decided once, on every core.

use std::collections::HashMap;
use std::sync::Mutex;

use super::query::Query;
use super::undecided::Excuse;
use super::{Answer, Solver, Verdict};

/// `A` is what asked a query first.
pub(super) struct Batch<A> {
    pub(super) queries: Vec<(Query, A)>,
    positions: HashMap<String, usize>,
}

/// The positions of the queries that decide something, or its verdict if it needs none.
pub(super) type Plan = Result<Vec<usize>, Verdict>;

impl<A: Sync> Batch<A> {
    pub(super) fn new() -> Batch<A> {
        Batch { queries: Vec::new(), positions: HashMap::new() }
    }

    /// The query's position.
    pub(super) fn add(&mut self, query: Query, asker: A) -> usize {
        *self.positions.entry(query.text.clone()).or_insert_with(|| {
            self.queries.push((query, asker));
            self.queries.len() - 1
        })
    }

    /// `excuse` says why a query may stay undecided. `explain` reads a counterexample from the solver. `progress` hears how many queries are left.
    pub(super) fn decide(
        &self,
        budget: u32,
        excuse: impl Fn(&A, &Query) -> Option<Excuse> + Sync,
        explain: impl Fn(&mut Solver, &Query, &A) -> String + Sync,
        progress: impl Fn(usize, &A, &Verdict) + Sync,
    ) -> Decided {
        let mut verdicts = vec![Verdict::NotProved; self.queries.len()];
        let waiting = Mutex::new(self.queries.iter().zip(&mut verdicts));
        let next = || {
            let mut waiting = waiting.lock().expect("nothing panics under this lock");
            waiting.next().map(|job| (job, waiting.len()))
        };
        std::thread::scope(|scope| {
            for _ in 0..std::thread::available_parallelism().map_or(1, usize::from).min(self.queries.len()) {
                scope.spawn(|| {
                    let mut solver = Solver::start();
                    while let Some((((query, asker), verdict), left)) = next() {
                        let excuse = excuse(asker, query);
                        let answer = match excuse {
                            None => query.ask(&mut solver, budget),
                            // Finding a counterexample takes far less than a proof.
                            Some(Excuse { is_searched: true, .. }) => query.ask(&mut solver, budget / 10),
                            Some(_) => query.ask_at_drawn_inputs(&mut solver, budget / 10),
                        };
                        *verdict = match answer {
                            Answer::Unsatisfiable => Verdict::Proved,
                            Answer::Unknown => {
                                excuse.map_or(Verdict::NotProved, |it| Verdict::Excused(it.reason))
                            }
                            Answer::Satisfiable => Verdict::Failed(format!(
                                "counterexample: {}",
                                explain(&mut solver, query, asker)
                            )),
                        };
                        progress(left, asker, verdict);
                    }
                });
            }
        });
        Decided(verdicts)
    }
}

/// The verdict on each query of a batch.
pub(super) struct Decided(Vec<Verdict>);

impl Decided {
    /// The worst among the plan's queries.
    pub(super) fn verdict(&self, plan: Plan) -> Verdict {
        match plan {
            Ok(queries) => {
                queries.iter().map(|&at| &self.0[at]).max().expect("something differs from the body").clone()
            }
            Err(verdict) => verdict,
        }
    }
}
