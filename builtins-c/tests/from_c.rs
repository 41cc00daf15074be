//! The interface as C and C++ use it. `from_c.c` has the checks.

use std::path::Path;
use std::process::Command;

use builtins_tools::{CC, CXX, repository, run};

#[test]
#[ignore = "needs a C and a C++ compiler; run cargo xtask test"]
fn every_function_works_refuses_mistakes_and_leaks_nothing() {
    let (package, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    let this_program = std::env::current_exe().unwrap();
    let (built, program) = (this_program.parent().unwrap(), folder.path().join("from_c"));
    let strict = ["-Wall", "-Wextra", "-pedantic", "-Werror"];
    run(CXX
        .command()
        .args(strict)
        .args(["-x", "c++", "-fsyntax-only"])
        .arg(package.join("include/builtins_c.h")));
    let mut compiler = CC.command();
    compiler
        .args(strict)
        .args(["-std=c99", "-fsanitize=leak", "-pthread", "-I"])
        .arg(package.join("include"));
    compiler.arg(package.join("tests/from_c.c")).arg(built.join("libbuiltins_c.so"));
    run(compiler.arg("-o").arg(&program));

    let check = |last: &str| {
        let mut command = Command::new(&program);
        command.env("LD_LIBRARY_PATH", built).current_dir(repository().join("examples")).arg(last);
        builtins_tools::try_run(&mut command)
    };
    assert_eq!(check("tidily").unwrap(), format!("{}\n", env!("CARGO_PKG_VERSION")));
    assert!(check("leak").unwrap_err().contains("detected memory leaks"));
}
