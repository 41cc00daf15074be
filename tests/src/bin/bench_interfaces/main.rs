//! The C interface, Mesa's module beside libclc's, and what reproducible kernels cost in run time.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use builtins_gen::Library;
use builtins_tests::mesa::{Modules, piglit};
use builtins_tests::tools::{CC, LIBCLC_FOR_MESA, PIGLIT, Runtime, TIME_LIMIT_VARIABLE, repository, run};
use serde_json::Value as Json;

fn main() {
    let built = builtins_tests::release_build(&["builtins-gen", "builtins-c", "reproducible"]);
    c_interface(&built);
    mesa();
    reproducible_kernels(&built);
}

fn c_interface(built: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("calls");
    let mut compiler = CC.command();
    compiler.current_dir(repository()).args([
        "-O2",
        "-Ibuiltins-c/include",
        "tests/src/bin/bench_interfaces/calls.c",
    ]);
    run(compiler.arg(built.join("libbuiltins_c.so")).arg("-o").arg(&program));
    println!(
        "| Through the C interface | First, in microseconds | Then, the median | Target |\n|---|--:|--:|--:|"
    );
    let kernel = repository().join("examples/c-api/kernel.spv");
    println!("{}", run(Command::new(program).arg(kernel).env("LD_LIBRARY_PATH", built)));
}

/// Each time is the best of some whole processes, with no shader cache.
fn mesa() {
    let ours = Modules::new(&Library::standard());
    let modules = [ours.wide(), LIBCLC_FOR_MESA.path()];
    println!("| On rusticl | Ours | libclc 15 |\n|---|--:|--:|");
    let [our_size, their_size] =
        modules.each_ref().map(|module| module.metadata().unwrap().len() as f64 / 1e6);
    println!("| The module, in MB | {our_size:.2} | {their_size:.2} |");
    for (name, file, rounds) in [
        ("A first kernel", "tests/cl/program/execute/get-global-id.cl", 9),
        ("piglit's file for `exp`", "generated_tests/cl/builtin/math/builtin-float-exp-1.0.generated.cl", 3),
        ("piglit's file for `sin`", "generated_tests/cl/builtin/math/builtin-float-sin-1.0.generated.cl", 1),
    ] {
        let mut best = [f64::INFINITY; 2];
        for at in (0..2 * rounds).map(|turn| turn % 2) {
            let start = Instant::now();
            piglit(&modules[at], &PIGLIT.path().join(file)).unwrap();
            best[at] = best[at].min(start.elapsed().as_secs_f64());
        }
        println!("| {name}, in seconds | {:.2} | {:.2} |", best[0], best[1]);
    }
}

fn reproducible_kernels(built: &Path) {
    let names = builtins_tests::bitcode::kernels::KERNELS;
    println!("\n| Reproducible over as it is | Route | {} | Geometric mean |", names.join(" | "));
    println!("|---|---|{}", "--:|".repeat(names.len() + 1));
    for runtime in [Runtime::Intel, Runtime::Pocl7, Runtime::Pocl, Runtime::Lavapipe] {
        let mut example = Command::new(built.join("reproducible"));
        runtime.select(example.args(["--json", "--items", "65536"])).env_remove(TIME_LIMIT_VARIABLE);
        for table in serde_json::from_str::<Vec<Json>>(&run(&mut example)).unwrap() {
            let seconds = |run: &Json| run["seconds"].as_f64().unwrap();
            let kernels = table["kernels"].as_array().unwrap().iter();
            let ratios =
                Vec::from_iter(kernels.map(|it| seconds(&it["reproducible"]) / seconds(&it["driver"])));
            let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
            let cells = String::from_iter(ratios.iter().map(|ratio| format!(" {ratio:.1} |")));
            println!("| {runtime:?} | {} |{cells} {mean:.1} |", table["route"].as_str().unwrap());
        }
    }
}
