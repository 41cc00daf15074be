//! Whether a result that is not the expected one is still allowed.
//!
//! The function that the back end printed is run on *sets* of values. An instruction with a
//! [deviation](super::deviations) widens the set where its operands are of the listed kind, and every
//! other operation maps it. So a caller inherits exactly the deviations that can reach its result.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::collections::HashSet;
use std::sync::Arc;

use builtins_core::expand::Lowering;
use builtins_core::float::Format;
use builtins_core::ir::{Binary, Function, Id, Instruction, Interpreter, Node, Op, lane_result};
use builtins_core::library::Builtin;
use builtins_core::overload::Overload;
use builtins_core::syntax::Passing;
use builtins_core::{Scalar, Type, Value};

use super::deviations::{Call, Deviation, Possible, decode, is_denormal};
use super::{Generated, Mismatch, Tally, Trial};
use crate::Library;

/// The ways in which a device's float arithmetic may fall short of IEEE 754. By default there are none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arithmetic {
    /// The types whose denormal operands and results may count as zero.
    pub flushes: &'static [Scalar],
    /// The types whose quotients may be 2.5 ULP off.
    pub inexact_division: &'static [Scalar],
    /// Whether the compiler was promised that no argument or result is a NaN or infinite.
    pub finite_only: bool,
    /// Whether an addition, multiplication or division may be simplified as if there were no NaN, no
    /// infinity and one zero, as Vulkan allows without `SignedZeroInfNanPreserve`.
    pub ignores_special_values: bool,
}

impl Arithmetic {
    /// Every float type that devices have.
    pub const EVERY_TYPE: &[Scalar] = &[Scalar::F16, Scalar::F32, Scalar::F64];
}

/// What a batch may give on one device.
#[derive(Clone, Copy)]
pub struct Tolerance<'a> {
    /// The definitions, which say what each instruction stands for.
    pub library: &'a Library,
    /// The batch.
    pub generated: &'a Generated<'a>,
    /// How its instructions may differ.
    pub deviations: &'a [&'a Deviation],
    /// How the device's arithmetic may.
    pub arithmetic: Arithmetic,
}

impl Tolerance<'_> {
    /// Compares what a device wrote for a trial of one of the batch's overloads.
    pub fn judge(&self, trial: &Trial, output: &[u8]) -> Tally {
        self.judge_as(|overload| self.generated.function(overload), trial, output)
    }

    /// As [`Tolerance::judge`], where what ran was printed from `function` instead.
    pub fn judge_as(&self, function: impl Fn(&Overload) -> Function, trial: &Trial, output: &[u8]) -> Tally {
        let model = LazyCell::new(|| Model::new(self, &trial.overload, function(&trial.overload)));
        trial.compare(output, |mismatch| model.allows(mismatch))
    }
}

/// One overload as the device may compute it.
struct Model<'a> {
    function: Function,
    /// For each node that is a call.
    callees: Vec<Option<Callee<'a>>>,
    arithmetic: Arithmetic,
}

/// An instruction: what it is declared to compute, for one lane, and how it may differ.
struct Callee<'a> {
    definition: Function,
    deviations: Vec<&'a Deviation>,
}

/// Beyond this many combinations of operands, a result counts as unconstrained.
const MOST_COMBINATIONS: usize = 1 << 12;

/// What is tried for the fraction of a NaN whose bits are the device's choice.
const PAYLOADS: [u64; 4] = [u64::MAX, 1 << 63, 0xaaaa_aaaa_aaaa_aaaa, 0x5555_5555_5555_5555];

impl<'a> Model<'a> {
    fn new(tolerance: &Tolerance<'a>, overload: &Overload, function: Function) -> Self {
        let Tolerance { library, generated, deviations, arithmetic } = *tolerance;
        let declaring = with_helpers(library, &overload.builtin);
        let callee = |node: &Node| {
            let Op::Call(instruction, operands) = &node.op else { return Some(None) };
            let operands = Vec::from_iter(operands.iter().map(|&id| function[id].ty));
            let (name, definition) = definition(&declaring, instruction, &operands, node.ty)?;
            let deviations = deviations.iter().copied().filter(|it| it.covers(generated.target, &name));
            Some(Some(Callee { definition, deviations: deviations.collect() }))
        };
        let (callees, function) = match function.nodes.iter().map(callee).collect() {
            Some(callees) => (callees, function),
            // An instruction that cannot be traced to its definition is held to the exact result.
            None => {
                let exact = overload.expand(&Lowering::default());
                (exact.nodes.iter().map(|_| None).collect(), exact)
            }
        };
        Model { function, callees, arithmetic }
    }

