//! Identifiers for values, tables and helpers: the definition's own, as far as the target allows.

use std::collections::{HashMap, HashSet};

use builtins_core::Scalar;
use builtins_core::ir::{Function, Id, Op, Repeat};

/// The identifiers of one function.
#[derive(Default)]
pub(super) struct Names {
    taken: HashSet<String>,
    last_number: HashMap<String, usize>,
}

impl Names {
    /// Keeps a variable from hiding `name`.
    pub(super) fn reserve(&mut self, name: &str) {
        self.taken.insert(name.to_owned());
    }

    pub(super) fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    /// An unused identifier that resembles `wanted`, which may be any text. It is lower-case ASCII with
    /// no leading or doubled `_`, which keeps it clear of macros and of what compilers reserve.
    pub(super) fn fresh(&mut self, wanted: &str, is_reserved: impl Fn(&str) -> bool) -> String {
        let words = wanted.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
        // glslang stops at 1,024 characters.
        stem.truncate(64);
        stem.truncate(stem.trim_end_matches('_').len());
        if stem.is_empty() {
            stem.push('t');
        } else if stem.starts_with(|c: char| c.is_ascii_digit()) || is_reserved(&format!("{stem}_2")) {
            stem.insert_str(0, "v_");
        }
        if is_reserved(&stem) {
            stem.push_str("_v");
        }
        let mut name = stem.clone();
        while !self.taken.insert(name.clone()) {
            let number = self.last_number.entry(stem.clone()).or_insert(1);
            *number += 1;
            name = if stem == "t" { format!("t{number}") } else { format!("{stem}_{number}") };
        }
        name
    }
}

/// The variable whose value a node is, or carries on as its bits or for some lanes.
pub(super) fn carried_name(line: &Function, mut id: Id) -> Option<&str> {
    loop {
        id = match (&line[id].name, &line[id].op) {
            (Some(name), _) if !name.is_empty() => return Some(name),
            (_, &Op::Bitcast(a) | &Op::Select(_, _, a)) => a,
            _ => return None,
        };
    }
}

/// What to call a part of a loop's state, if its output has no name.
pub(super) fn state_name(repeat: &Repeat, index: usize) -> &str {
    let (line, next) = (&*repeat.line, repeat.line.results[index]);
    let is_last_mask = index + 1 == repeat.state.len() && line[next].ty.scalar == Scalar::Bool;
    let otherwise = if is_last_mask && line[next].ty.is_vector() { "stopped" } else { "state" };
    let own = line.nodes[1 + index].name.as_deref().filter(|name| !name.is_empty());
    own.or(carried_name(line, next)).unwrap_or(otherwise)
}

/// Names for the tables and helpers of one output. Each ends in a digest of its content, so two outputs
/// that are compiled together have a name in common only where they mean the same by it.
pub(super) struct SharedNames {
    prefix: String,
    seed: u32,
    /// What each name stands for. `None` for an export.
    taken: HashMap<String, Option<String>>,
}

/// FNV-1a, which gives the same with every Rust.
fn digest(seed: u32, text: &str) -> u32 {
    text.bytes().fold(seed, |digest, byte| (digest ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

impl SharedNames {
    pub(super) fn new(prefix: &str, exports: impl IntoIterator<Item = String>) -> SharedNames {
        let taken = exports.into_iter().map(|name| (name, None)).collect();
        SharedNames { prefix: prefix.to_owned(), seed: 0x811c_9dc5, taken }
    }

    /// For a target that cannot skip a second definition: outputs with other exports share no name.
    pub(super) fn private_to_these_exports(self) -> SharedNames {
        let seed = self.taken.keys().fold(0, |seed, name| seed ^ digest(self.seed, name));
        SharedNames { seed, ..self }
    }

    /// The name of this `kind` of item, and whether it is new. [`results_type`] of it is free too.
    pub(super) fn of(&mut self, kind: &str, wanted: &str, content: &str) -> (String, bool) {
        let stem = format!("{}{kind}_{}", self.prefix, Names::default().fresh(wanted, |_| false));
        let mut number = digest(self.seed, content);
        loop {
            let name = format!("{stem}_{number:08x}");
            match self.taken.get(&name) {
                Some(Some(known)) if known == content => return (name, false),
                None if !self.taken.contains_key(&results_type(&name)) => {
                    self.taken.insert(name.clone(), Some(content.to_owned()));
                    return (name, true);
                }
                _ => number = digest(number, content).wrapping_add(1),
            }
        }
    }
}

/// The name of the struct that a helper with several results returns.
pub(super) fn results_type(helper: &str) -> String {
    format!("{helper}_results")
}
