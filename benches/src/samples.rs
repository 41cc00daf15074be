//! Definitions with rare paths, shaped as real ones are. The portability suite reads their machine code.

use builtins::prelude::*;

const STEPS: u32 = 32;

/// 2 to the power of each 32nd from 0 to 1, as bits, less what the step adds when it is shifted into them.
const POWERS: [u32; STEPS as usize] = [
    0x3f80_0000,
    0x3f7e_cd87,
    0x3f7d_aac3,
    0x3f7c_980f,
    0x3f7b_95c2,
    0x3f7a_a43a,
    0x3f79_c3d3,
    0x3f78_f4f0,
    0x3f78_37f0,
    0x3f77_8d3a,
    0x3f76_f532,
    0x3f76_7043,
    0x3f75_fed7,
    0x3f75_a15b,
    0x3f75_583f,
    0x3f75_23f6,
    0x3f75_04f3,
    0x3f74_fbaf,
    0x3f75_08a4,
    0x3f75_2c4d,
    0x3f75_672a,
    0x3f75_b9be,
    0x3f76_248c,
    0x3f76_a81e,
    0x3f77_44fd,
    0x3f77_fbb8,
    0x3f78_ccdf,
    0x3f79_b907,
    0x3f7a_c0c7,
    0x3f7b_e4ba,
    0x3f7d_257d,
    0x3f7e_83b3,
];

/// `e` to the power of `x`, to about 2 ulp: a table and a short series.
#[builtin]
pub fn table_exp(x: f32) -> f32 {
    if unlikely(x.to_bits() << 1 > 87.0f32.to_bits() << 1) {
        if isnan(x) {
            return x;
        }
        let root = by_table(clamp(x * 0.5, -80.0, 80.0));
        return root * root;
    }
    by_table(x)
}

#[builtin]
fn by_table(x: f32) -> f32 {
    let (steps, rest) = reduced(x, STEPS as f32);
    let power = f32::from_bits(POWERS[steps] + (steps << 18));
    power + power * (rest + rest * rest * (0.5 + rest * (1.0 / 6.0)))
}

/// `x` as a whole number of steps, of which this many make ln 2, and what is left.
#[builtin]
fn reduced(x: f32, steps: f32) -> (u32, f32) {
    // A sum with this has no fraction.
    const ROUNDER: f32 = 12_582_912.0;
    const LN_2_HEAD: f32 = 0.693_359_375;
    const LN_2_TAIL: f32 = (core::f64::consts::LN_2 - LN_2_HEAD as f64) as f32;
    let sum = x * (steps * core::f32::consts::LOG2_E) + ROUNDER;
    let whole = sum - ROUNDER;
    (sum.to_bits(), x - whole * (LN_2_HEAD / steps) - whole * (LN_2_TAIL / steps))
}

/// The same with a longer series for the table, and with its rare path in a callee.
#[builtin]
pub fn series_exp(x: f32) -> f32 {
    let (steps, rest) = reduced(x, 1.0);
    let mut sum = 1.0 / 5040.0;
    for coefficient in [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        sum = sum * rest + coefficient;
    }
    or_extreme(f32::from_bits(f32::to_bits(sum) + (steps << 23)), x)
}

#[builtin]
fn or_extreme(usual: f32, x: f32) -> f32 {
    if unlikely(x.to_bits() << 1 > 87.0f32.to_bits() << 1) { table_exp(x) } else { usual }
}

/// Its rare path is so short that a plain loop over it is packed code too, which is the hardest to keep up with.
#[builtin]
pub fn bounded_square(x: f32) -> f32 {
    if unlikely(fabs(x) > 87.0) { x * 87.0 } else { x * x }
}
