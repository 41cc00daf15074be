//! Keeps an example's README true.

use std::path::Path;
use std::process::Command;

use crate::run;

/// Runs the `console` blocks of the README in `folder`, there, and compares what they print.
///
/// A command that starts with `ours` goes to `command` instead, which runs this checkout's build.
///
/// # Panics
/// There is no command, or one fails or prints something else.
pub fn follow_guide(folder: &Path, ours: &str, command: impl Fn() -> Command) {
    let guide = std::fs::read_to_string(folder.join("README.md")).unwrap();
    let blocks = guide.split("```console\n").skip(1).filter_map(|rest| Some(rest.split_once("```")?.0));
    let steps = Vec::from_iter(blocks.flat_map(|block| block.split("$ ").skip(1)));
    assert!(steps.iter().any(|step| step.starts_with(ours)), "the guide never runs `{ours}`");
    for (line, expected) in steps.into_iter().map(|step| step.split_once('\n').unwrap()) {
        let (mut command, arguments) = match (line.strip_prefix(ours), line.split_once(' ').unwrap()) {
            (Some(arguments), _) => (command(), arguments),
            (None, (program, arguments)) => (Command::new(program), arguments),
        };
        assert_eq!(run(command.args(arguments.split_whitespace()).current_dir(folder)), expected, "{line}");
    }
}
