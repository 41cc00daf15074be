//! Pieces of SMT-LIB that the builtins' specifications and the instructions' meanings both use.
//!
//! A `bits` argument is a bit-vector term, and a `value` is a term in the theory of floating point.

use std::ops::Range;

use builtins_core::Scalar;

/// A format in which every finite value of every type is normal, even times 2^±4096.
pub(super) const ROOMY: (u32, u32) = (15, 53);

/// The term for each item, with spaces between.
pub(super) fn each<T>(items: impl IntoIterator<Item = T>, term: impl FnMut(T) -> String) -> String {
    Vec::from_iter(items.into_iter().map(term)).join(" ")
}

/// `bits`, which are `from` wide, extended to `to`.
pub(super) fn extend(bits: &str, signed: bool, from: u32, to: u32) -> String {
    format!("((_ {}_extend {}) {bits})", if signed { "sign" } else { "zero" }, to - from)
}

/// The lowest `count` of `bits`.
pub(super) fn low(count: u32, bits: &str) -> String {
    format!("((_ extract {} 0) {bits})", count - 1)
}

pub(super) fn bit(bits: &str, at: u32) -> String {
    format!("((_ extract {at} {at}) {bits})")
}

pub(super) fn top_bit(bits: &str, scalar: Scalar) -> String {
    format!("(= {} #b1)", bit(bits, scalar.bits() - 1))
}

pub(super) fn leading_zeros(bits: &str, width: u32) -> String {
    first_set(bits, width, (0..width).rev())
}

pub(super) fn trailing_zeros(bits: &str, width: u32) -> String {
    first_set(bits, width, 0..width)
}

/// The position in `order` of the first bit that is set, or else `width`.
fn first_set(bits: &str, width: u32, order: impl Iterator<Item = u32>) -> String {
    let tests =
        each(order.zip(0..), |(at, count)| format!("(ite (= {} #b1) (_ bv{count} {width})", bit(bits, at)));
    format!("{tests} (_ bv{width} {width}){}", ")".repeat(width as usize))
}

pub(super) fn ones(bits: &str, width: u32) -> String {
    let of_byte = |low| extend(&ones_among(bits, low..low + 8), false, 4, 8);
    extend(&format!("(bvadd #x00 {})", each((0..width).step_by(8), of_byte)), false, 8, width)
}

/// In just enough bits to hold the count.
fn ones_among(bits: &str, places: Range<u32>) -> String {
    let middle = places.start.midpoint(places.end);
    let half = |places| format!("((_ zero_extend 1) {})", ones_among(bits, places));
    match places.len() {
        1 => bit(bits, places.start),
        _ => format!("(bvadd {} {})", half(places.start..middle), half(middle..places.end)),
    }
}

pub(super) fn reversed(bits: &str, width: u32) -> String {
    format!("(concat {})", each(0..width, |at| bit(bits, at)))
}

/// The one of `lanes` whose number is in the low bits of `index`. Their count is a power of two.
pub(super) fn numbered_lane(lanes: &[String], index: &str) -> String {
    let bits = lanes.len().ilog2();
    (1..lanes.len()).fold(lanes[0].clone(), |others, at| {
        format!("(ite (= {} (_ bv{at} {bits})) {} {others})", low(bits, index), lanes[at])
    })
}

/// The bits of the exponent, and of the significand with its hidden bit.
pub(super) fn format(float: Scalar) -> (u32, u32) {
    match float {
        Scalar::F16 => (5, 11),
        Scalar::BF16 => (8, 8),
        Scalar::F32 => (8, 24),
        Scalar::F64 => (11, 53),
        _ => panic!("{float:?} is no float"),
    }
}

/// The conversion to a format: from bits, or with a rounding mode from a float or a signed integer.
pub(super) fn to_float((exponent, significand): (u32, u32)) -> String {
    format!("(_ to_fp {exponent} {significand})")
}

/// The float with these bits.
pub(super) fn value_of(bits: &str, float: Scalar) -> String {
    format!("({} {bits})", to_float(format(float)))
}

/// `+zero`, `-zero`, `+oo`, `-oo` or `NaN`.
pub(super) fn special(name: &str, float: Scalar) -> String {
    let (exponent, significand) = format(float);
    format!("(_ {name} {exponent} {significand})")
}

/// `value` rounded to a whole number of its own type.
pub(super) fn integral(value: &str, float: Scalar, mode: &str) -> String {
    match float {
        // z3 does not round a format with so few digits. Both conversions are exact.
        Scalar::BF16 => {
            let widened = format!("({} RNE {value})", to_float(format(Scalar::F32)));
            format!("({} RNE (fp.roundToIntegral {mode} {widened}))", to_float(format(float)))
        }
        _ => format!("(fp.roundToIntegral {mode} {value})"),
    }
}

/// Whether the magnitude reaches 2^`bits`. If not, `fp.to_sbv` is specified in two bits more.
pub(super) fn is_beyond(value: &str, float: Scalar, bits: u32) -> String {
    let (exponent, significand) = format(float);
    let infinite = (1 << exponent) - 1;
    let field = infinite.min(infinite / 2 + bits);
    format!("(fp.geq (fp.abs {value}) (fp #b0 (_ bv{field} {exponent}) (_ bv0 {})))", significand - 1)
}

/// Whether it is zero, infinite or a NaN.
pub(super) fn has_no_exponent(value: &str) -> String {
    format!("(not (or (fp.isNormal {value}) (fp.isSubnormal {value})))")
}

/// The sign, exponent and fraction fields in a format where the value is normal.
fn normalised(value: &str) -> [String; 3] {
    let (exponent, fraction) = (ROOMY.0, ROOMY.1 - 1);
    let sign = exponent + fraction;
    [(sign, sign), (sign - 1, fraction), (fraction - 1, 0)].map(|(high, low)| {
        format!("((_ extract {high} {low}) (fp.to_ieee_bv ({} RNE {value})))", to_float(ROOMY))
    })
}

/// The `e` with 2^e <= |`value`| < 2^(e+1), as wide as the exponent of [`ROOMY`].
pub(super) fn exponent(value: &str) -> String {
    let [_, field, _] = normalised(value);
    format!("(bvsub {field} (_ bv{} {}))", (1 << (ROOMY.0 - 1)) - 1, ROOMY.0)
}

/// The number with the sign and digits of `value` and this exponent, in [`ROOMY`].
pub(super) fn with_exponent(value: &str, exponent: i32) -> String {
    let [sign, _, fraction] = normalised(value);
    format!("(fp {sign} (_ bv{} {}) {fraction})", (1 << (ROOMY.0 - 1)) - 1 + exponent, ROOMY.0)
}

/// `value` times two to the signed `power`, unrounded. Past 2^±4096, every type has overflowed or rounds to zero.
pub(super) fn scaled(value: &str, power: &str, power_bits: u32) -> String {
    let [sign, field, fraction] = normalised(value);
    let limit = format!("(_ bv4096 {power_bits})");
    let power = format!(
        "(ite (bvsgt {power} {limit}) {limit} (ite (bvslt {power} (bvneg {limit})) (bvneg {limit}) {power}))"
    );
    format!("(fp {sign} (bvadd {field} {}) {fraction})", low(ROOMY.0, &power))
}
