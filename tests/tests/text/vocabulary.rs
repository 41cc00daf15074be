//! A mapping to any instruction, on any types, gives output that the target's own tools accept.

use std::collections::BTreeSet;

use builtins_core::ir::Op;
use builtins_core::syntax::InstructionSet::{self, *};
use builtins_gen::internal::{self, Job, device};
use builtins_gen::{Feature, Profile, Target};
use builtins_tests::device::validate;
use builtins_tests::tools;

use crate::{Generated, glsl, opencl, options, with_definitions};

/// Signatures, each with a body. Most are wrong for any one instruction.
const SHAPES: [&str; 31] = [
    "<T: Number>(x: T) -> T { x }",
    "<T: Number>(x: T) -> T::Bits { 0 }",
    "<T: Number>(x: T) -> i32 { 0 }",
    "<T: Number>(x: T) -> u16 { 0 }",
    "<T: Number>(x: T) -> f32 { 0.0 }",
    "<T: Number>(x: T) -> bool { true }",
    "<T: Number>(x: T) -> (T, T) { (x, x) }",
    "<T: Number>(x: T) -> (T, i32) { (x, 0) }",
    "<T: Number>(x: T, y: T) -> (T, i32) { (x, 0) }",
    "(x: bool) -> bool { x }",
    "<const N: usize>(x: [bool; N]) -> bool { true }",
    "<T: Number, const N: usize>(x: [T; N]) -> T { x[0] }",
    "<T: Number, const N: usize>(x: [T; N]) -> bool { true }",
    "<T: Float, const N: usize>(x: [T; N]) -> u32 { 0 }",
    "<T: Number>(x: T, #[or_scalar] y: T) -> T { x }",
    "<T: Number>(x: T, #[scalar] y: T) -> T { x }",
    "<T: Number>(x: T, y: T) -> T::Bits { 0 }",
    "<T: Number>(x: T, y: T) -> bool { true }",
    "<T: Number>(x: T, y: i32) -> T { x }",
    "(x: bool, y: bool) -> bool { x }",
    "(x: i16, y: u16) -> i32 { 0 }",
    "<T: Number, const N: usize>(x: [T; N], y: [T; N]) -> T { x[0] }",
    "<T: Number, const N: usize>(x: [T; N], y: T::Bits) -> T { x[0] }",
    "<T: Number>(x: T, y: T, z: T) -> T { x }",
    "<T: Number>(x: T, y: T, #[scalar] z: T) -> T { x }",
    "<T: Number>(x: T, #[scalar] y: u32, #[scalar] z: u32) -> T { x }",
    "<T: Number>(x: T, y: T, z: bool) -> T { x }",
    "<T: Number>(x: T, y: T, z: T::Bits) -> T { x }",
    "<T: Number>(x: bool, y: T, z: T) -> T { y }",
    "<T: Float, const N: usize>(x: [T; N], y: [T; N], z: T::Bits) -> T { x[0] }",
    "<T: Int>(x: T, y: T, #[scalar] z: u32, #[scalar] w: u32) -> T { x }",
];

/// Checks the output for each instruction of `set`, in each shape where the back end takes it. Gives their names.
fn taken(target: Target, set: InstructionSet, check: impl Fn(&device::Generated<'_>)) -> BTreeSet<String> {
    let mut options = options(target, Profile::Native, "user");
    options.widths = vec![1, 2, 3, 4];
    options.features.extend(matches!(set, AmdTrinary | AmdTrinaryGlsl).then_some(Feature::AmdTrinary));
    let names = internal::instruction_names(set);
    let mut text = String::new();
    for (index, (name, shape)) in names.iter().flat_map(|name| SHAPES.map(|shape| (name, shape))).enumerate()
    {
        let bools = if shape.contains("bool") { "(bools)" } else { "" };
        text += &format!("#[builtin{bools}] #[native({} = \"{name}\")] pub fn f{index}{shape}\n", set.name());
    }
    let library = with_definitions(&text);
    assert_eq!(library.warnings(), [""; 0]);
    let (job, mut found) = (Job::new(&library, &options).unwrap(), BTreeSet::new());
    let candidates = job.opencl_overloads().into_iter().map(|(_, overload)| overload);
    let is_taken = |overload: &&_| {
        // A wrong number of operands is an error in SPIR-V.
        let nodes = internal::target_function(target, &job, overload).map_or(Vec::new(), |it| it.nodes);
        let called = nodes
            .into_iter()
            .find_map(|node| if let Op::Call(it, _) = node.op { Some(it.name) } else { None });
        called.map(|name| found.insert(name)).is_some()
    };
    let overloads = Vec::from_iter(candidates.filter(is_taken).cloned());
    for batch in overloads.chunks(1000) {
        check(&device::Generated::new(target, &options, batch.to_vec()).unwrap());
    }
    found
}

#[track_caller]
fn assert_all_of(set: InstructionSet, taken: BTreeSet<String>) {
    let names = internal::instruction_names(set).into_iter();
    assert_eq!(
        Vec::from_iter(names.filter(|name| !taken.contains(*name))),
        [""; 0],
        "these were never taken"
    );
}

fn in_a_file(name: &str, text: &str, check: impl FnOnce(&std::path::Path)) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    check(&folder.path().join(name));
}

