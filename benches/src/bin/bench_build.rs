//! Times a release build of the `builtins` crate, beyond its dependencies.

use std::process::Command;
use std::time::Instant;

const LIMIT_SECONDS: f64 = 10.0;

fn cargo(action: &str) {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(builtins_tools::repository());
    builtins_tools::run(command.args([
        action,
        "--release",
        "--package=builtins",
        "--target-dir=target/bench/build",
    ]));
}

fn main() {
    eprintln!("building the dependencies");
    cargo("build");
    let rebuild = |_| {
        cargo("clean");
        let start = Instant::now();
        cargo("build");
        start.elapsed().as_secs_f64()
    };
    let seconds = (0..3).map(rebuild).fold(f64::INFINITY, f64::min);
    let verdict = if seconds <= LIMIT_SECONDS { "met" } else { "**missed**" };
    println!("| Build | Seconds | Target |\n|---|--:|---|");
    println!(
        "| `builtins`, release, beyond its dependencies | {seconds:.1} | at most {LIMIT_SECONDS}: {verdict} |"
    );
}
