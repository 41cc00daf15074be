//! Runs the test programs two at a time. Cargo runs one, and each has stretches on a single core.

use std::io::{Write, stdout};
use std::iter::from_fn;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::thread;

use serde_json::Value as Json;

use crate::cargo;

const AT_A_TIME: usize = 2;

/// Builds and runs every test. `finish` adds the arguments for the test programs.
pub fn run(finish: impl Fn(&mut Command)) -> bool {
    let Some(mut programs) = build() else { return false };
    // For doctests, `--include-ignored` would compile the blocks marked `ignore`.
    let mut doctests = cargo();
    doctests.args(["test", "--workspace", "--no-fail-fast", "--doc", "--"]);
    programs.push(("the doctests".to_owned(), doctests));
    programs.iter_mut().for_each(|(_, command)| finish(command));

    let waiting = Mutex::new(programs.into_iter());
    let next = || waiting.lock().expect("nothing panics under this lock").next();
    let failed = thread::scope(|scope| {
        let failure = |(name, command): (String, _)| (!succeeds_in_one_piece(&name, command)).then_some(name);
        let workers =
            [(); AT_A_TIME].map(|()| scope.spawn(move || Vec::from_iter(from_fn(next).filter_map(failure))));
        workers.map(|worker| worker.join().expect("every program starts")).concat()
    });
    failed.iter().for_each(|name| eprintln!("error: failures in {name}"));
    failed.is_empty()
}

/// Each test program by its source file, to be run as cargo would. `None` if they do not compile.
fn build() -> Option<Vec<(String, Command)>> {
    let mut cargo = cargo();
    cargo.args(["test", "--workspace", "--tests", "--no-run", "--message-format=json-render-diagnostics"]);
    let built = cargo.stderr(Stdio::inherit()).output().expect("cargo starts");
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Json>();
    let tests = messages.map(|it| it.expect("cargo prints JSON")).filter(|it| it["profile"]["test"] == true);
    let program = |message: Json| {
        let path = |json: &Json| PathBuf::from(json.as_str().expect("a path"));
        let (manifest, source) = (path(&message["manifest_path"]), path(&message["target"]["src_path"]));
        let package = manifest.parent().expect("a file is in a folder");
        let mut command = Command::new(path(&message["executable"]));
        command.current_dir(package).env("CARGO_MANIFEST_DIR", package).arg("--include-ignored");
        (source.strip_prefix(builtins_tools::repository()).unwrap_or(&source).display().to_string(), command)
    };
    let mut programs = Vec::from_iter(tests.map(program));
    programs.sort_by(|a, b| a.0.cmp(&b.0));
    built.status.success().then_some(programs)
}

/// Prints a command's output when it has ended, so that another's does not run through it.
fn succeeds_in_one_piece(name: &str, mut command: Command) -> bool {
    let (mut reader, writer) = std::io::pipe().expect("a pipe");
    command.stdin(Stdio::null()).stdout(writer.try_clone().expect("a pipe")).stderr(writer);
    let mut child = command.spawn().expect("the program starts");
    // It holds the pipe open.
    drop(command);
    let mut printed = format!("     Running {name}\n").into_bytes();
    let is_shown =
        std::io::copy(&mut reader, &mut printed).and_then(|_| stdout().write_all(&printed)).is_ok();
    child.wait().is_ok_and(|status| status.success()) && is_shown
}
