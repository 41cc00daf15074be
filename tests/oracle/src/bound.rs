//! Results that are promised to lie near the true number, rather than to have certain bits.

use builtins_core::{Scalar, Type, Value};

use crate::dyadic::Dyadic;
use crate::number::{Exact, Lane};

/// The rule of such a builtin.
#[derive(Clone, Copy)]
pub(crate) struct Bound {
    /// One for each lane of the result.
    pub(crate) ideals: fn(&[Value]) -> Vec<Ideal>,
    /// The largest error in ulp, from the type of the first argument.
    pub(crate) limit: fn(Type) -> f64,
    /// Whether one NaN is as good as another.
    pub(crate) is_formula: bool,
}

/// What one lane would be with no error.
#[derive(Clone, Copy)]
pub(crate) enum Ideal {
    /// These bits and no others.
    Fixed(Lane),
    /// A number that is not zero.
    Near(Exact),
}

impl Ideal {
    pub(crate) fn rounded(self, ty: Scalar) -> Lane {
        match self {
            Ideal::Fixed(lane) => lane,
            Ideal::Near(number) => number.nearest(ty),
        }
    }
}

impl Bound {
    /// The largest error of any lane, in ulp. A wrong sign or special value is infinitely far off.
    pub(crate) fn error(&self, args: &[Value], actual: &Value) -> f64 {
        let error = |(index, ideal)| match (ideal, Lane::of(actual, index)) {
            (Ideal::Near(number), actual) => ulps_between(number, actual),
            (Ideal::Fixed(lane), actual) if lane.bits == actual.bits => 0.0,
            (Ideal::Fixed(lane), actual) if self.is_formula && lane.is_nan() && actual.is_nan() => 0.0,
            _ => f64::INFINITY,
        };
        (self.ideals)(args).into_iter().enumerate().map(error).fold(0.0, f64::max)
    }
}

/// Infinity stands for every number from the first power of two that the type cannot hold.
fn ulps_between(ideal: Exact, actual: Lane) -> f64 {
    if actual.is_nan() || actual.is_negative() != ideal.negative {
        return f64::INFINITY;
    }
    let magnitude = Dyadic::from(Exact { negative: false, ..ideal });
    let excess = match Dyadic::of(actual.with_sign(false)) {
        Some(actual) => &actual - &magnitude,
        None if ideal.log2() >= Some(Lane::overflow_exponent(actual.ty)) => return 0.0,
        None => &Dyadic::power_of_two(Lane::overflow_exponent(actual.ty)) - &magnitude,
    };
    let ulps = &excess * &Dyadic::power_of_two(-ideal.ulp_exponent(actual.ty));
    ulps.shortened().nearest(Scalar::F64).float().abs()
}
