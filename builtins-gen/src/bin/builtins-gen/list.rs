//! `builtins-gen list`.

use std::collections::HashMap;
use std::process::ExitCode;

use builtins_core::overload::Overload;
use builtins_gen::Error;
use builtins_gen::internal::{EVERYTHING, Job, describe};
use clap::ValueEnum;

use builtins_gen::internal::flags::Selection;

use crate::shared::{Definitions, print};

#[derive(clap::Args)]
#[command(mut_arg("only", |arg| arg.help("Builtins or families [default: everything]").long_help(None)))]
pub struct Args {
    /// Also show each overload's promise, and the targets that have it
    #[arg(long)]
    long: bool,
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
    // The lanes of a vector share a promise, and finding it takes an expansion.
    let mut promises = HashMap::new();
    let lines = overloads.iter().map(|overload| {
        let families = Vec::from_iter(overload.builtin.families()).join(",");
        let mut columns = format!("{:name_width$}  {families:14}", overload.name);
        if args.long {
            let instance = (overload.builtin.name(), &overload.type_args, overload.array_lanes);
            let promise = promises.entry(instance).or_insert_with(|| describe::promise(overload));
            columns += &format!("  {promise:12}  {:49}", targets(overload));
        }
        format!("{columns}  {}", describe::signatures(overload, false).join("; "))
    });
    Ok(print(&Vec::from_iter(lines).join("\n")))
}

/// As `--target` spells them, or `-` for none.
fn targets(overload: &Overload) -> String {
    let values = Vec::from_iter(describe::targets(overload).iter().filter_map(ValueEnum::to_possible_value));
    if values.is_empty() {
        "-".to_owned()
    } else {
        Vec::from_iter(values.iter().map(|it| it.get_name())).join(",")
    }
}
