//! Where a target's instruction may differ from the definition that names it.
//!
//! `verify` and the suites allow the native profile what [`TABLE`] lists and nothing else, and
//! the reference page shows it.

mod bitcode;
pub mod inputs;
mod products;
pub mod results;
mod table;
pub mod transcendental;

pub use bitcode::BITCODE;
use builtins_core::Scalar;
use builtins_core::float::Format;
pub use table::TABLE;

use super::{Arithmetic, Shortfalls};
use crate::Target;

/// For these instructions, this kind of input may also give this kind of result.
pub struct Deviation {
    /// For each target, the instructions as `#[native]` spells them, separated by commas.
    /// A final `*` stands for any ending.
    pub instructions: &'static [(Target, &'static str)],
    /// When it applies.
    pub input: Input,
    /// What is then allowed, besides the exact result.
    pub result: Results,
}

impl Deviation {
    /// The instructions that it lists for `target`.
    pub fn names(&self, target: Target) -> impl Iterator<Item = &'static str> {
        self.instructions
            .iter()
            .filter(move |(own, _)| *own == target)
            .flat_map(|(_, names)| names.split(", "))
    }

    pub(super) fn covers(&self, target: Target, name: &str) -> bool {
        self.names(target)
            .any(|listed| listed.strip_suffix('*').map_or(listed == name, |it| name.starts_with(it)))
    }
}

/// A kind of input.
pub struct Input {
    /// For the manual.
    pub description: &'static str,
    /// Whether a call is of this kind.
    pub holds: fn(&Call<'_>) -> bool,
}

/// A kind of result.
pub struct Results {
    /// For the manual.
    pub description: &'static str,
    /// The results of this kind, for a call.
    pub gives: fn(&Call<'_>) -> Possible,
    /// Whether every NaN is one too.
    pub any_nan: bool,
}

/// One lane of one use of an instruction.
pub struct Call<'a> {
    /// The type of each operand.
    pub types: &'a [Scalar],
    /// The bits of each operand. One that is an array counts as its elements.
    pub operands: &'a [u64],
    /// The type of the result.
    pub result: Scalar,
    /// Which lane of the result it is.
    pub lane: usize,
    /// How many lanes the instruction has in all.
    pub lanes: u8,
    /// The bits that the definition gives.
    pub exact: u64,
    /// How the device's arithmetic may fall short.
    pub arithmetic: &'a Arithmetic,
}

impl Call<'_> {
    /// An operand as a number. A large integer is rounded.
    pub fn number(&self, position: usize) -> f64 {
        decode(self.types[position], self.operands[position])
    }

    /// Every operand as a number.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        (0..self.operands.len()).map(|position| self.number(position))
    }

    /// How the device's arithmetic on the result's type may fall short.
    pub fn shortfalls(&self) -> Shortfalls {
        self.arithmetic.of(self.result)
    }

    /// The exact result as a number.
    pub fn exact_number(&self) -> f64 {
        decode(self.result, self.exact)
    }
}

/// The values that one lane may have.
#[derive(Clone, Debug)]
pub enum Possible {
    /// Any bits, since a specification says so. So is any number that is computed from them.
    Anything,
    /// Any NaN.
    AnyNan,
    /// One of these bit patterns.
    OneOf(Vec<u64>),
    /// A float in this closed range.
    Between(f64, f64),
    /// Any bits that the function finds like these, which it gets first.
    Like(u64, fn(u64, u64) -> bool),
}

impl From<u64> for Possible {
    fn from(bits: u64) -> Possible {
        Possible::OneOf(vec![bits])
    }
}

impl Possible {
    /// The floats of the sign of `bits` that are at most `ulps` steps from it.
    pub fn within_ulps(scalar: Scalar, bits: u64, ulps: u64) -> Possible {
        let (sign, magnitude) = (bits & scalar.sign_bit(), bits & !scalar.sign_bit());
        let infinity = Format::of(scalar).map_or(0, Format::infinity);
        if magnitude > infinity {
            return bits.into();
        }
        let (least, most) = (magnitude.saturating_sub(ulps), (magnitude + ulps).min(infinity));
        let [inner, outer] = [least, most].map(|magnitude| decode(scalar, sign | magnitude));
        match ulps {
            ..=MOST_LISTED_ULPS => {
                Possible::OneOf((least..=most).map(|magnitude| sign | magnitude).collect())
            }
            _ => Possible::Between(inner.min(outer), inner.max(outer)),
        }
    }
}

const MOST_LISTED_ULPS: u64 = 8;

pub(super) fn decode(scalar: Scalar, bits: u64) -> f64 {
    match Format::of(scalar) {
        Some(format) => format.decode(bits),
        None if scalar.is_signed() => scalar.sign_extend(bits) as f64,
        None => bits as f64,
    }
}

pub(super) fn is_denormal(scalar: Scalar, bits: u64) -> bool {
    Format::of(scalar).is_some_and(|format| (1..1 << format.mantissa_bits).contains(&(bits & format.nan())))
}
