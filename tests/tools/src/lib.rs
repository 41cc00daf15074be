//! The outside tools that the suites run: where each is, and how to install it.
//!
//! This crate has no dependencies, so that `cargo xtask test` can install before anything large is built.

mod guide;
mod install;
mod runtime;
mod table;

use std::path::{Path, PathBuf};
use std::process::Command;

pub use guide::follow_guide;
pub use install::install;
pub use runtime::{Runtime, hide_runtimes};
pub use table::*;

/// A program, a library or a folder of data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tool {
    /// For messages.
    pub name: &'static str,
    source: Source,
    /// Relative to where the source installs.
    file: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    /// Debian packages, installed on the system.
    Debian(&'static [&'static str]),
    /// A Debian package that is only unpacked, because it conflicts with another or has many dependencies.
    Unpacked(&'static str),
    /// A conda-forge environment of its own, since each brings its own LLVM.
    Conda { environment: &'static str, packages: &'static [&'static str] },
}

impl Source {
    fn root(self) -> PathBuf {
        match self {
            Source::Debian(_) => PathBuf::from("/"),
            Source::Unpacked(folder) | Source::Conda { environment: folder, .. } => {
                tools_folder().join(folder)
            }
        }
    }
}

impl Tool {
    fn location(&self) -> PathBuf {
        self.source.root().join(self.file)
    }

    /// Whether it is there.
    pub fn is_installed(&self) -> bool {
        self.location().exists()
    }

    /// Where it is.
    ///
    /// # Panics
    /// It is missing: a test that cannot run must not pass.
    #[track_caller]
    pub fn path(&self) -> PathBuf {
        let path = self.location();
        assert!(path.exists(), "{} is missing ({}); run `cargo xtask test`", self.name, path.display());
        path
    }

    /// The folder that it was installed or unpacked into. Panics as [`Tool::path`] does.
    #[track_caller]
    pub fn root(&self) -> PathBuf {
        self.path();
        self.source.root()
    }

    /// A command that runs it. Panics as [`Tool::path`] does.
    #[track_caller]
    pub fn command(&self) -> Command {
        Command::new(self.path())
    }
}

/// The root of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is tests/tools")
}

fn tools_folder() -> PathBuf {
    repository().join("target/tools")
}

/// Runs a command to its end and returns its standard output.
///
/// # Panics
/// It fails. The message has the command and all that it printed.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    match try_run(command) {
        Ok(printed) => printed,
        Err(failure) => panic!("{failure}"),
    }
}

/// As [`run`], with the message as an error.
pub fn try_run(command: &mut Command) -> Result<String, String> {
    let output = command.output().map_err(|cause| format!("cannot start {command:?}: {cause}"))?;
    let stdout = String::from_utf8_lossy(&output.stdout);
    if output.status.success() {
        return Ok(stdout.into_owned());
    }
    Err(format!(
        "{command:?} failed ({})\n{stdout}{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "nothing is missing (/no/such/file); run `cargo xtask test`")]
    fn a_missing_tool_fails_the_test() {
        Tool { name: "nothing", source: Source::Debian(&[]), file: "no/such/file" }.command();
    }

    #[test]
    fn a_failure_shows_what_the_command_printed() {
        let failure = try_run(Command::new(env!("CARGO")).arg("--no-such-flag")).unwrap_err();
        assert!(failure.contains("unexpected argument '--no-such-flag'"), "{failure}");
    }
}
