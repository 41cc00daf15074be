//! Rust that a definition does not have gets one error, which says what to write instead.

use std::collections::BTreeSet;

use builtins_core::parse::METHODS;
use builtins_core::syntax::METHOD_PREFIX;
use builtins_gen::{Library, internal};

#[track_caller]
fn assert_advises(text: &str, advice: &str) {
    let shown = Library::standard().with_source("defs.rs", text).expect_err(text).to_string();
    let help = shown.split_once("= help: ").map_or("", |(_, help)| help);
    assert!(help.contains(advice) && shown.matches("error:").count() == 1, "{text}\n{shown}");
}

#[test]
fn in_a_body() {
    for (body, advice) in [
        ("while x > 0 { x /= 2; } x", "for _ in 0..1000 { if done { break; }"),
        ("loop { x /= 2; if x == 0 { break; } } x", "give it a limit"),
        ("for i in 0..x { x ^= i; } x", "if i >= n { break; }"),
        ("for i in (0..8).step_by(2) { x ^= i; } x", "compute the rest from `i`"),
        ("for (i, y) in v.iter().enumerate() { x ^= i; } x", "count with `for i in 0..n`"),
        ("for y in v.iter() { x ^= *y; } x", "write `for &x in`"),
        ("for i in 0..8 { if x == i { return i; } } x", "set a variable and `break`"),
        ("'all: for _ in 0..8 { for _ in 0..8 { break 'all; } } x", "set a flag"),
        ("for _ in 0..8 { x = if x > 0 { break; } else { 1 }; } x", "a statement of a `for` loop"),
        ("break; x", "a statement of a `for` loop"),
        ("let y; x", "`if` and `match` give values"),
        ("match (x, x) { (0, 0) => 1, _ => 2 }", "test anything else with `if`"),
        ("match x & 1 { 0 => 1, 1 => 2 }", "write `_`"),
        ("match x & 1 { 0 => 1, _ => unreachable!() }", "give any value here"),
        ("if let 0 = x { 1 } else { 2 }", "use `match`"),
        ("matches!(x, 1 | 2) as u32", "use `match`"),
        ("debug_assert!(x > 0); x", "check it in a test"),
        ("x.checked_add(1)", "`wrapping_`, `saturating_` or `overflowing_`"),
        ("let y: u64 = x.into(); x", "x as u32"),
        ("v.iter()", "write a loop"),
        ("x.to_le_bytes()", "shift and cast"),
        ("(x as f32).powi(2) as u32", "multiply"),
        ("((x as f32) % 2.0) as u32", "fmod(x, y)"),
        ("(x as u128 >> 3) as u32", "`mul_hi`"),
        ("let double = |y: u32| 2 * y; x", "a private `#[builtin]` function"),
        ("fn double(y: u32) -> u32 { 2 * y } x", "a private `#[builtin]` function"),
        ("v.x", "`v[0]`"),
        ("v[1..]", "index each element"),
        ("v + 1", "index it"),
        ("(x, x) + 1", "take it apart"),
        ("let y = &mut x; x", "return several as a tuple"),
        ("let all = [x; 2 + 2]; x", "a `const` item"),
        ("x + u32::PI", "core::f64::consts::PI as T"),
        ("core::cmp::max(x, 1)", "import a builtin"),
    ] {
        assert_advises(&format!("#[builtin] pub fn f(mut x: u32, v: [u32; 2]) -> u32 {{ {body} }}"), advice);
    }
}

#[test]
fn in_a_signature() {
    for (text, advice) in [
        ("fn g(x: u32) -> u32 { x } #[builtin] fn f(x: u32) -> u32 { g(x) }", "mark a helper `#[builtin]`"),
        (
            "mod m { fn g(x: u32) -> u32 { x } #[builtin] fn f(x: u32) -> u32 { g(x) } }",
            "mark a helper `#[builtin]`",
        ),
        ("#[builtin] pub fn f(x: f32, out: &mut f32) -> f32 { x }", "return several results as a tuple"),
        ("#[builtin] pub fn f(x: [f32; 5]) -> f32 { x[0] }", "1, 2, 3, 4, 8, 16"),
        ("#[builtin] pub fn f(x: (f32, f32)) -> f32 { x.0 }", "a helper that is not `pub`"),
        ("#[builtin] pub fn f(x: usize) -> u32 { x }", "write `u32`"),
        ("#[builtin] fn f((a, b): (f32, f32)) -> f32 { a }", "`let` takes tuples and arrays apart"),
    ] {
        assert_advises(text, advice);
    }
}

#[test]
fn the_methods_are_those_that_the_standard_library_defines() {
    let library = Library::standard();
    let defined =
        internal::definitions(&library).language().filter_map(|it| it.name().strip_prefix(METHOD_PREFIX));
    assert_eq!(
        BTreeSet::from_iter(defined),
        BTreeSet::from_iter(METHODS.iter().copied().chain(["as", "div"]))
    );
}

#[test]
fn methods_and_operators_keep_their_meaning_beside_a_users_namesakes() {
    let text = "#[builtin] fn popcount(x: u32) -> u32 { x } #[builtin] fn rust_count_ones(x: u32) -> u32 { x }
        #[builtin] fn divide(x: f32, y: f32) -> f32 { x + y } #[builtin] fn unlikely(x: u32) -> bool { x < 100 }
        #[builtin] pub fn f(x: u32) -> u32 { if unlikely(x) { x.count_ones() + (x as f32 / 7.0) as u32 } else { 0 } }";
    let library = Library::standard().with_source("defs.rs", text).unwrap();
    assert_eq!(library.eval("f", &["uint2:70,700".parse().unwrap()]).unwrap().lanes(), [13, 0]);
}
