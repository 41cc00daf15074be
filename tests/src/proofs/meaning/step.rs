//! One lane of one instruction: its operands, and the ways to say what is left open about its result.

use builtins_core::Scalar;
use builtins_gen::internal::smt::{self, Bindings, Operand};

use super::Rules;
use crate::proofs::terms::value_of;

/// What the specifications have left to the device, over all the steps of a function.
#[derive(Default)]
pub(super) struct Freedom {
    pub(super) declarations: String,
    count: usize,
    /// Conditions for undefined behaviour.
    pub(super) undefined: Vec<String>,
}

impl Freedom {
    pub(super) fn choice(&mut self, scalar: Scalar) -> String {
        let name = format!("choice.{}", self.count);
        self.count += 1;
        self.declarations += &format!("(declare-const {name} {})\n", smt::sort(scalar));
        name
    }
}

/// A method that gives a meaning gives the result's bits, or `None` if the types do not fit it.
pub(super) struct Step<'a> {
    pub(super) operands: Vec<Operand>,
    pub(super) result: Scalar,
    pub(super) rules: Rules,
    /// How integer operands are read: as their type says, unless the instruction does.
    pub(super) signed: bool,
    /// Conditions under which the result is any value.
    open: Vec<String>,
    freedom: &'a mut Freedom,
    bindings: &'a mut Bindings,
}

impl<'a> Step<'a> {
    pub(super) fn new(
        operands: Vec<Operand>,
        result: Scalar,
        rules: Rules,
        freedom: &'a mut Freedom,
        bindings: &'a mut Bindings,
    ) -> Step<'a> {
        let signed = operands[0].scalar.is_signed();
        Step { operands, result, rules, signed, open: Vec::new(), freedom, bindings }
    }

    /// The first operand's type.
    pub(super) fn first(&self) -> Scalar {
        self.operands[0].scalar
    }

    pub(super) fn reading(&mut self, signed: bool) -> &mut Self {
        self.signed = signed;
        self
    }

    /// The operands, if there are `N` and each is one lane.
    pub(super) fn lanes<const N: usize>(&self) -> Option<[(String, Scalar); N]> {
        let lane = |operand: &Operand| match &operand.lanes[..] {
            [lane] => Some((lane.clone(), operand.scalar)),
            _ => None,
        };
        self.operands.iter().map(lane).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// The same, if they also have one type.
    pub(super) fn uniform<const N: usize>(&self) -> Option<[String; N]> {
        let lanes = self.lanes().filter(|lanes| lanes.iter().all(|(_, scalar)| *scalar == self.first()));
        Some(lanes?.map(|(lane, _)| lane))
    }

    /// A short name for a term that is used again.
    pub(super) fn name(&mut self, term: String) -> String {
        self.bindings.name(term)
    }

    /// A value that the device chooses.
    pub(super) fn any(&mut self, scalar: Scalar) -> String {
        self.freedom.choice(scalar)
    }

    pub(super) fn either(&mut self, a: &str, b: &str) -> String {
        format!("(ite {} {a} {b})", self.any(Scalar::Bool))
    }

    /// The bits of any NaN.
    pub(super) fn any_nan(&mut self, float: Scalar) -> String {
        let bits = self.any(float);
        format!("(ite (fp.isNaN {}) {bits} {})", value_of(&bits, float), smt::constant(float, float.mask()))
    }

    /// Puts any NaN in the place of each operand that is one.
    pub(super) fn exchange_nans(&mut self) {
        let mut operands = std::mem::take(&mut self.operands);
        for Operand { scalar, lanes } in operands.iter_mut().filter(|operand| operand.scalar.is_float()) {
            for lane in lanes {
                let other = self.any_nan(*scalar);
                *lane = self.name(format!("(ite (fp.isNaN {}) {other} {lane})", value_of(lane, *scalar)));
            }
        }
        self.operands = operands;
    }

    pub(super) fn open_if(&mut self, condition: String) {
        self.open.push(condition);
    }

    pub(super) fn undefined_if(&mut self, condition: String) {
        self.freedom.undefined.push(condition);
    }

    pub(super) fn finish(mut self, result: String) -> String {
        if self.open.is_empty() {
            return result;
        }
        format!("(ite (or {}) {} {result})", self.open.join(" "), self.any(self.result))
    }
}
