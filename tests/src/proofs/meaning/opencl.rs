//! OpenCL C's functions, and the instructions of OpenCL.std, which are those under other names.
//!
//! Sources: the OpenCL C 3.0 specification; the OpenCL SPIR-V Environment specification, "OpenCL Numerical
//! Compliance". Both for the full profile.

use builtins_core::{Scalar, Type};

use super::conversion::{Excess, Modes};
use super::float::Order;
use super::integer::End::{Greatest, Least};
use super::step::Step;
use super::{Rounding, Rules};
use crate::proofs::terms;

/// "Edge Case Behavior in Flush To Zero Mode": operands and results may be flushed, to a zero of undefined
/// sign. "Rounding Modes": nearest even, but for half a device may choose toward zero. "Relative Error as
/// ULPs": sums, products and conversions are correctly rounded. Nothing fixes a NaN's bits.
pub(super) const RULES: Rules =
    Rules { flushes: true, fast_math: false, rounding: Rounding::HalfMayTruncate };

pub(super) fn function(name: &str, step: &mut Step) -> Option<String> {
    match name {
        // "Relational Functions", and "Shuffle Functions".
        "any" => step.reduced("or"),
        "all" => step.reduced("and"),
        "bitselect" => step.blended(),
        "shuffle" | "shuffle2" => step.numbered_lane(),
        _ if name.starts_with("convert_") => conversion(name, step),
        // "Explicit Casts", which `{type}` names. In C99, a float that does not fit has undefined behaviour.
        _ if Type::from_name(name).is_some_and(|ty| ty.scalar == step.result) => {
            step.converted(Modes::default(), Excess::Undefined)
        }
        _ if step.first().is_float() => on_floats(name, step),
        _ => on_integers(name, step),
    }
}

/// An integer instruction names its signedness with `s_` or `u_`.
pub(super) fn extended(name: &str, step: &mut Step) -> Option<String> {
    match name.split_once('_') {
        Some((sign @ ("s" | "u"), rest)) => on_integers(rest, step.reading(sign == "s")),
        _ => function(name, step),
    }
}

/// "Explicit Conversions". Without `_sat`, a float that is out of range gives what the implementation defines.
fn conversion(name: &str, step: &mut Step) -> Option<String> {
    let ["convert", ty, modes @ ..] = &Vec::from_iter(name.split('_'))[..] else { return None };
    let is_result = ty.trim_end_matches(|c: char| c.is_ascii_digit()) == step.result.opencl_name();
    step.converted(Modes::parse(modes).filter(|_| is_result)?, Excess::Open)
}

fn on_integers(name: &str, step: &mut Step) -> Option<String> {
    match name {
        // "Integer Functions".
        "abs" => step.integer_magnitude(),
        "abs_diff" => step.distance(),
        "add_sat" => step.saturating("bvadd"),
        "sub_sat" => step.saturating("bvsub"),
        "hadd" => step.half_sum(0),
        "rhadd" => step.half_sum(1),
        "min" => step.integer_extreme(Least),
        "max" => step.integer_extreme(Greatest),
        "clamp" => step.integer_clamp(),
        "clz" => step.of_bits(terms::leading_zeros),
        "ctz" => step.of_bits(terms::trailing_zeros),
        "popcount" => step.of_bits(terms::ones),
        "rotate" => step.rotation_left(),
        "upsample" => step.joined(),
        "mul_hi" => step.high_product(),
        "mad_hi" => step.high_product_plus(),
        "mad_sat" => step.saturating_product_plus(),
        "mul24" => step.short_product::<2>(),
        "mad24" => step.short_product::<3>(),
        // "Extended Bit Operations".
        "bit_reverse" => step.of_bits(terms::reversed),
        "bitfield_insert" => step.field_inserted(),
        "bitfield_extract_signed" => step.reading(true).field_extracted(),
        "bitfield_extract_unsigned" => step.reading(false).field_extracted(),
        _ => None,
    }
}

fn on_floats(name: &str, step: &mut Step) -> Option<String> {
    match name {
        // "Math Functions". The table of ULP values has each as exact or correctly rounded, and "Edge Case
        // Behavior" fixes the signs of zeros.
        "floor" => step.integral("RTN"),
        "ceil" => step.integral("RTP"),
        "trunc" => step.integral("RTZ"),
        "rint" => step.integral("RNE"),
        "round" => step.integral("RNA"),
        "fabs" => step.float_magnitude(),
        "copysign" => step.with_sign(),
        "ldexp" => step.scaled(),
        "fma" => step.arithmetic::<3>("fp.fma"),
        // The root of a float may be 3 ulp off, and that of a half 1.5.
        "sqrt" if step.result == Scalar::F64 => step.arithmetic::<1>("fp.sqrt"),
        // Support for signalling NaNs is not required. The formula picks the first of two zeros, but runtimes
        // that pass the conformance tests give either.
        "fmin" => step.float_extreme(Least, Order::Loose),
        "fmax" => step.float_extreme(Greatest, Order::Loose),
        // "Common Functions".
        "step" => step.threshold(),
        // "Relational Functions".
        "isnan" | "isinf" | "isfinite" | "isnormal" => step.is_in_class(&name[2..]),
        "signbit" => step.sign_is_set(),
        "isequal" => step.is_related("="),
        "isnotequal" => step.is_related("<>?"),
        "isless" => step.is_related("<"),
        "islessequal" => step.is_related("<="),
        "isgreater" => step.is_related(">"),
        "isgreaterequal" => step.is_related(">="),
        "islessgreater" => step.is_related("<>"),
        "isordered" => step.is_related("<=>"),
        "isunordered" => step.is_related("?"),
        _ => None,
    }
}
