//! piglit's OpenCL tests, unchanged, with `builtins_std.h` in front. Intel's runtime has the half that they need.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use builtins_gen::internal::{definitions, inputs::Random};
use builtins_gen::{Library, Profile, Target};
use builtins_tests::tools::{self, Runtime};

use crate::{Generated, options};

fn entries(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// piglit's generated files for the builtins that we define, by builtin.
fn files() -> BTreeMap<String, Vec<PathBuf>> {
    let (library, folder) = (Library::standard(), tools::PIGLIT.path().join("generated_tests/cl"));
    let mut files: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for path in
        entries(folder.join("builtin")).chain(["vload", "vstore"].map(|it| folder.join(it))).flat_map(entries)
    {
        // `builtin-float-fmin-1.0.generated.cl`, `builtin-shuffle-half-ushort.cl` and `vload-int-local.cl`.
        let mut words = path.file_name().unwrap().to_str().unwrap().split('-').take(3);
        if let Some(name) = words.find(|word| definitions(&library).get(word).is_some()) {
            files.entry(name.to_owned()).or_default().push(path.clone());
        }
    }
    files
}

/// Runs one file. The lines in front of it compile only if `name` has become our function's, at each width
/// that is part of a name there. Some of piglit's kernels assign an `int *` to an `int2 *`, which new compilers refuse.
fn run(generated: &Generated, name: &str, file: &Path) -> Result<(), String> {
    let (header, test) = (generated.path("opencl/builtins_std.h"), fs::read_to_string(file).unwrap());
    let mut called = Vec::from(["", "2", "3", "4", "8", "16"].map(|width| format!("{name}{width}")));
    called.retain(|name| test.contains(&format!("{name}(")));
    assert!(!called.is_empty(), "{} does not call {name}", file.display());
    let proof =
        |name: &String| format!("enum {{ redirected_to_bi_{name}, ours_{name} = EXPANDED({name}) }};\n");
    let source = format!(
        "#include \"{}\"
        #pragma clang diagnostic ignored \"-Wincompatible-pointer-types\"
        #define JOINED(name) redirected_to_##name
        #define EXPANDED(name) JOINED(name)
        {}{test}",
        header.display(),
        String::from_iter(called.iter().map(proof))
    );
    let mut command = std::process::Command::new(tools::PIGLIT.path().join("bin/cl-program-tester"));
    Runtime::Intel.select(command.arg(generated.add("test.cl", &source)));
    let mut folders = vec![tools::PIGLIT.path().join("lib")];
    let runtimes =
        command.get_envs().filter(|(key, _)| *key == "LD_LIBRARY_PATH").filter_map(|(_, value)| value);
    folders.extend(runtimes.flat_map(std::env::split_paths));
    let printed = tools::try_run(command.env("LD_LIBRARY_PATH", std::env::join_paths(folders).unwrap()))?;
    // A skipped test also exits with 0.
    let passed = printed.contains(r#"PIGLIT: {"result": "pass" }"#) && !printed.contains(r#""skip""#);
    if passed { Ok(()) } else { Err(printed) }
}

/// The committed header with every family.
fn whole_header() -> Generated {
    let generated = generated("fabs");
    for name in ["opencl/builtins.h", "opencl/builtins_std.h"] {
        fs::copy(tools::repository().join("generated/full").join(name), generated.path(name)).unwrap();
    }
    generated
}

fn generated(only: &str) -> Generated {
    Generated::standard(&options(Target::OpenCl, Profile::Exact, only))
}

#[test]
#[ignore = "needs piglit and Intel's runtime; run cargo xtask test"]
fn every_file_for_our_names_passes() {
    let mut files = files();
    let count = |start: &str| -> usize {
        files.iter().filter(|(name, _)| name.starts_with(start)).map(|(_, files)| files.len()).sum()
    };
    assert_eq!(["", "shuffle", "vload", "vstore"].map(count), [338, 22, 52, 45]);
    let selected = builtins_tests::overloads();
    files.retain(|name, _| selected.iter().any(|it| it.builtin.name() == name || it.name == *name));
    if !builtins_tests::is_thorough_run() {
        for (name, files) in &mut files {
            files.sort();
            let drawn = Random::new(builtins_tests::seed(), name).bits() as usize % files.len();
            *files = vec![files.swap_remove(drawn)];
        }
    }

    // Parsing the whole header for each file would take three times as long.
    let whole = builtins_tests::is_full_run().then(whole_header);
    let mut failures = Vec::new();
    for (name, files) in &files {
        let own = generated(name);
        for file in files {
            let failure = run(whole.as_ref().unwrap_or(&own), name, file).err();
            failures.extend(failure.map(|printed| format!("{}:\n{printed}", file.display())));
        }
    }
    assert!(failures.is_empty(), "{} files fail\n{}", failures.len(), failures.join("\n"));
}

#[test]
#[ignore = "needs piglit and Intel's runtime; run cargo xtask test"]
fn the_handwritten_files_pass_behind_the_committed_headers() {
    let folder = tools::PIGLIT.path().join("tests/cl/program/execute/builtin");
    run(&generated(""), "ilogb", &folder.join("math/ilogb.cl")).unwrap();
    run(&whole_header(), "convert_long", &folder.join("convert/float-convert_long.cl")).unwrap();
}

#[test]
#[ignore = "needs piglit and Intel's runtime; run cargo xtask test"]
fn a_wrong_body_or_a_missing_redirection_fails() {
    let (generated, file) = (generated("fabs"), &files()["fabs"][0]);
    run(&generated, "fabs", file).unwrap();

    let header = generated.text("opencl/builtins.h");
    generated.add("opencl/builtins.h", &header.replace("0x7fffffff", "0x7ffffff0"));
    assert!(run(&generated, "fabs", file).unwrap_err().contains("FAIL"));

    generated.add("opencl/builtins_std.h", "");
    assert!(run(&generated, "fabs", file).unwrap_err().contains("redirected_to_fabs"));
}

#[test]
#[ignore = "needs piglit and Intel's runtime; run cargo xtask test"]
fn a_wrong_stride_or_further_result_fails() {
    for (name, right, wrong) in
        [("vload_half", "offset * 3", "offset * 4"), ("frexp", "*out2 = ", "*out2 = 1 + ")]
    {
        let (generated, file) = (generated(name), files()[name].iter().max().unwrap().clone());
        generated.add("opencl/builtins.h", &generated.text("opencl/builtins.h").replace(right, wrong));
        let printed = run(&generated, name, &file).unwrap_err();
        assert!(printed.contains("Error at") && !printed.contains("Could not build"), "{printed}");
    }
}
