//! The proofs are worth only as much as the SMT-LIB back end, so it is held to the interpreter too.

use builtins_core::Value;
use builtins_core::expand::Lowering;
use builtins_core::ir::{Function, Interpreter};
use builtins_gen::internal::smt::{self, Place};
use builtins_tests::proofs::Solver;
use builtins_tests::random;

use crate::{assert_none, cases, drawn};

#[test]
#[ignore = "needs z3; run cargo xtask test"]
fn terms_evaluate_as_the_interpreter_does() {
    let mut solver = Solver::start();
    let mut overloads = random::sample(&drawn(0, 100), 1, |mut all| {
        all.retain(|overload| overload.lanes <= 3);
        all
    });
    let has_a_term =
        |function: Function| !function.has_float_arithmetic() && function.steps(&|_| 1) <= smt::MOST_STEPS;
    overloads.retain(|overload| has_a_term(overload.expand(&Lowering::default())));
    assert!(overloads.len() > 50);
    assert_none(overloads.iter().filter_map(|overload| {
        let function = overload.expand(&Lowering::default());
        let mut interpreter = Interpreter::new(&function);
        cases(overload, 12).iter().find_map(|args| {
            let argument = |position: usize, lane: u8| {
                smt::constant(args[position].ty().scalar, args[position].lanes()[usize::from(lane)])
            };
            let mut evaluate = |place| solver.evaluate(&smt::term(&function, place, argument).unwrap());
            let result =
                |(result, ty)| Value::from_fn(ty, |lane| evaluate(Place { result, lane: lane as u8 }));
            let (actual, expected) =
                (Vec::from_iter(overload.results().enumerate().map(result)), interpreter.run_all(args));
            (actual != expected)
                .then(|| format!("`{overload}` of {args:?} gives {actual:?}, not {expected:?}"))
        })
    }));
}
