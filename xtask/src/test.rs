//! `cargo xtask test`.

use builtins_tools::Tool;

use crate::{cargo, succeeds};

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only the tests whose names contain one of these
    filters: Vec<String>,
    /// Run every overload in every mode on every runtime, where the default takes a sample
    #[arg(long)]
    full: bool,
    /// Instead, sweep the host code over every small input. Filters are then builtins or families, and
    /// `-- --help` shows the sweep's own options
    #[arg(long, conflicts_with_all = ["full", "install_only"])]
    exhaustive: bool,
    /// Install the missing tools and stop
    #[arg(long)]
    install_only: bool,
    /// Passed on to the test programs, as in `-- --nocapture`
    #[arg(last = true)]
    harness: Vec<String>,
}

pub fn run(arguments: &Arguments) -> bool {
    if arguments.exhaustive {
        // Its packages are optimised in the dev profile, where they share the suites' build.
        let sweep = ["run", "--package", "builtins-sweep", "--"];
        return succeeds(cargo().args(sweep).args(&arguments.filters).args(&arguments.harness));
    }
    let has_tools = install_missing();
    if arguments.install_only {
        return has_tools;
    }
    let passed = crate::suites::run(|command| {
        command.args(&arguments.filters).args(&arguments.harness);
        command.envs(arguments.full.then_some(("BUILTINS_FULL", "1")));
    });
    if !has_tools {
        eprintln!("error: still missing, so the suites that need them cannot pass: {}", names(&missing()));
    }
    passed && has_tools
}

pub fn install_missing() -> bool {
    let wanted = missing();
    if wanted.is_empty() {
        return true;
    }
    eprintln!(
        "Missing: {}.\nInstalling Debian's packages, and conda-forge's under target/tools.",
        names(&wanted)
    );
    for failure in builtins_tools::install(&wanted) {
        eprintln!("error: {failure}");
    }
    missing().is_empty()
}

fn missing() -> Vec<Tool> {
    builtins_tools::ALL.iter().copied().filter(|tool| !tool.is_installed()).collect()
}

fn names(tools: &[Tool]) -> String {
    Vec::from_iter(tools.iter().map(|tool| tool.name)).join(", ")
}
