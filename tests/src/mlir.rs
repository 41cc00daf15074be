//! Runs functions of `builtins.mlir` under mlir-runner.
//!
//! A generated `main` reads every trial's input and prefilled output from standard input, makes the
//! calls, and writes the outputs to standard output.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs::{self, File};

use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type};
use builtins_gen::internal::device::deviations::TABLE;
use builtins_gen::internal::device::{Arithmetic, Generated, Layout, Tally, Tolerance, Trial};
use builtins_gen::{Library, Options, Profile, Target};

use crate::tools;

/// How the trials must be packed.
pub const LAYOUT: Layout = Layout::OpenCl;

/// The passes that take the library to the LLVM dialect.
const LOWERING: [&str; 4] =
    ["--convert-scf-to-cf", "--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"];

/// Generates the trials' overloads, passes the text through `edit`, and runs each trial. The native
/// profile is allowed its listed deviations.
///
/// # Panics
/// A tool is missing or fails.
pub fn check(
    library: &Library,
    profile: Profile,
    trials: &[&Trial],
    edit: impl Fn(String) -> String,
) -> Vec<Tally> {
    let mut options = Options::default();
    options.profile = profile;
    check_with(library, &options, trials, edit)
}

/// As [`check`], with the profile and the features of `options`.
pub fn check_with(
    library: &Library,
    options: &Options,
    trials: &[&Trial],
    edit: impl Fn(String) -> String,
) -> Vec<Tally> {
    let overloads = trials.iter().map(|trial| trial.overload.clone()).collect();
    let generated = Generated::new(Target::Mlir, options, overloads).unwrap();
    let text = edit(String::from_utf8(generated.bytes("mlir/builtins.mlir").to_vec()).unwrap());
    let outputs: Vec<Vec<u8>> = trials.iter().map(|trial| trial.prefilled_output()).collect();
    let inputs = trials.iter().map(|trial| &trial.input[..]);
    let memory: Vec<&[u8]> = outputs.iter().map(Vec::as_slice).chain(inputs).collect();
    let written = run(&(text + &driver(trials, generated.symbols())), &memory.concat());

    let deviations: Vec<_> = TABLE.iter().collect();
    let tolerance = Tolerance {
        library,
        generated: &generated,
        deviations: &deviations,
        arithmetic: Arithmetic::default(),
    };
    let mut rest = &written[..];
    let judge = |(trial, prefilled): (&&Trial, &Vec<u8>)| {
        tolerance.judge(trial, rest.split_off(..prefilled.len()).expect("a result for every call"))
    };
    trials.iter().zip(&outputs).map(judge).collect()
}

/// A command that is stopped, and fails, where it would hang.
fn within_limit(tool: tools::Tool) -> std::process::Command {
    let mut command = std::process::Command::new("timeout");
    command.args(["--verbose", "5m"]).arg(tool.path());
    command
}

/// What `main` writes, given `input`. Both are files, so that one `read` or `write` moves all.
fn run(program: &str, input: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let [source, lowered, stdin, stdout] =
        ["a.mlir", "a.mlirbc", "in", "out"].map(|name| folder.path().join(name));
    fs::write(&source, program).unwrap();
    fs::write(&stdin, input).unwrap();
    let mut lower = within_limit(tools::MLIR_OPT);
    lower.arg(&source).args(LOWERING).args(["--mlir-disable-threading", "--emit-bytecode", "-o"]);
    tools::run(lower.arg(&lowered));
    let mut runner = within_limit(tools::MLIR_RUNNER);
    runner.arg(&lowered).args(["--entry-point-result=void", "--shared-libs"]).arg(tools::MLIR_RUNTIME.path());
    // With these instructions, LLVM flushes a denormal `bf16`.
    runner.arg("--mattr=-avx512bf16,-avxneconvert");
    tools::run(runner.stdin(File::open(&stdin).unwrap()).stdout(File::create(&stdout).unwrap()));
    fs::read(&stdout).unwrap()
}

fn type_name(ty: Type) -> String {
    let scalar =
        if ty.scalar.is_float() { ty.scalar.rust_name().into() } else { format!("i{}", ty.scalar.bits()) };
    if ty.is_vector() { format!("vector<{}x{scalar}>", ty.lanes) } else { scalar }
}

fn function_type(overload: &Overload) -> String {
    let params: Vec<String> = overload.params.iter().copied().map(type_name).collect();
    format!("({}) -> ({})", params.join(", "), Vec::from_iter(overload.results().map(type_name)).join(", "))
}

