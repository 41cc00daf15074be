//! What stands in for an instruction follows the execution modes of the entry points that reach it.

use builtins::prelude::*;
use builtins_gen::internal::device::vulkan::{Context, Validation};
use builtins_gen::{Feature, LinkOptions, Profile};
use builtins_tests::tools::Runtime;

use crate::support::*;

const NARROW: &str =
    "%f = OpBitcast %float %x  %h = OpFConvert %half %f  %s = OpBitcast %ushort %h  %y = OpUConvert %uint %s";
const FROM_UNSIGNED: &str = "%f = OpConvertUToF %float %x  %y = OpBitcast %uint %f";
const FROM_SIGNED: &str = "%f = OpConvertSToF %float %x  %y = OpBitcast %uint %f";
const LESS: &str =
    "%f = OpBitcast %float %x  %b = OpFOrdLessThan %bool %f %one  %y = OpSelect %uint %b %x %first";

fn on_floats(instruction: &str) -> String {
    format!("%f = OpBitcast %float %x  %r = OpExtInst %float %std {instruction}  %y = OpBitcast %uint %r")
}

fn modes(entry: &str, modes: &[&str]) -> String {
    modes.iter().map(|mode| format!("OpExecutionMode %{entry} {mode}\n")).collect()
}

const IEEE: [&str; 3] = ["DenormPreserve 32", "RoundingModeRTE 32", "SignedZeroInfNanPreserve 32"];

