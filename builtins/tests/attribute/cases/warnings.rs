// These are warnings, which only this line makes errors.
#![deny(deprecated)]

use builtins::prelude::*;

#[builtin]
fn too_large(x: u8, lanes: f32) -> u8 {
    let mut y = x + 256; // error
    y ^= 300u8; // error
    let z: i8 = -129; // error
    if -1 < y { // error
        y = x << 256; // error
    }
    if lanes.to_bits() == 0x1_0000_0000 { z as u8 } else { y } // error
}

#[builtin]
fn too_large_for_one_type<T: Int, const N: usize>(x: [T; N]) -> T {
    let wide = 0xffff_ffff_ffff_ffff as T; // error
    x.map(|lane| lane & 0xff)[0] ^ wide // error
}

#[builtin]
fn fits_where_it_is_used<T: Int>(x: T) -> T {
    let low = x & 127 | 0xff00u32 as T;
    if T::BITS == 64 { low + 0x1_0000_0000 } else if low < 0 { -1 } else { low }
}

#[builtin]
fn is_even(n: u32) -> bool { // error
    n == 0 || is_odd(n - 1)
}

#[builtin]
fn is_odd(n: u32) -> bool { // error
    max(n, 1) == n && is_even(n - 1)
}

mod aliased {
    use builtins::prelude::*;

    mod types {
        pub use builtins::bf16 as f16;
    }
    use types::f16;

    #[builtin]
    fn narrowed(x: f32) -> u16 {
        convert::<f16>(x).to_bits() // error
    }
}

#[builtin]
fn in_tuples(x: u8, y: u16) -> (u16, u8) {
    let (mut a, b) = (x, y);
    (a, _) = (a + 256, b); // error
    let pair = (b + 256, a);
    let _sum = pair.1 + 256; // error
    (256, 257) // error
}

#[builtin]
fn in_arrays(x: u8) -> u8 {
    let mut bytes = [256, x]; // error
    bytes[256] = 257; // error
    bytes[0] + [1, 258][x] // error
}

#[builtin]
fn in_arms<T: Int>(x: T, byte: u8) -> T {
    match byte {
        256 => x, // error
        _ => match T::BITS {
            8 => x,
            _ => x + 256,
        },
    }
}

fn main() {}
