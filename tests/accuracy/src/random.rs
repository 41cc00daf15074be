//! Numbers that are the same on every machine and in every release, since checksums depend on them.

use crate::precision::two_to;

/// SplitMix64.
pub struct Random(u64);

/// A hash of some words.
pub fn digest(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0, |sum, word| Random(sum ^ word).bits())
}

pub fn digest_of_text(text: &str) -> u64 {
    digest(text.bytes().map(u64::from))
}

impl Random {
    pub fn new(seed: u64, subject: &str) -> Random {
        Random(digest([seed, digest_of_text(subject)]))
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        (((self.bits() >> 32) * u64::from(limit)) >> 32) as u32
    }

    /// Both ends included.
    pub fn whole(&mut self, least: i32, most: i32) -> i32 {
        least + self.below((most - least + 1) as u32) as i32
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * (self.bits() as i64 as f64 * two_to(-64) + 0.5)
    }

    pub fn signed(&mut self, size: f64) -> f64 {
        f64::from_bits(size.to_bits() ^ (self.bits() & 1 << 63))
    }

    /// A positive number with an exponent from `least` to `most`.
    pub fn size(&mut self, least: i32, most: i32) -> f64 {
        f64::from_bits(1f64.to_bits() | self.bits() >> 12) * two_to(self.whole(least, most))
    }

    pub fn either_sign(&mut self, least: i32, most: i32) -> f64 {
        let size = self.size(least, most);
        self.signed(size)
    }
}
