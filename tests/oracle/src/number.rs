//! Lanes as numbers, and the one place where a number is rounded.

use std::cmp::Ordering;

use builtins_core::{Scalar, Value};

/// One lane of an argument or a result.
#[derive(Clone, Copy)]
pub(crate) struct Lane {
    pub(crate) ty: Scalar,
    pub(crate) bits: u64,
}

/// IEEE 754's rounding directions.
#[derive(Clone, Copy)]
pub(crate) enum Rounding {
    NearestEven,
    TowardZero,
    Up,
    Down,
}

/// The finite number ±`significand` × 2^`exponent`.
#[derive(Clone, Copy)]
pub(crate) struct Exact {
    pub(crate) negative: bool,
    pub(crate) significand: u128,
    pub(crate) exponent: i64,
}

/// A float type in IEEE 754's terms.
struct Parameters {
    precision: i64,
    max_exponent: i64,
}

impl Parameters {
    fn of(ty: Scalar) -> Parameters {
        let (precision, max_exponent) = match ty {
            Scalar::F16 => (11, 15),
            Scalar::BF16 => (8, 127),
            Scalar::F32 => (24, 127),
            Scalar::F64 => (53, 1023),
            _ => panic!("{ty:?} is not a float"),
        };
        Parameters { precision, max_exponent }
    }

    /// The exponent of the smallest denormal.
    fn least_exponent(&self) -> i64 {
        2 - self.max_exponent - self.precision
    }

    /// How many floats lie between one power of two and the next.
    fn binade(&self) -> u64 {
        1 << (self.precision - 1)
    }

    /// How many finite floats of one sign there are, which is also infinity's encoding.
    fn finite_count(&self) -> u64 {
        (2 * self.max_exponent as u64 + 1) * self.binade()
    }
}

/// Integers.
impl Lane {
    /// A scalar stands for every lane.
    pub(crate) fn of(value: &Value, index: usize) -> Lane {
        let lanes = value.lanes();
        Lane { ty: value.ty().scalar, bits: lanes[if lanes.len() == 1 { 0 } else { index }] }
    }

    pub(crate) fn all(value: &Value) -> impl Iterator<Item = Lane> {
        (0..value.lanes().len()).map(|index| Lane::of(value, index))
    }

    pub(crate) fn wrapped(ty: Scalar, value: i128) -> Lane {
        Lane { ty, bits: value.rem_euclid(1 << ty.bits()) as u64 }
    }

    pub(crate) fn saturated(ty: Scalar, value: i128) -> Lane {
        let count = 1i128 << ty.bits();
        let least = if ty.is_signed() { -count / 2 } else { 0 };
        Lane::wrapped(ty, value.clamp(least, least + count - 1))
    }

    pub(crate) fn width(self) -> usize {
        self.ty.bits() as usize
    }

    /// The value that the lane's type gives its bits.
    pub(crate) fn int(self) -> i128 {
        if self.ty.is_signed() { self.signed() } else { self.unsigned() }
    }

    pub(crate) fn unsigned(self) -> i128 {
        self.bits.into()
    }

    pub(crate) fn signed(self) -> i128 {
        self.unsigned() - if self.is_negative() { 1 << self.width() } else { 0 }
    }

    /// Whether the top bit is set, in any type.
    pub(crate) fn is_negative(self) -> bool {
        self.bit(self.width() - 1)
    }

    pub(crate) fn is_true(self) -> bool {
        self.bits != 0
    }

    pub(crate) fn bit(self, position: usize) -> bool {
        (self.bits >> position) % 2 == 1
    }

    /// A lane of this type, built one bit at a time.
    pub(crate) fn with_bits(self, bit: impl Fn(usize) -> bool) -> Lane {
        let bits = (0..self.width()).rev().fold(0, |bits, position| 2 * bits + u64::from(bit(position)));
        Lane { bits, ..self }
    }
}

/// Floats.
impl Lane {
    /// The NaN that builtins make.
    pub(crate) fn nan(ty: Scalar) -> Lane {
        Lane { ty, bits: ty.sign_bit() - 1 }
    }

    /// The positive quiet NaN with as much of `payload` as fits.
    pub(crate) fn quiet_nan(ty: Scalar, payload: u64) -> Lane {
        let parameters = Parameters::of(ty);
        let payloads = parameters.binade() / 2;
        Lane { ty, bits: parameters.finite_count() + payloads + payload % payloads }
    }

    pub(crate) fn nearest(ty: Scalar, value: f64) -> Lane {
        Lane::rounded(ty, value, Rounding::NearestEven)
    }

    pub(crate) fn rounded(ty: Scalar, value: f64, rounding: Rounding) -> Lane {
        match (Lane { ty: Scalar::F64, bits: value.to_bits() }).exact() {
            Some(exact) => exact.round(ty, rounding),
            None if value.is_nan() => Lane::nan(ty),
            None => Lane { ty, bits: Parameters::of(ty).finite_count() }.with_sign(value < 0.0),
        }
    }

    /// An `f64` has over twice the precision of a narrower float, so rounding twice is as rounding once.
    pub(crate) fn plus(self, other: Lane) -> Lane {
        Lane::nearest(self.ty, self.float() + other.float())
    }

    pub(crate) fn times(self, other: Lane) -> Lane {
        Lane::nearest(self.ty, self.float() * other.float())
    }

