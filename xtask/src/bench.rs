//! `cargo xtask bench`.

use clap::ValueEnum;

use crate::{cargo, succeeds};

#[derive(clap::Args)]
pub struct Arguments {
    /// [default: all, in this order]
    benchmark: Option<Benchmark>,
    /// Passed on to the benchmark
    #[arg(allow_hyphen_values = true, requires = "benchmark")]
    options: Vec<String>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Benchmark {
    /// The slice forms, beside std, half, wide and hand-written intrinsics
    Host,
    /// The transcendental functions, beside SLEEF and the C library
    Math,
    /// The time that a release build of the host crate takes
    Build,
    /// Generating, and refusing bad definitions
    Generate,
    /// The linker, beside spirv-link
    Link,
    /// What including a header adds to a kernel's build
    Header,
    /// The C interface, Mesa's module beside libclc's, and reproducible kernels
    Interfaces,
    /// GPU instruction counts, beside libclc
    Instructions,
    /// Streaming kernels, beside the runtimes' own builtins
    Streaming,
}

pub fn run(arguments: &Arguments) -> bool {
    let chosen = arguments.benchmark.as_ref().map_or(Benchmark::value_variants(), std::slice::from_ref);
    let mut succeeded = true;
    for benchmark in chosen {
        let mut command = cargo();
        command.args(["run", "--bin", &format!("bench_{benchmark:?}").to_lowercase()]);
        match benchmark {
            Benchmark::Host | Benchmark::Build => {
                command.args(["--release", "--package", "builtins-benches"])
            }
            Benchmark::Math if crate::test::install_missing() => {
                command.args(["--release", "--package", "builtins-bench-math"])
            }
            // These time other programs, so they need those and no optimisation of their own.
            _ if crate::test::install_missing() => command.args(["--package", "builtins-tests"]),
            _ => return false,
        };
        succeeded &= succeeds(command.arg("--").args(&arguments.options));
    }
    succeeded
}
