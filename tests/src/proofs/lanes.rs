//! Proofs that each lane of a vector overload gives what the scalar overload does, whatever the others hold.
//!
//! They matter where a vector's lanes share a branch or a loop, which runs as long as any of them needs it.
//! Numbers have no bits here, and the operations on them no meaning, so float arithmetic and undecided bodies
//! are covered too.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use builtins_core::Scalar;
use builtins_core::expand::Lowering;
use builtins_core::ir::{Function, Op, Table};
use builtins_core::overload::Overload;
use builtins_gen::internal::smt::{self, Bindings, Device, Operand, Operation, Place, Refusal};

use super::batch::{Batch, Plan};
use super::query::Query;
use super::terms::each;
use super::{Report, Verdict, too_long};

/// Proves those of `overloads` whose lanes share a branch or a loop. `progress` is as for [`prove`](super::prove).
pub fn prove_lanes(
    overloads: &[Overload],
    budget: u32,
    progress: impl Fn(usize, &dyn fmt::Display, &Verdict) + Sync,
) -> Report {
    let mut batch = Batch::new();
    let mut plans = Vec::new();
    for overload in overloads.iter().filter(|overload| overload.lanes > 1) {
        let vector = overload.expand(&Lowering::default());
        if vector.all_nodes().any(|node| matches!(node.op, Op::Any(_))) {
            plans.push((overload, plan(&mut batch, overload, &vector)));
        }
    }
    let decided = batch.decide(
        budget,
        |_, _| None,
        |_, _, overload| format!("a lane of `{overload}` has another formula than the scalar"),
        |left, overload, verdict| progress(left, overload, verdict),
    );
    let mut report = Report::new("Lanes", batch.queries.len());
    for (overload, plan) in plans {
        report.add(&overload.builtin.source().family, overload, decided.verdict(plan));
    }
    report
}

fn plan<'a>(batch: &mut Batch<&'a Overload>, overload: &'a Overload, vector: &Function) -> Plan {
    let is_its_scalar = |it: &Overload| {
        let scalars = |it: &Overload| Vec::from_iter(it.params.iter().map(|ty| ty.scalar));
        it.lanes == 1
            && it.array_lanes == overload.array_lanes
            && it.type_args == overload.type_args
            && scalars(it) == scalars(overload)
    };
    let failed = || Verdict::Failed(format!("`{overload}` has no scalar overload to be compared with"));
    let scalar = overload.builtin.overloads().into_iter().find(is_its_scalar).ok_or_else(failed)?;
    let scalar = scalar.expand(&Lowering::default());
    let query = |place| query(overload, vector, &scalar, place).map_err(|_| too_long(overload));
    Place::all(vector).map(query).map(|query| Ok(batch.add(query?, overload))).collect()
}

fn query(overload: &Overload, vector: &Function, scalar: &Function, place: Place) -> Result<Query, Refusal> {
    let (mut device, mut bindings, mut arguments) = (Opaque::default(), Bindings::default(), BTreeSet::new());
    let mut argument = |position: usize, lane: Option<u8>| {
        let name = format!("argument.{position}{}", lane.map_or(String::new(), |lane| format!(".{lane}")));
        arguments.insert(format!("(declare-const {name} {})\n", sort(vector.params()[position].ty.scalar)));
        name
    };
    // The result's own lane has no number, so that all lanes ask the same.
    let is_spread = |position: usize| vector.params()[position].ty != scalar.params()[position].ty;
    let in_vector =
        |position, at| argument(position, Some(at).filter(|&at| !is_spread(position) || at != place.lane));
    let given = smt::lane_on(&mut device, vector, place, in_vector, &mut bindings)?;
    let alone = |position, at| argument(position, Some(at).filter(|_| !is_spread(position)));
    let mut wanted = smt::lane_on(&mut device, scalar, Place { lane: 0, ..place }, alone, &mut bindings)?;

    let [lane, alone] = [vector, scalar].map(|function| function.result_types()[place.result].scalar);
    if overload.builtin.signature().result.parts()[place.result].first().is_bool() && lane != Scalar::Bool {
        // A scalar's true is 1, and a vector's has every bit set.
        let [one, yes, no] =
            [(alone, 1), (lane, lane.mask()), (lane, 0)].map(|(ty, bits)| device.constant(ty, bits));
        wanted = format!("(ite (= {wanted} {one}) {yes} {no})");
    }
    let differs = bindings.around(&format!("(distinct {given} {wanted})"));
    Ok(Query::without_bits(format!(
        "{}{}(assert {differs})\n",
        device.declarations(),
        String::from_iter(arguments)
    )))
}

fn sort(scalar: Scalar) -> String {
    if scalar == Scalar::Bool { "Bool".to_owned() } else { format!("Bits{}", scalar.bits()) }
}

