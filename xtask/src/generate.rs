//! `cargo xtask generate`.

use std::process::{Command, Stdio};

use crate::{cargo, succeeds};

const REFERENCE: &str = "docs/reference.md";

#[derive(clap::Args)]
pub struct Arguments {
    /// Write nothing; fail if a file is stale, missing or orphaned
    #[arg(long)]
    check: bool,
    /// Where to write [default: generated]
    #[arg(long, value_name = "DIR")]
    out: Option<std::path::PathBuf>,
    /// Passed on to `builtins-gen generate`: --target, --only, --types, --widths, --prefix, --profile
    #[arg(allow_hyphen_values = true)]
    options: Vec<String>,
}

pub fn run(arguments: &Arguments) -> bool {
    let check = arguments.check.then_some("--check");
    let mut generate = builtins_gen();
    generate.arg("generate").args(check).args(&arguments.options);
    // After the first option to pass on, our own flags land among the rest.
    if !arguments.options.iter().any(|option| option.split('=').next() == Some("--out")) {
        generate.arg("--out").arg(arguments.out.as_deref().unwrap_or("generated".as_ref()));
    }
    if arguments.out.is_some() || !arguments.options.is_empty() {
        return succeeds(&mut generate);
    }
    let fresh = succeeds(&mut generate) & succeeds(builtins_gen().args(["reference", REFERENCE]).args(check));
    if !fresh && arguments.check {
        eprintln!("Run `cargo xtask generate`, and commit the result.");
    }
    fresh
}

fn builtins_gen() -> Command {
    let mut command = cargo();
    command.args(["run", "--package", "builtins-gen", "--"]).stdin(Stdio::null());
    command
}
