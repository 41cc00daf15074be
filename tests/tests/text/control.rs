//! Loops, rare paths, tables, helpers and several results, under the real compilers and runtimes.

use std::convert::identity;

use builtins_core::Value;
use builtins_core::expand::Lowering;
use builtins_core::ir::Interpreter;
use builtins_core::overload::Overload;
use builtins_gen::internal::device::opencl::Context;
use builtins_gen::internal::device::{Layout, Trial};
use builtins_gen::internal::{definitions, inputs};
use builtins_gen::{BitcodeOptions, Library, Profile, Target};
use builtins_tests::device::{Device, Flag, Mode, Route};
use builtins_tests::mlir::LAYOUT;
use builtins_tests::tools::{self, Runtime};

use crate::{Generated, PROFILES, glsl, mlir, opencl, options, with_definitions};

pub const DEFINITIONS: &str = include_str!("sources/control.rs");
pub const FILES: [(Target, &str); 3] = [
    (Target::OpenCl, "opencl/builtins.h"),
    (Target::Glsl, "glsl/builtins.glsl"),
    (Target::Mlir, "mlir/builtins.mlir"),
];
const CASES: usize = 256;

fn overloads(library: &Library) -> Vec<Overload> {
    let own = definitions(library).builtins().iter().filter(|builtin| builtin.source().family == "user");
    own.flat_map(|builtin| builtin.overloads()).collect()
}

fn trials(overloads: Vec<Overload>, subject: &str, count: usize, layout: Layout) -> Vec<Trial> {
    let trial = |overload: &Overload| {
        let function = overload.expand(&Lowering::default());
        let (mut interpreter, all) = (Interpreter::new(&function), inputs::cases(overload, 0));
        let cases: Vec<Vec<Value>> = all.iter().step_by(all.len().div_ceil(CASES)).cloned().collect();
        Trial::new(overload, layout, &cases, |args| interpreter.run_all(args))
    };
    builtins_tests::sample(overloads, subject, count).iter().map(trial).collect()
}

fn agrees_with_the_interpreter(runtime: Runtime, route: Route, flag: Flag) {
    runtime.enter(|| {
        let (library, device) = (with_definitions(DEFINITIONS), Device::open(runtime));
        let subject = format!("{runtime:?} {route:?}");
        let mut overloads = device.supported(overloads(&library));
        // It inlines every helper, once for each lane.
        overloads.retain(|it| runtime != Runtime::Rusticl || it.lanes <= 4 || builtins_tests::is_full_run());
        // llvmpipe's time grows much faster than a program with loops.
        let (count, batch) = match runtime {
            Runtime::Rusticl => (0, 4),
            Runtime::Lavapipe => (36, 3),
            _ => (36, 36),
        };
        let trials = trials(overloads, &subject, count, device.layout());
        for trials in Vec::from_iter(&trials).chunks(batch) {
            let tallies = device.check(&library, Mode(route, Profile::Exact, flag), trials, &[]);
            for (trial, tally) in trials.iter().zip(tallies.unwrap_or_else(|failure| panic!("{failure}"))) {
                assert!(tally.cases > 0 && tally.wrong + tally.allowed == 0, "{}: {tally:?}", trial.overload);
            }
        }
    });
}

#[test]
#[ignore = "needs PoCL; run cargo xtask test"]
fn opencl_c_runs_on_pocl_with_denormals_flushed() {
    agrees_with_the_interpreter(Runtime::Pocl7, Route::Header, Flag::DenormsAreZero);
}

#[test]
#[ignore = "needs Intel's runtime; run cargo xtask test"]
fn external_definitions_run_on_intel() {
    agrees_with_the_interpreter(Runtime::Intel, Route::Linked, Flag::None);
}

/// The runtime vectorises across work-items only such a plain kernel. It builds for AVX-512 on any processor.
#[test]
#[ignore = "needs Intel's runtime; run cargo xtask test"]
fn loops_on_three_bytes_build_for_avx512() {
    let variables = [("CL_CONFIG_CPU_TARGET_ARCH", "icelake-server"), (tools::TIME_LIMIT_VARIABLE, "60")];
    Runtime::Intel.enter_with(&variables, || {
        let library = with_definitions(DEFINITIONS);
        let generated = Generated::new(&library, &options(Target::OpenCl, Profile::Exact, "halvings"));
        let kernel = "kernel void k(global char3* a, global char3* b) {
            size_t at = get_global_id(0);
            a[at] = bi_halvings(a[at], b[at]);
        }";
        Context::first().unwrap().build(&[generated.text("opencl/builtins.h"), kernel].concat(), "").unwrap();
    });
}

