//! How floats behave in each function, by the execution modes of the entry points that reach it.

use std::collections::HashMap;

use builtins_core::Scalar;
use rspirv::spirv::{ExecutionMode, FPRoundingMode, Word};

use crate::link::FloatMode;

/// The float types that have execution modes.
pub(in crate::link) const FLOATS: [Scalar; 3] = [Scalar::F16, Scalar::F32, Scalar::F64];

/// How far a float instruction may stand in for a definition's body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::link) enum Trust {
    /// Not at all: the module asks for fast math, flushing or a directed rounding.
    Nothing,
    /// As far as it does not depend on modes.
    Usual,
    /// As `Ieee`, but for GLSL.std.450, which `SignedZeroInfNanPreserve` does not cover.
    IeeeInCore,
    Ieee,
}

/// What the entry points that reach a function ask for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::link) enum Asked<T> {
    ByAll(T),
    Differently,
}

impl<T: PartialEq> Asked<T> {
    fn join(self, other: Asked<T>) -> Asked<T> {
        if self == other { self } else { Asked::Differently }
    }
}

/// The modes of one float type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::link) struct Mode {
    pub(in crate::link) rounding: Asked<FPRoundingMode>,
    pub(in crate::link) flushes: Asked<bool>,
    has_fast_math: bool,
    /// What holds unless one of the above voids it.
    promised: Trust,
}

impl Mode {
    pub(in crate::link) fn trust(self) -> Trust {
        let is_plain =
            self.rounding == Asked::ByAll(FPRoundingMode::RTE) && self.flushes == Asked::ByAll(false);
        if is_plain && !self.has_fast_math { self.promised } else { Trust::Nothing }
    }

    fn join(self, other: Mode) -> Mode {
        Mode {
            rounding: self.rounding.join(other.rounding),
            flushes: self.flushes.join(other.flushes),
            has_fast_math: self.has_fast_math || other.has_fast_math,
            promised: self.promised.min(other.promised),
        }
    }
}

/// A [`Mode`] for each of [`FLOATS`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::link) struct Modes([Mode; 3]);

impl Default for Modes {
    fn default() -> Modes {
        Requests::default().modes()
    }
}

impl Modes {
    /// `None` for a type that is no float.
    pub(in crate::link) fn of(self, scalar: Scalar) -> Option<Mode> {
        Some(self.0[FLOATS.iter().position(|&float| float == scalar)?])
    }

    /// With the user's word for IEEE arithmetic.
    pub(in crate::link) fn declared_ieee(self) -> Modes {
        Modes(self.0.map(|mode| Mode { promised: Trust::Ieee, ..mode }))
    }

    /// For an instruction with its own fast-math flags, which come in place of the default ones.
    pub(in crate::link) fn with_flags(self, flags: Word) -> Modes {
        Modes(self.0.map(|mode| Mode { has_fast_math: flags != 0, ..mode }))
    }

    fn join(self, other: Modes) -> Modes {
        Modes(std::array::from_fn(|index| self.0[index].join(other.0[index])))
    }
}

/// The float execution modes that one entry point declares.
#[derive(Clone, Copy, Default)]
pub(in crate::link) struct Requests {
    by_type: [Request; 3],
    /// Once one type has default flags, the others have none.
    pub(in crate::link) has_default_flags: bool,
}

#[derive(Clone, Copy, Default)]
struct Request {
    rounding: Option<FPRoundingMode>,
    keeps_denormals: bool,
    flushes: bool,
    keeps_special_values: bool,
    has_fast_math: bool,
}

impl Requests {
    fn for_width(&mut self, bits: Word) -> Option<&mut Request> {
        Some(&mut self.by_type[FLOATS.iter().position(|float| float.bits() == bits)?])
    }

    /// Notes a mode whose one operand may be a width.
    pub(super) fn add(&mut self, mode: ExecutionMode, bits: Word) {
        let Some(request) = self.for_width(bits) else { return };
        match mode {
            ExecutionMode::DenormPreserve => request.keeps_denormals = true,
            ExecutionMode::DenormFlushToZero => request.flushes = true,
            ExecutionMode::SignedZeroInfNanPreserve => request.keeps_special_values = true,
            ExecutionMode::RoundingModeRTE => request.rounding = Some(FPRoundingMode::RTE),
            ExecutionMode::RoundingModeRTZ => request.rounding = Some(FPRoundingMode::RTZ),
            ExecutionMode::RoundingModeRTPINTEL => request.rounding = Some(FPRoundingMode::RTP),
            ExecutionMode::RoundingModeRTNINTEL => request.rounding = Some(FPRoundingMode::RTN),
            // Intel's other arithmetic has no infinities or NaNs.
            ExecutionMode::FloatingPointModeALTINTEL => request.has_fast_math = true,
            _ => {}
        }
    }

    /// Notes an `FPFastMathDefault`.
    pub(super) fn add_default_flags(&mut self, target: Option<Scalar>, has_any: bool) {
        self.has_default_flags = true;
        if let Some(request) = target.and_then(|float| self.for_width(float.bits())) {
            request.has_fast_math |= has_any;
        }
    }

    /// Whether it has this mode or one that excludes it, if either.
    pub(in crate::link) fn has(mut self, mode: FloatMode, float: Scalar) -> Option<bool> {
        let has_default_flags = self.has_default_flags;
        let request = self.for_width(float.bits())?;
        match mode {
            FloatMode::RoundingModeRTE => request.rounding.map(|it| it == FPRoundingMode::RTE),
            FloatMode::DenormPreserve if request.flushes => Some(false),
            FloatMode::DenormPreserve => request.keeps_denormals.then_some(true),
            // Default flags come in its place, and a reproducible module's are none.
            FloatMode::SignedZeroInfNanPreserve => {
                (request.keeps_special_values || has_default_flags).then_some(true)
            }
        }
    }

    pub(super) fn modes(&self) -> Modes {
        Modes(self.by_type.map(|request| {
            let is_pinned = request.keeps_denormals && request.rounding == Some(FPRoundingMode::RTE);
            Mode {
                rounding: Asked::ByAll(request.rounding.unwrap_or(FPRoundingMode::RTE)),
                flushes: Asked::ByAll(request.flushes),
                has_fast_math: request.has_fast_math,
                promised: match is_pinned {
                    true if self.has_default_flags => Trust::Ieee,
                    true if request.keeps_special_values => Trust::IeeeInCore,
                    _ => Trust::Usual,
                },
            }
        }))
    }
}

/// The modes of every function that these roots reach through these calls.
pub(super) fn spread(mut pending: Vec<(Word, Modes)>, calls: &[(Word, Word)]) -> HashMap<Word, Modes> {
    let mut reached = HashMap::<Word, Modes>::new();
    if pending.iter().all(|&(_, modes)| modes == Modes::default()) {
        return reached;
    }
    let mut callees = HashMap::<Word, Vec<Word>>::new();
    calls.iter().for_each(|&(caller, callee)| callees.entry(caller).or_default().push(callee));
    // A function's modes can only change a few times, so this ends even where calls form a cycle.
    while let Some((function, modes)) = pending.pop() {
        let joined = reached.get(&function).map_or(modes, |known| known.join(modes));
        if reached.insert(function, joined) != Some(joined) {
            pending.extend(callees.get(&function).into_iter().flatten().map(|&callee| (callee, joined)));
        }
    }
    reached
}
