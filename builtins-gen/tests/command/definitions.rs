//! Users' definition files: as people save them, and with mistakes.

use builtins_gen::Library;

use crate::generate::contents;
use crate::{folder_with, run};

const CLEAN: &str = "use builtins::prelude::*;

/// Limits `x` to [0, 1].
/// NaN gives 0.
#[builtin]
pub fn saturate<T: Float>(x: T) -> T {
    clamp(x, T::ZERO, T::ONE)
}
";

const ORDINARY_ITEMS: &str = r##"
use std::collections::{HashMap as Map, HashSet};
const TEXT: &str = "#[builtin] pub fn in_a_string(x: f32) -> f32 { x }";
static TABLE: [u8; { 1 + 1 }] = [0; 2];
#[derive(Debug)]
struct Point<const N: usize = { 2 }> { x: f32 }
impl Point { fn clamp(self) -> Self { self } }
macro_rules! nothing { ($x:tt) => { #[builtin] pub fn in_a_macro(x: f32) -> f32 { x } }; }
// #[builtin] pub fn in_a_comment(x: f32) -> f32 { x }
fn main() { let c = '}'; println!("{}", saturate(2.0)); }
mod more_tests { #![cfg(test)] #[builtin] pub fn also_for_tests(x: f32) -> f32 { x } }
#[cfg(test)]
mod tests { #[builtin] pub fn only_for_tests(x: f32) -> f32 { x } }
"##;

#[test]
fn a_file_as_people_save_it_gives_the_same_output() {
    let generated = |text: &str| {
        let folder = folder_with(text);
        run(folder.path(), "generate --out out --defs defs.rs --only user").succeeds();
        contents(&folder.path().join("out"))
    };
    let clean = generated(CLEAN);
    assert!(
        String::from_utf8_lossy(&clean[std::path::Path::new("glsl/builtins.glsl")]).contains("bi_saturate")
    );
    for variant in [
        format!("\u{feff}{CLEAN}"),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.trim_end().replace("    ", "\t"),
        format!(
            "//! Модуль\n#![allow(unused)]\n/* 注释 /* مرحبا */ 🦀 */ {}",
            CLEAN.replace("T::ONE)", "T::ONE) // é")
        ),
        format!("#!/usr/bin/env cargo\n{CLEAN}"),
        format!("{ORDINARY_ITEMS}{CLEAN}"),
        format!("{CLEAN}{ORDINARY_ITEMS}"),
        format!("pub mod inner {{ {} }}", CLEAN.replace("#[builtin]", "#[inline]\n#[builtins::builtin]")),
    ] {
        assert!(generated(&variant) == clean, "{variant}");
    }
}

#[test]
fn a_file_that_cannot_be_read_names_the_cause() {
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = folder_with(utf16);
    run(folder.path(), "list --defs defs.rs").fails(1, "UTF-8");
    run(folder.path(), "list --defs absent.rs").fails(1, "cannot read absent.rs");
    run(folder_with(CLEAN.replace('\n', "\r")).path(), "list --defs defs.rs").fails(1, "carriage return");
    run(folder_with("fn main() {}").path(), "list --defs defs.rs").fails(1, "no `#[builtin]` function");
}

#[test]
fn files_call_each_other_and_helpers_stay_private() {
    let folder = folder_with("#[builtin] pub fn quadruple(x: i32) -> i32 { magnitude(magnitude(x)) }");
    // A standard helper has this name too, which is no concern of the user's.
    std::fs::write(folder.path().join("more.rs"), "#[builtin] fn magnitude<T: Int>(x: T) -> T { x * 2 }")
        .unwrap();
    let eval = |call: &str| run(folder.path(), &format!("eval --defs defs.rs --defs more.rs {call}"));
    assert_eq!(eval("quadruple int2:1,-2").succeeds(), "0x00000004,0xfffffff8 4,-8\n");
    eval("magnitude int:1").fails(1, "no builtin is named");
}

#[test]
fn every_mistake_is_shown_in_one_run_as_rustc_would() {
    let text = "\u{feff}// Größe\r
#[builtin]\r
pub fn first<T: Float>(x: T) -> T {\r
    /* é */ fmni(x, T::ONE)\r
}\r
#[builtin]\r
pub fn second<T: Number>(x: T) -> T {\r
    let checked = first(1.0f32);\r
    if isnan(x) { T::ZERO } else { x }\r
}\r
";
    let expected = "\
error: unknown builtin `fmni`
 --> defs.rs:4:13
  |
4 |     /* é */ fmni(x, T::ONE)
  |             ^^^^
  |
  = help: did you mean `fmin`?

error: `isnan` needs `Float`, and `i8` is not one (where `T` is `i8`)
 --> defs.rs:9:14
  |
9 |     if isnan(x) { T::ZERO } else { x }
  |              ^
  |
  = help: `Float` covers f16, bf16, f32, f64
";
    let folder = folder_with(text);
    assert_eq!(run(folder.path(), "generate --out out --defs defs.rs").fails(1, "error"), expected);
    assert!(!folder.path().join("out").exists());
}

#[test]
fn what_a_target_cannot_hold_is_refused() {
    let folder = folder_with(
        "#[builtin] pub fn square(x: u16) -> u16 { let b = bf16::from_bits(x); (b * b).to_bits() }
        #[builtin] pub fn rounded(x: f32) -> u16 { convert::<bf16>(x * x).to_bits() }
        #[builtin] pub fn g(x: u32, y: u32) -> u32 { x ^ y }
        #[builtin] pub fn g_u32(x: u32) -> u32 { x }",
    );
    let generate =
        |options: String| run(folder.path(), &format!("generate --out out --defs defs.rs {options}"));
    for target in ["opencl", "spirv-kernel", "spirv-vulkan", "glsl"] {
        generate(format!("--only square --target {target}")).fails(1, "computes in bf16");
    }
    for target in ["opencl", "spirv-kernel", "spirv-vulkan", "mlir"] {
        generate(format!("--only g,g_u32 --symbols flat --target {target}")).fails(1, "both have the symbol");
    }
    generate("--only square --target mlir".into()).succeeds();
    generate("--only rounded".into()).succeeds();
}

#[test]
fn a_native_comparison_spreads_a_scalar_parameter() {
    let folder = folder_with(
        r#"#[builtin] #[native(operator = "<")] pub fn f(x: f32, #[scalar] y: f32) -> bool { isless(x, y) }"#,
    );
    run(folder.path(), "generate --out out --defs defs.rs --only f --widths 4 --profile native").succeeds();
    let glsl = std::fs::read_to_string(folder.path().join("out/glsl/builtins.glsl")).unwrap();
    assert!(glsl.contains("lessThan(x, vec4(y))"), "{glsl}");
}

#[test]
fn the_fuzzers_seeds_and_findings_load_or_are_refused() {
    let seeds = contents(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../fuzz/seeds/definitions"));
    assert!(!seeds.is_empty());
    for (name, text) in seeds {
        let outcome =
            run(folder_with(text).path(), "generate --out out --defs defs.rs --only user --widths 1,3");
        let expected = if name.to_string_lossy().starts_with("valid") { 0 } else { 1 };
        assert_eq!(outcome.status, Some(expected), "{}: {}", name.display(), outcome.stderr);
    }
}

#[test]
fn one_mistake_gives_one_error() {
    let bodies = [
        ("x + 1", "expected `f16`, found an integer"),
        ("x + n", "expected `f16`, found `i32`"),
        ("isnan(x)", "expected `f16`, found `bool`"),
        ("if n { x } else { x }", "expected `bool`, found `i32`"),
        ("if isnan(x) { x }", "needs an `else`"),
        ("x & x", "`&` does not apply to `f16`"),
        ("x % x", "write `fmod(x, y)`"),
        ("x << 1", "`<<` needs `Int`"),
        ("if n as bool { x } else { x }", "`as` does not convert `i32` to `bool`"),
        ("ldexp(x, 3000000000)", "3000000000 does not fit `i32`"),
        ("fmin(x)", "`fmin` takes 2 arguments, not 1"),
        ("let y = convert(x); x", "cannot tell what `U` is"),
        ("convert_float(x)", "did you mean `convert`?"),
        ("magnitude(x)", "unknown builtin `magnitude`"),
        ("y", "unknown variable `y`"),
        ("x * SCALE", "unknown constant `SCALE`"),
        ("T::ZEOR", "did you mean `ZERO`?"),
        ("let y: float = x; y", "write `f32`"),
        ("let y: T::Wide = x; x", "has no associated type `Wide`"),
        ("let y = (1.0, 2.0); x * y.0", "the type of `y` is not known"),
        ("x = -x; x", "only a `mut` variable"),
        ("let mut y = x; y + { y = x; y }", "an operand cannot assign"),
        ("x.abz()", "did you mean `abs`?"),
        ("builtins::fabs(x)", "follows a path only to a constant"),
        ("x[0]", "expected an array"),
        ("fabs(x);", "has no value"),
        ("fabs(x); x", "this value is not used"),
        ("while n > 0 {} x", "unbounded loops"),
        ("for _ in 0..n {} x", "a constant range"),
        ("match n { 0 => x }", "no arm for the rest"),
        ("todo!()", "no macros"),
        ("#[cfg(test)] let x = -x; x", "no attributes"),
        ("fmin(#[cfg(test)] x, x)", "no attributes"),
        ("f(x, n)", "is recursive"),
        ("x +", "expected an expression"),
    ];
    let bodies = bodies
        .map(|(body, said)| (format!("#[builtin] pub fn f<T: Float>(x: T, n: i32) -> T {{ {body} }}"), said));
    let files = [
        (
            "#[builtin(alias = g)] pub fn f(x: f32) -> f32 { x } #[builtin] pub fn g(x: f32) -> f32 { x }",
            "`g` is already defined",
        ),
        ("#[builtin(opencl = \"cl_a b\")] fn f(x: f32) -> f32 { x }", "expected a version"),
        (
            "#[builtin] fn f(x: f32) -> f32 { x } #[builtin] fn f(x: f64) -> f64 { x }",
            "`f` is already defined",
        ),
        ("#[builtin] fn f(x: f32) -> f32 { g(x) } #[builtin] fn g(x: f32) -> f32 { f(x) }", "is recursive"),
        ("use builtins::fmax as fabs; #[builtin] fn f(x: f32) -> f32 { fabs(x) }", "an alias"),
        ("use libm::{fabs, sin}; #[builtin] fn f(x: f32) -> f32 { fabs(x) }", "an alias"),
        ("fn fabs(x: f32) -> f32 { x } #[builtin] fn f(x: f32) -> f32 { fabs(x) }", "an ordinary item"),
        ("type Real = f32; #[builtin] fn f(x: Real) -> f32 { x }", "unknown type `Real`"),
        ("#[cfg(unix)] #[builtin] fn f(x: f32) -> f32 { x }", "cannot depend on `cfg`"),
        ("#![cfg(unix)] use a::b; #[builtin] fn f(x: f32) -> f32 { x }", "cannot depend on `cfg`"),
        ("#[builtin(widths(2), widths(4))] fn f(x: f32) -> f32 { x }", "in one `widths`"),
        ("#[builtin] fn f<T: Copy>(x: T) -> T { x }", "unknown bound `Copy`"),
        ("#[builtin] fn f<T: Float>(x: T::Bits) -> i32 { 0 }", "cannot tell what `T` is"),
        ("#[builtin] fn f() -> f32 { 1.0 }", "sets its width"),
        ("#[builtin] fn f(x: &f32) -> f32 { 1.0 }", "no references"),
        ("#[builtin] fn f(x: f32) {}", "returns a value"),
        ("#[builtin] const fn f(x: f32) -> f32 { x }", "a plain `fn`"),
        ("#[builtin] fn größe(x: f32) -> f32 { x }", "must be ASCII"),
        ("#[builtin] struct S;", "expected `fn`"),
        ("#[builtin(widths(5))] fn f(x: f32) -> f32 { x }", "the widths are"),
        ("#[builtin] #[native(opencl = \"f(); evil\")] fn f(x: f32) -> f32 { x }", "expected an identifier"),
        (
            "#[builtin] #[native(opencl_st = \"fabs\")] fn f(x: f32) -> f32 { x }",
            "did you mean `opencl_std`?",
        ),
        ("#[builtin] fn f(x: f32) -> f32 { x", "not Rust's syntax"),
    ];
    for (text, said) in bodies.into_iter().chain(files.map(|(text, said)| (text.to_owned(), said))) {
        let shown = Library::standard().with_source("defs.rs", &text).expect_err(&text).to_string();
        assert!(shown.contains(said) && shown.matches("error:").count() == 1, "{text}\n{shown}");
        assert!(shown.contains("defs.rs:1:"), "{shown}");
    }
}
