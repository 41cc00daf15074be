//! Which queries decide each overload on each target.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use builtins_core::expand::{Lowering, Part};
use builtins_core::ir::{Binary, Builder, Function, Id, Instruction, Node, Op};
use builtins_core::library::Builtin;
use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type};

use super::claim::{Claim, Subject, crosses_lanes, reached};
use super::target::Setting;
use crate::proofs::batch::{Batch, Plan};
use crate::proofs::meaning::Platform;
use crate::proofs::{Verdict, parts};

/// What is claimed, and of a lane of which type.
type Asker = (Subject, Claim, Scalar);
type Plans = Vec<(Subject, Plan)>;

/// A plan for each overload in each setting that lowers it to something other than its body.
pub(super) fn all(batch: &mut Batch<Asker>, overloads: &[Overload]) -> Plans {
    let mut planner = Planner { batch, callees: HashMap::new() };
    let cases = overloads.chunk_by(|a, b| Arc::ptr_eq(&a.builtin, &b.builtin) && a.type_args == b.type_args);
    cases.flat_map(|case| planner.case(case)).collect()
}

struct Planner<'a> {
    batch: &'a mut Batch<Asker>,
    /// For all overloads of a definition at one choice of types.
    callees: HashMap<(*const Builtin, Vec<Scalar>), Plans>,
}

impl Planner<'_> {
    fn case(&mut self, overloads: &[Overload]) -> Plans {
        // Most widths and several targets ask the same, and writing a query takes longer than noticing that.
        let (mut known, mut plans) = (Vec::<(Lowered, Plan)>::new(), Vec::new());
        for overload in overloads.iter().cloned().map(Arc::new) {
            let body =
                |char_bool_vectors| Rc::new(overload.expand(&Lowering { char_bool_vectors, machine: None }));
            let bodies = [false, true].map(body);
            // The hostile interpreter tries the mappings within a reproducible builtin.
            let is_a_formula_alone = bodies[0].has_float_arithmetic()
                && (overload.builtin.signature().is_reproducible || !has_own_mapping(&overload.builtin));
            for setting in Setting::all().filter(|setting| setting.exports(&overload)) {
                let subject = Subject { overload: overload.clone(), setting };
                if is_a_formula_alone {
                    plans.push((subject, Err(Verdict::FloatArithmetic)));
                    continue;
                }
                let plan = match Lowered::new(subject.clone(), &bodies) {
                    Ok(lowered)
                        if is_same(&lowered.function, &lowered.body) && !lowered.trusts_division() =>
                    {
                        continue;
                    }
                    Ok(lowered) => match known.iter().find(|(other, _)| lowered.asks_as(other)) {
                        Some((_, plan)) => plan.clone(),
                        None => {
                            let plan = self.plan(&lowered);
                            known.push((lowered, plan.clone()));
                            plan
                        }
                    },
                    Err(error) => Err(Verdict::Failed(format!("{subject}: {error}"))),
                };
                plans.push((subject, plan));
            }
        }
        plans
    }

    /// Where an overload is too slow whole, its exported callees keep their bodies, and their own queries join
    /// its plan.
    fn plan(&mut self, lowered: &Lowered) -> Plan {
        let Lowered { subject, body, char_bool_vectors, .. } = lowered;
        let Subject { overload, setting } = subject;
        let has_taken =
            |instruction: &_, operands: &[_], result| lowered.has_taken(instruction, operands, result);
        let lowering =
            Lowering { machine: setting.machine(&has_taken), char_bool_vectors: *char_bool_vectors };
        if !is_same_in_any_order(&overload.expand(&lowering), &lowered.function) {
            let how = "has other instruction sets than tests/src/proofs/mappings/target.rs lists";
            return Err(Verdict::Failed(format!("{} {how}", setting.target.name)));
        }

        let left_out = RefCell::new(BTreeSet::new());
        let hear = |name: &str, types: &[Scalar]| {
            left_out.borrow_mut().insert((name.to_owned(), types.to_vec()));
            true
        };
        let leaves_out = lowered.is_slow_whole().then_some(&hear as _);
        let [result, early] = [false, true]
            .map(|with_any_nan| overload.expand_part(&lowering, Part { with_any_nan, leaves_out }));

        let mut positions = Vec::new();
        let first =
            if is_same(&result, body) && lowered.trusts_division() { Claim::Division } else { Claim::Result };
        for (claim, function, proved) in [(first, &result, &**body), (Claim::BeforeNanFix, &early, &result)] {
            if !is_same(function, proved) || claim == Claim::Division {
                let queries = subject.queries(claim, function, body)?;
                positions.extend(
                    queries
                        .into_iter()
                        .map(|(query, lane)| self.batch.add(query, (subject.clone(), claim, lane))),
                );
            }
        }
        for (name, types) in left_out.into_inner() {
            let callees = exported_callees(&overload.builtin, &name);
            assert!(
                !callees.is_empty(),
                "`{name}`, which is left out of `{overload}`, has a proof of its own"
            );
            for callee in callees {
                positions.extend(self.of_callee(callee, &types, *setting)?);
            }
        }
        positions.sort_unstable();
        positions.dedup();
        Ok(positions)
    }

    fn of_callee(&mut self, callee: &Arc<Builtin>, types: &[Scalar], setting: Setting) -> Plan {
        let key = (Arc::as_ptr(callee), types.to_vec());
        if !self.callees.contains_key(&key) {
            let mut overloads = callee.overloads();
            overloads.retain(|overload| overload.type_args == types);
            let plans = self.case(&overloads);
            self.callees.insert(key.clone(), plans);
        }
        let plans = self.callees[&key].iter().filter(|(subject, _)| subject.setting.is(setting));
        Ok(plans.map(|(_, plan)| plan.clone()).collect::<Result<Vec<_>, _>>()?.concat())
    }
}

