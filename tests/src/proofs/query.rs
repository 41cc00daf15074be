//! The question put to the solver for one lane of one overload: is there an input where it is wrong?

use std::collections::BTreeSet;

use builtins_core::ir::{Binary, Function, Op};
use builtins_core::overload::Overload;
use builtins_core::syntax::Passing;
use builtins_core::{Scalar, Type, Value};
use builtins_gen::internal::inputs::Random;
use builtins_gen::internal::smt::{self, Bindings, Operand, Operation, Place, Refusal};

use super::specification::{Expected, vocabulary};
use super::{Answer, Solver, parts};

const DRAWN_INPUTS: usize = 6;

/// Declarations and assertions that are unsatisfiable if the lane is right.
pub(super) struct Query {
    pub(super) text: String,
    /// Whether it covers only the inputs that meet a condition, rather than those that are left.
    pub(super) is_a_part: bool,
    /// Each parameter's type, and the constant for each of its lanes that has one.
    inputs: Vec<(Type, Vec<Option<String>>)>,
}

impl Query {
    /// One with no bits in it, and so no arguments to show.
    pub(super) fn without_bits(text: String) -> Query {
        Query { text, is_a_part: false, inputs: Vec::new() }
    }

    pub(super) fn ask(&self, solver: &mut Solver, budget: u32) -> Answer {
        if self.inputs.is_empty() {
            solver.check_without_bits(&self.text, budget)
        } else {
            solver.check(&self.text, budget)
        }
    }

    /// Never a proof. At a fixed input the solver has only the device's choices to search.
    pub(super) fn ask_at_drawn_inputs(&self, solver: &mut Solver, budget: u32) -> Answer {
        let mut random = Random::new(crate::seed(), &self.text);
        let is_wrong = |_| {
            let lanes = self
                .inputs
                .iter()
                .flat_map(|(ty, lanes)| lanes.iter().flatten().map(|name| (ty.scalar, name)));
            let fix = |(scalar, name): (Scalar, _)| {
                format!("(assert (= {name} {}))\n", smt::constant(scalar, random.bits() & scalar.mask()))
            };
            solver.check(&(self.text.clone() + &String::from_iter(lanes.map(fix))), budget)
                == Answer::Satisfiable
        };
        if (0..DRAWN_INPUTS).any(is_wrong) { Answer::Satisfiable } else { Answer::Unknown }
    }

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
    fn query(&self, assertions: &str) -> Query {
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

/// What a query leaves free, so that its proof holds for any value of it. The other lanes of a vector always are:
/// they may take any branch, and stay in a loop for any number of turns.
#[derive(Default)]
struct Unknowns {
    declarations: String,
    count: usize,
    /// Whether products of two variables are free too. They slow the solver even where they do not matter.
    has_products: bool,
}

impl Unknowns {
    fn fresh(&mut self, scalar: Scalar) -> String {
        self.count += 1;
        self.declarations += &format!("(declare-const unknown.{} {})\n", self.count, smt::sort(scalar));
        format!("unknown.{}", self.count)
    }
}

impl smt::Device for Unknowns {
    fn lane(
        &mut self,
        Operation { operands, result, .. }: Operation<'_>,
        _: &mut Bindings,
    ) -> Option<String> {
        operands[0].scalar.is_int().then(|| self.fresh(result))
    }

    fn takes(&self, op: &Op, operands: &[Operand]) -> bool {
        let is_variable = |operand: &Operand| !operand.lanes[0].starts_with('#');
        self.has_products && matches!(op, Op::Binary(Binary::Mul, ..)) && operands.iter().all(is_variable)
    }

    fn other_lanes(&mut self) -> Option<String> {
        Some(self.fresh(Scalar::Bool))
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
        let (mut inputs, ty) =
            (Inputs::new(overload, function, place.lane), function.result_types()[place.result]);
        let vocabulary = vocabulary::define(overload, ty.scalar, &inputs.whole);
        let mut is_not = |formula: &str, has_products| {
            let (mut unknowns, mut bindings) =
                (Unknowns { has_products, ..Unknowns::default() }, Bindings::default());
            let term = smt::lane_on(
                &mut unknowns,
                function,
                place,
                |position, at| inputs.read(position, at),
                &mut bindings,
            )?;
            Ok(format!(
                "{}{vocabulary}\n(define-fun result () {}\n{})\n(assert (not {formula}))\n",
                unknowns.declarations,
                smt::sort(ty.scalar),
                bindings.around(&term),
            ))
        };
        let asked = match &expected[place.result] {
            Expected::Cases { condition, formula, otherwise } => {
                let (within, outside) = (
                    is_not(formula, false)?,
                    is_not(&format!("(or {condition} {})", otherwise.formula(ty)), true)?,
                );
                vec![inputs.part(&within, condition), inputs.query(&outside)]
            }
            whole => {
                let is_wrong = is_not(&whole.formula(ty), false)?;
                inputs.queries(&is_wrong, &parts::of_body(overload))
            }
        };
        queries.extend(asked.into_iter().filter(|query| seen.insert(query.text.clone())));
    }
    Ok(queries)
}
