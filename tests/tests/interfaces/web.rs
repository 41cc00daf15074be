//! The recipes for WGSL and for Metal.

use std::collections::BTreeSet;

use builtins_core::Scalar;
use builtins_core::overload::Overload;
use builtins_gen::internal::device::{Generated, shader};
use builtins_gen::{Feature, Library, LinkOptions, Options, Target};
use builtins_tests::tools;
use builtins_tests::{every_overload, sample};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use serde_json::Value as Json;

/// With nothing that WebGPU lacks.
fn validated(module: &naga::Module) -> Result<ModuleInfo, String> {
    Validator::new(ValidationFlags::all(), Capabilities::empty())
        .validate(module)
        .map_err(|error| format!("{error:?}"))
}

/// What `naga shader.spv shader.wgsl` does, and then what a browser does first.
fn to_wgsl(spirv: &[u8]) -> Result<naga::Module, String> {
    let module =
        naga::front::spv::parse_u8_slice(spirv, &Default::default()).map_err(|error| error.to_string())?;
    let text =
        naga::back::wgsl::write_string(&module, &validated(&module)?, naga::back::wgsl::WriterFlags::empty());
    let text = text.map_err(|error| error.to_string())?;
    let module = naga::front::wgsl::parse_str(&text).map_err(|error| error.emit_to_string(&text))?;
    validated(&module).map(|_| module)
}

fn to_metal(spirv: &[u8]) -> Result<String, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, spirv).unwrap();
    tools::try_run(tools::SPIRV_CROSS.command().args(["--msl", "--msl-version", "20000"]).arg(file.path()))
}

fn is_on_words(overload: &Overload) -> bool {
    overload.types().all(|ty| (ty.scalar.bits() == 32 || ty.scalar == Scalar::Bool) && ty.lanes <= 4)
        && overload.builtin.signature().access.is_none()
}

#[test]
fn float_and_32_bit_integers_need_no_other_type() {
    let mut options = Options::default();
    (options.targets, options.only) = (vec![Target::SpirvVulkan], vec!["everything".into()]);
    options.features = vec![Feature::Wgsl];
    (options.types, options.widths) = (["float", "int", "uint", "bool"].map(String::from).into(), vec![1, 3]);
    let output = Library::standard().generate(&options).unwrap();
    let manifest: Json = serde_json::from_slice(output.file("manifest.json").unwrap()).unwrap();
    let rows = manifest["exports"].as_array().unwrap();
    let needy = rows.iter().filter(|row| row["targets"]["spirv-vulkan"]["requires"] != serde_json::json!([]));
    // Its result has 64 bits.
    assert_eq!(
        BTreeSet::from_iter(needy.map(|row| row["name"].as_str().unwrap())),
        BTreeSet::from(["upsample"])
    );
    assert!(rows.len() > 600);
}

#[test]
#[ignore = "needs spirv-cross; run cargo xtask test"]
fn every_builtin_on_those_types_translates() {
    let (mut options, mut failures) = (Options::default(), Vec::new());
    options.features = vec![Feature::Wgsl];
    let overloads = sample(every_overload().into_iter().filter(is_on_words).collect(), "web", 0);
    let translate = |batch: &[Overload]| {
        let module =
            shader::module(&Generated::new(Target::SpirvVulkan, &options, batch.to_vec()).unwrap()).unwrap();
        to_wgsl(&module).and_then(|_| to_metal(&module)).err()
    };
    for batch in overloads.chunks(32).filter(|batch| translate(batch).is_some()) {
        failures.extend(batch.chunks(1).filter_map(|one| Some(format!("{}: {}", one[0], translate(one)?))));
    }
    assert!(overloads.len() > 150 && failures.is_empty(), "{failures:#?}");
}

#[test]
#[ignore = "needs glslang, spirv-cross and lavapipe; run cargo xtask test"]
fn a_linked_shader_keeps_its_exact_results_through_wgsl() {
    use builtins_gen::internal::device::vulkan::{Context, Validation};

    let source = "#version 450
        layout(binding = 0) buffer Data { vec4 v[]; };
        float bi_med3(float x, float y, float z) { return x; }
        void main() {
            vec4 x = v[gl_GlobalInvocationID.x];
            v[gl_GlobalInvocationID.x] = vec4(bi_med3(x.x, x.y, x.z), round(x.y), min(x.z, x.w), fma(x.x, x.y, x.w));
        }";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("shader.comp"), source).unwrap();
    tools::run(tools::GLSLANG.command().current_dir(&folder).args(["-V", "shader.comp", "-o", "shader.spv"]));
    let mut options = LinkOptions::default();
    (options.reproducible, options.features) = (true, vec![Feature::Wgsl]);
    let linked = Library::standard()
        .link(&std::fs::read(folder.path().join("shader.spv")).unwrap(), &options)
        .unwrap();
    assert!(to_metal(&linked.bytes).unwrap().contains("kernel void main0("));

    let module = to_wgsl(&linked.bytes).unwrap();
    let back =
        naga::back::spv::write_vec(&module, &validated(&module).unwrap(), &Default::default(), None).unwrap();
    tools::Runtime::Lavapipe.enter(|| {
        let given =
            [[1.0, 2.5, f32::NAN, -3.0], [1.000_000_1, -0.999_999_9, -0.0, 1.0], [3e-39, 0.5, 1e-45, 0.0f32]];
        let expected = given.map(|[x, y, z, w]| {
            [builtins::med3(x, y, z), builtins::round(y), builtins::fmin(z, w), builtins::fma(x, y, w)]
                .map(f32::to_bits)
        });
        let mut actual = given.map(|it| it.map(f32::to_bits));
        let buffer = bytemuck::cast_slice_mut(&mut actual);
        Context::first(Validation::On).unwrap().run(bytemuck::cast_slice(&back), 3, &mut [buffer]).unwrap();
        assert_eq!(actual, expected);
    });
}
