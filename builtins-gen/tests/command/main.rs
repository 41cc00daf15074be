//! The command and the library as users meet them. Only some of `verify` need more than Rust.

mod bitcode;
mod constants;
mod definitions;
mod eval;
mod example;
mod generate;
mod language;
mod limits;
mod link;
mod mappings;
mod names;
mod natural;
mod pointers;
mod refusals;
mod release;
mod standard;
mod surroundings;
mod used_by;
mod verify;

use std::path::Path;
use std::process::Command;

const COMMAND: &str = env!("CARGO_BIN_EXE_builtins-gen");

/// How a run of the command ended.
#[derive(Debug)]
struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Outcome {
    fn of(command: &mut Command) -> Outcome {
        let output = command.output().expect("the command starts");
        let text = |bytes| String::from_utf8(bytes).expect("the command prints UTF-8");
        Outcome { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    fn succeeds(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    fn fails(self, status: i32, message: &str) -> String {
        assert!(
            self.status == Some(status) && self.stderr.contains(message),
            "expected {message:?}: {self:#?}"
        );
        self.stderr
    }
}

/// Runs the command in `folder`. The arguments are split at spaces.
fn run(folder: &Path, arguments: &str) -> Outcome {
    Outcome::of(Command::new(COMMAND).current_dir(folder).args(arguments.split(' ')))
}

/// Runs a line of the shell in `folder`, with the command as `$0`.
#[cfg(target_os = "linux")]
fn shell(folder: &Path, line: &str) -> Outcome {
    Outcome::of(Command::new("sh").current_dir(folder).args(["-c", line, COMMAND]))
}

/// A new folder that holds `defs.rs`.
fn folder_with(definitions: impl AsRef<[u8]>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("defs.rs"), definitions).unwrap();
    folder
}

#[test]
fn help_names_every_subcommand_and_so_do_completions() {
    let here = Path::new(".");
    let shown = ["--help", "completions bash", "completions zsh", "completions fish"]
        .map(|a| run(here, a).succeeds());
    for subcommand in ["generate", "link", "bitcode", "eval", "list", "verify"] {
        assert!(shown.iter().all(|text| text.contains(subcommand)), "{subcommand}");
    }
    run(here, "generat").fails(2, "generate");
}
