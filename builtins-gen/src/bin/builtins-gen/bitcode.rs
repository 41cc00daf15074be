//! `builtins-gen bitcode`.

use std::path::PathBuf;
use std::process::ExitCode;

use builtins_gen::internal::flags::{Bodies, Prefix, Selection};
use builtins_gen::{BitcodeOptions, Error, Symbols, internal};

use crate::progress;
use crate::shared::Definitions;

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// The target: amdgcn-amd-amdhsa, nvptx64-nvidia-cuda, spir64, x86_64-linux-gnu or a variant of one
    #[arg(long)]
    triple: String,
    /// The processor, such as gfx1100, sm_80 or x86-64-v3 [default: the triple's baseline]
    #[arg(long)]
    cpu: Option<String>,
    /// The clang to compile with; older ones cannot read its output [default: clang, or the newest clang-N]
    #[arg(long, value_name = "PATH")]
    clang: Option<PathBuf>,
    /// The file to write, or `-`. It is replaced only if all goes well
    #[arg(short, long = "out", value_name = "OUT.bc")]
    out: PathBuf,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    prefix: Prefix,
    /// How the symbols of overloads are spelled
    #[arg(long, value_enum, default_value_t)]
    symbols: Symbols,
    #[command(flatten)]
    bodies: Bodies,
    #[command(flatten)]
    definitions: Definitions,
}

const EXAMPLE: &str = "\
Example, with the standard names, for a kernel that clang compiles with -fno-builtin:
  builtins-gen bitcode --triple amdgcn-amd-amdhsa --cpu gfx1100 --prefix '' -o builtins.bc
  clang ... -Xclang -mlink-builtin-bitcode -Xclang builtins.bc kernel.cl";

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let mut options = args.selection.options();
    (options.prefix, options.symbols) = (args.prefix.prefix, args.symbols);
    (options.profile, options.features) = (args.bodies.profile, args.bodies.features);
    let mut machine = BitcodeOptions::new(args.triple);
    (machine.cpu, machine.clang) = (args.cpu, args.clang);
    let module = progress::during("Compiling", || args.definitions.library()?.bitcode(&options, &machine))?;
    internal::replace_file(&args.out, &module)?;
    eprintln!("Wrote {} ({} bytes)", args.out.display(), module.len());
    Ok(ExitCode::SUCCESS)
}