#[test]
#[ignore = "needs rusticl; run cargo xtask test"]
fn opencl_c_runs_on_rusticl() {
    agrees_with_the_interpreter(Runtime::Rusticl, Route::Header, Flag::None);
}

#[test]
#[ignore = "needs glslang and lavapipe; run cargo xtask test"]
fn glsl_runs() {
    agrees_with_the_interpreter(Runtime::Lavapipe, Route::Glsl, Flag::None);
}

#[test]
#[ignore = "needs mlir-runner; run cargo xtask test"]
fn mlir_runs() {
    let library = with_definitions(DEFINITIONS);
    let trials = trials(overloads(&library), "mlir", 64, LAYOUT);
    mlir::assert_none(&mlir::mismatches(&library, Profile::Exact, &Vec::from_iter(&trials), identity));
}

/// Unless the lanes of the cases part ways, a test of all lanes would pass for a test of any.
#[test]
#[ignore = "needs mlir-runner; run cargo xtask test"]
fn the_cases_have_lanes_that_part_ways() {
    let library = with_definitions(DEFINITIONS);
    let mut overloads = overloads(&library);
    overloads.retain(|it| {
        ["halvings", "rarely"].contains(&&*it.name) && it.lanes == 4 && it.result.scalar.bits() == 32
    });
    let trials = trials(overloads, "mlir", 64, LAYOUT);
    let for_all = |text: String| text.replace("reduction <or>", "reduction <and>");
    assert_eq!(mlir::mismatches(&library, Profile::Exact, &Vec::from_iter(&trials), for_all).len(), 3);
}

#[test]
#[ignore = "needs clang, glslang and spirv-val; run cargo xtask test"]
fn every_overload_compiles_with_no_warning_and_no_library() {
    let library = with_definitions(DEFINITIONS);
    for profile in PROFILES {
        let generated = Generated::new(&library, &options(Target::OpenCl, profile, "user"));
        let header = generated.text("opencl/builtins.h");
        for (clang, version) in [(tools::CLANG, "-cl-std=CL3.0"), (tools::CLANG_15, "-cl-std=CL1.2")] {
            let flags = [version, "-Wshadow", "-fsyntax-only"];
            opencl::compile_with(clang, &generated, header, &flags).unwrap_or_else(|it| panic!("{it}"));
        }
        glsl::compile_all(&Generated::new(&library, &options(Target::Glsl, profile, "user")));
    }
    let generated = Generated::new(&library, &options(Target::OpenCl, Profile::Exact, "user"));
    let flags = ["-O1", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-"];
    let llvm = opencl::compile(&generated, "#include \"builtins.cl\"", &flags);
    let mut declared = llvm.lines().filter(|line| line.starts_with("declare"));
    assert_eq!(declared.find(|line| !line.contains("@llvm.lifetime.")), None);
}

#[test]
#[ignore = "needs clang and llc; run cargo xtask test"]
fn bitcode_becomes_machine_code_and_a_helper_needs_no_stack() {
    let (library, mut options) =
        (with_definitions(DEFINITIONS), options(Target::OpenCl, Profile::Exact, "user"));
    options.widths = vec![1, 3];
    options.types = ["half", "uint"].map(str::to_owned).into();
    for (triple, cpu) in [("amdgcn-amd-amdhsa", "gfx1100"), ("nvptx64-nvidia-cuda", "sm_80")] {
        let (mut machine, file) = (BitcodeOptions::new(triple), tempfile::NamedTempFile::new().unwrap());
        (machine.cpu, machine.clang) = (Some(cpu.to_owned()), Some(tools::CLANG.path()));
        std::fs::write(&file, library.bitcode(&options, &machine).unwrap()).unwrap();
        let code = tools::run(tools::LLC.command().args(["-O1", "-o", "-"]).arg(file.path()));
        let (_, helper) = code.split_once("Begin function bi_helper_scrambled").expect("it is not inlined");
        let (helper, _) = helper.split_once("End function").unwrap();
        assert!(helper.contains("bi_table_squares") && !helper.contains("scratch_"), "{helper}");
    }
}

/// Review a change with `cargo insta review`.
#[test]
fn the_text_reads_well() {
    let library = with_definitions(DEFINITIONS);
    let texts = FILES.map(|(target, path)| {
        let mut options = options(target, Profile::Exact, "euclid,namesake");
        (options.widths, options.types) = (vec![2], vec!["uint".to_owned()]);
        Generated::new(&library, &options).text(path).replace(env!("CARGO_PKG_VERSION"), "VERSION")
    });
    insta::assert_snapshot!(texts.join("\n"));
}

#[test]
fn output_does_not_grow_with_the_turns() {
    for (target, path) in FILES {
        let [few, many] = [33, 3000].map(|turns| {
            let library = with_definitions(&format!(
                "#[builtin] pub fn f(mut x: u32) -> u32 {{
                    for i in 0..{turns} {{
                        for _ in 0..{turns} {{ x = x * 3 + i; }}
                        if x == 0 {{ break; }}
                    }}
                    x
                }}"
            ));
            let generated = Generated::new(&library, &options(target, Profile::Exact, "f"));
            generated.text(path).replace(&format!(" {turns}"), " TURNS")
        });
        assert!(few.contains("TURNS"));
        assert_eq!(few, many);
    }
}

