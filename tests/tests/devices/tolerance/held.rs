//! Branches, loops, tables, helpers and further results pass on a tolerance, and add none.

use builtins_core::Value;
use builtins_core::ir::Op;
use builtins_gen::Profile::{Exact, Native};
use builtins_gen::Target::OpenCl;

use super::{FLUSHING, IEEE, Judge, NAN, ONE, allows, overload_of, value};

pub const DEFINITIONS: &str = "
#[builtin]
pub fn rare_sum(x: f32, y: f32) -> f32 { if unlikely(x.to_bits() < 8) { x + y } else { y } }
#[builtin]
pub fn halved(x: f32, turns: u32) -> f32 {
    let mut y = x;
    for turn in 0..5000 {
        if turn == turns { break; }
        y *= 0.5;
    }
    y
}
#[builtin]
pub fn steps_to_zero(x: f32, y: f32) -> u32 {
    let (mut z, mut steps) = (x, 0);
    for _ in 0..1000 {
        z *= y;
        steps += 1;
        if z.to_bits() == 0 { break; }
    }
    steps
}
#[builtin]
pub fn looked_up(x: f32, y: f32) -> u32 { const TABLE: [u32; 4] = [10, 20, 30, 40]; TABLE[(x + y).to_bits() as usize] }
#[builtin]
#[inline(never)]
fn shared(x: f32, y: f32) -> (f32, u32) { (x + y, (x.to_bits() * 3 + 1) * (y.to_bits() * 5 + 1) % 1009 ^ 7) }
#[builtin]
pub fn both(x: f32, y: f32) -> (f32, u32) { shared(x, y) }
#[builtin]
pub fn endless(x: u32, y: u32) -> u32 {
    let mut sum = 0;
    for turn in 0..500 {
        sum = sum * 3 + (mul24(x, y) == turn) as u32;
    }
    sum
}
#[builtin(reproducible)]
pub fn steady_sum(x: f32, y: f32) -> f32 { x + y }
";

#[test]
fn the_definitions_have_what_they_are_for() {
    let has = |name, ty, is_it: fn(&Op) -> bool| {
        let function = overload_of(name, &[value("float:0"), value(ty)]).expand(&Default::default());
        function.all_nodes().any(|node| is_it(&node.op))
    };
    assert!(has("rare_sum", "float:0", |op| matches!(op, Op::Branch(_))));
    assert!(has("halved", "uint:0", |op| matches!(op, Op::Repeat(_))));
    assert!(has("looked_up", "float:0", |op| matches!(op, Op::Load(..))));
    assert!(has("both", "float:0", |op| matches!(op, Op::Invoke(..))));
}

#[test]
fn a_rare_path_has_a_tolerance_only_in_the_lanes_that_take_it() {
    let judge = Judge(OpenCl, Exact, FLUSHING);
    assert!(judge.accepts("rare_sum float2:0x1,0x9 float2:0x1,0x1", "float2:0x0,0x1"));
    assert!(judge.accepts("rare_sum float2:0x9,0x1 float2:0x1,0x1", "float2:0x1,0x0"));
    assert!(!judge.accepts("rare_sum float2:0x1,0x9 float2:0x1,0x1", "float2:0x2,0x0"));
    assert!(!judge.accepts("rare_sum float2:0x1,0x9 float2:0x1,0x1", "float2:0x3,0x1"));
}

#[test]
fn a_loop_may_flush_in_any_turn_and_stop_when_it_does() {
    let judge = Judge(OpenCl, Exact, FLUSHING);
    assert!(judge.accepts("halved float2:1,1 uint2:130,120", "float2:0,0x1p-120"));
    assert!(!judge.accepts("halved float2:1,1 uint2:130,120", "float2:0,0"));
    assert!(!judge.accepts("halved float2:1,1 uint2:130,120", "float2:0x1p-129,0x1p-120"));
    assert!(judge.accepts("halved float:nan uint:4999", "float:0xffc00000"));

    // The 126th product is the least normal number, and the 150th rounds to zero.
    let half = 0.5f32.to_bits();
    let steps =
        Vec::from_iter((120..160).filter(|&it| allows(Exact, FLUSHING, "steps_to_zero", [ONE, half], it)));
    assert_eq!(steps, Vec::from_iter(126..=150));
    assert!(!allows(Exact, IEEE, "steps_to_zero", [ONE, half], 127));
}

#[test]
fn a_table_gives_only_the_entries_that_can_be_reached() {
    let entries = [10, 20, 30, 40, 50].map(|entry| allows(Exact, FLUSHING, "looked_up", [1, 1], entry));
    assert_eq!(entries, [true, true, true, false, false]);
}

#[test]
fn each_result_of_a_helper_is_judged_by_itself() {
    let judge = Judge(OpenCl, Exact, FLUSHING);
    assert!(judge.accepts("both float:0x1 float:0x1", "float:0 uint:31"));
    let tally = judge.call("both float:0x1 float:0x1", "float:0 uint:0");
    assert!(tally.first_wrong.unwrap().to_string().ends_with("not uint:0x0000001f, as result 2"));
}

#[test]
fn a_loop_with_too_many_runs_is_undecided_and_so_are_the_cases_after_it() {
    let cases = vec![vec![value("uint:3"), value("uint:0x1000000")]; 50];
    let expected = |_: &[Value]| vec![value("uint:1")];
    let tally = Judge(OpenCl, Native, IEEE).against("endless", &cases, expected, |_| vec![value("uint:2")]);
    assert!(tally.wrong == 50 && tally.first_wrong.unwrap().is_undecided);
}

#[test]
fn a_reproducible_builtin_has_no_tolerance() {
    assert!(!allows(Exact, FLUSHING, "steady_sum", [1, 1], 0));
    assert!(!allows(Exact, IEEE, "steady_sum", [NAN, ONE], NAN + 5));
    assert!(!Judge(OpenCl, Exact, FLUSHING).accepts("rsqrt float:0x1", "float:inf"));
    assert!(Judge(OpenCl, Native, FLUSHING).accepts("rsqrt float:0x1", "float:inf"));
}
