//! What each standard builtin must give, from the OpenCL C and SPIR-V specifications.
//!
//! The definitions work on bit patterns. These oracles share nothing with them: they decode the
//! arguments to numbers, compute with wide integers and exact fractions, and round once. A new
//! builtin gets one line in the file of its family.
//!
//! This is a crate of its own so that it is optimised while the suites are not.

mod common;
mod convert;
mod integer;
mod logical;
mod math;
mod number;
mod ordering;
mod relational;
mod selection;
mod shuffle;

use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type, Value};
use number::Lane;
pub use selection::{ONLY_VARIABLE, selected};

/// How a builtin's result follows from its arguments. All but `Whole` speak of one lane.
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
    /// The whole result, of the given type.
    Whole(fn(&[Value], Type) -> Value),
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
    ];
    families.into_iter().find_map(|family| family(name))
}

/// Whether there is an oracle for the builtin with this name.
pub fn covers(name: &str) -> bool {
    rule(name).is_some()
}

/// Whether the builtin with this name promises the same formula everywhere, rather than the same bits.
pub fn promises_formula(name: &str) -> bool {
    matches!(rule(name), Some(Rule::Formula(_)))
}

/// The right result of a call.
///
/// # Panics
/// If the builtin has no oracle, or the arguments do not have the parameters' types.
pub fn expected(overload: &Overload, args: &[Value]) -> Value {
    const MOST_PARAMETERS: usize = 4;
    let (name, result) = (overload.builtin.name(), overload.result);
    assert!(
        args.iter().map(Value::ty).eq(overload.params.iter().copied()),
        "{args:?} do not fit `{overload}`"
    );
    let each_lane = |lane_result: &dyn Fn(&[Lane]) -> Lane| {
        let mut lanes = [Lane::wrapped(result.scalar, 0); MOST_PARAMETERS];
        Value::from_fn(result, |index| {
            for (lane, arg) in lanes.iter_mut().zip(args) {
                *lane = Lane::of(arg, index);
            }
            let lane = lane_result(&lanes[..args.len()]);
            assert_eq!(lane.ty, result.scalar, "`{overload}` has the wrong result type");
            lane.bits
        })
    };
    let truth = if result.is_vector() { -1 } else { 1 };
    match rule(name).unwrap_or_else(|| panic!("`{name}` has no oracle: add one to tests/oracle")) {
        Rule::Truth(holds) => each_lane(&|x| Lane::wrapped(result.scalar, if holds(x) { truth } else { 0 })),
        Rule::Wrapped(value) => each_lane(&|x| Lane::wrapped(result.scalar, value(x))),
        Rule::Saturated(value) => each_lane(&|x| Lane::saturated(result.scalar, value(x))),
        Rule::Exactly(lane) | Rule::Formula(lane) => each_lane(&lane),
        Rule::Converted(convert) => each_lane(&|x| convert(x[0], result.scalar)),
        Rule::Whole(value) => value(args, result),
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
