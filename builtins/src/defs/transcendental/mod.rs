//! The transcendental functions, with the same bits on every device.
//!
//! One generic body serves float and double, and the 16-bit types round the float's result. The bodies use
//! integers, and operations that are correctly rounded on every device. No denormal ever decides a result: a tiny
//! argument is read from its bits, and a tiny result is put together from bits. Neither does the sign of a computed
//! zero, or an infinity or a NaN that arithmetic has made.
//!
//! | File | Has |
//! |---|---|
//! | `products`, `pairs`, `newton` | Arithmetic on unevaluated sums of two floats |
//! | `scaling` | Exponents and whole numbers, on bits |
//! | `polynomials`, `coefficients` | Evaluating what `fit.sollya` computes |
//! | `short_floats`, `exceptions` | The 16-bit types, and the inputs for which rounding the float result is wrong |

mod coefficients;
mod error_function;
mod exceptions;
mod exponential;
mod gamma;
mod hyperbolic;
mod inverse_trigonometric;
mod logarithm;
mod newton;
mod pairs;
mod polynomials;
mod power;
mod products;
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
