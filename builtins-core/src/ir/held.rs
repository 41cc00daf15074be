//! What a node may hold besides its operands. A held line is closed: it reads only its parameters.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Function, Id, Instruction};
use crate::Scalar;

/// `if condition { line(args) } else { otherwise }`. The results are integers or bools.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Branch<C = Instruction> {
    /// A scalar bool.
    pub condition: Id,
    /// What runs if it is true.
    pub line: Arc<Function<C>>,
    /// One for each parameter of the line.
    pub args: Vec<Id>,
    /// One for each result of the line.
    pub otherwise: Vec<Id>,
    /// Whether the definition says `unlikely`. If not, the branch is there to skip a loop.
    pub is_rare: bool,
}

/// `for turn in 0..turns { (state.., stop) = line(turn, state.., args..); if stop { break; } }`.
///
/// Its results are the last state. `turn` is a scalar `u32`, and `stop` a scalar bool.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Repeat<C = Instruction> {
    /// At least 1.
    pub turns: u32,
    /// One turn.
    pub line: Arc<Function<C>>,
    /// The state before the first turn: integers or bools.
    pub state: Vec<Id>,
    /// What every turn reads.
    pub args: Vec<Id>,
}

impl<C> Repeat<C> {
    /// The node of the line that says whether to stop.
    pub fn stop(&self) -> Id {
        self.line.results[self.state.len()]
    }
}

/// A scalar function that several others share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Helper<C = Instruction> {
    /// Its definition's name and types: `reduce_f32`. Another helper may have the same.
    pub name: String,
    /// What it computes.
    pub function: Function<C>,
}

/// Integers in constant memory. A table of floats holds their bits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// Any Rust identifier. Another table may have the same.
    pub name: Arc<str>,
    /// The type of an entry.
    pub scalar: Scalar,
    /// Two or more, as bits.
    pub entries: Vec<u64>,
}

// These two are hashed at every use, and their names nearly always tell them apart.

impl<C> Hash for Helper<C> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl Hash for Table {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
