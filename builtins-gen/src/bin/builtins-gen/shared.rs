//! Flags that several subcommands take, and their output.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use builtins_gen::{Error, Feature, Library, Options, Profile};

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

#[derive(clap::Args)]
pub struct Selection {
    /// Builtins or families, or `everything` [default: the families that are not on request]
    ///
    /// The families are relational, common, integer, math, trinary, logical, and user for those of
    /// --defs; and on request convert, shuffle, arithmetic, geometric, memory, transcendental
    /// and approximate.
    #[arg(long, value_name = "NAMES_OR_FAMILIES", value_delimiter = ',')]
    only: Vec<String>,
    /// Scalar types, as `float` or as `f32` [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    types: Vec<String>,
    /// Vector widths among 1, 2, 3, 4, 8 and 16 [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    widths: Vec<u32>,
}

impl Selection {
    /// The default options, narrowed to this selection.
    pub fn options(self) -> Options {
        let mut options = Options::default();
        (options.only, options.types, options.widths) = (self.only, self.types, self.widths);
        options
    }
}

#[derive(clap::Args)]
pub struct Bodies {
    /// What a builtin's body is made of
    #[arg(long, value_enum, default_value_t)]
    pub profile: Profile,
    /// What bodies may rely on
    #[arg(long = "feature", value_name = "FEATURE", value_enum, value_delimiter = ',')]
    pub features: Vec<Feature>,
}

#[derive(clap::Args)]
pub struct Prefix {
    /// Put before every name; '' gives the standard names, except in OpenCL C and GLSL
    #[arg(long, default_value_t = Options::default().prefix)]
    pub prefix: String,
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
