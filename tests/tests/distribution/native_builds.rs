//! Small consumers of the CMake package and the pkg-config file, after the folder has moved.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use builtins_gen::{Library, Options, Target};
use builtins_tests::tools::{CLANG, CMAKE, PKG_CONFIG, run, try_run};

const KERNEL: &str = "#include <builtins.h>\nkernel void k(global float4 *x) { *x = bi_fmin(*x, 1.0f); }\n";

/// Prints the first word of the SPIR-V library, which it finds through the package.
const HOST: &str = r#"#include <stdio.h>
int main(void) {
    unsigned magic = 0;
    FILE *library = fopen(BUILTINS_SPIRV_DIR "/kernel64.spv", "rb");
    return !(library && fread(&magic, 4, 1, library) && printf("%08x", magic));
}
"#;

fn generate_and_move(folder: &Path) -> PathBuf {
    let mut options = Options::default();
    (options.only, options.targets) = (vec!["fmin".into()], vec![Target::OpenCl, Target::SpirvKernel]);
    Library::standard().generate(&options).unwrap().write(folder.join("first")).unwrap();
    fs::rename(folder.join("first"), folder.join("moved")).unwrap();
    fs::write(folder.join("kernel.cl"), KERNEL).unwrap();
    folder.join("moved")
}

#[test]
#[ignore = "needs cmake and clang; run cargo xtask test"]
fn cmake_finds_the_package_its_version_and_its_components() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, prefix) = (folder.path(), generate_and_move(folder.path()));
    fs::write(folder.join("host.c"), HOST).unwrap();
    let configure = |request: &str| {
        let project = format!(
            r#"cmake_minimum_required(VERSION 3.16)
            project(consumer C)
            find_package(builtins {request})
            find_package(builtins REQUIRED)
            add_executable(host host.c)
            target_link_libraries(host PRIVATE builtins::builtins)
            add_custom_target(kernel ALL "{}" -cl-std=CL2.0 -fsyntax-only "${{CMAKE_SOURCE_DIR}}/kernel.cl"
                "-I$<TARGET_PROPERTY:builtins::builtins,INTERFACE_INCLUDE_DIRECTORIES>")"#,
            CLANG.path().display()
        );
        fs::write(folder.join("CMakeLists.txt"), project).unwrap();
        try_run(CMAKE.command().current_dir(folder).args(["-B", "build"]).env("CMAKE_PREFIX_PATH", &prefix))
    };
    configure("0.1 REQUIRED COMPONENTS opencl spirv").unwrap();
    run(CMAKE.command().current_dir(folder).args(["--build", "build"]));
    assert_eq!(run(&mut Command::new(folder.join("build/host"))), "07230203");
    assert!(configure("REQUIRED COMPONENTS glsl").unwrap_err().contains("was generated without glsl"));
    assert!(configure("99 REQUIRED").unwrap_err().contains("compatible"));
}

#[test]
#[ignore = "needs pkg-config and clang; run cargo xtask test"]
fn pkg_config_gives_the_include_path_and_the_folders() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, prefix) = (folder.path(), generate_and_move(folder.path()));
    let query = |flag: &str| {
        run(PKG_CONFIG.command().env("PKG_CONFIG_PATH", prefix.join("pkgconfig")).args([flag, "builtins"]))
    };
    let mut clang = CLANG.command();
    clang.current_dir(folder).args(["-cl-std=CL2.0", "-fsyntax-only", "kernel.cl"]);
    assert!(try_run(&mut clang).is_err(), "the header is not found without the flags");
    run(clang.args(query("--cflags").split_whitespace()));
    assert!(Path::new(query("--variable=spirv_dir").trim()).join("kernel64.spv").is_file());
    assert_eq!(query("--modversion").trim(), env!("CARGO_PKG_VERSION"));
}
