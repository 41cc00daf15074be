//! `builtins-gen generate`.

use std::path::PathBuf;
use std::process::ExitCode;

use builtins_gen::Error;
use builtins_gen::internal::{STANDARD_STREAM, flags};
use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::progress;
use crate::shared::Definitions;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write into. Files there that builtins-gen did not write are left alone
    #[arg(long, value_name = "DIR", value_parser = PathBufValueParser::new().try_map(folder))]
    out: PathBuf,
    /// Write nothing; list stale, missing and orphaned files, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
    /// Also replace files that builtins-gen did not write
    #[arg(long, conflicts_with = "check")]
    force: bool,
    #[command(flatten)]
    flags: flags::Generate,
    #[command(flatten)]
    definitions: Definitions,
}

fn folder(path: PathBuf) -> Result<PathBuf, &'static str> {
    if path.as_os_str() == STANDARD_STREAM {
        return Err("a folder cannot go to standard output; for one of that name, write `./-`");
    }
    Ok(path)
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let options = args.flags.options();
    let output = progress::during("Generating", || args.definitions.library()?.generate(&options))?;
    output.warnings().iter().for_each(|warning| eprintln!("{warning}"));
    let (folder, count) = (args.out.display(), output.files().count());
    let differences = match (args.check, args.force) {
        (true, _) => output.check(&args.out)?,
        (_, true) => output.overwrite(&args.out)?,
        _ => output.write(&args.out)?,
    };
    if differences.is_empty() {
        eprintln!("{folder} is up to date ({count} files)");
    } else if args.check {
        differences.iter().for_each(|difference| eprintln!("{difference}"));
        eprintln!(
            "error: {folder} is out of date\n  = help: run the same `generate` command without --check"
        );
        return Ok(ExitCode::FAILURE);
    } else {
        eprintln!("Updated {folder} ({count} files, {} changed)", differences.len());
    }
    Ok(ExitCode::SUCCESS)
}