/// `main`, and a loop for each function type. Calls are indirect, so each function is compiled once.
fn driver(trials: &[&Trial], symbols: &[String]) -> String {
    let output_size = |trial: &&Trial| trial.cases() * LAYOUT.output_row(&trial.overload);
    let (mut loops, mut text, mut calls) = (HashMap::new(), String::new(), String::new());
    let (mut output, mut input) = (0, trials.iter().map(output_size).sum::<usize>());
    for (index, (trial, symbol)) in trials.iter().zip(symbols).enumerate() {
        let (ty, count) = (function_type(&trial.overload), trial.cases());
        let name = loops.entry(ty.clone()).or_insert_with(|| {
            text += &call_loop(&format!("loop.{index}"), &trial.overload);
            format!("loop.{index}")
        });
        writeln!(
            calls,
            "  %f{index} = func.constant @{symbol} : {ty}
  %n{index} = arith.constant {count} : i64
  %i{index} = llvm.getelementptr %memory[{input}] : (!llvm.ptr) -> !llvm.ptr, i8
  %o{index} = llvm.getelementptr %memory[{output}] : (!llvm.ptr) -> !llvm.ptr, i8
  func.call @{name}(%f{index}, %n{index}, %i{index}, %o{index}) : ({ty}, i64, !llvm.ptr, !llvm.ptr) -> ()"
        )
        .unwrap();
        input += trial.input.len();
        output += output_size(trial);
    }
    format!(
        "{text}
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @read(i32, !llvm.ptr, i64) -> i64
llvm.func @write(i32, !llvm.ptr, i64) -> i64
func.func @main() {{
  %stdin = arith.constant 0 : i32
  %stdout = arith.constant 1 : i32
  %size = arith.constant {input} : i64
  %outputs_size = arith.constant {output} : i64
  %memory = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  %got = llvm.call @read(%stdin, %memory, %size) : (i32, !llvm.ptr, i64) -> i64
{calls}  %put = llvm.call @write(%stdout, %memory, %outputs_size) : (i32, !llvm.ptr, i64) -> i64
  return
}}
"
    )
}

fn call_loop(name: &str, overload: &Overload) -> String {
    let slot = LAYOUT.slot(overload);
    let as_bytes = |ty: Type| type_name(ty.with_scalar(Scalar::I8));
    let (mut loads, mut args) = (String::new(), Vec::new());
    for (index, &ty) in overload.params.iter().enumerate() {
        let load = format!("llvm.load %p{index} {{alignment = 1 : i64}} : !llvm.ptr ->");
        loads += &match (ty.scalar, type_name(ty), as_bytes(ty)) {
            (Scalar::Bool, ty, bytes) => {
                format!(
                    "  %b{index} = {load} {bytes}\n  %a{index} = arith.trunci %b{index} : {bytes} to {ty}\n"
                )
            }
            (_, ty, _) => format!("  %a{index} = {load} {ty}\n"),
        };
        let next = index + 1;
        writeln!(loads, "  %p{next} = llvm.getelementptr %p{index}[{slot}] : (!llvm.ptr) -> !llvm.ptr, i8")
            .unwrap();
        args.push(format!("%a{index}"));
    }
    let (mut stores, mut results) = (String::new(), Vec::new());
    for (index, ty) in overload.results().enumerate() {
        let (mut value, mut stored) = (format!("%r{index}"), type_name(ty));
        results.push(value.clone());
        if ty.scalar == Scalar::Bool {
            writeln!(stores, "  %c{index} = arith.extui {value} : {stored} to {}", as_bytes(ty)).unwrap();
            (value, stored) = (format!("%c{index}"), as_bytes(ty));
        }
        let next = index + 1;
        writeln!(
            stores,
            "  llvm.store {value}, %q{index} {{alignment = 1 : i64}} : {stored}, !llvm.ptr
  %q{next} = llvm.getelementptr %q{index}[{slot}] : (!llvm.ptr) -> !llvm.ptr, i8"
        )
        .unwrap();
    }
    let (ty, end, after, results) = (function_type(overload), args.len(), results.len(), results.join(", "));
    let args = args.join(", ");
    format!(
        "func.func private @{name}(%f: {ty}, %count: i64, %in: !llvm.ptr, %out: !llvm.ptr) {{
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  cf.br ^test(%count, %in, %out : i64, !llvm.ptr, !llvm.ptr)
^test(%left: i64, %p0: !llvm.ptr, %q0: !llvm.ptr):
  %done = arith.cmpi eq, %left, %zero : i64
  cf.cond_br %done, ^end, ^call
^call:
{loads}  {results} = func.call_indirect %f({args}) : {ty}
{stores}  %fewer = arith.subi %left, %one : i64
  cf.br ^test(%fewer, %p{end}, %q{after} : i64, !llvm.ptr, !llvm.ptr)
^end:
  return
}}
"
    )
}
