//! `link --reproducible`. `examples/reproducible` runs whole kernels from each producer on each runtime.

use builtins::prelude::*;
use builtins_gen::internal::device::vulkan::{Context, Validation};
use builtins_gen::internal::inputs::Random;
use builtins_gen::{FloatMode, Library, LinkOptions, Linked, Profile};
use builtins_tests::tools::{self, Runtime};

use crate::support::*;

fn reproducible(add_modes: &[FloatMode]) -> LinkOptions {
    let mut options = LinkOptions::default();
    (options.reproducible, options.add_modes) = (true, add_modes.into());
    options
}

const ALL_MODES: [FloatMode; 3] =
    [FloatMode::RoundingModeRTE, FloatMode::DenormPreserve, FloatMode::SignedZeroInfNanPreserve];

fn modes(linked: &Linked) -> Vec<String> {
    linked.modes.iter().map(|it| format!("{:?} {} {}", it.mode, it.bits, it.is_declared)).collect()
}

/// Runs `expression`, a `vec4` of the matrix `m` and the vectors `a` and `b`, which must be what `expected` makes of them.
fn assert_computes(
    context: &Context,
    expression: &str,
    expected: impl Fn([Float4; 4], Float4, Float4) -> Float4,
) {
    let source = format!(
        "#version 450\nstruct Case {{ mat4 m; vec4 a, b; }};\nlayout(binding = 0) buffer Data {{ Case cases[]; }};
         void main() {{ Case it = cases[gl_WorkGroupID.x]; mat4 m = it.m; vec4 a = it.a, b = it.b;
                        cases[gl_WorkGroupID.x].a = {expression}; }}"
    );
    let mut options = reproducible(&[]);
    options.strict = true;
    let linked = link(&compile_shader(&source, &[]), &options);
    validate(&linked.bytes, "vulkan1.0");
    assert_eq!(linked.requires, [""; 0]);

    let mut random = Random::new(builtins_tests::seed(), expression);
    let mut draw = || Float4::from([(); 4].map(|()| random.bits() as i32 as f32 / (1 << 30) as f32));
    let given = [(); 64].map(|()| [(); 6].map(|()| draw()));
    let mut cases = given;
    context.run(&linked.bytes, 64, &mut [bytemuck::cast_slice_mut(cases.as_flattened_mut())]).unwrap();
    for ([m @ .., a, b], [.., actual, _]) in given.into_iter().zip(cases) {
        let expected = expected(m, a, b);
        assert!(
            actual.to_bits() == expected.to_bits(),
            "{expression} of {m:?} {a:?} {b:?}: {actual:?}, not {expected:?}"
        );
    }
}

/// By rows, as it is taught: each row times the vector, from its first element on.
fn transformed(m: [Float4; 4], v: Float4) -> Float4 {
    Float4::from(
        [0, 1, 2, 3].map(|row| (1..4).fold(m[0][row] * v[0], |sum, column| sum + m[column][row] * v[column])),
    )
}

fn determinant(columns: &[Vec<f32>]) -> f32 {
    let term = |row: usize| columns[0][row] * determinant(&without(columns, 0, row));
    match columns {
        [only] => only[0],
        _ => (1..columns.len())
            .fold(term(0), |sum, row| if row % 2 == 1 { sum - term(row) } else { sum + term(row) }),
    }
}

fn without(columns: &[Vec<f32>], column: usize, row: usize) -> Vec<Vec<f32>> {
    let mut rest = columns.to_vec();
    rest.remove(column);
    rest.iter_mut().for_each(|it| _ = it.remove(row));
    rest
}

fn corner(m: [Float4; 4], size: usize) -> Vec<Vec<f32>> {
    m[..size].iter().map(|column| column.to_array()[..size].to_vec()).collect()
}

