//! Conversions: the exact value, rounded once.

use builtins_core::Scalar;

use crate::Rule::{self, Converted};
use crate::number::Rounding::{self, Down, NearestEven, TowardZero, Up};
use crate::number::{Exact, Lane};

pub(crate) fn rule(name: &str) -> Option<Rule> {
    with_modes(name.strip_prefix("convert")?)
}

/// `modes` is the end of a name, such as `_sat_rte`.
pub(crate) fn with_modes(modes: &str) -> Option<Rule> {
    Some(Converted(match modes {
        "" => |x, to| convert(x, to, if to.is_float() { NearestEven } else { TowardZero }),
        "_rte" => |x, to| convert(x, to, NearestEven),
        "_rtz" => |x, to| convert(x, to, TowardZero),
        "_rtp" => |x, to| convert(x, to, Up),
        "_rtn" => |x, to| convert(x, to, Down),
        "_sat" | "_sat_rtz" => |x, to| saturate(x, to, TowardZero),
        "_sat_rte" => |x, to| saturate(x, to, NearestEven),
        "_sat_rtp" => |x, to| saturate(x, to, Up),
        "_sat_rtn" => |x, to| saturate(x, to, Down),
        _ => return None,
    }))
}

fn convert(x: Lane, to: Scalar, rounding: Rounding) -> Lane {
    match (x.ty.is_float(), to.is_float()) {
        _ if x.ty == to => x,
        (false, false) => Lane::wrapped(to, x.int()),
        (false, true) => Exact::integer(x.int()).round(to, rounding),
        (true, false) => saturate(x, to, rounding),
        (true, true) => Lane::rounded(to, x.float(), rounding),
    }
}

fn saturate(x: Lane, to: Scalar, rounding: Rounding) -> Lane {
    let to_whole = match rounding {
        NearestEven => f64::round_ties_even,
        TowardZero => f64::trunc,
        Up => f64::ceil,
        Down => f64::floor,
    };
    // Rust's cast saturates, and makes 0 of a NaN.
    Lane::saturated(to, if x.ty.is_float() { to_whole(x.float()) as i128 } else { x.int() })
}
