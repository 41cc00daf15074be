//! The kinds of result that a deviation allows.

use builtins_core::Scalar;
use builtins_core::float::Format;

use super::{Call, Possible, Results};

macro_rules! results {
    ($($name:ident: $description:literal, $gives:expr;)*) => {
        $(
            #[doc = $description]
            pub const $name: Results = Results { description: $description, gives: $gives, any_nan: false };
        )*
    };
}
pub(super) use results;

results! {
    ANYTHING: "Anything", |_| Possible::Anything;
    EITHER_ZERO: "Either zero", |call| Possible::OneOf(vec![0, call.result.sign_bit()]);
    INT_EXTREME: "`INT_MIN`, `-INT_MAX` or `INT_MAX`", |_| {
        Possible::OneOf([i32::MIN, -i32::MAX, i32::MAX].map(|it| it.cast_unsigned().into()).to_vec())
    };
    ONE_ULP: "Within 1 ULP", |call| Possible::within_ulps(call.result, call.exact, 1);
    THREE_ULPS: "Within 3 ULP", |call| Possible::within_ulps(call.result, call.exact, 3);
    SEVEN_ULPS: "Within 7 ULP", |call| Possible::within_ulps(call.result, call.exact, 7);
    NEAR_IN_FLOAT_PRECISION: "Within 18 ULP as a float", |call| {
        within(call, call.exact_number().abs() * 18.0 * f64::from(f32::EPSILON))
    };
    MORE_QUOTIENT_BITS: "The same sign and lowest seven bits", |call| {
        Possible::Like(call.exact, |exact, bits| i64::from(bits as i32) % 128 == i64::from(exact as i32))
    };
    ZERO: "0", |_| 0.into();
    NEAR_THE_LARGER_END: "Within 4 ULP of the larger of `x` and `y`", |call| within(call, error_of_mix(call));
    NEAR_BUT_FOR_FLUSHED_TERMS: "Further off by twice the least normal number", |call| {
        let least_normal = Format::of(call.result).map_or(0.0, |format| 2f64.powi(1 - format.bias()));
        within(call, error_of_mix(call) + 2.0 * least_normal)
    };
    NEAR_ON_THE_UNIT_SCALE: "Within 8 ULP of 1", |call| within(call, 8.0 * ulp(call.result, 1.0));
    NEAR_AS_A_FLOAT: "Within 8 ULP of 1 as a float", |call| within(call, 8.0 * ulp(Scalar::F32, 1.0));
}

/// Any NaN.
pub const ANY_NAN: Results =
    Results { description: "Any NaN", gives: |call| call.exact.into(), any_nan: true };

/// Any operand, or any NaN.
pub const AN_OPERAND_OR_NAN: Results = Results {
    description: "Any operand, or any NaN",
    gives: |call| Possible::OneOf(call.operands.to_vec()),
    any_nan: true,
};

fn error_of_mix(call: &Call<'_>) -> f64 {
    4.0 * ulp(call.result, call.number(0).abs().max(call.number(1).abs()))
}

/// The distance from `scale` to the float below it.
fn ulp(scalar: Scalar, scale: f64) -> f64 {
    let Some(format) = Format::of(scalar) else { return 0.0 };
    let bits = format.encode(scale).max(1);
    (format.decode(bits) - format.decode(bits - 1)).max(format.decode(1))
}

pub(super) fn within(call: &Call<'_>, error: f64) -> Possible {
    Possible::Between(call.exact_number() - error, call.exact_number() + error)
}
