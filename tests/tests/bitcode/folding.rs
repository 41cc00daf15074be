//! The mappings that only a GPU has cannot run here. Where LLVM can evaluate one, it must agree with the oracle.

use builtins_core::Value;
use builtins_core::float::Format;
use builtins_core::overload::Overload;
use builtins_gen::{Options, Profile, internal};
use builtins_tests::bitcode::{GFX1100, Machine, SM_80, exported, ieee_options, options, source};
use builtins_tests::{oracle, tools};

fn constant(value: &Value) -> String {
    let (ty, scalar) = (value.ty(), value.ty().scalar);
    let lane = |bits| format!("as_{}(({}){bits:#x})", scalar.opencl_name(), scalar.unsigned().opencl_name());
    format!("({ty})({})", Vec::from_iter(value.lanes().iter().map(lane)).join(", "))
}

/// `check_N` returns how many calls on constants give other bits than the oracle. In the native profile, and
/// under the promise of a formula, any NaN is as good as another.
fn check(profile: Profile, index: usize, name: &str, overload: &Overload) -> String {
    let allows_any_nan = profile == Profile::Native || oracle::promises_formula(overload.builtin.name());
    let differs = |given: &str, expected: &Value| {
        let to = expected.ty().scalar;
        if allows_any_nan && Format::of(to).is_some_and(|format| format.decode(expected.lanes()[0]).is_nan())
        {
            return format!("wrong += !__builtin_isnan({given}); ");
        }
        format!("wrong += as_{}({given}) != {}; ", to.unsigned().opencl_name(), expected.hex())
    };
    let further = Vec::from_iter((0..overload.further.len()).map(|at| format!("further_{at}")));
    let is_wrong = |args: &Vec<Value>| {
        let passed = args.iter().map(constant).chain(further.iter().map(|it| format!("&{it}")));
        let call = format!("{name}({})", Vec::from_iter(passed).join(", "));
        let given = [&call].into_iter().chain(&further).zip(oracle::results(overload, args));
        String::from_iter(given.map(|(given, expected)| differs(given, &expected))) + "\n"
    };
    let variables =
        String::from_iter(overload.further.iter().zip(&further).map(|(ty, it)| format!("{ty} {it}; ")));
    let calls = String::from_iter(internal::inputs::cases(overload, 4).iter().map(is_wrong));
    format!("int check_{index}(void) {{\nint wrong = 0; {variables}\n{calls}return wrong;\n}}\n")
}

/// LLVM cannot evaluate assembly, so AMD's conversions become the intrinsics that its manual says they equal.
fn without_assembly(mut module: String) -> String {
    for (from, llvm_type) in [("f32", "float"), ("f64", "double")] {
        for (to, opcode) in [("i32", "fptosi"), ("u32", "fptoui")] {
            let intrinsic = format!("@llvm.{opcode}.sat.i32.{from}");
            module = module.replace(&format!("asm \"v_cvt_{to}_{from} $0, $1\", \"=v,v\""), &intrinsic);
            module += &format!("declare i32 {intrinsic}({llvm_type})\n");
        }
    }
    module
}

/// Checks the overloads with scalar results of `names` that `is_wanted` picks, in the native profile and with `ieee`.
fn folds_to_the_oracles_results(gpu: Machine, names: &[&str], is_wanted: fn(&Overload) -> bool) {
    for options in [options(Profile::Native, "bi_"), ieee_options("bi_")] {
        folds_with(options, gpu, names, is_wanted);
    }
}

fn folds_with(mut options: Options, gpu: Machine, names: &[&str], is_wanted: fn(&Overload) -> bool) {
    let folder = tempfile::tempdir().unwrap();
    (options.only, options.widths) = (names.iter().map(|&name| name.to_owned()).collect(), vec![1, 2]);
    let mut overloads = exported(&options);
    overloads.retain(|overload| overload.lanes == 1 && is_wanted(overload));
    let [checks, linked] = ["checks.cl", "linked.ll"].map(|name| folder.path().join(name));
    let text =
        source("bi_", &overloads, |index, name, overload| check(options.profile, index, name, overload));
    std::fs::write(&checks, text).unwrap();
    let (library, flags) = (gpu.library(&options, folder.path()), ["-O1", "-S", "-emit-llvm", "-o", "-"]);
    let module = tools::run(gpu.clang(&[&library]).args(flags).arg(checks));
    std::fs::write(&linked, without_assembly(module)).unwrap();
    let text = tools::run(gpu.clang(&[]).args(flags).arg(linked));
    let functions = Vec::from_iter(text.split("\ndefine ").skip(1));
    assert!(functions.len() == overloads.len() && !overloads.is_empty());
    for (overload, function) in overloads.iter().zip(functions) {
        assert!(function.contains("{\n  ret i32 0\n}"), "{overload}: {function}");
    }
}

fn takes_a_float(overload: &Overload) -> bool {
    overload.params[0].scalar.is_float()
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn amds_exponent_instruction_gives_ilogb_and_logb() {
    folds_to_the_oracles_results(GFX1100, &["ilogb", "logb"], takes_a_float);
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn amds_saturating_subtraction_gives_rhadd() {
    folds_to_the_oracles_results(GFX1100, &["rhadd"], |overload| overload.result.scalar.bits() == 32);
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn amds_conversions_saturate() {
    folds_to_the_oracles_results(GFX1100, &["convert_sat"], takes_a_float);
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn nvidias_conversions_saturate() {
    folds_to_the_oracles_results(SM_80, &["convert_sat"], takes_a_float);
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn three_products_give_ldexp_on_nvidia() {
    folds_to_the_oracles_results(SM_80, &["ldexp"], takes_a_float);
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn amds_two_instructions_give_frexp() {
    folds_to_the_oracles_results(GFX1100, &["frexp"], takes_a_float);
}

#[test]
#[ignore = "needs clang 22; run cargo xtask test"]
fn amds_fused_sums_give_the_dot_product_of_halves() {
    folds_to_the_oracles_results(GFX1100, &["dot"], |overload| overload.result.scalar.bits() == 16);
}
