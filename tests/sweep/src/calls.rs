//! What the printed formulas use.
#![allow(dead_code, unused_imports, reason = "which of these they use depends on the definitions")]

use builtins::{bf16, f16};
pub use builtins_core::Scalar;
use builtins_slices::Column;
pub use bytemuck::cast_slice;
use bytemuck::{Pod, cast_slice_mut};

pub use crate::portable::Formula;
pub use crate::vectorised::vectorised;

pub fn next_output<'a, T: Pod>(outputs: &mut impl Iterator<Item = &'a mut Column>) -> &'a mut [T] {
    cast_slice_mut(outputs.next().expect("each result has a column").all_mut())
}

macro_rules! rough_quotients {
    ($($name:ident: $float:ty, $bits:ty, $place:expr;)*) => {$(
        /// Up to two places from the correctly rounded quotient, since Vulkan allows 2.5 ulp.
        #[inline(always)]
        pub fn $name(quotient: $bits) -> $bits {
            let magnitude = quotient & (<$bits>::MAX >> 1);
            let has_room = (2 * $place..<$float>::INFINITY.to_bits() - 2 * $place).contains(&magnitude);
            let one_of_five = (((quotient as u32).wrapping_mul(0x9e37_79b9) >> 16) * 5) >> 16;
            if has_room { quotient + one_of_five as $bits * $place - 2 * $place } else { quotient }
        }
    )*};
}

// Vulkan promises a double only the precision of a float.
rough_quotients! {
    rough_f16: f16, u16, 1;
    rough_f32: f32, u32, 1;
    rough_f64: f64, u64, 1 << 29;
}

// A float has over twice the precision of the 16-bit types, so rounding twice is as rounding once.
macro_rules! floats {
    ($($read:ident, $write:ident: $bits:ty, $working:ty, $decode:expr, $encode:expr;)*) => {$(
        #[inline(always)]
        pub fn $read(bits: $bits) -> $working {
            $decode(bits)
        }

        #[inline(always)]
        pub fn $write(value: $working) -> $bits {
            $encode(value)
        }
    )*};
}

floats! {
    read_f16, write_f16: u16, f32, |x| f16::from_bits(x).to_f32_const(), |x| f16::from_f32_const(x).to_bits();
    read_bf16, write_bf16: u16, f32, |x| bf16::from_bits(x).to_f32(), |x| bf16::from_f32(x).to_bits();
    read_f32, write_f32: u32, f32, f32::from_bits, f32::to_bits;
    read_f64, write_f64: u64, f64, f64::from_bits, f64::to_bits;
}
