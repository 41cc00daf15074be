use builtins::prelude::*;

// Melissa O'Neill's constants for PCG with 32 bits of state.
const MULTIPLIER: u32 = 747_796_405;
const INCREMENT: u32 = 2_891_336_453;
const MIXER: u32 = 277_803_737;

/// One step of the generator from `seed`, and its output function RXS-M-XS. No two seeds give one hash.
#[builtin]
pub fn pcg_hash(seed: u32) -> u32 {
    let state = seed.wrapping_mul(MULTIPLIER).wrapping_add(INCREMENT);
    let shift = 4 + (state >> 28);
    let mixed = (state ^ (state >> shift)).wrapping_mul(MIXER);
    mixed ^ (mixed >> 22)
}
