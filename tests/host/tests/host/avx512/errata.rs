//! The inputs on which an instruction of Bochs 2.7 is wrong.
//!
//! No loop reaches two more of its faults. `vcvtps2ph`, up or down, may make an exact denormal one step too large.
//! `vrangeps` and `vrangepd`, by magnitude, pick the wrong one of `-x` and `x`.

use builtins_core::Scalar::{F16, F32, F64, U32, U64};
use builtins_core::Value;
use builtins_core::float::Format;
use builtins_core::overload::Overload;

/// Puts zero in their place, so that the lanes beside them still run.
pub fn avoid(overload: &Overload, args: &mut [Value]) {
    if let [x] = args {
        let kept = |bits: u64| if is_miscomputed(overload, bits) { 0 } else { bits };
        *x = Value::from_fn(x.ty(), |lane| kept(x.lanes()[lane]));
    }
}

/// `vgf2p8affineqb` is wrong even for zero, so a loop that has it is left out whole.
pub fn spoils_with_gfni(overload: &Overload) -> bool {
    matches!((overload.builtin.name(), overload.result.scalar.bits()), ("bit_reverse", _) | ("clz", 8))
}

fn is_miscomputed(overload: &Overload, bits: u64) -> bool {
    let (name, from) = (overload.builtin.name(), overload.params[0].scalar);
    let number = || Format::of(from).expect("it is a float").decode(bits);
    match (name, from, overload.result.scalar) {
        // `vcvtps2ph` rounds a tie away from zero.
        ("convert" | "convert_rte", F32 | F64, F16) => {
            let half = Format::of(F16).expect("it is a float");
            let even = half.encode(number().abs());
            2.0 * number().abs() == half.decode(even) + half.decode(even + 1)
        }
        // `vcvtudq2ps` and `vcvtuqq2pd` lose the lowest bit if the highest is set, and so see a tie.
        ("convert" | "convert_rte", U32, F32) => bits >> 31 == 1 && bits & 0x1ff == 0x81,
        ("convert" | "convert_rte", U64, F64) => bits >> 63 == 1 && bits & 0xfff == 0x401,
        // `vcvttpd2uqq` overflows from 2^63.
        ("convert" | "convert_rtz" | "convert_sat" | "convert_sat_rtz", F64, U64) => {
            (2f64.powi(63)..2f64.powi(64)).contains(&number())
        }
        _ => false,
    }
}
