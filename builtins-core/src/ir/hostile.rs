//! The worst device that the specifications allow, whose sums and products still round to nearest even.

use std::cell::Cell;

use super::{Binary, Node, Op, lane_result};
use crate::Scalar;
use crate::float::Format;

type Meaning<'a, C> = &'a dyn Fn(&C, &[f64], Scalar) -> (f64, u64);

/// How an [`Interpreter`](super::Interpreter) spoils each float operation. Where it has a choice, it draws one.
pub struct Hostile<'a, C> {
    /// Whether a denormal operand or result may be either zero.
    pub flushes: bool,
    /// Whether a zero result may have either sign, and an operation that meets or makes an infinity or a NaN may
    /// give any bits.
    pub loses_special_values: bool,
    /// Whether a quotient is as far off as Vulkan lets it be.
    pub divides_loosely: bool,
    /// One lane of an instruction on floats: its right result, and how many last places it may be off.
    pub instruction: Meaning<'a, C>,
    /// What it draws from.
    pub state: Cell<u64>,
}

impl<C> Hostile<'_, C> {
    /// One lane of an operation on floats, from its operands' types and bits.
    pub(super) fn result(&self, node: &Node<C>, operands: &[(Scalar, u64)]) -> u64 {
        let (scalar, ids) = (operands[0].0, node.op.operands());
        let format = Format::of(scalar).expect("an operation on floats");
        let bits = Vec::from_iter(operands.iter().map(|&(_, bits)| self.flushed(scalar, bits)));
        let numbers = Vec::from_iter(bits.iter().map(|&bits| format.decode(bits)));
        let (right, places) = match &node.op {
            Op::Call(callee, _) => {
                let (right, places) = (self.instruction)(callee, &numbers, scalar);
                (format.encode(right), places)
            }
            op => {
                let operand = |id| (scalar, bits[ids.iter().position(|&it| it == id).expect("an operand")]);
                let is_loose = self.divides_loosely && matches!(op, Op::Binary(Binary::Div, ..));
                // 2.5 ulp of a float, for double too; and no bound for a divisor at either end of the range.
                let is_bounded = || (0.5f64.powi(126)..=2f64.powi(126)).contains(&numbers[1].abs());
                let places = match is_loose {
                    true if is_bounded() => 2 << format.mantissa_bits.saturating_sub(23),
                    true => format.infinity(),
                    false => 0,
                };
                (lane_result(node.ty, op, operand).expect("it works lane by lane"), places)
            }
        };
        let is_number = |number: f64| number.is_finite() || !self.loses_special_values;
        if !numbers.into_iter().all(is_number) || node.ty.scalar == scalar && !is_number(format.decode(right))
        {
            return self.draw() & node.ty.scalar.mask();
        }
        if node.ty.scalar == scalar { self.spoiled(scalar, right, places) } else { right }
    }

    fn spoiled(&self, scalar: Scalar, right: u64, places: u64) -> u64 {
        let (sign, size) = (right & scalar.sign_bit(), right & !scalar.sign_bit());
        let infinity = Format::of(scalar).map_or(0, Format::infinity);
        let off =
            [size.saturating_sub(places), size, (size + places).min(infinity)][self.draw() as usize % 3];
        let result = self.flushed(scalar, sign | if size < infinity { off } else { size });
        if self.loses_special_values && size == 0 { self.draw() & scalar.sign_bit() } else { result }
    }

    fn flushed(&self, scalar: Scalar, bits: u64) -> u64 {
        let least_normal = Format::of(scalar).map_or(0, |format| 1 << format.mantissa_bits);
        let may_flush = self.flushes && (1..least_normal).contains(&(bits & !scalar.sign_bit()));
        if may_flush && !self.draw().is_multiple_of(4) { self.draw() & scalar.sign_bit() } else { bits }
    }

    fn draw(&self) -> u64 {
        self.state.set(self.state.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let wide = u128::from(self.state.get()) * u128::from(self.state.get().rotate_left(29));
        (wide >> 64) as u64 ^ wide as u64
    }
}
