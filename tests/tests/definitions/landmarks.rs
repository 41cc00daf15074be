//! The inputs of every suite reach the rare paths of the transcendental functions.

use builtins_core::Value;
use builtins_core::expand::Lowering;
use builtins_core::ir::{Function, Id, Interpreter, Op};
use builtins_core::overload::Overload;
use builtins_gen::internal::inputs::cases;
use builtins_tests::{oracle, overloads, seed};

use crate::overload;

/// The values of some nodes in each case.
fn values_at(function: &Function, ids: &[Id], cases: &[Vec<Value>]) -> Vec<Vec<Value>> {
    let probe = Function { results: ids.to_vec(), ..function.clone() };
    let mut interpreter = Interpreter::new(&probe);
    cases.iter().map(|args| interpreter.run_all(args)).collect()
}

/// For each branch of the function and of its helpers, how many cases take it and how many do not.
fn branch_counts(function: &Function, cases: &[Vec<Value>]) -> Vec<[usize; 2]> {
    let counts = |op: &Op| match op {
        Op::Invoke(helper, args) => branch_counts(&helper.function, &values_at(function, args, cases)),
        Op::Branch(branch) if branch.is_rare => {
            let conditions = values_at(function, &[branch.condition], cases);
            let taken = conditions.iter().filter(|condition| condition[0].lanes()[0] != 0).count();
            vec![[taken, cases.len() - taken]]
        }
        _ => Vec::new(),
    };
    function.nodes.iter().flat_map(|node| counts(&node.op)).collect()
}

#[test]
fn every_rare_branch_of_a_float_function_goes_both_ways() {
    let is_wanted =
        |it: &Overload| it.builtin.source().family == "transcendental" && it.params[0].to_string() == "float";
    for overload in overloads().into_iter().filter(is_wanted) {
        let counts = branch_counts(&overload.expand(&Lowering::default()), &cases(&overload, seed()));
        assert!(counts.iter().flatten().all(|&count| count >= 4), "{overload}: {counts:?}");
        assert!(!counts.is_empty() || !["sin", "exp", "pow"].contains(&overload.builtin.name()));
    }
}

fn float(value: &Value, lane: usize) -> f32 {
    f32::from_bits(value.lanes()[lane] as u32)
}

#[test]
fn inexact_results_come_near_both_ends_of_the_range_and_near_zeros() {
    let count = |signature, is_wanted: fn(f32, f32) -> bool| {
        let overload = overload(signature);
        let cases = Vec::from_iter((0..4).flat_map(|round| cases(&overload, seed() + round)));
        let is_wanted = |args: &&Vec<Value>| {
            let x = float(&args[0], 0);
            x.to_bits() % 0x1000 > 1
                && is_wanted(x.abs(), float(&oracle::results(&overload, args)[0], 0).abs())
        };
        cases.iter().filter(is_wanted).count()
    };
    for signature in
        ["float exp(float)", "float exp10(float)", "float pow(float, float)", "float pown(float, int)"]
    {
        assert!(
            count(signature, |x, result| (0.01..200.0).contains(&x) && result.is_subnormal()) > 0,
            "{signature}"
        );
        assert!(
            count(signature, |x, result| x < 200.0 && (1e36..f32::MAX).contains(&result)) > 0,
            "{signature}"
        );
    }
    assert!(count("float sin(float)", |x, result| x > 3.0 && result < 1e-4) > 0);
}

#[test]
fn each_lane_is_at_some_time_the_only_rare_one_beside_integers_too() {
    let cases = cases(&overload("float8 rootn(float8, int8)"), seed());
    let rare_lanes = |args: &Vec<Value>| {
        let is_rare =
            |&lane: &usize| !(1.0..=4.0).contains(&float(&args[0], lane)) || args[1].lanes()[lane] > 4;
        Vec::from_iter((0..8).filter(is_rare))
    };
    let seen = Vec::from_iter(cases.iter().map(rare_lanes));
    assert!((0..8).all(|lane| seen.contains(&vec![lane])));
}
