//! Oracles, and what the suites share.

pub use builtins_tools as tools;
