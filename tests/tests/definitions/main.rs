//! The standard definitions, run by the interpreter, and the oracles and inputs that judge them.

mod completeness;
mod formulas;
mod hard_inputs;
mod harness;
mod interpreter;
mod judging;
mod landmarks;

use builtins_core::overload::Overload;
use builtins_gen::{Library, internal};

/// Every standard overload, however the run is narrowed.
fn every_overload() -> Vec<Overload> {
    let library = Library::standard();
    internal::definitions(&library).builtins().iter().flat_map(|builtin| builtin.overloads()).collect()
}

/// The overload that displays as `signature`.
fn overload(signature: &str) -> Overload {
    let (head, _) = signature.rsplit_once('(').expect("parameters");
    let (_, name) = head.rsplit_once(' ').expect("a result, then a name");
    let library = Library::standard();
    let overloads = internal::definitions(&library).get(name).expect("a standard name").overloads();
    overloads.into_iter().find(|overload| overload.to_string() == signature).expect("a standard overload")
}
