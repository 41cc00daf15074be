//! The arithmetic family. An `f64` holds these operands with room to spare, so each step on it is exact
//! or rounds harmlessly.

use builtins_core::Scalar;

use super::convert::Target;
use super::pairs::scaled_half;
use super::singles::{NAN, QUIET_BIT};
use super::{Quick, binary, binary_pair, unary};

pub(super) fn reference(name: &str, from: Scalar) -> Option<Quick> {
    // The constant is how many rounds of [`reduced`] cover the type's range.
    match from {
        Scalar::F32 => of_float(name),
        Scalar::F16 => of_pair::<0>(name, from, |bits| f64::from(scaled_half(bits)) * 2f64.powi(112)),
        Scalar::BF16 => of_pair::<6>(name, from, |bits| f32::from_bits(u32::from(bits) << 16).into()),
        _ => None,
    }
}

/// From a float and a result for it, the result's error in ulp, as an `f32`.
pub(super) fn gauge(name: &str) -> Option<Quick> {
    let error = |x: f32, actual: f32| {
        let ideal = f64::from(x).sqrt().recip();
        // The binade of the number just below, so that a power of two has the smaller of its gaps.
        let binade = f64::from_bits(ideal.to_bits().wrapping_sub(1) & f64::INFINITY.to_bits());
        let ulps = ((f64::from(actual) - ideal).abs() / binade) as f32 / f32::EPSILON;
        let is_special = !(x > 0.0 && x.is_finite());
        match actual.to_bits() == or_nan(ideal as f32) {
            true if is_special => 0.0,
            _ if is_special | ulps.is_nan() | actual.is_sign_negative() => f32::INFINITY,
            _ => ulps,
        }
    };
    (name == "rsqrt").then(|| binary(error))
}

/// As bits, since the compiler may put one NaN for another among floats.
#[inline(always)]
fn or_nan(x: f32) -> u32 {
    if x.is_nan() { NAN.to_bits() } else { x.to_bits() }
}

#[inline(always)]
fn quieted_or(x: f32, result: f32) -> u32 {
    if x.is_nan() { x.to_bits() | QUIET_BIT } else { result.to_bits() }
}

fn of_float(name: &str) -> Option<Quick> {
    Some(match name {
        "sqrt" => unary(|x: f32| or_nan(f64::from(x).sqrt() as f32)),
        "frexp" => binary_pair(|x: f32, _| {
            let power = (f64::from(x.abs()).to_bits() >> 52) as i32 - 1022;
            let power = if x.is_finite() & (x != 0.0) { power } else { 0 };
            let scale = f64::from_bits(((1023 - power) as u64) << 52);
            (quieted_or(x, (f64::from(x) * scale) as f32), power)
        }),
        "modf" => binary_pair(|x: f32, _| {
            let fraction = if x.is_infinite() { 0.0 } else { x.fract() };
            (quieted_or(x, fraction.copysign(x)), quieted_or(x, x.trunc()))
        }),
        "fract" => binary_pair(|x: f32, _| {
            let fraction = if x.is_infinite() | (x == 0.0) { 0f32.copysign(x) } else { x - x.floor() };
            (or_nan(if fraction == 1.0 { 1.0 - f32::EPSILON / 2.0 } else { fraction }), or_nan(x.floor()))
        }),
        _ => return None,
    })
}

fn of_pair<const ROUNDS: u64>(
    name: &str,
    scalar: Scalar,
    value: impl Fn(u16) -> f64 + Copy + 'static,
) -> Option<Quick> {
    let target = Target::new(scalar);
    macro_rules! divided {
        ($loop:ident, $to_whole:expr, |$rest:ident, $times:pat_param| $results:expr) => {
            $loop(
                #[inline(always)]
                move |x, y| {
                    let (rest, $times) = reduced::<ROUNDS>(value(x), value(y), $to_whole);
                    let $rest = target.round(rest, f64::trunc) as u16;
                    $results
                },
            )
        };
    }
    Some(match name {
        "divide" => binary(
            #[inline(always)]
            move |x, y| target.round(value(x) / value(y), f64::round_ties_even) as u16,
        ),
        "fmod" => divided!(binary, f64::trunc, |rest, _| rest),
        "remainder" => divided!(binary, f64::round_ties_even, |rest, _| rest),
        "remquo" => divided!(binary_pair, f64::round_ties_even, |rest, times| (rest, times)),
        _ => return None,
    })
}

/// `x` less a whole multiple of `y`, and seven bits of that multiple. Each round takes off 40 bits of
/// the quotient, whose product with the divisor an `f64` still holds.
#[inline(always)]
fn reduced<const ROUNDS: u64>(x: f64, y: f64, to_whole: impl Fn(f64) -> f64) -> (f64, i32) {
    let mut rest = x;
    for round in 0..ROUNDS {
        let divisor = y * f64::from_bits((1023 + 40 * (ROUNDS - round)) << 52);
        rest -= (rest / divisor).trunc() * divisor;
    }
    let times = to_whole(rest / y);
    let (rest, low_bits) = (rest - times * y, times - (times / 128.0).trunc() * 128.0);
    let rest = if rest == 0.0 { 0f64.copysign(x) } else { rest };
    let low_bits = if rest.is_nan() { 0 } else { super::convert::integer(low_bits) as i32 };
    (if y.is_infinite() & x.is_finite() { x } else { rest }, low_bits)
}
