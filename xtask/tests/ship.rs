//! What `dist` and `pack` make, used where there is no Rust.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use builtins_tools::{CC, CMAKE, CTEST, MAKE, PKG_CONFIG, Runtime, VALGRIND, repository, run};
use serde_json::Value as Json;

/// Runs the task on what the tests have built. It writes into `folder/out`.
fn ship(task: &str, folder: &Path) -> PathBuf {
    let xtask = Path::new(env!("CARGO_BIN_EXE_xtask"));
    let built = xtask.parent().unwrap();
    run(Command::new(xtask).current_dir(folder).args([task, "--out", "out", "--built"]).arg(built));
    folder.join("out")
}

/// A machine that has the system's programs, and a `cargo` and a `rustc` that fail.
struct NoRust(tempfile::TempDir);

impl NoRust {
    fn new() -> NoRust {
        let folder = tempfile::tempdir().unwrap();
        for name in ["cargo", "rustc"] {
            std::os::unix::fs::symlink("/bin/false", folder.path().join(name)).unwrap();
        }
        NoRust(folder)
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let (mut command, home) = (Command::new(program.as_ref()), self.0.path());
        command.current_dir(home).env_clear().env("HOME", home);
        command.env("PATH", format!("{}:/usr/bin:/bin", home.display()));
        command
    }
}

#[test]
#[ignore = "needs cmake, pkg-config, a C compiler and valgrind; run cargo xtask test"]
fn the_archive_works_from_an_empty_folder() {
    let (machine, elsewhere) = (NoRust::new(), tempfile::tempdir().unwrap());
    let archive = ship("dist", elsewhere.path()).read_dir().unwrap().next().unwrap().unwrap().path();
    let root = machine.0.path().join("any where");
    fs::create_dir(&root).unwrap();
    run(machine.command("tar").arg("xf").arg(archive).args(["--strip-components=1", "-C"]).arg(&root));
    drop(elsewhere);

    let evaluated = run(machine.command(root.join("bin/builtins-gen")).args(["eval", "exp2", "float:3"]));
    assert_eq!(evaluated, "0x41000000 8\n");

    let example = repository().join("examples/c-api");
    MAKE.path();
    run(machine.command(CMAKE.path()).args(["-B", "build"]).arg(&example).env("CMAKE_PREFIX_PATH", &root));
    run(machine.command(CMAKE.path()).args(["--build", "build"]));
    assert!(
        run(machine.command(CTEST.path()).args(["--test-dir", "build"])).contains("0 tests failed out of 2")
    );

    // A shell splits what pkg-config prints, so the folder moves to a name with no space.
    let moved = machine.0.path().join("moved");
    fs::rename(root, &moved).unwrap();
    let mut query = machine.command(PKG_CONFIG.path());
    query.env("PKG_CONFIG_PATH", moved.join("lib/pkgconfig")).args(["--cflags", "--libs", "builtins_c"]);
    run(machine.command(CC.path()).arg(example.join("main.c")).args(run(&mut query).split_whitespace()));
    let mut checked = machine.command(VALGRIND.path());
    checked.args(["--leak-check=full", "--error-exitcode=1", "./a.out"]).arg(example.join("kernel.spv"));
    let printed = run(checked.arg("linked.spv").env("LD_LIBRARY_PATH", moved.join("lib")));
    assert!(fs::read_to_string(example.join("README.md")).unwrap().contains(&printed), "{printed}");

    let program = "#include <builtins.h>\nint main(void) { return bi_cbrt_f32(27) != 3; }\n";
    fs::write(machine.0.path().join("header.c"), program).unwrap();
    run(machine.command(CC.path()).args(["header.c", "-I", "moved/share/builtins/generated/c"]));
    run(&mut machine.command(machine.0.path().join("a.out")));
}

#[test]
#[ignore = "needs lavapipe; run cargo xtask test"]
fn the_pack_writes_a_report_whether_or_not_all_goes_well() {
    let machine = NoRust::new();
    let script = ship("pack", machine.0.path()).join("report.sh");
    let report = |command: &mut Command| {
        let passed =
            command.args(["--only", "fmin,mix", "--widths", "1"]).env("ITEMS", "64").output().unwrap();
        let report = fs::read(machine.0.path().join("report.json")).unwrap();
        (passed.status.success(), serde_json::from_slice::<Json>(&report).unwrap())
    };
    let (passed, json) = report(Runtime::Lavapipe.select(&mut machine.command(&script)));
    assert!(passed && json["verify"]["passed"] == true, "{json:#}");
    assert_eq!(json["verify"]["only"], serde_json::json!(["fmin", "mix"]));
    let last = &json["kernels"][0]["kernels"][5];
    assert!(
        last["reproducible"]["differing_items"] == 0 && last["driver"]["seconds"].as_f64() > Some(0.0),
        "{last}"
    );

    let (passed, json) = report(builtins_tools::hide_runtimes(&mut machine.command(&script)));
    assert!(!passed && json["verify"]["passed"] == false, "{json:#}");
}
