//! The transcendental functions, with the same bits on every device.
//!
//! They use only sums and products that round to nearest even, and integers. No denormal ever decides a
//! result: a small argument is read from its bits, and a small result is put together by `ldexp`.
//!
//! | File | Has |
//! |---|---|
//! | `pairs` | Arithmetic on unevaluated sums of two floats |
//! | `scaling` | Exponents and whole numbers, on bits |
//! | `coefficients` | What `fit.sollya` computes. It is all that depends on the precision |
//! | `exceptions` | The 16-bit inputs for which rounding the float result is wrong |

mod coefficients;
mod error_function;
mod exceptions;
mod exponential;
mod gamma;
mod hyperbolic;
mod inverse_trigonometric;
mod logarithm;
mod pairs;
mod power;
mod reduction;
mod roots;
mod scaling;
mod short_floats;
mod trigonometric;

pub use error_function::*;
pub use exponential::*;
pub use gamma::*;
pub use hyperbolic::*;
pub use inverse_trigonometric::*;
pub use logarithm::*;
pub use power::*;
pub use roots::*;
pub use trigonometric::*;

family!(on_request, opencl = "1.2");
