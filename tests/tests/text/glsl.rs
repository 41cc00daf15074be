//! GLSL under glslang and spirv-val.

use std::collections::BTreeSet;

use builtins_gen::{Feature, Profile, Target};
use builtins_tests::tools;

use crate::{Generated, PROFILES, options, with_definitions};

const INCLUDE: &str = "#extension GL_GOOGLE_include_directive : require\n#include \"builtins.glsl\"\n";
const EMPTY_MAIN: &str = "void main() {}";
const PLAIN_MAIN: &str = "layout(binding = 0) buffer B { vec4 v; ivec4 i; };
    void main() { v = bi_med3(bi_fmin(v, 2.0), v, v.wzyx); i = bi_isnan(v) + bi_mul_hi(i, i); }";

fn generated(profile: Profile, only: &str) -> Generated {
    Generated::standard(&options(Target::Glsl, profile, only))
}

/// The disassembly of a valid `#version 450` compute shader.
pub fn try_compile(generated: &Generated, source: &str, args: &[&str]) -> Result<String, String> {
    let shader = generated.add("glsl/user.comp", &format!("#version 450\n{source}\n"));
    let module = generated.path("user.spv");
    let mut glslang = tools::GLSLANG.command();
    // Without `-g0`, spirv-val spends most of its time telling equal names apart.
    let printed = tools::try_run(
        glslang.args(["-g0", "--target-env", "vulkan1.1", "-o"]).arg(&module).args(args).arg(shader),
    )?;
    assert!(!printed.contains("WARNING"), "{printed}");
    tools::run(tools::SPIRV_VAL.command().args(["--target-env", "vulkan1.1"]).arg(&module));
    Ok(tools::run(tools::SPIRV_DIS.command().args(["--raw-id", "--no-indent"]).arg(&module)))
}

#[track_caller]
fn compile(generated: &Generated, source: &str) -> String {
    try_compile(generated, source, &[]).unwrap_or_else(|failure| panic!("{failure}"))
}

/// Compiles every function, called or not, and checks that the manifest lists just those.
#[track_caller]
pub fn compile_all(generated: &Generated) -> String {
    let module = try_compile(generated, &format!("{INCLUDE}{EMPTY_MAIN}"), &["--keep-uncalled"]);
    let module = module.unwrap_or_else(|failure| panic!("{failure}"));
    let shared = generated.text("glsl/builtins.glsl").matches("#define BUILTINS_DEFINED_").count();
    assert_eq!(module.matches("OpFunctionEnd").count(), generated.exports().len() + shared + 1);
    module
}

pub fn capabilities(module: &str) -> BTreeSet<&str> {
    module.lines().filter_map(|line| line.strip_prefix("OpCapability ")).collect()
}

#[test]
#[ignore = "needs glslang and spirv-val; run cargo xtask test"]
fn every_function_is_valid() {
    for profile in PROFILES {
        // In parts, since spirv-val's time grows faster than a module.
        for only in [
            "relational,logical,trinary",
            "common,math",
            "integer",
            "convert,shuffle",
            "arithmetic",
            "geometric",
        ] {
            let module = compile_all(&generated(profile, only));
            // A shader's modes can reach any function of floats.
            let on_integers = ["SMin", "UMin", "SMax", "UMax", "SAbs", "FindUMsb"];
            let mut calls = module.lines().filter(|line| line.contains("OpExtInst "));
            let other = calls.find(|call| !call.split(' ').any(|word| on_integers.contains(&word)));
            assert!(profile == Profile::Native || other.is_none(), "{only} has {other:?}");
        }
    }
}

#[test]
#[ignore = "needs glslang and spirv-val; run cargo xtask test"]
fn a_plain_shader_stays_plain() {
    let generated = generated(Profile::Exact, "");
    let pasted = generated.text("glsl/builtins.glsl");
    for library in [pasted, &format!("{INCLUDE}{INCLUDE}"), &format!("float earlier;\n{pasted}")] {
        assert_eq!(capabilities(&compile(&generated, &format!("{library}{PLAIN_MAIN}"))), ["Shader"].into());
    }
}

#[test]
#[ignore = "needs glslang and spirv-val; run cargo xtask test"]
fn each_extension_brings_its_types() {
    let generated = generated(Profile::Exact, "max");
    let types = [
        ("int8", "i8vec2", &["Int8"][..]),
        ("int16", "u16vec2", &["Int16"]),
        ("int64", "i64vec2", &["Int64"]),
        ("float16", "f16vec2", &["Float16", "Int16"]),
        ("float64", "dvec2", &["Float64", "Int64"]),
    ];
    for (extension, ty, needed) in types {
        let source = format!(
            "#extension GL_EXT_shader_explicit_arithmetic_types_{extension} : require\n{INCLUDE}
            layout(binding = 0) buffer B {{ vec2 v; }};
            void main() {{ {ty} x = bi_max({ty}(v), {ty}(v.yx)); v = vec2(x); }}"
        );
        let expected = needed.iter().copied().chain(["Shader"]).collect();
        assert_eq!(capabilities(&compile(&generated, &source)), expected);
    }
}

