//! Rust as people write it. rustc compiles each function as it stands, and that is what the attribute and the
//! generator must compute from the same text.

use builtins::Uint4;
use builtins_gen::{Library, ScalarType, Value};

type Binary<T> = fn(T, T) -> T;

/// Each `pub` function is from two `u32` to one.
macro_rules! three_ways {
    (items { $($item:item)* } helpers { $($helper:item)* } $(pub fn $name:ident $params:tt -> u32 $body:block)*) => {
        #[allow(clippy::all, reason = "these are forms that people write")]
        mod plain {
            fn unlikely(condition: bool) -> bool {
                condition
            }
            $($item)* $($helper)* $(pub fn $name $params -> u32 $body)*
        }

        #[allow(clippy::unnecessary_cast, reason = "these are forms that people write")]
        mod marked {
            use builtins::prelude::*;
            $($item)* $(#[builtin] $helper)* $(#[builtin] pub fn $name $params -> u32 $body)*
        }

        const TEXT: &str = stringify!($($item)* $(#[builtin] $helper)* $(#[builtin] pub fn $name $params -> u32 $body)*);
        const FUNCTIONS: &[(&str, Binary<u32>, Binary<Uint4>)] =
            &[$((stringify!($name), plain::$name, marked::$name)),*];
    };
}

three_ways! {
    items {
        use core::f32::consts::{PI, TAU as TURN};
        use core::f64::consts;
        use tables::SQUARES;

        const GAIN: f32 = 1.0 / 256.0;
        const BITS: u32 = u16::BITS - 4;
        const MASK: u32 = (1 << BITS) - 1;
        const TOP: u64 = (1 << 31) as u64;
        const LIMIT: i32 = if MASK > 100 { 10i32.pow(3) } else { -1 };
        const STEPS: usize = SQUARES.len() * 10;
        const DEGREE: f64 = consts::PI / 180.0;
        const RUSTS_NAN: f32 = f32::NAN;
        const PAIR: (u8, f32) = (MASK as u8, 0.1 as f32);
        const ORDER: [usize; 3] = [2, 0, 1];
        const GRID: [[i8; 3]; 2] = [[1, -2, 3], [-4, 5, -6]];
        const PARTS: [(f32, bool); 1 << 1] = [(0.5, true), (-1e-40, false)];
        const SERIES: [f32; 5] = [1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0];
        static FILLED: [u16; STEPS] = [7; STEPS];

        mod tables {
            pub const SQUARES: [u32; 4] = [0, 1, 4, super::MASK / 455];
            pub const GAIN: u32 = 3;
        }
    }
    helpers {
        fn unpack(word: u32) -> [f32; 2] {
            [(word & 255) as f32 * GAIN, (word >> 8) as u8 as f32 * GAIN]
        }
        fn euclid(x: u32, y: u32) -> (u32, u32) {
            let (mut a, mut b) = (x, y);
            for _ in 0..100000 {
                if b == 0 { break; }
                (a, b) = (b, a % b);
            }
            (a, if unlikely(a > 3) { a.wrapping_mul(a) } else { SQUARES[a as usize] })
        }
        fn horner<const N: usize>(x: f32, coefficients: [f32; N]) -> f32 {
            let mut sum = 0.0;
            for &coefficient in coefficients.iter().rev() {
                sum = sum * x + coefficient;
            }
            sum
        }
        fn wide_sum(a: (u32, u32), b: (u32, u32)) -> (u32, u32) {
            let (low, carry) = a.0.overflowing_add(b.0);
            (low, a.1.wrapping_add(b.1).wrapping_add(u32::from(carry)))
        }
        #[inline(never)]
        fn scrambled(mut x: u32) -> (u32, bool) {
            for round in 1..=3 {
                x = (x ^ (x >> 15)).wrapping_mul(0x2c1b_3c6d).rotate_left(round);
            }
            (x, x & 1 == 0)
        }
    }

    pub fn constants(x: u32, y: u32) -> u32 {
        const LOCAL: u32 = MASK + tables::GAIN;
        let angle = (x & MASK) as f32 * PI / TURN + core::f32::consts::E * PAIR.1;
        let known = (TOP >> 40) as u32 ^ LIMIT as u32 ^ RUSTS_NAN.to_bits() ^ PAIR.0 as u32 ^ f32::MANTISSA_DIGITS;
        angle.to_bits() ^ (y as f64 * DEGREE) as u32 ^ known ^ LOCAL
    }
    pub fn lookups(x: u32, y: u32) -> u32 {
        const LOCAL: [u8; 5] = [9, 8, 7, 6, 5];
        let (part, is_first) = PARTS[(x & 1) as usize];
        let cell = GRID[(y & 1) as usize][ORDER[x as usize % 3]];
        let entries = LOCAL[(y % 5) as usize] as u32 + FILLED[x as usize % STEPS] as u32;
        part.to_bits() ^ is_first as u32 ^ (cell as u32).rotate_left(8) ^ (entries << 4)
    }
    pub fn tuples(x: u32, y: u32) -> u32 {
        let (divisor, square) = euclid(x, y);
        let mut pair = wide_sum((x, divisor), (y, 1));
        pair.1 ^= square;
        let low = pair.0;
        (_, pair.0) = (low, pair.1);
        pair.0 ^ low ^ euclid(y, 12).1
    }
    pub fn arrays(x: u32, y: u32) -> u32 {
        let [low, high] = unpack(x);
        let mut counts = [0; 4];
        for shift in 0..8 {
            counts[(y >> (2 * shift)) as usize & 3] += x & 15;
        }
        let doubled = counts.map(|count| count * 2);
        let chosen = if x > y { [low, high] } else { [high, 1.0] };
        doubled[(x >> 4) as usize % doubled.len()] ^ horner(chosen[0] - chosen[1], SERIES).to_bits()
    }
    pub fn loops(x: u32, y: u32) -> u32 {
        let mut sum = 0;
        for i in (0..STEPS).rev() {
            if (x >> (i % 32)) & 1 == 0 { continue; }
            for j in -2..=2 {
                if j * j > (y & 3) as i32 { continue; }
                sum = (sum ^ j as u32).wrapping_mul(3);
                if sum & 7 == 0 { break; }
                sum ^= y;
            }
            if sum % 11 == 0 {
                if y & 4 == 0 { break; }
                sum /= 2;
            }
            sum = sum.wrapping_add(i as u32);
        }
        sum
    }
    pub fn rare_paths(x: u32, y: u32) -> u32 {
        if unlikely(x == 0) {
            return scrambled(y).0;
        } else if y == 1 {
            return 5;
        }
        let (mut value, mut other) = (x as f32, y);
        if unlikely(y % 5 == 0) && x > 3 {
            value *= 0.25;
            if unlikely(x & 1 == 1) { other = scrambled(x).0; }
        } else {
            other ^= euclid(x, y).0;
        }
        value.to_bits() ^ other ^ if scrambled(other).1 { euclid(y, 6).0 } else { euclid(x, 10).0 }
    }
    pub fn matches(x: u32, y: u32) -> u32 {
        let mut total = match (x % 300) as i32 - 20 {
            ..-10 => 1,
            -10 | -3..=0 => 2,
            LIMIT | i32::MAX => 3,
            n @ 1..100 if y & 1 == 0 => match y % 3 { 0 => n as u32, _ => 4 },
            other => other as u16 as u32,
        };
        for _ in 0..50 {
            match total & 3 {
                0 => break,
                1 => total += y & 7,
                _ => { total /= 2; }
            }
        }
        total + match x > y { true => 1000, false => 0 }
    }
    pub fn casts(x: u32, y: u32) -> u32 {
        let float = f32::from_bits(x);
        let narrowed = (y as f64 * 1.000_000_1) as f32;
        float as u32 ^ float as i8 as u32 ^ (float as f64 as i64 >> 7) as u32 ^ narrowed.to_bits() ^ (y as i32 as f32) as u16 as u32
    }
    pub fn untyped(x: u32, y: u32) -> u32 {
        let (mut count, mut scale, mut bits) = (0, 1.0, 0);
        let mut later = 0;
        let sign = if x > y { 1 } else { -1 };
        for i in 0..32 {
            if later < 3 { later += 1; }
            if (x >> i) & 1 == 1 {
                count -= 1;
                scale *= 1.1;
                bits |= y >> i;
            }
        }
        let shifted = later << 2;
        (count as f32).to_bits() ^ scale as u32 ^ bits ^ shifted ^ (sign * (y >> 1) as i32) as u32
    }
    pub fn integer_methods(x: u32, y: u32) -> u32 {
        let (a, b, byte) = (x as i32, y as i32 | 1, y as u8);
        let counts = x.count_ones() + byte.count_zeros() + a.leading_zeros() + byte.leading_ones()
            + x.trailing_zeros() + (y as u64).trailing_ones() + (x | 1).ilog2() + x.is_power_of_two() as u32;
        let moved = x.rotate_right(y) ^ byte.rotate_left(x) as u32 ^ x.swap_bytes() ^ (a as i16).swap_bytes() as u32
            ^ y.reverse_bits() ^ x.wrapping_shl(y) ^ a.wrapping_shr(y) as u32;
        let sums = a.saturating_add(b) ^ a.saturating_sub(b) ^ a.saturating_mul(b) ^ a.wrapping_neg() ^ a.wrapping_abs()
            ^ a.wrapping_div(b) ^ a.wrapping_rem(b) ^ (a / 2).rem_euclid(b) ^ a.wrapping_pow(y) ^ a.wrapping_sub(b)
            ^ a.signum() ^ (a / 2).abs() ^ a.clamp(-5, 500) ^ a.overflowing_add(b).1 as i32 ^ 2 * a.overflowing_sub(b).1 as i32;
        counts ^ moved ^ sums as u32 ^ a.abs_diff(b) ^ a.unsigned_abs() ^ x.div_ceil(y | 1) ^ u32::max(x, 7).min(y)
            ^ 4 * x.overflowing_sub(y).1 as u32
    }
    pub fn float_methods(x: u32, y: u32) -> u32 {
        let (any, a, b) = (f32::from_bits(x), x as i32 as f32 / 7.0, y as f32 * 0.25 + 0.25);
        let classes = any.is_nan() as u32 + 2 * any.is_finite() as u32 + 4 * any.is_infinite() as u32
            + 8 * any.is_normal() as u32 + 16 * any.is_sign_negative() as u32 + 32 * a.is_sign_positive() as u32
            + 64 * any.clamp(0.0, 1.0).is_nan() as u32;
        let mut hash = classes;
        for value in [
            a.abs(), a.floor(), a.ceil(), a.trunc(), b.round(), b.round_ties_even(), a.fract(), b.recip(),
            a.signum(), b.copysign(a), a.clamp(-1.0, 9.5), b.min(any), b.max(a),
        ] {
            hash = hash.rotate_left(5) ^ value.to_bits();
        }
        hash
    }
}

#[test]
fn the_attribute_and_the_generator_compute_what_rustc_does() {
    let library =
        Library::standard().with_source("natural.rs", TEXT).unwrap_or_else(|error| panic!("{error}"));
    let edges = [0, 1, 2, 3, 5, 10, 12, 255, 0x7f80_0000, 0x7fc0_0000, 0x8000_0000, 0xc2ff_0000, u32::MAX];
    let scattered = (1..20u32).map(|n| n.wrapping_mul(0x9e37_79b9) >> (n % 4 * 7));
    let numbers = Vec::from_iter(edges.into_iter().chain(scattered));
    for &(name, plain, marked) in FUNCTIONS {
        for (xs, shift) in
            numbers.chunks(4).flat_map(|xs| (0..numbers.len()).step_by(3).map(move |it| (xs, it)))
        {
            let xs = [0, 1, 2, 3].map(|lane| xs[lane]);
            let ys = [0, 1, 2, 3].map(|lane| numbers[(shift + 5 * lane) % numbers.len()]);
            let expected = [0, 1, 2, 3].map(|lane| plain(xs[lane], ys[lane]));
            assert_eq!(
                marked(xs.into(), ys.into()).to_array(),
                expected,
                "{name}({xs:?}, {ys:?}) on the host"
            );
            for lanes in [4, 1] {
                let args =
                    [xs, ys].map(|all| Value::new(ScalarType::U32, &all.map(u64::from)[..lanes]).unwrap());
                let given = library.eval(name, &args).unwrap();
                assert_eq!(
                    given.lanes(),
                    &expected.map(u64::from)[..lanes],
                    "{name}({xs:?}, {ys:?}) in eval"
                );
            }
        }
    }
}
