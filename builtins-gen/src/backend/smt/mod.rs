//! SMT-LIB: one lane of a function as a term in the theory of bit-vectors.
//!
//! A number of any type is its bits, and a bool is a `Bool`. Lanes that compute the same thing
//! print the same text whatever the width, so a prover has to show each only once.

mod needed;
mod operators;
mod unroll;

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;

use builtins_core::Scalar;
use builtins_core::ir::{Function, Instruction, Node, Op};

use needed::{Needed, needed};
use operators::meaning;
use unroll::Kind;

/// The most operations that a function may have when its loops are unrolled. A longer one gets no term.
pub const MOST_STEPS: u64 = 50_000;

/// The sort of one lane.
pub fn sort(scalar: Scalar) -> String {
    if scalar == Scalar::Bool { "Bool".to_owned() } else { format!("(_ BitVec {})", scalar.bits()) }
}

/// The constant with these bits.
pub fn constant(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        _ => format!("#x{bits:0digits$x}", digits = scalar.bits() as usize / 4),
    }
}

/// What the IR leaves to a device: its instructions, and its arithmetic and comparisons on floats.
pub trait Device {
    /// The result, or `None` if its meaning is unknown.
    fn lane(&mut self, operation: Operation<'_>, bindings: &mut Bindings) -> Option<String>;

    /// Whether each lane of the result may read every lane of the operand at `position`, of `count`.
    fn reads_whole(&self, _: &Instruction, _position: usize, _count: usize) -> bool {
        false
    }

    /// Whether it gets this operation or table load too, although the IR says what that means.
    fn takes(&self, _: &Op, _: &[Operand]) -> bool {
        false
    }

    /// The term for a constant.
    fn constant(&mut self, scalar: Scalar, bits: u64) -> String {
        constant(scalar, bits)
    }

    /// A new, free `Bool` for "some other lane is true". With it [`Op::Any`] reads only the lane that is
    /// printed, and what is proved holds whatever the other lanes do. Without it, every lane is read.
    fn other_lanes(&mut self) -> Option<String> {
        None
    }
}

/// One lane of an operation that is left to a [`Device`].
pub struct Operation<'a> {
    /// What is computed.
    pub node: &'a Node,
    /// Which of its results is wanted.
    pub output: usize,
    /// The type of that result's lane.
    pub result: Scalar,
    /// What it reads.
    pub operands: Vec<Operand>,
}

/// What one lane of an operation reads of one operand.
pub struct Operand {
    /// The type of a lane.
    pub scalar: Scalar,
    /// One term, or one for each lane of a vector that is read whole.
    pub lanes: Vec<String>,
}

/// One lane of one of a function's results.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// The result's position.
    pub result: usize,
    /// The lane.
    pub lane: u8,
}

impl Place {
    /// Each lane of each result.
    pub fn all(function: &Function) -> impl Iterator<Item = Place> + use<> {
        let results = function.result_types().into_iter().enumerate();
        results.flat_map(|(result, ty)| (0..ty.lanes).map(move |lane| Place { result, lane }))
    }
}

/// Why there is no term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The lane depends on something that has no meaning on the [`Device`].
    NoMeaning,
    /// The function is longer than [`MOST_STEPS`].
    TooLong,
}

struct UnknownDevice;

impl Device for UnknownDevice {
    fn lane(&mut self, _: Operation<'_>, _: &mut Bindings) -> Option<String> {
        None
    }
}

/// One lane of one result. `argument` gives the term for a lane of the parameter at a position,
/// and is asked only for the lanes that matter. Terms of its own are bound to `?0`, `?1` and so on.
///
/// # Errors
/// The lane depends on what the IR leaves to a [`Device`], or the function is too long.
pub fn term(
    function: &Function,
    place: Place,
    argument: impl FnMut(usize, u8) -> String,
) -> Result<String, Refusal> {
    let mut bindings = Bindings::default();
    let result = lane_on(&mut UnknownDevice, function, place, argument, &mut bindings)?;
    Ok(bindings.around(&result))
}

/// As [`term`], on a device. The term is valid inside `bindings`.
///
/// # Errors
/// See [`Refusal`].
pub fn lane_on(
    device: &mut dyn Device,
    function: &Function,
    place: Place,
    mut argument: impl FnMut(usize, u8) -> String,
    bindings: &mut Bindings,
) -> Result<String, Refusal> {
    if function.steps(&|_| 1) > MOST_STEPS {
        return Err(Refusal::TooLong);
    }
    let (steps, results) = unroll::unrolled(function);
    let mut terms: HashMap<(usize, u8), String> = HashMap::new();
    for Needed { at, lane, sources, other_lanes } in needed(device, &steps, results[place.result], place.lane)
    {
        let read = |(source, lanes): (usize, Range<u8>)| Operand {
            scalar: steps[source].ty.scalar,
            lanes: lanes.map(|lane| terms[&(source, lane)].clone()).collect(),
        };
        let (operands, result) = (Vec::from_iter(sources.into_iter().map(read)), steps[at].ty.scalar);
        let read =
            Vec::from_iter(operands.iter().flat_map(|it| &it.lanes).chain(&other_lanes).cloned()).join(" ");
        let term = match steps[at].kind {
            Kind::Turn(turn) => device.constant(result, turn.into()),
            Kind::Choice => bindings.name(format!("(ite {read})")),
            Kind::Node(node, output) => match &node.op {
                Op::Param(position) => argument(*position, lane),
                Op::Const(bits) => device.constant(result, *bits),
                Op::Bitcast(_) | Op::Splat(_) | Op::Extract(..) | Op::Construct(_) => read,
                op => {
                    let term = meaning(node, &operands, &read).filter(|_| !device.takes(op, &operands));
                    let term =
                        term.or_else(|| device.lane(Operation { node, output, result, operands }, bindings));
                    bindings.name(term.ok_or(Refusal::NoMeaning)?)
                }
            },
        };
        terms.insert((at, lane), term);
    }
    Ok(terms[&(results[place.result], place.lane)].clone())
}

/// Nested `let`s, one for each distinct term.
#[derive(Default)]
pub struct Bindings {
    text: String,
    numbers: HashMap<String, usize>,
}

impl Bindings {
    /// The name of `term`, which may use earlier names.
    pub fn name(&mut self, term: String) -> String {
        let next = self.numbers.len();
        let number = self.numbers.entry(term).or_insert_with_key(|term| {
            writeln!(self.text, "(let ((?{next} {term}))").expect("a string takes any text");
            next
        });
        format!("?{number}")
    }

    /// `body`, where every name is bound.
    pub fn around(self, body: &str) -> String {
        self.text + body + &")".repeat(self.numbers.len())
    }
}
