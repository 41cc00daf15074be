//! What a device may give for one operation on known operands.

use builtins_core::Scalar;
use builtins_core::float::Format;
use builtins_core::ir::{Binary, Op, lane_result};

use super::line::Operation;
use super::model::Model;
use crate::device::deviations::{Call, Possible, decode, is_denormal};
use crate::device::{Rounding, Shortfalls};

impl Model<'_> {
    /// What an operation gives if every denormal that may be flushed is, and keeps its sign.
    pub(super) fn flushed(&self, operation: &Operation<'_>, operands: &[u64]) -> u64 {
        self.flush(operation.ty.scalar, operation.exact(&self.flushed_operands(operation, operands)))
    }

    fn flushed_operands(&self, operation: &Operation<'_>, operands: &[u64]) -> Vec<u64> {
        operation.types.iter().zip(operands).map(|(&scalar, &bits)| self.flush(scalar, bits)).collect()
    }

    fn flush(&self, scalar: Scalar, bits: u64) -> u64 {
        if self.arithmetic.of(scalar).flushes && is_denormal(scalar, bits) {
            bits & scalar.sign_bit()
        } else {
            bits
        }
    }

    /// Every kind of result of an operation that has choices, the exact one first.
    pub(super) fn choices(&self, operation: &Operation<'_>, operands: &[u64]) -> Vec<Possible> {
        let Operation { ty, types, .. } = operation;
        let mut variants = vec![operands.to_vec()];
        for (at, (&scalar, &bits)) in types.iter().zip(operands).enumerate() {
            if self.arithmetic.of(scalar).flushes && is_denormal(scalar, bits) {
                let with = |variant: &Vec<u64>, zero| [&variant[..at], &[zero], &variant[at + 1..]].concat();
                let flushed =
                    variants.iter().flat_map(|it| [0, scalar.sign_bit()].map(|zero| with(it, zero)));
                variants.extend(Vec::from_iter(flushed));
                // An instruction that takes whole vectors would have millions.
                variants.truncate(MOST_VARIANTS);
            }
        }
        if variants.len() == MOST_VARIANTS {
            variants.push(self.flushed_operands(operation, operands));
        }
        let mut choices = Vec::from_iter(variants.iter().flat_map(|it| self.computed(operation, it)));
        let Shortfalls { flushes, ignores_special_values, .. } = self.arithmetic.of(ty.scalar);
        let may_be_zero = |choice: &Possible| match choice {
            Possible::OneOf(set) => set.iter().any(|&bits| {
                // A result is flushed before it is rounded, which may have made it the least normal number.
                flushes && (is_denormal(ty.scalar, bits) || is_denormal(ty.scalar, bits.wrapping_sub(1)))
                    || ignores_special_values && bits & !ty.scalar.sign_bit() == 0
            }),
            Possible::Between(low, high) => {
                flushes
                    && Format::of(ty.scalar)
                        .is_some_and(|it| low.max(-high) <= it.decode(1 << it.mantissa_bits))
            }
            _ => false,
        };
        if choices.iter().any(may_be_zero) {
            choices.push(Possible::OneOf(vec![0, ty.scalar.sign_bit()]));
        }
        choices
    }

    fn computed(&self, operation: &Operation<'_>, operands: &[u64]) -> Vec<Possible> {
        let Operation { ty, op, types, callee, part: (_, lane), .. } = operation;
        let (exact, arithmetic) = (operation.exact(operands), &self.arithmetic);
        let call =
            Call { types, operands, result: ty.scalar, lane: *lane, lanes: ty.lanes, exact, arithmetic };
        let mut choices = vec![exact.into()];
        let is_ignored = |(&scalar, &bits): (&Scalar, &u64)| {
            self.arithmetic.of(scalar).ignores_special_values && !decode(scalar, bits).is_finite()
        };
        if types.iter().zip(operands).chain([(&ty.scalar, &exact)]).any(is_ignored) {
            choices.push(Possible::Anything);
        }
        match op {
            Op::Binary(..) if call.exact_number().is_nan() => choices.push(Possible::AnyNan),
            Op::Binary(Binary::Div, ..) if !self.has_native_division => {}
            Op::Binary(op, ..) => choices.extend(shortfall(*op, &call)),
            _ => {}
        }
        for deviation in callee.iter().flat_map(|it| &it.deviations).filter(|it| (it.input.holds)(&call)) {
            choices.push((deviation.result.gives)(&call));
            choices.extend(deviation.result.any_nan.then_some(Possible::AnyNan));
        }
        choices
    }
}

const MOST_VARIANTS: usize = 81;

impl Operation<'_> {
    /// What IEEE 754 or the instruction's definition gives.
    pub(super) fn exact(&self, operands: &[u64]) -> u64 {
        match &self.callee {
            Some(callee) => callee.result(operands, self.part.0, self.part.1),
            None => self.primitive(|at| operands[at]),
        }
    }

    /// As [`Operation::exact`], for one that is no instruction.
    pub(super) fn primitive(&self, source: impl Fn(usize) -> u64) -> u64 {
        let operand = |id| {
            let at = self.operands.iter().position(|&it| it == id).expect("it is an operand");
            (self.types[at], source(at))
        };
        lane_result(self.ty, &self.op, operand).expect("a lane-wise primitive")
    }
}

/// What a sum, difference, product or quotient may be besides the nearest float.
fn shortfall(op: Binary, call: &Call<'_>) -> Option<Possible> {
    let Shortfalls { rounding, division, .. } = call.shortfalls();
    let (scalar, steps) = (call.result, division.steps(call.result));
    if op == Binary::Div && !division.bounds(scalar, call.number(1)) {
        return Some(Possible::Anything);
    }
    if !call.numbers().all(f64::is_finite) || op == Binary::Div && call.number(1) == 0.0 {
        return None;
    }
    if op == Binary::Div && steps > 0 {
        return Some(Possible::within_ulps(scalar, call.exact, steps));
    }
    let outward = if call.exact & scalar.sign_bit() == 0 { 1.0 } else { -1.0 };
    match (rounding, outward * rounding_error(op, call)) {
        (Rounding::NearestEven, _) => None,
        (_, error) if error < 0.0 => Some((call.exact - 1).into()),
        (Rounding::EitherNeighbour, error) if error > 0.0 => Some((call.exact + 1).into()),
        _ => None,
    }
}

/// A number with the sign of the true result less the rounded one. The operands are finite.
fn rounding_error(op: Binary, call: &Call<'_>) -> f64 {
    let (a, b, rounded) = (call.number(0), call.number(1), call.exact_number());
    let of_sum = |a: f64, b: f64| {
        let (large, small) = if a.abs() < b.abs() { (b, a) } else { (a, b) };
        (large - rounded) + small
    };
    match op {
        Binary::Add => of_sum(a, b),
        Binary::Sub => of_sum(a, -b),
        Binary::Mul => a.mul_add(b, -rounded),
        _ => rounded.mul_add(-b, a) * b.signum(),
    }
}
