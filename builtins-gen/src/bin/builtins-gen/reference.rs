//! `builtins-gen reference`, behind `cargo xtask generate`.

use std::path::PathBuf;
use std::process::ExitCode;

use builtins_gen::internal::{reference, replace_file};
use builtins_gen::{Error, Library};

#[derive(clap::Args)]
pub struct Args {
    page: PathBuf,
    #[arg(long)]
    check: bool,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let page = reference(&Library::standard())?;
    if !args.check {
        replace_file(&args.page, page.as_bytes())?;
    } else if !std::fs::read_to_string(&args.page).is_ok_and(|present| present == page) {
        eprintln!("stale: {}", args.page.display());
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}
