const SQUARES: [u32; 4] = [0, 1, 4, 9];
const BYTES: [i8; 5] = [-128, 127, -1, 0, 77];
const SHORTS: [u16; 3] = [0xffff, 0x8000, 3];
const LONGS: [i64; 4] = [i64::MIN, i64::MAX, -5000, 1 << 40];
const FLOATS: [f32; 4] = [0.1, -0.0, 1e-40, f32::INFINITY];
const DOUBLES: [f64; 2] = [0.1, -1e-310];
const FLAGS: [bool; 3] = [true, false, true];

#[builtin]
pub fn unpack(word: u32) -> [f32; 2] {
    [(word & 255) as f32 * 0.25, (word >> 8) as u8 as f32 * 0.25]
}

#[builtin]
pub fn euclid(x: u32, y: u32) -> (u32, u32) {
    let (mut a, mut b) = (x, y);
    for _ in 0..100000 {
        if b == 0 { break; }
        (a, b) = (b, a % b);
    }
    (a, if unlikely(a > 3) { a.wrapping_mul(a) } else { SQUARES[a as usize] })
}

/// Each lane stops at a turn of its own.
#[builtin]
pub fn halvings<T: Int>(x: T, y: T) -> T {
    let (mut rest, mut sum) = (x, y);
    for _ in 0..70 {
        sum = sum * y + rest;
        rest = rest >> 1;
        if rest <= T::ONE { break; }
    }
    sum
}

/// Every part of the next state, and the test, reads another part of the old one.
#[builtin]
pub fn rotated(x: u32, y: u32, #[or_scalar] limit: u32) -> (u32, u32, u32) {
    let (mut a, mut b, mut c) = (x, y, 7u32);
    for i in 0..50 {
        let old = a;
        (a, b, c) = (b, c ^ i, a + b);
        if old % 16 == limit % 16 { break; }
    }
    (a, b, c)
}

/// No `break`, and the last turn shows.
#[builtin]
pub fn swapped(x: i16, y: i16) -> i16 {
    let (mut a, mut b) = (x, y);
    for _ in 0..33 {
        (a, b) = (b, a);
    }
    a - b * 3
}

/// Bools as state, from comparisons of several widths.
#[builtin]
pub fn toggled(narrow: u8, wide: u64, middle: i32) -> (bool, u8) {
    let (mut odd, mut seen, mut count) = (narrow > 7, false, 0u8);
    for i in 0..40 {
        let was = odd;
        odd = odd != ((wide >> i) & 1 == 1);
        if unlikely(was && middle < 0) { seen = !seen; }
        if seen { count += 1; }
        if count > narrow { break; }
    }
    (odd || seen, count)
}

#[builtin]
pub fn nested(x: u32, y: u32) -> u32 {
    let mut sum = 0;
    for i in (0..40).rev() {
        if (x >> (i % 32)) & 1 == 0 { continue; }
        for j in -2..=2 {
            if j * j > (y & 3) as i32 { continue; }
            sum = (sum ^ j as u32).wrapping_mul(3) + SQUARES[(sum & 3) as usize];
            if sum & 7 == 0 { break; }
        }
        if sum % 11 == 0 && y & 4 == 0 { break; }
        sum += i as u32;
    }
    sum
}

/// All lanes stop, and branch, together.
#[builtin]
pub fn in_step(x: i32, #[scalar] count: u32) -> i32 {
    let mut value = x;
    for i in 0..64 {
        value = value * 3 - 1;
        if i == count % 64 { break; }
    }
    if unlikely(count % 3 == 0) { value * value + 1 } else { value }
}

#[builtin]
pub fn looked_up(index: u32) -> (i8, u16, i64, f32, f64, bool) {
    let at = index as usize;
    (BYTES[at], SHORTS[at], LONGS[at], FLOATS[at], DOUBLES[at], FLAGS[at])
}

/// Its table has another's name.
#[builtin(also_in = integer)]
pub fn namesake(index: u32) -> u32 {
    const SQUARES: [u32; 4] = [16, 25, 36, 49];
    SQUARES[index as usize] + scrambled(index).0
}

#[builtin]
#[inline(never)]
fn scrambled(mut x: u32) -> (u32, bool, u8) {
    for round in 1..=3 {
        x = (x ^ (x >> 15)).wrapping_mul(0x2c1b_3c6d) + SQUARES[(x >> round) as usize];
    }
    (x, x & 1 == 0, (x >> 8) as u8)
}

#[builtin]
#[inline(never)]
fn smudged<T: Float>(x: T, is_odd: bool) -> T {
    let mut bits = x.to_bits();
    for _ in 0..40 {
        let (word, is_even, _) = scrambled(bits as u32);
        bits = bits ^ (word & 15) as T::Bits;
        if is_even == is_odd { break; }
    }
    T::from_bits(bits)
}

/// Some lanes take a rare path, and some of those a second one.
#[builtin]
pub fn rarely<T: Float>(x: T, y: T) -> T {
    if unlikely(!(fabs(x) < 2.0)) {
        let changed = smudged(x, signbit(y));
        return if unlikely(isnan(y)) { smudged(y, true) } else { changed };
    }
    y
}

/// Fused, the sums would round otherwise.
#[builtin(types(f32, f64))]
pub fn accumulated<T: Float>(x: T, y: T) -> T {
    let (small, other) = (clamp(fabs(x), 1.0, 1.9), clamp(fabs(y), 1.1, 1.7));
    let product = small * other;
    let mut sum = -small;
    for _ in 0..3 {
        sum = sum + product;
        if sum > 3.0 { break; }
    }
    sum
}

#[builtin(bools)]
pub fn plain_results(x: i32, unread: i32) -> (i32, i32, bool, u8, i32) {
    let twice = x + x;
    (twice, twice, x > 0, 5, x)
}

#[builtin]
pub fn arrays(v: [i32; 3], w: [i32; 3]) -> ([i32; 4], i32) {
    let mut mixed = [v[2], w[0], v[1], 0];
    for i in 0..40 {
        mixed[i] += w[1];
        if mixed[3] & 8 != 0 { break; }
    }
    (mixed, v[0])
}

/// In the native profile, instructions of which only one result is read.
#[builtin(types(f32))]
pub fn halves_of_pairs<T: Float>(x: T) -> (i32, T) {
    (frexp(x).1, frexp(fabs(x)).0)
}
