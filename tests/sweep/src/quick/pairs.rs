//! The builtins of two 16-bit arguments.

use builtins_core::Scalar;
use bytemuck::Pod;

use super::convert::Target;
use super::{Quick, binary};

const NAN: u16 = 0x7fff;
const SIGN_BIT: u16 = 0x8000;

pub(super) fn reference(name: &str, from: Scalar, to: Scalar) -> Option<Quick> {
    match from {
        Scalar::F16 => of_floats(name, to, scaled_half),
        Scalar::BF16 => of_floats(name, to, |bits| f32::from_bits(u32::from(bits) << 16)),
        _ if name.starts_with("op_s_") => of_ints::<i16>(name, Scalar::I16, to),
        _ if name.starts_with("op_u_") => of_ints::<u16>(name, Scalar::U16, to),
        Scalar::I16 => of_ints::<i16>(name, from, to),
        _ => of_ints::<u16>(name, from, to),
    }
}

/// A half's value times 2^-112, which has the same fields and compares alike.
#[inline(always)]
pub(super) fn scaled_half(bits: u16) -> f32 {
    let fields = u32::from(bits & !SIGN_BIT) << 13;
    let is_finite = bits & !SIGN_BIT < 0x7c00;
    let magnitude = if is_finite { fields } else { fields | 0x7f80_0000 };
    f32::from_bits(magnitude | u32::from(bits & SIGN_BIT) << 16)
}

/// A comparison's results for less, equal, greater and unordered.
fn truth_table(name: &str) -> Option<[bool; 4]> {
    let prefixes = ["op_f_ord_", "op_f_unord_", "op_i_", "op_s_", "op_u_", "op_", "is"];
    let [less, equal, greater] = match prefixes.into_iter().find_map(|prefix| name.strip_prefix(prefix))? {
        "equal" => [false, true, false],
        "notequal" | "not_equal" | "lessgreater" | "less_or_greater" => [true, false, true],
        "less" | "less_than" => [true, false, false],
        "lessequal" | "less_than_equal" => [true, true, false],
        "greater" | "greater_than" => [false, false, true],
        "greaterequal" | "greater_than_equal" => [false, true, true],
        "ordered" => [true; 3],
        "unordered" => [false; 3],
        _ => return None,
    };
    Some([less, equal, greater, name.contains("unord") || name == "isnotequal"])
}

fn comparison<A: Pod, V: PartialOrd>(
    table: [bool; 4],
    to: Scalar,
    value: impl Fn(A) -> V + Copy + 'static,
) -> Option<Quick> {
    // With a NaN, the opposite comparison is false, so its negation is true.
    let negated = table[3];
    macro_rules! by {
        (|$a:ident, $b:ident| $holds:expr) => {{
            let holds = move |a, b| {
                let ($a, $b) = (value(a), value(b));
                $holds != negated
            };
            match to {
                Scalar::Bool => binary(move |a, b| u8::from(holds(a, b))),
                _ => binary(move |a, b| -i16::from(holds(a, b))),
            }
        }};
    }
    Some(match table.map(|holds| holds != negated) {
        [true, false, false, _] => by!(|a, b| a.lt(&b)),
        [true, true, false, _] => by!(|a, b| a.le(&b)),
        [false, true, false, _] => by!(|a, b| a.eq(&b)),
        [false, true, true, _] => by!(|a, b| a.ge(&b)),
        [false, false, true, _] => by!(|a, b| a.gt(&b)),
        [true, false, true, _] => by!(|a, b| a.lt(&b) | a.gt(&b)),
        [true, true, true, _] => by!(|a, b| a.le(&b) | a.gt(&b)),
        [false, false, false, _] => return None,
    })
}

fn of_ints<A: Pod + Ord + Into<i32>>(name: &str, from: Scalar, to: Scalar) -> Option<Quick> {
    fn widened<A: Pod + Into<i32>>(function: impl Fn(i32, i32) -> i32 + Copy + 'static) -> Quick {
        binary(move |a: A, b: A| function(a.into(), b.into()) as u16)
    }
    let (least, most) = if from.is_signed() { (-0x8000, 0x7fff) } else { (0, 0xffff) };
    Some(match name {
        "min" => widened::<A>(i32::min),
        "max" => widened::<A>(i32::max),
        "abs_diff" => widened::<A>(|a, b| (a - b).abs()),
        "add_sat" => widened::<A>(move |a, b| (a + b).max(least).min(most)),
        "sub_sat" => widened::<A>(move |a, b| (a - b).max(least).min(most)),
        "hadd" => widened::<A>(|a, b| (a + b).div_euclid(2)),
        "rhadd" => widened::<A>(|a, b| (a + b + 1).div_euclid(2)),
        "mul_hi" => widened::<A>(|a, b| a.wrapping_mul(b).div_euclid(0x1_0000)),
        "rotate" => binary(|x: u16, count: u16| x.rotate_left(count.into())),
        "upsample" => binary(|high: u16, low: u16| u32::from(high) * 0x1_0000 + u32::from(low)),
        _ => comparison(truth_table(name)?, to, |a: A| a)?,
    })
}

