//! Which of a shader's functions are stubs. `producers` runs the replaced ones.

use builtins_gen::{LinkOptions, Target};

use crate::support::*;

fn shader(functions: &str, statements: &str) -> Vec<u8> {
    let buffer = "layout(binding = 0) buffer Data { float f; int i; uint u; };";
    compile_shader(&format!("#version 450\n{buffer}\n{functions}\nvoid main() {{ {statements} }}"), &[])
}

#[test]
#[ignore = "needs glslang and spirv-val; run cargo xtask test"]
fn only_a_function_with_the_prefix_is_a_stub() {
    let module = shader(
        "uint rotate(uint x, uint by) { return x; }  float bi_own(float x) { return x; }",
        "u = rotate(u, 1u); f = bi_own(f);",
    );
    let mut options = LinkOptions::default();
    let linked = link(&module, &options);
    assert!(linked.bytes == module && linked.unresolved.is_empty());
    options.prefix.clear();
    let linked = link(&module, &options);
    assert_eq!(supplied(&linked), ["uint rotate(uint, uint)"]);
    validate(&linked.bytes, "vulkan1.0");
}

#[test]
#[ignore = "needs glslang and spirv-val; run cargo xtask test"]
fn types_choose_the_overload_and_a_stub_with_none_is_reported() {
    let module = shader(
        "int bi_max(int x, int y) { return x; }  uint bi_max(uint x, uint y) { return x; }
         int bi_abs(int x) { return x; }  int bi_convert_int_sat_rtn(float x) { return 0; }
         float bi_fmin_f32_f32(float x, float y) { return x; }
         bool bi_isnan(float x) { return false; }  int bi_fmax(int x, int y) { return x; }
         mat2 bi_fabs(mat2 x) { return x; }",
        "i = bi_max(i, 1) + bi_abs(i) + bi_convert_int_sat_rtn(f) + bi_fmax(i, i); u = bi_max(u, 1u);
         f = bi_isnan(f) ? bi_fabs(mat2(f))[0].x : bi_fmin_f32_f32(f, f);",
    );
    let linked = link(&module, &LinkOptions::default());
    validate(&linked.bytes, "vulkan1.0");
    let expected = [
        "int max(int, int)",
        "uint max(uint, uint)",
        "uint abs(int)",
        "int convert_int_sat_rtn(float)",
        "float fmin(float, float)",
    ];
    assert_eq!(supplied(&linked), expected);
    let expected = [
        "its result is not that of `int isnan(float)`",
        "no overload of `fmax` takes (int, int)",
        "it has a type that no builtin has",
    ];
    assert_eq!(Vec::from_iter(linked.unresolved.iter().map(|it| &it.reason)), expected);
}

#[test]
#[ignore = "needs glslang and spirv-val; run cargo xtask test"]
fn the_functions_of_builtins_glsl_serve_as_stubs() {
    let mut options = options(builtins_gen::Profile::Native, "fmin,isnan,select");
    options.targets = vec![Target::Glsl];
    let output = builtins_gen::Library::standard().generate(&options).unwrap();
    let functions = std::str::from_utf8(output.file("glsl/builtins.glsl").unwrap()).unwrap();
    let source = format!(
        "#version 450\n{functions}\nlayout(binding = 0) buffer Data {{ vec2 v; }};
         void main() {{ v = bi_select(bi_fmin(v, 1.0), v, bi_isnan(v)); }}"
    );
    let linked = link(&compile_shader(&source, &[]), &LinkOptions::default());
    assert_eq!((linked.supplied.len(), linked.unresolved.len()), (3, 0));
    validate(&linked.bytes, "vulkan1.0");
}
