//! Keeps the examples' READMEs and the tutorials true.

use std::path::Path;
use std::process::Command;

use crate::run;

/// The start of a command line, and this checkout's build of what it runs.
pub type Substitute<'a> = (&'a str, &'a dyn Fn() -> Command);

/// Follows the README in `folder`, there. A command that starts with `ours` goes to `command`.
pub fn follow_guide(folder: &Path, ours: &str, command: impl Fn() -> Command) {
    follow_page(&folder.join("README.md"), folder, &[(ours, &command)]);
}

/// Does in `folder` what a reader of `page` does.
///
/// A block whose first line is a comment with only a file's name is saved as that file. The commands of a `console`
/// block must print what it shows, where a first line of `...` stands for any text.
///
/// # Panics
/// A substitute is never run, or a command fails or prints something else.
pub fn follow_page(page: &Path, folder: &Path, substitutes: &[Substitute]) {
    let text = std::fs::read_to_string(page).unwrap();
    for (ours, _) in substitutes {
        assert!(text.contains(&format!("\n$ {ours}")), "{} never runs `{ours}`", page.display());
    }
    for (language, block) in text.split("```").skip(1).step_by(2).map(|it| it.split_once('\n').unwrap()) {
        let comment = block.lines().next().and_then(|line| line.strip_prefix("// "));
        if let Some(name) = comment.filter(|it| it.contains('.') && !it.contains(' ')) {
            std::fs::write(folder.join(name), block).unwrap();
        } else if language == "console" {
            block.split("$ ").skip(1).for_each(|step| take_step(step, folder, substitutes));
        }
    }
}

fn take_step(step: &str, folder: &Path, substitutes: &[Substitute]) {
    let (line, expected) = step.split_once('\n').unwrap();
    let substituted =
        substitutes.iter().find_map(|(ours, command)| Some((line.strip_prefix(ours)?, command())));
    let (arguments, mut command) = substituted.unwrap_or_else(|| {
        let (program, arguments) = line.split_once(' ').unwrap();
        (arguments, Command::new(program))
    });
    let printed = run(command.args(arguments.split_whitespace()).current_dir(folder));
    match expected.strip_prefix("...\n") {
        Some(end) => assert!(printed.ends_with(end), "{line}\n{printed}"),
        None => assert_eq!(printed, expected, "{line}"),
    }
}
