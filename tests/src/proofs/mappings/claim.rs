//! What is claimed of an overload on one target, as queries.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use builtins_core::ir::{Function, Instruction, Node, Op};
use builtins_core::library::Builtin;
use builtins_core::overload::Overload;
use builtins_core::syntax::{Means, Substitute};
use builtins_core::{Scalar, Value};
use builtins_gen::internal::smt::{self, Bindings, Place, Refusal};

use super::target::Setting;
use crate::proofs::meaning::{Conformant, Platform};
use crate::proofs::query::{Inputs, Query};
use crate::proofs::terms::value_of;
use crate::proofs::{Solver, Verdict, parts, too_long};

#[derive(Clone)]
pub(super) struct Subject {
    pub(super) overload: Arc<Overload>,
    pub(super) setting: Setting,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Claim {
    /// The result has the body's bits.
    Result,
    /// The value before `any_nan`'s helper has them too, unless both are NaNs.
    BeforeNanFix,
    /// The device's own `/` is correctly rounded.
    Division,
}

impl Subject {
    /// Queries that are unsatisfiable if `claim` holds of `lowered`, each with the type of the lane that it is about.
    pub(super) fn queries(
        &self,
        claim: Claim,
        lowered: &Function,
        body: &Function,
    ) -> Result<Vec<(Query, Scalar)>, Verdict> {
        // A formula is promised only where arithmetic is IEEE 754, and its NaN may be any.
        let is_formula = body.has_float_arithmetic();
        let crosses_lanes = [lowered, body].into_iter().any(crosses_lanes);
        let builtins = [reached(&self.overload.builtin, true), vec![&self.overload.builtin]].concat();
        let takes_any_nan = |instruction: &_, node: &_| takes_any_nan(&builtins, instruction, node);

        let (mut queries, parts) = (Vec::new(), parts::of_mapping(&self.overload, lowered));
        for place in Place::all(body).filter(|place| place.lane == 0 || crosses_lanes) {
            let (lane, scalar) = (place.lane, body.result_types()[place.result].scalar);
            let mut differs = "(distinct given wanted)".to_owned();
            if scalar.is_float() && (is_formula || claim == Claim::BeforeNanFix) {
                differs = format!("(distinct {} {})", value_of("given", scalar), value_of("wanted", scalar));
            }
            let (mut inputs, mut bindings) = (Inputs::new(&self.overload, body, lane), Bindings::default());
            let mut device = Conformant::new(
                self.setting.target.platform,
                self.setting.ieee || is_formula,
                &takes_any_nan,
            );
            let mut on = |platform: Platform, function: &Function| {
                device.platform = platform;
                let term = smt::lane_on(
                    &mut device,
                    function,
                    place,
                    |position, at| inputs.read(position, at),
                    &mut bindings,
                );
                term.map_err(|refusal| {
                    if refusal == Refusal::TooLong {
                        return too_long(&self.overload);
                    }
                    let (name, unknown) =
                        (self.overload.builtin.name(), device.unknown.take().unwrap_or_default());
                    Verdict::Failed(format!(
                        "`{name}` uses {unknown}, which has no meaning in tests/src/proofs/meaning"
                    ))
                })
            };
            let (given, wanted) = (on(self.setting.target.platform, lowered)?, on(Platform::Rust, body)?);
            let values =
                format!("(and (= given {given}) (= wanted {wanted}) (= misbehaves {}))", device.misbehaves());
            let sort = smt::sort(scalar);
            queries.extend(inputs.queries(&format!(
                "{}(declare-const given {sort})\n(declare-const wanted {sort})\n(declare-const misbehaves Bool)\n\
                 (assert {})\n(assert (or misbehaves {differs}))\n",
                device.choices(),
                bindings.around(&values),
            ), &parts).into_iter().map(|query| (query, scalar)));
        }
        Ok(queries)
    }

    /// The counterexample in the solver's model. Of the result, it has one lane.
    pub(super) fn explain(&self, claim: Claim, lane: Scalar, solver: &mut Solver, query: &Query) -> String {
        let call = format!("on {}, {}{:?}", self.setting, self.overload.name, query.arguments(solver));
        if solver.value("misbehaves") != 0 {
            return format!("{call} has undefined behaviour");
        }
        let [given, wanted] =
            ["given", "wanted"].map(|name| Value::from_fn(lane.into(), |_| solver.value(name)));
        let when = if claim == Claim::BeforeNanFix { " before `any_nan` mends it" } else { "" };
        format!("{call} may give {given:?}{when}, not {wanted:?}")
    }
}

/// What `builtin` may call, by name or by an operator: through helpers, and through exported definitions too
/// if `passes_exported`.
pub(super) fn reached(builtin: &Builtin, passes_exported: bool) -> Vec<&Arc<Builtin>> {
    let (mut waiting, mut seen, mut found) = (vec![builtin], HashSet::new(), Vec::new());
    while let Some(caller) = waiting.pop() {
        for callee in caller.callees().chain(caller.language()).filter(|it| seen.insert(Arc::as_ptr(it))) {
            waiting.extend((passes_exported || !callee.is_exported()).then_some(&**callee));
            found.push(callee);
        }
    }
    found
}

/// Whether a mapping of one of `builtins` says that this instruction tells no NaN from another.
fn takes_any_nan(builtins: &[&Arc<Builtin>], instruction: &Instruction, node: &Node) -> bool {
    let says_so = |substitute: &Substitute| match &substitute.means {
        Means::Instruction { set, name, any_nan: true, .. } => {
            *set == instruction.set && name.replace("{type}", &node.ty.to_string()) == instruction.name
        }
        _ => false,
    };
    builtins.iter().flat_map(|builtin| builtin.substitutes()).any(says_so)
}

/// If not, every lane of the result is computed as the first is.
pub(super) fn crosses_lanes(function: &Function) -> bool {
    function.all_nodes().any(|node| matches!(node.op, Op::Extract(..) | Op::Construct(_)))
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.overload, self.setting)
    }
}
