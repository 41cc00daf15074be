//! The common functions, by the specification's formulas.

use builtins_core::Scalar;

use crate::Rule::{self, Exactly, Formula};
use crate::number::Lane;
use crate::ordering;

/// 180/π and π/180.
const DEGREES_PER_RADIAN: f64 = 57.295_779_513_082_32;
const RADIANS_PER_DEGREE: f64 = 0.017_453_292_519_943_295;

pub(crate) fn rule(name: &str) -> Option<Rule> {
    Some(match name {
        "step" => Exactly(|x| Lane::nearest(x[0].ty, if x[1].float() < x[0].float() { 0.0 } else { 1.0 })),
        "sign" => Exactly(|x| Lane::nearest(x[0].ty, sign(x[0].float()))),
        "degrees" => Formula(|x| scale(x[0], DEGREES_PER_RADIAN)),
        "radians" => Formula(|x| scale(x[0], RADIANS_PER_DEGREE)),
        "mix" => Formula(mix),
        "smoothstep" => Formula(smoothstep),
        _ => return None,
    })
}

fn sign(x: f64) -> f64 {
    match x {
        _ if x.is_nan() => 0.0,
        0.0 => x,
        _ => x.signum(),
    }
}

/// The product of two narrower floats is exact in an `f64`.
fn scale(x: Lane, factor: f64) -> Lane {
    Lane::nearest(x.ty, x.float() * Lane::nearest(x.ty, factor).float())
}

/// Evaluates `$formula` on three lanes with the processor's arithmetic: in `f64` for doubles, and
/// otherwise in `f32`, rounding the result to the lanes' type.
macro_rules! in_working_type {
    ($lanes:expr, |$a:ident, $b:ident, $c:ident| $formula:expr) => {{
        let (ty, values) = ($lanes[0].ty, [0, 1, 2].map(|index| $lanes[index].float()));
        if ty == Scalar::F64 {
            let [$a, $b, $c] = values;
            Lane::nearest(ty, $formula)
        } else {
            let [$a, $b, $c] = values.map(|value| value as f32);
            Lane::nearest(ty, f64::from($formula))
        }
    }};
}

fn mix(lanes: &[Lane]) -> Lane {
    in_working_type!(lanes, |x, y, a| x + (y - x) * a)
}

fn smoothstep(lanes: &[Lane]) -> Lane {
    in_working_type!(lanes, |edge0, edge1, x| {
        let mut t = (x - edge0) / (edge1 - edge0);
        t = within_unit_interval(t) as _;
        (t * t) * (3.0 - 2.0 * t)
    })
}

fn within_unit_interval(t: impl Into<f64>) -> f64 {
    let [t, zero, one] = [t.into(), 0.0, 1.0].map(|value| Lane::nearest(Scalar::F64, value));
    ordering::clamp(t, zero, one).float()
}
