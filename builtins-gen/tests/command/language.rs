//! What each construct of the definition language computes, at its edges.

use builtins_gen::{Library, Value};

#[track_caller]
fn assert_results(definition: &str, cases: &[(&str, &str)]) {
    let library =
        Library::standard().with_source("defs.rs", &format!("#[builtin] pub fn f{definition}")).unwrap();
    for (arguments, expected) in cases {
        let arguments: Vec<Value> = arguments.split(' ').map(|text| text.parse().unwrap()).collect();
        assert_eq!(library.eval("f", &arguments).unwrap(), expected.parse().unwrap(), "{arguments:?}");
    }
}

#[test]
fn integer_operators_are_defined_for_every_input() {
    assert_results("<T: Int>(a: T, b: T) -> T { a * b + 1 }", &[("char:127 char:2", "char:-1")]);
    let divisions =
        [("int4:7,-7,7,-2147483648 int4:2,2,0,-1", "int4:3,-3,0,-2147483648"), ("u8:255 u8:2", "u8:127")];
    assert_results("<T: Int>(a: T, b: T) -> T { a / b }", &divisions);
    assert_results(
        "<T: Int>(a: T, b: T) -> T { a % b }",
        &[("char4:7,-7,7,-128 char4:-2,2,0,-1", "char4:1,-1,7,0")],
    );
    assert_results(
        "<T: Int>(a: T, n: u32) -> T { a >> n }",
        &[("char3:-128 uint3:7,8,257", "char3:-1,-128,-64")],
    );
    assert_results("(a: i8) -> u32 { a as u32 }", &[("char:-1", "uint:0xffffffff")]);
    assert_results("(a: u8) -> i64 { -(a as i64) + (a > 1) as i64 }", &[("uchar:255", "long:-254")]);
}

#[test]
fn float_operators_round_once_in_their_own_type() {
    let sums = [
        ("half2:2048 half2:1,3", "half2:2048,2052"),
        ("bf16:256 bf16:1", "bf16:256"),
        ("half:65504 half:16", "half:inf"),
    ];
    assert_results("<T: Float>(a: T, b: T) -> T { a + b }", &sums);
    assert_results("<T: Float>(a: T) -> T { -a }", &[("float2:0,0x7f800001", "float2:-0,0xff800001")]);
    assert_results(
        "<T: Float>(a: T) -> T { a * 0.1 }",
        &[("half:1", "half:0x2e66"), ("float:1", "float:0x3dcccccd")],
    );
    assert_results("(a: f32) -> bool { a != a || a < 0.0 }", &[("float3:nan,-0,-1", "int3:-1,0,-1")]);
}

#[test]
fn a_constant_without_a_type_takes_that_of_each_use() {
    let definition =
        "<T: Float>(x: T) -> T { let two = 2.0; ldexp(x * two, convert::<i32>(two * 1f64) + T::BITS / 16) }";
    assert_results(definition, &[("half:1", "half:16"), ("double:1", "double:128")]);
}

#[test]
fn variables_follow_branches_and_loops() {
    let collatz = "(mut n: u32) -> u32 {
        if n == 0 { return u32::MAX; }
        let mut steps = 0u32;
        for _ in 0..20 {
            if n == 1 {} else if n % 2 == 0 { n /= 2; steps += 1; } else { n = 3 * n + 1; steps += 1; }
        }
        if steps == 20 { steps = 99; return steps; }
        steps
    }";
    assert_results(collatz, &[("uint4:0,1,6,27", "uint4:0xffffffff,0,8,99")]);
}

#[test]
fn a_branch_on_the_type_is_folded_before_checking() {
    let definition = "<T: Number>(x: T) -> T { if T::IS_FLOAT { floor(x) } else { x >> 1 } }";
    assert_results(definition, &[("float:2.5", "float:2"), ("int:5", "int:2")]);
}

