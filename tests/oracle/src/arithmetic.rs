//! The arithmetic family, on integers as long as the numbers need.
//!
//! With a zero, an infinity or a NaN nothing is rounded, so there the processor's `f64` arithmetic
//! gives the cases of C's Annex F.

use builtins_core::{Scalar, Value};

use crate::Rule::{self, Bounded, Exactly, Formula, FormulaPair, Pair};
use crate::bound::{Bound, Ideal};
use crate::dyadic::Dyadic;
use crate::number::{Exact, Lane, Rounding};

pub(crate) fn rule(name: &str) -> Option<Rule> {
    Some(match name {
        "fma" => Formula(|x| fma(x[0], x[1], x[2])),
        "mad" => Formula(|x| x[0].times(x[1]).plus(x[2])),
        "divide" => Formula(|x| divide(x[0], x[1])),
        "sqrt" => Formula(|x| sqrt(x[0])),
        "rsqrt" => Bounded(Bound { ideals: rsqrt, limit: |_| 1f64.next_down(), is_formula: false }),
        "fmod" => Exactly(|x| remainder(x[0], x[1], Rounding::TowardZero)[0]),
        "remainder" => Exactly(|x| remainder(x[0], x[1], Rounding::NearestEven)[0]),
        "remquo" => Pair(|x| remainder(x[0], x[1], Rounding::NearestEven)),
        "frexp" => Pair(|x| frexp(x[0])),
        "modf" => Pair(|x| modf(x[0])),
        "fract" => FormulaPair(|x| fract(x[0])),
        _ => return None,
    })
}

fn fma(a: Lane, b: Lane, c: Lane) -> Lane {
    match [a, b, c].map(Dyadic::of) {
        [Some(x), Some(y), Some(z)] => match &(&x * &y) + &z {
            sum if sum.is_zero() => a.times(b).plus(c),
            sum => sum.shortened().nearest(a.ty),
        },
        // However large the product is, it is finite.
        [Some(_), Some(_), None] => Lane::nearest(a.ty, c.float()),
        _ => a.times(b).plus(c),
    }
}

/// The value of a float that is finite and not zero.
fn ordinary(x: Lane) -> Option<Dyadic> {
    Dyadic::of(x).filter(|number| !number.is_zero())
}

pub(crate) fn divide(x: Lane, y: Lane) -> Lane {
    match (ordinary(x), ordinary(y)) {
        (Some(dividend), Some(divisor)) => dividend.over(&divisor).nearest(x.ty),
        _ => Lane::nearest(x.ty, x.float() / y.float()),
    }
}

fn sqrt(x: Lane) -> Lane {
    match ordinary(x).filter(|square| !square.is_negative()) {
        Some(square) => square.root_over(&Dyadic::power_of_two(0)).nearest(x.ty),
        None => Lane::nearest(x.ty, x.float().sqrt()),
    }
}

fn rsqrt(args: &[Value]) -> Vec<Ideal> {
    let ideal = |x: Lane| match ordinary(x).filter(|square| !square.is_negative()) {
        Some(square) => match Dyadic::power_of_two(0).root_over(&square) {
            root if x.width() == 16 => Ideal::Fixed(root.nearest(x.ty)),
            root => Ideal::Near(root),
        },
        None => Ideal::Fixed(Lane::nearest(x.ty, x.float().sqrt().recip())),
    };
    Lane::all(&args[0]).map(ideal).collect()
}

/// `x - n * y` for the whole number `n` that `x / y` rounds to, and seven bits of `n` with its sign.
fn remainder(x: Lane, y: Lane, rounding: Rounding) -> [Lane; 2] {
    let quotient = |times: u32| {
        let sign = if x.is_negative() == y.is_negative() { 1 } else { -1 };
        Lane::wrapped(Scalar::I32, sign * i128::from(times % 128))
    };
    let (dividend, divisor) = match (Dyadic::of(x.with_sign(false)), ordinary(y.with_sign(false))) {
        (Some(dividend), Some(divisor)) => (dividend, divisor),
        (Some(_), None) if y.float().is_infinite() => return [x, quotient(0)],
        _ => return [Lane::nan(x.ty), quotient(0)],
    };
    let (times, rest) = dividend.divided_with_rest(&divisor);
    let rest_of_next = &rest - &divisor;
    let preference = &rest + &rest_of_next;
    let next_is_nearest = if preference.is_zero() { times % 2 == 1 } else { !preference.is_negative() };
    let (times, rest) = match rounding {
        Rounding::NearestEven if next_is_nearest => (times.wrapping_add(1), rest_of_next),
        _ => (times, rest),
    };
    [rest.shortened().nearest(x.ty).with_sign(rest.is_negative() != x.is_negative()), quotient(times)]
}

fn frexp(x: Lane) -> [Lane; 2] {
    let (fraction, power) = match x.exact().and_then(|exact| Some((exact, exact.log2()? + 1))) {
        Some((exact, power)) => (Exact { exponent: exact.exponent - power, ..exact }.nearest(x.ty), power),
        None if x.is_nan() => (x.quieted(), 0),
        None => (x, 0),
    };
    [fraction, Lane::wrapped(Scalar::I32, power.into())]
}

fn modf(x: Lane) -> [Lane; 2] {
    if x.is_nan() {
        return [x.quieted(); 2];
    }
    let fraction = if x.float().is_infinite() { 0.0 } else { x.float().fract() };
    [fraction, x.float().trunc()].map(|part| Lane::nearest(x.ty, part).with_sign(x.is_negative()))
}

fn fract(x: Lane) -> [Lane; 2] {
    let floor = x.float().floor();
    let below_one = Lane::rounded(x.ty, 1f64.next_down(), Rounding::Down).float();
    let fraction = match x.float() {
        value if value == 0.0 || value.is_infinite() => 0f64.copysign(value),
        value => (value - floor).clamp(0.0, below_one),
    };
    [Lane::nearest(x.ty, fraction), if x.is_nan() { x.quieted() } else { Lane::nearest(x.ty, floor) }]
}