/// A float's bits and its value.
#[derive(Clone, Copy)]
struct Float {
    bits: u16,
    value: f32,
}

fn of_floats(name: &str, to: Scalar, value: impl Fn(u16) -> f32 + Copy + 'static) -> Option<Quick> {
    if let Some(table) = truth_table(name) {
        return comparison(table, to, value);
    }
    macro_rules! decoded {
        (|$x:ident, $y:ident| $bits:expr) => {
            binary(
                #[inline(always)]
                move |x, y| -> u16 {
                    let ($x, $y) = (Float { bits: x, value: value(x) }, Float { bits: y, value: value(y) });
                    $bits
                },
            )
        };
    }
    let target = Target::new(to);
    let scale = if to == Scalar::F16 { 2f32.powi(112) } else { 1.0 };
    let one = target.round(1.0, f64::trunc) as u16;
    Some(match name {
        "fmin" => decoded!(|x, y| number(x, y, is_below(x, y))),
        "fmax" => decoded!(|x, y| number(x, y, is_below(y, x))),
        "fminimum" => decoded!(|x, y| unless_nan(x, y, choose(x, y, is_below(x, y)))),
        "fmaximum" => decoded!(|x, y| unless_nan(x, y, choose(x, y, is_below(y, x)))),
        "min" => decoded!(|x, y| choose(y, x, y.value < x.value)),
        "max" => decoded!(|x, y| choose(y, x, x.value < y.value)),
        "minmag" => decoded!(|x, y| number(x, y, is_smaller(x, y))),
        "maxmag" => decoded!(|x, y| number(x, y, is_smaller(y, x))),
        "copysign" => binary(|x: u16, y: u16| x % SIGN_BIT + y / SIGN_BIT * SIGN_BIT),
        "step" => decoded!(|edge, x| if x.value < edge.value { 0 } else { one }),
        "nextafter" => decoded!(|x, y| unless_nan(x, y, next(x, y))),
        // An f32 has over twice the precision of either type, so rounding twice is as rounding once.
        "fdim" => decoded!(|x, y| {
            let difference = if x.value <= y.value { 0.0 } else { x.value * scale - y.value * scale };
            target.round(difference.into(), f64::round_ties_even) as u16
        }),
        _ => return None,
    })
}

/// With -0 below +0.
#[inline(always)]
fn is_below(x: Float, y: Float) -> bool {
    (x.value < y.value) | ((x.value == y.value) & x.value.is_sign_negative())
}

/// By magnitude, and then by value.
#[inline(always)]
fn is_smaller(x: Float, y: Float) -> bool {
    (x.value.abs() < y.value.abs()) | ((x.value.abs() == y.value.abs()) & is_below(x, y))
}

#[inline(always)]
fn choose(x: Float, y: Float, takes_x: bool) -> u16 {
    if takes_x { x.bits } else { y.bits }
}

/// As [`choose`], but never a NaN where there is a number. `takes_x` is false beside a NaN.
#[inline(always)]
fn number(x: Float, y: Float, takes_x: bool) -> u16 {
    if x.value.is_nan() & y.value.is_nan() { NAN } else { choose(x, y, takes_x | y.value.is_nan()) }
}

#[inline(always)]
fn unless_nan(x: Float, y: Float, bits: u16) -> u16 {
    if x.value.is_nan() | y.value.is_nan() { NAN } else { bits }
}

#[inline(always)]
fn next(x: Float, toward: Float) -> u16 {
    let grows = (x.value < toward.value) == (x.value > 0.0);
    match x.value {
        _ if x.value == toward.value => toward.bits,
        0.0 => (toward.bits & SIGN_BIT) + 1,
        _ if grows => x.bits.wrapping_add(1),
        _ => x.bits.wrapping_sub(1),
    }
}
