use builtins::prelude::*;

/// Float arithmetic, which must not be contracted, and a scalar beside a vector.
#[builtin]
pub fn scale<T: Float>(x: T, #[or_scalar] by: T) -> T {
    x * by + x
}

/// Signed and unsigned operations, a narrow negative constant, and a mask.
#[builtin]
pub fn is_odd_one(x: i16, y: u16) -> bool {
    (x >> 1) < -3 || (y as u32) > 9
}

/// An instruction that only kernels have, and a real bool.
#[builtin(bools)]
#[native(spirv = "SignBitSet")]
pub fn is_negative(x: f32) -> bool {
    x.to_bits() >> 31 != 0
}

/// An extended instruction.
#[builtin]
#[native(opencl_std = "s_max", glsl_std = "SMax")]
pub fn larger(x: i16, y: i16) -> i16 {
    if x > y { x } else { y }
}
