//! Input that is too large gets a clear refusal, within a cap on memory and without a stack overflow.
#![cfg(unix)]

use std::process::Command;

use crate::{COMMAND, Outcome, folder_with};

/// Evaluates `f(int:1)` with 4 GB of address space. The CPU cap only ends a runaway: speed is benchmarked.
fn eval(text: &str) -> Outcome {
    let script = "ulimit -v 4000000; ulimit -t 60; exec \"$0\" eval --defs defs.rs f int:1";
    Outcome::of(Command::new("sh").current_dir(folder_with(text).path()).args(["-c", script, COMMAND]))
}

fn with_body(body: &str) -> String {
    format!("#[builtin] pub fn f(x: i32) -> i32 {{ {body} }}\n")
}

/// `f` calls `g1`, which calls `g2`, and so on; `call` makes each body from the next name.
fn chain(length: usize, call: impl Fn(&str) -> String) -> String {
    let link =
        |n: usize| format!("#[builtin] fn g{n}(x: i32) -> i32 {{ {} }}\n", call(&format!("g{}", n + 1)));
    let links: String = (1..length).map(link).collect();
    format!("{}{links}#[builtin] fn g{length}(x: i32) -> i32 {{ x + 1 }}", with_body("g1(x)"))
}

#[track_caller]
fn assert_refused(text: &str, reason: &str) {
    let shown = eval(text).fails(1, reason);
    assert!(shown.len() < 10_000 && shown.matches("error:").count() == 1, "{shown:.2000}");
}

#[test]
fn nesting_is_refused() {
    let nested = |open: &str, close: &str, depth| format!("{}x{}", open.repeat(depth), close.repeat(depth));
    for (open, close) in [("(", ")"), ("{", "}"), ("[", "]"), ("abs(", ")")] {
        assert_refused(&with_body(&nested(open, close, 50_000)), "nested more than 64 deep");
    }
    assert_eq!(eval(&with_body(&nested("(", ")", 60))).succeeds(), "0x00000001 1\n");
    assert_refused(&nested("mod m {", "}", 50_000), "modules are nested too deeply");
    // An ordinary item is not parsed, so it has no limit.
    eval(&format!("const C: i32 = {}; {}", nested("(", ")", 50_000), with_body("x"))).succeeds();
}

#[test]
fn recursion_without_brackets_is_refused() {
    for (prefix, suffix) in [("-", ""), ("!", ""), ("", " as i32"), ("", "+x"), ("", ".to_bits()")] {
        assert_refused(
            &with_body(&format!("{}x{}", prefix.repeat(2000), suffix.repeat(2000))),
            "levels deep",
        );
    }
    for (prefix, count) in
        [("& ", 8000), ("* ", 8000), ("return ", 8000), ("||", 4000), ("x=", 4000), (".. ", 4000)]
    {
        eval(&with_body(&format!("{}x", prefix.repeat(count)))).fails(1, "error");
    }
    eval(&with_body(&format!("x as {}i32", "& ".repeat(8000)))).fails(1, "expected a scalar type");
    eval(&with_body(&format!("x as {}i32", "A<".repeat(4000)))).fails(1, "error");
    assert_refused(&with_body(&format!("{} x", "if x == 0 { return 1; }".repeat(500))), "levels deep");
}

#[test]
fn a_long_sum_is_refused() {
    assert_refused(&with_body(&vec!["x"; 200_000].join(" + ")), "more than 8192 tokens");
    assert_eq!(eval(&with_body(&vec!["x"; 200].join(" + "))).succeeds(), "0x000000c8 200\n");
}

#[test]
fn growth_by_inlining_or_unrolling_is_refused() {
    let too_large = "expands to more than 20000 operations";
    assert_refused(&chain(60, |next| format!("{next}({next}(x))")), too_large);
    assert_eq!(eval(&chain(10, |next| format!("{next}({next}(x))"))).succeeds(), "0x00000201 513\n");
    assert_refused(
        &with_body(&format!("let mut y = x; for _ in 0..32 {{ {} }} y", "y %= x;".repeat(99))),
        too_large,
    );
    assert_refused(&with_body("let all = [x; 4096]; all.map(|a| all[a])[x]"), too_large);
    let doubling: String = (0..60).map(|_| "let c = c + c;").collect();
    eval(&with_body(&format!("let c = 1; {doubling} x + c"))).fails(1, "the type of `c` is not known");
}

