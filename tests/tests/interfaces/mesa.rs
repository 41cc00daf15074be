//! `--target mesa`: rusticl with our module in place of libclc's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use builtins_gen::internal::inputs::Random;
use builtins_gen::{Library, Options, Target, Value};
use builtins_tests::mesa::{Modules, piglit};
use builtins_tests::tools::{self, LIBCLC_FOR_MESA};
use builtins_tests::{is_full_run, seed};
use rspirv::spirv::Op;

static OURS: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let modules = Modules::new(&Library::standard());
    for module in [modules.narrow(), modules.wide()] {
        tools::run(tools::SPIRV_VAL.command().args(["--target-env", "spv1.0"]).arg(module));
    }
    std::fs::read(modules.wide()).unwrap()
});

fn file(content: impl AsRef<[u8]>, suffix: &str) -> tempfile::TempPath {
    let file = tempfile::Builder::new().suffix(suffix).tempfile().unwrap();
    std::fs::write(&file, content).unwrap();
    file.into_temp_path()
}

fn debug_names(module: &[u8]) -> BTreeSet<String> {
    let names = rspirv::dr::load_bytes(module)
        .unwrap()
        .debug_names
        .into_iter()
        .filter(|it| it.class.opcode == Op::Name);
    names.map(|it| it.operands[1].unwrap_literal_string().to_owned()).collect()
}

#[test]
#[ignore = "needs spirv-val and libclc; run cargo xtask test"]
fn it_is_smaller_than_libclcs_and_has_all_of_that_which_mesa_calls() {
    let libclc = std::fs::read(LIBCLC_FOR_MESA.path()).unwrap();
    assert!(OURS.len() < libclc.len());
    let (ours, theirs) = (debug_names(&OURS), debug_names(&libclc));
    // Mesa has code of its own for these, and the first are libclc's helpers.
    let is_never_called = |symbol: &str| {
        let name = symbol.trim_start_matches("_Z").trim_start_matches(|c: char| c.is_ascii_digit());
        ["__clc_", "vload", "vstore", "cross", "dot", "mix", "sign"]
            .iter()
            .any(|start| name.starts_with(start))
    };
    let called = Vec::from_iter(theirs.iter().filter(|it| it.starts_with("_Z") && !is_never_called(it)));
    assert!(called.len() > 1000, "{}", called.len());
    assert_eq!(Vec::from_iter(called.into_iter().filter(|it| !ours.contains(*it))), [""; 0]);
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_test = |path: &PathBuf| path.extension().is_some_and(|it| it == "cl" || it == "program_test");
    entries
        .flat_map(
            |path| if path.is_dir() { files_in(&path) } else { Vec::from_iter(Some(path).filter(is_test)) },
        )
        .collect()
}

#[test]
#[ignore = "needs rusticl, bubblewrap and piglit; run cargo xtask test"]
fn piglit_passes_wherever_it_does_with_libclc() {
    let mut files =
        ["tests/cl", "generated_tests/cl"].map(|it| files_in(&tools::PIGLIT.path().join(it))).concat();
    assert_eq!(files.len(), 665);
    if !is_full_run() {
        // Few of the others call the library.
        files.retain(|path| path.to_string_lossy().contains("builtin/math/builtin-float"));
        files.sort_by_cached_key(|path| {
            Random::new(seed(), &path.file_name().unwrap().to_string_lossy()).bits()
        });
        files.truncate(4);
    }
    let ours = file(&*OURS, ".spv");
    let failures = |files: &[PathBuf]| {
        Vec::from_iter(files.iter().filter_map(|it| Some((it.clone(), piglit(&ours, it).err()?))))
    };
    let (first, second) = files.split_at(files.len() / 2);
    let mut failed = std::thread::scope(|scope| {
        let other = scope.spawn(|| failures(first));
        [failures(second), other.join().unwrap()].concat()
    });
    println!("{} of {} files pass", files.len() - failed.len(), files.len());
    assert!(failed.len() < files.len() / 2);
    failed.retain(|(path, _)| piglit(&LIBCLC_FOR_MESA.path(), path).is_ok());
    assert!(failed.is_empty(), "{failed:#?}");
}

