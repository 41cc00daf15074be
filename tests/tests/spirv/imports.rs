//! Resolving imports, and leaving everything else as it is.

use std::collections::HashSet;

use builtins_gen::{Library, LinkOptions, Profile, Symbols};
use rspirv::binary::Assemble;
use rspirv::dr::{self, Operand};
use rspirv::spirv::{self, Decoration, LinkageType, Op};

use crate::support::*;

/// A kernel that imports functions, each given as its symbol, its result and its parameters.
pub fn importing(capabilities: &str, types: &str, imports: &[(&str, &str, &[&str])]) -> Vec<u8> {
    let (mut annotations, mut declarations, mut functions) = (String::new(), types.to_owned(), String::new());
    for (index, (symbol, result, params)) in imports.iter().enumerate() {
        let signature = format!("%{result}_of_{}", params.join("_"));
        if !declarations.contains(&format!(" {signature} =")) {
            declarations += &format!(" {signature} = OpTypeFunction %{result} %{}", params.join(" %"));
        }
        annotations += &format!("OpDecorate %f{index} LinkageAttributes \"{symbol}\" Import\n");
        functions += &format!("%f{index} = OpFunction %{result} None {signature}\n");
        for (position, param) in params.iter().enumerate() {
            functions += &format!("%f{index}_{position} = OpFunctionParameter %{param}\n");
        }
        functions += "OpFunctionEnd\n";
    }
    let (annotations, declarations, functions) = (&annotations, &declarations, &functions);
    Kernel { capabilities, annotations, declarations, functions, main: "" }.assemble()
}

/// A library with each export turned into an import, and an entry point.
fn importing_all_of(library: &[u8]) -> (Vec<u8>, usize) {
    let mut module = dr::load_bytes(library).unwrap();
    module.annotations.retain(|it| it.operands[1] == Decoration::LinkageAttributes.into());
    module.annotations.iter_mut().for_each(|it| it.operands[3] = LinkageType::Import.into());
    let exports =
        HashSet::<u32>::from_iter(module.annotations.iter().map(|it| it.operands[0].unwrap_id_ref()));
    module.functions.retain(|function| exports.contains(&function.def_id().unwrap()));
    module.debug_names.clear();
    module.functions.iter_mut().for_each(|function| function.blocks.clear());
    let count = module.functions.len();
    let is_kernel = module.capabilities[0].operands == [Operand::Capability(spirv::Capability::Kernel)];
    let mut builder = dr::Builder::new_from_module(module);
    let void = builder.type_void();
    let action = builder.type_function(void, []);
    let main = builder.begin_function(void, None, spirv::FunctionControl::NONE, action).unwrap();
    builder.begin_block(None).and_then(|_| builder.ret()).and_then(|()| builder.end_function()).unwrap();
    if is_kernel {
        builder.entry_point(spirv::ExecutionModel::Kernel, main, "main", []);
    } else {
        builder.entry_point(spirv::ExecutionModel::GLCompute, main, "main", []);
        builder.execution_mode(main, spirv::ExecutionMode::LocalSize, [1, 1, 1]);
    }
    (bytes(&builder.module().assemble()), count)
}

/// The instructions of each function, with no ids.
fn shapes(module: &[u8]) -> Vec<Vec<u32>> {
    let first_words = Vec::from_iter(instructions(module).iter().map(|words| words[0]));
    first_words.split(|word| word & 0xffff == Op::Function as u32).skip(1).map(Vec::from).collect()
}

