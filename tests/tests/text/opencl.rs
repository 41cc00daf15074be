//! OpenCL C under clang, and its external definitions under real linkers.

use std::collections::BTreeSet;

use builtins_gen::internal::device::opencl::Context;
use builtins_gen::{Library, Profile, Symbols, Target};
use builtins_tests::tools::{self, Runtime, Tool};

use crate::{Generated, PROFILES, options, refusal, symbols_of, with_definitions};

const STRICT: [&str; 7] = ["-x", "cl", "-target", "spir64", "-Wall", "-Wextra", "-Werror"];
pub const TO_LLVM: [&str; 4] = ["-S", "-emit-llvm", "-o", "-"];
pub const RAW: [&str; 3] = ["-O0", "-Xclang", "-disable-llvm-passes"];

fn generated(profile: Profile, only: &str) -> Generated {
    Generated::standard(&options(Target::OpenCl, profile, only))
}

/// What a clang with every warning on prints for `source`, which may include the generated files.
pub fn compile_with(
    clang: Tool,
    generated: &Generated,
    source: &str,
    args: &[&str],
) -> Result<String, String> {
    tools::try_run(clang.command().args(STRICT).args(args).arg(generated.add("opencl/user.cl", source)))
}

#[track_caller]
pub fn compile(generated: &Generated, source: &str, args: &[&str]) -> String {
    compile_with(tools::CLANG, generated, source, args).unwrap_or_else(|failure| panic!("{failure}"))
}

/// Optimised LLVM IR.
#[track_caller]
pub fn llvm(generated: &Generated, source: &str) -> String {
    compile(generated, source, &[&TO_LLVM[..], &["-O1"]].concat())
}

/// LLVM IR as the front end leaves it.
#[track_caller]
fn raw_llvm(generated: &Generated, source: &str) -> String {
    compile(generated, source, &[&TO_LLVM[..], &RAW].concat())
}