struct Lowered {
    subject: Subject,
    function: Function,
    body: Rc<Function>,
    char_bool_vectors: bool,
}

impl Lowered {
    /// `bodies` are with real bools, and with vectors of them passed as `char`.
    fn new(subject: Subject, bodies: &[Rc<Function>; 2]) -> Result<Lowered, builtins_gen::Error> {
        let function = subject.setting.lower(&subject.overload)?;
        let passed = function.params().iter().map(|node| node.ty).chain(function.result_types());
        let char_bool_vectors = !passed.eq(subject.overload.types());
        Ok(Lowered {
            subject,
            function,
            body: bodies[usize::from(char_bool_vectors)].clone(),
            char_bool_vectors,
        })
    }

    /// Whether two overloads of one case have the same queries.
    fn asks_as(&self, other: &Lowered) -> bool {
        let rules = |it: &Lowered| (it.subject.setting.target.platform, it.subject.setting.ieee);
        let at_any_width = |a: Type, b: Type| a.scalar == b.scalar && a.is_vector() == b.is_vector();
        let pairs = [(&self.function, &other.function), (&*self.body, &*other.body)];
        rules(self) == rules(other)
            && pairs.iter().all(|(a, b)| is_same(a, b) || is_alike(a, b, &at_any_width) && !crosses_lanes(a))
    }

    /// The body of `divide` is the operator, so on a device that may round it badly, keeping the body is a claim too.
    fn trusts_division(&self) -> bool {
        let Subject { overload, setting } = &self.subject;
        overload.builtin.name() == "divide"
            && matches!(setting.target.platform, Platform::OpenCl | Platform::Vulkan)
    }

    fn is_slow_whole(&self) -> bool {
        let overload = &self.subject.overload;
        let has = |is_it: fn(&Node) -> bool| self.body.all_nodes().any(is_it);
        // The body of `divide`, left in a caller, would be taken for the device's division.
        if overload.builtin.name() != "divide"
            && has(|node| node.ty.scalar.is_float() && matches!(node.op, Op::Binary(Binary::Div, ..)))
        {
            return false;
        }
        // With bodies in place of its instructions, a loop on floats is too long to unroll.
        let mut lines = self
            .function
            .all_nodes()
            .filter(|node| matches!(node.op, Op::Repeat(_)))
            .filter_map(|node| node.op.line());
        if lines.any(Function::has_float_arithmetic) {
            return false;
        }
        let converts_to_integer = overload.type_args.len() > 1 && overload.result.scalar.is_int();
        overload.types().any(|ty| ty.scalar.bits() == 64)
            || converts_to_integer
            || has(|node| matches!(node.op, Op::Repeat(_)))
            || self.body.has_float_arithmetic()
            || !parts::of_mapping(overload, &self.function).is_empty()
    }

    /// The back end's choice, read from its output so that a part can be expanded in the same way.
    fn has_taken(&self, instruction: &Instruction, operands: &[Type], result: Type) -> bool {
        let is_in = |line: &Function| {
            line.nodes.iter().any(|node| match &node.op {
                Op::Call(taken, args)
                    if taken == instruction && (node.ty == result || !taken.results.is_empty()) =>
                {
                    args.iter().map(|&id| &line[id].ty).eq(operands)
                }
                _ => false,
            })
        };
        self.function.lines().into_iter().any(is_in)
    }
}

/// Those of this name that `builtin` or its helpers call. A user's may share its name with a standard one.
fn exported_callees<'a>(builtin: &'a Builtin, name: &str) -> Vec<&'a Arc<Builtin>> {
    let mut callees = reached(builtin, false);
    callees.retain(|callee| callee.is_exported() && callee.name() == name);
    callees
}

/// Whether it has an exact mapping that the proof of no other exported definition covers.
fn has_own_mapping(builtin: &Builtin) -> bool {
    let helpers = reached(builtin, false).into_iter().filter(|callee| !callee.is_exported());
    helpers
        .map(Arc::as_ref)
        .chain([builtin])
        .flat_map(Builtin::substitutes)
        .any(|substitute| substitute.exact)
}

fn is_same(a: &Function, b: &Function) -> bool {
    is_alike(a, b, &|a, b| a == b)
}

fn is_alike(a: &Function, b: &Function, types_match: &dyn Fn(Type, Type) -> bool) -> bool {
    let matches = |(a, b): (&Node, &Node)| {
        let is_same_op = match (&a.op, &b.op) {
            (Op::Branch(a), Op::Branch(b)) => a.args.len() == b.args.len(),
            (Op::Repeat(a), Op::Repeat(b)) => a.turns == b.turns,
            (Op::Invoke(..), Op::Invoke(..)) => true,
            (a, b) => a == b,
        };
        let has_same_line =
            |(one, other)| a.op.operands() == b.op.operands() && is_alike(one, other, types_match);
        types_match(a.ty, b.ty) && is_same_op && a.op.line().zip(b.op.line()).is_none_or(has_same_line)
    };
    a.results == b.results && a.nodes.len() == b.nodes.len() && a.nodes.iter().zip(&b.nodes).all(matches)
}

/// Code that was dropped as unused may have made a shared node earlier in one than in the other.
fn is_same_in_any_order(a: &Function, b: &Function) -> bool {
    let mut shared = Builder::default();
    let mut results = |function: &Function| {
        let mut ids: Vec<Id> = Vec::new();
        for node in &function.nodes {
            ids.push(shared.add(node.ty, node.op.map(|id| ids[id.index()])));
        }
        Vec::from_iter(function.results.iter().map(|id| ids[id.index()]))
    };
    results(a) == results(b)
}
