//! Correctly rounded arithmetic, and the exact parts of a float.

use crate::defs::prelude::*;

family!(on_request, opencl = "1.2");

/// `x / y`, correctly rounded. `/` on floats in a definition is this.
#[builtin(opencl = "none")]
pub fn divide<T: Float>(x: T, y: T) -> T {
    x / y
}
