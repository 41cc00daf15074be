//! The question put to the solver for one lane of one overload: is there an input where it is wrong?

use std::collections::BTreeSet;

use builtins_core::ir::Function;
use builtins_core::overload::Overload;
use builtins_core::syntax::Passing;
use builtins_core::{Type, Value};
use builtins_gen::internal::smt::{self, Bindings, Operation, Place, Refusal};

use super::specification::{Expected, vocabulary};
use super::{Solver, parts};

/// Declarations and assertions that are unsatisfiable if the lane is right.
pub(super) struct Query {
    pub(super) text: String,
    /// Whether it covers only the inputs that meet a condition, rather than those that are left.
    pub(super) is_a_part: bool,
    /// Each parameter's type, and the constant for each of its lanes that has one.
    inputs: Vec<(Type, Vec<Option<String>>)>,
}

impl Query {
    /// The arguments in the solver's model. Lanes that do not matter are zero.
    pub(super) fn arguments(&self, solver: &mut Solver) -> Vec<Value> {
        let argument = |(ty, lanes): &(Type, Vec<Option<String>>)| {
            Value::from_fn(*ty, |lane| lanes[lane].as_deref().map_or(0, |name| solver.value(name)))
        };
        self.inputs.iter().map(argument).collect()
    }
}

/// The constants that stand for the arguments, as one lane of the result sees them.
pub(super) struct Inputs {
    types: Vec<Type>,
    whole: Vec<bool>,
    lane: u8,
    read: BTreeSet<(usize, u8)>,
}

impl Inputs {
    pub(super) fn new(overload: &Overload, function: &Function, lane: u8) -> Inputs {
        let whole = overload.builtin.signature().params.iter().map(|param| param.passing == Passing::Whole);
        let types = function.params().iter().map(|param| param.ty).collect();
        Inputs { types, whole: whole.collect(), lane, read: BTreeSet::new() }
    }

    fn is_own(&self, position: usize, at: u8) -> bool {
        !self.whole[position] && (at == self.lane || !self.types[position].is_vector())
    }

    /// The result's own lane has no number, so that all lanes ask the same.
    fn name(&self, position: usize, at: u8) -> String {
        let number = if self.is_own(position, at) { String::new() } else { at.to_string() };
        match vocabulary::ARGUMENTS.get(position) {
            Some(argument) => format!("{argument}{number}.bits"),
            None => format!("argument{position}.{number}.bits"),
        }
    }

    /// The constant for a lane of the parameter at `position`.
    pub(super) fn read(&mut self, position: usize, at: u8) -> String {
        self.read.insert((position, at));
        self.name(position, at)
    }

    /// Queries that together ask whether any input meets `assertions`: one for each of `parts`, and one for the
    /// inputs in none of them.
    pub(super) fn queries(&self, assertions: &str, parts: &[String]) -> Vec<Query> {
        let rest = self.query(&format!("{assertions}(assert (not (or false {})))\n", parts.join(" ")));
        parts.iter().map(|part| self.part(assertions, part)).chain([rest]).collect()
    }

    fn part(&self, assertions: &str, condition: &str) -> Query {
        Query { is_a_part: true, ..self.query(&format!("{assertions}(assert {condition})\n")) }
    }

    /// Whether any input meets `assertions`.
    pub(super) fn query(&self, assertions: &str) -> Query {
        let (mut text, mut inputs) = (String::new(), Vec::new());
        for (position, &ty) in self.types.iter().enumerate() {
            let matters = |&at: &u8| {
                self.whole[position] || self.is_own(position, at) || self.read.contains(&(position, at))
            };
            let lanes = Vec::from_iter(
                (0..ty.lanes).map(|at| Some(at).filter(matters).map(|at| self.name(position, at))),
            );
            for name in lanes.iter().flatten() {
                text += &format!("(declare-const {name} {})\n", smt::sort(ty.scalar));
            }
            inputs.push((ty, lanes));
        }
        Query { text: text + assertions, is_a_part: false, inputs }
    }
}

/// Lets the other lanes of a vector take any branch, and stay in a loop for any number of turns.
#[derive(Default)]
pub(super) struct OtherLanes(usize);

impl OtherLanes {
    pub(super) fn declarations(&self) -> String {
        (1..=self.0).map(|number| format!("(declare-const others.{number} Bool)\n")).collect()
    }
}

impl smt::Device for OtherLanes {
    fn lane(&mut self, _: Operation<'_>, _: &mut Bindings) -> Option<String> {
        None
    }

    fn other_lanes(&mut self) -> Option<String> {
        self.0 += 1;
        Some(format!("others.{}", self.0))
    }
}

/// Whether each distinct lane of each result differs from what is `expected` of that result.
pub(super) fn queries(
    overload: &Overload,
    function: &Function,
    expected: &[Expected],
) -> Result<Vec<Query>, Refusal> {
    assert_eq!(expected.len(), function.results.len(), "each result of `{overload}` has a specification");
    let (mut seen, mut queries) = (BTreeSet::new(), Vec::new());
    for place in Place::all(function) {
        let mut inputs = Inputs::new(overload, function, place.lane);
        let (mut others, mut bindings) = (OtherLanes::default(), Bindings::default());
        let term = smt::lane_on(
            &mut others,
            function,
            place,
            |position, at| inputs.read(position, at),
            &mut bindings,
        )?;
        let (term, ty) = (bindings.around(&term), function.result_types()[place.result]);
        if !seen.insert((place.result, term.clone())) {
            continue;
        }
        let defined = format!(
            "{}{}\n(define-fun result () {}\n{term})\n",
            others.declarations(),
            vocabulary::define(overload, ty.scalar, &inputs.whole),
            smt::sort(ty.scalar),
        );
        let is_not = |formula: &str| format!("{defined}(assert (not {formula}))\n");
        match &expected[place.result] {
            Expected::Cases { condition, formula, otherwise } => queries.extend([
                inputs.part(&is_not(formula), condition),
                inputs.query(&is_not(&format!("(or {condition} {})", otherwise.formula(ty)))),
            ]),
            whole => queries.extend(inputs.queries(&is_not(&whole.formula(ty)), &parts::of_body(overload))),
        }
    }
    Ok(queries)
}
