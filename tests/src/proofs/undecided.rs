//! The only queries that may stay undecided. Any other that runs out of its budget fails the run.

use builtins_core::overload::Overload;

use super::query::Query;

/// Why no proof is expected.
#[derive(Clone, Copy)]
pub(super) struct Excuse {
    pub(super) reason: &'static str,
    /// Whether the solver can still search all inputs for a counterexample. If not, it gets a few drawn ones.
    pub(super) is_searched: bool,
}

fn of_product(overload: &Overload) -> Option<Excuse> {
    let is_product = ["mul_hi", "mad_hi", "mad_sat"].contains(&overload.builtin.name());
    let reason = "z3 cannot equate a product of half-width digits with a whole one";
    (is_product && overload.result.scalar.bits() >= 32).then_some(Excuse { reason, is_searched: true })
}

pub(super) fn of_body(overload: &Overload, query: &Query) -> Option<Excuse> {
    // The other inputs, which need no division, must be proved.
    let divides = ["fmod", "remainder", "remquo"].contains(&overload.builtin.name()) && query.is_a_part;
    let reason = "z3 cannot equate a division by way of a reciprocal with a long one";
    divides.then_some(Excuse { reason, is_searched: false }).or_else(|| of_product(overload))
}

pub(super) fn of_mapping(overload: &Overload) -> Option<Excuse> {
    let reason = match overload.builtin.name() {
        "fma" => "z3 cannot equate a product and a sum on integers with its own fused operation",
        "fmod" | "remainder" | "remquo" => "z3 cannot equate a division in floats with one on integers",
        "dot" => "z3 cannot show that a product of halves is exact in a fused operation on floats",
        "sqrt" | "divide" => "z3 cannot show that a corrected estimate is the rounded result",
        _ => return of_product(overload),
    };
    Some(Excuse { reason, is_searched: false })
}
