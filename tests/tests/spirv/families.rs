//! The families from `arithmetic` on, in what real compilers write: imported, as stubs and
//! as instructions. The instructions meet the known cases of these families.

use builtins_core::Scalar;
use builtins_core::overload::Overload;
use builtins_gen::internal::device::vulkan::{Context, Validation};
use builtins_gen::internal::device::{Generated, kernel};
use builtins_gen::internal::inputs;
use builtins_gen::{Library, LinkOptions, Options, Profile, Target};
use builtins_tests::device::{Device, glsl_module};
use builtins_tests::tools::Runtime;
use builtins_tests::{is_full_run, sample, seed};

use crate::running::wrong_results;
use crate::support::*;

const FAMILIES: [&str; 5] = ["arithmetic", "geometric", "memory", "transcendental", "approximate"];
const BATCH: usize = 80;

fn supported(device: &Device) -> Vec<Overload> {
    let mut overloads = builtins_tests::overloads();
    overloads.retain(|it| it.builtin.families().any(|family| FAMILIES.contains(&family)));
    device.supported(overloads)
}

/// One overload of each builtin, with those of the known cases and the stores of three floats.
fn with_known_cases(all: Vec<Overload>, subject: &str) -> Vec<Overload> {
    let known = Vec::from_iter(inputs::known_cases());
    let (always, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|overload| {
        let has_types =
            |case: &inputs::KnownCase| case.args.iter().map(|arg| arg.ty()).eq(overload.params.clone());
        let stores_three = ["vstore3", "vstore_half3", "vstorea_half3"].contains(&&*overload.name);
        known.iter().any(|case| case.name == overload.name && has_types(case))
            || stores_three && overload.params[0].scalar == Scalar::F32
    });
    [always, sample(others, subject, 0)].concat()
}

#[derive(Clone, Copy, PartialEq)]
enum Producer {
    Clang22,
    Clang15,
}

impl Producer {
    /// Its half of the overloads, or in a full run all of them.
    fn share(self, overloads: Vec<Overload>) -> Vec<Overload> {
        if is_full_run() { overloads } else { overloads.into_iter().skip(self as usize).step_by(2).collect() }
    }

    /// For addresses of 32 or 64 `bits`, in this `version` of OpenCL C.
    fn compile(self, source: &str, bits: u32, version: &str) -> Vec<u8> {
        let target = if bits == 32 { "spir" } else { "spir64" };
        match self {
            Producer::Clang22 => {
                with_clang_22(source, &format!("--target=spirv{bits} -cl-std=CL{version} -O1"))
            }
            // llvm-spirv 15 writes the harness's optimised loops wrongly.
            Producer::Clang15 => with_clang_15(source, &format!("--target={target} -cl-std=CL{version} -O0")),
        }
    }
}

/// Each producer meets one runtime by default, which changes with the `turn` and the seed; and both in a full run.
fn on_opencl(turn: u64, test: impl Fn(&Device, Producer)) {
    for (turn, runtime) in (turn + seed() % 2..).zip([Runtime::Intel, Runtime::Pocl7]) {
        for (turn, producer) in (turn..).zip([Producer::Clang22, Producer::Clang15]) {
            if turn % 2 == 0 || is_full_run() {
                runtime.enter(|| test(&Device::open(runtime), producer));
            }
        }
    }
}

#[test]
#[ignore = "needs both clangs, spirv-val, PoCL 7 and Intel's runtime; run cargo xtask test"]
fn imported_by_kernels() {
    on_opencl(0, |device, producer| {
        for batch in producer.share(sample(supported(device), "imports", 0)).chunks(BATCH) {
            let options = Options::default();
            let generated = &Generated::new(Target::OpenCl, &options, batch.to_vec()).unwrap();
            let source = kernel::source(&generated.text("opencl/builtins_decl.h"), batch, &generated.names());
            let linked = |bits, version| {
                let linked = link(&producer.compile(&source, bits, version), &LinkOptions::default());
                assert!(
                    linked.supplied.len() >= batch.len() && linked.unresolved.is_empty(),
                    "{:?}",
                    linked.unresolved
                );
                validate(&linked.bytes, &format!("spv1.{}", minor_version(&linked.bytes)));
                linked.bytes
            };
            linked(32, "1.2");
            // There, a pointer with no address space is a generic one.
            assert_eq!(wrong_results(device, generated, &linked(64, "2.0")), [""; 0]);
        }
    });
}

