//! The other builtins of one 32-bit argument.

use std::f64::consts::PI;

use builtins_core::Scalar;

use super::{Quick, unary};

pub(super) const NAN: f32 = f32::from_bits(0x7fff_ffff);
pub(super) const QUIET_BIT: u32 = 1 << 22;

pub(super) fn reference(name: &str, from: Scalar, to: Scalar) -> Option<Quick> {
    if from.is_float() { of_float(name, to) } else { of_int(name, from) }
}

fn of_int(name: &str, from: Scalar) -> Option<Quick> {
    Some(match name {
        "abs" if from.is_signed() => unary(i32::unsigned_abs),
        "abs" => unary(|x: u32| x),
        "any" | "all" => unary(|x: i32| i32::from(x < 0)),
        "clz" => unary(u32::leading_zeros),
        "ctz" => unary(u32::trailing_zeros),
        "popcount" => unary(u32::count_ones),
        "bit_reverse" => unary(u32::reverse_bits),
        "nan" => unary(|code: u32| f32::INFINITY.to_bits() + QUIET_BIT + code % QUIET_BIT),
        _ => return None,
    })
}

fn of_float(name: &str, to: Scalar) -> Option<Quick> {
    Some(match name {
        "isnan" | "op_is_nan" => test(to, f32::is_nan),
        "isinf" | "op_is_inf" => test(to, f32::is_infinite),
        "isfinite" | "op_is_finite" => test(to, f32::is_finite),
        "isnormal" | "op_is_normal" => test(to, |x| x.is_finite() & (x.abs() >= f32::MIN_POSITIVE)),
        "signbit" | "op_sign_bit_set" => test(to, f32::is_sign_negative),
        "fabs" => unary(f32::abs),
        "ceil" => unless_nan(f32::ceil),
        "floor" => unless_nan(f32::floor),
        "trunc" => unless_nan(f32::trunc),
        "rint" => unless_nan(f32::round_ties_even),
        "round" => unless_nan(f32::round),
        "logb" => {
            unless_nan(|x| exponent_or(x, |exponent| exponent as f32, f32::NEG_INFINITY, f32::INFINITY))
        }
        "ilogb" => unary(|x| exponent_or(x, |exponent| exponent, i32::MIN, i32::MAX)),
        "sign" => unary(|x: f32| if x.is_nan() { 0.0 } else { f32::from(x != 0.0).copysign(x) }),
        "degrees" => scaled((180.0 / PI) as f32),
        "radians" => scaled((PI / 180.0) as f32),
        _ => return None,
    })
}

fn test(to: Scalar, holds: impl Fn(f32) -> bool + Copy + 'static) -> Quick {
    if to == Scalar::Bool { unary(move |x| u8::from(holds(x))) } else { unary(move |x| -i32::from(holds(x))) }
}

fn unless_nan(function: impl Fn(f32) -> f32 + Copy + 'static) -> Quick {
    unary(move |x: f32| if x.is_nan() { x.to_bits() | QUIET_BIT } else { function(x).to_bits() })
}

/// A denormal `f32` is a normal `f64`.
#[inline(always)]
fn exponent_or<R>(x: f32, of_exponent: impl Fn(i32) -> R, of_zero: R, of_the_rest: R) -> R {
    let finite = of_exponent((f64::from(x.abs()).to_bits() >> 52) as i32 - 1023);
    match x {
        0.0 => of_zero,
        _ if x.is_finite() => finite,
        _ => of_the_rest,
    }
}

fn scaled(factor: f32) -> Quick {
    unary(move |x: f32| if x.is_nan() { NAN } else { (f64::from(x) * f64::from(factor)) as f32 })
}
