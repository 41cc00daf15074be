//! `convert`, with or without `_sat` and a rounding mode; and the loads and stores, which convert on their way.

use builtins_core::overload::Overload;

use super::Expected;
use super::vocabulary::integer_bits;
use crate::proofs::terms::{extend, format, is_beyond, to_float};

pub(super) fn expected(overload: &Overload) -> Option<Expected> {
    let (from, to) = (overload.params[0].scalar, overload.result.scalar);
    let names = ["convert", "vload_half", "vloada_half", "vstore_half", "vstorea_half", "vload", "vstore"];
    let options = names.iter().find_map(|name| overload.builtin.name().strip_prefix(name))?;
    let (saturates, mode) = options.strip_prefix("_sat").map_or((false, options), |mode| (true, mode));
    let mode = match mode {
        "" if to.is_float() => "RNE",
        "_rte" => "RNE",
        "" | "_rtz" => "RTZ",
        "_rtp" => "RTP",
        "_rtn" => "RTN",
        _ => return None,
    };
    let rounded = |value: &str| Expected::Float {
        value: format!("({} {mode} {value})", to_float(format(to))),
        nan: "nan.bits",
    };
    Some(match (from.is_float(), to.is_float()) {
        _ if from == to => Expected::Bits("x.bits".to_owned()),
        (false, false) => Expected::Bits(if saturates { "(saturate x)" } else { "(wrap x)" }.to_owned()),
        (_, true) => rounded("x"),
        (true, false) => {
            // `fp.to_sbv` is unspecified where the result does not fit, so it sees only values that do.
            let (is_huge, room) = (is_beyond("x", from, to.bits()), to.bits() + 2);
            let integer =
                extend(&format!("((_ fp.to_sbv {room}) {mode} x)"), true, room, integer_bits(overload));
            Expected::Bits(format!(
                "(saturate (ite (fp.isNaN x) zero (ite {is_huge} (ite (fp.isNegative x) lowest highest) {integer})))"
            ))
        }
    })
}
