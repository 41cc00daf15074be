//! Our exact builtins against a runtime's own, in kernels that stream through memory, as Markdown.
//! The argument `core` or `transcendental` chooses one of the two tables.

mod core_builtins;
mod transcendental;

use std::process::Command;
use std::time::Instant;

use builtins_core::Type;
use builtins_gen::internal::device::opencl::Context;
use builtins_gen::{Feature, Library, Options, Target};
use builtins_tests::tools::{self, Runtime};

const BYTES: usize = 64 << 20;

/// A name, what to say first, and what prints the table of one runtime.
type Part = (&'static str, &'static str, fn(&Context));

const PARTS: [Part; 2] = [
    ("core", core_builtins::HEADING, core_builtins::measure),
    ("transcendental", transcendental::HEADING, transcendental::measure),
];

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    for (part, heading, measure) in
        PARTS.into_iter().filter(|it| arguments.first().is_none_or(|name| name == it.0))
    {
        // A child sees one runtime.
        if arguments.len() > 1 {
            return measure(&Context::first().unwrap());
        }
        println!("\n{heading}");
        for (runtime, name) in [(Runtime::Pocl, "PoCL 3"), (Runtime::Intel, "Intel's CPU runtime")] {
            let mut child = Command::new(std::env::current_exe().unwrap());
            runtime.select(child.args([part, name])).env_remove(tools::TIME_LIMIT_VARIABLE);
            print!("\n### {name}\n\n{}", tools::run(&mut child));
        }
    }
}

/// `builtins.h` with these builtins at one type.
fn header(names: &[&str], ty: Type, features: &[Feature]) -> String {
    let mut options = Options::default();
    (options.targets, options.types) = (vec![Target::OpenCl], vec![ty.scalar.opencl_name().to_owned()]);
    (options.only, options.widths) =
        (names.iter().map(|&name| name.to_owned()).collect(), vec![ty.lanes.into()]);
    options.features = features.to_vec();
    let output = Library::standard().generate(&options).unwrap();
    String::from_utf8(output.file("opencl/builtins.h").unwrap().to_vec()).unwrap()
}

/// The time of `launch("ours")` over that of `launch("own")`: the median of rounds in which the two run back to
/// back. A shared machine's speed drifts, so only neighbouring times compare.
fn median_ratio(rounds: usize, launch: impl Fn(&str)) -> f64 {
    let seconds = |side: &str| {
        let start = Instant::now();
        launch(side);
        start.elapsed().as_secs_f64()
    };
    let round = |number: usize| match number % 2 {
        0 => seconds("ours") / seconds("own"),
        _ => (seconds("own") / seconds("ours")).recip(),
    };
    *Vec::from_iter((0..rounds).map(round)).select_nth_unstable_by(rounds / 2, f64::total_cmp).1
}
