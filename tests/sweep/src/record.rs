//! What has passed, so that a run can be taken up again.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// A file with one line for each sweep that has passed.
#[derive(Default)]
pub struct Record {
    file: Option<File>,
    passed: HashSet<String>,
}

impl Record {
    /// With no path, nothing is kept.
    pub fn open(path: Option<&Path>) -> Result<Record, String> {
        let Some(path) = path else { return Ok(Record::default()) };
        let open = || {
            let file = File::options().read(true).append(true).create(true).open(path)?;
            let passed = io::read_to_string(&file)?.lines().map(str::to_owned).collect();
            Ok(Record { file: Some(file), passed })
        };
        open().map_err(|cause: io::Error| format!("cannot open {}: {cause}", path.display()))
    }

    pub fn unless_passed(
        &self,
        label: &str,
        check: impl FnOnce() -> Result<(), String>,
    ) -> Result<(), String> {
        if self.passed.contains(label) {
            return Ok(());
        }
        check()?;
        let Some(mut file) = self.file.as_ref() else { return Ok(()) };
        // One write, so that the lines of two threads do not mix.
        file.write_all(format!("{label}\n").as_bytes()).map_err(|cause| format!("cannot record it: {cause}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_passed_is_skipped() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let fail = || Err("wrong".to_owned());
        let first = Record::open(Some(file.path())).unwrap();
        assert!(first.unless_passed("a", || Ok(())).is_ok() && first.unless_passed("b", fail).is_err());
        let second = Record::open(Some(file.path())).unwrap();
        assert!(second.unless_passed("a", fail).is_ok() && second.unless_passed("b", fail).is_err());
    }
}
