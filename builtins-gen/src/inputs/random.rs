//! Seeded random lanes.

use builtins_core::Scalar;
use builtins_core::float::Format;

/// SplitMix64, written out so that a seed means the same in every release.
pub struct Random(u64);

impl Random {
    /// Each `stream` gets a sequence of its own from one seed.
    pub fn new(seed: u64, stream: &str) -> Random {
        stream.bytes().fold(Random(seed), |mut random, byte| Random(random.bits() ^ u64::from(byte)))
    }

    /// The next 64.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub(super) fn below(&mut self, limit: u64) -> u64 {
        self.bits() % limit
    }

    pub(super) fn pick(&mut self, values: &[u64]) -> u64 {
        values[self.below(values.len() as u64) as usize]
    }

    /// Uniform bits are nearly always huge or tiny, never a tie and never close to the `previous`
    /// argument, so most lanes are drawn in other ways.
    pub(super) fn lane(&mut self, scalar: Scalar, specials: &[u64], previous: Option<u64>) -> u64 {
        let nudge = self.below(5).wrapping_sub(2);
        let bits = match (self.below(8), previous) {
            (0, Some(previous)) => previous.wrapping_add(nudge) ^ (self.bits() & scalar.sign_bit()),
            (1, _) => self.pick(specials).wrapping_add(nudge),
            (2 | 3, _) => self.moderate(scalar),
            (4, _) => self.moderate(scalar) & (u64::MAX << self.below(scalar.bits().into())),
            _ => self.bits(),
        };
        bits & scalar.mask()
    }

    /// An integer of any length, or a float of about an integer's size.
    fn moderate(&mut self, scalar: Scalar) -> u64 {
        let integer = self.bits() as i64;
        match Format::of(scalar) {
            Some(format) => {
                let longest = self.pick(&[8, 16, 68]);
                format.encode(integer as f64 * 2f64.powi(self.below(longest) as i32 - 65))
            }
            None => (integer >> (63 - self.below(scalar.bits().into()))) as u64,
        }
    }
}
