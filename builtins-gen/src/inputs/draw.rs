//! Floats drawn by their parts, for the inputs that must be built rather than met by chance.

use builtins_core::Scalar;
use builtins_core::float::Format;

use super::Random;

/// Draws significands and exponents, and makes floats of one type from them.
pub(super) struct Draw<'a> {
    pub(super) random: &'a mut Random,
    pub(super) scalar: Scalar,
    pub(super) format: Format,
}

impl Draw<'_> {
    pub(super) fn precision(&self) -> u32 {
        self.format.mantissa_bits + 1
    }

    /// The exponents of the smallest denormal and of the largest number.
    pub(super) fn range(&self) -> (i32, i32) {
        (1 - self.format.bias() - self.format.mantissa_bits as i32, self.format.bias())
    }

    /// From `least` to `most`, both included.
    pub(super) fn between(&mut self, least: i32, most: i32) -> i32 {
        least + self.random.below((most - least + 1) as u64) as i32
    }

    /// A number with exactly this many bits.
    pub(super) fn digits(&mut self, bits: u32) -> u64 {
        (self.random.bits() | 1 << 63) >> (64 - bits)
    }

    /// Mostly random; else short, or next to a power of two.
    pub(super) fn significand(&mut self) -> u64 {
        let precision = self.precision();
        match self.random.below(8) {
            0 => (1 << (precision - 1)) + self.random.below(3),
            1 => (1 << precision) - 1 - self.random.below(3),
            2 => {
                let length = self.between(1, precision as i32);
                self.digits(length as u32)
            }
            _ => self.digits(precision),
        }
    }

    /// Near 1, near either end of the range, or anywhere.
    pub(super) fn exponent(&mut self) -> i32 {
        let ((least, most), precision) = (self.range(), self.precision() as i32);
        match self.random.below(8) {
            0 => self.between(least - 1, least + precision),
            1 => self.between(least + precision - 2, least + 3 * precision),
            2 => self.between(most - 2, most),
            3 | 4 => self.between(-3, 3),
            _ => self.between(least, most),
        }
    }

    /// Two exponents within the range that add up to `sum`, or as nearly as they can.
    pub(super) fn split(&mut self, sum: i32) -> (i32, i32) {
        let (least, most) = self.range();
        let sum = sum.clamp(2 * least, 2 * most);
        let first = self.between(least.max(sum - most), most.min(sum - least));
        (first, sum - first)
    }

    /// The float with these digits, the first of which stands for 2^`exponent`, and either sign.
    /// It is rounded if it is a denormal.
    pub(super) fn float(&mut self, digits: u64, exponent: i32) -> u64 {
        let (least, most) = self.range();
        let exponent = exponent.clamp(least, most);
        // An `f64` need not hold the whole power of two.
        let [first, second] = [exponent / 2, exponent - exponent / 2].map(|part| 2f64.powi(part));
        let fraction = digits as f64 / (1u64 << digits.ilog2()) as f64;
        self.format.encode(fraction * first * second) | self.random.bits() & self.scalar.sign_bit()
    }

    pub(super) fn float_at(&mut self, exponent: i32) -> u64 {
        let digits = self.significand();
        self.float(digits, exponent)
    }

    /// Takes no builtin's rare path.
    pub(super) fn ordinary(&mut self) -> u64 {
        let exponent = self.between(-2, 2);
        self.float_at(exponent) & !self.scalar.sign_bit()
    }

    /// Half of the time `bits`, and otherwise a neighbour.
    pub(super) fn nudged(&mut self, bits: u64) -> u64 {
        bits.wrapping_add(self.random.pick(&[0, 0, 1, u64::MAX])) & self.scalar.mask()
    }
}