fn with_standard_names(batch: &[Overload]) -> String {
    let names = Vec::from_iter(batch.iter().map(|overload| overload.name.clone()));
    kernel::source("#define divide(x, y) (x / y)", batch, &names)
}

#[test]
#[ignore = "needs both clangs, spirv-val, PoCL 7 and Intel's runtime; run cargo xtask test"]
fn replaced_in_kernels() {
    on_opencl(1, |device, producer| {
        // clang declares no aligned form of one lane, and clang 22 writes `vloada_half3` as `vload_half3`.
        let is_sound = |it: &Overload| {
            !(it.name.contains("a_half") && it.lanes == 1
                || it.name == "vloada_half3" && producer == Producer::Clang22)
        };
        let mut overloads = producer.share(with_known_cases(supported(device), "instructions"));
        overloads.retain(is_sound);
        for batch in overloads.chunks(BATCH) {
            let module = producer.compile(&with_standard_names(batch), 64, "1.2");
            let linked = link(&module, &replacing_only(&FAMILIES.join(",")));
            // That is the `dot` of two scalars.
            assert!(linked.left.iter().all(|it| it.instruction == "OpFMul"), "{:?}", linked.left);
            validate(&linked.bytes, &format!("spv1.{}", minor_version(&module)));
            let options = Options::default();
            let generated = &Generated::new(Target::OpenCl, &options, batch.to_vec()).unwrap();
            assert_eq!(wrong_results(device, generated, &linked.bytes), [""; 0]);
        }
    });
}

/// The driver's own instructions would pass, so these wrong bodies must show.
#[test]
#[ignore = "needs both clangs, PoCL 7 and Intel's runtime; run cargo xtask test"]
fn a_planted_body_shows_in_kernels() {
    let text = "#[builtin] #[replaces(opencl_std = \"frexp\")] fn a(x: f32) -> (f32, i32) { (frexp(x).0, 7) }
        #[builtin(load)] #[replaces(opencl_std = \"vloadn\")] fn b(x: u32) -> u32 { !x }
        #[builtin(store, aligned)] #[replaces(opencl_std = \"vstoren\")] fn c(x: u32) -> u32 { x }
        #[builtin(store)] #[replaces(opencl_std = \"vstore_half_r rtz\")] fn d(x: f32) -> f16 { convert_rtp(x) }";
    on_opencl(0, |device, producer| {
        let (standard, options) = (Library::standard(), Options::default());
        let calls = [
            ("frexp", "float"),
            ("vload3", "uint3"),
            ("vstore3", "uint3"),
            ("vstore_half_rtz", "float"),
            ("vstore_half_rtn", "float"),
        ];
        let batch = calls.map(|(name, ty)| builtins_tests::overload(&standard, name, &[ty]));
        let module = producer.compile(&with_standard_names(&batch), 64, "1.2");
        let linked = link_with(
            &standard.with_source("mine.rs", text).unwrap(),
            &module,
            &replacing_only("everything"),
        );
        let wrong = wrong_results(
            device,
            &Generated::new(Target::OpenCl, &options, batch.to_vec()).unwrap(),
            &linked.bytes,
        );
        let wrong = Vec::from_iter(wrong.iter().map(|it| it.split_once(':').unwrap().0));
        assert_eq!(wrong, Vec::from_iter(batch[..4].iter().map(Overload::to_string)));
    });
}

#[test]
#[ignore = "needs glslang, spirv-val and lavapipe; run cargo xtask test"]
fn as_stubs_in_shaders() {
    Runtime::Lavapipe.enter(|| {
        // Unlinked, these have the driver's own functions in them, some of which give other results.
        let (device, native) = (Device::open(Runtime::Lavapipe), options(Profile::Native, ""));
        for batch in sample(supported(&device), "stubs", 0).chunks(BATCH) {
            let stubs = Generated::new(Target::Glsl, &native, batch.to_vec()).unwrap();
            let module = glsl_module(&stubs, &stubs.text("glsl/builtins.glsl"));
            let linked = link(&module, &LinkOptions::default());
            assert_eq!((linked.supplied.len(), &linked.unresolved[..]), (batch.len(), &[][..]));
            validate(&linked.bytes, "vulkan1.1");
            let exact = Options::default();
            let generated = &Generated::new(Target::Glsl, &exact, batch.to_vec()).unwrap();
            assert_eq!(wrong_results(&device, generated, &linked.bytes), [""; 0]);
        }
    });
}