    /// Whether each lane that differs is among the possible results.
    fn allows(&self, Mismatch { args, expected, actual }: &Mismatch) -> bool {
        let mut lanes = expected.lanes().iter().zip(actual).enumerate();
        lanes.all(|(lane, (&expected, &actual))| {
            expected == actual || self.allows_lane(args, lane, [expected, actual])
        })
    }

    /// Asking for the expected bits too keeps a wrong definition from excusing itself.
    fn allows_lane(&self, args: &[Value], lane: usize, expected_and_actual: [u64; 2]) -> bool {
        let scalar = self.function[self.function.result].ty.scalar;
        let is_nan = |bits: u64| decode(scalar, bits).is_nan();
        let run = |payload| {
            let mut run = Run { model: self, args, payload, any_nan: false };
            (run.result(lane), run.any_nan)
        };
        let (set, any_nan) = match run(PAYLOADS[0]) {
            (Possible::Anything, _) => return true,
            (Possible::Between(low, high), _) => {
                return expected_and_actual.iter().all(|&bits| (low..=high).contains(&decode(scalar, bits)));
            }
            (Possible::OneOf(set), any_nan) => (set, any_nan),
        };
        let contains =
            |&bits: &u64| set.contains(&bits) || any_nan && is_nan(bits) && set.iter().any(|&it| is_nan(it));
        // A number that changes with the payload of such a NaN is the device's choice as well.
        let numbers = |set: &[u64]| BTreeSet::from_iter(set.iter().copied().filter(|&bits| !is_nan(bits)));
        let changes = |&payload: &u64| !matches!(run(payload).0, Possible::OneOf(other) if numbers(&other) == numbers(&set));
        expected_and_actual.iter().all(contains) || any_nan && PAYLOADS[1..].iter().any(changes)
    }
}

/// The library's builtins, then all that `caller` reaches, since a private helper may have mappings too.
fn with_helpers<'a>(library: &'a Library, caller: &'a Arc<Builtin>) -> Vec<&'a Arc<Builtin>> {
    let mut builtins = Vec::from_iter(library.definitions.builtins());
    let (mut pending, mut seen) = (vec![caller], HashSet::new());
    while let Some(builtin) = pending.pop() {
        builtins.push(builtin);
        pending.extend(builtin.callees().filter(|&callee| seen.insert(Arc::as_ptr(callee))));
    }
    builtins
}

/// The name under which a definition declares `instruction`, and that definition for one lane.
fn definition(
    builtins: &[&Arc<Builtin>],
    instruction: &Instruction,
    operands: &[Type],
    result: Type,
) -> Option<(String, Function)> {
    let result_name = result.to_string();
    let mappings = builtins.iter().flat_map(|it| it.mappings().iter().map(move |m| (it, m)));
    let (name, mut overload) = mappings
        .filter(|(_, mapping)| mapping.native && mapping.set == instruction.set)
        .filter(|(_, mapping)| mapping.name.replace("{type}", &result_name) == instruction.name)
        .find_map(|(builtin, mapping)| {
            let overload = builtin.overload_for(&builtin.device_name(result), operands)?;
            mapping.covers(&overload.type_args).then(|| (mapping.name.clone(), overload))
        })?;
    for (ty, param) in overload.params.iter_mut().zip(&overload.builtin.signature().params) {
        if param.passing != Passing::Whole {
            ty.lanes = 1;
        }
    }
    (overload.lanes, overload.result.lanes) = (1, 1);
    Some((name, overload.expand(&Lowering::default())))
}

