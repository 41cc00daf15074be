//! The transcendental family, from CORE-MATH's correctly rounded functions of a double.
//!
//! Those have the special values of C's Annex F and of IEEE 754, which OpenCL C's "Edge Case Behavior" repeats.
//! A double has 29 digits more than a float, so it measures an error to 2^-29 ulp, and an exact result is exact.
//! Of a double, this can only say that it is the nearest or next to that. `tests/accuracy` measures those with MPFR.

use builtins_core::{Scalar, Value};

use crate::Rule::{self, Transcendental};
use crate::number::Lane;

/// The largest error in ulp.
pub(crate) const LIMIT: f64 = 1f64.next_down();

/// One result of a transcendental function, as a double.
#[derive(Clone, Copy)]
pub struct Real {
    /// A function of one argument ignores the second.
    function: fn(f64, f64) -> f64,
    /// Whether below zero, the ulp is at least that of 1.
    is_lax_below_zero: bool,
}

pub(crate) fn rule(name: &str) -> Option<Rule> {
    Some(match name {
        "sincos" => Transcendental(Real::of("sin")?, Some(Real::of("cos")?)),
        "lgamma_r" => Transcendental(Real::of("lgamma")?, Some(Real::new(|x, _| sign_of_gamma(x)))),
        _ => Transcendental(Real::of(name)?, None),
    })
}

/// The table of functions that CORE-MATH has under the same name.
macro_rules! by_name {
    ($name:expr, $($unary:ident)*; $($binary:ident)*; $($other:pat => $function:expr,)*) => {
        match $name {
            $(stringify!($unary) => Real::new(|x, _| core_math::$unary(x)),)*
            $(stringify!($binary) => Real::new(core_math::$binary),)*
            $($other => $function,)*
        }
    };
}

impl Real {
    fn new(function: fn(f64, f64) -> f64) -> Real {
        Real { function, is_lax_below_zero: false }
    }

    fn of(name: &str) -> Option<Real> {
        Some(by_name! {
            name,
            acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt cos cosh cospi erf erfc exp exp2 exp10
            expm1 log2 log10 log1p sin sinh sinpi tan tanh tanpi tgamma;
            atan2 atan2pi hypot pow;
            "ln" => Real::new(|x, _| core_math::log(x)),
            "lgamma" => Real { function: |x, _| core_math::lgamma(x), is_lax_below_zero: true },
            "pown" => Real::new(core_math::pow),
            "powr" => Real::new(powr),
            "rootn" => Real::new(rootn),
            _ => return None,
        })
    }

    /// The value, correctly rounded to a double. That of `rootn` may be its neighbour, unless a float holds it.
    pub fn at(self, x: f64, y: f64) -> f64 {
        // Some of CORE-MATH's special values differ for a signalling NaN. None of ours do.
        let quiet = |value: f64| if value.is_nan() { f64::NAN } else { value };
        (self.function)(quiet(x), quiet(y))
    }

    /// How many ulp the `ty` with the bits `actual` is from the value at `x` and `y`.
    pub fn error_of(self, x: f64, y: f64, ty: Scalar, actual: u64) -> f64 {
        self.error(x, y, Lane { ty, bits: actual })
    }

    /// Whether an error in `value`, which it has at `x`, is measured in the ulp of 1.
    pub fn is_lax(self, x: f64, value: f64) -> bool {
        self.is_lax_below_zero && x < 0.0 && value.abs() <= 1.0
    }