/// A file for piglit: `out` of `body`, which has `in`, must be these words. There is one group of 2 by 2 by 2.
fn test_file(body: &str, given: &[u32], expected: &[u32]) -> tempfile::TempPath {
    let buffer = |words: &[u32]| {
        format!("buffer uint[{}] {}", words.len(), Vec::from_iter(words.iter().map(u32::to_string)).join(" "))
    };
    let (given, expected) = (buffer(given), buffer(expected));
    let text = format!(
        "/*!\n[config]\nname: ours\ndimensions: 3\nglobal_size: 2 2 2\nlocal_size: 2 2 2\n\n\
         [test]\nname: ours\nkernel_name: test\narg_out: 0 {expected}\narg_in: 1 {given}\n!*/\n\
         kernel void test(global uint *out, global const uint *in) {{\n{body}\n}}\n"
    );
    file(text, ".cl")
}

#[test]
#[ignore = "needs rusticl, bubblewrap and piglit; run cargo xtask test"]
fn an_unchanged_kernel_gets_the_hosts_bits_and_a_planted_body_shows() {
    let names = ["exp", "log", "sin", "tanh", "erf", "cbrt"];
    let given = Vec::from_iter((1..=64).map(|step| (step as f32 * 0.173).powi(2).to_bits()));
    let bits = |name, x: u32| {
        let x = Value::new(builtins_gen::ScalarType::F32, &[x.into()]).unwrap();
        Library::standard().eval(name, &[x]).unwrap().lanes()[0] as u32
    };
    let expected = Vec::from_iter(names.iter().flat_map(|name| given.iter().map(move |&x| bits(name, x))));
    let calls =
        (0..).zip(names).map(|(at, name)| format!("out[{at} * 64 + i] = as_uint({name}(as_float(in[i])));"));
    let test = test_file(
        &format!("for (int i = 0; i < 64; i++) {{ {} }}", String::from_iter(calls)),
        &given,
        &expected,
    );
    piglit(&file(&*OURS, ".spv"), &test).unwrap();
    assert!(piglit(&LIBCLC_FOR_MESA.path(), &test).unwrap_err().contains("Error at"));

    let wrong = Library::standard()
        .with_source("wrong.rs", "#[builtin] pub fn exp<T: Float>(x: T) -> T { x }")
        .unwrap();
    let planted = Modules::new(&wrong);
    let exp = tools::PIGLIT.path().join("generated_tests/cl/builtin/math/builtin-float-exp-1.0.generated.cl");
    assert!(piglit(&planted.wide(), &exp).unwrap_err().contains("Error at"));
}

#[test]
#[ignore = "needs rusticl, bubblewrap and piglit; run cargo xtask test"]
fn a_group_copies_with_a_stride_both_ways() {
    // Eleven elements are more than the group has work-items, and no multiple of that.
    let body = "local uint2 near[11]; local uint first[33];
        event_t event = async_work_group_strided_copy(near, (global const uint2 *)in, 11, 2, 0);
        wait_group_events(1, &event);
        event = async_work_group_copy(first, in, 33, 0);
        wait_group_events(1, &event);
        event = async_work_group_copy(out, first, 33, 0);
        wait_group_events(1, &event);
        event = async_work_group_strided_copy(out, (local const uint *)near, 11, 3, 0);
        wait_group_events(1, &event);";
    let given = Vec::from_iter(100..144);
    let expected =
        Vec::from_iter((0..33).map(|at| 100 + if at % 3 == 0 { at / 6 * 4 + at / 3 % 2 } else { at }));
    piglit(&file(&*OURS, ".spv"), &test_file(body, &given, &expected)).unwrap();
}

#[test]
fn a_module_that_would_lack_a_function_is_refused() {
    let mut options = Options::default();
    options.targets = vec![Target::Mesa];
    let narrow =
        Library::standard().with_source("mine.rs", "#[builtin] pub fn cbrt(x: f32) -> f32 { x }").unwrap();
    assert!(narrow.generate(&options).unwrap_err().to_string().contains("lacks `half cbrt(half)`"));
    for only in ["exp", "fabs"] {
        options.only = vec![only.to_owned()];
        assert!(
            Library::standard()
                .generate(&options)
                .unwrap_err()
                .to_string()
                .contains("all that Mesa may call")
        );
    }
}