/// The evaluation of one lane of one case.
struct Run<'a> {
    model: &'a Model<'a>,
    args: &'a [Value],
    /// One of [`PAYLOADS`], of which a type takes the top bits.
    payload: u64,
    /// Whether an operation has made a NaN whose bits are its own choice.
    any_nan: bool,
}

/// A node and one of its lanes.
type Source = (Id, usize);

impl Run<'_> {
    fn result(&mut self, lane: usize) -> Possible {
        let function = &self.model.function;
        let place = |(id, lane): Source| id.index() * 16 + lane;
        let mut values: Vec<Option<Possible>> = vec![None; function.nodes.len() * 16];
        let mut pending = vec![(function.result, lane)];
        while let Some(&(id, lane)) = pending.last() {
            let sources = self.sources(id, lane);
            match sources.iter().find(|&&source| values[place(source)].is_none()) {
                Some(&source) => pending.push(source),
                None => {
                    let operands = Vec::from_iter(sources.iter().flat_map(|&source| &values[place(source)]));
                    values[place((id, lane))] = Some(self.node(id, lane, &sources, &operands));
                    pending.pop();
                }
            }
        }
        let result = values[place((function.result, lane))].take().expect("it was pending");
        self.if_finite(function[function.result].ty.scalar, result)
    }

    /// What one lane of a node reads.
    fn sources(&self, id: Id, lane: usize) -> Vec<Source> {
        let Model { function, callees, .. } = self.model;
        match (&function[id].op, &callees[id.index()]) {
            (Op::Splat(scalar), _) => vec![(*scalar, 0)],
            (Op::Extract(vector, from), _) => vec![(*vector, usize::from(*from))],
            (Op::Construct(lanes), _) => vec![(lanes[lane], 0)],
            (Op::Call(_, operands), Some(callee)) => {
                let read = |(&operand, param): (&Id, &Node)| {
                    let first = if param.ty == function[operand].ty { 0 } else { lane };
                    (first..first + usize::from(param.ty.lanes)).map(move |lane| (operand, lane))
                };
                operands.iter().zip(callee.definition.params()).flat_map(read).collect()
            }
            (op, _) => op.operands().into_iter().map(|operand| (operand, lane)).collect(),
        }
    }

    fn node(&mut self, id: Id, lane: usize, sources: &[Source], operands: &[&Possible]) -> Possible {
        let Model { function, callees, arithmetic } = self.model;
        let Node { ty, op, .. } = &function[id];
        let types = Vec::from_iter(sources.iter().map(|&(id, _)| function[id].ty.scalar));
        let is_arithmetic = match op {
            Op::Param(index) => return self.if_finite(ty.scalar, self.args[*index].lanes()[lane].into()),
            Op::Splat(_) | Op::Extract(..) | Op::Construct(_) => return operands[0].clone(),
            // An arm that is not taken does not matter.
            Op::Select(..) => {
                return operands[0].then(ty.scalar, |condition| operands[2 - condition as usize].clone());
            }
            Op::Binary(..) | Op::Compare(..) => types[0].is_float(),
            Op::Call(..) => true,
            Op::Const(_) | Op::Not(_) | Op::Bitcast(_) | Op::Resize(_) => false,
        };
        let flushed = |scalar: Scalar, bits: u64, is_tiny: fn(Scalar, u64) -> bool| {
            let flushes = is_arithmetic && arithmetic.flushes.contains(&scalar) && is_tiny(scalar, bits);
            if flushes { vec![bits, 0, scalar.sign_bit()] } else { vec![bits] }
        };
        let mut combinations = vec![Vec::new()];
        for (operand, &scalar) in operands.iter().zip(&types) {
            let Possible::OneOf(set) = operand else { return Possible::Anything };
            let set = set.iter().flat_map(|&bits| flushed(scalar, bits, is_denormal));
            combinations =
                set.flat_map(|bits| combinations.iter().map(move |c| [c, &[bits][..]].concat())).collect();
            if combinations.len() > MOST_COMBINATIONS {
                return Possible::Anything;
            }
        }
        let mut possible = Possible::OneOf(Vec::new());
        for operands in &combinations {
            let results = match &callees[id.index()] {
                Some(callee) => self.call(callee, &types, operands, *ty),
                None => self.primitive(&function[id], sources, operands),
            };
            possible = possible.or(results, ty.scalar);
        }
        match possible {
            Possible::OneOf(set) => Possible::OneOf(
                set.into_iter().flat_map(|bits| flushed(ty.scalar, bits, may_have_been_denormal)).collect(),
            ),
            wider => wider,
        }
    }

    fn primitive(&mut self, Node { ty, op, .. }: &Node, sources: &[Source], operands: &[u64]) -> Possible {
        let operand = |wanted: Id| {
            let position = sources.iter().position(|&(id, _)| id == wanted).expect("it is a source");
            (self.model.function[wanted].ty.scalar, operands[position])
        };
        // Operands are combined freely here, so they may hold what the IR's guards rule out.
        let is_ruled_out = match op {
            Op::Binary(Binary::Div, ..) => ty.scalar.is_int() && operands[1] == 0,
            Op::Binary(Binary::Shl | Binary::Shr, ..) => operands[1] >= ty.scalar.bits().into(),
            _ => false,
        };
        if is_ruled_out {
            return Possible::OneOf(Vec::new());
        }
        let bits = lane_result(*ty, op, operand).expect("a lane-wise primitive");
        let is_relaxed = self.model.arithmetic.ignores_special_values && ty.scalar.is_float();
        let is_finite = |&bits: &u64| decode(ty.scalar, bits).is_finite();
        match op {
            Op::Binary(..) if is_relaxed && !operands.iter().chain([&bits]).all(is_finite) => {
                Possible::Anything
            }
            Op::Binary(..) if is_relaxed && decode(ty.scalar, bits) == 0.0 => {
                Possible::OneOf(vec![0, ty.scalar.sign_bit()])
            }
            Op::Binary(..) if ty.scalar.is_float() && decode(ty.scalar, bits).is_nan() => {
                self.some_nan(ty.scalar)
            }
            Op::Binary(Binary::Div, ..) if self.model.arithmetic.inexact_division.contains(&ty.scalar) => {
                Possible::within_ulps(ty.scalar, bits, 3)
            }
            _ => bits.into(),
        }
    }

    fn call(&mut self, callee: &Callee<'_>, types: &[Scalar], operands: &[u64], ty: Type) -> Possible {
        let result = ty.scalar;
        let mut lanes = operands.iter();
        let argument = |param: &Node| Value::from_fn(param.ty, |_| *lanes.next().expect("a source per lane"));
        let args = Vec::from_iter(callee.definition.params().iter().map(argument));
        let exact = Interpreter::new(&callee.definition).run(&args).lanes()[0];
        let call = Call { types, operands, result, lanes: ty.lanes, exact };
        let mut possible = Possible::from(exact);
        for deviation in callee.deviations.iter().filter(|deviation| (deviation.input.holds)(&call)) {
            possible = possible.or((deviation.result.gives)(&call), result);
            if deviation.result.any_nan {
                possible = possible.or(self.some_nan(result), result);
            }
        }
        possible
    }

    fn some_nan(&mut self, scalar: Scalar) -> Possible {
        self.any_nan = true;
        let Some(format) = Format::of(scalar) else { return Possible::OneOf(Vec::new()) };
        let nan = format.infinity() | self.payload >> (64 - format.mantissa_bits);
        Possible::OneOf(vec![nan, nan | scalar.sign_bit()])
    }

    fn if_finite(&self, scalar: Scalar, possible: Possible) -> Possible {
        let is_void = |bits| self.model.arithmetic.finite_only && !decode(scalar, bits).is_finite();
        let Possible::OneOf(set) = &possible else { return possible };
        if set.iter().copied().any(is_void) { Possible::Anything } else { possible }
    }
}

/// A result is flushed before it is rounded, which may have made it the least normal number.
fn may_have_been_denormal(scalar: Scalar, bits: u64) -> bool {
    is_denormal(scalar, bits) || is_denormal(scalar, bits.wrapping_sub(1))
}
