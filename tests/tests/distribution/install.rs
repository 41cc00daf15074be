//! The command, installed as users install it, does its job away from the checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use builtins_tests::tools::{repository, run};

const PUBLISHED: [&str; 6] =
    ["builtins-core", "builtins-macros", "builtins", "builtins-templates", "builtins-gen", "builtins-c"];

/// A build folder of its own, so that installing never replaces the command that other tests run.
fn build_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("distribution")
}

fn cargo(folder: &Path, subcommand: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(folder).arg(subcommand).arg("--target-dir").arg(build_folder());
    command.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
    command
}

fn install(folder: &Path) -> Command {
    let mut command = cargo(folder, "install");
    command.args(["--debug", "--root", "installed"]);
    command
}

/// Everything that the command holds is used: definitions, frames and back ends.
fn assert_works(folder: &Path) {
    let installed = |arguments: &str| {
        run(Command::new(folder.join("installed/bin/builtins-gen"))
            .current_dir(folder)
            .args(arguments.split(' ')))
    };
    let definition = "#[builtin] pub fn saturate<T: Float>(x: T) -> T { clamp(x, T::ZERO, T::ONE) }";
    fs::write(folder.join("defs.rs"), definition).unwrap();
    assert_eq!(installed("eval --defs defs.rs saturate float:7"), "0x3f800000 1\n");
    assert!(installed("verify --help").contains("--time-limit"));
    installed("generate --out out --defs defs.rs --only saturate,fmin");

    let mut options = builtins_gen::Options::default();
    options.only = vec!["saturate".into(), "fmin".into()];
    let library = builtins_gen::Library::standard().with_source("defs.rs", definition).unwrap();
    assert_eq!(library.generate(&options).unwrap().check(folder.join("out")).unwrap(), []);
}

/// Each way builds the whole command, so the seed draws one unless the run is full.
#[test]
#[ignore = "needs tar, git and the crate registry; run cargo xtask test"]
fn from_the_packages_or_a_git_url() {
    for (way, install) in (1..).zip([from_the_packages, from_a_git_url]) {
        if builtins_tests::is_full_run() || builtins_tests::seed() % 2 == way % 2 {
            install();
        }
    }
}

fn from_the_packages() {
    let mut package = cargo(repository(), "package");
    package.args(["--allow-dirty", "--no-verify"]);
    run(package.args(PUBLISHED.iter().flat_map(|name| ["--package", name])));

    let folder = tempfile::tempdir().unwrap();
    let (folder, sources) = (folder.path(), folder.path().join("sources"));
    fs::create_dir(&sources).unwrap();
    let mut install = install(folder);
    for name in PUBLISHED {
        let stem = format!("{name}-{}", env!("CARGO_PKG_VERSION"));
        run(Command::new("tar")
            .current_dir(&sources)
            .arg("xf")
            .arg(build_folder().join(format!("package/{stem}.crate"))));
        let unpacked = sources.join(stem);
        assert!(
            ["LICENSE-MIT", "LICENSE-APACHE", "README.md"].iter().all(|file| unpacked.join(file).is_file())
        );
        match name {
            "builtins-gen" => install.arg("--path").arg(unpacked),
            _ => install.arg("--config").arg(format!("patch.crates-io.{name}.path={unpacked:?}")),
        };
    }
    run(&mut install);
    fs::remove_dir_all(sources).unwrap();
    assert_works(folder);
}

fn from_a_git_url() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, remote) = (folder.path(), folder.path().join("remote.git"));
    // A commit of the working tree, so that changes not yet committed are tested too.
    run(Command::new("git").args(["init", "--quiet", "--bare"]).arg(&remote));
    let identity =
        ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
    for step in [&["add", "--all"][..], &["commit", "--quiet", "--message", "Snapshot"]] {
        let mut git = Command::new("git");
        run(git
            .current_dir(repository())
            .env("GIT_DIR", &remote)
            .env("GIT_WORK_TREE", ".")
            .args(identity)
            .args(step));
    }
    // Cargo takes a git source for unchanged, and would reuse what it built from an earlier commit.
    let fingerprints =
        fs::read_dir(build_folder().join("debug/.fingerprint")).into_iter().flatten().flatten();
    for ours in fingerprints.filter(|entry| entry.file_name().to_string_lossy().starts_with("builtins-")) {
        fs::remove_dir_all(ours.path()).unwrap();
    }
    run(install(folder).args(["--locked", "--git", &format!("file://{}", remote.display()), "builtins-gen"]));
    fs::remove_dir_all(remote).unwrap();
    assert_works(folder);
}
