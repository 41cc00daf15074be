//! What has passed, so that a run can be taken up again.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// A file with one line for each sweep that has passed. What it measured follows a tab.
#[derive(Default)]
pub struct Record {
    file: Option<File>,
    passed: HashMap<String, String>,
}

impl Record {
    /// With no path, nothing is kept.
    pub fn open(path: Option<&Path>) -> Result<Record, String> {
        let Some(path) = path else { return Ok(Record::default()) };
        let open = || {
            let file = File::options().read(true).append(true).create(true).open(path)?;
            let text = io::read_to_string(&file)?;
            let entries = text.lines().map(|line| line.split_once('\t').unwrap_or((line, "")));
            let passed = entries.map(|(label, measured)| (label.to_owned(), measured.to_owned())).collect();
            Ok(Record { file: Some(file), passed })
        };
        open().map_err(|cause: io::Error| format!("cannot open {}: {cause}", path.display()))
    }

    pub fn unless_passed(
        &self,
        label: &str,
        check: impl FnOnce() -> Result<String, String>,
    ) -> Result<String, String> {
        if let Some(measured) = self.passed.get(label) {
            return Ok(measured.clone());
        }
        let measured = check()?;
        let Some(mut file) = self.file.as_ref() else { return Ok(measured) };
        // One write, so that the lines of two threads do not mix.
        let line = format!("{label}\t{measured}").trim_end().to_owned() + "\n";
        file.write_all(line.as_bytes()).map_err(|cause| format!("cannot record it: {cause}"))?;
        Ok(measured)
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
        assert!(
            first.unless_passed("a", || Ok(String::new())).is_ok() && first.unless_passed("b", fail).is_err()
        );
        assert!(first.unless_passed("c", || Ok("1 ulp".to_owned())).is_ok());
        let second = Record::open(Some(file.path())).unwrap();
        assert!(second.unless_passed("a", fail).is_ok() && second.unless_passed("b", fail).is_err());
        assert_eq!(second.unless_passed("c", fail).unwrap(), "1 ulp");
    }
}
