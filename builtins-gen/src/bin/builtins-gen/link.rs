//! `builtins-gen link`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use builtins_gen::internal::{Destination, LARGEST_MODULE_BYTES, read_at_most, replace_file};
use builtins_gen::{Error, LinkOptions, Linked};

use crate::progress;
use crate::shared::{self, Bodies, Definitions, Prefix};

#[derive(clap::Args)]
pub struct Args {
    /// A SPIR-V module for OpenCL or Vulkan, or `-`
    #[arg(value_name = "IN.spv")]
    input: PathBuf,
    /// Where to write the result, or `-`. It may be the input, and stays as it was on any error
    #[arg(short, long = "out", value_name = "OUT.spv")]
    output: PathBuf,
    /// Also put the definitions in place of OpenCL.std, GLSL.std.450, AMD trinary and core instructions
    #[arg(long)]
    replace_builtins: bool,
    /// Replace only the instructions of these builtins or families, or `everything`
    ///
    /// Imports and stubs find any builtin. [default: generate's families, and convert and shuffle]
    #[arg(long, value_name = "NAMES_OR_FAMILIES", value_delimiter = ',', requires = "replace_builtins")]
    only: Vec<String>,
    #[command(flatten)]
    prefix: Prefix,
    #[command(flatten)]
    bodies: Bodies,
    #[command(flatten)]
    definitions: Definitions,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let mut options = LinkOptions::default();
    (options.prefix, options.replace_builtins) = (args.prefix.prefix, args.replace_builtins);
    (options.profile, options.features) = (args.bodies.profile, args.bodies.features);
    options.only = args.only;
    let module = read_at_most(&args.input, LARGEST_MODULE_BYTES)?;
    let linked = progress::during("Linking", || args.definitions.library()?.link(&module, &options))?;
    let destination = replace_file(&args.output, &linked.bytes)?;
    let report = report(&linked, &args.output);
    if let Destination::File(_) = destination {
        return Ok(shared::print(&report));
    }
    // The module may have gone to standard output.
    eprintln!("{report}");
    Ok(ExitCode::SUCCESS)
}

fn report(linked: &Linked, output: &Path) -> String {
    let Linked { supplied, replaced, kept, left, unresolved, requires, notes, .. } = linked;
    // A symbol may hold anything, a terminal's control codes included.
    let mut lines = Vec::new();
    lines.extend(
        supplied.iter().map(|it| format!("supplied    {}: {}", it.symbol.escape_debug(), it.overload)),
    );
    for (verb, rows) in [("replaced", replaced), ("kept", kept)] {
        lines.extend(
            rows.iter().map(|it| format!("{verb:12}{} x{}: {}", it.instruction, it.count, it.overload)),
        );
    }
    lines.extend(left.iter().map(|it| format!("left        {} x{}: the driver's", it.instruction, it.count)));
    lines.extend(
        unresolved.iter().map(|it| format!("unresolved  {}: {}", it.symbol.escape_debug(), it.reason)),
    );
    lines.extend(requires.iter().map(|name| format!("requires    {name}")));
    lines.extend(notes.iter().map(|note| format!("note        {note}")));
    let instructions: usize = replaced.iter().map(|it| it.count).sum();
    let (output, supplied, unresolved) = (output.display(), supplied.len(), unresolved.len());
    lines.push(format!(
        "Wrote {output} ({supplied} supplied, {instructions} replaced, {unresolved} unresolved)"
    ));
    lines.join("\n")
}
