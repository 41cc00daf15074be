//! The generated libraries: valid, complete, small, and as they were reviewed.

use std::collections::BTreeSet;
use std::fs;

use builtins_gen::{Feature, Library, Profile, Target, internal};
use builtins_tests::tools::SPIRV_GRAMMARS;
use rspirv::spirv::Op;
use serde_json::Value;

use crate::support::{self, disassemble, instructions, library, options, validate, words};

#[test]
#[ignore = "needs spirv-val; run cargo xtask test"]
fn every_library_is_valid_in_both_profiles() {
    for profile in [Profile::Exact, Profile::Native] {
        let output = Library::standard().generate(&options(profile, "everything")).unwrap();
        let [narrow, wide, vulkan] =
            ["kernel32", "kernel64", "vulkan"].map(|name| output.file(&format!("spirv/{name}.spv")).unwrap());
        // The environments for OpenCL refuse Float16, and those for Vulkan refuse Linkage.
        for (module, environment) in [(narrow, "spv1.0"), (wide, "spv1.0"), (vulkan, "spv1.3")] {
            validate(module, environment);
        }

        let mut without_half = options(profile, "");
        without_half.types = "char,uchar,short,ushort,int,uint,long,ulong,float,double,bool"
            .split(',')
            .map(String::from)
            .collect();
        without_half.targets = vec![Target::SpirvKernel];
        let output = Library::standard().generate(&without_half).unwrap();
        let [narrow, wide] =
            ["32", "64"].map(|bits| output.file(&format!("spirv/kernel{bits}.spv")).unwrap());
        validate(wide, "opencl1.2");
        let differences = words(narrow).into_iter().zip(words(wide)).filter(|(narrow, wide)| narrow != wide);
        assert_eq!(
            Vec::from_iter(differences),
            [(1, 2)],
            "without offsets, only the addressing model differs"
        );
    }
    let mut trinary = options(Profile::Native, "");
    (trinary.targets, trinary.features) = (vec![Target::SpirvVulkan], vec![Feature::AmdTrinary]);
    validate(&library(&trinary, "vulkan.spv"), "spv1.3");
}

#[test]
fn the_default_libraries_are_small_and_define_all_that_they_name() {
    let output = Library::standard().generate(&options(Profile::Exact, "")).unwrap();
    let modules = Vec::from_iter(output.files().filter(|(path, _)| path.ends_with(".spv")));
    assert_eq!(modules.len(), 3);
    assert!(modules.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() < 4_500_000);
    for (path, module) in modules {
        let all = instructions(module);
        let count = |op: Op| all.iter().filter(|words| support::op(words) == op).count();
        assert!(count(Op::Function) > 2000, "{path}");
        assert_eq!(count(Op::Function), count(Op::ReturnValue), "{path} has a function with no body");
        assert_eq!(count(Op::FunctionCall), 0, "{path} relies on another function");
    }
}

/// Float needs no double, and under Vulkan a 32-bit type needs no 64-bit one.
#[test]
fn no_builtin_needs_a_wider_type_than_its_own() {
    for profile in [Profile::Exact, Profile::Native] {
        let mut options = options(profile, "");
        (options.only, options.widths) = (vec![internal::EVERYTHING.to_owned()], vec![1, 2]);
        let output = Library::standard().generate(&options).unwrap();
        let manifest: Value = serde_json::from_slice(output.file("manifest.json").unwrap()).unwrap();
        let mut needed = BTreeSet::new();
        for export in manifest["exports"].as_array().unwrap() {
            let signature = format!("{} {}", export["params"], export["result"]);
            let has = |names: &[&str]| names.iter().any(|name| signature.contains(name));
            for (target, entry) in export["targets"].as_object().unwrap() {
                for capability in entry["requires"].as_array().unwrap() {
                    let is_own = match capability.as_str().unwrap() {
                        "Float64" => has(&["double"]),
                        "Int64" => has(&["long", "double"]),
                        "Float16" => has(&["half"]),
                        "Int16" => has(&["short", "half"]) || has(&["char"]) && target == "spirv-kernel",
                        "Int8" => has(&["char"]) || target == "spirv-kernel",
                        other => panic!("{other} in {export}"),
                    };
                    assert!(is_own, "{capability} in {export}");
                    needed.insert(capability.as_str().unwrap());
                }
            }
        }
        assert_eq!(Vec::from_iter(needed), ["Float16", "Float64", "Int16", "Int64", "Int8"]);
    }
}