/// The names in the lines of `llvm` that start with `keyword`.
pub fn symbols<'a>(llvm: &'a str, keyword: &str) -> BTreeSet<&'a str> {
    let lines = llvm.lines().filter(|line| line.starts_with(keyword));
    lines.filter_map(|line| line.split_once('@')?.1.split('(').next()).collect()
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn no_version_has_a_warning() {
    for profile in PROFILES {
        let (usual, rest) = (generated(profile, ""), generated(profile, "convert,shuffle"));
        // Pasted rather than included, since clang keeps quiet about a system header.
        let header = |generated: &Generated| generated.text("opencl/builtins.h").to_owned();
        let external = "#include \"builtins_decl.h\"\n#include \"builtins.cl\"\n";
        for version in ["-cl-std=CL1.2", "-cl-std=CL2.0", "-cl-std=CL3.0"] {
            compile(&usual, &(header(&usual) + "#include \"builtins_std.h\"\n"), &[version, "-fsyntax-only"]);
            compile(&usual, external, &[version, "-fsyntax-only", "-Wmissing-prototypes"]);
        }
        compile(&rest, &header(&rest), &["-cl-std=CL1.2", "-fsyntax-only"]);
        compile(&rest, "#include \"builtins_std.h\"\n", &["-cl-std=CL3.0", "-fsyntax-only"]);
        compile_with(tools::CLANG_15, &usual, &header(&usual), &["-cl-std=CL1.2", "-fsyntax-only"]).unwrap();
    }
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn the_barriers_compile_without_a_warning_for_old_and_new_processors() {
    let generated = generated(Profile::Exact, "fdim");
    let source = generated.text("opencl/builtins.cl");
    let half = ["-Xclang", "-cl-ext=+cl_khr_fp16", "-Wno-psabi", "-O1", "-S", "-o", "-"];
    let machines: [&[&str]; 4] = [
        &["--target=amdgcn-amd-amdhsa", "-mcpu=gfx700", "-nogpulib"],
        &["--target=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib"],
        &["--target=nvptx64-nvidia-cuda", "-march=sm_35", "-nogpulib"],
        &["--target=x86_64-linux-gnu"],
    ];
    for (clang, machine) in
        [tools::CLANG, tools::CLANG_15].into_iter().flat_map(|it| machines.map(|to| (it, to)))
    {
        let flags = [machine, &half].concat();
        compile_with(clang, &generated, source, &flags).unwrap_or_else(|failure| panic!("{failure}"));
    }
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn symbols_are_clangs_and_exact_bodies_call_nothing() {
    for (spelling, only) in
        [(Symbols::Mangled, "everything"), (Symbols::Flat, "relational,logical,frexp,vload_half,vstore3")]
    {
        let mut options = options(Target::OpenCl, Profile::Exact, only);
        options.symbols = spelling;
        let generated = Generated::standard(&options);
        let source = "#include \"builtins_decl.h\"\n#include \"builtins.cl\"\n";
        let llvm = compile(&generated, source, &[&TO_LLVM[..], &RAW, &["-cl-std=CL2.0"]].concat());
        let exports = generated.exports();
        let listed = exports.iter().flat_map(|row| symbols_of(row, "forms"));
        assert_eq!(symbols(&llvm, "define weak"), listed.collect());
        assert_eq!(symbols(&llvm, "declare"), BTreeSet::new());
        let exported = llvm.lines().filter(|line| line.starts_with("define weak"));
        let groups =
            BTreeSet::from_iter(exported.map(|line| line.split(' ').find(|word| word.starts_with('#'))));
        for start in groups.into_iter().map(|group| format!("attributes {} ", group.unwrap())) {
            assert!(llvm.lines().any(|line| line.starts_with(&start) && line.contains("alwaysinline")));
        }
    }
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn a_device_without_half_or_double_gets_every_other_overload() {
    let generated = generated(Profile::Exact, "common,math,relational");
    let without = "-cl-ext=-cl_khr_fp16,-cl_khr_fp64,-__opencl_c_fp64";
    let args =
        [&TO_LLVM[..], &["-cl-std=CL3.0", "-Xclang", without, "-Xclang", "-disable-llvm-passes"]].concat();
    let llvm = compile(&generated, "#include \"builtins.cl\"\n", &args);
    let exports = generated.exports();
    let is_optional = |row: &&serde_json::Value| {
        let types = format!("{} {}", row["params"], row["result"]);
        types.contains("half") || types.contains("double")
    };
    let rest = exports.iter().filter(|row| !is_optional(row));
    let rest = rest.map(|row| row["targets"]["opencl"]["symbol"].as_str().unwrap());
    assert_eq!(symbols(&llvm, "define"), rest.collect());
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn a_family_header_brings_that_family_and_mixes_with_the_others() {
    let generated = generated(Profile::Exact, "min,popcount,sign,isnan");
    let calls = ["bi_min(1, 2)", "bi_popcount(1)", "bi_sign(1.0f)", "bi_isnan(1.0f)"];
    let available = |headers: &[&str]| {
        let includes: String =
            headers.iter().map(|name| format!("#include \"builtins{name}.h\"\n")).collect();
        calls.map(|call| {
            let source = format!("{includes}kernel void k(global float* out) {{ *out = {call}; }}");
            let failure = compile_with(tools::CLANG, &generated, &source, &["-fsyntax-only"]).err();
            failure
                .inspect(|failure| assert!(failure.contains("undeclared identifier"), "{failure}"))
                .is_none()
        })
    };
    assert_eq!(available(&["_integer"]), [true, true, false, false]);
    assert_eq!(available(&["_common", "_common"]), [true, false, true, false]);
    assert_eq!(available(&["_common", "_integer"]), [true, true, true, false]);
    assert_eq!(available(&["_integer", "", "_relational", "_std", ""]), [true; 4]);
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn standard_names_aliases_and_macros_are_ours() {
    let source = "#include \"builtins_std.h\"
        kernel void k(global int* out) {
          out[0] = amd_min3(5, 3, 4) + amd_max3(10, 30, 20) + amd_median3(100, 900, 200);
          out[1] = as_int(fmin(0.0f, -0.0f)) == INT_MIN ? 4242 : 0;
          out[2] = ilogb(0.0f) == FP_ILOGB0 && ilogb(as_float(0x7fc00000)) == FP_ILOGBNAN ? 777 : 0;
        }";
    let other_macros = "#undef FP_ILOGB0\n#undef FP_ILOGBNAN\n#define FP_ILOGB0 -7\n#define FP_ILOGBNAN 7\n";
    let llvm = llvm(&generated(Profile::Exact, "trinary,fmin,ilogb"), &format!("{other_macros}{source}"));
    for stored in [233, 4242, 777] {
        assert!(llvm.contains(&format!("store i32 {stored},")), "{stored} in {llvm}");
    }
    // The runtime's own ilogb goes with the runtime's own macros.
    assert!(!generated(Profile::Native, "ilogb").text("opencl/builtins_std.h").contains("FP_ILOGB"));
}

#[test]
fn a_name_with_overloads_left_out_is_not_redirected() {
    let mut options = options(Target::OpenCl, Profile::Exact, "clamp,med3,fmin,convert_int4");
    options.types = ["half", "float", "double", "int"].map(str::to_owned).into();
    let generated = Generated::standard(&options);
    let header = generated.text("opencl/builtins_std.h");
    let with = |start: &str| Vec::from_iter(header.lines().filter_map(|line| line.strip_prefix(start)));
    assert_eq!(with("#define "), ["fmin bi_fmin"]);
    assert_eq!(BTreeSet::from_iter(with("//   ")), ["amd_median3", "clamp", "convert_int4", "med3"].into());

    options.types.clear();
    assert!(Generated::standard(&options).text("opencl/builtins_std.h").contains("#define convert_int4 bi_"));
    options.widths = vec![1, 4];
    assert!(!Generated::standard(&options).text("opencl/builtins_std.h").contains("#define fmin"));
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn contraction_is_off_in_our_functions_and_nowhere_else() {
    let generated = generated(Profile::Exact, "mix");
    let kernel =
        |value: &str| format!("#include \"builtins.h\"\nkernel void k(global float* p) {{ *p = {value}; }}");
    assert!(!llvm(&generated, &kernel("bi_mix(p[0], p[1], p[2])")).contains("fmuladd"));
    assert!(llvm(&generated, &kernel("p[0] * p[1] + p[2]")).contains("fmuladd"));
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn integer_arithmetic_cannot_overflow() {
    let library = with_definitions("#[builtin] pub fn f<T: Int>(a: T, b: T) -> T { (a * b + a - b) << b }");
    let mut options = options(Target::OpenCl, Profile::Exact, "f");
    options.types = ["int", "long", "uint", "ulong"].map(str::to_owned).into();
    assert!(!raw_llvm(&Generated::new(&library, &options), "#include \"builtins.cl\"").contains(" nsw "));
    // C promotes these to `int`, which holds their sums but not their products.
    options.types = vec!["ushort".to_owned()];
    let llvm = raw_llvm(&Generated::new(&library, &options), "#include \"builtins.cl\"");
    assert!(llvm.contains(" mul i32 ") && !llvm.contains("mul nsw"));
}

#[test]
#[ignore = "needs OpenCL runtimes; run cargo xtask test"]
fn flat_weak_definitions_link_and_run() {
    for runtime in [Runtime::Pocl, Runtime::Pocl7, Runtime::Intel, Runtime::Oclgrind] {
        runtime.enter(|| {
            let mut options = options(Target::OpenCl, Profile::Exact, "isnan,isfinite");
            (options.prefix, options.symbols) = ("__".to_owned(), Symbols::Flat);
            let generated = Generated::standard(&options);
            let kernel = generated.text("opencl/builtins_decl.h").to_owned()
                + "kernel void k(global int* out) {
                     vstore4(__isnan_4f32((float4)(1.0f, NAN, INFINITY, -NAN)), 0, out);
                     long16 finite = __isfinite_16f64((double16)((double8)(1.0), (double8)(INFINITY)));
                     vstore4(convert_int4(finite.s6789), 1, out);
                   }";
            let context = Context::first().unwrap();
            let program =
                context.compile_and_link(&[&kernel, generated.text("opencl/builtins.cl")], "").unwrap();
            let mut out = [7; 32];
            program.run("k", 1, &mut [&mut out]).unwrap();
            assert_eq!(out[..], [0, -1, 0, -1, -1, -1, 0, 0].map(i32::to_ne_bytes).concat());
        });
    }
}

#[test]
fn an_empty_prefix_is_refused_where_it_cannot_work() {
    let library = Library::standard();
    let mut options = options(Target::OpenCl, Profile::Exact, "fmin");
    options.prefix.clear();
    assert!(refusal(&library, &options).contains("`opencl` needs a prefix"));
    options.targets = vec![Target::Glsl];
    assert!(refusal(&library, &options).contains("`glsl` needs a prefix"));
    options.targets = vec![Target::Mlir];
    assert!(Generated::standard(&options).text("mlir/builtins.mlir").contains("func.func @fmin_f32_f32("));
}
