//! The question put to the solver for one lane of one overload: is there an input where the IR and
//! the specification differ?

use std::collections::BTreeSet;

use builtins_core::Value;
use builtins_core::ir::Function;
use builtins_core::overload::Overload;
use builtins_core::syntax::Passing;
use builtins_gen::internal::smt;

use super::specification::{self, Expected, vocabulary};

/// Declarations and assertions that are unsatisfiable if the lane is right.
pub(super) struct Query {
    pub(super) text: String,
    /// The constant for each lane of each parameter, where that lane has one.
    pub(super) inputs: Vec<Vec<Option<String>>>,
}

/// The queries for each distinct lane, or `None` if the function has float arithmetic.
pub(super) fn queries(overload: &Overload, function: &Function, expected: &Expected) -> Option<Vec<Query>> {
    let passing = overload.builtin.signature().params.iter().map(|param| param.passing);
    let whole: Vec<bool> = passing.map(|passing| passing == Passing::Whole).collect();
    let (mut seen, mut queries) = (BTreeSet::new(), Vec::new());
    for lane in 0..overload.result.lanes {
        // The lane that the specification speaks of has no number, so that all lanes read the same.
        let is_own = |position: usize, at: u8| {
            !whole[position] && (at == lane || !overload.params[position].is_vector())
        };
        let name = |position: usize, at: u8| {
            let number = if is_own(position, at) { String::new() } else { at.to_string() };
            format!("{}{number}.bits", vocabulary::ARGUMENTS[position])
        };
        let mut read = BTreeSet::new();
        let term = smt::term(function, lane, |position, at| {
            read.insert((position, at));
            name(position, at)
        })?;
        if !seen.insert(term.clone()) {
            continue;
        }
        let (mut text, mut inputs) = (String::new(), Vec::new());
        for (position, ty) in overload.params.iter().enumerate() {
            let matters =
                |&at: &u8| whole[position] || is_own(position, at) || read.contains(&(position, at));
            let lanes = (0..ty.lanes).map(|at| Some(at).filter(matters).map(|at| name(position, at)));
            let lanes: Vec<Option<String>> = lanes.collect();
            for name in lanes.iter().flatten() {
                text += &format!("(declare-const {name} {})\n", smt::sort(ty.scalar));
            }
            inputs.push(lanes);
        }
        text += &format!(
            "{}\n(define-fun result () {}\n{term})\n(assert (not {}))\n",
            vocabulary::define(overload, &whole),
            smt::sort(overload.result.scalar),
            expected.formula(overload.result),
        );
        let parts = specification::parts(overload);
        let rest = format!("(not (or false {}))", parts.join(" "));
        for part in parts.iter().chain([&rest]) {
            queries.push(Query { text: format!("{text}(assert {part})\n"), inputs: inputs.clone() });
        }
    }
    Some(queries)
}

impl Query {
    /// The arguments in the solver's model. Lanes that do not matter are zero.
    pub(super) fn arguments(&self, overload: &Overload, mut model: impl FnMut(&str) -> u64) -> Vec<Value> {
        let argument = |(&ty, lanes): (_, &Vec<Option<String>>)| {
            Value::from_fn(ty, |lane| lanes[lane].as_deref().map_or(0, &mut model))
        };
        overload.params.iter().zip(&self.inputs).map(argument).collect()
    }
}
