//! What including an OpenCL C header adds to a kernel's build on PoCL.

use std::process::Command;
use std::time::Instant;

use builtins_gen::internal::device::opencl::Context;
use builtins_gen::{Library, Options, Target};
use builtins_tests::tools::{self, Runtime};

const HEADERS: [&str; 5] =
    ["builtins.h", "builtins_std.h", "builtins_math.h", "builtins_integer.h", "builtins_relational.h"];
/// It is not committed, and may add twice as much.
const ON_REQUEST: &str = "transcendental";
const ROUNDS: usize = 7;
const TARGET_SECONDS: f64 = 0.5;

fn main() {
    if let Some(runtime) = std::env::args().nth(1) {
        return measure(&runtime);
    }
    println!("Seconds that a header adds to `clBuildProgram`; the target is at most {TARGET_SECONDS}.\n");
    println!("| Runtime | Build with no header | {} | builtins_{ON_REQUEST}.h |", HEADERS.join(" | "));
    println!("|---|---:|{}", "---:|".repeat(HEADERS.len() + 1));
    for (runtime, name) in [(Runtime::Pocl, "PoCL 3"), (Runtime::Pocl7, "PoCL 7")] {
        let mut child = Command::new(std::env::current_exe().unwrap());
        print!("{}", tools::run(runtime.select(child.arg(name)).env_remove(tools::TIME_LIMIT_VARIABLE)));
    }
}

/// Prints one row: medians of interleaved builds, with the kernel cache off.
fn measure(runtime: &str) {
    let context = Context::first().unwrap();
    let folder = tools::repository().join("generated/opencl");
    let (mut options, own) = (Options::default(), tempfile::tempdir().unwrap());
    (options.targets, options.only) = (vec![Target::OpenCl], vec![ON_REQUEST.to_owned()]);
    Library::standard().generate(&options).unwrap().write(own.path()).unwrap();
    let paths = HEADERS
        .map(|name| folder.join(name))
        .into_iter()
        .chain([own.path().join(format!("opencl/builtins_{ON_REQUEST}.h"))]);
    let includes = Vec::from_iter(paths.map(|path| format!("#include \"{}\"\n", path.display())));
    let contenders: Vec<&str> = [""].into_iter().chain(includes.iter().map(String::as_str)).collect();
    let mut seconds = vec![Vec::new(); contenders.len()];
    for round in 0..ROUNDS {
        for (include, seconds) in contenders.iter().zip(&mut seconds) {
            let source = format!("{include}kernel void k(global float4* p) {{ *p = fmin(*p, {round}.0f); }}");
            let start = Instant::now();
            context.build(&source, "").unwrap();
            seconds.push(start.elapsed().as_secs_f64());
        }
    }
    seconds.iter_mut().for_each(|seconds| seconds.sort_by(f64::total_cmp));
    let bare = seconds[0][ROUNDS / 2];
    let added: Vec<String> =
        seconds[1..].iter().map(|seconds| format!("{:+.2}", seconds[ROUNDS / 2] - bare)).collect();
    println!("| {runtime} | {bare:.2} | {} |", added.join(" | "));
}
