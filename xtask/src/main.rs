//! The project's development commands: `cargo xtask --help`.

mod bench;
mod fit;
mod generate;
mod ship;
mod suites;
mod test;

use std::process::{Command, ExitCode};

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Write generated/ and the reference page from the definitions. Needs only Rust
    Generate(generate::Arguments),
    /// Install the outside tools that are missing, then run every test
    Test(test::Arguments),
    /// Run the benchmarks, or one of them
    Bench(bench::Arguments),
    /// Have sollya fit the transcendental functions' polynomials, and write their coefficients
    Fit(fit::Arguments),
    /// Have z3 prove each definition equal to its specification, and to its exact mappings
    Prove,
    /// Install the command, the C libraries and generated/ into a folder
    Install(ship::Install),
    /// Build the archive of a release, with what `install` installs
    Dist(ship::Ship),
    /// Build a folder that checks and times another machine's devices, and writes a report
    Pack(ship::Ship),
}

fn main() -> ExitCode {
    let succeeded = match Task::parse() {
        Task::Generate(arguments) => generate::run(&arguments),
        Task::Test(arguments) => test::run(&arguments),
        Task::Bench(arguments) => bench::run(&arguments),
        Task::Fit(arguments) => test::install_missing() && fit::fit(&arguments),
        Task::Prove => {
            test::install_missing()
                && succeeds(cargo().args(["run", "--package", "builtins-tests", "--bin", "prove"]))
        }
        Task::Install(arguments) => is_done(ship::install(&arguments)),
        Task::Dist(arguments) => is_done(ship::dist(arguments)),
        Task::Pack(arguments) => is_done(ship::pack(&arguments)),
    };
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn is_done(outcome: std::io::Result<()>) -> bool {
    outcome.inspect_err(|cause| eprintln!("error: {cause}")).is_ok()
}

/// The cargo that started us, in the root of the repository.
fn cargo() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(builtins_tools::repository());
    command
}

/// Runs a command with our own standard streams.
fn succeeds(command: &mut Command) -> bool {
    let status = command.status().inspect_err(|cause| eprintln!("error: cannot start {command:?}: {cause}"));
    status.is_ok_and(|status| status.success())
}
