//! `eval` and `list`.

use std::path::Path;

use builtins_gen::{Library, ScalarType, Value};

use crate::Outcome;

fn run(arguments: &str) -> Outcome {
    crate::run(Path::new("."), arguments)
}

#[test]
fn eval_prints_bits_then_the_value() {
    for (call, printed) in [
        ("med3 float:1 float:nan float:0x40000000", "0x3f800000 1"),
        ("fmin f32:0 f32:-0", "0x80000000 -0"),
        ("fmax half:nan half:nan", "0x7fff nan"),
        ("fmin bf16:1.5 bfloat:inf", "0x3fc0 1.5"),
        ("fabs double:-1e300", "0x7e37e43c8800759c 1e300"),
        ("fabs float:-100", "0x42c80000 100"),
        ("fabs half:6e-8", "0x0001 5.9604645e-8"),
        ("isnan half2:1,nan", "0x0000,0xffff 0,-1"),
        ("fmin f32x2:1,3 float:2", "0x3f800000,0x40000000 1,2"),
        ("abs char:-128", "0x80 128"),
        ("popcount uchar3:255", "0x08,0x08,0x08 8,8,8"),
        ("op_logical_not bool2:true,0", "0x0,0x1 false,true"),
        ("convert_uchar_sat_rte float:254.5", "0xfe 254"),
        ("amd_median3 int:3 int:1 int:2", "0x00000002 2"),
        ("frexp float2:12,-0.5", "0x3f400000,0xbf000000 0.75,-0.5\n0x00000004,0x00000000 4,0"),
        ("cross float3:1,0,0 float3:0,2,0", "0x00000000,0x00000000,0x40000000 0,0,2"),
        ("vstore_half_rtz float:0x39587fff", "0x0ac3 0.00020635128"),
        ("vload_half2 half2:1,-2", "0x3f800000,0xc0000000 1,-2"),
        ("select int:1 int:2 uint:1", "0x00000002 2"),
        ("select int2:1 int2:2 uint2:1,0x80000000", "0x00000001,0x00000002 1,2"),
    ] {
        assert_eq!(run(&format!("eval {call}")).succeeds().trim_end(), printed, "{call}");
    }
}

#[test]
fn numbers_are_read_as_in_c() {
    assert_eq!(run("eval signbit float:-nan").succeeds(), "0x00000001 1\n");
    for (text, bits) in [
        ("half:-NaN", 0xffff),
        ("float:-INFINITY", 0xff80_0000),
        ("float:inf", 0x7f80_0000),
        ("FLOAT:1", 0x3f80_0000),
        ("Float:+1.5f", 0x3fc0_0000),
        ("half:.5H", 0x3800),
        ("double:0.1f", f64::from(0.1_f32).to_bits()),
        ("double:0.1L", 0.1_f64.to_bits()),
        ("float:0x1f", 0x1f),
        ("float:0x1p3", 0x4100_0000),
        ("float:-0X1.8P-1F", 0xbf40_0000),
        ("float:0x.f", 0x3f70_0000),
        ("float:-0x0p99", 0x8000_0000),
        // Ties go to even, but not for a digit far down.
        ("float:0x1.000001p0", 0x3f80_0000),
        ("float:0x1.000003p0", 0x3f80_0002),
        ("float:0x1.0000010000000000000000000000000001p0", 0x3f80_0001),
        ("float:0x1p-150", 0),
        ("float:0x1.1p-150", 1),
        ("float:0x1p-9999", 0),
        ("float:0x1.ffffffp127", 0x7f80_0000),
        ("half:0x1.ffcp15", 0x7bff),
        ("double:0x1p-1074", 1),
        ("double:0x1.fffffffffffffp1023", f64::MAX.to_bits()),
        ("double:0x1p1024", f64::INFINITY.to_bits()),
        ("uint:7u", 7),
        ("long:-1L", u64::MAX),
        ("ulong:0xffULL", 255),
        ("char:-0x80", 0x80),
        ("uchar:0b101", 5),
        ("int:010", 10),
        ("BOOL:TRUE", 1),
    ] {
        assert_eq!(text.parse::<Value>().unwrap().lanes(), [bits], "{text}");
    }
    for text in [
        "float:--1",
        "float:0x1p",
        "float:0xp1",
        "float:-0x10",
        "float:1ff",
        "float:nanf",
        "int:1f",
        "char:-0x81",
    ] {
        assert!(text.parse::<Value>().is_err(), "{text}");
    }
}

#[test]
fn a_name_that_is_not_there_gets_its_cause_and_no_far_fetched_suggestion() {
    let folder = crate::folder_with("#[builtin] pub(crate) fn stop(x: f32) -> f32 { x }");
    for (arguments, status, message) in [
        ("generate --out out --defs defs.rs --only user", 2, "your definitions are all helpers"),
        ("list --defs defs.rs --only stop", 2, "in defs.rs, `stop` is a helper"),
        ("eval --defs defs.rs stop float:1", 1, "only a plain `pub fn`"),
        ("list --only user", 2, "the builtins of `--defs`"),
        ("eval qwv float:1", 1, "no builtin is named `qwv`"),
        ("list --only blur", 2, "is named `blur`"),
        ("eval abs matrix:1", 2, "no type is named `matrix`"),
    ] {
        let shown = crate::run(folder.path(), arguments).fails(status, message);
        assert!(!shown.contains("did you mean"), "{shown}");
    }
    run("eval FMIN float:1 float:2").fails(1, "did you mean `fmin`?");
}

