//! The kinds of input on which instructions deviate.

use builtins_core::Scalar;
use builtins_core::float::Format;

use super::{Call, Input, is_denormal};
use crate::device::{Division, Rounding};

macro_rules! inputs {
    ($($name:ident: $description:literal, $holds:expr;)*) => {
        $(#[doc = $description] pub const $name: Input = Input { description: $description, holds: $holds };)*
    };
}
pub(super) use inputs;

inputs! {
    EVERY: "Any", |_| true;
    NAN: "An operand is a NaN", |call| call.numbers().any(f64::is_nan);
    SIGNALLING_NAN: "An operand is a signalling NaN", has_signalling_nan;
    NOT_FINITE: "An operand is infinite or a NaN", |call| !call.numbers().all(f64::is_finite);
    DENORMAL: "A denormal operand", |call| call.types.iter().zip(call.operands).any(|(&ty, &bits)| is_denormal(ty, bits));
    FINITE: "Every operand is finite", |call| call.numbers().all(f64::is_finite);
    POSITIVE: "A finite number above zero", |call| call.number(0) > 0.0 && call.number(0).is_finite();
    NEGATIVE: "Below zero", |call| call.number(0) < 0.0;
    NOT_POSITIVE: "Zero or below", |call| call.number(0) <= 0.0;
    UNROUNDED_ROOT: "A finite number above zero, where quotients are not correctly rounded", |call| {
        (POSITIVE.holds)(call) && call.shortfalls().division != Division::Rounded
    };
    QUOTIENT: "The quotient, unless the remainder is a NaN", |call| {
        call.result.is_int() && call.number(0).is_finite() && call.number(1).abs() > 0.0
    };
    NAN_RESULT: "The result is a NaN", |call| call.exact_number().is_nan();
    ZERO_RESULT: "The result is a zero", |call| call.result.is_float() && call.exact_number() == 0.0;
    DENORMAL_RESULT: "The result is denormal", |call| is_denormal(call.result, call.exact);
    BOTH_ZEROS: "+0 and -0 are among the operands, and the result is one", has_both_zeros;
    ZERO_OR_NAN: "Zero or a NaN", |call| call.number(0) == 0.0 || call.number(0).is_nan();
    CROSSED_BOUNDS: "The lower bound is above the upper", has_crossed_bounds;
    BEYOND_24_BITS: "A factor does not fit 24 bits", has_wide_factor;
    BEYOND_THE_WIDTH: "Offset plus count exceeds the width", has_field_beyond_the_width;
    BEYOND_THE_INTEGER: "A float that is a NaN, or outside the integer type's range", is_beyond_the_integer;
    INEXACT_FLOAT: "A number that the float type cannot hold exactly", is_inexact;
    MIX_UNDEFINED: "`a` is outside [0, 1], or `y - x` is not finite", |call| {
        !(0.0..=1.0).contains(&call.number(2)) || !fits(call, call.number(1) - call.number(0))
    };
    SMOOTHSTEP_UNDEFINED: "`edge0 >= edge1`, or `x - edge0` or `edge1 - edge0` is not finite", |call| {
        let [edge0, edge1, x] = [0, 1, 2].map(|position| call.number(position));
        edge0 >= edge1 || !fits(call, x - edge0) || !fits(call, edge1 - edge0)
    };
    FLUSHING: "Any, where the device flushes", |call| call.shortfalls().flushes;
    FLUSHED_DISTANCE: "`x - edge0` is denormal, where the device flushes", |call| {
        is_flushed(call, call.number(2) - call.number(0))
    };
    FLUSHED_SPAN: "`edge1 - edge0` is denormal, where the device flushes", |call| {
        is_flushed(call, call.number(1) - call.number(0))
    };
    UNBOUNDED_SPAN: "`edge1 - edge0` is a divisor for which Vulkan bounds no quotient", |call| {
        !call.shortfalls().division.bounds(call.result, call.number(1) - call.number(0))
    };
    COARSE_DOUBLE: "Double, where a quotient has only float's precision", |call| {
        call.result == Scalar::F64 && call.shortfalls().division == Division::Vulkan
    };
    TRUNCATING: "Any, where the device rounds the result's type toward zero", |call| {
        call.shortfalls().rounding == Rounding::TowardZero
    };
    EXTREME_EXPONENT: "The result is not finite, or 2 to the `n` is no normal number", |call| {
        let bias = Format::of(call.result).map_or(0, Format::bias);
        !call.exact_number().is_finite() || !(f64::from(1 - bias)..=f64::from(bias)).contains(&call.number(1))
    };
}

fn has_signalling_nan(call: &Call<'_>) -> bool {
    let is_signalling = |format: Format, bits: u64| {
        format.decode(bits).is_nan() && bits >> (format.mantissa_bits - 1) & 1 == 0
    };
    let mut operands = call.types.iter().zip(call.operands);
    operands.any(|(&scalar, &bits)| Format::of(scalar).is_some_and(|format| is_signalling(format, bits)))
}

fn has_both_zeros(call: &Call<'_>) -> bool {
    (ZERO_RESULT.holds)(call) && [0, call.result.sign_bit()].iter().all(|zero| call.operands.contains(zero))
}

fn has_crossed_bounds(call: &Call<'_>) -> bool {
    let (scalar, low, high) = (call.result, call.operands[1], call.operands[2]);
    match scalar {
        _ if scalar.is_float() => call.number(1) > call.number(2),
        _ if scalar.is_signed() => scalar.sign_extend(low) > scalar.sign_extend(high),
        _ => low > high,
    }
}

fn has_wide_factor(call: &Call<'_>) -> bool {
    let least = if call.result.is_signed() { -f64::from(1 << 23) } else { 0.0 };
    call.numbers().take(2).any(|factor| !(least..least + f64::from(1 << 24)).contains(&factor))
}

fn has_field_beyond_the_width(call: &Call<'_>) -> bool {
    call.operands.iter().rev().take(2).sum::<u64>() > call.result.bits().into()
}

fn is_beyond_the_integer(call: &Call<'_>) -> bool {
    let (to, x) = (call.result, call.number(0));
    let span = 2f64.powi(to.bits() as i32);
    let least = if to.is_signed() { -span / 2.0 } else { 0.0 };
    // Rounding may take a number beyond the last integer either way.
    call.types[0].is_float() && to.is_int() && !(x.floor() >= least && x.ceil() < least + span)
}

fn is_inexact(call: &Call<'_>) -> bool {
    let (from, bits, rounded) = (call.types[0], call.operands[0], call.exact_number());
    call.result.is_float()
        && match from {
            _ if from.is_float() => rounded != call.number(0),
            _ if from.is_signed() => rounded as i128 != from.sign_extend(bits).into(),
            _ => rounded as i128 != bits.into(),
        }
}

fn is_flushed(call: &Call<'_>, number: f64) -> bool {
    let is_tiny = |format: Format| is_denormal(call.result, format.encode(number));
    call.shortfalls().flushes && Format::of(call.result).is_some_and(is_tiny)
}

/// Whether `number` is finite in the type of the result.
fn fits(call: &Call<'_>, number: f64) -> bool {
    Format::of(call.result).is_some_and(|format| format.decode(format.encode(number)).is_finite())
}
