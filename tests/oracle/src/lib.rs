//! What each standard builtin must give, from the OpenCL C and SPIR-V specifications.
//!
//! The definitions work on bit patterns. These oracles share nothing with them: they decode the
//! arguments to numbers, compute with wide integers and exact fractions, and round once. The
//! transcendental functions come from a correctly rounded library. A new builtin gets one line in the
//! file of its family.
//!
//! This is a crate of its own so that it is optimised while the suites are not.

mod approximate;
mod arithmetic;
mod bound;
mod common;
mod convert;
mod dyadic;
mod geometric;
mod integer;
mod logical;
mod math;
mod memory;
mod number;
mod ordering;
mod relational;
mod selection;
mod shuffle;
mod transcendental;

use bound::Bound;
use builtins_core::expand::Lowering;
use builtins_core::ir::Interpreter;
use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type, Value};
use number::Lane;
pub use selection::{ONLY_VARIABLE, selected};
pub use transcendental::Real;

/// How a builtin's result follows from its arguments. Those that take a [`Lane`] speak of one lane.
#[derive(Clone, Copy)]
enum Rule {
    /// A bool, an `int` 1 or a lane of -1, as the overload's result type says.
    Truth(fn(&[Lane]) -> bool),
    /// An integer, taken modulo the size of the result type.
    Wrapped(fn(&[Lane]) -> i128),
    /// An integer, limited to the range of the result type.
    Saturated(fn(&[Lane]) -> i128),
    /// A lane of the first argument's type, bit for bit.
    Exactly(fn(&[Lane]) -> Lane),
    /// A lane of the given type, bit for bit.
    Converted(fn(Lane, Scalar) -> Lane),
    /// Float arithmetic, where one NaN is as good as another.
    Formula(fn(&[Lane]) -> Lane),
    /// A lane of each of two results, bit for bit.
    Pair(fn(&[Lane]) -> [Lane; 2]),
    /// The same from float arithmetic.
    FormulaPair(fn(&[Lane]) -> [Lane; 2]),
    /// The whole result, of the given type.
    Whole(fn(&[Value], Type) -> Value),
    /// The same from float arithmetic.
    WholeFormula(fn(&[Value], Type) -> Value),
    /// Any result that is near enough.
    Bounded(Bound),
    /// One result or two, each less than 1 ulp from a real function.
    Transcendental(Real, Option<Real>),
}

fn rule(name: &str) -> Option<Rule> {
    let families = [
        convert::rule,
        ordering::rule,
        relational::rule,
        logical::rule,
        integer::rule,
        math::rule,
        common::rule,
        shuffle::rule,
        arithmetic::rule,
        geometric::rule,
        memory::rule,
        transcendental::rule,
        approximate::rule,
    ];
    families.into_iter().find_map(|family| family(name))
}

/// Whether there is an oracle for the builtin with this name.
pub fn covers(name: &str) -> bool {
    rule(name).is_some()
}

/// Whether the builtin with this name promises the same formula everywhere, rather than the same bits.
pub fn promises_formula(name: &str) -> bool {
    match rule(name) {
        Some(Rule::Bounded(bound)) => bound.is_formula,
        rule => matches!(rule, Some(Rule::Formula(_) | Rule::FormulaPair(_) | Rule::WholeFormula(_))),
    }
}

/// Whether the builtin with this name is held to a bound on its error, so that several results are right.
pub fn is_bounded(name: &str) -> bool {
    matches!(rule(name), Some(Rule::Bounded(_) | Rule::Transcendental(..)))
}

/// The function behind each result of the builtin with this name. There are none unless it is transcendental.
pub fn reals(name: &str) -> Vec<Real> {
    match rule(name) {
        Some(Rule::Transcendental(first, second)) => [first].into_iter().chain(second).collect(),
        _ => Vec::new(),
    }
}

