//! What including an OpenCL C header adds to a kernel's build on PoCL.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use builtins_gen::internal::device::opencl::Context;
use builtins_gen::{Library, Options, Target};
use builtins_tests::tools::{self, Runtime, repository};

const ROUNDS: usize = 7;
const ONE_CALL: &str = "kernel void k(global float4* p) { *p = fmin(*p, 1.0f); }";
const COMMITTED: [&str; 3] =
    ["opencl/builtins_math.h", "opencl/builtins_std.h", "full/opencl/builtins_std.h"];
const KERNELS: [&str; 3] = [
    "examples/standard-names/limit.cl",
    "examples/tutorial/kernel.cl",
    "examples/reproducible/kernels/kernels.cl",
];

fn main() {
    if std::env::args().nth(1).as_deref() == Some("--measure") {
        return measure();
    }
    for (runtime, name) in [(Runtime::Pocl, "PoCL 3"), (Runtime::Pocl7, "PoCL 7")] {
        println!("### Seconds of `clBuildProgram` on {name}\n");
        println!("| Header | Kernel | Without it | Added | Target |\n|---|---|--:|--:|--:|");
        let mut child = Command::new(std::env::current_exe().unwrap());
        println!(
            "{}",
            tools::run(runtime.select(child.arg("--measure")).env_remove(tools::TIME_LIMIT_VARIABLE))
        );
    }
}

fn measure() {
    let (context, folder) = (Context::first().unwrap(), tempfile::tempdir().unwrap());
    let row = |names: [&str; 2], header: &Path, kernel: &str, target: &str| {
        let included = format!("#include \"{}\"\n{kernel}", header.display());
        let [without, with] = median_seconds(&context, [kernel, &included]);
        println!("| {} | {without:.2} | {:+.2} | {target} |", names.join(" | "), with - without);
    };
    for (path, target) in COMMITTED.into_iter().zip(["0.5", "0.5", ""]) {
        row([path, "One `fmin`"], &repository().join("generated").join(path), ONE_CALL, target);
    }
    let family = generated(folder.path(), |options| options.only = vec!["transcendental".to_owned()]);
    row(["--only transcendental", "One `fmin`"], &family.join("builtins.h"), ONE_CALL, "1");
    for name in KERNELS {
        let file = repository().join(name);
        let used = generated(folder.path(), |options| options.used_by = vec![file.clone()]);
        row(
            ["--used-by", name],
            &used.join("builtins_std.h"),
            &std::fs::read_to_string(file).unwrap(),
            "0.1",
        );
    }
}

fn generated(folder: &Path, select: impl Fn(&mut Options)) -> PathBuf {
    let mut options = Options::default();
    options.targets = vec![Target::OpenCl];
    select(&mut options);
    Library::standard().generate(&options).unwrap().write(folder).unwrap();
    folder.join("opencl")
}

/// The builds are interleaved, and the kernel cache is off.
fn median_seconds(context: &Context, sources: [&str; 2]) -> [f64; 2] {
    let rounds = [(); ROUNDS].map(|()| {
        sources.map(|source| {
            let start = Instant::now();
            context.build(source, "").unwrap();
            start.elapsed().as_secs_f64()
        })
    });
    [0, 1].map(|at| {
        let mut seconds = rounds.map(|round| round[at]);
        seconds.sort_by(f64::total_cmp);
        seconds[ROUNDS / 2]
    })
}
