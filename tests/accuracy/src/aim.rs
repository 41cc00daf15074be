//! Arguments, aimed at where a function is hard.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_4, LN_2, LOG10_2, SQRT_2};
use std::marker::PhantomData;

use crate::precision::{Precision, two_to};
use crate::random::Random;

/// Each function has this many kinds of region.
pub const REGIONS: u32 = 8;

/// Where some function changes its method, has a zero or a pole, or rounds to its limit.
const LANDMARKS: [f64; 20] = [
    1.0,
    1.0,
    0.5,
    2.0,
    SQRT_2,
    FRAC_1_SQRT_2,
    SQRT_2 - 1.0,
    SQRT_2 + 1.0,
    1.0 - FRAC_1_SQRT_2,
    0.6875,
    1.5,
    2.5,
    2.457,
    5.9,
    19.06,
    26.55,
    27.2,
    171.6,
    200.0,
    50000.0,
];

/// The values of one side of the grid: powers of two and their neighbours, the first whole numbers and the
/// halves between them, infinity and NaNs, with either sign.
pub fn special<F: Precision>() -> Vec<F> {
    let (least, most) = F::EXPONENTS;
    let is_kept =
        |power: &i32| power.abs() <= 150 || (least + 60..most - 4).contains(power) == (power % 16 == 0);
    let powers = (least..=most + 1).filter(is_kept).map(|power| F::near(two_to(power)));
    let sizes = powers.flat_map(|power| [-1, 0, 1].map(|places| power.stepped(places)));
    let halves = (1..=40).map(|count| F::near(f64::from(count) / 2.0));
    let sizes = sizes.chain(halves).chain([F::near(f64::NAN), F::with_bits(F::SCALAR.sign_bit() - 1)]);
    sizes.flat_map(|size| [size, F::with_bits(size.bits() ^ F::SCALAR.sign_bit())]).collect()
}

pub fn special_ints() -> Vec<i32> {
    let powers = (0..32).flat_map(|bit| [-1, 0, 1].map(|step| (1i32 << bit).wrapping_add(step)));
    powers.chain(0..160).flat_map(|n| [n, n.wrapping_neg()]).collect()
}

/// For each exponent, the numbers that come nearer to a multiple of pi / 2 than any with fewer digits. This is
/// Euclid's algorithm, on distances that a correctly rounded tangent gives.
pub fn near_quarter_turns<F: Precision>() -> Vec<f64> {
    let distance = |x: f64| [core_math::tan(x).abs()].map(|slope| slope.min(1.0 / slope).atan())[0];
    let mut found = Vec::new();
    for unit in (1 - F::DIGITS..=F::EXPONENTS.1 + 1 - F::DIGITS).map(two_to) {
        let (mut earlier, mut digits, mut gap) = (0.0, 1.0, 2.0 * FRAC_PI_4);
        while digits < two_to(F::DIGITS) {
            found.push(digits * unit);
            let next = distance(digits * unit);
            (earlier, digits, gap) = (digits, earlier + digits * (gap / next).floor().max(1.0), next);
        }
    }
    found
}

pub struct Aim<F> {
    pub random: Random,
    draw: fn(&mut Self, u32) -> (f64, f64),
    /// Takes a number into the function's domain.
    fold: fn(f64) -> f64,
    precision: PhantomData<F>,
}

impl<F: Precision> Aim<F> {
    pub fn new(name: &str, seed: u64) -> Aim<F> {
        let draw = match name {
            "pow" | "powr" | "pown" => Aim::power,
            "rootn" => Aim::root,
            "atan2" | "atan2pi" | "hypot" => Aim::point,
            _ => Aim::number,
        };
        let fold: fn(f64) -> f64 = match name {
            "asin" | "asinpi" | "acos" | "acospi" | "atanh" => {
                |x: f64| if x.abs() > 1.0 { 1.0 / x } else { x }
            }
            "acosh" => |x: f64| x.abs().max(1.0 / x.abs()),
            "ln" | "log2" | "log10" => f64::abs,
            "log1p" => |x: f64| if x < -1.0 { -x } else { x },
            _ => |x| x,
        };
        Aim { random: Random::new(seed, name), draw, fold, precision: PhantomData }
    }

    /// Region 0 is any bits. The second number may be more than the type or an `int` holds.
    pub fn draw(&mut self, region: u32) -> (f64, f64) {
        let mut any = || F::with_bits(self.random.bits()).wide();
        let (x, y) = if region == 0 { (any(), any()) } else { (self.draw)(self, region) };
        (F::near(if region == 0 { x } else { (self.fold)(x) }).wide(), y)
    }

    fn any_size(&mut self) -> f64 {
        self.random.size(F::EXPONENTS.0, F::EXPONENTS.1)
    }

    /// Off by anything from its last place to a sixteenth of itself.
    fn beside(&mut self, number: f64) -> f64 {
        number + number * self.random.either_sign(-F::DIGITS - 1, -5)
    }

    /// Up to 2^`digits`, and more often short than long.
    fn count(&mut self, digits: i32) -> f64 {
        self.random.size(0, digits - 1).floor()
    }