/// With an entry point and no linkage, Vulkan's own rules apply to every function.
#[test]
#[ignore = "needs spirv-val; run cargo xtask test"]
fn every_export_resolves_as_an_import_to_the_same_function() {
    for (file, environment, profile, symbols) in [
        ("kernel64.spv", "spv1.0", Profile::Exact, Symbols::Mangled),
        ("kernel32.spv", "spv1.0", Profile::Native, Symbols::Flat),
        ("vulkan.spv", "vulkan1.1", Profile::Exact, Symbols::Flat),
        ("vulkan.spv", "vulkan1.1", Profile::Native, Symbols::Mangled),
    ] {
        let mut options = options(profile, "everything");
        options.symbols = symbols;
        if !builtins_tests::is_full_run() {
            options.widths = vec![1, if profile == Profile::Exact { 3 } else { 4 }];
        }
        let library = library(&options, file);
        let (module, count) = importing_all_of(&library);
        let mut options = LinkOptions::default();
        options.profile = profile;
        let linked = Library::standard().link(&module, &options).unwrap();
        assert_eq!((linked.supplied.len(), &linked.unresolved[..]), (count, &[][..]));
        // A library has its helpers first, and its functions for several address spaces call one body.
        let (supplied, exported) = (shapes(&linked.bytes), shapes(&library));
        let calls = |shape: &[u32]| shape.iter().any(|word| word & 0xffff == Op::FunctionCall as u32);
        let mut pairs = supplied[1..].iter().zip(&exported[exported.len() - count..]);
        let is_kernel = file.starts_with("kernel");
        assert!(
            pairs.all(|(ours, theirs)| ours == theirs || is_kernel && calls(theirs)),
            "{file} {profile:?}"
        );
        validate(&linked.bytes, environment);
    }
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn names_are_prefixed_or_standard_and_the_rest_is_reported() {
    let (two, three): (&[&str], &[&str]) = (&["float"; 2], &["int"; 3]);
    let imports = [
        ("_Z3sumf", "float", &["float"][..]),
        ("_Z6__fminff", "float", two),
        ("_Z4fmaxff", "float", two),
        ("__clamp_u32_u32_u32", "int", three),
        ("_Z11amd_median3iii", "int", three),
        ("_Z7bi_fminff", "float", two),
        ("_Z6__fminii", "int", &["int"; 2]),
        ("_Z7__isnanf", "float", &["float"]),
        ("_Z99999999999999999999x", "float", &["float"]),
    ];
    let mut options = LinkOptions::default();
    options.prefix = "__".into();
    let linked = link(&importing("", "", &imports), &options);
    validate(&linked.bytes, "spv1.3");
    let expected = [
        "float fmin(float, float)",
        "float fmax(float, float)",
        "uint clamp(uint, uint, uint)",
        "int med3(int, int, int)",
    ];
    assert_eq!(supplied(&linked), expected);
    let unresolved =
        Vec::from_iter(linked.unresolved.iter().map(|it| format!("{}: {}", it.symbol, it.reason)));
    let expected = [
        "_Z3sumf: no builtin has this name",
        "_Z7bi_fminff: no builtin has this name",
        "_Z6__fminii: the symbol names no overload of `fmin`",
        "_Z7__isnanf: its type is not that of `int isnan(float)`",
        "_Z99999999999999999999x: no builtin has this name",
    ];
    assert_eq!(unresolved, expected);
    assert_eq!(disassemble(&linked.bytes).matches(" Import\n").count(), expected.len());
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn only_the_capabilities_that_the_bodies_need_are_added() {
    let capabilities = |module: &[u8]| {
        let text = disassemble(module);
        Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("OpCapability "))).join(" ")
    };
    let linked =
        link(&importing("", "", &[("_Z7bi_fminff", "float", &["float"; 2])]), &LinkOptions::default());
    assert_eq!(capabilities(&linked.bytes), "Addresses Kernel");
    assert!(linked.requires.is_empty());

    let module = importing(
        "OpCapability Float64",
        "%double = OpTypeFloat 64",
        &[("_Z7bi_fabsd", "double", &["double"])],
    );
    let linked = link(&module, &LinkOptions::default());
    validate(&linked.bytes, "spv1.3");
    assert_eq!(capabilities(&linked.bytes), "Addresses Kernel Float64 Int64");
    assert_eq!(linked.requires, ["Int64"]);
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn vectors_of_bool_are_real_or_char_as_the_import_has_them() {
    let types = "%char = OpTypeInt 8 0  %char2 = OpTypeVector %char 2  %bool2 = OpTypeVector %bool 2
                 %float2 = OpTypeVector %float 2";
    let imports = [
        ("_Z12bi_op_is_nanDv2_f", "bool2", &["float2"][..]),
        ("bi_op_is_nan_2f32", "char2", &["float2"]),
        ("_Z9bi_op_anyDv2_b", "bool", &["bool2"]),
        ("_Z9bi_op_allDv2_c", "bool", &["char2"]),
        ("bi_op_logical_not_2bool", "char2", &["char2"]),
    ];
    let linked = link(&importing("OpCapability Int8", types, &imports), &LinkOptions::default());
    assert_eq!(linked.supplied.len(), imports.len());
    validate(&linked.bytes, "spv1.3");
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn a_shader_keeps_its_signedness_and_memory_model_and_loses_linkage() {
    let module = assemble(
        "OpCapability Shader  OpCapability Linkage  OpCapability VulkanMemoryModel
         OpExtension \"SPV_KHR_vulkan_memory_model\"
         OpMemoryModel Logical Vulkan
         OpEntryPoint GLCompute %main \"main\"  OpExecutionMode %main LocalSize 1 1 1
         OpDecorate %max LinkageAttributes \"_Z6bi_maxii\" Import
         %void = OpTypeVoid  %uint = OpTypeInt 32 0  %action = OpTypeFunction %void
         %binary = OpTypeFunction %uint %uint %uint  %one = OpConstant %uint 1
         %max = OpFunction %uint None %binary  %x = OpFunctionParameter %uint  %y = OpFunctionParameter %uint
         OpFunctionEnd
         %main = OpFunction %void None %action  %start = OpLabel
         %r = OpFunctionCall %uint %max %one %one  OpReturn  OpFunctionEnd",
    );
    let linked = link(&module, &LinkOptions::default());
    validate(&linked.bytes, "vulkan1.1");
    let text = disassemble(&linked.bytes);
    assert!(text.contains(" SMax ") && text.contains("OpMemoryModel Logical Vulkan"), "{text}");
}

const MIX: Kernel = Kernel {
    capabilities: "",
    annotations: "OpEntryPoint Kernel %idle \"idle\"  OpName %main \"main\"
                  OpDecorate %mix LinkageAttributes \"_Z6bi_mixfff\" Import",
    declarations: "%ternary = OpTypeFunction %float %float %float %float",
    functions: "%mix = OpFunction %float None %ternary
                %x = OpFunctionParameter %float  %y = OpFunctionParameter %float  %a = OpFunctionParameter %float
                OpFunctionEnd
                %idle = OpFunction %void None %action  %l1 = OpLabel  OpReturn  OpFunctionEnd
                %helper = OpFunction %void None %action  %l2 = OpLabel
                %r = OpFunctionCall %float %mix %one %one %one  OpReturn  OpFunctionEnd",
    main: "%done = OpFunctionCall %void %helper",
};

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn contraction_is_off_in_just_the_kernels_that_reach_our_arithmetic() {
    let linked = link(&MIX.assemble(), &LinkOptions::default());
    validate(&linked.bytes, "spv1.3");
    let text = disassemble(&linked.bytes);
    let modes = Vec::from_iter(text.lines().filter(|line| line.starts_with("OpExecutionMode")));
    assert_eq!(modes, ["OpExecutionMode %main ContractionOff"]);
}

/// That extension forbids `ContractionOff` and `NoContraction` beside its own modes.
#[test]
#[ignore = "needs spirv-as; run cargo xtask test"]
fn under_float_controls2_each_operation_forbids_contraction_itself() {
    let module = Kernel { capabilities: "!0x00020011 !6029 OpExtension \"SPV_KHR_float_controls2\"", ..MIX };
    let linked = instructions(&link(&module.assemble(), &LinkOptions::default()).bytes);
    let with = |ops: &[Op]| Vec::from_iter(linked.iter().filter(|it| ops.contains(&op(it))));
    let arithmetic = with(&[Op::FAdd, Op::FSub, Op::FMul]);
    let expected = arithmetic.iter().map(|words| [words[2], Decoration::FPFastMathMode as u32, 0]);
    assert!(arithmetic.len() >= 3 && with(&[Op::Decorate]).iter().map(|words| &words[1..]).eq(expected));
    assert!(with(&[Op::ExecutionMode]).is_empty());
}

#[test]
#[ignore = "needs spirv-as; run cargo xtask test"]
fn what_the_linker_does_not_know_passes_through() {
    // Opcodes, a capability, a decoration, an instruction set and a version that do not exist yet.
    let module = Kernel {
        capabilities: "!0x00020011 !60000 OpExtension \"SPV_future\" %future = OpExtInstImport \"NonSemantic.Future\"",
        annotations: &format!("{} OpDecorate %mix !60001 !1 !2", MIX.annotations),
        declarations: &format!(
            "{} OpNop !0x0003fff0 !1 !2 %note = OpExtInst %void %future 9 %one",
            MIX.declarations
        ),
        main: "OpNop !0x0004fff1 %float %unknown %one  %least = OpExtInst %float %std fmin %unknown %one",
        ..MIX
    };
    let mut module = module.assemble();
    module[5] = 9;
    let linked = link(&module, &replacing());
    assert_eq!((linked.supplied.len(), linked.replaced.len()), (1, 0));
    assert_eq!(linked.bytes[..12], module[..12]);
    let kept = instructions(&linked.bytes);
    let lost = instructions(&module).into_iter().filter(|words| !kept.contains(words));
    let lost = Vec::from_iter(lost.map(|words| (words[0] & 0xffff, *words.last().unwrap())));
    let linkage = (Op::Capability as u32, spirv::Capability::Linkage as u32);
    assert_eq!(lost, [linkage, (Op::Decorate as u32, LinkageType::Import as u32)]);
}

#[test]
#[ignore = "needs spirv-as; run cargo xtask test"]
fn a_big_endian_module_stays_big_endian() {
    let swapped = |module: &[u8]| bytes(&Vec::from_iter(words(module).into_iter().map(u32::swap_bytes)));
    let (module, options) = (MIX.assemble(), LinkOptions::default());
    assert!(link(&swapped(&module), &options).bytes == swapped(&link(&module, &options).bytes));
}

#[test]
#[ignore = "needs spirv-tools; run cargo xtask test"]
fn a_users_builtin_is_supplied_even_if_its_name_ends_like_a_type() {
    let text = "#[builtin] pub fn twice_f32(x: f32) -> f32 { fmin(x + x, 9.0) }";
    let library = Library::standard().with_source("mine.rs", text).unwrap();
    let module = importing("", "", &[("bi_twice_f32_f32", "float", &["float"])]);
    let linked = link_with(&library, &module, &LinkOptions::default());
    assert_eq!(supplied(&linked), ["float twice_f32(float)"]);
    validate(&linked.bytes, "spv1.3");
}
