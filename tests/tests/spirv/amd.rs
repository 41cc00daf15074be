//! `SPV_AMD_shader_trinary_minmax`: no driver here runs it, but RADV compiles it.

use builtins_gen::internal::device::vulkan::{Context, Validation};
use builtins_gen::{Feature, Library, LinkOptions, Profile, Target};
use builtins_tests::tools::Runtime;

use crate::support::{Kernel, compile_shader, disassemble, library, link, options, replacing, validate};

unsafe extern "C" {
    safe fn dup2(from: i32, to: i32) -> i32;
}

const NAMES: [(&str, &str); 3] = [("min3", "Min3AMD"), ("max3", "Max3AMD"), ("med3", "Mid3AMD")];

fn with_trinary(mut options: LinkOptions) -> LinkOptions {
    (options.profile, options.features) = (Profile::Native, vec![Feature::AmdTrinary]);
    options
}

#[test]
#[ignore = "needs spirv-dis; run cargo xtask test"]
fn the_feature_gives_the_nine_instructions_and_nothing_else_does() {
    for (name, instruction) in NAMES {
        for (types, letter) in [(["half", "float"], 'F'), (["short", "int"], 'S'), (["ushort", "uint"], 'U')]
        {
            let mut options = options(Profile::Native, name);
            (options.targets, options.types) = (vec![Target::SpirvVulkan], types.map(String::from).to_vec());
            assert!(!disassemble(&library(&options, "vulkan.spv")).contains("AMD"));
            options.features = vec![Feature::AmdTrinary];
            let text = disassemble(&library(&options, "vulkan.spv"));
            assert_eq!(text.matches(&format!(" {letter}{instruction} ")).count(), 8, "{text}");
            assert_eq!(text.matches("OpFunction ").count(), 8);
        }
    }
}

/// A shader with a stub for each name at widths 1 to 4 of one type.
fn shader(scalar: &str, vector: &str) -> String {
    let (mut declarations, mut members, mut statements) = (String::new(), String::new(), String::new());
    for ty in [scalar.to_owned(), format!("{vector}2"), format!("{vector}3"), format!("{vector}4")] {
        members += &format!("{ty} all_{ty}[12]; ");
        for (index, (name, _)) in NAMES.iter().enumerate() {
            declarations += &format!("{ty} bi_{name}({ty} x, {ty} y, {ty} z) {{ return x; }}\n");
            let [out, x, y, z] =
                [0, 1, 2, 3].map(|n| format!("rows[gl_GlobalInvocationID.x].all_{ty}[{}]", 4 * index + n));
            statements += &format!("{out} = bi_{name}({x}, {y}, {z});\n");
        }
    }
    format!(
        "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require
         layout(local_size_x = 64) in; struct Row {{ {members} }}; layout(binding = 0) buffer Data {{ Row rows[]; }};
         {declarations} void main() {{ {statements} }}"
    )
}

#[test]
#[ignore = "needs glslang, spirv-val and RADV; run cargo xtask test"]
fn radv_compiles_them_to_its_three_operand_instructions() {
    let types = [("float", "vec"), ("int", "ivec"), ("uint", "uvec")];
    let narrow = [("float16_t", "f16vec"), ("int16_t", "i16vec"), ("uint16_t", "u16vec")];
    let machine_code = Runtime::Radv.enter_with(&[("RADV_DEBUG", "shaders,nocache")], || {
        // RADV prints to standard error.
        assert_eq!(dup2(1, 2), 2);
        let context = Context::first(Validation::Off).unwrap();
        for (scalar, vector) in types.into_iter().chain(narrow) {
            let stubs = compile_shader(&shader(scalar, vector), &["--target-env", "vulkan1.1"]);
            let linked = link(&stubs, &with_trinary(LinkOptions::default()));
            assert_eq!(
                (linked.supplied.len(), &linked.requires[..]),
                (12, &["SPV_AMD_shader_trinary_minmax".into()][..])
            );
            assert_eq!(disassemble(&linked.bytes).matches("3AMD %").count(), 12);
            validate(&linked.bytes, "vulkan1.1");
            context.compile(&linked.bytes, 1).unwrap();
        }
    });
    for instruction in ["v_min3_f32", "v_max3_f32", "v_min3_i32", "v_max3_i32", "v_min3_u32", "v_max3_u32"] {
        assert!(machine_code.contains(instruction), "no {instruction}");
    }
}

#[test]
#[ignore = "needs glslang and spirv-tools; run cargo xtask test"]
fn replacing_drops_the_extension_only_once_it_is_unused() {
    let module = compile_shader(
        "#version 450\n#extension GL_AMD_shader_trinary_minmax : require
         layout(binding = 0) buffer Data { float f[4]; int i[4]; };
         void main() { f[0] = mid3(f[1], f[2], f[3]); i[0] = max3(i[1], i[2], i[3]); }",
        &[],
    );
    let mut portable = replacing();
    portable.profile = Profile::Native;
    for options in [replacing(), portable] {
        let linked = link(&module, &options);
        validate(&linked.bytes, "vulkan1.0");
        assert!(!disassemble(&linked.bytes).contains("SPV_AMD"));
    }
    for options in [LinkOptions::default(), with_trinary(replacing())] {
        assert!(link(&module, &options).bytes == module);
    }
}

#[test]
#[ignore = "needs spirv-as; run cargo xtask test"]
fn the_feature_is_refused_for_kernels_and_for_the_exact_profile() {
    let (kernel, mut options) = (Kernel::default().assemble(), with_trinary(LinkOptions::default()));
    let error = |options: &LinkOptions| Library::standard().link(&kernel, options).unwrap_err().to_string();
    assert!(error(&options).contains("does not apply to a Kernel module: it is an extension of shaders"));
    options.profile = Profile::Exact;
    assert!(error(&options).contains("does not apply to the exact profile"));
}
