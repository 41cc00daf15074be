use builtins::prelude::*;

/// Zero where `x` is smaller in magnitude than `threshold`, and elsewhere `x` limited to [-1, 1].
/// A NaN gives zero.
#[builtin]
pub fn dead_zone<T: Float>(x: T, #[or_scalar] threshold: T) -> T {
    if isgreaterequal(fabs(x), threshold) { clamp(x, -T::ONE, T::ONE) } else { T::ZERO }
}