    /// The exponent of the first power of two that `ty` cannot hold.
    pub(crate) fn overflow_exponent(ty: Scalar) -> i64 {
        Parameters::of(ty).max_exponent + 1
    }

    /// The exponent of the gap from 1 to the next float.
    pub(crate) fn epsilon_exponent(ty: Scalar) -> i64 {
        1 - Parameters::of(ty).precision
    }

    /// The position among the floats of its sign, counted from zero.
    fn rank(self) -> u64 {
        self.bits % self.ty.sign_bit()
    }

    pub(crate) fn with_sign(self, negative: bool) -> Lane {
        Lane { bits: self.rank() + if negative { self.ty.sign_bit() } else { 0 }, ..self }
    }

    /// This NaN, made quiet.
    pub(crate) fn quieted(self) -> Lane {
        Lane::quiet_nan(self.ty, self.bits).with_sign(self.is_negative())
    }

    /// False for an integer.
    pub(crate) fn is_nan(self) -> bool {
        self.ty.is_float() && self.float().is_nan()
    }

    pub(crate) fn is_normal(self) -> bool {
        self.exact().and_then(Exact::log2).is_some_and(|log2| log2 > -Parameters::of(self.ty).max_exponent)
    }

    /// The value of a finite float.
    pub(crate) fn exact(self) -> Option<Exact> {
        let parameters = Parameters::of(self.ty);
        let (binade, offset) = (self.rank() / parameters.binade(), self.rank() % parameters.binade());
        let (significand, scale) =
            if binade == 0 { (offset, 0) } else { (parameters.binade() + offset, binade - 1) };
        (self.rank() < parameters.finite_count()).then_some(Exact {
            negative: self.is_negative(),
            significand: significand.into(),
            exponent: parameters.least_exponent() + scale as i64,
        })
    }

    /// The value of a float, which an `f64` always holds exactly.
    pub(crate) fn float(self) -> f64 {
        match self.ty {
            Scalar::F64 => f64::from_bits(self.bits),
            Scalar::F32 => f32::from_bits(self.bits as u32).into(),
            _ => {
                let magnitude = match self.exact() {
                    Some(exact) => exact.significand as u32 as f64 * 2f64.powi(exact.exponent as i32),
                    None if self.rank() == Parameters::of(self.ty).finite_count() => f64::INFINITY,
                    None => f64::NAN,
                };
                if self.is_negative() { -magnitude } else { magnitude }
            }
        }
    }
}

impl Exact {
    pub(crate) fn integer(value: i128) -> Exact {
        Exact { negative: value < 0, significand: value.unsigned_abs(), exponent: 0 }
    }

    /// The exponent of the largest power of two that the magnitude reaches. Zero has none.
    pub(crate) fn log2(self) -> Option<i64> {
        Some(i64::from(self.significand.checked_ilog2()?) + self.exponent)
    }

    /// The exponent of OpenCL's ulp: the gap between the two floats of type `ty` around this number, or
    /// else the two nearest to it. So a power of two has the smaller of its gaps.
    pub(crate) fn ulp_exponent(self, ty: Scalar) -> i64 {
        let parameters = Parameters::of(ty);
        let binade = self.log2().map(|log2| log2 - i64::from(self.significand.is_power_of_two()));
        let gap = binade.map(|binade| binade.min(parameters.max_exponent) + 1 - parameters.precision);
        gap.unwrap_or(i64::MIN).max(parameters.least_exponent())
    }

    pub(crate) fn nearest(self, ty: Scalar) -> Lane {
        self.round(ty, Rounding::NearestEven)
    }

    /// The float of type `ty` that this rounds to.
    pub(crate) fn round(self, ty: Scalar, rounding: Rounding) -> Lane {
        let parameters = Parameters::of(ty);
        let Some(log2) = self.log2() else { return Lane { ty, bits: 0 }.with_sign(self.negative) };
        let (rank_below, rest) = if log2 > parameters.max_exponent {
            (parameters.finite_count() - 1, Some(Ordering::Greater))
        } else {
            let spacing = (log2 + 1 - parameters.precision).max(parameters.least_exponent());
            let (steps, rest) = self.divide(spacing);
            ((spacing - parameters.least_exponent()) as u64 * parameters.binade() + steps, rest)
        };
        let goes_outward = rest.is_some_and(|against_half| match rounding {
            Rounding::NearestEven => against_half.is_gt() || (against_half.is_eq() && rank_below % 2 == 1),
            Rounding::TowardZero => false,
            Rounding::Up => !self.negative,
            Rounding::Down => self.negative,
        });
        Lane { ty, bits: rank_below + u64::from(goes_outward) }.with_sign(self.negative)
    }

    /// How often 2^`unit` fits in the magnitude, and how any remainder compares with half of it.
    fn divide(self, unit: i64) -> (u64, Option<Ordering>) {
        if unit <= self.exponent {
            return ((self.significand << (self.exponent - unit)) as u64, None);
        }
        // No significand comes near 2^100, so a larger divisor has the same effect.
        let divisor = 1u128 << (unit - self.exponent).min(100);
        let remainder = self.significand % divisor;
        ((self.significand / divisor) as u64, (remainder != 0).then(|| (2 * remainder).cmp(&divisor)))
    }
}
