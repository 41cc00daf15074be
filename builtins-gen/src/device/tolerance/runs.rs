//! Follows every run through a line and the lines that it holds.
//!
//! All runs advance together, a step at a time. They part where the device has a choice, and join again
//! when the values that are still needed agree.

use std::collections::{HashMap, HashSet};

use super::line::{Action, Line, Loop, Step};
use super::search::{Lane, Search};

/// Runs beyond this many are dropped, and what only they would have given is not allowed.
const MOST_RUNS: usize = 1 << 12;

/// Some values, as one run has them.
type Run = Vec<Lane>;

impl Search<'_, '_> {
    /// The results of each run, the one that is nearest to the exact run first.
    pub(super) fn follow(&mut self, line: &Line<'_>, inputs: Run) -> Vec<Run> {
        let mut runs = vec![inputs];
        for step in &line.steps {
            self.steps_left = self.steps_left.saturating_sub(runs.len());
            if runs.iter().all(|run| is_settled(step, run)) {
                for run in &mut runs {
                    let value = settled(step, run);
                    step.last_read.iter().for_each(|&source| run[source] = None);
                    run.push(value);
                }
                continue;
            }
            let (count, mut next, mut known) = (runs.len(), Vec::new(), HashMap::<Run, Vec<Run>>::new());
            for mut run in runs {
                let operands = Vec::from_iter(step.sources.iter().map(|&source| run[source]));
                let outcomes = known.entry(operands).or_insert_with_key(|it| self.outcomes(&step.action, it));
                step.last_read.iter().for_each(|&source| run[source] = None);
                for (mut run, values) in std::iter::repeat_n(run, outcomes.len()).zip(outcomes) {
                    run.extend_from_slice(values);
                    next.push(run);
                }
                if next.len() > 4 * MOST_RUNS {
                    self.join(&mut next);
                }
            }
            if next.len() > count {
                self.join(&mut next);
            }
            runs = next;
        }
        let mut results =
            Vec::from_iter(runs.iter().map(|run| line.results.iter().map(|&it| run[it]).collect()));
        self.join(&mut results);
        results
    }

    fn join(&mut self, runs: &mut Vec<Run>) {
        if runs.len() > 1 {
            let (mut seen, most) = (HashSet::new(), if self.steps_left == 0 { 1 } else { MOST_RUNS });
            runs.retain(|run| seen.insert(run.clone()));
            self.is_lost |= runs.len() > most;
            runs.truncate(most);
        }
    }

    /// What a step may give for these operands.
    fn outcomes(&mut self, action: &Action<'_>, operands: &[Lane]) -> Vec<Run> {
        match action {
            Action::Select => unreachable!("it is always settled"),
            Action::Compute(operation) => {
                self.values(operation, operands).into_iter().map(|it| vec![it]).collect()
            }
            Action::Invoke(line) => self.follow(line, operands.to_vec()),
            Action::Branch(line) => {
                let (inputs, otherwise) = operands[1..].split_at(line.inputs.len());
                match operands[0] {
                    None => vec![vec![None; otherwise.len()]],
                    Some(0) => vec![otherwise.to_vec()],
                    Some(_) => self.follow(line, inputs.to_vec()),
                }
            }
            Action::Repeat(repeat) => self.repeat(repeat, operands),
        }
    }

    fn repeat(&mut self, Loop { turns, line, feeds }: &Loop<'_>, operands: &[Lane]) -> Vec<Run> {
        let carried = line.results.len() - 1;
        let (mut running, mut stopped) = (vec![operands[..carried].to_vec()], Vec::new());
        for turn in 0..*turns {
            let mut next = Vec::new();
            for state in running {
                if self.steps_left == 0 {
                    self.is_lost = true;
                    break;
                }
                self.steps_left -= 1;
                let input = |feed: &Option<usize>| {
                    feed.map_or(Some(turn.into()), |at| *state.get(at).unwrap_or(&operands[at]))
                };
                for mut state in self.follow(line, feeds.iter().map(input).collect()) {
                    match state.pop().expect("the last says whether to stop") {
                        None => stopped.push(vec![None; carried]),
                        Some(0) => next.push(state),
                        Some(_) => stopped.push(state),
                    }
                }
            }
            self.join(&mut next);
            if stopped.len() > 4 * MOST_RUNS {
                self.join(&mut stopped);
            }
            running = next;
            if running.is_empty() {
                break;
            }
        }
        running.append(&mut stopped);
        self.join(&mut running);
        running
    }
}

/// Whether a step has one value in this run, whatever the device. Most have.
fn is_settled(step: &Step<'_>, run: &Run) -> bool {
    match &step.action {
        Action::Select => true,
        Action::Compute(operation) => {
            !operation.has_choices && step.sources.iter().all(|&it| run[it].is_some())
        }
        _ => false,
    }
}

fn settled(step: &Step<'_>, run: &Run) -> Lane {
    let source = |position: usize| run[step.sources[position]];
    match &step.action {
        Action::Compute(operation) => Some(operation.primitive(|at| source(at).expect("it is settled"))),
        // An arm that is not taken does not matter.
        _ => source(if source(0)? == 0 { 2 } else { 1 }),
    }
}