/// The right results of a call. Where there is a bound, they are the correctly rounded ones.
///
/// # Panics
/// If the builtin has no oracle, or the arguments do not have the parameters' types.
pub fn results(overload: &Overload, args: &[Value]) -> Vec<Value> {
    const MOST_PARAMETERS: usize = 4;
    let (name, result) = (overload.builtin.name(), overload.result);
    assert!(
        args.iter().map(Value::ty).eq(overload.params.iter().copied()),
        "{args:?} do not fit `{overload}`"
    );
    let lanes_at = |index| {
        let mut lanes = [Lane::wrapped(result.scalar, 0); MOST_PARAMETERS];
        for (lane, arg) in lanes.iter_mut().zip(args) {
            *lane = Lane::of(arg, index);
        }
        lanes
    };
    let each_lane = |lane_result: &dyn Fn(&[Lane]) -> Lane| {
        Value::from_fn(result, |index| {
            let lane = lane_result(&lanes_at(index)[..args.len()]);
            assert_eq!(lane.ty, result.scalar, "`{overload}` has the wrong result type");
            lane.bits
        })
    };
    let truth = if result.is_vector() { -1 } else { 1 };
    vec![match rule(name).unwrap_or_else(|| panic!("`{name}` has no oracle: add one to tests/oracle")) {
        Rule::Truth(holds) => each_lane(&|x| Lane::wrapped(result.scalar, if holds(x) { truth } else { 0 })),
        Rule::Wrapped(value) => each_lane(&|x| Lane::wrapped(result.scalar, value(x))),
        Rule::Saturated(value) => each_lane(&|x| Lane::saturated(result.scalar, value(x))),
        Rule::Exactly(lane) | Rule::Formula(lane) => each_lane(&lane),
        Rule::Converted(convert) => each_lane(&|x| convert(x[0], result.scalar)),
        Rule::Whole(value) | Rule::WholeFormula(value) => value(args, result),
        Rule::Bounded(bound) => {
            let ideals = (bound.ideals)(args);
            Value::from_fn(result, |index| ideals[index].rounded(result.scalar).bits)
        }
        Rule::Transcendental(first, second) => {
            let value =
                |(real, ty): (Real, Type)| Value::from_fn(ty, |at| real.rounded(args, at, ty.scalar).bits);
            return [first].into_iter().chain(second).zip(overload.results()).map(value).collect();
        }
        Rule::Pair(pair) | Rule::FormulaPair(pair) => {
            let pairs = Vec::from_iter((0..result.lanes.into()).map(|at| pair(&lanes_at(at)[..args.len()])));
            let value = |which: usize| {
                Value::from_fn(result.with_scalar(pairs[0][which].ty), |index| pairs[index][which].bits)
            };
            return vec![value(0), value(1)];
        }
    }]
}

/// The one right result of a call.
///
/// # Panics
/// As [`results`], and if the builtin has several results or a bound.
pub fn expected(overload: &Overload, args: &[Value]) -> Value {
    match results(overload, args)[..] {
        [only] if !is_bounded(overload.builtin.name()) => only,
        _ => panic!("`{overload}` has several results or a bound: use `required` or `judge`"),
    }
}

/// The error of `actual` in ulp, which is 0 where there is no bound.
///
/// # Errors
/// What is wrong with `actual`, with the call.
pub fn judge(overload: &Overload, args: &[Value], actual: &[Value]) -> Result<f64, String> {
    let fault = || format!("{overload} of {args:?} gives {actual:?}, not {:?}", results(overload, args));
    let within = |error: f64, limit: f64| match error <= limit {
        true => Ok(error),
        false => Err(format!("{}: {error:.3} ulp, where the bound is {limit:.2}", fault())),
    };
    let has_right_types = actual.iter().map(Value::ty).eq(overload.results());
    match rule(overload.builtin.name()) {
        Some(Rule::Bounded(bound)) if has_right_types => {
            within(bound.error(args, &actual[0]), (bound.limit)(overload.params[0]))
        }
        Some(Rule::Transcendental(first, second)) if has_right_types => {
            let pairs = [first].into_iter().chain(second).zip(actual);
            let errors = pairs.map(|(real, actual)| real.largest_error(args, actual));
            within(errors.fold(0.0, f64::max), transcendental::LIMIT)
        }
        _ => {
            let expected = results(overload, args);
            let are_right = expected.len() == actual.len()
                && expected.iter().zip(actual).all(|(expected, actual)| agrees(overload, expected, actual));
            if are_right { Ok(0.0) } else { Err(fault()) }
        }
    }
}

/// The results that every target must give for some arguments. Where there is a bound, those are the
/// interpreter's, once [`judge`] has passed them; the function panics if it does not.
pub fn required(overload: &Overload) -> impl Fn(&[Value]) -> Vec<Value> + use<> {
    let function = is_bounded(overload.builtin.name()).then(|| overload.expand(&Lowering::default()));
    let overload = overload.clone();
    move |args| {
        let Some(function) = &function else { return results(&overload, args) };
        let interpreted = Interpreter::new(function).run_all(args);
        judge(&overload, args, &interpreted).unwrap_or_else(|fault| panic!("{fault}"));
        interpreted
    }
}

/// Whether `actual` is right: bit for bit, but any NaN for a NaN where only the formula is promised.
pub fn agrees(overload: &Overload, expected: &Value, actual: &Value) -> bool {
    let same_or_nans = |index| {
        let (expected, actual) = (Lane::of(expected, index), Lane::of(actual, index));
        expected.bits == actual.bits || (expected.is_nan() && actual.is_nan())
    };
    expected == actual
        || (promises_formula(overload.builtin.name())
            && expected.ty() == actual.ty()
            && (0..expected.lanes().len()).all(same_or_nans))
}
