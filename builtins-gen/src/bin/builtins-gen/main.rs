//! The `builtins-gen` command.

/// In place of the standard one, which panics where standard error is closed or full.
macro_rules! eprint {
    ($($argument:tt)*) => {
        drop(std::io::Write::write_fmt(&mut std::io::stderr(), format_args!($($argument)*)))
    };
}

/// As `eprint`.
macro_rules! eprintln {
    ($($argument:tt)*) => {
        eprint!("{}\n", format_args!($($argument)*))
    };
}

mod bitcode;
mod eval;
mod generate;
mod link;
mod list;
mod progress;
mod reference;
mod shared;
mod verify;

use std::process::ExitCode;

use builtins_gen::Error;
use clap::{CommandFactory, Parser};

/// OpenCL's builtins as OpenCL C, SPIR-V, GLSL, MLIR, C and LLVM bitcode, with the same bits everywhere.
#[derive(Parser)]
#[command(name = "builtins-gen", version, after_help = AFTER_HELP)]
enum Command {
    /// Write the device libraries and their manifest into a folder
    Generate(generate::Args),
    /// Write the builtins that a SPIR-V module uses into it
    Link(link::Args),
    /// Compile the builtins to LLVM bitcode with your clang
    Bitcode(bitcode::Args),
    /// Evaluate a builtin, and print the result's bits and its value
    Eval(eval::Args),
    /// Show the builtins, with their families and signatures
    List(list::Args),
    /// Write this project's reference page
    #[command(hide = true)]
    Reference(reference::Args),
    /// Run the builtins on this machine's OpenCL and Vulkan devices, and compare with the interpreter
    Verify(verify::Args),
    /// Print a completion script for a shell
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

const AFTER_HELP: &str = "\
Examples:
  builtins-gen generate --out out --target opencl --only fmin,clamp
  builtins-gen generate --out out --target opencl --used-by kernel.cl
  builtins-gen link kernel.spv -o linked.spv --reproducible
  builtins-gen eval med3 float:1 float:nan float:0x40000000

Exit status: 0 on success, 1 for a mistake in the input or a failed check, 2 for one in the arguments.";

fn run(command: Command) -> Result<ExitCode, Error> {
    match command {
        Command::Generate(args) => generate::run(args),
        Command::Link(args) => link::run(args),
        Command::Bitcode(args) => bitcode::run(args),
        Command::Eval(args) => eval::run(args),
        Command::List(args) => list::run(args),
        Command::Reference(args) => reference::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "builtins-gen", &mut script);
            Ok(shared::print(String::from_utf8_lossy(&script).trim_end()))
        }
    }
}

fn main() -> ExitCode {
    run(Command::parse()).unwrap_or_else(|error| {
        let (message, status) = error.report();
        eprintln!("{message}");
        status.into()
    })
}
