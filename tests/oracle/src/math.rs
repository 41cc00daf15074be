//! The exact math functions, on decoded values.

use std::cmp::Ordering;

use crate::Rule::{self, Converted, Exactly, Formula, Saturated};
use crate::number::{Exact, Lane, Rounding};

pub(crate) fn rule(name: &str) -> Option<Rule> {
    Some(match name {
        "fabs" => Exactly(|x| x[0].with_sign(false)),
        "copysign" => Exactly(|x| x[0].with_sign(x[1].is_negative())),
        "ceil" => Exactly(|x| unless_nan(x[0], f64::ceil)),
        "floor" => Exactly(|x| unless_nan(x[0], f64::floor)),
        "trunc" => Exactly(|x| unless_nan(x[0], f64::trunc)),
        "rint" => Exactly(|x| unless_nan(x[0], f64::round_ties_even)),
        "round" => Exactly(|x| unless_nan(x[0], f64::round)),
        "logb" => Exactly(|x| unless_nan(x[0], |_| logb(x[0]))),
        "ilogb" => Saturated(|x| logb(x[0]) as i128),
        "ldexp" => Exactly(|x| ldexp(x[0], x[1].int() as i64)),
        "nextafter" => Exactly(|x| nextafter(x[0], x[1])),
        "nan" => Converted(|code, ty| Lane::quiet_nan(ty, code.bits)),
        "fdim" => Formula(|x| {
            let (a, b) = (x[0].float(), x[1].float());
            Lane::nearest(x[0].ty, if a <= b { 0.0 } else { a - b })
        }),
        _ => return None,
    })
}

fn unless_nan(x: Lane, function: impl Fn(f64) -> f64) -> Lane {
    if x.is_nan() { x.quieted() } else { Lane::nearest(x.ty, function(x.float())) }
}

/// A NaN counts as an infinity, as it does for `ilogb`.
fn logb(x: Lane) -> f64 {
    x.exact().map_or(f64::INFINITY, |exact| exact.log2().map_or(f64::NEG_INFINITY, |log2| log2 as f64))
}

fn ldexp(x: Lane, power: i64) -> Lane {
    match x.exact() {
        Some(exact) => Exact { exponent: exact.exponent + power, ..exact }.nearest(x.ty),
        None => unless_nan(x, |infinity| infinity),
    }
}

/// The next `f64` lies strictly between `x` and its neighbour in a narrower type, so it rounds onward.
fn nextafter(x: Lane, toward: Lane) -> Lane {
    match x.float().partial_cmp(&toward.float()) {
        None => Lane::nan(x.ty),
        Some(Ordering::Equal) => toward,
        Some(Ordering::Less) => Lane::rounded(x.ty, x.float().next_up(), Rounding::Up),
        Some(Ordering::Greater) => Lane::rounded(x.ty, x.float().next_down(), Rounding::Down),
    }
}
