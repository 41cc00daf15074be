use builtins::prelude::*;

const SQUARES: [u32; 4] = [0, 1, 4, 9];
const STEPS: [i32; 5] = [-7, 1, -1, 300, i32::MIN];

/// Lanes stop at different turns, and some of them are rare.
#[builtin]
pub fn euclid(x: u32, y: u32) -> (u32, u32) {
    let (mut a, mut b) = (x, y);
    for _ in 0..100000 {
        if b == 0 {
            break;
        }
        (a, b) = (b, a % b);
    }
    (a, if unlikely(a > 3) { a.wrapping_mul(a) } else { SQUARES[a as usize] })
}

/// A helper with two results and a loop that never stops early.
#[builtin]
#[inline(never)]
fn scramble(seed: u32) -> (u32, bool) {
    let (mut state, mut is_odd) = (seed, false);
    for turn in 0..40 {
        state = (state ^ (state >> 7)).wrapping_mul(0x9e37_79b9).wrapping_add(SQUARES[turn]);
        is_odd ^= state >> 31 == 1;
    }
    (state, is_odd)
}

/// A loop in a loop, with a rare path to the helper in it, and variables that swap.
#[builtin]
pub fn wander(x: u32) -> (i32, bool) {
    let (mut here, mut there, mut is_odd) = (0_i32, x as i32, false);
    for outer in 0..5 {
        for inner in 0..6 {
            (here, there) = (there, here.wrapping_add(STEPS[(x >> inner) as usize]));
            if (x >> (outer + inner)) & 3 == 0 {
                break;
            }
        }
        if unlikely(here & 7 == 5) {
            let (state, flag) = scramble(here as u32);
            (there, is_odd) = (there ^ state as i32, is_odd || flag);
        }
        if (x >> (20 + outer)) & 1 == 1 {
            break;
        }
    }
    (here ^ there, is_odd)
}

/// A vector from an array, with the same helper.
#[builtin]
pub fn unpack(word: u32) -> [f32; 2] {
    [(word & 255) as f32, (scramble(word).0 >> 24) as f32]
}