#[test]
#[ignore = "needs the SPIR-V grammar; run cargo xtask test"]
fn the_logical_family_is_the_grammars_relational_and_logical_instructions() {
    let grammar = fs::read(SPIRV_GRAMMARS.path().join("spirv.core.grammar.json")).unwrap();
    let grammar: Value = serde_json::from_slice(&grammar).unwrap();
    let class = grammar["instructions"].as_array().unwrap().iter();
    let class = Vec::from_iter(class.filter(|instruction| instruction["class"] == "Relational_and_Logical"));
    assert!(class.iter().map(|instruction| instruction["opcode"].as_u64().unwrap()).eq(154..=191));

    let snake_case = |name: &str| {
        let letter = |c: char| if c.is_uppercase() { format!("_{}", c.to_lowercase()) } else { c.into() };
        name.chars().map(letter).collect::<String>()[1..].to_owned()
    };
    let expected = BTreeSet::from_iter(class.iter().map(|instruction| {
        let operands = instruction["operands"].as_array().unwrap().len() - 2;
        (snake_case(instruction["opname"].as_str().unwrap()), operands)
    }));
    let library = Library::standard();
    let family = internal::definitions(&library).builtins().iter();
    let family = family.filter(|builtin| builtin.families().any(|family| family == "logical"));
    let defined = family.map(|builtin| (builtin.name().to_owned(), builtin.signature().params.len()));
    assert_eq!(BTreeSet::from_iter(defined), expected);
}

/// These definitions are the test's own, so that tuning a standard one changes no snapshot.
#[test]
#[ignore = "needs spirv-dis; run cargo xtask test"]
fn disassembly_is_as_reviewed() {
    let library = Library::standard().with_source("sample.rs", include_str!("sources/sample.rs")).unwrap();
    for (profile, name) in [(Profile::Exact, "exact"), (Profile::Native, "native")] {
        let mut options = options(profile, "user");
        (options.types, options.widths) = (vec!["float".into(), "short".into()], vec![2]);
        let output = library.generate(&options).unwrap();
        for module in ["kernel64", "vulkan"] {
            let text = disassemble(output.file(&format!("spirv/{module}.spv")).unwrap());
            insta::assert_snapshot!(format!("{module}_{name}"), text);
        }
    }
}

#[test]
fn native_instructions_are_those_of_the_environment() {
    let count = |file: &str, only: &str, ty: &str, op: Op| {
        let mut options = options(Profile::Native, only);
        (options.types, options.widths) = (ty.split(',').map(String::from).collect(), vec![1]);
        instructions(&library(&options, file)).iter().filter(|words| support::op(words) == op).count()
    };
    assert_eq!(count("kernel64.spv", "isfinite", "float", Op::IsFinite), 1);
    assert_eq!(count("vulkan.spv", "isfinite", "float", Op::IsFinite), 0);
    assert_eq!(count("vulkan.spv", "bit_reverse", "uint", Op::BitReverse), 1);
    assert_eq!(count("vulkan.spv", "bit_reverse", "ulong", Op::BitReverse), 0);
    assert_eq!(count("kernel64.spv", "bit_reverse", "uint", Op::BitReverse), 0);
    assert_eq!(count("vulkan.spv", "mul_hi", "int,long", Op::SMulExtended), 1);
    assert_eq!(count("kernel64.spv", "convert_int_sat", "float,int", Op::ConvertFToS), 1);
    assert_eq!(count("vulkan.spv", "convert_int_sat", "float,int", Op::ConvertFToS), 0);
}

#[test]
#[ignore = "needs spirv-dis; run cargo xtask test"]
fn native_minimum_and_maximum_under_vulkan_know_nan() {
    for (name, instruction) in [("fmin", "NMin"), ("fmax", "NMax"), ("clamp", "NClamp")] {
        let mut options = options(Profile::Native, name);
        options.types = ["half", "float", "double"].map(String::from).to_vec();
        let text = disassemble(&library(&options, "vulkan.spv"));
        assert_eq!(text.matches(&format!(" {instruction} ")).count(), 21);
        assert_eq!(text.matches("OpFunction ").count(), 21);
    }
}

#[test]
fn a_wrong_instruction_in_a_definition_is_an_error() {
    for (attribute, message) in [
        (
            "opencl_std = \"fminn\"",
            "`opencl_std` has no instruction named `fminn`\n  = help: did you mean `fmin`?",
        ),
        ("glsl_std = \"nmin\"", "`glsl_std` has no instruction named `nmin`"),
        ("spirv = \"OpFAdd\"", "did you mean `FAdd`?"),
        ("spirv = \"FNegate\"", "`FNegate` does not make one value from 2"),
        ("spirv = \"Store\"", "`Store` does not make one value from 2"),
        ("spirv = \"Convert\"", "`Convert` does not make one value from 2"),
        ("spirv = \"Convert rtx\"", "`Convert rtx` is no conversion"),
    ] {
        let text = format!("#[builtin] #[native({attribute})] pub fn f(x: f32, y: f32) -> f32 {{ x + y }}");
        let library = Library::standard().with_source("mine.rs", &text).unwrap();
        let error = library.generate(&options(Profile::Native, "user")).unwrap_err().to_string();
        assert!(error.starts_with("mine.rs: cannot emit `float f(float, float)`"), "{error}");
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_symbol_longer_than_an_instruction_is_an_error() {
    let mut options = options(Profile::Exact, "isnan");
    options.prefix = "x".repeat(300_000);
    assert!(Library::standard().generate(&options).unwrap_err().to_string().contains("too long for SPIR-V"));
}
