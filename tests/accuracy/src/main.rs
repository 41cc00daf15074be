//! Measures the transcendental functions, finds their 16-bit exceptions, and pins their bits.

mod aim;
mod budget;
mod checksums;
mod exceptions;
mod fingerprint;
mod function;
mod hostile;
mod measure;
mod mpfr;
mod precision;
mod random;
mod record;
mod reference;
mod tape;
#[cfg(test)]
mod tests;

use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Instant;
use std::{fs, thread};

use builtins_core::library::Library;
use clap::Parser;
use function::{Function, Hosted};
use measure::Share;
use precision::Precision;

/// How many arguments a budget is worked out at.
const BUDGETED: u32 = 40_000;

#[derive(Parser)]
#[command(bin_name = "cargo accuracy")]
enum Task {
    /// Try every float on each function of one argument, and samples on the rest; record the worst errors
    Sweep(Arguments),
    /// Try every half and bfloat, and write the exceptions for which rounding the float result is wrong
    Exceptions,
    /// Check the results against this revision's checksums, on each instruction set; write them if it has none
    Checksums,
    /// Interpret the bodies that devices get as the worst device would, in both profiles
    Hostile {
        /// For each function and type
        #[arg(long, default_value_t = 50_000)]
        inputs: u32,
        /// Chooses them
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
}

#[derive(clap::Args)]
struct Arguments {
    /// These functions. The default is those that have changed since they were recorded
    names: Vec<String>,
    /// Only this type
    #[arg(long = "type", value_parser = ["float", "double"])]
    only: Option<String>,
    /// Try only one input in so many, and record nothing
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    one_in: u32,
    /// Chooses the samples
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> ExitCode {
    let (task, library) = (Task::parse(), function::library());
    let outcome = match task {
        Task::Sweep(arguments) => sweep::<f32>(&library, &arguments).and(sweep::<f64>(&library, &arguments)),
        Task::Exceptions => exceptions::write(&library),
        Task::Checksums => pin(&library),
        Task::Hostile { inputs, seed } => match hostile::faults(&library, inputs, seed)[..] {
            [] => Ok(()),
            ref faults => Err(faults.join("\n")),
        },
    };
    outcome
        .inspect_err(|message| eprintln!("error: {message}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn pin(library: &Library) -> Result<(), String> {
    let (text, path) = (checksums::text(library)?, checksums::path());
    if !path.exists() {
        return fs::write(path, text).map_err(|cause| cause.to_string());
    }
    let pinned = fs::read_to_string(&path).map_err(|cause| cause.to_string())?;
    let changed = text.lines().filter(|line| !pinned.lines().any(|known| known == *line));
    match Vec::from_iter(changed.filter_map(|line| line.split(' ').next()))[..] {
        [] => Ok(()),
        ref names => Err(format!("{names:?} differ from {}: raise `builtins::REVISION`", path.display())),
    }
}

fn sweep<F: Precision + Hosted>(library: &Library, arguments: &Arguments) -> Result<(), String> {
    let (all, recorded) = (Function::<F>::all(library), record::read());
    if let Some(name) = arguments.names.iter().find(|name| all.iter().all(|it| it.name() != *name)) {
        return Err(format!("`{name}` is no transcendental function"));
    }
    let is_chosen = |function: &&Function<F>| match &arguments.names[..] {
        _ if arguments.only.as_ref().is_some_and(|ty| !record::key(function).ends_with(ty)) => false,
        [] => record::fresh(&recorded, function).is_none(),
        names => names.iter().any(|name| name == function.name()),
    };
    let (waiting, failed) = (Mutex::new(all.iter().filter(is_chosen)), Mutex::new(Vec::new()));
    let next = || waiting.lock().expect("nothing panics under this lock").next();
    let work = || {
        while let Some(function) = next() {
            let (key, start) = (record::key(function), Instant::now());
            match findings(library, function, Share { one_in: arguments.one_in, seed: arguments.seed }) {
                Ok(findings) => {
                    println!("{key}: {} ({} s)", findings.join(" | "), start.elapsed().as_secs());
                    if arguments.one_in == 1 {
                        record::update(function, findings);
                    }
                }
                Err(fault) => {
                    println!("{key} FAILS: {fault}");
                    failed.lock().expect("nothing panics under this lock").push(key);
                }
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    let failed = failed.into_inner().expect("nothing panics under this lock");
    if failed.is_empty() { Ok(()) } else { Err(format!("these fail: {}", failed.join(", "))) }
}

fn findings<F: Precision + Hosted>(
    library: &Library,
    function: &Function<F>,
    share: Share,
) -> Result<Vec<String>, String> {
    if !function.parts().is_empty() {
        return function.compare_with_parts(library, share).map(|()| vec![function.parts().join(" and ")]);
    }
    let worst = function.measure(share)?;
    let budget =
        budget::budget::<F>(function.name(), &function.body(), BUDGETED / share.one_in.min(16), share.seed);
    Ok(record::findings(function, worst, budget))
}
