//! Proofs that each lane of a vector overload gives what the scalar overload does, whatever the others hold.
//!
//! They matter where a vector's lanes share a branch or a loop, which runs as long as any of them needs it.
//! No specification is involved, so they cover float arithmetic and undecided bodies too.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use builtins_core::Scalar;
use builtins_core::expand::Lowering;
use builtins_core::ir::{Binary, Function, Op};
use builtins_core::overload::Overload;
use builtins_gen::internal::smt::{self, Bindings, Operation, Place, Refusal};

use super::batch::{Batch, Plan};
use super::query::{Inputs, OtherLanes, Query};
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
        |solver, query, overload| {
            format!("a lane of {}{:?} is not the scalar's", overload.name, query.arguments(solver))
        },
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
    let (mut inputs, mut bindings) = (Inputs::new(overload, vector, place.lane), Bindings::default());
    let mut device = Opaque::default();
    let given =
        smt::lane_on(&mut device, vector, place, |position, at| inputs.read(position, at), &mut bindings)?;
    device.uses.clear();
    let own_lane = |position: usize, at| {
        let is_spread = vector.params()[position].ty != scalar.params()[position].ty;
        inputs.read(position, if is_spread { place.lane } else { at })
    };
    let mut wanted = smt::lane_on(&mut device, scalar, Place { lane: 0, ..place }, own_lane, &mut bindings)?;
    let [lane, alone] = [vector, scalar].map(|function| function.result_types()[place.result].scalar);
    if overload.builtin.signature().result.parts()[place.result].first().is_bool() && lane != Scalar::Bool {
        // A scalar's true is 1, and a vector's has every bit set.
        let [one, yes, no] =
            [(alone, 1), (lane, lane.mask()), (lane, 0)].map(|(ty, bits)| smt::constant(ty, bits));
        wanted = format!("(ite (= {wanted} {one}) {yes} {no})");
    }
    let (functions, differs) =
        (String::from_iter(device.functions), bindings.around(&format!("(distinct {given} {wanted})")));
    Ok(inputs.query(&format!("{functions}{}(assert {differs})\n", device.others.declarations())))
}

/// Knows of a product, a quotient or an operation on floats only that equal operands give equal results.
#[derive(Default)]
struct Opaque {
    functions: BTreeSet<String>,
    /// How often the function has used each operation so far. Each use is a function of its own, which the
    /// solver compares with its one counterpart rather than with every other use.
    uses: HashMap<String, usize>,
    others: OtherLanes,
}

impl smt::Device for Opaque {
    fn lane(
        &mut self,
        Operation { node, result, operands, .. }: Operation<'_>,
        _: &mut Bindings,
    ) -> Option<String> {
        let [a, b] = [0, 1].map(|at| &operands[at].lanes[0]);
        let (name, args) = match node.op {
            // The IR may have their operands in either order.
            Op::Binary(op @ (Binary::Add | Binary::Mul), ..) => {
                (format!("{op:?}"), format!("(ite (bvult {a} {b}) {a} {b}) (ite (bvult {a} {b}) {b} {a})"))
            }
            Op::Binary(op, ..) => (format!("{op:?}"), format!("{a} {b}")),
            Op::Compare(op, ..) => (format!("{op:?}"), format!("{a} {b}")),
            _ => unreachable!("a body has no instructions"),
        };
        let name = format!("{name}.{}", operands[0].scalar.rust_name());
        let uses = self.uses.entry(name.clone()).or_default();
        *uses += 1;
        let sorts = each(0..2, |_| smt::sort(operands[0].scalar));
        self.functions.insert(format!("(declare-fun {name}.{uses} ({sorts}) {})\n", smt::sort(result)));
        Some(format!("({name}.{uses} {args})"))
    }

    fn multiplies(&self) -> bool {
        true
    }

    fn other_lanes(&mut self) -> Option<String> {
        self.others.other_lanes()
    }
}

#[cfg(test)]
mod tests {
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
                Vec::from_iter(batch.queries.iter().map(|(query, _)| solver.check(&query.text, BUDGET)))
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
