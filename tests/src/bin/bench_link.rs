//! `builtins-gen link` beside spirv-link on a small kernel, its cost on large modules, and how much shaders grow.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use builtins_tests::shaders::{Growth, growth};
use builtins_tests::tools::{CLANG, GNU_TIME, SPIRV_LINK, repository, run};
use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Operand};
use rspirv::spirv::{self, Capability, Decoration, FunctionControl};

const FIVE_FUNCTIONS: &str =
    "kernel void k(global float4 *p) { *p = pow(exp(p[0]) + log(p[1]), sin(p[2]) * tanh(p[3])); }";

fn main() {
    shader_sizes();
    let command = builtins_tests::release_command();
    let folder = tempfile::tempdir().unwrap();
    let (folder, kernel) = (folder.path(), repository().join("examples/link-kernel/kernel.cl"));
    run(Command::new(&command).current_dir(folder).args([
        "generate",
        "--out",
        ".",
        "--target",
        "spirv-kernel",
    ]));
    run(CLANG
        .command()
        .current_dir(folder)
        .args(["--target=spirv64v1.0", "-O2", "-c", "-o", "in.spv"])
        .arg(kernel));

    fs::write(folder.join("five.cl"), FIVE_FUNCTIONS).unwrap();
    run(CLANG
        .command()
        .current_dir(folder)
        .args("--target=spirv64v1.0 -O2 -c -o five.spv five.cl".split(' ')));

    let contenders = [
        (
            "spirv-link with kernel64.spv",
            &SPIRV_LINK.path(),
            "--target-env spv1.0 in.spv spirv/kernel64.spv -o out.spv",
        ),
        ("`builtins-gen link` (target: 5 times faster)", &command, "link in.spv -o out.spv"),
        ("`builtins-gen link --replace-builtins`", &command, "link in.spv -o out.spv --replace-builtins"),
        (
            "The same on a kernel with five transcendental functions (target: 50)",
            &command,
            "link five.spv -o out.spv --replace-builtins --only transcendental",
        ),
    ];
    let mut best = [Cost::UNMEASURED; 4];
    for _ in 0..15 {
        for (best, (_, program, arguments)) in best.iter_mut().zip(&contenders) {
            best.improve(folder, program, arguments);
        }
    }
    println!(
        "| A small kernel | Milliseconds | Times faster | Peak MB | Output bytes |\n|---|---|---|---|---|"
    );
    for ((name, ..), Cost { milliseconds, peak_mb, bytes }) in contenders.iter().zip(best) {
        let faster = best[0].milliseconds / milliseconds;
        println!("| {name} | {milliseconds:.1} | {faster:.1} | {peak_mb:.0} | {bytes} |");
    }

    println!(
        "\n| Module MB, with `--replace-builtins` | Milliseconds | Per MB | Peak MB | Per MB |\n|---|---|---|---|---|"
    );
    for functions in [2_500, 5_000, 10_000, 25_000] {
        let module = large_module(functions);
        fs::write(folder.join("in.spv"), &module).unwrap();
        let (mut best, size) = (Cost::UNMEASURED, module.len() as f64 / 1e6);
        (0..5).for_each(|_| best.improve(folder, &command, "link in.spv -o out.spv --replace-builtins"));
        let Cost { milliseconds, peak_mb, .. } = best;
        println!(
            "| {size:.0} | {milliseconds:.0} | {:.1} | {peak_mb:.0} | {:.1} |",
            milliseconds / size,
            peak_mb / size
        );
    }
}

fn shader_sizes() {
    println!(
        "| Shader | glslang's flags | Bytes | Replaced, times | With `ieee` (target: 1.2) |\n|---|---|---|---|---|"
    );
    for flags in [&[][..], &["-Os", "-g0"]] {
        let (mut ratios, label) = ([Vec::new(), Vec::new()], flags.join(" "));
        for Growth { name, original, exact, ieee } in growth(flags) {
            let [exact, ieee] = [exact, ieee].map(|linked| linked.len() as f64 / original.len() as f64);
            println!("| {name} | {label} | {} | {exact:.2} | {ieee:.2} |", original.len());
            ratios.iter_mut().zip([exact, ieee]).for_each(|(column, ratio)| column.push(ratio));
        }
        let [exact, ieee] = ratios.map(|mut column| {
            column.sort_by(f64::total_cmp);
            f64::midpoint(column[(column.len() - 1) / 2], column[column.len() / 2])
        });
        println!("| Median | {label} | | {exact:.2} | {ieee:.2} |");
    }
    println!();
}

/// A whole run of a command, start-up included.
#[derive(Clone, Copy)]
struct Cost {
    milliseconds: f64,
    peak_mb: f64,
    bytes: u64,
}

impl Cost {
    const UNMEASURED: Cost = Cost { milliseconds: f64::INFINITY, peak_mb: 0.0, bytes: 0 };

    /// Runs the command once more, and keeps the faster run.
    fn improve(&mut self, folder: &Path, program: &Path, arguments: &str) {
        let mut timed = GNU_TIME.command();
        timed
            .current_dir(folder)
            .args(["--format", "%M", "--output", "peak"])
            .arg(program)
            .args(arguments.split(' '));
        let start = Instant::now();
        run(&mut timed);
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        if milliseconds < self.milliseconds {
            let peak_kib: f64 = fs::read_to_string(folder.join("peak")).unwrap().trim().parse().unwrap();
            let bytes = fs::metadata(folder.join("out.spv")).unwrap().len();
            *self = Cost { milliseconds, peak_mb: peak_kib * 1024.0 / 1e6, bytes };
        }
    }
}

/// Named functions of about 2 kB. Of their instructions, a third call an import and a third are replaced.
fn large_module(functions: usize) -> Vec<u8> {
    let mut b = Builder::new();
    b.set_version(1, 0);
    [Capability::Addresses, Capability::Kernel, Capability::Linkage]
        .into_iter()
        .for_each(|it| b.capability(it));
    b.memory_model(spirv::AddressingModel::Physical32, spirv::MemoryModel::OpenCL);
    let (set, float) = (b.ext_inst_import("OpenCL.std"), b.type_float(32, None));
    let signature = b.type_function(float, [float, float]);
    let begin = |b: &mut Builder, symbol: &str, linkage: spirv::LinkageType| {
        let id = b.begin_function(float, None, FunctionControl::NONE, signature).unwrap();
        b.name(id, symbol);
        b.decorate(id, Decoration::LinkageAttributes, [symbol.into(), linkage.into()]);
        (id, [(); 2].map(|()| b.function_parameter(float).unwrap()))
    };
    let (import, _) = begin(&mut b, "_Z7bi_fmaxff", spirv::LinkageType::Import);
    b.end_function().unwrap();
    for index in 0..functions {
        let (_, [mut x, y]) = begin(&mut b, &format!("function{index}"), spirv::LinkageType::Export);
        b.begin_block(None).unwrap();
        for _ in 0..26 {
            x = b.f_add(float, None, x, y).unwrap();
            x = b.function_call(float, None, import, [x, y]).unwrap();
            let fmin = spirv::OpenclStd100Op::fmin as u32;
            x = b.ext_inst(float, None, set, fmin, [x, y].map(Operand::IdRef)).unwrap();
        }
        b.ret_value(x).and_then(|()| b.end_function()).unwrap();
    }
    b.module().assemble().into_iter().flat_map(u32::to_le_bytes).collect()
}
