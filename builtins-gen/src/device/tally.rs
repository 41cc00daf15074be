//! How a trial went, and the cases that differed.

use std::fmt;

use builtins_core::Value;

use crate::backend::pointers::Space;

/// What a lane that differs amounts to, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    /// The device may give these very bits.
    Allowed,
    /// A specification lets it give any.
    Open,
    /// Nothing that was tried gives them, but there was too much to try. It counts as wrong.
    Undecided,
    Wrong,
}

/// How a trial went.
#[derive(Debug, Default)]
pub struct Tally {
    /// How many cases ran.
    pub cases: usize,
    /// How many lanes their results have in all.
    pub lanes: usize,
    /// How many of those differed, and passed only because any bits would have.
    pub open_lanes: usize,
    /// How many cases differed in a way that is allowed.
    pub allowed: usize,
    /// How many differed in another way.
    pub wrong: usize,
    /// The first of those allowed.
    pub first_allowed: Option<Mismatch>,
    /// The first of those wrong.
    pub first_wrong: Option<Mismatch>,
}

impl Tally {
    /// Counts a case that differed.
    pub(super) fn count(&mut self, verdict: Verdict, mismatch: Mismatch) {
        let (count, first) = match verdict {
            Verdict::Allowed | Verdict::Open => (&mut self.allowed, &mut self.first_allowed),
            Verdict::Undecided | Verdict::Wrong => (&mut self.wrong, &mut self.first_wrong),
        };
        *count += 1;
        first.get_or_insert(mismatch);
    }

    /// Changes the address space that its mismatches name.
    pub(super) fn in_space(mut self, space: impl Fn(Option<Space>) -> Option<Space>) -> Tally {
        for mismatch in [&mut self.first_allowed, &mut self.first_wrong].into_iter().flatten() {
            mismatch.space = space(mismatch.space);
        }
        self
    }

    /// Adds the tally of a later run.
    pub(super) fn add(&mut self, later: Tally) {
        self.cases += later.cases;
        self.lanes += later.lanes;
        self.open_lanes += later.open_lanes;
        self.allowed += later.allowed;
        self.wrong += later.wrong;
        self.first_allowed = self.first_allowed.take().or(later.first_allowed);
        self.first_wrong = self.first_wrong.take().or(later.first_wrong);
    }
}

/// A case whose result is not the expected one. It displays in bits, as `eval` takes them.
#[derive(Debug)]
pub struct Mismatch {
    /// The arguments.
    pub args: Vec<Value>,
    /// The right result.
    pub expected: Value,
    /// The lanes that the device stored.
    pub actual: Vec<u64>,
    /// Whether it counts as wrong although the search for an excuse was cut short.
    pub is_undecided: bool,
    /// Which result it is, from 0, if there are several.
    pub result: Option<usize>,
    /// The address space of the call's pointers, if it has any.
    pub space: Option<Space>,
    /// Set if the fault is a byte that the call must not change: its distance from the start of the value.
    pub stray_byte: Option<isize>,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ty = self.expected.ty();
        let digits = ty.scalar.bits().div_ceil(4) as usize;
        let actual = Vec::from_iter(self.actual.iter().map(|bits| format!("0x{bits:0digits$x}")));
        self.args.iter().try_for_each(|arg| write!(f, "{arg:?} "))?;
        match self.stray_byte {
            Some(at) => write!(f, "changes byte {at}, which is outside the {ty} in memory")?,
            None => write!(f, "gives {ty}:{}, not {:?}", actual.join(","), self.expected)?,
        }
        self.result.iter().try_for_each(|result| write!(f, ", as result {}", result + 1))?;
        self.space.iter().try_for_each(|space| write!(f, ", through a {} pointer", space.name()))?;
        if self.is_undecided {
            f.write_str(" (undecided: too many results are possible to try them all)")?;
        }
        Ok(())
    }
}
