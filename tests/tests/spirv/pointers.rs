//! Which functions and instructions with pointers or several results are taken, and what they require.

use std::collections::BTreeSet;

use builtins_gen::{Feature, Library, LinkOptions, Profile, Target};
use rspirv::spirv::{Capability, Op};

use crate::imports::importing;
use crate::support::*;

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn an_imports_pointers_must_be_in_the_space_that_its_symbol_names() {
    let types = "%float2 = OpTypeVector %float 2  %local = OpTypePointer Workgroup %int  %own = OpTypePointer Function %float";
    let imports = [
        ("_Z5frexpfPU3AS3i", "float", &["float", "local"][..]),
        ("bi_vload2_size_private_f32", "float2", &["int", "own"]),
        ("_Z7vstore2Dv2_fjPf", "void", &["float2", "int", "own"]),
        ("_Z5frexpfPU3AS1i", "float", &["float", "local"]),
        ("_Z5frexpfPi", "float", &["float", "int"]),
        ("_Z6vload2jPKf", "float2", &["float", "own"]),
        ("_Z10bi_vstore2Dv2_fjPf", "float2", &["float2", "int", "own"]),
        ("_Z5frexpf", "float", &["float"]),
    ];
    let linked = link(&importing("", types, &imports), &LinkOptions::default());
    validate(&linked.bytes, "spv1.3");
    assert!(linked.supplied.iter().map(|it| &it.symbol).eq(imports[..3].iter().map(|it| it.0)), "{linked:?}");
    let (last, others) = linked.unresolved.split_last().unwrap();
    assert_eq!(last.reason, "the symbol names no overload of `frexp`");
    assert!(
        others.len() == 4 && others.iter().all(|it| it.reason.starts_with("its type is not that of")),
        "{others:?}"
    );
}

#[test]
#[ignore = "needs glslang and spirv-val; run cargo xtask test"]
fn a_stub_needs_an_out_parameter_for_each_further_result() {
    let source = "#version 450\nlayout(binding = 0) buffer Data { float f; uint u; };
        float bi_frexp(float x, out uint e) { e = 0; return x; }  float bi_modf(float x) { return x; }
        float bi_fract(float x, const float whole) { return x; }  vec2 bi_vload2(vec2 x) { return x; }
        void main() { f = bi_frexp(f, u) + bi_modf(f) + bi_fract(f, f) + bi_vload2(vec2(f)).x; }";
    let linked = link(&compile_shader(source, &[]), &LinkOptions::default());
    validate(&linked.bytes, "vulkan1.0");
    assert_eq!(supplied(&linked), ["(float, int) frexp(float)"]);
    let expected = [
        "its result and `out` parameters are not the results of `(float, float) modf(float)`",
        "its result and `out` parameters are not the results of `(float, float) fract(float)`",
        "only kernels have `vload2`",
    ];
    assert_eq!(Vec::from_iter(linked.unresolved.iter().map(|it| &it.reason)), expected);
}

#[test]
#[ignore = "needs clang 15 and spirv-val; run cargo xtask test"]
fn the_new_families_are_replaced_only_on_request() {
    let source = "kernel void run(global float *f, global half *h, global int *e) {
        float4 v = vload4(1, f);
        vstore_half_rtp(frexp(dot(v, v) / sqrt(v.x), e), 0, h);
    }";
    let module = with_clang_15(source, "--target=spir -cl-std=CL1.2 -O1");
    let all = [
        "OpenCL.std vloadn",
        "OpDot",
        "OpenCL.std sqrt",
        "OpFDiv",
        "OpenCL.std frexp",
        "OpenCL.std vstore_half_r",
    ];
    for (only, expected) in [
        ("", &[][..]),
        ("everything", &all),
        ("vload4,dot", &all[..2]),
        ("arithmetic", &all[2..5]),
        ("divide", &all[3..4]),
        ("vstore_half_rtp,vstore_half_rtn,vload2", &all[5..]),
    ] {
        let linked = link(&module, &replacing_only(only));
        assert_eq!(
            (&replaced(&linked)[..], linked.left.len()),
            (expected, all.len() - expected.len()),
            "{only}"
        );
        assert_eq!(linked.bytes == module, only.is_empty());
        assert!(!linked.requires.contains(&"Float16".to_owned()));
        validate(&linked.bytes, "opencl1.2");
    }
}

