//! The only queries that may stay undecided. Any other that runs out of its budget fails the run.

use builtins_core::overload::Overload;

use super::query::Query;

/// Why no proof is expected.
#[derive(Clone, Copy)]
pub(super) struct Excuse {
    pub(super) reason: &'static str,
    /// Whether the solver still looks for a counterexample. If not, even reading the query is beyond it.
    pub(super) is_searched: bool,
}

fn of_product(overload: &Overload) -> Option<Excuse> {
    let is_product = ["mul_hi", "mad_hi", "mad_sat"].contains(&overload.builtin.name());
    let reason = "z3 cannot equate a product of half-width digits with a whole one";
    (is_product && overload.result.scalar.bits() >= 32).then_some(Excuse { reason, is_searched: true })
}

pub(super) fn of_body(overload: &Overload, query: &Query) -> Option<Excuse> {
    // The other inputs, with a quotient of 0 or none, must be proved.
    let divides = ["fmod", "remainder", "remquo"].contains(&overload.builtin.name()) && query.is_a_part;
    let reason = "z3 cannot equate a division by way of a reciprocal with a long one";
    let is_searched = overload.result.scalar == builtins_core::Scalar::F16;
    divides.then_some(Excuse { reason, is_searched }).or_else(|| of_product(overload))
}

pub(super) fn of_mapping(overload: &Overload) -> Option<Excuse> {
    of_product(overload)
}
