use builtins::prelude::*;

const GAIN: f32 = 1.0 / 256.0;
const SQUARES: [u32; 4] = [0, 1, 4, 9];

/// A vector result, with a width of its own.
#[builtin]
pub fn unpack(word: u32) -> [f32; 2] {
    [(word & 255) as f32 * GAIN, (word >> 8) as u8 as f32 * GAIN]
}

/// Two results, a real loop, a table, and a path that is only run when a lane needs it.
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
