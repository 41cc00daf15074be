//! The report for people.

use std::collections::{BTreeMap, BTreeSet};

use builtins_core::overload::Overload;
use builtins_gen::internal::device::verify::{Outcome, Report, Subject};

use super::{Row, indented, overloads};

pub fn device(name: &str, Report { outcomes, notes, .. }: &Report, subject: Subject) -> String {
    let notes = notes.iter().map(|note| format!("  note: {}\n", indented(note))).collect();
    format!(
        "{name}\n{}",
        [table(outcomes, subject), details(outcomes, subject), skipped(outcomes), notes].concat()
    )
}

/// What a difference is called when it is allowed, and when it is not.
fn verdicts(subject: Subject) -> [&'static str; 2] {
    match subject {
        Subject::Generated => ["allowed", "wrong"],
        Subject::Driver => ["left open", "forbidden"],
    }
}

fn table(outcomes: &[(Overload, Outcome)], subject: Subject) -> String {
    let mut rows: BTreeMap<&str, Row> = BTreeMap::new();
    for (overload, outcome) in outcomes {
        rows.entry(&overload.builtin.source().family).or_default().add(outcome);
    }
    let line = |family: &str, cells: [&dyn std::fmt::Display; 5]| {
        format!("  {family:<12}{}\n", cells.map(|cell| format!("{cell:>11}")).concat())
    };
    let [allowed, wrong] = verdicts(subject);
    let mut text = line("family", [&"identical", &allowed, &wrong, &"skipped", &"cases"]);
    for (family, row) in rows {
        text += &line(family, [&row.identical, &row.allowed, &row.wrong, &row.skipped, &row.cases]);
    }
    text
}

/// The first failing input of each builtin. For a driver's builtins, the first open result too.
fn details(outcomes: &[(Overload, Outcome)], subject: Subject) -> String {
    let [allowed, wrong] = verdicts(subject);
    let mut firsts: BTreeMap<(&str, &str), (Vec<String>, String)> = BTreeMap::new();
    for (overload, outcome) in outcomes {
        let findings = match outcome {
            Outcome::Ran(tally) => {
                let open = tally.first_allowed.as_ref().filter(|_| subject == Subject::Driver);
                let findings = [(wrong, tally.first_wrong.as_ref()), (allowed, open)].into_iter();
                findings.filter_map(|(verdict, mismatch)| Some((verdict, mismatch?.to_string()))).collect()
            }
            Outcome::Failed(message) => vec![("failed", indented(message))],
            Outcome::Skipped(_) => Vec::new(),
        };
        for (verdict, finding) in findings {
            let first = || (Vec::new(), finding);
            firsts
                .entry((verdict, overload.builtin.name()))
                .or_insert_with(first)
                .0
                .push(overload.to_string());
        }
    }
    let line = |((verdict, _), (all, finding)): ((&str, &str), (Vec<String>, String))| match &all[..] {
        [only] => format!("  {verdict}: {only}\n      {finding}\n"),
        // What hangs or crashes a driver must be avoided overload by overload.
        _ if verdict == "failed" => format!("  {verdict}: {}\n      {finding}\n", all.join("; ")),
        _ => format!("  {verdict}: {} overloads, first {}\n      {finding}\n", all.len(), all[0]),
    };
    firsts.into_iter().map(line).collect()
}

fn skipped(outcomes: &[(Overload, Outcome)]) -> String {
    const MOST_NAMES: usize = 6;
    let mut reasons: BTreeMap<&str, (usize, BTreeSet<&str>)> = BTreeMap::new();
    for (overload, outcome) in outcomes {
        if let Outcome::Skipped(reason) = outcome {
            let (count, names) = reasons.entry(reason).or_default();
            *count += 1;
            names.insert(overload.builtin.name());
        }
    }
    let line = |(reason, (count, names)): (&str, (usize, BTreeSet<&str>))| {
        let names = match names.len() {
            ..=MOST_NAMES => Vec::from_iter(names).join(", "),
            many => format!("{many} builtins"),
        };
        format!("  skipped: {} of {names}: {reason}\n", overloads(count))
    };
    reasons.into_iter().map(line).collect()
}
