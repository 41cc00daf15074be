//! The typed IR that every back end prints: a straight line of pure operations, some of which hold
//! another line.
//!
//! Every operation is defined for every input that can reach it, and works lane by lane unless it
//! says otherwise. Operands have the node's own lane count; a scalar beside a vector has been
//! through [`Op::Splat`]. Control flow is scalar: selects keep the lanes of a vector apart.

mod builder;
mod enclose;
mod held;
mod hostile;
mod interpret;
mod passes;
mod prune;

use std::sync::Arc;

pub use builder::Builder;
pub(crate) use enclose::{Mark, Side};
pub use held::{Branch, Helper, Repeat, Table};
pub use hostile::Hostile;
pub use interpret::{Callable, Interpreter, lane_result};

use crate::Type;
pub use crate::syntax::Comparison;
use crate::syntax::InstructionSet;

/// The position of a node in [`Function::nodes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(u32);

impl Id {
    /// The position as an index.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An operation on two operands of the node's own type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    /// Integers wrap. Floats round to nearest even and are never contracted.
    Add,
    /// As `Add`.
    Sub,
    /// As `Add`.
    Mul,
    /// Floats, or unsigned integers with a divisor that is never zero.
    Div,
    /// Integers or bools.
    And,
    /// Integers or bools.
    Or,
    /// Integers or bools.
    Xor,
    /// Integers. The amount is always below the width.
    Shl,
    /// As `Shl`; arithmetic for a signed type and logical for an unsigned one.
    Shr,
}

/// What a node computes. `C` is what a call names: in a back end's input, an [`Instruction`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op<C = Instruction> {
    /// The parameter at this position.
    Param(usize),
    /// These bits in every lane. Of any type; a bool is 0 or 1.
    Const(u64),
    /// The complement of an integer or a bool.
    Not(Id),
    /// See [`Binary`].
    Binary(Binary, Id, Id),
    /// A bool from two integers or two floats of one type. With a NaN, only `Ne` is true.
    Compare(Comparison, Id, Id),
    /// `condition ? a : b` on integers. Floats are selected as their bits, and bools by logic.
    Select(Id, Id, Id),
    /// The same bits as another number type of the same width. One side is an integer.
    Bitcast(Id),
    /// An integer as one of another width: cut, or extended as the *operand's* signedness says.
    /// The signedness stays the same.
    Resize(Id),
    /// A scalar in every lane.
    Splat(Id),
    /// One lane of a vector.
    Extract(Id, u8),
    /// A vector from its lanes.
    Construct(Vec<Id>),
    /// Whether any lane of a vector of bools is true.
    Any(Id),
    /// The entry of a table at a scalar `u32` index, which is always in range.
    Load(Arc<Table>, Id),
    /// A call. A back end sees only one that it accepted. With several results it has outputs.
    Call(C, Vec<Id>),
    /// See [`Branch`]. It has outputs.
    Branch(Box<Branch<C>>),
    /// See [`Repeat`]. It has outputs.
    Repeat(Box<Repeat<C>>),
    /// A call of a function that a module holds once, on scalars. It has outputs.
    Invoke(Arc<Helper<C>>, Vec<Id>),
    /// One result of a node that has outputs. Such a node has the type `bool`, and no value of its own.
    Output(Id, usize),
}

impl<C> Op<C> {
    /// The nodes that this operation reads.
    pub fn operands(&self) -> Vec<Id> {
        match self {
            Op::Param(_) | Op::Const(_) => Vec::new(),
            Op::Not(a) | Op::Bitcast(a) | Op::Resize(a) | Op::Splat(a) | Op::Any(a) => vec![*a],
            Op::Extract(a, _) | Op::Load(_, a) | Op::Output(a, _) => vec![*a],
            Op::Binary(_, a, b) | Op::Compare(_, a, b) => vec![*a, *b],
            Op::Select(condition, a, b) => vec![*condition, *a, *b],
            Op::Construct(operands) | Op::Call(_, operands) | Op::Invoke(_, operands) => operands.clone(),
            Op::Branch(branch) => [&[branch.condition], &branch.args[..], &branch.otherwise].concat(),
            Op::Repeat(repeat) => [&repeat.state[..], &repeat.args].concat(),
        }
    }

    /// The line that it holds or invokes.
    pub fn line(&self) -> Option<&Function<C>> {
        match self {
            Op::Branch(branch) => Some(&branch.line),
            Op::Repeat(repeat) => Some(&repeat.line),
            Op::Invoke(helper, _) => Some(&helper.function),
            _ => None,
        }
    }

