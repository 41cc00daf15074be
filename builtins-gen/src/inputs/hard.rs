//! Floats that are hard to round once they are multiplied and added, divided, or put under a root.
//! Special values and random bits almost never are.

use super::draw::Draw;

impl Draw<'_> {
    /// One lane of each of `count` arguments.
    pub(super) fn hard_row(&mut self, count: usize) -> Vec<u64> {
        match (count, self.random.below(6)) {
            (1, 0 | 1) => vec![self.near_square()],
            (1, 2 | 3) => vec![self.root_near_tie()],
            (2, 0 | 1) => self.quotient_near_tie().into(),
            (2, 2 | 3) => self.short_quotient().into(),
            (2, 4) => self.with_small_gap().into(),
            (3, 0 | 1) => self.product_near_half_ulp().into(),
            (3, 2) => self.tie_and_tiny_addend().into(),
            (3, 3) => self.cancelling().into(),
            (3, 4) => self.overlapping().into(),
            _ => Vec::from_iter((0..count).map(|_| {
                let exponent = self.exponent();
                self.float_at(exponent)
            })),
        }
    }

    /// The positive float that is `digits` times a power of four.
    fn square(&mut self, digits: u64) -> u64 {
        let exponent = (self.exponent() - 1) & !1 | (digits.ilog2() % 2) as i32;
        self.float(digits, exponent) & !self.scalar.sign_bit()
    }

    fn near_square(&mut self) -> u64 {
        let length = self.between(1, self.precision() as i32 / 2);
        let root = self.digits(length as u32);
        let square = self.square(root * root);
        self.nudged(square)
    }

    /// Finds a root one bit longer than a float, whose square is a float but for a few units.
    fn root_near_tie(&mut self) -> u64 {
        let length = self.precision() + 1;
        let excess = i128::from(8 * self.between(-(length as i32), length as i32) + 1);
        // Each step makes one more bit of the square right.
        let step = |root: i128, bit: u32| root + (((root * root - excess) >> bit & 1) << (bit - 1));
        let root = (3..=length).fold(1, step);
        let root = root.max((1 << length) - root);
        let high = (root * root - excess) >> (length + 1);
        self.square((high as u64) << ((length + 1) % 2))
    }

    /// A dividend and a divisor with these digits, whose exponents differ by `exponent`.
    fn ratio(&mut self, dividend: u64, divisor: u64, exponent: i32) -> [u64; 2] {
        let (least, most) = self.range();
        let exponent = exponent.clamp(least - most, most - least);
        let below = self.between(least.max(least - exponent), most.min(most - exponent));
        [self.float(dividend, below + exponent), self.float(divisor, below)]
    }

    /// Finds a quotient one bit longer than a float, whose product with the divisor is a float but for a
    /// few units. If it is even or comes out shorter, the division is nearly exact instead.
    fn quotient_near_tie(&mut self) -> [u64; 2] {
        let (length, divisor) = (self.precision() + 1, self.significand() | 1);
        // Each of Newton's steps doubles the number of right bits.
        let step = |inverse: u64, _| inverse.wrapping_mul(2u64.wrapping_sub(divisor.wrapping_mul(inverse)));
        let excess = self.random.pick(&[1, 1, 2, 3]);
        let quotient = (0..5).fold(divisor, step).wrapping_mul(excess) % (1 << length);
        let quotient = if self.random.below(2) == 0 { quotient } else { (1 << length) - quotient };
        let dividend = (u128::from(quotient) * u128::from(divisor) + (1 << (length - 1))) >> length;
        let exponent = self.exponent();
        self.ratio((dividend as u64).max(1), divisor, exponent)
    }

    /// An exact quotient: a whole number, a tie between two, or one that may be a tie among the denormals.
    fn short_quotient(&mut self) -> [u64; 2] {
        let length = self.between(1, self.precision() as i32 - 1) as u32;
        let (quotient, divisor) = (self.digits(length) | 1, self.digits(self.precision() - length));
        let whole = ((quotient * divisor).ilog2() - divisor.ilog2()) as i32;
        let exponent = match self.random.below(4) {
            0 => whole + self.between(0, 8),
            1 => whole - 1 + self.range().0,
            _ => whole - 1,
        };
        let [dividend, divisor] = self.ratio(quotient * divisor, divisor, exponent);
        [self.nudged(dividend), divisor]
    }

    /// A quotient of any length that a few steps of a long division reach.
    fn with_small_gap(&mut self) -> [u64; 2] {
        let (dividend, divisor) = (self.significand(), self.significand());
        let exponent = self.between(-2, 3 * self.precision() as i32);
        self.ratio(dividend, divisor, exponent)
    }

    /// Two factors with these digits, the first digit of whose product stands for 2^`exponent`.
    fn factors(&mut self, [a, b]: [u64; 2], exponent: i32) -> [u64; 2] {
        let carry = (u128::from(a) * u128::from(b)).ilog2() - a.ilog2() - b.ilog2();
        let (first, second) = self.split(exponent - carry as i32);
        [self.float(a, first), self.float(b, second)]
    }

    /// The product is a hair more or less than half the addend's last place. Any wider sum is a tie.
    fn product_near_half_ulp(&mut self) -> [u64; 3] {
        let precision = self.precision();
        let (x, y, k) = (1 << (precision - 1), 1 << (precision / 2), 1 + self.random.below(3));
        // These come to x² - k², (y/2)³ - 1 and y³ + 1.
        let (digits, is_below) = match self.random.below(4) {
            0 => ([x + k, x - k], true),
            1 => ([y / 2 - 1, y * y / 4 + y / 2 + 1], true),
            _ => ([y + 1, y * y - y + 1], false),
        };
        let exponent = self.exponent();
        let last_place = (exponent + 1 - precision as i32).max(self.range().0);
        let [a, b] = self.factors(digits, last_place - 1 - i32::from(is_below));
        [a, b, self.float_at(exponent)]
    }

    /// The product is a tie, and only an addend that is far smaller breaks it.
    fn tie_and_tiny_addend(&mut self) -> [u64; 3] {
        let precision = self.precision();
        let length = self.between(2, precision as i32 - 2) as u32;
        let a = self.digits(length) | 1;
        // The product is odd, and has one bit more than a float.
        let least = (1u64 << precision).div_ceil(a);
        let b = (least + self.random.below(least - 2)) | 1;
        let exponent = self.exponent();
        let [a, b] = self.factors([a, b], exponent);
        let gap = precision as i32 + self.between(0, 3 * precision as i32);
        let tiny = if self.random.below(4) == 0 { self.range().0 } else { exponent - gap };
        [a, b, self.float_at(tiny)]
    }

    /// The addend takes away all of the product but what a rounding would lose.
    fn cancelling(&mut self) -> [u64; 3] {
        let (digits, exponent) = ([self.significand(), self.significand()], self.exponent());
        let [a, b] = self.factors(digits, exponent);
        [a, b, self.nudged(self.format.encode(-self.format.decode(a) * self.format.decode(b)))]
    }

    /// The addend is near the product, at any shift. The product alone may overflow.
    fn overlapping(&mut self) -> [u64; 3] {
        let (digits, exponent) = ([self.significand(), self.significand()], self.exponent() + 1);
        let [a, b] = self.factors(digits, exponent);
        let reach = self.random.pick(&[2, u64::from(2 * self.precision() + 3)]) as i32;
        let shift = self.between(-reach, reach);
        [a, b, self.float_at(exponent + shift)]
    }

    /// Whole vectors whose squares overflow or underflow, whose lanes differ in size, and which nearly
    /// cancel each other. Each has `lanes` lanes.
    pub(super) fn hard_vectors(&mut self, count: usize, lanes: usize) -> Vec<Vec<u64>> {
        let ((least, most), precision) = (self.range(), self.precision() as i32);
        let top = match self.random.below(4) {
            0 => self.between(most / 2 - 2, most / 2 + 2),
            1 => self.between(least / 2 - 2, least / 2 + precision),
            _ => self.exponent(),
        };
        let spread = self.random.pick(&[0, 2, 2, precision as u64, (most - least) as u64]) as i32;
        let mut vectors: Vec<Vec<u64>> = Vec::new();
        for _ in 0..count {
            let copied = vectors.last().filter(|_| self.random.below(3) == 0);
            let sign = self.random.pick(&[0, 0, self.scalar.sign_bit()]);
            let lane = |lane: usize| match (copied, self.between(0, spread)) {
                (Some(previous), _) => self.nudged(previous[lane] ^ sign),
                _ if self.random.below(12) == 0 => self.random.bits() & self.scalar.sign_bit(),
                (_, fall) => self.float_at(top - fall),
            };
            vectors.push((0..lanes).map(lane).collect());
        }
        vectors
    }
}
