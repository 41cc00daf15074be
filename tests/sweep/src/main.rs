//! Checks compiled code on every input of the builtins whose arguments come to 32 bits or fewer, and the
//! arithmetic beyond that on cases that are built to be hard.

mod blocks;
mod calls;
mod drawn;
mod portable;
mod quick;
mod record;
mod sweep;
#[cfg(test)]
mod tests;
mod vectorised;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::thread;

use builtins::__private::InstructionSet;
use clap::{CommandFactory, Parser};
use record::Record;
use sweep::Sweep;

/// Checks every 8, 16 and 32-bit input of the one-argument builtins, and every 8 and 16-bit pair of the
/// two-argument ones. The other arithmetic and geometric overloads get hard cases
#[derive(Parser)]
struct Arguments {
    /// Only these builtins and families
    names: Vec<String>,
    /// Add each sweep that passes to this file, and skip those already in it
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Run the large sweeps on every instruction set, as the small ones do, and not only on the best
    #[arg(long)]
    every_instruction_set: bool,
}

/// One row of the summary.
#[derive(Default)]
struct Tally {
    sweeps: usize,
    inputs: u64,
    failed: usize,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let mut sweeps = Sweep::all();
    if let Some(name) = arguments.names.iter().find(|name| !sweeps.iter().any(|sweep| sweep.is_named(name))) {
        let message = format!("`{name}` is no builtin or family with an overload to sweep");
        Arguments::command().error(clap::error::ErrorKind::InvalidValue, message).exit();
    }
    sweeps.retain(|sweep| {
        arguments.names.is_empty() || arguments.names.iter().any(|name| sweep.is_named(name))
    });

    let record = match Record::open(arguments.resume.as_deref()) {
        Ok(record) => record,
        Err(message) => {
            eprintln!("error: {message}");
            return ExitCode::FAILURE;
        }
    };
    let (mut summary, mut errors) = (BTreeMap::new(), BTreeMap::new());
    let sets: Vec<InstructionSet> = InstructionSet::available().collect();
    for &set in &sets {
        let takes_large = arguments.every_instruction_set || Some(&set) == sets.last();
        let sweeps: Vec<&Sweep> = sweeps.iter().filter(|sweep| takes_large || !sweep.is_large()).collect();
        for (sweep, outcome) in run_all(&sweeps, set, &record) {
            let tally: &mut Tally = summary.entry((sweep.domain(), sweep.family(), set)).or_default();
            tally.sweeps += 1;
            tally.inputs += sweep.inputs();
            tally.failed += usize::from(outcome.is_err());
            errors.extend(outcome.ok().filter(|it| !it.is_empty()).map(|it| (sweep.to_string(), it)));
        }
    }

    println!("| Inputs | Family | Instruction set | Overloads | Results checked | Overloads that fail |");
    println!("|---|---|---|--:|--:|--:|");
    for ((domain, family, set), Tally { sweeps, inputs, failed }) in &summary {
        println!("| {domain} | {family} | {set:?} | {sweeps} | {inputs} | {failed} |");
    }
    if !errors.is_empty() {
        println!("\n| Overload | Largest error |\n|---|---|");
        errors.iter().for_each(|(overload, error)| println!("| {overload} | {error} |"));
    }
    if summary.values().all(|tally| tally.failed == 0) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Each sweep's fault, or else its largest error if it has one, on `set`, which is a choice for the whole process.
fn run_all<'a>(
    sweeps: &[&'a Sweep],
    set: InstructionSet,
    record: &Record,
) -> Vec<(&'a Sweep, Result<String, String>)> {
    set.force();
    let (waiting, finished) = (Mutex::new(sweeps.iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().expect("no thread panics while it holds a lock").next();
    let work = || {
        while let Some(&sweep) = next() {
            let label = format!("{sweep} on {set:?}");
            let outcome = record
                .unless_passed(&label, || Ok(sweep.run()?.map(|it| it.to_string()).unwrap_or_default()));
            let mut finished = finished.lock().expect("no thread panics while it holds a lock");
            finished.push((sweep, outcome.clone()));
            let progress = format!("[{}/{}] {label}", finished.len(), sweeps.len());
            match outcome {
                Err(fault) => eprintln!("{progress} FAILS: {fault}"),
                Ok(_) if sweep.is_large() || finished.len() % 100 == 0 => eprintln!("{progress}"),
                Ok(_) => {}
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    finished.into_inner().expect("no thread panics while it holds a lock")
}
