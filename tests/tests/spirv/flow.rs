//! Loops, rare paths, tables and helpers: in the libraries, and linked into modules from real compilers.

use builtins_core::overload::Overload;
use builtins_gen::internal::definitions;
use builtins_gen::internal::device::vulkan::{Context, Validation};
use builtins_gen::internal::device::{Generated, kernel};
use builtins_gen::{Library, LinkOptions, Options, Profile, Target};
use builtins_tests::device::{Device, glsl_module};
use builtins_tests::tools::{self, Runtime, SPIRV_CROSS};

use crate::running::wrong_results;
use crate::support::*;

fn with_flow() -> Library {
    Library::standard().with_source("flow.rs", include_str!("sources/flow.rs")).unwrap()
}

fn overloads(library: &Library, widths: &[u8]) -> Vec<Overload> {
    let all = ["euclid", "wander", "unpack"].map(|name| definitions(library).get(name).unwrap().overloads());
    all.concat().into_iter().filter(|overload| widths.contains(&overload.lanes)).collect()
}

/// Each is there once, under its name.
#[track_caller]
fn check_tables_and_helper(module: &[u8]) {
    let text = disassemble(module);
    for name in ["SQUARES", "STEPS", "scramble"] {
        assert_eq!(text.matches(&format!("\"builtins.{name}")).count(), 1, "{name}");
    }
    let is_table = |line: &&str| line.contains(" Private %") || line.contains(" UniformConstant %");
    assert_eq!(text.lines().filter(|line| line.contains("OpVariable")).filter(is_table).count(), 2);
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn a_library_has_each_table_and_helper_once() {
    let output = with_flow().generate(&options(Profile::Exact, "user")).unwrap();
    for (file, environment) in [("kernel32", "spv1.0"), ("kernel64", "opencl2.0"), ("vulkan", "spv1.3")] {
        let module = output.file(&format!("spirv/{file}.spv")).unwrap();
        validate(module, environment);
        check_tables_and_helper(module);
    }
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn a_type_that_only_a_held_line_has_is_required() {
    let text = "#[builtin] pub fn wide(x: u32) -> u32 { if unlikely(x > 9) { ((x as u64 * 77) >> 7) as u32 } else { x } }";
    let library = Library::standard().with_source("wide.rs", text).unwrap();
    let mut options = options(Profile::Exact, "user");
    options.widths = vec![1];
    let output = library.generate(&options).unwrap();
    validate(output.file("spirv/vulkan.spv").unwrap(), "spv1.3");
    assert_eq!(
        String::from_utf8_lossy(output.file("manifest.json").unwrap()).matches("\"Int64\"").count(),
        2
    );
    let module = crate::imports::importing("", "", &[("_Z7bi_widej", "int", &["int"])]);
    assert_eq!(link_with(&library, &module, &LinkOptions::default()).requires, ["Int64"]);
}

#[test]
#[ignore = "needs both clangs, spirv-tools, PoCL 7 and Intel's runtime; run cargo xtask test"]
fn imports_run_in_kernels() {
    for runtime in [Runtime::Intel, Runtime::Pocl7] {
        runtime.enter(|| {
            let (device, library, options) = (Device::open(runtime), with_flow(), Options::default());
            let generated =
                &Generated::new(Target::OpenCl, &options, overloads(&library, &[1, 3, 8])).unwrap();
            let header = generated.text("opencl/builtins_decl.h");
            let source = kernel::source(&header, generated.overloads(), &generated.names());
            // From SPIR-V 1.4 on, an entry point lists its tables.
            for module in [
                with_clang_22(&source, "--target=spirv64v1.4 -cl-std=CL1.2 -O2"),
                with_clang_15(&source, "--target=spir64 -cl-std=CL2.0 -O0"),
            ] {
                let linked = link_with(&library, &module, &LinkOptions::default());
                assert_eq!(linked.unresolved, []);
                validate(&linked.bytes, &format!("spv1.{}", minor_version(&module)));
                check_tables_and_helper(&linked.bytes);
                assert_eq!(wrong_results(&device, generated, &linked.bytes), [""; 0]);
            }
        });
    }
}

const STUBS: &str = "#define STUBS(U, I) U bi_euclid(U x, const U y, out U z) { z = y; return x; } \
    I bi_wander(U x, out I is_odd) { is_odd = I(2); return I(x); }
    STUBS(uint, int) STUBS(uvec4, ivec4)
    vec2 bi_unpack(uint word) { return vec2(0); }";

#[test]
#[ignore = "needs glslang, spirv-tools, spirv-cross and lavapipe; run cargo xtask test"]
fn stubs_run_in_shaders_and_after_spirv_cross() {
    Runtime::Lavapipe.enter(|| {
        let (device, library, options) = (Device::open(Runtime::Lavapipe), with_flow(), Options::default());
        let generated = &Generated::new(Target::Glsl, &options, overloads(&library, &[1, 4])).unwrap();
        let linked = link_with(&library, &glsl_module(generated, STUBS), &LinkOptions::default());
        assert_eq!((linked.supplied.len(), &linked.requires[..]), (5, &[][..]));
        validate(&linked.bytes, "vulkan1.1");
        check_tables_and_helper(&linked.bytes);
        assert_eq!(wrong_results(&device, generated, &linked.bytes), [""; 0]);

        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &linked.bytes).unwrap();
        let translated = |language| tools::run(SPIRV_CROSS.command().arg(file.path()).arg(language));
        assert!(translated("--msl").contains("builtins_SQUARES"));
        let again = compile_shader(&translated("--vulkan-semantics"), &["--target-env", "vulkan1.1"]);
        assert_eq!(wrong_results(&device, generated, &again), [""; 0]);

        // naga refuses these.
        let text = disassemble(&linked.bytes);
        assert!(
            text.contains("OpSelect %v4bool")
                && !text.contains("LogicalAnd %v")
                && !text.contains("LogicalOr %v")
        );
    });
}

#[test]
#[ignore = "needs glslang, spirv-val and lavapipe; run cargo xtask test"]
fn a_shader_lists_our_tables_from_version_1_4_on() {
    let source = format!(
        "#version 450\n{STUBS}\nlayout(binding = 0) buffer Data {{ uvec4 x, y; }};
         void main() {{ x = bi_euclid(x, y, y); }}"
    );
    Runtime::Lavapipe.enter(|| {
        let context = Context::first(Validation::On).unwrap();
        for (version, vulkan) in [("1.0", "1.0"), ("1.4", "1.1spv1.4"), ("1.6", "1.3")] {
            let module = compile_shader(&source, &["--target-env", &format!("spirv{version}")]);
            let linked = link_with(&with_flow(), &module, &LinkOptions::default());
            validate(&linked.bytes, &format!("vulkan{vulkan}"));
            // Neighbours in Fibonacci's sequence take the most turns.
            let mut words: [u32; 8] = [9, 1_836_311_903, 70, 2, 6, 1_134_903_170, 42, 0];
            context.run(&linked.bytes, 1, &mut [bytemuck::bytes_of_mut(&mut words)]).unwrap();
            assert_eq!(words, [3, 1, 14, 2, 9, 1, 196, 4]);
        }
    });
}

#[test]
#[ignore = "needs spirv-tools and lavapipe; run cargo xtask test"]
fn an_instruction_in_a_loops_header_is_replaced_without_splitting_it() {
    let text = "const PRIMES: [u32; 3] = [2, 3, 5];
        #[builtin] #[replaces(glsl_std = \"FindUMsb\")] fn prime(at: u32) -> u32 { PRIMES[at as usize] }
        #[builtin] #[replaces(glsl_std = \"UMin\")] fn without(x: u32, factor: u32) -> u32 {
            let mut rest = x;
            for _ in 0..32 { if rest % factor != 0 { break; } rest /= factor; }
            rest
        }";
    let body = "%three = OpExtInst %uint %std FindUMsb %unit  OpBranch %head  %head = OpLabel
        %turn = OpPhi %uint %first %start %next %head  %rest = OpPhi %uint %x %start %y %head
        %factor = OpExtInst %uint %std FindUMsb %turn  %y = OpExtInst %uint %std UMin %rest %factor
        %next = OpIAdd %uint %turn %unit  %more = OpULessThan %bool %next %three
        OpLoopMerge %end %head None  OpBranchConditional %more %head %end  %end = OpLabel";
    Runtime::Lavapipe.enter(|| {
        let library = Library::standard().with_source("mine.rs", text).unwrap();
        let linked = link_with(&library, &Shader { body, ..Shader::default() }.assemble(), &replacing());
        validate_recent(&linked.bytes, "spv1.3");
        // The validation layers would miss the module's float modes, which this lavapipe does not list.
        let context = Context::first(Validation::Off).unwrap();
        assert_eq!(run_shader(&context, &linked.bytes, &[1, 360, 7 << 20, 11 * 81 * 125]), [1, 1, 7, 11]);
    });
}
