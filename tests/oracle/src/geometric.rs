//! The geometric family: the products by their formulas, and the rest as exact roots with OpenCL's bounds.

use builtins_core::{Scalar, Type, Value};

use crate::Rule::{self, Bounded, WholeFormula};
use crate::bound::{Bound, Ideal};
use crate::dyadic::Dyadic;
use crate::number::{Exact, Lane};

pub(crate) fn rule(name: &str) -> Option<Rule> {
    let bounded = |ideals, limit| Bounded(Bound { ideals, limit, is_formula: true });
    Some(match name {
        "dot" => WholeFormula(dot),
        "cross" => WholeFormula(cross),
        "length" | "fast_length" => bounded(length, |ty| limit(ty, [(0.25, 0.5), (2.75, 0.5), (5.5, 1.0)])),
        "distance" | "fast_distance" => {
            bounded(distance, |ty| limit(ty, [(0.0, 2.0), (2.5, 2.0), (5.5, 2.0)]))
        }
        "normalize" | "fast_normalize" => {
            bounded(normalize, |ty| limit(ty, [(1.0, 1.0), (2.0, 1.0), (4.5, 1.0)]))
        }
        _ => return None,
    })
}

/// A bound is so many ulp, and so many more for each lane, at 16, 32 and 64 bits.
fn limit(ty: Type, by_size: [(f64, f64); 3]) -> f64 {
    let (fixed, for_each_lane) = by_size[ty.scalar.bits() as usize / 32];
    fixed + for_each_lane * f64::from(ty.lanes)
}

/// The product of one lane of each argument, as a double for doubles and otherwise as a float.
fn product(args: &[Value], first: usize, second: usize) -> Lane {
    let working = if args[0].ty().scalar == Scalar::F64 { Scalar::F64 } else { Scalar::F32 };
    Lane::nearest(working, Lane::of(&args[0], first).float() * Lane::of(&args[1], second).float())
}

fn dot(args: &[Value], result: Type) -> Value {
    let products = (0..args[0].lanes().len()).map(|index| product(args, index, index));
    let sum = products.reduce(Lane::plus).expect("a value has a lane");
    Value::from_fn(result, |_| Lane::nearest(result.scalar, sum.float()).bits)
}

fn cross(args: &[Value], result: Type) -> Value {
    Value::from_fn(result, |axis| {
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        let (forward, backward) = (product(args, next, last), product(args, last, next));
        let area = forward.plus(backward.with_sign(!backward.is_negative()));
        Lane::nearest(result.scalar, if axis < 3 { area.float() } else { 0.0 }).bits
    })
}

fn sum_of_squares<'a>(sides: impl Iterator<Item = &'a Dyadic>) -> Dyadic {
    sides.map(Dyadic::squared).reduce(|sum, square| &sum + &square).expect("a value has a lane")
}

fn length(args: &[Value]) -> Vec<Ideal> {
    distance(&[args[0], Value::from_fn(args[0].ty(), |_| 0)])
}

fn distance(args: &[Value]) -> Vec<Ideal> {
    let (ty, pairs) = (args[0].ty().scalar, || Lane::all(&args[0]).zip(Lane::all(&args[1])));
    let sides: Option<Vec<Dyadic>> = pairs().map(|(a, b)| Some(&Dyadic::of(a)? - &Dyadic::of(b)?)).collect();
    vec![match sides.map(|sides| sum_of_squares(sides.iter())) {
        None if pairs().any(|(a, b)| (a.float() - b.float()).is_nan()) => Ideal::Fixed(Lane::nan(ty)),
        None => Ideal::Fixed(Lane::nearest(ty, f64::INFINITY)),
        Some(square) if square.is_zero() => Ideal::Fixed(Lane::nearest(ty, 0.0)),
        Some(square) => Ideal::Near(square.root_over(&Dyadic::power_of_two(0))),
    }]
}

fn normalize(args: &[Value]) -> Vec<Ideal> {
    let (ty, mut lanes) = (args[0].ty().scalar, Vec::from_iter(Lane::all(&args[0])));
    if lanes.iter().any(|lane| lane.is_nan()) {
        return vec![Ideal::Fixed(Lane::nan(ty)); lanes.len()];
    }
    if lanes.iter().any(|lane| lane.float().is_infinite()) {
        for lane in &mut lanes {
            *lane = Lane::nearest(ty, lane.float().is_infinite().into()).with_sign(lane.is_negative());
        }
    }
    let sides = Vec::from_iter(lanes.iter().filter_map(|&lane| Dyadic::of(lane)));
    let square = sum_of_squares(sides.iter());
    let ideal = |(lane, side): (Lane, &Dyadic)| match side.is_zero() {
        true => Ideal::Fixed(lane),
        false => Ideal::Near(Exact { negative: side.is_negative(), ..side.squared().root_over(&square) }),
    };
    lanes.into_iter().zip(&sides).map(ideal).collect()
}