    /// The same operation on other operands.
    pub fn map(&self, mut f: impl FnMut(Id) -> Id) -> Op<C>
    where
        C: Clone,
    {
        let mut all = |ids: &[Id]| Vec::from_iter(ids.iter().map(|&id| f(id)));
        match self {
            Op::Call(callee, args) => Op::Call(callee.clone(), all(args)),
            Op::Invoke(helper, args) => Op::Invoke(helper.clone(), all(args)),
            Op::Branch(branch) => Op::Branch(Box::new(Branch {
                condition: all(&[branch.condition])[0],
                line: branch.line.clone(),
                args: all(&branch.args),
                otherwise: all(&branch.otherwise),
                is_rare: branch.is_rare,
            })),
            Op::Repeat(repeat) => Op::Repeat(Box::new(Repeat {
                turns: repeat.turns,
                line: repeat.line.clone(),
                state: all(&repeat.state),
                args: all(&repeat.args),
            })),
            primitive => primitive.map_primitive(f).expect("it neither calls nor holds a line"),
        }
    }

    /// As [`Op::map`], for a function with other callees. `None` if it calls or holds a line.
    pub(crate) fn map_primitive<D>(&self, mut f: impl FnMut(Id) -> Id) -> Option<Op<D>> {
        Some(match self {
            Op::Param(index) => Op::Param(*index),
            Op::Const(bits) => Op::Const(*bits),
            Op::Not(a) => Op::Not(f(*a)),
            Op::Binary(op, a, b) => Op::Binary(*op, f(*a), f(*b)),
            Op::Compare(op, a, b) => Op::Compare(*op, f(*a), f(*b)),
            Op::Select(condition, a, b) => Op::Select(f(*condition), f(*a), f(*b)),
            Op::Bitcast(a) => Op::Bitcast(f(*a)),
            Op::Resize(a) => Op::Resize(f(*a)),
            Op::Splat(a) => Op::Splat(f(*a)),
            Op::Extract(a, lane) => Op::Extract(f(*a), *lane),
            Op::Construct(lanes) => Op::Construct(lanes.iter().copied().map(f).collect()),
            Op::Any(a) => Op::Any(f(*a)),
            Op::Load(table, index) => Op::Load(table.clone(), f(*index)),
            Op::Output(node, index) => Op::Output(f(*node), *index),
            Op::Call(..) | Op::Invoke(..) | Op::Branch(_) | Op::Repeat(_) => return None,
        })
    }
}

/// A target's own instruction, as a mapping names it.
///
/// Its operands and result are the definition's, with real bools. A `#[scalar]` parameter stays
/// a scalar, and an array is a vector of its own width.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// Where the name comes from.
    pub set: InstructionSet,
    /// The name, with `{type}` filled in. Only letters, digits, `_`, `.` and spaces.
    pub name: String,
    /// The type of each result, if there are several. It is empty for one.
    pub results: Vec<Type>,
}

impl Instruction {
    /// One with a single result.
    pub fn new(set: InstructionSet, name: impl Into<String>) -> Instruction {
        Instruction { set, name: name.into(), results: Vec::new() }
    }
}

/// One operation and its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node<C = Instruction> {
    /// The type of the result.
    pub ty: Type,
    /// What is computed.
    pub op: Op<C>,
    /// The variable that held this value in the definition. Any Rust identifier, and not unique.
    pub name: Option<Arc<str>>,
}

/// A function. Its first nodes are its parameters, in order; every other node is used.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function<C = Instruction> {
    /// How many of the nodes are parameters.
    pub param_count: usize,
    /// Each node comes after its operands.
    pub nodes: Vec<Node<C>>,
    /// The nodes that are returned: one or more.
    pub results: Vec<Id>,
}

impl<C> Function<C> {
    /// The first result.
    pub fn result(&self) -> Id {
        self.results[0]
    }

    /// The type of each result.
    pub fn result_types(&self) -> Vec<Type> {
        self.results.iter().map(|&id| self[id].ty).collect()
    }

    /// The parameters' nodes.
    pub fn params(&self) -> &[Node<C>] {
        &self.nodes[..self.param_count]
    }

    /// Every node of this line with its id, in order.
    pub fn iter(&self) -> impl Iterator<Item = (Id, &Node<C>)> {
        (0..).map(Id).zip(&self.nodes)
    }

    /// Whether a float is added, multiplied, divided or compared as a number. If not, the function
    /// gives the same bits on every device; if so, it gives the same formula.
    pub fn has_float_arithmetic(&self) -> bool {
        let computes = |line: &Function<C>, node: &Node<C>| match node.op {
            Op::Binary(_, a, _) | Op::Compare(_, a, _) => line[a].ty.scalar.is_float(),
            // An instruction has the promise of the body that it stands for, and held lines come in their turn.
            Op::Call(..) | Op::Branch(_) | Op::Repeat(_) | Op::Invoke(..) | Op::Output(..) => false,
            Op::Param(_) | Op::Const(_) | Op::Not(_) | Op::Select(..) | Op::Any(_) | Op::Load(..) => false,
            Op::Bitcast(_) | Op::Resize(_) | Op::Splat(_) | Op::Extract(..) | Op::Construct(_) => false,
        };
        self.lines().into_iter().any(|line| line.nodes.iter().any(|node| computes(line, node)))
    }
}

impl<C> std::ops::Index<Id> for Function<C> {
    type Output = Node<C>;

    fn index(&self, id: Id) -> &Node<C> {
        &self.nodes[id.index()]
    }
}
