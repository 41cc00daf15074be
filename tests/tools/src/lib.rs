//! The outside tools that the suites run: where each is, and how to install it.
//!
//! This crate has no dependencies, so that `cargo xtask test` can install before anything large is built.

mod guide;
mod install;
mod mock;
mod run;
mod runtime;
mod table;

use std::path::{Path, PathBuf};
use std::process::Command;

pub use guide::{follow_guide, follow_page};
pub use install::install;
pub use mock::Mock;
use run::run_within;
pub use run::{TIME_LIMIT_VARIABLE, run, try_run};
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "nothing is missing (/no/such/file); run `cargo xtask test`")]
    fn a_missing_tool_fails_the_test() {
        Tool { name: "nothing", source: Source::Debian(&[]), file: "no/such/file" }.command();
    }
}
