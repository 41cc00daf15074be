//! Running builtins on OpenCL and Vulkan devices, for `verify` and for this project's suites.
//!
//! | Step | Module |
//! |---|---|
//! | Pack an overload's inputs and expected results | [`Trial`] |
//! | Generate a library for a batch of overloads | [`Generated`] |
//! | Put one kernel or shader in front of it, and run that | [`kernel`], [`shader`] |
//! | Talk to the driver, which is loaded at run time | [`opencl`], [`vulkan`] |
//! | Decide whether a different result is allowed | [`Tolerance`], [`deviations`] |

pub mod deviations;
mod either;
mod generated;
pub mod kernel;
pub mod opencl;
pub mod shader;
mod tolerance;
mod trial;
pub mod verify;
pub mod vulkan;

pub use either::{Context, Device};
pub use generated::Generated;
pub use tolerance::{Arithmetic, Tolerance};
pub use trial::{Layout, Mismatch, Tally, Trial};
