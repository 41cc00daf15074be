//! Measures the transcendental functions of a float, and finds their 16-bit exceptions.

mod exceptions;
mod fingerprint;
mod function;
mod measure;
mod pairs;
mod record;
mod rounded;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::thread;
use std::time::Instant;

use clap::{CommandFactory, Parser};
use function::Function;

#[derive(Parser)]
#[command(bin_name = "cargo accuracy")]
enum Task {
    /// Try every float on each function of one argument, and 2^30 pairs on each of two; record the worst errors
    Sweep(Arguments),
    /// Try every half and bfloat, and write the exceptions for which rounding the float result is wrong
    Exceptions,
}

#[derive(clap::Args)]
struct Arguments {
    /// These functions, in this order. The default is those that have changed since they were recorded
    names: Vec<String>,
    /// Try only one input in so many, and record nothing
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    one_in: u32,
    /// The record
    #[arg(long, value_name = "FILE", default_value_os_t = record::committed())]
    record: PathBuf,
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Sweep(arguments) => sweep(&arguments),
        Task::Exceptions => exceptions::write(),
    };
    outcome.map_or_else(
        |message| {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn sweep(Arguments { names, one_in, record: path }: &Arguments) -> Result<(), String> {
    let (all, recorded) = (Function::all(), record::read(path)?);
    let named = |name: &String| {
        all.iter().find(|function| function.name() == name).unwrap_or_else(|| {
            let message = format!("`{name}` is no transcendental function");
            Task::command().error(clap::error::ErrorKind::InvalidValue, message).exit()
        })
    };
    let chosen: Vec<&Function> = match names.is_empty() {
        true => all.iter().filter(|function| record::fresh(&recorded, function).is_none()).collect(),
        false => names.iter().map(named).collect(),
    };

    let (waiting, failed) = (Mutex::new(chosen.into_iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().expect("no thread panics while it holds a lock").next();
    let work = || {
        while let Some(function) = next() {
            let start = Instant::now();
            let outcome = function.measure(*one_in, builtins_tests::seed()).and_then(|finding| {
                if *one_in == 1 {
                    record::update(path, function, &finding)?;
                }
                Ok(finding)
            });
            let (name, seconds) = (function.name(), start.elapsed().as_secs());
            match outcome {
                Ok(finding) => println!("{name}: {finding} ({seconds} s)"),
                Err(fault) => {
                    println!("{name} FAILS: {fault}");
                    failed.lock().expect("no thread panics while it holds a lock").push(name);
                }
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    let failed = failed.into_inner().expect("no thread panics while it holds a lock");
    if failed.is_empty() { Ok(()) } else { Err(format!("these fail: {}", failed.join(" "))) }
}
