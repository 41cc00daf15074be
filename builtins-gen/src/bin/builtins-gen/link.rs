//! `builtins-gen link`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use builtins_gen::internal::{Destination, LARGEST_MODULE_BYTES, flags, read_at_most, replace_file};
use builtins_gen::{Error, Linked};

use crate::progress;
use crate::shared::{self, Definitions};

#[derive(clap::Args)]
pub struct Args {
    /// A SPIR-V module for OpenCL or Vulkan, or `-`
    #[arg(value_name = "IN.spv")]
    input: PathBuf,
    /// Where to write the result, or `-`. It may be the input, and stays as it was on any error
    #[arg(short, long = "out", value_name = "OUT.spv")]
    output: PathBuf,
    #[command(flatten)]
    flags: flags::Link,
    #[command(flatten)]
    definitions: Definitions,
}

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let (options, module) = (args.flags.options(), read_at_most(&args.input, LARGEST_MODULE_BYTES)?);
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
    let instructions: usize = linked.replaced.iter().map(|it| it.count).sum();
    let (output, supplied, unresolved) = (output.display(), linked.supplied.len(), linked.unresolved.len());
    format!("{linked}Wrote {output} ({supplied} supplied, {instructions} replaced, {unresolved} unresolved)")
}
