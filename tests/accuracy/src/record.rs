//! The file with a line for each function and type that has passed its sweep.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

use crate::budget::Budget;
use crate::function::Function;
use crate::measure::Worst;
use crate::precision::Precision;

const HEAD: &str = "# Written by `cargo accuracy sweep`. Do not edit.
# function type|fingerprint of the body that was tried|worst error|its arguments|budget: roundings|method
";

/// The fields after each key.
pub type Record = BTreeMap<String, Vec<String>>;

/// It is in that crate because the reference page is made from it.
fn path() -> PathBuf {
    builtins_tools::repository().join("builtins-gen/src/worst_errors.txt")
}

pub fn read() -> Record {
    let text = fs::read_to_string(path()).expect("the record is committed");
    let entries = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('|'));
    entries.map(|(key, rest)| (key.to_owned(), rest.split('|').map(str::to_owned).collect())).collect()
}

pub fn key<F: Precision>(function: &Function<F>) -> String {
    format!("{} {}", function.name(), builtins_core::Type::from(F::SCALAR))
}

/// What was found, if it speaks of today's definition.
pub fn fresh<'a, F: Precision>(record: &'a Record, function: &Function<F>) -> Option<&'a [String]> {
    let (fingerprint, findings) = record.get(&key(function))?.split_first()?;
    (*fingerprint == function.fingerprint()).then_some(findings)
}

/// Rounded up, so that it is a bound.
pub fn ulps(error: f64) -> String {
    format!("{:.3}", (error * 1e3).ceil() / 1e3)
}

pub fn findings<F: Precision>(function: &Function<F>, (error, at): Worst, budget: Budget) -> Vec<String> {
    vec![ulps(error), function.arguments(at), ulps(budget.roundings), ulps(budget.method)]
}

pub fn update<F: Precision>(function: &Function<F>, findings: Vec<String>) {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let mut record = read();
    record.insert(key(function), [vec![function.fingerprint()], findings].concat());
    let lines = String::from_iter(record.iter().map(|(key, fields)| format!("{key}|{}\n", fields.join("|"))));
    fs::write(path(), HEAD.to_owned() + &lines).expect("the checkout is writable");
}
