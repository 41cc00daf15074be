//! Half and bfloat compute in float, and round once more.

use crate::defs::prelude::*;

/// A function's float `result` for `x`, as a `T`. That is wrong only where the result is next to a tie: those
/// few cases are `exceptions`, each as the type's `MANTISSA_BITS`, the bits of `x` and those of the right result.
#[builtin]
pub(super) fn rounded<T: Float, const N: usize>(result: f32, x: T, exceptions: [(u32, u16, u16); N]) -> T {
    let mut rounded = result as T;
    for (mantissa_bits, input, output) in exceptions {
        if mantissa_bits == T::MANTISSA_BITS && x.to_bits() == input as T::Bits {
            rounded = T::from_bits(output as T::Bits);
        }
    }
    rounded
}
