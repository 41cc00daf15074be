//! `builtins-gen verify`, as a user runs it.

use std::process::Command;

use builtins_tools::{Runtime, hide_runtimes};

use crate::{COMMAND, Outcome, folder_with};

/// The exit status, and all that was printed with each run of spaces as one.
fn verify(runtime: Option<Runtime>, arguments: &str, definitions: &str) -> (i32, String) {
    let (folder, mut command) = (folder_with(definitions), Command::new(COMMAND));
    command.arg("verify").args(arguments.split_whitespace()).current_dir(&folder);
    match runtime {
        Some(runtime) => runtime.select(&mut command),
        None => hide_runtimes(&mut command),
    };
    let Outcome { status, stdout, stderr } = Outcome::of(&mut command);
    let words = Vec::from_iter(stdout.split(' ').chain(stderr.split(' ')).filter(|word| !word.is_empty()));
    (status.unwrap_or_else(|| panic!("it crashed: {stderr}")), words.join(" "))
}

#[track_caller]
fn assert_says((status, printed): (i32, String), wanted_status: i32, phrases: &[&str]) {
    assert_eq!(status, wanted_status, "{printed}");
    assert_eq!(printed.contains("Verified"), status == 0, "{printed}");
    for phrase in phrases {
        assert!(printed.contains(phrase), "no {phrase:?} in:\n{printed}");
    }
}

#[test]
fn with_no_device_it_fails_and_says_how_to_get_one() {
    assert_says(
        verify(None, "", ""),
        1,
        &["found no OpenCL or Vulkan device", "apt install pocl-opencl-icd"],
    );
}

#[test]
fn a_mistake_in_the_arguments_comes_before_any_device() {
    assert_says(verify(None, "--only fmim", ""), 2, &["did you mean `fmin`"]);
    assert_says(verify(None, "--driver-builtins --profile native", ""), 2, &["cannot be used with"]);
}

#[test]
#[ignore = "needs PoCL and lavapipe; run cargo xtask test"]
fn it_prints_a_table_and_what_it_skipped() {
    let skipped = "skipped: 17 overloads of fmin, isnan: the device lacks cl_khr_fp16";
    let printed = verify(Some(Runtime::Pocl), "--only fmin,isnan", "");
    assert_says(
        printed,
        0,
        &["OpenCL: Portable", "math 22 0 0 11 ", "relational 12 0 0 6 ", skipped, "Verified 34 "],
    );
    let printed = verify(Some(Runtime::Lavapipe), "--only fmin,isnan", "");
    assert_says(printed, 0, &["Vulkan: llvmpipe", "math 21 0 0 0 ", "relational 12 0 0 0 ", "Verified 33 "]);
}

#[test]
#[ignore = "needs PoCL and lavapipe; run cargo xtask test"]
fn running_nothing_is_no_success() {
    assert_says(verify(Some(Runtime::Pocl), "--only fmin --types half", ""), 1, &["nothing was verified"]);
    let printed = verify(Some(Runtime::Lavapipe), "--only med3 --profile native --feature amd-trinary", "");
    assert_says(printed, 1, &["lacks VK_AMD_shader_trinary_minmax", "nothing was verified"]);
    assert_says(
        verify(Some(Runtime::Pocl), "--device radeon", ""),
        1,
        &["no device has \"radeon\"", "OpenCL: Portable"],
    );
}

const MISDECLARED: &str = r#"
#[builtin]
#[native(opencl = "ceil", glsl_std = "Ceil")]
pub fn lower(x: f32) -> f32 { floor(x) }
"#;

#[test]
#[ignore = "needs PoCL and lavapipe; run cargo xtask test"]
fn a_wrong_result_fails_with_its_input_in_bits() {
    for runtime in [Runtime::Pocl, Runtime::Lavapipe] {
        let run = |profile| {
            verify(
                Some(runtime),
                &format!("--defs defs.rs --only user --widths 1 --profile {profile}"),
                MISDECLARED,
            )
        };
        assert_says(run("exact"), 0, &["user 1 0 0 0 "]);
        let phrases = [
            "user 0 0 1 0 ",
            "wrong: float lower(float)",
            " gives float:0x",
            ", not float:0x",
            "1 of 1 overload ",
        ];
        assert_says(run("native"), 1, &phrases);
    }
}

const CALLERS: &str = "
#[builtin]
pub fn inherits(x: u32, y: u32) -> u32 { mul24(x, y) + 1 }
#[builtin]
pub fn guards(x: u32, y: u32) -> u32 { if (x | y) < 4096 { mul24(x, y) } else { 0 } }
";

#[test]
#[ignore = "needs PoCL; run cargo xtask test"]
fn a_users_builtin_inherits_deviations() {
    let printed =
        verify(Some(Runtime::Pocl), "--defs defs.rs --only user --widths 4 --profile native", CALLERS);
    assert_says(printed, 0, &["user 1 1 0 0 "]);
}

#[test]
#[ignore = "needs Oclgrind, PoCL and lavapipe; run cargo xtask test"]
fn a_drivers_faults_are_told_from_its_choices() {
    let printed =
        verify(Some(Runtime::Oclgrind), "--driver-builtins --only isnormal --types float --widths 1", "");
    let denormal = "float:0x00000001 gives int:0x00000001, not int:0x00000000";
    assert_says(printed, 1, &["forbidden: int isnormal(float)", denormal]);

    let printed = verify(
        Some(Runtime::Pocl),
        "--driver-builtins --only fmin,fminimum,med3 --types float --widths 1",
        "",
    );
    let absent = "skipped: 2 overloads of fminimum, med3: the driver has no function of this name";
    assert_says(printed, 0, &["left open: float fmin(float, float)", absent]);

    let printed = verify(
        Some(Runtime::Lavapipe),
        "--driver-builtins --only fmax,nextafter --types float --widths 1",
        "",
    );
    assert_says(
        printed,
        0,
        &["left open: float fmax(float, float)", "of nextafter: Vulkan has no such instruction"],
    );
}
