//! The file with a line for each function that has passed its sweep: its name, its fingerprint and the finding.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::function::Function;
use crate::measure::Finding;

const HEAD: &str = "# Written by `cargo accuracy sweep`. Do not edit.
# Each float function, the fingerprint of the body that was tried, and its worst error.
";

/// The rest of each name's line.
pub type Record = BTreeMap<String, String>;

/// It is in that crate because the reference page is made from it.
pub fn committed() -> PathBuf {
    builtins_tests::tools::repository().join("builtins-gen/src/worst_errors.txt")
}

pub fn read(path: &Path) -> Result<Record, String> {
    let text = match fs::read_to_string(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => String::new(),
        text => text.map_err(|cause| format!("cannot read {}: {cause}", path.display()))?,
    };
    let entries = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    Ok(entries.map(|(name, rest)| (name.to_owned(), rest.to_owned())).collect())
}

/// The finding, if it speaks of today's definition.
pub fn fresh<'a>(record: &'a Record, function: &Function) -> Option<&'a str> {
    record.get(function.name())?.strip_prefix(&(function.fingerprint() + " "))
}

pub fn update(path: &Path, function: &Function, finding: &Finding) -> Result<(), String> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let mut record = read(path)?;
    record.insert(function.name().to_owned(), format!("{} {finding}", function.fingerprint()));
    let lines = String::from_iter(record.iter().map(|(name, rest)| format!("{name} {rest}\n")));
    builtins_gen::internal::replace_file(path, (HEAD.to_owned() + &lines).as_bytes())
        .map_err(|cause| cause.to_string())?;
    Ok(())
}
