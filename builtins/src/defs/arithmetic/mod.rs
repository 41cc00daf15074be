//! The operations that IEEE 754 rounds once or not at all, and their close relatives.

mod digits;
mod fused;
mod fused_steps;
mod parts;
mod quotient;
mod remainders;
mod roots;

pub use fused::*;
pub use parts::*;
pub use quotient::*;
pub use remainders::*;
pub use roots::*;

family!(on_request, opencl = "1.2");
