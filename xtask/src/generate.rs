//! `cargo xtask generate`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use builtins_tools::repository;

use crate::{cargo, is_done, succeeds};

const REFERENCE: &str = "docs/reference.md";

/// The headers with every family: the flags of a run, and where each of its files goes under `generated/`. The rest
/// of those runs' files would double the folder.
const WHOLE_HEADERS: [(&str, &[[&str; 2]]); 2] = [
    ("--target c", &[["c/builtins.h", "c/builtins.h"]]),
    (
        "--target opencl --only everything --standard-only",
        &[
            ["opencl/builtins.h", "full/opencl/builtins.h"],
            ["opencl/builtins_std.h", "full/opencl/builtins_std.h"],
        ],
    ),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Write nothing; fail if a file is stale, missing or orphaned
    #[arg(long)]
    check: bool,
    /// Where to write [default: generated]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A builtins-gen that is built already
    #[arg(long, value_name = "PROGRAM")]
    with: Option<PathBuf>,
    /// Passed on to `builtins-gen generate`: --target, --only, --types, --widths, --prefix, --profile
    #[arg(allow_hyphen_values = true)]
    options: Vec<String>,
}

pub fn run(arguments: &Arguments) -> bool {
    let check = arguments.check.then_some("--check");
    let mut generate = arguments.builtins_gen();
    generate.arg("generate").args(check).args(&arguments.options);
    // After the first option to pass on, our own flags land among the rest.
    if !arguments.options.iter().any(|option| option.split('=').next() == Some("--out")) {
        generate.arg("--out").arg(arguments.folder());
    }
    if !arguments.options.is_empty() {
        return succeeds(&mut generate);
    }
    let mut fresh = succeeds(&mut generate);
    for (flags, files) in WHOLE_HEADERS {
        fresh &= is_done(arguments.copy_from_a_run(flags, files));
    }
    if arguments.out.is_none() {
        fresh &= succeeds(arguments.builtins_gen().args(["reference", REFERENCE]).args(check));
    }
    if !fresh && arguments.check {
        eprintln!("Run `cargo xtask generate`, and commit the result.");
    }
    fresh
}

impl Arguments {
    fn folder(&self) -> &Path {
        self.out.as_deref().unwrap_or("generated".as_ref())
    }

    fn builtins_gen(&self) -> Command {
        let mut command = self.with.as_ref().map_or_else(cargo, Command::new);
        if self.with.is_none() {
            command.args(["run", "--package", "builtins-gen", "--"]);
        }
        command.current_dir(repository()).stdin(Stdio::null());
        command
    }

    fn copy_from_a_run(&self, flags: &str, files: &[[&str; 2]]) -> io::Result<()> {
        let scratch = tempfile::tempdir()?;
        let mut generate = self.builtins_gen();
        generate.args(["generate", "--out"]).arg(scratch.path()).args(flags.split(' '));
        builtins_tools::try_run(&mut generate).map_err(io::Error::other)?;
        for [from, to] in files {
            let (fresh, path) =
                (fs::read(scratch.path().join(from))?, repository().join(self.folder()).join(to));
            if fs::read(&path).is_ok_and(|old| old == fresh) {
                continue;
            } else if self.check {
                return Err(io::Error::other(format!("{} is stale or missing", path.display())));
            }
            fs::create_dir_all(path.parent().expect("a file is in a folder"))?;
            fs::write(path, fresh)?;
        }
        Ok(())
    }
}