#[test]
fn a_value_that_cannot_be_read_is_a_mistake_in_the_arguments() {
    for (argument, message) in [
        ("1.5", "has no type"),
        ("flaot:1", "did you mean `float`?"),
        ("float5:1", "did you mean `float"),
        ("char:128", "is not a value of `char`"),
        ("uchar:-1", "is not a value of `uchar`"),
        ("half:0x10000", "more bits than `half`"),
        ("float4:1,2", "takes 4 values, not 2"),
        ("float:", "is not a value of `float`"),
    ] {
        run(&format!("eval abs {argument}")).fails(2, message);
    }
}

#[test]
fn a_call_that_matches_nothing_lists_what_exists() {
    run("eval fmim float:1 float:2").fails(1, "did you mean `fmin`?");
    let listed = run("eval fmin int:1 int:2").fails(1, "no overload matches `fmin(int, int)`");
    assert!(listed.contains("float4 fmin(float4, float)") && listed.contains("half fmin(half, half)"));
    run("eval fmin float:1").fails(1, "float fmin(float, float)");
    run("eval convert_sat float:1").fails(1, "convert_int4_sat");
    run("eval vload int2:1").fails(1, "the name includes the width: vload16, vload2");
}

#[test]
fn the_library_folds_typed_bits() {
    let library = Library::standard();
    let lanes = Value::new(ScalarType::F16, &[0x7c00, 0x3c00, 0xfc00]).unwrap();
    let result = library.eval("isinf", &[lanes]).unwrap();
    assert_eq!((result.scalar_type(), result.lanes()), (ScalarType::I16, &[0xffff, 0, 0xffff][..]));
    assert_eq!(format!("{result:?}").parse::<Value>().unwrap(), result);
    assert!(Value::new(ScalarType::U8, &[0; 5]).is_err() && Value::new(ScalarType::Bool, &[2]).is_err());
}

#[test]
fn several_results_are_never_cut_to_one() {
    let (library, args) = (Library::standard(), ["float:7".parse().unwrap(), "float:2".parse().unwrap()]);
    let results = ["float:-1", "int:4"].map(|text| text.parse::<Value>().unwrap());
    assert_eq!(library.eval_all("remquo", &args).unwrap(), results);
    assert!(library.eval("remquo", &args).unwrap_err().to_string().contains("`remquo` has 2 results"));
}

#[test]
fn every_overload_is_found_by_its_name_and_types() {
    let library = Library::standard();
    for builtin in builtins_gen::internal::definitions(&library).builtins() {
        for overload in builtin.overloads() {
            let found = builtin.overload_for(&overload.name, &overload.params);
            assert_eq!(found.map(|found| found.to_string()), Some(overload.to_string()));
        }
    }
}

fn rows(arguments: &str) -> Vec<String> {
    run(arguments).succeeds().lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect()
}

#[test]
fn list_shows_pointers_and_on_request_promises_and_targets() {
    let rows = rows("list --long --only frexp,rsqrt,dot,vload,vstore_half_rtz --widths 1,3,8");
    for row in [
        "frexp arithmetic same-bits opencl,spirv-kernel,mlir,mesa (float8, int8) frexp(float8); float8 frexp(float8, int8 *)",
        "frexp arithmetic same-bits mlir (bfloat3, int3) frexp(bfloat3)",
        "rsqrt arithmetic reproducible mlir,c bfloat rsqrt(bfloat)",
        "rsqrt arithmetic reproducible opencl,spirv-kernel,mlir float8 rsqrt(float8)",
        "dot geometric same-formula opencl,spirv-kernel,spirv-vulkan,glsl,mlir float dot(float3, float3)",
        "vload3 memory same-bits opencl,spirv-kernel char3 vload3(size_t, const char *)",
        "vstore_half8_rtz memory same-bits opencl,spirv-kernel void vstore_half8_rtz(double8, size_t, half *)",
    ] {
        assert!(rows.iter().any(|it| it == row), "no {row:?} in {rows:#?}");
    }
}

#[test]
fn list_shows_names_families_and_signatures() {
    let rows = rows("list --only clamp,convert_int4_sat --types float,int --widths 4");
    let expected = [
        "clamp common,integer int4 clamp(int4, int4, int4)",
        "clamp common,integer int4 clamp(int4, int, int)",
        "clamp common,integer float4 clamp(float4, float4, float4)",
        "clamp common,integer float4 clamp(float4, float, float)",
        "convert_int4_sat convert int4 convert_int4_sat(int4)",
        "convert_int4_sat convert int4 convert_int4_sat(float4)",
    ];
    assert_eq!(rows, expected);
    assert!(run("list").succeeds().contains("uchar16 shuffle2(uchar2, uchar2, uchar16)"));
}
