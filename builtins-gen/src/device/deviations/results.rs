//! The kinds of result that a deviation allows.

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

results! {
    ANYTHING: "Anything", |_| Possible::Anything;
    EITHER_ZERO: "Either zero", |call| Possible::OneOf(vec![0, call.result.sign_bit()]);
    INT_EXTREME: "`INT_MIN`, `-INT_MAX` or `INT_MAX`", |_| {
        Possible::OneOf([i32::MIN, -i32::MAX, i32::MAX].map(|it| it.cast_unsigned().into()).to_vec())
    };
    ONE_ULP: "Within 1 ULP", |call| Possible::within_ulps(call.result, call.exact, 1);
    THREE_ULPS: "Within 3 ULP", |call| Possible::within_ulps(call.result, call.exact, 3);
    NEAR_THE_LARGER_END: "Within 4 ULP of the larger of `x` and `y`", |call| {
        within_ulps_of(call, 4.0, call.number(0).abs().max(call.number(1).abs()))
    };
    NEAR_ON_THE_UNIT_SCALE: "Within 8 ULP of 1", |call| within_ulps_of(call, 8.0, 1.0);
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

/// An absolute error of some units in the last place of `scale`.
fn within_ulps_of(call: &Call<'_>, ulps: f64, scale: f64) -> Possible {
    let Some(format) = Format::of(call.result) else { return call.exact.into() };
    let bits = format.encode(scale).max(1);
    let error = ulps * (format.decode(bits) - format.decode(bits - 1)).max(format.decode(1));
    Possible::Between(call.exact_number() - error, call.exact_number() + error)
}