#[test]
#[ignore = "needs glslang, spirv-val and lavapipe; run cargo xtask test"]
fn matrices_follow_their_formulas() {
    Runtime::Lavapipe.enter(|| {
        let context = &Context::first(Validation::On).unwrap();
        assert_computes(context, "m * a - b * m", |m, a, b| {
            transformed(m, a) - Float4::from(m.map(|it| dot(b, it)))
        });
        assert_computes(context, "(m * m * a.x)[2] + outerProduct(a, b.xy)[1]", |m, a, b| {
            transformed(m, m[2]) * a.x + a * b.y
        });
        assert_computes(context, "(mat2x3(m) * mat4x2(m))[3].xyzz", |m, _, _| {
            (m[0] * m[3].x + m[1] * m[3].y).xyzz()
        });
        assert_computes(
            context,
            "vec4(determinant(mat2(m)), determinant(mat3(m)), determinant(m), 0)",
            |m, _, _| {
                let [two, three, four] = [2, 3, 4].map(|size| determinant(&corner(m, size)));
                Float4::from([two, three, four, 0.0])
            },
        );
        assert_computes(
            context,
            "vec4(inverse(m)[1].xy, inverse(mat3(m))[0].y, inverse(mat2(m))[1].y)",
            |m, _, _| {
                Float4::from([(4, 1, 0), (4, 1, 1), (3, 0, 1), (2, 1, 1)].map(|(size, column, row)| {
                    let sign = if (column + row) % 2 == 1 { -1.0 } else { 1.0 };
                    sign * determinant(&without(&corner(m, size), row, column))
                        / determinant(&corner(m, size))
                }))
            },
        );
    });
}

#[test]
#[ignore = "needs glslang, spirv-val and lavapipe; run cargo xtask test"]
fn the_rest_of_glsl_follows_its_formulas() {
    Runtime::Lavapipe.enter(|| {
        let context = &Context::first(Validation::On).unwrap();
        assert_computes(context, "mod(a * 9.0, b)", |_, a, b| a * 9.0 - b * (a * 9.0 / b).map(f32::floor));
        assert_computes(context, "reflect(a, b) + faceforward(m[0], a, b)", |m, a, b| {
            (a - 2.0 * dot(b, a) * b) + if dot(b, a) < 0.0 { m[0] } else { -m[0] }
        });
        assert_computes(context, "vec4(refract(a.xyz * 0.5, b.xyz * 0.5, b.w), reflect(a.x, b.x))", |_, a, b| {
            let (incident, normal, eta) = (a.xyz() * 0.5, b.xyz() * 0.5, b.w);
            let k = 1.0 - eta * eta * (1.0 - dot(normal, incident) * dot(normal, incident));
            let bent = if k < 0.0 { Float3::splat(0.0) } else { eta * incident - (eta * dot(normal, incident) + k.sqrt()) * normal };
            Float4::from([bent.x, bent.y, bent.z, a.x - 2.0 * (b.x * a.x) * b.x])
        });
        let packed = "uintBitsToFloat(uvec4(packUnorm4x8(a), packSnorm4x8(a), packUnorm2x16(b.xy), packSnorm2x16(b.zw)))";
        assert_computes(context, packed, |_, a, b| {
            Float4::from([
                bytemuck::cast(a.map(|it| (it * 255.0).round() as u8)),
                bytemuck::cast(a.map(|it| (it.clamp(-1.0, 1.0) * 127.0).round() as i8)),
                bytemuck::cast(b.xy().map(|it| (it * 65535.0).round() as u16)),
                bytemuck::cast(b.zw().map(|it| (it.clamp(-1.0, 1.0) * 32767.0).round() as i16)),
            ])
        });
        let unpacked = "unpackUnorm4x8(floatBitsToUint(a.x)) + unpackSnorm4x8(floatBitsToUint(a.y) & 0xffffff00u | 128u)
            + vec4(unpackUnorm2x16(floatBitsToUint(b.x)), unpackSnorm2x16(floatBitsToUint(b.y)))";
        assert_computes(context, unpacked, |_, a, b| {
            let unsigned = bytemuck::cast::<_, Ushort2>(b.x).map(|it| f32::from(it) / 65535.0);
            let signed = bytemuck::cast::<_, Short2>(b.y).map(|it| (f32::from(it) / 32767.0).max(-1.0));
            let bytes = bytemuck::cast::<_, Char4>(a.y.to_bits() & !255 | 128).map(|it| (f32::from(it) / 127.0).max(-1.0));
            bytemuck::cast::<_, Uchar4>(a.x).map(|it| f32::from(it) / 255.0) + bytes + bytemuck::cast::<_, Float4>([unsigned, signed])
        });
    });
}