#[test]
#[ignore = "needs clang; run cargo xtask test"]
fn in_opencl_c() {
    let compiles = |generated: &device::Generated<'_>| {
        in_a_file("all.cl", &generated.text("opencl/builtins.cl"), |file| {
            let flags = ["--target=spir64", "-cl-std=CL1.2", "-fsyntax-only", "-Wconversion", "-Werror"];
            tools::run(tools::CLANG.command().args(flags).arg(file));
        });
    };
    assert_all_of(OpenCl, taken(Target::OpenCl, OpenCl, compiles));
}

#[test]
#[ignore = "needs glslang; run cargo xtask test"]
fn in_glsl() {
    let compiles = |generated: &device::Generated<'_>| {
        let shader = format!("#version 450\n{}\nvoid main() {{}}\n", generated.text("glsl/builtins.glsl"));
        in_a_file("all.comp", &shader, |file| {
            let flags = ["-g0", "--keep-uncalled", "--target-env", "vulkan1.1", "-o"];
            tools::run(tools::GLSLANG.command().args(flags).args([&file.with_extension("spv"), file]));
            validate(&std::fs::read(file.with_extension("spv")).unwrap(), "vulkan1.1");
        });
    };
    for set in [Glsl, AmdTrinaryGlsl] {
        assert_all_of(set, taken(Target::Glsl, set, compiles));
    }
}

#[test]
#[ignore = "needs mlir-opt; run cargo xtask test"]
fn in_mlir() {
    let verifies = |generated: &device::Generated<'_>| {
        in_a_file("all.mlir", &generated.text("mlir/builtins.mlir"), |file| {
            tools::run(tools::MLIR_OPT.command().arg(file));
        });
    };
    assert_all_of(Mlir, taken(Target::Mlir, Mlir, verifies));
}

#[test]
#[ignore = "needs spirv-val; run cargo xtask test"]
fn in_spirv() {
    let kernel =
        |set| taken(Target::SpirvKernel, set, |it| validate(it.bytes("spirv/kernel64.spv"), "spv1.0"));
    let shader = |set| taken(Target::SpirvVulkan, set, |it| validate(it.bytes("spirv/vulkan.spv"), "spv1.3"));
    assert_all_of(Spirv, &kernel(Spirv) | &shader(Spirv));
    assert_all_of(OpenClStd, kernel(OpenClStd));
    assert_all_of(GlslStd, shader(GlslStd));
    assert_all_of(AmdTrinary, shader(AmdTrinary));
}

#[test]
#[ignore = "needs clang, glslang, mlir-opt and spirv-val; run cargo xtask test"]
fn a_wrong_type_or_an_unknown_name_gets_the_body() {
    for kind in ["native", "exact"] {
        let library = with_definitions(&format!(
            r#"#[builtin] #[{kind}(spirv = "IAdd", mlir = "arith.nosuch", glsl = "pow", opencl = "hypod")]
            pub fn first<T: Float>(x: T, y: T) -> T {{ x }}"#
        ));
        let warnings = library.warnings().join("\n");
        assert_eq!(warnings.matches("warning: user.rs: ").count(), 2, "{warnings}");
        assert!(warnings.contains("arith.nosuch") && warnings.contains("did you mean `hypot`"), "{warnings}");
        let mut options = options(Target::Glsl, Profile::Native, "first");
        // Half and float, at four widths, and not double.
        assert_eq!(glsl::compile_all(&Generated::new(&library, &options)).matches(" Pow ").count(), 8);
        options.targets.clear();
        let generated = Generated::new(&library, &options);
        validate(generated.output.file("spirv/vulkan.spv").unwrap(), "spv1.3");
        validate(generated.output.file("spirv/kernel64.spv").unwrap(), "spv1.0");
        tools::run(tools::MLIR_OPT.command().arg(generated.path("mlir/builtins.mlir")));
        opencl::compile(&generated, "#include \"builtins.h\"", &["-fsyntax-only"]);
    }
}
