//! The mappings that only a GPU has cannot run here. Where LLVM can evaluate one, it must agree with the oracle.

use builtins_core::overload::Overload;
use builtins_gen::{Profile, internal};
use builtins_tests::bitcode::{GFX1100, Machine, SM_80, exported, options, source};
use builtins_tests::{oracle, tools};

/// `check_N` returns how many calls on constants give other bits than the oracle.
fn check(index: usize, name: &str, overload: &Overload) -> String {
    let is_wrong = |args: &Vec<builtins_core::Value>| {
        let (from, to) = (args[0].ty().scalar, overload.result.scalar);
        let argument =
            format!("as_{}(({}){})", from.opencl_name(), from.unsigned().opencl_name(), args[0].hex());
        let expected = oracle::expected(overload, args).hex();
        format!("  wrong += as_{}({name}({argument})) != {expected};\n", to.unsigned().opencl_name())
    };
    let calls = String::from_iter(internal::inputs::cases(overload, 4).iter().map(is_wrong));
    format!("int check_{index}(void) {{\n  int wrong = 0;\n{calls}  return wrong;\n}}\n")
}

fn folds_to_the_oracles_results(gpu: Machine, names: &[&str]) {
    let (folder, mut options) = (tempfile::tempdir().unwrap(), options(Profile::Native, "bi_"));
    (options.only, options.widths) = (names.iter().map(|&name| name.to_owned()).collect(), vec![1]);
    let mut overloads = exported(&options);
    overloads.retain(|overload| overload.params[0].scalar.is_float());
    let file = folder.path().join("checks.cl");
    std::fs::write(&file, source("bi_", &overloads, check)).unwrap();
    let library = gpu.library(&options, folder.path());
    let text = tools::run(gpu.clang(&[&library]).args(["-O1", "-S", "-emit-llvm", "-o", "-"]).arg(file));
    let functions = Vec::from_iter(text.split("\ndefine ").skip(1));
    assert!(functions.len() == overloads.len() && !overloads.is_empty());
    for (overload, function) in overloads.iter().zip(functions) {
        assert!(function.contains("{\n  ret i32 0\n}"), "{overload}: {function}");
    }
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn amds_exponent_instruction_gives_ilogb_and_logb() {
    folds_to_the_oracles_results(GFX1100, &["ilogb", "logb"]);
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn nvidias_conversions_saturate() {
    folds_to_the_oracles_results(SM_80, &["convert_sat"]);
}
