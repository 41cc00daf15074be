//! The kinds of input and result of instructions that add products: `mad`, `dot`, `length` and their kin.

use builtins_core::float::Format;

use super::inputs::inputs;
use super::results::{results, within};
use super::{Call, Input, Possible, Results, is_denormal};
use crate::device::Rounding;

inputs! {
    CANCELLED_OVERFLOW: "The product overflows, and the addend is the opposite infinity", |call| {
        let format = format(call);
        (format.decode(format.encode(call.number(0) * call.number(1))) + call.number(2)).is_nan()
    };
    DOT_OVERFLOWS: "The magnitudes of the finite products add up to an overflow", |call| overflows(call, size(&dot(call)));
    CROSS_OVERFLOWS: "The magnitudes of the lane's finite products add up to an overflow", |call| {
        overflows(call, size(&cross(call)))
    };
    LENGTH_OVERFLOWS: "The sum of the squares is not finite", |call| overflows(call, length(call.numbers()).powi(2));
    DISTANCE_OVERFLOWS: "The sum of the squares is not finite", |call| {
        overflows(call, length(dot(call).iter().map(|[p, q]| p - q)).powi(2))
    };
    LENGTH_UNDERFLOWS: "The sum of the squares is below the least normal number over epsilon", |call| {
        length(call.numbers()) < (least_normal(call) / epsilon(call)).sqrt()
    };
    NAN_AND_INFINITY: "One operand is a NaN, and another is infinite", |call| {
        call.numbers().any(f64::is_nan) && call.numbers().any(f64::is_infinite)
    };
}

results! {
    FUSED_OR_NOT: "The sum with the exact product, or with the rounded one", fused_or_not;
    NEAR_THE_DOT: "Within 2n epsilon of the products' magnitudes, for n lanes", |call| near_the_sum(call, &dot(call));
    NEAR_THE_CROSS: "Within 4 epsilon of the magnitudes of the lane's products", |call| near_the_sum(call, &cross(call));
    NEAR_THE_LENGTH: "Within 18 ULP", |call| Possible::within_ulps(call.result, call.exact, 18);
    ROUGHLY_THE_LENGTH: "Within 8,210 ULP", |call| Possible::within_ulps(call.result, call.exact, 8210);
    NEAR_BUT_FOR_SMALL_SQUARES: "Further off by what squares below the least normal number add", |call| {
        let (lost, exact) = (2.0 * least_normal(call).sqrt(), call.exact_number());
        let error = lost * (lost / exact).min(1.0);
        // Where that is nothing, the other rows say all.
        if error < exact * epsilon(call) { call.exact.into() } else { within(call, error + exact / 1000.0) }
    };
}

/// Infinity, or any NaN.
pub const INFINITY_OR_NAN: Results = Results {
    description: "Infinity, or any NaN",
    gives: |call| format(call).infinity().into(),
    any_nan: true,
};

/// Either zero, or any NaN.
pub const ZERO_OR_ANY_NAN: Results = Results {
    description: "Either zero, or any NaN",
    gives: |call| Possible::OneOf(vec![0, call.result.sign_bit()]),
    any_nan: true,
};

fn format(call: &Call<'_>) -> Format {
    Format::of(call.result).expect("these instructions give floats")
}

fn epsilon(call: &Call<'_>) -> f64 {
    0.5f64.powi(format(call).mantissa_bits as i32)
}

fn least_normal(call: &Call<'_>) -> f64 {
    format(call).decode(1 << format(call).mantissa_bits)
}

/// Whether a sum of this size may overflow, given its rounding errors.
fn overflows(call: &Call<'_>, size: f64) -> bool {
    let format = format(call);
    size.is_nan() || size * (1.0 + 8.0 * epsilon(call)) > format.decode(format.infinity() - 1)
}

fn length(lanes: impl Iterator<Item = f64>) -> f64 {
    lanes.fold(0.0, f64::hypot)
}

/// The factors of each product.
fn dot(call: &Call<'_>) -> Vec<[f64; 2]> {
    let lanes = call.operands.len() / 2;
    (0..lanes).map(|lane| [call.number(lane), call.number(lanes + lane)]).collect()
}

/// The factors of this lane's products. A fourth lane has none.
fn cross(call: &Call<'_>) -> Vec<[f64; 2]> {
    let (pairs, next, last) = (dot(call), (call.lane + 1) % 3, (call.lane + 2) % 3);
    let products = [[pairs[next][0], pairs[last][1]], [pairs[last][0], pairs[next][1]]];
    if call.lane < 3 { products.to_vec() } else { Vec::new() }
}

/// The sum of the magnitudes of the products of finite factors.
fn size(products: &[[f64; 2]]) -> f64 {
    products.iter().filter(|[a, b]| a.is_finite() && b.is_finite()).map(|[a, b]| (a * b).abs()).sum()
}

/// In any order, fused or not. Each product and each sum may also underflow.
fn near_the_sum(call: &Call<'_>, products: &[[f64; 2]]) -> Possible {
    let least = if call.shortfalls().flushes { least_normal(call) } else { format(call).decode(1) };
    let error = 2.0 * products.len() as f64 * (size(products) * epsilon(call) + least);
    if error.is_finite() { within(call, error) } else { call.exact.into() }
}

fn fused_or_not(call: &Call<'_>) -> Possible {
    let (format, scalar, shortfalls) = (format(call), call.result, call.shortfalls());
    let [a, b, c] = [0, 1, 2].map(|position| call.number(position));
    let rounded = |number: f64| {
        let (nearest, sign) = (format.encode(number), scalar.sign_bit());
        let magnitude = nearest & !sign;
        let mut all = vec![nearest];
        if shortfalls.rounding != Rounding::NearestEven && number.is_finite() {
            let neighbours = [magnitude.saturating_sub(1), (magnitude + 1).min(format.infinity())];
            all.extend(neighbours.map(|it| it | nearest & sign));
        }
        if shortfalls.flushes
            && all.iter().any(|&it| is_denormal(scalar, it) || is_denormal(scalar, it.wrapping_sub(1)))
        {
            all.extend([0, sign]);
        }
        all
    };
    // A double would round a float's sum twice. It cannot so round a half's.
    let fused =
        if scalar.bits() == 32 { (a as f32).mul_add(b as f32, c as f32).into() } else { a.mul_add(b, c) };
    let unfused = rounded(a * b).into_iter().flat_map(|product| rounded(format.decode(product) + c));
    Possible::OneOf(unfused.chain(rounded(fused)).collect())
}
