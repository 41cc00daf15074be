//! Pairs of arguments, aimed at where a function of two is hard.

use std::f64::consts::SQRT_2;

use builtins_gen::internal::inputs::Random;

use crate::function::Function;
use crate::measure::BLOCK;

/// How many a sweep draws.
pub const PAIRS: u64 = 1 << 30;

/// The values of one side of the grid: each power of two and its neighbours, the first whole numbers and the
/// halves between them, infinity and NaNs, with either sign.
pub fn special(of_int: bool) -> Vec<u32> {
    let neighbours = |bits: u32| [bits - 1, bits, bits + 1];
    let powers = |count: u32| (0..count).map(|bit| 1 << bit);
    if of_int {
        return powers(32).flat_map(neighbours).chain(0..160).flat_map(|n| [n, n.wrapping_neg()]).collect();
    }
    let powers = powers(23).chain((1..=255).map(|exponent| exponent << 23)).flat_map(neighbours);
    let halves = (1..=40).map(|count| (count as f32 / 2.0).to_bits());
    powers.chain(halves).chain([0x7fc0_0000, u32::MAX >> 1]).flat_map(|bits| [bits, bits | 1 << 31]).collect()
}

/// The bits of the first arguments, and of the second. A block keeps to one region, but one in 16 mixes them all.
pub fn block(function: &Function, number: u64, seed: u64) -> [[u32; BLOCK]; 2] {
    let mut draw = Draw(Random::new(Random::new(seed, function.name()).bits() ^ number, "block"));
    let (region, is_mixed, takes_int) = (draw.below(8), draw.below(16) == 0, function.takes_int());
    let pair = match function.name() {
        "pow" | "powr" | "pown" => Draw::power,
        "rootn" => Draw::root,
        _ => Draw::point,
    };
    let (mut firsts, mut seconds) = ([0; BLOCK], [0; BLOCK]);
    for (first, second) in firsts.iter_mut().zip(&mut seconds) {
        let region = if is_mixed { draw.below(8) } else { region };
        let (x, y) = pair(&mut draw, region);
        *first = (x as f32).to_bits();
        *second = if takes_int { (y as i32).cast_unsigned() } else { (y as f32).to_bits() };
    }
    [firsts, seconds]
}

struct Draw(Random);

impl Draw {
    fn below(&mut self, limit: u32) -> u32 {
        (((self.0.bits() >> 32) * u64::from(limit)) >> 32) as u32
    }

    fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * (self.0.bits() >> 11) as i64 as f64 / (1u64 << 53) as f64
    }

    fn signed(&mut self, size: f64) -> f64 {
        f64::from_bits(size.to_bits() ^ (self.0.bits() & 1 << 63))
    }

    /// Two to a power from `least` to `most`, both included.
    fn scale(&mut self, least: i32, most: i32) -> f64 {
        two_to(least + self.below((most - least + 1) as u32) as i32)
    }

    /// A positive float with such an exponent.
    fn size(&mut self, least: i32, most: i32) -> f64 {
        f64::from((self.between(1.0, 2.0) * self.scale(least, most)) as f32)
    }

    fn either_sign(&mut self, least: i32, most: i32) -> f64 {
        let size = self.size(least, most);
        self.signed(size)
    }

    /// Any bits.
    fn any(&mut self) -> f64 {
        f32::from_bits(self.0.bits() as u32).into()
    }

    /// An error in the logarithm counts most where the power is next to overflow or underflow.
    fn power(&mut self, region: u32) -> (f64, f64) {
        let x = match region {
            0 => return (self.any(), self.any()),
            1 => return self.exact_power(),
            2 => self.size(-149, 127),
            3 => f64::from((1.0 + self.either_sign(-24, -2)) as f32),
            4 => self.size(-1, 0),
            5 => f64::from((SQRT_2 * self.scale(-1, 0) * self.between(0.97, 1.03)) as f32),
            6 => self.size(-4, 3),
            _ => -self.size(-8, 7),
        };
        let twos = match self.below(4) {
            0 => self.between(-151.0, -120.0),
            1 => self.between(120.0, 129.0),
            _ => self.between(-128.0, 128.0),
        };
        let y = twos / x.abs().log2();
        (x, if x < 0.0 { y as i64 as f64 } else { y })
    }

    /// `x` is a short number to the power 1, 2, 4 or 8, and `y` is a multiple of the inverse.
    fn exact_power(&mut self) -> (f64, f64) {
        let (degree, times) = (1 << self.below(4), 1 + self.below(12));
        let base = self.short_base(degree.max(times));
        (base.powi(degree as i32), f64::from(times) / f64::from(degree))
    }

    /// A number of which a float holds the power `degree`, unless that is beyond its range.
    fn short_base(&mut self, degree: u32) -> f64 {
        let (digits, reach) = (f32::MANTISSA_DIGITS.div_ceil(degree), 149 / degree as i32);
        f64::from(1 + self.below(1 << digits)) * self.scale(-reach, reach - digits as i32)
    }

    fn root(&mut self, region: u32) -> (f64, f64) {
        let (x, n) = match region {
            0 => (self.any(), self.size(0, 30)),
            1 => {
                let n = 1 + self.below(16);
                (self.short_base(n).powi(n as i32), n.into())
            }
            2 => (self.size(-149, 127), self.size(0, 8)),
            3 => (self.size(-149, -100), self.between(1.0, 4.0)),
            4 => (self.size(100, 127), self.between(1.0, 4.0)),
            5 => (self.size(-2, 1), self.size(0, 3)),
            _ => (self.either_sign(-149, 127), self.between(1.0, 8.0)),
        };
        (x, self.signed(n))
    }

    /// For an angle or a distance: what matters is the slope, and the ends of the range.
    fn point(&mut self, region: u32) -> (f64, f64) {
        let (large, slope) = match region {
            0 => return (self.any(), self.any()),
            1 => return self.right_triangle(),
            2 => (self.size(-149, -120), self.between(0.0, 1.0)),
            3 => (self.size(125, 127), self.between(0.0, 1.0)),
            4 => (self.size(-20, 127), self.size(-152, -20)),
            5 => (self.size(-100, 127), self.size(-30, -1)),
            _ => (self.size(-30, 30), self.between(0.0, 1.0)),
        };
        let (small, large) = (self.signed(large * slope), self.signed(large));
        if self.below(4) == 0 { (large, small) } else { (small, large) }
    }

    /// Euclid's formula gives two sides whose hypotenuse is a whole number.
    fn right_triangle(&mut self) -> (f64, f64) {
        let ([m, n], scale) = ([(); 2].map(|()| f64::from(self.below(2896))), self.scale(-149, 104));
        ((m * m - n * n) * scale, 2.0 * m * n * scale)
    }
}

fn two_to(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