const MACHINES: [&[&str]; 2] = [
    &["--target=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-nogpulib"],
    &["--target=x86_64-linux-gnu", "-march=x86-64-v3"],
];

/// The machine code of the one scalar function in `definition`, after `edit` on each line of its source.
fn assembly(definition: &str, machine: &[&str], edit: impl Fn(&str) -> String) -> String {
    let library = with_definitions(&format!("#[builtin(widths(1))] pub fn f{definition}"));
    let generated = Generated::new(&library, &options(Target::OpenCl, Profile::Exact, "f"));
    let source = Vec::from_iter(generated.text("opencl/builtins.cl").lines().map(edit)).join("\n");
    let flags = ["-Wno-psabi", "-Wno-unused", "-O2", "-ffp-contract=fast", "-S", "-o", "-"];
    opencl::compile(&generated, &source, &[machine, &flags].concat())
}

/// Statements are indented, and the macros' own definitions are not.
fn without(macros: &[&str], line: &str) -> String {
    let in_body = macros.iter().filter(|_| line.starts_with("  "));
    in_body.fold(line.to_owned(), |line, name| line.replace(name, ""))
}

/// As [`without`], for a compiler that unrolls loops in spite of the pragma.
fn unrolled_without(macros: &[&str], line: &str) -> String {
    without(macros, &without(&["#pragma nounroll"], line))
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn bits_that_are_tested_in_another_line_are_not_compared_as_floats() {
    let definitions = [
        "(x: f32, y: u32) -> u32 {
            let bits = x.to_bits();
            let other = bits ^ y;
            if unlikely(y > 9) { if bits & 0x7fff_ffff == 0 { y * 3 } else { 5 } } else { other }
        }",
        "(x: f32, y: u32) -> u32 {
            let (mut bits, mut sum) = (x.to_bits(), y);
            for _ in 0..2 {
                sum = if bits & 0x7fff_ffff == 0 { sum * 3 } else { sum + 5 };
                bits = sum;
                if sum == 7 { break; }
            }
            sum
        }",
    ];
    let compares = |code: String| {
        code.lines().any(|line| line.contains("ucomiss") || line.contains("v_cmp") && line.contains("_f32"))
    };
    for (definition, machine) in definitions.into_iter().flat_map(|it| MACHINES.map(|to| (it, to))) {
        assert!(!compares(assembly(definition, machine, |line| unrolled_without(&[], line))), "{definition}");
        assert!(compares(assembly(definition, machine, |line| unrolled_without(&["BUILTINS_TESTED"], line))));
    }
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn a_product_before_a_loop_is_not_fused_with_a_sum_in_it() {
    let definition = "(x: f32, y: f32, z: f32) -> f32 {
        let (product, mut sum) = (x * y, z);
        for _ in 0..2 {
            sum = sum + product;
            if sum > 3.0 { break; }
        }
        sum
    }";
    assert!(!assembly(definition, MACHINES[0], |line| unrolled_without(&[], line)).contains("v_fma"));
    let bare = |line: &str| {
        unrolled_without(&["BUILTINS_TERM", "BUILTINS_TESTED"], line).replace("BUILTINS_MUL(x, y)", "x * y")
    };
    assert!(assembly(definition, MACHINES[0], bare).contains("v_fma"));
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn a_long_loop_stays_a_loop_and_a_rare_path_stays_apart() {
    let looped = "(mut x: u32) -> u32 { for _ in 0..34 { x = x ^ x >> 7 ^ x << 9; } x }";
    let shifts = |code: String| code.matches("v_lshrrev").count();
    assert_eq!(shifts(assembly(looped, MACHINES[0], str::to_owned)), 1);
    assert!(shifts(assembly(looped, MACHINES[0], |line| without(&["#pragma nounroll"], line))) > 1);

    let rare = "(x: u32, y: u32) -> u32 { if unlikely(x > 9) { x * y } else { y } }";
    assert!(assembly(rare, MACHINES[0], str::to_owned).contains("s_cbranch"));
    assert!(!assembly(rare, MACHINES[0], |line| without(&["BUILTINS_UNLIKELY"], line)).contains("s_cbranch"));
}