#[test]
fn a_call_that_could_run_too_long_is_refused() {
    let too_long = "one call may run more than 100000000 operations";
    let looping = |ranges: &[&str]| {
        let heads: String = ranges.iter().map(|range| format!("for _ in {range} {{ ")).collect();
        with_body(&format!("let mut y = x; {heads} y = y * 3 + 1; {} y", "}".repeat(ranges.len())))
    };
    assert_refused(&looping(&["0..4000000000"]), too_long);
    assert_refused(&looping(&["0..=u64::MAX"]), too_long);
    assert_refused(&looping(&["0..1000", "0..1000", "0..1000"]), too_long);
    let twice = |next: &str| format!("let mut y = x; for _ in 0..1000 {{ y = {next}(y); }} y");
    assert_refused(&chain(5, twice), too_long);
    let expected = (0..100_000).fold(1i32, |y, _| y.wrapping_mul(3).wrapping_add(1));
    assert!(eval(&looping(&["0..100", "0..1000"])).succeeds().starts_with(&format!("{expected:#010x}")));
}

#[test]
fn rare_paths_within_rare_paths_are_limited() {
    let rare = |next: &str| format!("if unlikely(x > 0) {{ {next}(x) + 1 }} else {{ 0 }}");
    assert_refused(&chain(40, rare), "nested more than 32 deep");
    assert_eq!(eval(&chain(33, rare)).succeeds(), "0x00000022 34\n");
    let arms: String = (0..1000).map(|arm| format!("{arm} => x,")).collect();
    assert_refused(&with_body(&format!("match x {{ {arms} _ => 0 }}")), "levels deep");
    let choices = Vec::from_iter((0..2000).map(|choice| choice.to_string())).join("|");
    eval(&with_body(&format!("match x {{ {choices} => 1, _ => 0 }}"))).succeeds();
}

#[test]
fn shared_helpers_count_once() {
    let doubling =
        chain(18, |next| format!("{next}({next}(x))")).replace("] fn g", "] #[inline(never)] fn g");
    assert_eq!(eval(&doubling).succeeds(), "0x00020001 131073\n");
}

#[test]
fn large_constants_are_refused() {
    let table = |length: usize| {
        format!("const C: [i32; {length}] = [{}]; {}", "-7,".repeat(length), with_body("C[x]"))
    };
    assert_eq!(eval(&table(4096)).succeeds(), "0xfffffff9 -7\n");
    assert_refused(&table(4097), "from 1 to 4096");
    assert_refused(&table(1_000_000).replacen("1000000", "1000 * 1000", 1), "1 to 4096 entries");
    assert_refused(
        &format!("const C: i32 = {}1; {}", "-".repeat(50_000), with_body("C")),
        "more than 500 tokens",
    );
    let nested = format!("{}0{}", "[0,".repeat(50_000), "]".repeat(50_000));
    eval(&format!("const C: i32 = {nested}; {}", with_body("C"))).fails(1, "levels deep");
    assert_refused(&with_body("[[[x; 4096]; 4096]; 4096][0][0][0]"), "more than 4096 scalars");
    let pairs: String = (0..60).map(|_| "let x = (x, x);").collect();
    assert_refused(&with_body(&format!("{pairs} let (_, _) = x; 0")), "more than 4096 scalars");
    let links: String = (0..5000).map(|n| format!("const C{n}: i32 = C{};", n + 1)).collect();
    assert_refused(&format!("{links} {}", with_body("C0")), "nested more than 64 deep");
}

#[test]
fn a_long_chain_of_calls_is_refused() {
    assert_refused(&chain(5000, |next| format!("{next}(x)")), "calls are nested more than 64 deep");
    assert_eq!(eval(&chain(63, |next| format!("{next}(x)"))).succeeds(), "0x00000002 2\n");
}

#[test]
fn a_large_file_is_refused() {
    assert_refused(&format!("{}// {}", with_body("x"), "é".repeat(5 << 20)), "larger than 8 MiB");
    crate::run("/".as_ref(), "list --defs /dev/zero").fails(1, "larger than 8 MiB");
}

#[test]
fn a_flood_of_mistakes_is_cut_short() {
    let text: String =
        (0..1000).map(|n| format!("#[builtin] fn g{n}(x: i32) -> i32 {{ nope(x) }}\n")).collect();
    eval(&text).fails(1, "and 800 more mistakes");
}