    fn number(&mut self, region: u32) -> (f64, f64) {
        let (least, most) = F::EXPONENTS;
        let size = match region {
            1 => self.random.size(-F::DIGITS - 12, F::DIGITS + 12),
            2 => self.random.between(0.0, 1.0) * self.random.pick(&[1.0, 1.0, 3.0, 8.0, 30.0, 190.0, 1100.0]),
            3 => [self.random.pick(&LANDMARKS)].map(|landmark| self.beside(landmark))[0],
            4 => F::near(self.count(18) * FRAC_PI_4).stepped(self.random.whole(-2, 2).into()).wide(),
            5 => {
                self.count(10) * self.random.pick(&[0.25, 0.5, 1.0]) + self.random.either_sign(-F::DIGITS, -3)
            }
            6 => {
                let ends = [most + 1, most + 2, -least, 1 - least - F::DIGITS].map(f64::from);
                let twos = [self.count(7) - 0.5, self.count(2) - 0.5, self.random.pick(&ends)];
                let unit = self.random.pick(&[LN_2, LN_2, LN_2 / 2.0, 1.0, LOG10_2]);
                [self.random.pick(&twos) * unit].map(|edge| self.beside(edge))[0]
            }
            _ => match self.random.below(4) {
                0 => self.random.size(least, least + F::DIGITS + 2),
                1 => self.random.size(most - 12, most),
                _ => [SQRT_2 * two_to(self.random.whole(-4, 4))].map(|edge| self.beside(edge))[0],
            },
        };
        (self.random.signed(size), 0.0)
    }

    /// An error in the logarithm counts most where the power is next to overflow or underflow.
    fn power(&mut self, region: u32) -> (f64, f64) {
        let x = match region {
            1 => return self.exact_power(),
            2 => self.any_size(),
            3 => 1.0 + self.random.either_sign(-F::DIGITS, -2),
            4 => self.random.size(-1, 0),
            5 => SQRT_2 * self.random.pick(&[0.5, 1.0]) * self.random.between(0.97, 1.03),
            6 => self.random.size(-4, 3),
            _ => -self.random.size(-8, 7),
        };
        let (x, (least, most)) = (F::near(x).wide(), (f64::from(F::EXPONENTS.0), f64::from(F::EXPONENTS.1)));
        let twos = match self.random.below(4) {
            0 => self.random.between(least - 2.0, 6.0 - most),
            1 => self.random.between(most - 7.0, most + 2.0),
            _ => self.random.between(-most, most),
        };
        let y = twos / x.abs().log2();
        (x, if x < 0.0 { y.trunc() } else { y })
    }

    /// `x` is a short number to the power 1, 2, 4 or 8, and `y` is a multiple of the inverse.
    fn exact_power(&mut self) -> (f64, f64) {
        let (degree, times) = (1 << self.random.below(4), self.random.whole(1, 12));
        (self.short_base(degree.max(times)).powi(degree), f64::from(times) / f64::from(degree))
    }

    /// A number of which the type holds the power `degree`, or nearly.
    fn short_base(&mut self, degree: i32) -> f64 {
        let (digits, reach) = ((F::DIGITS + degree - 1) / degree, -F::EXPONENTS.0 / degree);
        self.random.between(1.0, two_to(digits)).round() * two_to(self.random.whole(-reach, reach - digits))
    }

    fn root(&mut self, region: u32) -> (f64, f64) {
        let (least, most) = F::EXPONENTS;
        let (x, n) = match region {
            1 => [self.random.whole(1, 16)].map(|n| (self.short_base(n).powi(n), n.into()))[0],
            2 => (self.any_size(), self.count(31)),
            3 => (self.random.size(least, 27 - most), self.count(2)),
            4 => (self.random.size(most - 27, most), self.count(2)),
            5 => (self.random.size(-2, 1), self.count(4)),
            _ => (self.random.either_sign(least, most), self.count(3)),
        };
        (x, self.random.signed(n))
    }

    /// For an angle or a distance: what matters is the slope, and the ends of the range.
    fn point(&mut self, region: u32) -> (f64, f64) {
        let (least, most) = F::EXPONENTS;
        let (large, slope) = match region {
            1 => return self.right_triangle(),
            2 => (self.random.size(least, 7 - most), self.random.between(0.0, 1.0)),
            3 => (self.random.size(most - 2, most), self.random.between(0.0, 1.0)),
            4 => (self.random.size(-20, most), self.random.size(least - 3, -20)),
            5 => (self.random.size(27 - most, most), self.random.size(-F::DIGITS - 12, -1)),
            _ => (self.random.size(-most / 4 - 3, most / 4 + 3), self.random.between(0.0, 1.0)),
        };
        let (small, large) = (self.random.signed(large * slope), self.random.signed(large));
        if self.random.below(4) == 0 { (large, small) } else { (small, large) }
    }

    /// Euclid's formula gives two sides whose hypotenuse is a whole number.
    fn right_triangle(&mut self) -> (f64, f64) {
        let [m, n] = [(); 2].map(|()| self.random.between(0.0, two_to(F::DIGITS - 1).sqrt()).floor());
        let scale = two_to(self.random.whole(F::EXPONENTS.0, F::EXPONENTS.1 - F::DIGITS));
        ((m * m - n * n) * scale, 2.0 * m * n * scale)
    }
}
