//! Runs functions of `builtins.mlir` under mlir-runner.
//!
//! A generated `main` reads every argument from standard input, and writes every result to standard
//! output. Values are packed, a bool to a byte.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs::{self, File};

use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type, Value};

use crate::tools;

/// The passes that take the library to the LLVM dialect.
pub const LOWERING: [&str; 3] =
    ["--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"];

/// A function, and the argument lists to call it with.
pub struct Calls<'a> {
    /// Without the `@`.
    pub symbol: String,
    /// Its types.
    pub overload: &'a Overload,
    /// One argument list per call.
    pub cases: Vec<Vec<Value>>,
}

/// The text of each function in a generated library, by symbol.
pub fn functions(library: &str) -> HashMap<&str, &str> {
    let function = |(start, keyword): (usize, &str)| {
        let (text, symbol) = (&library[start..], &library[start + keyword.len()..]);
        let end = text.find("\n}").expect("a closing brace");
        (symbol.split_once('(').expect("parameters").0, &text[..end + 2])
    };
    library.match_indices("\nfunc.func @").map(function).collect()
}

/// The result of every call. `library` is compiled whole, so it should hold little besides them.
///
/// # Panics
/// A tool is missing or fails.
pub fn run(library: &str, calls: &[Calls]) -> Vec<Vec<Value>> {
    let folder = tempfile::tempdir().unwrap();
    let [source, lowered, input, output] =
        ["a.mlir", "a.mlirbc", "in", "out"].map(|name| folder.path().join(name));
    let mut bytes = Vec::new();
    for arg in calls.iter().flat_map(|calls| &calls.cases).flatten() {
        let size = size(arg.ty().scalar.into());
        arg.lanes().iter().for_each(|lane| bytes.extend_from_slice(&lane.to_le_bytes()[..size]));
    }
    fs::write(&input, bytes).unwrap();
    fs::write(&source, format!("{library}\n{}", driver(calls))).unwrap();

    let mut lower = tools::MLIR_OPT.command();
    tools::run(
        lower
            .arg(&source)
            .args(LOWERING)
            .args(["--mlir-disable-threading", "--emit-bytecode", "-o"])
            .arg(&lowered),
    );
    let mut runner = tools::MLIR_RUNNER.command();
    runner.arg(&lowered).args(["--entry-point-result=void", "--shared-libs"]).arg(tools::MLIR_RUNTIME.path());
    tools::run(runner.stdin(File::open(&input).unwrap()).stdout(File::create(&output).unwrap()));

    let bytes = fs::read(&output).unwrap();
    let mut rest = &bytes[..];
    let mut next = |ty: Type| {
        Value::from_fn(ty, |_| {
            let lane = rest.split_off(..size(ty.scalar.into())).expect("a result for every call");
            lane.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
        })
    };
    calls.iter().map(|calls| calls.cases.iter().map(|_| next(calls.overload.result)).collect()).collect()
}

fn size(ty: Type) -> usize {
    ty.scalar.bits().div_ceil(8) as usize * usize::from(ty.lanes)
}

fn type_name(ty: Type) -> String {
    let scalar =
        if ty.scalar.is_float() { ty.scalar.rust_name().into() } else { format!("i{}", ty.scalar.bits()) };
    if ty.is_vector() { format!("vector<{}x{scalar}>", ty.lanes) } else { scalar }
}

fn function_type(overload: &Overload) -> String {
    let params: Vec<String> = overload.params.iter().copied().map(type_name).collect();
    format!("({}) -> {}", params.join(", "), type_name(overload.result))
}

/// `main`, and a loop for each function type. Calls are indirect, so each function is compiled once.
fn driver(calls: &[Calls]) -> String {
    let (mut loops, mut text, mut main) = (HashMap::new(), String::new(), String::new());
    let (mut read, mut written) = (0, 0);
    for (index, Calls { symbol, overload, cases }) in calls.iter().enumerate() {
        let (ty, count) = (function_type(overload), cases.len());
        let name = loops.entry(ty.clone()).or_insert_with(|| {
            text += &call_loop(&format!("loop.{index}"), overload);
            format!("loop.{index}")
        });
        writeln!(
            main,
            "  %f{index} = func.constant @{symbol} : {ty}
  %n{index} = arith.constant {count} : i64
  %i{index} = llvm.getelementptr %in[{read}] : (!llvm.ptr) -> !llvm.ptr, i8
  %o{index} = llvm.getelementptr %out[{written}] : (!llvm.ptr) -> !llvm.ptr, i8
  func.call @{name}(%f{index}, %n{index}, %i{index}, %o{index}) : ({ty}, i64, !llvm.ptr, !llvm.ptr) -> ()"
        )
        .unwrap();
        read += count * overload.params.iter().copied().map(size).sum::<usize>();
        written += count * size(overload.result);
    }
    format!(
        "{text}
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @read(i32, !llvm.ptr, i64) -> i64
llvm.func @write(i32, !llvm.ptr, i64) -> i64
func.func @main() {{
  %stdin = arith.constant 0 : i32
  %stdout = arith.constant 1 : i32
  %in_size = arith.constant {read} : i64
  %out_size = arith.constant {written} : i64
  %in = llvm.call @malloc(%in_size) : (i64) -> !llvm.ptr
  %out = llvm.call @malloc(%out_size) : (i64) -> !llvm.ptr
  %got = llvm.call @read(%stdin, %in, %in_size) : (i32, !llvm.ptr, i64) -> i64
{main}  %put = llvm.call @write(%stdout, %out, %out_size) : (i32, !llvm.ptr, i64) -> i64
  return
}}
"
    )
}

fn call_loop(name: &str, overload: &Overload) -> String {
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
        let (next, size) = (index + 1, size(ty));
        writeln!(loads, "  %p{next} = llvm.getelementptr %p{index}[{size}] : (!llvm.ptr) -> !llvm.ptr, i8")
            .unwrap();
        args.push(format!("%a{index}"));
    }
    let (ty, result, end) = (function_type(overload), overload.result, args.len());
    let store = match (result.scalar, type_name(result), as_bytes(result)) {
        (Scalar::Bool, ty, bytes) => format!(
            "%bytes = arith.extui %result : {ty} to {bytes}\n  llvm.store %bytes, %to {{alignment = 1 : i64}} : {bytes}"
        ),
        (_, ty, _) => format!("llvm.store %result, %to {{alignment = 1 : i64}} : {ty}"),
    };
    let (args, size) = (args.join(", "), size(result));
    format!(
        "func.func private @{name}(%f: {ty}, %count: i64, %in: !llvm.ptr, %out: !llvm.ptr) {{
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  cf.br ^test(%count, %in, %out : i64, !llvm.ptr, !llvm.ptr)
^test(%left: i64, %p0: !llvm.ptr, %to: !llvm.ptr):
  %done = arith.cmpi eq, %left, %zero : i64
  cf.cond_br %done, ^end, ^call
^call:
{loads}  %result = func.call_indirect %f({args}) : {ty}
  {store}, !llvm.ptr
  %after = llvm.getelementptr %to[{size}] : (!llvm.ptr) -> !llvm.ptr, i8
  %fewer = arith.subi %left, %one : i64
  cf.br ^test(%fewer, %p{end}, %after : i64, !llvm.ptr, !llvm.ptr)
^end:
  return
}}
"
    )
}