#[test]
#[ignore = "needs spirv-as and lavapipe; run cargo xtask test"]
fn every_half_is_packed_unpacked_and_quantised_as_convert_would() {
    let run = |context: &Context, instructions: &str, given: &[u32]| {
        let body = format!("%f = OpBitcast %float %x  {instructions}");
        let module =
            Shader { body: &body, declarations: "%pair = OpTypeVector %float 2", ..Shader::default() }
                .assemble();
        let linked = link(&module, &reproducible(&[]));
        assert_eq!(linked.left, []);
        given.chunks(60000).flat_map(|part| run_shader(context, &linked.bytes, part)).collect::<Vec<_>>()
    };
    Runtime::Lavapipe.enter(|| {
        let (context, halves) = (&Context::first(Validation::Off).unwrap(), Vec::from_iter(0..=0xffffu32));
        let widened = |bits: u32| convert::<f32>(f16::from_bits(bits as u16)).to_bits();
        let unpack = "%v = OpExtInst %pair %std UnpackHalf2x16 %x  %r = OpCompositeExtract %float %v 0  %y = OpBitcast %uint %r";
        assert!(run(context, unpack, &halves).into_iter().eq(halves.iter().copied().map(widened)));

        // Each half, the tie after it, and that tie's neighbours.
        let tie = |bits: u32| (f32::from_bits(widened(bits)) / 2.0 + f32::from_bits(widened(bits + 1)) / 2.0).to_bits();
        let near = halves.iter().step_by(3).flat_map(|&it| [widened(it), tie(it) - 1, tie(it), tie(it) + 1]);
        let floats = Vec::from_iter(near.chain([0x477f_efff, 0x477f_f000, 1, 0x7f7f_ffff, 0xff80_0001]));
        let narrowed = Vec::from_iter(floats.iter().map(|&bits| u32::from(convert::<f16>(f32::from_bits(bits)).to_bits())));
        let pack = "%v = OpCompositeConstruct %pair %f %f  %y = OpExtInst %uint %std PackHalf2x16 %v";
        assert!(run(context, pack, &floats).into_iter().eq(narrowed.iter().map(|it| it * 0x10001)));
        let flushed = narrowed.iter().map(|&it| widened(if it & 0x7fff < 0x400 { it & 0x8000 } else { it }));
        assert!(run(context, "%r = OpQuantizeToF16 %float %f  %y = OpBitcast %uint %r", &floats).into_iter().eq(flushed));

        let given = [7.3, -7.3, 1e9f32];
        let remainder = "%two = OpFAdd %float %one %one  %d = OpFAdd %float %two %one  %r = OpFRem %float %f %d  %y = OpBitcast %uint %r";
        assert_eq!(run(context, remainder, &given.map(f32::to_bits)), given.map(|x| (x - 3.0 * (x / 3.0).trunc()).to_bits()));
    });
}

