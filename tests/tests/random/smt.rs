//! The proofs are worth only as much as the SMT-LIB back end, so it is held to the interpreter too.

use builtins_core::Value;
use builtins_core::expand::Lowering;
use builtins_gen::internal::smt;
use builtins_tests::proofs::Solver;
use builtins_tests::random;

use crate::{assert_none, cases, drawn, first_mismatch};

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn terms_evaluate_as_the_interpreter_does() {
    let mut solver = Solver::start();
    let mut overloads = random::sample(&drawn(0, 100), 1, |mut all| {
        all.retain(|overload| overload.lanes <= 3);
        all
    });
    overloads.retain(|overload| !overload.expand(&Lowering::default()).has_float_arithmetic());
    assert!(overloads.len() > 50);
    assert_none(overloads.iter().filter_map(|overload| {
        let (function, cases) = (overload.expand(&Lowering::default()), cases(overload, 12));
        let evaluate = |args: &Vec<Value>| {
            let argument = |position: usize, lane: u8| {
                smt::constant(args[position].ty().scalar, args[position].lanes()[usize::from(lane)])
            };
            let lane = |lane| solver.evaluate(&smt::term(&function, lane as u8, argument).unwrap());
            Value::from_fn(overload.result, lane)
        };
        first_mismatch(overload, &cases, cases.iter().map(evaluate))
    }));
}
