//! SMT-LIB: one lane of a function as a term in the theory of bit-vectors.
//!
//! A number of any type is its bits, and a bool is a `Bool`. Lanes that compute the same thing
//! print the same text whatever the width, so a prover has to show each only once.

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;

use builtins_core::Scalar;
use builtins_core::ir::{Binary, Comparison, Function, Id, Instruction, Node, Op};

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
    /// Whether each lane of the result may read every lane of the operand at `position`, of `count`.
    fn reads_whole(&self, instruction: &Instruction, position: usize, count: usize) -> bool;

    /// One lane of `node`, or `None` if its meaning is unknown.
    fn lane(&mut self, node: &Node, operands: Vec<Operand>, bindings: &mut Bindings) -> Option<String>;
}

/// What one lane of an operation reads of one operand.
pub struct Operand {
    /// The type of a lane.
    pub scalar: Scalar,
    /// One term, or one for each lane of a vector that is read whole.
    pub lanes: Vec<String>,
}

struct UnknownDevice;

impl Device for UnknownDevice {
    fn reads_whole(&self, _: &Instruction, _: usize, _: usize) -> bool {
        false
    }

    fn lane(&mut self, _: &Node, _: Vec<Operand>, _: &mut Bindings) -> Option<String> {
        None
    }
}

/// One lane of the result. `argument` gives the term for a lane of the parameter at a position,
/// and is asked only for the lanes that matter. Terms of its own are bound to `?0`, `?1` and so on.
///
/// `None` if the lane depends on what the IR leaves to a [`Device`].
pub fn term(function: &Function, lane: u8, argument: impl FnMut(usize, u8) -> String) -> Option<String> {
    let mut bindings = Bindings::default();
    let result = lane_on(&mut UnknownDevice, function, lane, argument, &mut bindings)?;
    Some(bindings.around(&result))
}

/// As [`term`], on a device. The term is valid inside `bindings`.
pub fn lane_on(
    device: &mut dyn Device,
    function: &Function,
    lane: u8,
    mut argument: impl FnMut(usize, u8) -> String,
    bindings: &mut Bindings,
) -> Option<String> {
    let needed = needed_lanes(device, function, lane);
    let mut terms: HashMap<(Id, u8), String> = HashMap::new();
    for (id, node) in function.iter() {
        for lane in (0..node.ty.lanes).filter(|lane| needed[id.index()] >> lane & 1 == 1) {
            let read = |(source, lanes): (Id, Range<u8>)| Operand {
                scalar: function[source].ty.scalar,
                lanes: lanes.map(|lane| terms[&(source, lane)].clone()).collect(),
            };
            let operands = Vec::from_iter(sources(device, function, node, lane).into_iter().map(read));
            let term = match (&node.op, operator(function, id)) {
                (Op::Param(position), _) => argument(*position, lane),
                (Op::Const(bits), _) => constant(node.ty.scalar, *bits),
                (Op::Bitcast(_) | Op::Splat(_) | Op::Extract(..) | Op::Construct(_), _) => {
                    operands[0].lanes[0].clone()
                }
                (_, Some(operator)) => {
                    let operands = Vec::from_iter(operands.iter().map(|operand| operand.lanes[0].as_str()));
                    bindings.name(format!("({operator} {})", operands.join(" ")))
                }
                (_, None) => {
                    let term = device.lane(node, operands, bindings)?;
                    bindings.name(term)
                }
            };
            terms.insert((id, lane), term);
        }
    }
    terms.remove(&(function.result(), lane))
}

/// The nodes that one lane of an operation reads, and which of their lanes.
fn sources(device: &dyn Device, function: &Function, node: &Node, lane: u8) -> Vec<(Id, Range<u8>)> {
    let one = |id: Id, lane: u8| (id, lane..lane + 1);
    match &node.op {
        Op::Splat(scalar) => vec![one(*scalar, 0)],
        Op::Extract(vector, from) => vec![one(*vector, *from)],
        Op::Construct(lanes) => vec![one(lanes[usize::from(lane)], 0)],
        Op::Call(instruction, operands) => {
            let source = |(position, &id): (usize, &Id)| {
                let lanes = function[id].ty.lanes;
                let is_whole =
                    lanes != node.ty.lanes || device.reads_whole(instruction, position, operands.len());
                if is_whole { (id, 0..lanes) } else { one(id, lane) }
            };
            operands.iter().enumerate().map(source).collect()
        }
        op => op.operands().into_iter().map(|id| one(id, lane)).collect(),
    }
}

/// For each node, a bit for each of its lanes that reaches this lane of the result.
fn needed_lanes(device: &dyn Device, function: &Function, lane: u8) -> Vec<u16> {
    let mut needed = vec![0; function.nodes.len()];
    needed[function.result().index()] = 1 << lane;
    for (index, node) in function.nodes.iter().enumerate().rev() {
        let lanes = needed[index];
        for lane in (0..node.ty.lanes).filter(|lane| lanes >> lane & 1 == 1) {
            for (id, read) in sources(device, function, node, lane) {
                read.for_each(|lane| needed[id.index()] |= 1 << lane);
            }
        }
    }
    needed
}

fn operator(function: &Function, id: Id) -> Option<String> {
    let scalar = function[id].ty.scalar;
    let name = match function[id].op {
        Op::Not(_) if scalar == Scalar::Bool => "not",
        Op::Not(_) => "bvnot",
        Op::Select(..) => "ite",
        Op::Binary(op, ..) if !scalar.is_float() => binary(op, scalar),
        Op::Compare(op, a, _) if function[a].ty.scalar.is_int() => comparison(op, function[a].ty.scalar),
        Op::Resize(a) => return Some(resize(function[a].ty.scalar, scalar)),
        _ => return None,
    };
    Some(name.to_owned())
}

fn binary(op: Binary, scalar: Scalar) -> &'static str {
    match (op, scalar) {
        (Binary::And, Scalar::Bool) => "and",
        (Binary::Or, Scalar::Bool) => "or",
        (Binary::Xor, Scalar::Bool) => "xor",
        (Binary::And, _) => "bvand",
        (Binary::Or, _) => "bvor",
        (Binary::Xor, _) => "bvxor",
        (Binary::Add, _) => "bvadd",
        (Binary::Sub, _) => "bvsub",
        (Binary::Mul, _) => "bvmul",
        (Binary::Div, _) => "bvudiv",
        (Binary::Shl, _) => "bvshl",
        (Binary::Shr, _) if scalar.is_signed() => "bvashr",
        (Binary::Shr, _) => "bvlshr",
    }
}

fn comparison(op: Comparison, operands: Scalar) -> &'static str {
    let (signed, unsigned) = match op {
        Comparison::Eq => ("=", "="),
        Comparison::Ne => ("distinct", "distinct"),
        Comparison::Lt => ("bvslt", "bvult"),
        Comparison::Le => ("bvsle", "bvule"),
        Comparison::Gt => ("bvsgt", "bvugt"),
        Comparison::Ge => ("bvsge", "bvuge"),
    };
    if operands.is_signed() { signed } else { unsigned }
}

fn resize(from: Scalar, to: Scalar) -> String {
    match to.bits().checked_sub(from.bits()) {
        Some(added) if from.is_signed() => format!("(_ sign_extend {added})"),
        Some(added) => format!("(_ zero_extend {added})"),
        None => format!("(_ extract {} 0)", to.bits() - 1),
    }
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