#[test]
#[ignore = "needs the SPIR-V headers; run cargo xtask test"]
fn every_instruction_of_glsl_has_a_definition_or_a_reason() {
    let grammar =
        std::fs::read(tools::SPIRV_GRAMMARS.path().join("extinst.glsl.std.450.grammar.json")).unwrap();
    let (grammar, library): (serde_json::Value, _) =
        (serde_json::from_slice(&grammar).unwrap(), Library::standard());
    let mappings =
        builtins_gen::internal::definitions(&library).with_mappings().iter().flat_map(|it| it.mappings());
    let claimed =
        Vec::from_iter(mappings.filter(|it| it.set.name() == "glsl_std").map(|it| it.name.as_str()));
    let names = grammar["instructions"].as_array().unwrap().iter().map(|it| it["opname"].as_str().unwrap());
    // The linker expands the matrices itself, the pipeline interpolates, and the rest are exact everywhere.
    let others = "SSign Determinant MatrixInverse IMix PackDouble2x32 UnpackDouble2x32 FindILsb FindSMsb \
        InterpolateAtCentroid InterpolateAtSample InterpolateAtOffset";
    assert_eq!(Vec::from_iter(names.filter(|name| !claimed.contains(name))).join(" "), others);
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn a_kernel_loses_its_fast_math_and_its_contraction() {
    let module = Kernel {
        annotations: "OpDecorate %a FPFastMathMode Fast  OpDecorate %c FPFastMathMode AllowRecip",
        main: "%a = OpFMul %float %one %one  %b = OpFAdd %float %a %a  %c = OpFDiv %float %b %a  %d = OpFRem %float %c %b
               %e = OpExtInst %float %std native_sin %d  %f = OpExtInst %float %std fma %e %e %e",
        ..Kernel::default()
    };
    let linked = link(&module.assemble(), &reproducible(&[]));
    validate(&linked.bytes, "spv1.3");
    let text = disassemble(&linked.bytes);
    assert!(
        text.contains("ContractionOff")
            && text.lines().all(|it| !it.contains("FPFastMath") || it.ends_with("None"))
    );
    assert_eq!(replaced(&linked), ["OpFDiv", "OpFRem", "OpenCL.std native_sin"]);
    assert_eq!(linked.replaced[1].overload, "float fmod(float, float)");
    assert_eq!((left(&linked), modes(&linked)), (vec![], vec!["DenormPreserve 32 false".to_owned()]));
    assert!(linked.notes.concat().contains("-ffp-contract=off"));
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn a_shader_loses_its_default_flags_and_its_relaxed_precision() {
    let body = "%f = OpBitcast %float %x  %p = OpFMul %float %f %f  %s = OpFAdd %float %p %f  %y = OpBitcast %uint %s";
    let annotations = "OpDecorate %p RelaxedPrecision";
    let modes = "OpExecutionModeId %main FPFastMathDefault %float %fast";
    let linked =
        link(&Shader { modes, annotations, body, ..Shader::default() }.assemble(), &reproducible(&ALL_MODES));
    validate_recent(&linked.bytes, "vulkan1.1");
    let text = String::from_utf8(translate(
        tools::RECENT_SPIRV_DIS.command().arg("--no-indent"),
        "in.spv",
        &linked.bytes,
    ))
    .unwrap();
    assert!(
        text.contains("FPFastMathDefault %float %uint_0") && !text.contains("RelaxedPrecision"),
        "{text}"
    );
    assert_eq!(
        ["FPFastMathMode None", "NoContraction", "SignedZeroInfNanPreserve 32"]
            .map(|it| text.matches(it).count()),
        [2, 0, 0]
    );

    let linked = link(&Shader { annotations, body, ..Shader::default() }.assemble(), &reproducible(&[]));
    assert_eq!(disassemble(&linked.bytes).matches("NoContraction").count(), 2);
}

#[test]
#[ignore = "needs glslang and spirv-val; run cargo xtask test"]
fn the_modes_are_reported_for_each_width_and_added_on_request() {
    let source = "#version 450\n#extension GL_EXT_shader_16bit_storage : require
        layout(binding = 0) buffer Data { float f; float16_t h; double d; }; void main() { h = float16_t(f * f); }";
    let module = compile_shader(source, &[]);
    let plain = link(&module, &reproducible(&[]));
    assert_eq!((plain.left.len(), plain.modes.len(), &plain.requires[..]), (0, 6, &[][..]));
    assert!(plain.to_string().contains("needs       DenormPreserve 16: up to the device"));

    let partly = link(&module, &reproducible(&[FloatMode::RoundingModeRTE]));
    assert_eq!(
        Vec::from_iter(modes(&partly).into_iter().filter(|it| it.ends_with("true"))),
        ["RoundingModeRTE 16 true", "RoundingModeRTE 32 true"]
    );
    assert_eq!(partly.requires, ["RoundingModeRTE", "SPV_KHR_float_controls"]);
    let whole = link(&partly.bytes, &reproducible(&ALL_MODES));
    validate(&whole.bytes, "vulkan1.1");
    assert!(
        whole.modes.iter().all(|it| it.is_declared)
            && disassemble(&whole.bytes).matches("OpExecutionMode").count() == 7
    );
}

#[test]
#[ignore = "needs glslang and spirv-tools; run cargo xtask test"]
fn what_could_still_differ_is_reported_and_strict_refuses_it() {
    let refusal = |module: &[u8]| {
        let mut options = reproducible(&ALL_MODES);
        let report = link(module, &options).to_string();
        options.strict = true;
        (report, Library::standard().link(module, &options).unwrap_err().to_string())
    };
    let fragment = "#version 450\nlayout(binding = 0) uniform sampler2D image; layout(binding = 1, rgba8) uniform image2D copy;
        layout(location = 0) in vec2 place;
        void main() { imageStore(copy, ivec2(0), texture(image, place) * dFdx(place.x)); }";
    let (report, error) = refusal(&translate(tools::GLSLANG.command().arg("-V"), "shader.frag", fragment));
    for cause in
        ["OpDPdx x1", "OpImageSampleImplicitLod x1", "OpImageWrite x1", "`main` is no compute shader"]
    {
        assert!(report.contains(cause) && error.contains(cause), "{cause}: {report}{error}");
    }
    let body = "%f = OpBitcast %float %x  %p = OpFMul %float %f %f  %y = OpBitcast %uint %p";
    for (modes, cause) in
        [("RoundingModeRTZ", "directed rounding of float"), ("DenormFlushToZero", "flushes the denormals")]
    {
        let module =
            Shader { modes: &format!("OpExecutionMode %main {modes} 32"), body, ..Shader::default() }
                .assemble();
        validate(&link(&module, &reproducible(&ALL_MODES)).bytes, "vulkan1.1");
        assert!(refusal(&module).1.contains(cause), "{modes}");
    }
    let functions = "%f = OpFunction %void None %action  OpFunctionEnd";
    let importing = Kernel {
        annotations: "OpDecorate %f LinkageAttributes \"theirs\" Import",
        functions,
        ..Kernel::default()
    };
    assert!(refusal(&importing.assemble()).1.contains("theirs is unresolved"));
}

#[test]
#[ignore = "needs glslang; run cargo xtask test"]
fn a_module_with_no_arithmetic_left_needs_no_mode() {
    let linked = |expression: &str| {
        let source = format!(
            "#version 450\nlayout(binding = 0) buffer Data {{ float x, y; }};\nvoid main() {{ x = {expression}; }}"
        );
        let linked = link(&compile_shader(&source, &[]), &reproducible(&ALL_MODES));
        (linked.modes.len(), linked.requires.is_empty())
    };
    assert_eq!(["min(x, floor(y))", "exp(x)"].map(linked), [(0, true), (3, false)]);
}

#[test]
fn options_that_contradict_it_are_refused() {
    let refusal = |change: fn(&mut LinkOptions)| {
        let mut options = reproducible(&ALL_MODES);
        change(&mut options);
        Library::standard().link(&[], &options).unwrap_err().to_string()
    };
    assert!(refusal(|it| it.profile = Profile::Native).contains("not reproducible"));
    assert!(refusal(|it| it.only = vec!["exp".into()]).contains("replaces every builtin"));
    assert!(refusal(|it| it.reproducible = false).contains("belong to `--reproducible`"));
}