#[test]
fn arrays_are_whole_vectors_and_indices_wrap() {
    let dot = "<T: Float, const N: usize>(a: [T; N], b: [T; N]) -> T {
        let mut sum = a[0] * b[0];
        for i in 1..N { sum += a[i] * b[i]; }
        sum
    }";
    assert_results(dot, &[("float3:1,2,3 float3:4,5,6", "float:32"), ("half:2 half:3", "half:6")]);
    let pick = "<const N: usize>(table: [i32; N], index: i8) -> i32 { table.map(|x| -x)[index] }";
    assert_results(pick, &[("int3:1,2,3 char4:0,2,4,-1", "int4:-1,-3,-2,-1")]);
}

#[test]
fn bools_are_masks_unless_no_number_gives_them_a_width() {
    let gate = "<T: Number>(x: T, open: bool) -> bool { open && x > T::ZERO }";
    assert_results(gate, &[("half:1 short:2", "int:1"), ("half2:1 ushort2:2,0x8000", "short2:0,-1")]);
    assert_results("(a: bool, b: bool) -> bool { a ^ b }", &[("bool2:1,0 bool2:1", "bool2:0,1")]);
}

#[test]
fn a_side_that_is_not_taken_only_lends_its_type() {
    let assigns = "<T: Int>(x: T) -> T {
        let r = { let mut n = x; if T::IS_SIGNED { 1 << n } else { n = n + 1; n } };
        r
    }";
    assert_results(assigns, &[("int:3", "int:8"), ("uint:3", "uint:4")]);
    for taken in
        ["200 + convert(x)", "200 + min(100, max(101, 1))", "if x > 0 { 200 + 100 } else { convert(x) }"]
    {
        let definition =
            format!("(x: i32) -> u32 {{ (if i32::IS_SIGNED {{ {taken} }} else {{ 0u8 }}) as u32 }}");
        assert_results(&definition, &[("int:100", "uint:44")]);
    }
    assert_results("(x: i32) -> u32 { min(200 + convert(x), 999) as u32 }", &[("int:100", "uint:300")]);
}

#[test]
fn code_that_never_runs_still_gives_a_variable_its_type() {
    for dead in ["if T::IS_SIGNED { r = x; }", "for _ in 2..2 { r = x; }"] {
        let definition = format!("<T: Int>(x: T) -> u32 {{ let mut r = !0; {dead} r as u32 }}");
        assert_results(&definition, &[("uchar:3", "uint:255")]);
    }
}

#[test]
fn one_part_of_a_tuple_gives_the_others_their_type() {
    let definition = "(x: f32) -> u32 { total((x, 0.5)) as u32 }
        #[builtin] fn total<T: Float>(pair: (T, T)) -> T { pair.0 + pair.1 }";
    assert_results(definition, &[("float:16777216", "uint:16777216"), ("float:1.5", "uint:2")]);
}

#[test]
fn a_nan_that_arithmetic_makes_never_promises_the_same_bits() {
    let promise = |value: &str| {
        let text = format!("#[builtin(widths(1))] pub fn f(x: u32) -> u32 {{ x | {value}.to_bits() }}");
        let mut options = builtins_gen::Options::default();
        options.only = vec!["f".into()];
        let output = Library::standard().with_source("defs.rs", &text).unwrap().generate(&options).unwrap();
        let manifest: serde_json::Value =
            serde_json::from_slice(output.file("manifest.json").unwrap()).unwrap();
        manifest["exports"][0]["promise"].as_str().unwrap().to_owned()
    };
    for made in [
        "(f32::INFINITY - f32::INFINITY)",
        "(0f32 / 0.0)",
        "(f32::NAN + 1.0)",
        "mix(f32::INFINITY, f32::INFINITY, 0.0)",
        "copysign(1.0, f32::from_bits(x) * f32::INFINITY)",
    ] {
        assert_eq!(promise(made), "same-formula", "{made}");
    }
    for known in ["f32::NAN", "(-f32::NAN)", "(f32::INFINITY + 1.0)", "(1f32 / 3.0)"] {
        assert_eq!(promise(known), "same-bits", "{known}");
    }
}
