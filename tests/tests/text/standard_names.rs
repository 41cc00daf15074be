//! What `builtins_std.h` leaves alone.

use std::collections::BTreeSet;

use builtins_gen::{Profile, Target};
use builtins_tests::tools;

use crate::opencl::{TO_LLVM, compile, compile_with, llvm, symbols};
use crate::{Generated, options, with_definitions};

const INCLUDE: &str = "#include \"builtins_std.h\"\n";

/// The names that stand for ours after the header, under these flags.
fn redirected(generated: &Generated, flags: &[&str]) -> BTreeSet<String> {
    let macros = compile(generated, INCLUDE, &[&["-E", "-dM"], flags].concat());
    let name = |line: &str| Some(line.strip_prefix("#define ")?.split_once(" bi_")?.0.to_owned());
    macros.lines().filter_map(name).collect()
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn a_macro_leaves_out_the_names_that_the_version_lacks() {
    let only = "ctz,bit_reverse,max3,fminimum,op_is_nan,fmin";
    let generated = Generated::standard(&options(Target::OpenCl, Profile::Exact, only));
    let names = |flags: &[&str]| Vec::from_iter(redirected(&generated, flags)).join(" ");
    let (strict, plain) = ("-DBUILTINS_STANDARD_ONLY", "-cl-ext=-all");
    assert_eq!(names(&["-cl-std=CL1.2"]), "amd_max3 bit_reverse ctz fmin fminimum max3 op_is_nan");
    assert_eq!(names(&["-cl-std=CL1.2", strict, "-Xclang", plain]), "fmin");
    assert_eq!(names(&["-cl-std=CL2.0", strict, "-Xclang", plain, "-cl-no-stdinc"]), "ctz fmin");
    assert_eq!(names(&["-cl-std=CL2.0", strict]), "bit_reverse ctz fmin");

    let own = format!(
        "{INCLUDE}float max3(float a, float b, float c) {{ return a + b + c; }}\nint ctz(int x) {{ return x; }}"
    );
    assert!(compile_with(tools::CLANG, &generated, &own, &["-cl-std=CL1.2", "-fsyntax-only"]).is_err());
    compile(&generated, &own, &["-cl-std=CL1.2", "-fsyntax-only", strict]);
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn a_macro_keeps_one_name() {
    let generated = Generated::standard(&options(Target::OpenCl, Profile::Exact, "rotate,ilogb,fmin"));
    let kernel =
        format!("#define BUILTINS_KEEP_rotate\n{INCLUDE}kernel void rotate(global float* x) {{ *x = 1; }}");
    assert!(llvm(&generated, &kernel).contains("spir_kernel void @rotate("));
    assert_eq!(Vec::from_iter(redirected(&generated, &["-DBUILTINS_KEEP_rotate"])), ["fmin", "ilogb"]);
    // The runtime's function goes with the runtime's macros.
    let source = format!(
        "#undef FP_ILOGB0\n#define FP_ILOGB0 -7\n#define BUILTINS_KEEP_ilogb\n{INCLUDE}kept FP_ILOGB0"
    );
    assert!(compile(&generated, &source, &["-E"]).contains("kept -7"));
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn a_users_namesake_is_redirected_only_with_all_its_overloads() {
    let library = with_definitions(
        "#[builtin] pub fn mad(a: f32, b: f32, c: f32) -> f32 { a }
         #[builtin] pub fn hypot<T: Float>(a: T, b: T) -> T { a }
         #[builtin] pub fn fmax<T: Float>(a: T, b: T) -> T { a }
         #[builtin] pub fn fmin<T: Float>(a: T, #[or_scalar] b: T) -> T { a }
         #[builtin] pub fn cbrt<T: Float>(a: T) -> (T, T) { (a, a) }
         #[builtin(load, widths(1))] pub fn erf<T: Float>(a: T) -> T { a }
         #[builtin(alias = exp)] pub fn get_bits(a: f32) -> f32 { a }",
    );
    let generated = Generated::new(&library, &options(Target::OpenCl, Profile::Exact, "user"));
    assert_eq!(Vec::from_iter(redirected(&generated, &[])), ["fmin", "get_bits", "hypot"]);
    assert_eq!(Vec::from_iter(redirected(&generated, &["-DBUILTINS_STANDARD_ONLY"])), ["fmin", "hypot"]);
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn no_function_of_clangs_header_and_no_swizzle_is_taken_by_one_overload() {
    let mut clang = tools::CLANG.command();
    clang.args([
        "-xcl",
        "--target=spir64",
        "-cl-std=CL2.0",
        "-cl-no-stdinc",
        "-include",
        "opencl-c.h",
        "-E",
        "-P",
    ]);
    let header = tools::run(clang.arg("/dev/null"));
    let declared = header.split(';').filter(|it| it.contains("overloadable")).filter_map(|declaration| {
        let before_params = declaration.rsplit_once('(')?.0.trim_end();
        before_params.rsplit(|it: char| !it.is_ascii_alphanumeric() && it != '_').next()
    });
    let is_a_vendors = |name: &&str| ["_", "amd_", "arm_", "intel_"].iter().any(|it| name.starts_with(it));
    let mut names = BTreeSet::from_iter(declared.filter(|name| !is_a_vendors(name)));
    assert!(names.len() > 500 && names.contains("get_global_id"), "{names:?}");
    names.extend([
        "lo",
        "hi",
        "even",
        "odd",
        "x",
        "wzyx",
        "rgb",
        "s0",
        "sF",
        "safe",
        "s01234567",
        "ordinary",
    ]);
    let definition = |name: &&str| format!("#[builtin(widths(1))] pub fn {name}(x: i8) -> i8 {{ x }}\n");
    let library = with_definitions(&String::from_iter(names.iter().map(definition)));
    let generated = Generated::new(&library, &options(Target::OpenCl, Profile::Exact, "user"));
    assert_eq!(Vec::from_iter(redirected(&generated, &[])), ["ordinary"]);
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn the_overloads_that_an_extension_adds_stay_the_runtimes() {
    let generated = Generated::standard(&options(Target::OpenCl, Profile::Exact, "dot"));
    let source = format!(
        "{INCLUDE}{INCLUDE}float both(char4 a, uchar4 b, float4 x) {{ return dot(a, b) + dot(b, b) + dot(x, x); }}"
    );
    let llvm = compile(&generated, &source, &[&TO_LLVM[..], &["-O1", "-cl-std=CL3.0"]].concat());
    assert_eq!(symbols(&llvm, "declare"), ["_Z3dotDv4_cDv4_h", "_Z3dotDv4_hS_"].into());
}
