//! `builtins-gen verify`, as a user runs it.

use std::process::Command;

use builtins_tools::{Mock, Runtime, hide_runtimes};
use serde_json::{Value as Json, json};

use crate::{COMMAND, Outcome, folder_with};

/// The exit status, and all that was printed with each run of spaces as one.
fn verify(runtime: Option<Runtime>, arguments: &str, definitions: &str) -> (i32, String) {
    verify_with(runtime, None, arguments, definitions)
}

fn mocked(runtime: Runtime, mock: Mock, arguments: &str) -> (i32, String) {
    verify_with(Some(runtime), Some(mock), arguments, "")
}

fn verify_with(
    runtime: Option<Runtime>,
    mock: Option<Mock>,
    arguments: &str,
    definitions: &str,
) -> (i32, String) {
    let (folder, mut command) = (folder_with(definitions), Command::new(COMMAND));
    command.arg("verify").args(arguments.split_whitespace()).current_dir(&folder);
    match runtime {
        Some(runtime) => runtime.select(&mut command),
        None => hide_runtimes(&mut command),
    };
    command.envs(mock.into_iter().flat_map(|mock| mock.build(folder.path())));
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
    assert_says(verify(None, "--time-limit 0", ""), 2, &["invalid value '0'"]);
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

#[test]
#[ignore = "needs Intel's runtime, PoCL and lavapipe; run cargo xtask test"]
fn pointers_go_through_every_address_space_that_the_device_has() {
    let cases = |runtime, arguments: &str| {
        let (status, printed) = verify(Some(runtime), arguments, "");
        assert_eq!(status, 0, "{printed}");
        printed.rsplit(' ').nth(1).unwrap().parse::<usize>().unwrap()
    };
    let frexp = "--only frexp --types float --widths 2";
    assert_eq!(cases(Runtime::Intel, frexp), 2 * 3 * cases(Runtime::Lavapipe, frexp));
    // This runtime has no half, and needs none.
    let printed = verify(Some(Runtime::Pocl), "--only vload_half,vstorea_half_rtz --widths 3", "");
    assert_says(printed, 0, &["memory 3 0 0 0 "]);
    assert_says(verify(Some(Runtime::Lavapipe), "--only memory", ""), 1, &["nothing was verified"]);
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

const TRINARY: &str = "--only trinary --types char,uchar --widths 3";

#[test]
#[ignore = "needs Oclgrind and a C compiler; run cargo xtask test"]
fn a_crash_fails_the_overloads_that_cause_it() {
    let printed = mocked(Runtime::Oclgrind, Mock::OpenCl("crash_in_build", "bi_med3("), TRINARY);
    let named = "failed: char3 med3(char3, char3, char3); uchar3 med3(uchar3, uchar3, uchar3)\n";
    assert_says(printed, 1, &["trinary 4 0 2 0 ", named, "building: the driver crashed (signal: 11"]);
}

#[test]
#[ignore = "needs Oclgrind, lavapipe and a C compiler; run cargo xtask test"]
fn a_hang_ends_at_the_time_limit() {
    let late = "running: the driver did not finish within the time limit of 5 s";
    let arguments = "--only trinary --types char --widths 3 --time-limit 5";
    let printed = mocked(Runtime::Oclgrind, Mock::OpenCl("hang_in_run", "bi_med3("), arguments);
    assert_says(printed, 1, &["trinary 2 0 1 0 ", "failed: char3 med3(char3, char3, char3)\n", late]);
    let printed = mocked(Runtime::Lavapipe, Mock::Vulkan("hang_in_run"), arguments);
    assert_says(printed, 0, &["trinary 3 0 0 0 ", "note: the batch from `char3 m", late]);
}

#[test]
#[ignore = "needs Oclgrind, lavapipe and a C compiler; run cargo xtask test"]
fn a_lost_device_is_one_error() {
    for (runtime, mock, cause) in [
        (Runtime::Oclgrind, Mock::OpenCl("lose_device", "bi_med3("), "CL_OUT_OF_RESOURCES"),
        (Runtime::Lavapipe, Mock::Vulkan("lose_device"), "ERROR_DEVICE_LOST"),
    ] {
        let (status, printed) = mocked(runtime, mock, TRINARY);
        assert!(printed.matches("error:").count() == 1 && !printed.contains("wrong"), "{printed}");
        assert_says((status, printed), 1, &["the device is lost", cause]);
    }
}

#[test]
#[ignore = "needs PoCL and a C compiler; run cargo xtask test"]
fn a_platform_that_fails_hides_no_other() {
    let printed = mocked(Runtime::Pocl, Mock::BrokenPlatform, "--only isnan --types float --widths 1");
    let failure = "cannot list devices: OpenCL: Broken: clGetDeviceIDs failed: CL_OUT_OF_HOST_MEMORY";
    assert_says(printed, 1, &[failure, "OpenCL: Portable", "relational 1 0 0 0 "]);
}

#[test]
#[ignore = "needs lavapipe and a C compiler; run cargo xtask test"]
fn a_portability_driver_is_found() {
    let printed = mocked(Runtime::Lavapipe, Mock::Vulkan("portability"), "--only isnan --widths 1");
    assert_says(printed, 0, &["Verified 3 "]);
}

const ZERO_TIMES: &str = "#[builtin] pub fn zero_times(x: f32) -> f32 { 0.0 * x }";

#[test]
#[ignore = "needs lavapipe and a C compiler; run cargo xtask test"]
fn a_shader_declares_the_modes_that_its_device_has_and_is_held_to_them() {
    let arguments = "--driver-builtins --only op_is_nan --widths 1";
    assert_says(mocked(Runtime::Lavapipe, Mock::Vulkan("demand_modes"), arguments), 0, &["logical 3 0 0 0 "]);
    // This version of lavapipe offers `SignedZeroInfNanPreserve`, and still folds the product.
    let printed = verify(Some(Runtime::Lavapipe), "--defs defs.rs --only user --widths 1", ZERO_TIMES);
    assert_says(printed, 1, &["float:0x80000000 gives float:0x00000000, not float:0x80000000"]);
}

#[test]
#[ignore = "needs Intel's runtime, lavapipe and a C compiler; run cargo xtask test"]
fn ieee_runs_for_the_types_that_it_holds_for() {
    let arguments = "--feature ieee --only floor,clz --types float,int --widths 1";
    let printed = mocked(Runtime::Intel, Mock::OpenCl("flush", ""), arguments);
    let reason =
        "of floor: `ieee` does not hold, since the device's float is not IEEE 754's: the sum of float:";
    assert_says(printed, 0, &["math 0 0 0 1 ", reason, "Verified 1 "]);
    let printed = mocked(Runtime::Intel, Mock::OpenCl("poor_half", ""), arguments);
    let note = "half passed the test for `ieee`, but without CL_FP_DENORM and CL_FP_ROUND_TO_NEAREST the";
    assert_says(printed, 0, &[note, "Verified 2 "]);
    let note = "float passed the test for `ieee`, but without DenormPreserve the";
    assert_says(verify(Some(Runtime::Lavapipe), arguments, ""), 0, &[note, "Verified 2 "]);
}

#[test]
#[ignore = "needs PoCL; run cargo xtask test"]
fn the_json_report_has_an_example_of_each_difference_in_bits_and_in_decimal() {
    let mut command = Command::new(COMMAND);
    command.args("verify --json --driver-builtins --only fmin,isnan --widths 1".split(' '));
    let report: Json =
        serde_json::from_str(&Outcome::of(Runtime::Pocl.select(&mut command)).succeeds()).unwrap();
    let device = &report["devices"][0];
    assert_eq!((&report["passed"], &report["subject"]), (&json!(true), &json!("driver")));
    assert_eq!(["identical", "allowed", "wrong", "skipped"].map(|key| &device["totals"][key]), [2, 2, 0, 2]);

    let findings = device["overloads"].as_array().unwrap();
    let of = |name: &str| {
        findings.iter().find(|it| it["overload"] == name).unwrap_or_else(|| panic!("{report:#}"))
    };
    assert_eq!(of("half fmin(half, half)")["reason"], "the device lacks cl_khr_fp16");
    let example = &of("float fmin(float, float)")["allowed_example"];
    assert_eq!(example["expected"], json!({ "type": "float", "bits": "0x80000000", "decimal": "-0" }));
    assert_eq!(
        (&example["actual"]["decimal"], example["arguments"].as_array().unwrap().len()),
        (&json!("0"), 2)
    );
    assert!(of("double fmin(double, double)")["allowed_example"].is_object());
}

#[test]
fn a_failure_is_in_the_json_report_too() {
    let outcome = Outcome::of(hide_runtimes(Command::new(COMMAND).args(["verify", "--json"])));
    let report: Json = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!((outcome.status, &report["passed"], &report["devices"]), (Some(1), &json!(false), &json!([])));
    assert!(report["errors"][0].as_str().unwrap().starts_with("found no OpenCL or Vulkan device"));
}
