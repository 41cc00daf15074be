//! The host interface as a user's crate sees it. The results themselves are checked against the
//! oracles in the `tests` package.
#![forbid(unsafe_code)]
#![deny(warnings)]

mod arrivals;
mod calls;
mod exact;
mod language;
mod rare;
mod results;
mod shortcuts;
mod signatures;
mod slices;
mod vectors;
