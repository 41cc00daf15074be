//! Conversions from `int`, `uint` and `float`, whose values an `f64` holds exactly.

use builtins_core::Scalar::{self, F32, F64, I32, U32};
use builtins_core::float::Format;
use bytemuck::Pod;

use super::{Quick, narrowed, unary};

const TWO_TO_32: f64 = (1u64 << 32) as f64;
const EXPONENT_FIELD: u64 = 0x7ff << 52;

/// `modes` is what follows `convert` in the builtin's name.
pub(super) fn reference(modes: &str, from: Scalar, to: Scalar) -> Option<Quick> {
    if from == to {
        return Some(unary(|bits: u32| bits));
    }
    if from.is_int() && to.is_int() {
        let limiting = if modes.starts_with("_sat") { to } else { from };
        let (least, most) = (range(from).0.max(range(limiting).0), range(from).1.min(range(limiting).1));
        return Some(match from {
            I32 => narrowed(to, move |x: i32| x.max(least as i32).min(most as i32) as u64),
            _ => narrowed(to, move |x: u32| x.max(least as u32).min(most as u32).into()),
        });
    }
    match modes.trim_start_matches("_sat") {
        "" if to.is_float() => rounding(from, to, f64::round_ties_even),
        "_rte" => rounding(from, to, f64::round_ties_even),
        "" | "_rtz" => rounding(from, to, f64::trunc),
        "_rtp" => rounding(from, to, f64::ceil),
        "_rtn" => rounding(from, to, f64::floor),
        _ => None,
    }
}

fn range(int: Scalar) -> (i128, i128) {
    let least = if int.is_signed() { -i128::from(int.sign_bit()) } else { 0 };
    (least, least + i128::from(int.mask()))
}

fn rounding(from: Scalar, to: Scalar, to_whole: impl Fn(f64) -> f64 + Copy + 'static) -> Option<Quick> {
    Some(match from {
        F32 if to.is_int() => float_to_int(to, to_whole),
        F32 => to_float::<f32>(to, to_whole),
        I32 => to_float::<i32>(to, to_whole),
        U32 => to_float::<u32>(to, to_whole),
        _ => return None,
    })
}

/// A whole number below 2^51 in magnitude. Unlike `as`, this vectorises.
#[inline(always)]
pub(super) fn integer(whole: f64) -> u64 {
    const OFFSET: f64 = (3u64 << 51) as f64;
    (whole + OFFSET).to_bits().wrapping_sub(OFFSET.to_bits())
}

fn float_to_int(to: Scalar, to_whole: impl Fn(f64) -> f64 + Copy + 'static) -> Quick {
    let (least, most) = range(to);
    let (floor, ceiling) = (least as f64, most as f64);
    let limited = move |x: f32| {
        let whole = if x.is_nan() { 0.0 } else { to_whole(x.into()) };
        let whole = if whole > floor { whole } else { floor };
        if whole < ceiling { whole } else { ceiling }
    };
    if to.bits() < 64 {
        return narrowed(to, move |x| integer(limited(x)));
    }
    // Here the ceiling is one more than the largest integer.
    unary(move |x| {
        let whole = limited(x);
        let high = (whole / TWO_TO_32).floor();
        let bits = (integer(high) << 32) + integer(whole - high * TWO_TO_32);
        if whole == ceiling { most as u64 } else { bits }
    })
}

fn to_float<A: Pod + Into<f64>>(to: Scalar, to_whole: impl Fn(f64) -> f64 + Copy + 'static) -> Quick {
    let target = Target::new(to);
    match to {
        F64 => unary(move |x: A| if x.into().is_nan() { target.nan } else { x.into().to_bits() }),
        F32 => unary(move |x: A| target.round(x.into(), to_whole) as u32),
        _ => unary(move |x: A| target.round(x.into(), to_whole) as u16),
    }
}

/// A float type narrower than `f64`.
#[derive(Clone, Copy)]
pub(super) struct Target {
    fraction_bits: u64,
    least_normal: f64,
    infinity: u64,
    nan: u64,
}

impl Target {
    pub(super) fn new(scalar: Scalar) -> Target {
        let format = Format::of(scalar).expect("a float");
        let least_normal = format.decode(1 << format.mantissa_bits);
        Target {
            fraction_bits: format.mantissa_bits.into(),
            least_normal,
            infinity: format.infinity(),
            nan: format.nan(),
        }
    }

    /// Scales `x` so that the floats around it are whole numbers, and has `to_whole` choose one.
    #[inline(always)]
    pub(super) fn round(self, x: f64, to_whole: impl Fn(f64) -> f64) -> u64 {
        let normal = if x.abs() > self.least_normal { x.abs() } else { self.least_normal };
        let binade = normal.to_bits() & EXPONENT_FIELD;
        let scale = f64::from_bits(((2046 + self.fraction_bits) << 52) - binade);
        let below_binade = (binade - self.least_normal.to_bits()) >> (52 - self.fraction_bits);
        let rank = below_binade.wrapping_add(integer(to_whole(x * scale).abs())) as i64;
        let stays_finite = x.is_finite() & (to_whole(0.75f64.copysign(x)) == 0.0);
        let magnitude = rank.min((self.infinity - u64::from(stays_finite)) as i64) as u64;
        let sign = if x.is_sign_negative() { self.nan + 1 } else { 0 };
        if x.is_nan() { self.nan } else { sign | magnitude }
    }
}