#[test]
#[ignore = "needs glslang, spirv-val and lavapipe; run cargo xtask test"]
fn replaced_in_shaders() {
    let same = ["fma", "sqrt", "frexp", "modf", "dot", "cross", "length", "distance", "normalize"];
    let macros = String::from_iter(same.map(|name| format!("#define bi_{name} {name}\n")))
        + "#define bi_rsqrt inversesqrt\n#define bi_divide(x, y) (x / y)";
    let is_in_glsl = |it: &Overload| {
        macros.contains(&format!("bi_{}", it.name)) && (it.name != "cross" || it.array_lanes == 3)
    };
    Runtime::Lavapipe.enter(|| {
        let (device, options) = (Device::open(Runtime::Lavapipe), Options::default());
        let overloads = supported(&device).into_iter().filter(is_in_glsl).collect();
        for batch in with_known_cases(overloads, "shaders").chunks(BATCH) {
            let generated = &Generated::new(Target::Glsl, &options, batch.to_vec()).unwrap();
            let linked = link(&glsl_module(generated, &macros), &replacing_only("arithmetic,geometric"));
            assert!(linked.left.iter().all(|it| it.instruction == "OpFMul"), "{:?}", linked.left);
            validate(&linked.bytes, "vulkan1.1");
            assert_eq!(wrong_results(&device, generated, &linked.bytes), [""; 0]);
        }
        // Unlinked, the shader fails, so it is our body that ran.
        let fma = vec![builtins_tests::overload(&Library::standard(), "fma", &["float"; 3])];
        let generated = &Generated::new(Target::Glsl, &options, fma).unwrap();
        assert_eq!(wrong_results(&device, generated, &glsl_module(generated, &macros)).len(), 1);
    });
}

#[test]
#[ignore = "needs glslang, spirv-val and lavapipe; run cargo xtask test"]
fn every_transcendental_of_glsl_is_replaced() {
    let same = "acos acosh asin asinh atan atanh cos cosh exp exp2 log log2 pow sin sinh tan tanh";
    let macros = String::from_iter(same.split(' ').map(|name| format!("#define bi_{name} {name}\n")))
        + "#define bi_atan2 atan\n";
    Runtime::Lavapipe.enter(|| {
        let (device, options) = (Device::open(Runtime::Lavapipe), Options::default());
        let mut overloads = device.supported(builtins_tests::long_overloads());
        overloads
            .retain(|it| macros.contains(&format!("bi_{} ", it.name)) && it.result.scalar != Scalar::F64);
        for batch in sample(overloads, "glsl", 0).chunks(BATCH) {
            let generated = &Generated::new(Target::Glsl, &options, batch.to_vec()).unwrap();
            let module = glsl_module(generated, &macros);
            let linked = link(&module, &replacing_only("transcendental"));
            assert!(linked.left.is_empty(), "{:?}", linked.left);
            validate(&linked.bytes, "vulkan1.1");
            assert_eq!(wrong_results(&device, generated, &linked.bytes), [""; 0]);
            assert!(
                2 * wrong_results(&device, generated, &module).len() > batch.len(),
                "the driver's own pass"
            );
        }
    });
}

#[test]
#[ignore = "needs glslang, spirv-val and lavapipe; run cargo xtask test"]
fn fract_has_glsls_formula_and_modf_stores_into_a_buffer() {
    let source = "#version 450\nlayout(binding = 0) buffer Data { vec4 x, part, whole; };
                  void main() { part = modf(x, whole); x = fract(x); }";
    Runtime::Lavapipe.enter(|| {
        let linked = link(&compile_shader(source, &[]), &replacing_only("fract,modf"));
        assert_eq!(replaced(&linked), ["GLSL.std.450 Modf", "GLSL.std.450 Fract"]);
        validate(&linked.bytes, "vulkan1.0");
        let mut data = [[-1e-20_f32, 2.25, -2.25, -3.0], [7.0; 4], [7.0; 4]];
        let context = Context::first(Validation::On).unwrap();
        context.run(&linked.bytes, 1, &mut [bytemuck::bytes_of_mut(&mut data)]).unwrap();
        let expected = [[1.0_f32, 0.25, 0.75, 0.0], [-1e-20, 0.25, -0.25, -0.0], [-0.0, 2.0, -2.0, -3.0]];
        assert_eq!(bytemuck::bytes_of(&data), bytemuck::bytes_of(&expected), "{data:?}");
    });
}