#[test]
#[ignore = "needs spirv-tools and lavapipe; run cargo xtask test"]
fn results_are_rounded_and_flushed_as_the_entry_point_asks() {
    let toward_zero: &[&str] = &["RoundingModeRTZ 16", "RoundingModeRTZ 32"];
    let (least, absolute) = (on_floats("FMin %f %one"), on_floats("FAbs %f"));
    type Words = &'static [u32];
    let cases: [(&[&str], &str, Words, Words); 11] = [
        (toward_zero, NARROW, &[0x477f_f000, 0xbf80_1fff], &[0x7bff, 0xbc00]),
        (toward_zero, FROM_UNSIGNED, &[u32::MAX], &[0x4f7f_ffff]),
        (toward_zero, FROM_SIGNED, &[0x7fff_ffff, 0x8000_0001], &[0x4eff_ffff, 0xceff_ffff]),
        // The mode of the result's width is the one that counts.
        (&["RoundingModeRTZ 32"], NARROW, &[0x477f_f000], &[0x7c00]),
        (&["RoundingModeRTZ 16"], FROM_UNSIGNED, &[u32::MAX], &[0x4f80_0000]),
        (&["RoundingModeRTE 16"], NARROW, &[0x477f_f000], &[0x7c00]),
        (&["DenormFlushToZero 16"], NARROW, &[0xb7ff_0000, 0x3880_0000], &[0x8000, 0x0400]),
        (&["DenormFlushToZero 32"], NARROW, &[0x3380_0000], &[0x0001]),
        (&["DenormFlushToZero 32"], &absolute, &[0x807f_ffff, 0x8080_0000], &[0, 0x0080_0000]),
        (&["DenormFlushToZero 32"], &least, &[0x8000_0001, 0x7fc0_0000], &[0x8000_0000, 0x3f80_0000]),
        (&[], &absolute, &[0x807f_ffff], &[0x007f_ffff]),
    ];
    Runtime::Lavapipe.enter(|| {
        // This lavapipe does not list these modes. Our code is on integers, and needs none of them.
        let context = Context::first(Validation::Off).unwrap();
        for (asked, body, given, expected) in cases {
            let module = Shader { modes: &modes("main", asked), body, ..Shader::default() }.assemble();
            let is_voided = asked == toward_zero;
            for options in [replacing()].into_iter().chain(is_voided.then(with_ieee)) {
                let linked = link(&module, &options);
                assert_eq!((linked.replaced.len(), &linked.left[..]), (1, &[][..]), "{asked:?} {body}");
                validate_recent(&linked.bytes, "spv1.3");
                assert_eq!(run_shader(&context, &linked.bytes, given), expected, "{asked:?} {body}");
            }
        }
    });
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn intels_upward_and_downward_modes_choose_the_conversion() {
    for (mode, overload) in
        [("RTP", "float convert_float_rtp(uint)"), ("RTN", "float convert_float_rtn(uint)")]
    {
        let module = Kernel {
            capabilities: "OpCapability RoundToInfinityINTEL  OpExtension \"SPV_INTEL_float_controls2\"",
            annotations: &format!(
                "OpExecutionMode %main RoundingMode{mode}INTEL 32  OpDecorate %b FPRoundingMode RTZ"
            ),
            main: "%a = OpConvertUToF %float %seven  %b = OpConvertUToF %float %seven  %c = OpConvertFToU %int %a",
            ..Kernel::default()
        };
        let linked = link(&module.assemble(), &replacing());
        let overloads = Vec::from_iter(linked.replaced.iter().map(|it| &it.overload));
        assert_eq!(overloads, [overload, "float convert_float_rtz(uint)", "uint convert_uint(float)"]);
    }
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn an_instruction_that_no_one_body_can_stand_in_for_is_left() {
    let mut native = replacing();
    native.profile = Profile::Native;
    let (scale, absolute) = (on_floats("Ldexp %f %x"), on_floats("FAbs %f"));
    let fused = on_floats("Fma %f %f %f");
    for (has_other, mode, body, options, instruction) in [
        (true, "RoundingModeRTZ 32", FROM_SIGNED, replacing(), "OpConvertSToF"),
        (true, "DenormFlushToZero 32", &absolute, replacing(), "GLSL.std.450 FAbs"),
        (false, "RoundingModeRTZ 32", &scale, replacing(), "GLSL.std.450 Ldexp"),
        (false, "RoundingModeRTZ 32", &fused, replacing_only("fma"), "GLSL.std.450 Fma"),
        (false, "RoundingModeRTZ 32", FROM_SIGNED, native, "OpConvertSToF"),
    ] {
        let module =
            Shader { has_other, modes: &modes("main", &[mode]), body, ..Shader::default() }.assemble();
        let linked = link(&module, &options);
        assert!(linked.bytes == module, "{mode} {instruction}");
        assert_eq!(left(&linked), [(instruction, 1)]);
    }
}

/// A kernel's conversions round to nearest even, so one may be the whole body. Not under this mode.
#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn an_import_keeps_its_own_rounding_under_another_mode() {
    let module = Kernel {
        capabilities: "OpCapability RoundingModeRTZ  OpExtension \"SPV_KHR_float_controls\"",
        annotations: "OpExecutionMode %main RoundingModeRTZ 32
                      OpDecorate %convert LinkageAttributes \"_Z16bi_convert_floati\" Import",
        declarations: "%unary = OpTypeFunction %float %int",
        functions: "%convert = OpFunction %float None %unary  %x = OpFunctionParameter %int  OpFunctionEnd",
        main: "%r = OpFunctionCall %float %convert %seven",
    };
    let mut options = LinkOptions::default();
    for features in [vec![], vec![Feature::Ieee]] {
        options.features = features;
        let linked = link(&module.assemble(), &options);
        assert_eq!(supplied(&linked), ["float convert_float(int)"]);
        assert!(!disassemble(&linked.bytes).contains("OpConvertSToF"));
        let warned = linked.notes == ["the execution modes of `main` rule out ieee for float"];
        assert_eq!(warned, !options.features.is_empty());
    }
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn ieee_is_taken_for_a_type_from_every_entry_point_that_reaches_the_instruction() {
    let default_flags =
        |flags| modes("main", &IEEE[..2]) + "OpExecutionModeId %main FPFastMathDefault %float " + flags;
    let half = IEEE.map(|mode| mode.replace("32", "16"));
    let missing_one =
        (0..3).map(|at| (false, modes("main", &[&IEEE[..at], &IEEE[at + 1..]].concat()), false));
    let cases = [
        (false, modes("main", &IEEE), true),
        (false, default_flags("%first"), true),
        (false, default_flags("%fast"), false),
        (false, modes("main", &half.each_ref().map(String::as_str)), false),
        (true, modes("main", &IEEE), false),
        (true, modes("main", &IEEE) + &modes("other", &IEEE), true),
    ];
    for (has_other, modes, is_ieee) in cases.into_iter().chain(missing_one) {
        let module = Shader { has_other, modes: &modes, body: LESS, ..Shader::default() }.assemble();
        let linked = link(&module, &replacing());
        validate_recent(&linked.bytes, "spv1.3");
        assert_eq!((linked.kept.len(), linked.bytes == module), (is_ieee.into(), is_ieee), "{modes}");
        assert!(!is_ieee || linked.notes[0] == "the execution modes of `main` give ieee for float");
    }
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn fast_math_flags_void_ieee_where_they_apply() {
    let fast = "OpExecutionModeId %main FPFastMathDefault %float %fast";
    for (modes, annotations, stays) in [
        ("", "", true),
        (fast, "", false),
        (fast, "OpDecorate %b FPFastMathMode None", true),
        ("", "OpDecorate %b FPFastMathMode NotNaN", false),
        ("", "OpDecorate %g FPFastMathMode NSZ  %g = OpDecorationGroup  OpGroupDecorate %g %b", false),
    ] {
        let module = Shader { modes, annotations, body: LESS, ..Shader::default() }.assemble();
        assert_eq!(link(&module, &with_ieee()).bytes == module, stays, "{modes} {annotations}");
    }
}

/// The linker folds constant operands, so each of these has a body of its own.
#[test]
#[ignore = "needs glslang, spirv-val and lavapipe; run cargo xtask test"]
fn constant_operands_change_no_result() {
    type Call = fn(f32, f32) -> f32;
    let calls: [(&str, Call); 7] = [
        ("max(x, C)", |x, c| fmax(x, c)),
        ("min(C, x)", |x, c| fmin(c, x)),
        ("min(vec3(x), C).y", |x, c| fmin(x, c)),
        ("clamp(x, C, 1.0)", |x, c| clamp(x, c, 1.0)),
        ("clamp(vec2(x), -1.0, C).x", |x, c| clamp(x, -1.0, c)),
        ("step(C, x)", |x, c| step(c, x)),
        ("(x >= C ? 1.0 : 2.0)", |x, c| if x >= c { 1.0 } else { 2.0 }),
    ];
    let constants = [0.0_f32, -0.0, 0.5, -0.25];
    let cases = Vec::from_iter(calls.iter().flat_map(|call| constants.map(|constant| (call, constant))));
    let statements = cases.iter().enumerate().map(|(at, ((text, _), constant))| {
        let call = text.replace('C', &format!("{constant:?}"));
        format!("words[{} * gl_GlobalInvocationID.x + {at}] = floatBitsToUint({call});\n", cases.len())
    });
    let source = format!(
        "#version 450\nlayout(binding = 0) buffer Given {{ uint given[]; }}; layout(binding = 1) buffer Results {{ uint words[]; }};
         void main() {{ float x = uintBitsToFloat(given[gl_GlobalInvocationID.x]); {} }}",
        String::from_iter(statements)
    );
    Runtime::Lavapipe.enter(|| {
        let (context, module) = (Context::first(Validation::On).unwrap(), compile_shader(&source, &[]));
        for options in [replacing(), with_ieee()] {
            let linked = link(&module, &options);
            validate(&linked.bytes, "vulkan1.0");
            let mut given = vec![0.0, -0.0, 0.5, -0.25, 0.75, -7.0, f32::INFINITY, f32::NAN, -f32::NAN];
            // lavapipe flushes these, which `ieee` declares that no device does.
            given.extend([1e-45, -1e-45].iter().filter(|_| options.features.is_empty()));
            let mut results = vec![0x5555_5555_u32; given.len() * cases.len()];
            let count = given.len() as u32;
            let buffers = &mut [bytemuck::cast_slice_mut(&mut given), bytemuck::cast_slice_mut(&mut results)];
            context.run(&linked.bytes, count, buffers).unwrap();
            for (&x, row) in given.iter().zip(results.chunks(cases.len())) {
                for (((text, call), constant), &actual) in cases.iter().zip(row) {
                    let features = &options.features;
                    assert_eq!(
                        actual,
                        call(x, *constant).to_bits(),
                        "{text}, x {x:?}, C {constant:?}, {features:?}"
                    );
                }
            }
        }
    });
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn a_quotient_is_corrected_unless_another_rounding_is_asked_for() {
    let body = "%f = OpBitcast %float %x  %q = OpFDiv %float %one %f  %y = OpBitcast %uint %q";
    for (modes, annotations, is_replaced) in [
        ("", "", true),
        ("OpExecutionMode %main DenormFlushToZero 32", "", true),
        ("OpExecutionModeId %main FPFastMathDefault %float %fast", "", true),
        ("OpExecutionMode %main RoundingModeRTZ 32", "", false),
        ("", "OpDecorate %q FPRoundingMode RTZ", false),
    ] {
        let linked = link(
            &Shader { modes, annotations, body, ..Shader::default() }.assemble(),
            &replacing_only("divide"),
        );
        let counts = (linked.replaced.len(), linked.kept.len(), linked.left.len());
        assert_eq!(counts, (is_replaced.into(), 0, (!is_replaced).into()), "{modes} {annotations}");
        if is_replaced {
            validate_recent(&linked.bytes, "spv1.3");
            assert!(
                instructions(&linked.bytes).iter().any(|words| op(words) == rspirv::spirv::Op::IMul),
                "{modes}"
            );
        }
    }
}
