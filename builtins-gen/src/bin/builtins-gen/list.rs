//! `builtins-gen list`.

use std::process::ExitCode;

use builtins_gen::Error;
use builtins_gen::internal::{EVERYTHING, Job};

use crate::shared::{Definitions, Selection, print};

#[derive(clap::Args)]
#[command(mut_arg("only", |arg| arg.help("Builtins or families [default: everything]").long_help(None)))]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    definitions: Definitions,
}

/// One line per overload, so that the list can be searched: name, family, signature.
pub fn run(args: Args) -> Result<ExitCode, Error> {
    let mut options = args.selection.options();
    if options.only.is_empty() {
        options.only.push(EVERYTHING.to_owned());
    }
    let overloads = Job::new(&args.definitions.library()?, &options)?.overloads;
    let name_width = overloads.iter().map(|overload| overload.name.len()).max().unwrap_or(0);
    let lines = overloads.iter().map(|overload| {
        let families = Vec::from_iter(overload.builtin.families()).join(",");
        format!("{:name_width$}  {families:14}  {overload}", overload.name)
    });
    Ok(print(&Vec::from_iter(lines).join("\n")))
}