#[test]
#[ignore = "needs glslang and spirv-val; run cargo xtask test"]
fn types_of_32_bits_need_no_extension() {
    for profile in PROFILES {
        let mut options = options(Target::Glsl, profile, "everything");
        options.types = ["float", "int", "uint", "bool"].map(str::to_owned).into();
        for row in Generated::standard(&options).exports() {
            let types = format!("{} {}", row["params"], row["result"]);
            let is_of_32_bits = ["char", "short", "long"].iter().all(|other| !types.contains(other));
            assert!(!is_of_32_bits || row["targets"]["glsl"]["requires"] == serde_json::json!([]), "{row}");
        }
    }
}

#[test]
#[ignore = "needs glslang and spirv-val; run cargo xtask test"]
fn the_extensions_can_be_left_off() {
    let generated = generated(Profile::Exact, "med3,fmin,isnan,mul_hi");
    // Their keywords are then free, and an integer argument means `float` again.
    let shader = format!("{INCLUDE}int int8_t, i64vec2; const float root = sqrt(2);\n{PLAIN_MAIN}");
    let each = ["INT8", "INT16", "INT64", "FLOAT16"].map(|name| format!("#define BUILTINS_NO_{name}\n"));
    compile(&generated, &format!("{}{shader}", each.concat()));
    compile(&generated, &format!("#define BUILTINS_NO_EXTENSIONS\n{shader}"));
    assert!(try_compile(&generated, &shader, &[]).is_err());
}

#[test]
#[ignore = "needs glslang and spirv-val; run cargo xtask test"]
fn no_float_operation_may_be_contracted() {
    let library = with_definitions(
        "#[builtin] pub fn f<T: Float>(a: T, b: T) -> bool { a * b + a < fabs(a * a - b) }
         #[builtin] pub fn g<T: Float>(a: T, b: T) -> T::Bits { let c = a * b; (c + a).to_bits() ^ (c - b).to_bits() }
         #[builtin] #[inline(never)] fn cubic<T: Float>(a: T, b: T) -> (T, T) { (((a * b + a) * b - a) * b + b * a, a * a - b) }
         #[builtin] pub fn h<T: Float>(a: T, b: T) -> (T, T) {
             let (product, mut sum) = (a * b, a * a);
             for _ in 0..50 { sum = sum * b + product; if sum + a > b { break; } }
             (if unlikely(sum - a < b) { cubic(sum * a, b).0 + product } else { sum * sum }, sum + b)
         }",
    );
    let module =
        compile_all(&Generated::new(&library, &options(Target::Glsl, Profile::Exact, "user,common,fdim")));
    let is_arithmetic = |line: &&str| {
        ["FAdd", "FSub", "FMul", "FDiv", "VectorTimesScalar"]
            .iter()
            .any(|op| line.contains(&format!("= Op{op} ")))
    };
    let results: BTreeSet<&str> =
        module.lines().filter(is_arithmetic).filter_map(|line| line.split(' ').next()).collect();
    let decorated =
        module.lines().filter_map(|line| line.strip_prefix("OpDecorate ")?.strip_suffix(" NoContraction"));
    assert!(results.len() > 100);
    assert_eq!(Vec::from_iter(results.difference(&decorated.collect())), Vec::<&&str>::new());
}

#[test]
#[ignore = "needs glslang and spirv-val; run cargo xtask test"]
fn amd_trinary_gives_its_nine_instructions() {
    let mut options = options(Target::Glsl, Profile::Native, "trinary");
    assert!(!compile_all(&Generated::standard(&options)).contains("AMD"));
    options.features = vec![Feature::AmdTrinary];
    let generated = Generated::standard(&options);
    let module = compile_all(&generated);
    let used: BTreeSet<&str> = module.split(' ').filter(|word| word.ends_with("3AMD")).collect();
    assert_eq!(used.len(), 9, "{used:?}");
    let float = generated.exports().into_iter().find(|row| row["result"] == "float").unwrap();
    assert_eq!(float["targets"]["glsl"]["requires"][0], "GL_AMD_shader_trinary_minmax");
}

#[test]
#[ignore = "needs glslang and spirv-tools; run cargo xtask test"]
fn strict_types_leave_no_other_capability() {
    let mut options = options(Target::Glsl, Profile::Exact, "upsample,mul_hi,ldexp,nan,convert_float2");
    options.targets.push(Target::SpirvVulkan);
    let mut declared = |types: &str, is_strict| {
        (options.types, options.strict_types) = (types.split(',').map(str::to_owned).collect(), is_strict);
        let generated = Generated::standard(&options);
        let library =
            tools::run(tools::SPIRV_DIS.command().arg("--no-indent").arg(generated.path("spirv/vulkan.spv")));
        let shader = compile_all(&generated);
        assert_eq!(capabilities(&library), &capabilities(&shader) | &["Linkage"].into());
        (Vec::from_iter(capabilities(&shader)).join(" "), generated.exports().len())
    };
    // Each width has `upsample` on `int` and `uint`, which gives 64 bits.
    let (loose, all) = declared("float,int,uint", false);
    assert_eq!(loose, "Int64 Shader");
    assert_eq!(declared("float,int,uint", true), ("Shader".to_owned(), all - 8));
    assert_eq!(declared("half,short", true).0, "Float16 Int16 Shader");
    assert_eq!(declared("int,ulong", true).0, "Int64 Shader");
    options.types = vec!["double".to_owned()];
    assert!(crate::refusal(&builtins_gen::Library::standard(), &options).contains("`long` with `double`"));
}