#[test]
fn halves_in_memory_need_no_half_type() {
    for (profile, features) in
        [(Profile::Exact, &[][..]), (Profile::Exact, &[Feature::Ieee]), (Profile::Native, &[])]
    {
        let mut options = options(profile, "memory");
        (options.targets, options.features) = (vec![Target::SpirvKernel], features.to_vec());
        let all = builtins_gen::internal::definitions(&Library::standard()).builtins().to_vec();
        options.only = all
            .iter()
            .map(|it| it.name().to_owned())
            .filter(|name| name.starts_with('v') && name.contains("_half"))
            .collect();
        let all = instructions(&library(&options, "kernel64.spv"));
        let has = |wanted: Op, last: u32| {
            all.iter().any(|words| op(words) == wanted && words.last() == Some(&last))
        };
        assert!(
            has(Op::TypeFloat, 64)
                && !has(Op::TypeFloat, 16)
                && !has(Op::Capability, Capability::Float16 as u32)
        );
    }
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn a_users_tuple_replaces_an_instruction_that_gives_a_structure() {
    let text = "#[builtin] #[replaces(spirv = \"IAddCarry\")] fn carried(a: u32, b: u32) -> (u32, u32) { (a + b, (a + b < a) as u32) }
                #[builtin] #[replaces(spirv = \"ISubBorrow\")] fn three(a: u32, b: u32, c: u32) -> u32 { a }";
    let module = Kernel {
        declarations: "%pair = OpTypeStruct %int %int",
        main: "%a = OpIAddCarry %pair %seven %seven  %b = OpISubBorrow %pair %seven %seven  %c = OpUMulExtended %pair %seven %seven",
        ..Kernel::default()
    };
    let linked = link_with(
        &Library::standard().with_source("mine.rs", text).unwrap(),
        &module.assemble(),
        &replacing(),
    );
    assert_eq!(replaced(&linked), ["OpIAddCarry"]);
    validate(&linked.bytes, "spv1.3");
}

#[test]
#[ignore = "needs glslang and spirv-val; run cargo xtask test"]
fn a_result_is_stored_through_a_buffers_address() {
    let source = "#version 450\n#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Far { vec2 part, whole; };  layout(binding = 0) buffer Data { Far far; };
        void main() { far.part = modf(far.part, far.whole); }";
    let linked = link(&compile_shader(source, &["--target-env", "vulkan1.2"]), &replacing_only("modf"));
    assert_eq!(replaced(&linked), ["GLSL.std.450 Modf"]);
    validate(&linked.bytes, "vulkan1.2");
}

#[test]
#[ignore = "needs spirv-as; run cargo xtask test"]
fn no_change_to_one_word_of_them_makes_the_linker_panic() {
    let text = "#[builtin] #[replaces(opencl_std = \"frexp\")] fn a(x: f32) -> (f32, i32) { (x, 7) }
        #[builtin(load)] #[replaces(opencl_std = \"vloadn\")] fn b(x: f32) -> f32 { x }
        #[builtin(store)] #[replaces(opencl_std = \"vstore_half_r rtz\")] fn c(x: f32) -> f16 { f16::ONE }";
    let module = Kernel {
        declarations:
            "%half = OpTypeFloat 16  %float2 = OpTypeVector %float 2  %halves = OpTypePointer Function %half
            %floats = OpTypePointer Function %float  %ints = OpTypePointer Function %int
            %h = OpUndef %halves  %f = OpUndef %floats  %i = OpUndef %ints",
        main: "%a = OpExtInst %float %std frexp %one %i  %b = OpExtInst %float2 %std vloadn %seven %f 2
            %c = OpExtInst %void %std vstore_half_r %a %seven %h RTZ",
        ..Kernel::default()
    };
    let (library, original) =
        (Library::standard().with_source("mine.rs", text).unwrap(), words(&module.assemble()));
    let mut counts = BTreeSet::new();
    for (index, &word) in original.iter().enumerate() {
        for change in [word.wrapping_sub(1), word.wrapping_add(1), word.wrapping_add(3)] {
            let mut changed = original.clone();
            changed[index] = change;
            counts.extend(library.link(&bytes(&changed), &replacing()).map(|linked| linked.replaced.len()));
        }
    }
    assert!(counts.contains(&3) && counts.contains(&2), "{counts:?}");
}
