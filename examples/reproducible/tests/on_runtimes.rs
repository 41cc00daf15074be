//! The kernels differ from Rust as they are, and give its bits once they are made reproducible.

use std::process::Command;

use builtins_tools::{CLANG, CLANG_15, GLSLANG, LLVM_SPIRV_15, Runtime, hide_runtimes, run};
use reproducible::routes::Comparison;
use serde_json::Value as Json;

fn example() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_reproducible"));
    command.args(["--json", "--items", "1024"]);
    command
}

#[test]
#[ignore = "needs Intel's runtime, both PoCLs and lavapipe; run cargo xtask test"]
fn every_route_to_every_runtime_gives_the_bits_of_rust() {
    let every_route = &["clang", "llvm-spirv", "source"][..];
    for (runtime, routes) in [
        (Runtime::Intel, every_route),
        (Runtime::Pocl7, every_route),
        (Runtime::Pocl, &["source"]),
        (Runtime::Lavapipe, &["glslang"]),
    ] {
        let tables: Vec<Json> = serde_json::from_str(&run(runtime.select(&mut example()))).unwrap();
        assert_eq!(Vec::from_iter(tables.iter().map(|table| &table["route"])), routes, "{runtime:?}");
        for mut table in tables {
            let kernels: Vec<Comparison> = serde_json::from_value(table["kernels"].take()).unwrap();
            assert_eq!(kernels.len(), 6);
            assert!(kernels.iter().all(|it| it.reproducible.differing_items == 0), "{table}: {kernels:#?}");
            // Rounding to half hides nearly every difference in softmax.
            let differing = kernels.iter().filter(|it| it.driver.differing_items > 0).count();
            assert!(differing >= 5, "{table}: {kernels:#?}");
        }
    }
}

#[test]
fn no_device_is_a_failure() {
    let output = hide_runtimes(&mut example()).output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("found no device"));
}

#[test]
#[ignore = "needs both clangs, llvm-spirv and glslang; run cargo xtask test"]
fn the_modules_are_what_the_compilers_make_of_the_sources() {
    let (committed, folder) =
        (std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("spirv"), tempfile::tempdir().unwrap());
    [CLANG, CLANG_15, LLVM_SPIRV_15, GLSLANG].iter().for_each(|tool| drop(tool.path()));
    run(Command::new(committed.join("compile.sh")).arg(folder.path()));
    let modules = Vec::from_iter(folder.path().read_dir().unwrap().map(|entry| entry.unwrap()));
    assert_eq!(modules.len(), 8);
    for module in modules {
        // The header has the compiler's version.
        let [fresh, old] =
            [module.path(), committed.join(module.file_name())].map(|it| std::fs::read(it).unwrap());
        assert!(fresh[12..] == old[12..], "{:?} is stale; run spirv/compile.sh", module.file_name());
    }
}