/// Knows logic and selection. Of any other operation it knows only that equal operands give equal results.
#[derive(Default)]
struct Opaque {
    declarations: BTreeSet<String>,
    /// By their sort.
    constants: BTreeMap<String, BTreeSet<String>>,
    tables: Vec<Arc<Table>>,
}

impl Opaque {
    fn declarations(&self) -> String {
        let sorts = [8, 16, 32, 64].map(|bits| format!("(declare-sort Bits{bits} 0)\n")).concat();
        let differ = self
            .constants
            .values()
            .map(|names| format!("(assert (distinct {}))\n", each(names, String::clone)));
        sorts + &String::from_iter(self.declarations.iter().cloned().chain(differ))
    }

    fn table_number(&mut self, table: &Arc<Table>) -> usize {
        self.tables.iter().position(|known| known == table).unwrap_or_else(|| {
            self.tables.push(table.clone());
            self.tables.len() - 1
        })
    }
}

impl Device for Opaque {
    fn lane(
        &mut self,
        Operation { node, result, operands, .. }: Operation<'_>,
        _: &mut Bindings,
    ) -> Option<String> {
        let operation = match &node.op {
            Op::Not(_) => "Not".to_owned(),
            Op::Resize(_) => "Resize".to_owned(),
            Op::Binary(op, ..) => format!("{op:?}"),
            Op::Compare(op, ..) => format!("{op:?}"),
            Op::Load(table, _) => format!("Load{}", self.table_number(table)),
            op => unreachable!("a body has no {op:?} on numbers"),
        };
        let name = format!("{operation}.{}.{}", operands[0].scalar.rust_name(), result.rust_name());
        let sorts = each(&operands, |operand| sort(operand.scalar));
        self.declarations.insert(format!("(declare-fun {name} ({sorts}) {})\n", sort(result)));
        Some(format!("({name} {})", each(&operands, |operand| operand.lanes[0].clone())))
    }

    fn takes(&self, _: &Op, operands: &[Operand]) -> bool {
        operands[0].scalar != Scalar::Bool
    }

    fn constant(&mut self, scalar: Scalar, bits: u64) -> String {
        if scalar == Scalar::Bool {
            return smt::constant(scalar, bits);
        }
        let name = format!("constant.{}.{bits:x}", scalar.bits());
        self.declarations.insert(format!("(declare-const {name} {})\n", sort(scalar)));
        self.constants.entry(sort(scalar)).or_default().insert(name.clone());
        name
    }

    fn other_lanes(&mut self) -> Option<String> {
        let name = format!("others.{}", self.declarations.len());
        self.declarations.insert(format!("(declare-const {name} Bool)\n"));
        Some(name)
    }
}

#[cfg(test)]
mod tests {
    use builtins_core::ir::Binary;
    use builtins_gen::Library;

    use super::*;
    use crate::proofs::{Answer, BUDGET, Solver};

    const SOURCE: &str = "
        #[builtin] pub fn looping(x: u32, y: f32) -> (f32, u32) {
            let (mut rest, mut power) = (x, y);
            for _ in 0..8 {
                (rest, power) = (rest >> 4, power * y);
                if rest == 0 { break; }
            }
            (power, rest)
        }
        #[builtin] pub fn rare(x: u32, y: f32) -> bool { if unlikely(x == 7) { y * y < y } else { false } }";

    #[test]
    #[ignore = "needs z3; run cargo xtask test"]
    fn a_missing_mask_is_caught() {
        let (library, mut solver) =
            (Library::standard().with_source("mine.rs", SOURCE).unwrap(), Solver::start());
        for name in ["looping", "rare"] {
            let overload = crate::overload(&library, name, &["uint4", "float4"]);
            let mut answers = |vector: &Function| {
                let mut batch = Batch::new();
                plan(&mut batch, &overload, vector).unwrap();
                assert_eq!(batch.queries.len(), overload.results().count(), "every lane asks the same");
                Vec::from_iter(batch.queries.iter().map(|(query, _)| query.ask(&mut solver, BUDGET)))
            };
            let right = overload.expand(&Lowering::default());
            assert!(answers(&right).iter().all(|answer| *answer == Answer::Unsatisfiable), "{name}");
            let unmasked = right.with_each_line(&|line| {
                line.rebuilt(|ir, id, op| match op {
                    Op::Select(_, taken, _) if name == "looping" => taken,
                    Op::Binary(Binary::And, _, taken)
                        if name == "rare" && line[id].ty.scalar == Scalar::Bool =>
                    {
                        taken
                    }
                    op => ir.add(line[id].ty, op),
                })
            });
            assert!(answers(&unmasked).contains(&Answer::Satisfiable), "{name}");
        }
    }
}
