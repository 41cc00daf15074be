//! `generate`: its options, and what it does to a folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::run;

const SMALL: &str = "generate --out out --only fmin,isnan";

pub fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(contents(&entry.path()).into_iter().map(|(path, bytes)| (name.join(path), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

fn manifest(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("out/manifest.json")).unwrap()).unwrap()
}

#[test]
fn two_runs_write_the_same_files() {
    let [first, second] = [SMALL, "generate --only isnan,fmin,fmin --out out"].map(|arguments| {
        let folder = tempdir().unwrap();
        run(folder.path(), arguments).succeeds();
        contents(&folder.path().join("out"))
    });
    assert!(first == second);
    let promised = "opencl/builtins.h opencl/builtins_std.h opencl/builtins.cl opencl/builtins_decl.h \
        spirv/kernel32.spv spirv/kernel64.spv spirv/vulkan.spv glsl/builtins.glsl mlir/builtins.mlir manifest.json";
    promised.split(' ').for_each(|path| assert!(first.contains_key(Path::new(path)), "{path}"));
}

#[test]
fn the_manifest_describes_each_export() {
    let folder = tempdir().unwrap();
    let arguments =
        "generate --out out --only fmin,mix --types f64 --widths 4 --target opencl,mlir --prefix my_";
    run(folder.path(), arguments).succeeds();
    let manifest = manifest(folder.path());
    assert_eq!((&manifest["format_version"], &manifest["prefix"]), (&json!(1), &json!("my_")));
    let exports = manifest["exports"].as_array().unwrap();
    assert_eq!(exports.len(), 4);
    assert_eq!((&exports[0]["name"], &exports[0]["promise"]), (&json!("mix"), &json!("same-formula")));
    let fmin = json!({
        "name": "fmin", "family": "math", "params": ["double4", "double"], "result": "double4", "promise": "same-bits",
        "targets": {
            "opencl": {"symbol": "_Z7my_fminDv4_dd", "requires": ["cl_khr_fp64"]},
            "mlir": {"symbol": "my_fmin_4f64_f64", "requires": []},
        },
    });
    assert_eq!(exports[3], fmin);
}

#[test]
fn check_reports_stale_missing_and_orphaned_files_and_changes_nothing() {
    let folder = tempdir().unwrap();
    let (folder, out) = (folder.path(), folder.path().join("out"));
    run(folder, &format!("{SMALL} --check")).fails(1, "missing: out/manifest.json");
    assert!(!out.exists());
    run(folder, SMALL).succeeds();
    run(folder, &format!("{SMALL} --check")).succeeds();

    fs::write(out.join("opencl/builtins.h"), "edited").unwrap();
    fs::remove_file(out.join("opencl/builtins.cl")).unwrap();
    let before = contents(&out);
    let report =
        run(folder, &format!("{SMALL} --target opencl --check")).fails(1, "stale: out/opencl/builtins.h");
    assert!(
        report.contains("missing: out/opencl/builtins.cl")
            && report.contains("orphaned: out/glsl/builtins.glsl")
    );
    assert!(contents(&out) == before);
}

#[test]
fn only_our_own_unchanged_files_are_deleted() {
    let folder = tempdir().unwrap();
    let (folder, out) = (folder.path(), folder.path().join("out"));
    run(folder, SMALL).succeeds();
    let kept = ["notes.txt", "spirv/mine.spv", "mlir/builtins.mlir"];
    kept.iter().for_each(|path| fs::write(out.join(path), "the user's").unwrap());
    // An entry that points outside, with the right fingerprint.
    fs::copy(out.join("spirv/vulkan.spv"), folder.join("outside.spv")).unwrap();
    let text = fs::read_to_string(out.join("manifest.json")).unwrap();
    fs::write(out.join("manifest.json"), text.replace("spirv/vulkan.spv", "../outside.spv")).unwrap();

    run(folder, &format!("{SMALL} --target opencl")).succeeds();
    assert!(!out.join("glsl").exists() && !out.join("spirv/kernel64.spv").exists());
    kept.iter().for_each(|path| assert_eq!(fs::read_to_string(out.join(path)).unwrap(), "the user's"));
    assert!(folder.join("outside.spv").exists());
    run(folder, &format!("{SMALL} --target opencl --check")).succeeds();
}

#[test]
fn a_users_file_in_the_way_is_replaced_only_by_force() {
    let folder = tempdir().unwrap();
    let (folder, out) = (folder.path(), folder.path().join("out"));
    for path in ["opencl/builtins.h", "spirv/vulkan.spv"].map(|path| out.join(path)) {
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, "the user's")).unwrap();
    }
    let before = contents(&out);
    let refusal = run(folder, SMALL).fails(1, "out/opencl/builtins.h, out/spirv/vulkan.spv");
    assert!(refusal.contains("--force") && contents(&out) == before);
    run(folder, &format!("{SMALL} --force")).succeeds();
    run(folder, &format!("{SMALL} --check")).succeeds();

    // A damaged manifest still vouches for the binaries, and with none, a banner does for the rest.
    let manifest = out.join("manifest.json");
    fs::write(&manifest, fs::read_to_string(&manifest).unwrap() + "=======").unwrap();
    run(folder, "generate --out out --only fmax").succeeds();
    fs::remove_file(manifest).unwrap();
    run(folder, &format!("{SMALL} --target opencl,glsl,mlir")).succeeds();
}

