//! Running builtins on OpenCL and Vulkan devices, for `verify` and for this project's suites.
//!
//! | Step | Module |
//! |---|---|
//! | Pack an overload's inputs and expected results | [`Trial`] |
//! | Generate a library for a batch of overloads | [`Generated`] |
//! | Put one kernel or shader in front of it | [`kernel`], [`shader`] |
//! | Run that, and find the overloads that keep it from running | [`Recipe`] |
//! | Keep the driver in another process, with a time limit | [`worker`] |
//! | Talk to the driver, which is loaded at run time | [`opencl`], [`vulkan`] |
//! | Decide whether a different result is allowed | [`Tolerance`], [`deviations`] |

mod arithmetic;
mod batch;
mod context;
mod description;
pub mod deviations;
mod generated;
mod ieee;
pub mod kernel;
pub mod opencl;
mod room;
pub mod shader;
mod tally;
mod tolerance;
mod trial;
pub mod verify;
pub mod vulkan;
mod watchdog;
pub mod worker;

pub use arithmetic::{Arithmetic, Division, FLOATS, Rounding, Shortfalls};
pub use batch::{Ran, Recipe};
pub use context::{Choice, Context};
pub use description::{Api, Description};
pub use generated::Generated;
pub use tally::{Mismatch, Tally};
pub use tolerance::Tolerance;
pub use trial::{Layout, Results, Trial};
pub use watchdog::time_limit;
use worker::{Launch, Worker};
