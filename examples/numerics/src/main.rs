//! Calls each definition on the host: on scalars, on vectors and on slices.

use builtins::{Float4, Uint2};
use numerics::{fp8, hash, srgb, words};

fn main() {
    println!("unpack: {:?}", words::unpack(0x8040).to_array());
    let (divisors, squares) = words::euclid(Uint2::from([12, 91]), Uint2::from([9, 35]));
    println!("euclid: {:?} {:?}", divisors.to_array(), squares.to_array());
    println!("pcg_hash: {:#010x}", hash::pcg_hash(0));

    let mut bytes = [0; 3];
    srgb::to_srgb::slice(&[0.0, 0.18, 1.0], &mut bytes);
    println!("to_srgb: {bytes:?}");

    let codes = fp8::to_e4m3(Float4::from([0.3, -1000.0, 0.003, f32::NAN]));
    println!("through E4M3: {:?}", fp8::from_e4m3(codes).to_array());
}