    /// A wrong sign or special value is infinitely far off. Infinity stands for every number from the first
    /// power of two that the type cannot hold.
    fn error(self, x: f64, y: f64, actual: Lane) -> f64 {
        let (ideal, ty) = (self.at(x, y), actual.ty);
        let exact = Lane { ty: Scalar::F64, bits: ideal.to_bits() }.exact().filter(|_| ideal != 0.0);
        let is_next_to_ideal = ty == Scalar::F64 && actual.bits.abs_diff(ideal.to_bits()) == 1;
        // A double may be rounded to zero or to infinity, but these arguments have exact results or limits.
        let is_special = [x, y].iter().any(|it| !it.is_finite()) || x == 0.0 || x.abs() == 1.0;
        if is_next_to_ideal && !ideal.is_nan() && !actual.is_nan() && (exact.is_some() || !is_special) {
            return LIMIT;
        }
        let Some(exact) = exact else {
            return if actual.bits == Lane::nearest(ty, ideal).bits { 0.0 } else { f64::INFINITY };
        };
        let is_lax = self.is_lax(x, ideal);
        if actual.is_nan() || (actual.is_negative() != exact.negative && !is_lax) {
            return f64::INFINITY;
        }
        let beyond = power_of_two(Lane::overflow_exponent(ty));
        if actual.float().is_infinite() && ideal.abs() >= beyond {
            return 0.0;
        }
        let ulp = if is_lax { Lane::epsilon_exponent(ty) } else { exact.ulp_exponent(ty) };
        (actual.float().clamp(-beyond, beyond) - ideal).abs()
            / power_of_two(ulp / 2)
            / power_of_two(ulp - ulp / 2)
    }

    /// The correctly rounded result in the lane at `index`.
    pub(crate) fn rounded(self, args: &[Value], index: usize, ty: Scalar) -> Lane {
        let [x, y] = numbers(args, index);
        if ty.is_float() {
            Lane::nearest(ty, self.at(x, y))
        } else {
            Lane::wrapped(ty, self.at(x, y) as i128)
        }
    }

    /// The largest error of any lane. An integer, and a 16-bit function of one argument, have one right result.
    pub(crate) fn largest_error(self, args: &[Value], actual: &Value) -> f64 {
        let error = |(index, actual): (usize, Lane)| {
            let [x, y] = numbers(args, index);
            if actual.ty.is_float() && (actual.width() > 16 || args.len() > 1) {
                return self.error(x, y, actual);
            }
            if actual.bits == self.rounded(args, index, actual.ty).bits { 0.0 } else { f64::INFINITY }
        };
        Lane::all(actual).enumerate().map(error).fold(0.0, f64::max)
    }
}

fn numbers(args: &[Value], index: usize) -> [f64; 2] {
    let number = |lane: Lane| if lane.ty.is_float() { lane.float() } else { lane.int() as f64 };
    [0, 1].map(|param| args.get(param).map_or(0.0, |arg| number(Lane::of(arg, index))))
}

fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

fn powr(x: f64, y: f64) -> f64 {
    let has_no_limit = (y == 0.0 && (x == 0.0 || x.is_infinite())) || (x == 1.0 && y.is_infinite());
    if x < 0.0 || x.is_nan() || y.is_nan() || has_no_limit { f64::NAN } else { core_math::pow(x.abs(), y) }
}

fn rootn(x: f64, n: f64) -> f64 {
    let is_even = n as i64 % 2 == 0;
    if n == 0.0 || (x < 0.0 && is_even) {
        return f64::NAN;
    }
    // `1 / n` is rounded. What it lacks is made up for, and an exact root is recognised by its power.
    let (rough, lacking) = (core_math::pow(x.abs(), 1.0 / n), n.mul_add(-1.0 / n, 1.0) / n);
    let root = if rough.is_normal() { rough.mul_add(lacking * x.abs().ln(), rough) } else { rough };
    let short = f64::from(root as f32);
    let is_exact = (root - short).abs() < root * power_of_two(-40) && core_math::pow(short, n) == x.abs();
    if is_exact { short } else { root }.copysign(if is_even { 1.0 } else { x })
}

/// OpenCL C asks for 0 at the poles. We give it also where there is no limit: at a NaN and at negative infinity.
fn sign_of_gamma(x: f64) -> f64 {
    match x {
        _ if x > 0.0 => 1.0,
        _ if x.is_nan() || x == x.floor() => 0.0,
        _ if x.floor() % 2.0 == 0.0 => 1.0,
        _ => -1.0,
    }
}