#[cfg(unix)]
#[test]
fn runs_into_one_folder_take_turns() {
    let folder = tempdir().unwrap();
    let outputs = [("fmin", vec![]), ("isnan", vec![builtins_gen::Target::Glsl])].map(|(name, targets)| {
        let mut options = builtins_gen::Options::default();
        (options.only, options.types, options.targets) = (vec![name.into()], vec!["float".into()], targets);
        builtins_gen::Library::standard().generate(&options).unwrap()
    });
    for round in 0..10 {
        let out = &folder.path().join(round.to_string());
        std::thread::scope(|scope| {
            for output in outputs.iter().chain(&outputs) {
                scope.spawn(move || output.write(out).unwrap());
            }
        });
        let present = contents(out);
        let has_won = |output: &builtins_gen::Output| {
            present == output.files().map(|(path, bytes)| (path.into(), bytes.to_vec())).collect()
        };
        assert!(outputs.iter().any(has_won), "{:?}", present.keys());
    }
}

#[test]
fn a_manifest_that_is_not_ours_or_is_newer_stays() {
    for (text, message) in
        [(r#"{"name": "an app"}"#, "not ours"), (r#"{"format_version": 2}"#, "format version 2")]
    {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("manifest.json"), text).unwrap();
        run(folder.path(), "generate --out . --only fmin").fails(1, message);
        assert_eq!(Vec::from_iter(contents(folder.path()).into_values()), [text.as_bytes()]);
    }
}

#[test]
fn a_manifest_saved_with_a_byte_order_mark_and_crlf_still_names_its_orphans() {
    let folder = tempdir().unwrap();
    run(folder.path(), SMALL).succeeds();
    let path = folder.path().join("out/manifest.json");
    fs::write(&path, format!("\u{feff}{}", fs::read_to_string(&path).unwrap().replace('\n', "\r\n")))
        .unwrap();
    run(folder.path(), &format!("{SMALL} --target glsl")).succeeds();
    assert!(!folder.path().join("out/opencl").exists());
}

#[test]
fn a_damaged_manifest_of_ours_is_stale_and_is_replaced() {
    let folder = tempdir().unwrap();
    run(folder.path(), SMALL).succeeds();
    let path = folder.path().join("out/manifest.json");
    fs::write(&path, fs::read_to_string(&path).unwrap() + "=======").unwrap();
    run(folder.path(), &format!("{SMALL} --check")).fails(1, "stale: out/manifest.json");
    run(folder.path(), SMALL).succeeds();
    run(folder.path(), &format!("{SMALL} --check")).succeeds();
}

#[test]
fn mistakes_in_the_arguments_get_the_nearest_valid_one() {
    let folder = tempdir().unwrap();
    for (arguments, message) in [
        ("--only fmni", "did you mean `fmin`?"),
        ("--only relationl", "did you mean `relational`?"),
        ("--types flaot", "did you mean `float`?"),
        ("--types f65", "did you mean `f64`?"),
        ("--widths 5", "did you mean `4`?"),
        ("--widths 1024", "did you mean `16`?"),
        ("--target spirv-vulcan", "spirv-vulkan"),
        ("--only fmin --types int", "no overload"),
        ("--only fmin --target glsl --widths 16", "stop at width 4"),
        ("--force --check", "cannot be used with"),
        ("--prefix 9x", "cannot start an identifier"),
        ("--prefix a*/", "cannot start an identifier"),
        ("--feature amd-trinary", "--profile native"),
        ("--feature amd-trinary --profile native --target spirv-kernel", "an extension of shaders"),
    ] {
        run(folder.path(), &format!("generate --out out {arguments}")).fails(2, message);
    }
    run(folder.path(), "generate --out -").fails(2, "`./-`");
    assert!(contents(folder.path()).is_empty());
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_or_a_pipe_is_written_through() {
    use std::os::unix::fs::FileTypeExt;

    let folder = tempdir().unwrap();
    let [target, link, pipe] = ["target", "link", "pipe"].map(|name| folder.path().join(name));
    let target_mode = |link: &Path| link.metadata().unwrap().permissions();
    fs::write(&target, "old").unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    builtins_gen::internal::replace_file(&link, b"new").unwrap();
    assert!(link.is_symlink() && fs::read(target).unwrap() == b"new");

    let usual = target_mode(&link);
    fs::remove_file(link.read_link().unwrap()).unwrap();
    builtins_gen::internal::replace_file(&link, b"dangling").unwrap();
    assert!(link.is_symlink() && fs::read(&link).unwrap() == b"dangling" && target_mode(&link) == usual);

    crate::Outcome::of(std::process::Command::new("mkfifo").arg(&pipe)).succeeds();
    let mut reader = fs::File::options().read(true).write(true).open(&pipe).unwrap();
    builtins_gen::internal::replace_file(&pipe, b"new").unwrap();
    assert!(pipe.metadata().unwrap().file_type().is_fifo());
    let mut received = [0; 3];
    std::io::Read::read_exact(&mut reader, &mut received).unwrap();
    assert_eq!(&received, b"new");
}

/// Runs that meet a failing file system, or do not get to finish.
#[cfg(target_os = "linux")]
mod interrupted {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use super::*;
    use crate::{COMMAND, Outcome};

    const LARGER: &str = "generate --out out --only fmin,isnan,med3";

    /// Lets `disturb` spoil a second run, which must leave the first run's files and no others.
    fn leaves_the_old_files(disturb: impl FnOnce(&Path)) {
        let folder = tempdir().unwrap();
        run(folder.path(), SMALL).succeeds();
        let before = contents(&folder.path().join("out"));
        disturb(folder.path());
        assert!(contents(&folder.path().join("out")) == before);
    }

    /// The limit lets the first files through whole, and stops a later one in the middle.
    fn with_small_files(folder: &Path, setup: &str) -> Outcome {
        let options = &mut builtins_gen::Options::default();
        options.only = ["fmin", "isnan", "med3"].map(String::from).to_vec();
        let output = builtins_gen::Library::standard().generate(options).unwrap();
        let blocks = (output.files().map(|(_, bytes)| bytes.len()).max().unwrap() - 1) / 512;
        let script = format!("{setup} ulimit -c 0; ulimit -f {blocks}; exec \"$0\" {LARGER}");
        Outcome::of(Command::new("sh").current_dir(folder).args(["-c", &script, COMMAND]))
    }

    #[test]
    fn a_write_that_runs_out_of_room() {
        leaves_the_old_files(|folder| {
            drop(with_small_files(folder, "trap '' XFSZ;").fails(1, "cannot write"))
        });
    }

    #[test]
    fn a_run_that_is_killed_while_writing() {
        leaves_the_old_files(|folder| assert_eq!(with_small_files(folder, "").status, None));
    }

    /// A run waits at a pipe that is in a file's place, and is killed there with some files replaced.
    #[test]
    fn the_next_run_tidies_up() {
        let folder = tempdir().unwrap();
        let (folder, out) = (folder.path(), folder.path().join("out"));
        let first = format!("{SMALL} --target opencl");
        run(folder, &first).succeeds();
        fs::write(out.join("opencl/.builtins.h.backup"), "the user's").unwrap();
        let before = contents(&out);

        let pipe = out.join("mlir/builtins.mlir");
        fs::create_dir(out.join("mlir")).unwrap();
        Outcome::of(Command::new("mkfifo").arg(&pipe)).succeeds();
        let mut killed = Command::new(COMMAND).current_dir(folder).args(LARGER.split(' ')).spawn().unwrap();
        // It reads the pipe as an empty file.
        drop(fs::File::options().write(true).open(&pipe).unwrap());
        while !out.join("glsl/builtins.glsl").exists() {
            assert_eq!(killed.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        killed.kill().and_then(|()| killed.wait()).and_then(|_| fs::remove_file(pipe)).unwrap();
        // What a kill within one replacement leaves.
        fs::copy(out.join("spirv/vulkan.spv"), out.join("spirv/.vulkan.spv.abc123")).unwrap();
        fs::write(out.join("opencl/.builtins.h.q7XfT2"), "// Gen").unwrap();

        run(folder, &format!("{first} --check")).fails(1, "orphaned: out/spirv/vulkan.spv");
        run(folder, &first).succeeds();
        assert_eq!(Vec::from_iter(contents(&out).keys()), Vec::from_iter(before.keys()));
        assert!(contents(&out) == before);
    }

    #[test]
    fn a_read_only_folder() {
        leaves_the_old_files(|folder| {
            let permit =
                |path: &str, mode| fs::set_permissions(folder.join(path), PermissionsExt::from_mode(mode));
            let copy = folder.join("builtins-gen");
            Outcome::of(Command::new("cp").arg(COMMAND).arg(&copy)).succeeds();
            let mut command = Command::new(copy);
            // Permissions do not stop root.
            if folder.metadata().unwrap().uid() == 0 {
                command.uid(65534);
            }
            for (path, mode) in [(".", 0o755), ("out", 0o777), ("out/opencl", 0o777), ("out/spirv", 0o555)] {
                permit(path, mode).unwrap();
            }
            Outcome::of(command.current_dir(folder).args(LARGER.split(' ')))
                .fails(1, "cannot write out/spirv");
            permit("out/spirv", 0o755).unwrap();
        });
    }
}

#[test]
fn only_one_builtins_h_is_on_the_include_path() {
    let flags = |targets: &str| {
        let folder = tempfile::tempdir().unwrap();
        run(folder.path(), &format!("generate --out out --only fmin --target {targets}")).succeeds();
        let file = std::fs::read_to_string(folder.path().join("out/pkgconfig/builtins.pc")).unwrap();
        file.lines().find_map(|line| line.strip_prefix("Cflags: ")).unwrap().to_owned()
    };
    assert_eq!(["opencl,c", "c"].map(flags), ["-I${prefix}/opencl", "-I${prefix}/c"]);
}
