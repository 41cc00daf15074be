//! The definitions that several subcommands take, and their output.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use builtins_gen::{Error, Library};

#[derive(clap::Args)]
pub struct Definitions {
    /// Add the #[builtin] functions of a Rust file to the standard ones (repeatable)
    #[arg(long, value_name = "FILE")]
    defs: Vec<PathBuf>,
}

impl Definitions {
    pub fn library(&self) -> Result<Library, Error> {
        let library = Library::standard().with_files(&self.defs)?;
        library.warnings().iter().for_each(|warning| eprintln!("{warning}\n"));
        Ok(library)
    }
}

/// Prints a result. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: &str) -> ExitCode {
    match writeln!(std::io::stdout(), "{text}") {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            eprintln!("error: cannot write to standard output: {cause}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
