//! Sums and products of floats with every digit kept, and their quotients and roots.

use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::{BigInt, BigUint, Sign};

use crate::number::{Exact, Lane};

/// How many bits a quotient or a root has at least. One more says whether anything follows them, so
/// it rounds to any float as the true number does.
const KEPT_BITS: u64 = 90;

/// The number `count` × 2^`exponent`. Its zero has no sign.
#[derive(Clone)]
pub(crate) struct Dyadic {
    count: BigInt,
    exponent: i64,
}

impl From<Exact> for Dyadic {
    fn from(Exact { negative, significand, exponent }: Exact) -> Dyadic {
        let sign = if negative { Sign::Minus } else { Sign::Plus };
        Dyadic { count: BigInt::from_biguint(sign, significand.into()), exponent }
    }
}

impl Dyadic {
    /// The value of a finite float.
    pub(crate) fn of(lane: Lane) -> Option<Dyadic> {
        lane.exact().map(Dyadic::from)
    }

    pub(crate) fn power_of_two(exponent: i64) -> Dyadic {
        Dyadic { count: 1.into(), exponent }
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.count.sign() == Sign::NoSign
    }

    pub(crate) fn is_negative(&self) -> bool {
        self.count.sign() == Sign::Minus
    }

    pub(crate) fn squared(&self) -> Dyadic {
        self * self
    }

    /// Both as counts of one unit, and that unit's exponent.
    fn aligned(&self, other: &Dyadic) -> (BigInt, BigInt, i64) {
        let unit = self.exponent.min(other.exponent);
        (&self.count << (self.exponent - unit), &other.count << (other.exponent - unit), unit)
    }

    /// The low bits of how often `divisor` fits in this, counted toward zero, and what is left.
    pub(crate) fn divided_with_rest(&self, divisor: &Dyadic) -> (u32, Dyadic) {
        let (dividend, divisor, exponent) = self.aligned(divisor);
        let times = &dividend / &divisor;
        let low_bits = times.iter_u32_digits().next().unwrap_or(0);
        (low_bits, Dyadic { count: dividend - times * divisor, exponent })
    }

    pub(crate) fn shortened(&self) -> Exact {
        shortened(self.is_negative(), self.count.magnitude(), self.exponent, false)
    }

    pub(crate) fn over(&self, divisor: &Dyadic) -> Exact {
        let (quotient, exponent, has_rest) = self.long_quotient(divisor, KEPT_BITS);
        shortened(self.is_negative() != divisor.is_negative(), &quotient, exponent, has_rest)
    }

    /// The square root of the magnitude of `self / divisor`.
    pub(crate) fn root_over(&self, divisor: &Dyadic) -> Exact {
        let (square, exponent, has_rest) = self.long_quotient(divisor, 2 * KEPT_BITS);
        let root = square.sqrt();
        shortened(false, &root, exponent / 2, has_rest || &root * &root != square)
    }

    /// At least `bits` bits of the magnitude, their exponent, which is even, and whether more follow.
    fn long_quotient(&self, divisor: &Dyadic, bits: u64) -> (BigUint, i64, bool) {
        let shift = (bits + divisor.count.bits()).saturating_sub(self.count.bits()) as i64;
        let exponent = (self.exponent - divisor.exponent - shift).div_euclid(2) * 2;
        let dividend = self.count.magnitude() << (self.exponent - divisor.exponent - exponent);
        let quotient = &dividend / divisor.count.magnitude();
        let has_rest = &quotient * divisor.count.magnitude() != dividend;
        (quotient, exponent, has_rest)
    }
}

fn shortened(negative: bool, magnitude: &BigUint, exponent: i64, has_rest: bool) -> Exact {
    let dropped = magnitude.bits().saturating_sub(KEPT_BITS);
    let has_rest = has_rest || magnitude.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let kept = u128::try_from(magnitude >> dropped).expect("the kept bits fit");
    Exact { negative, significand: 2 * kept + u128::from(has_rest), exponent: exponent + dropped as i64 - 1 }
}

impl Add<&Dyadic> for &Dyadic {
    type Output = Dyadic;

    fn add(self, other: &Dyadic) -> Dyadic {
        let (a, b, exponent) = self.aligned(other);
        Dyadic { count: a + b, exponent }
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;

    fn neg(self) -> Dyadic {
        Dyadic { count: -&self.count, exponent: self.exponent }
    }
}

impl Sub<&Dyadic> for &Dyadic {
    type Output = Dyadic;

    fn sub(self, other: &Dyadic) -> Dyadic {
        self + &-other
    }
}

impl Mul<&Dyadic> for &Dyadic {
    type Output = Dyadic;

    fn mul(self, other: &Dyadic) -> Dyadic {
        Dyadic { count: &self.count * &other.count, exponent: self.exponent + other.exponent }
    }
}
