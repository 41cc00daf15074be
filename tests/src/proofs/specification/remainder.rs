//! `fmod`, `remainder` and `remquo`, on integers that count the least positive number of the type.

use builtins_core::overload::Overload;

use super::Expected;
use crate::proofs::terms::{bit, extend, format, low};

pub(super) fn expected(overload: &Overload) -> Option<Vec<Expected>> {
    let name = Some(overload.builtin.name()).filter(|name| ["fmod", "remainder", "remquo"].contains(name))?;
    let float = overload.result.scalar;
    let ((exponent, significand), top) = (format(float), float.bits() - 1);
    let width = (1 << exponent) + significand;
    let field = |bits: &str| format!("((_ extract {} {}) {bits})", top - 1, significand - 1);
    let (is_tiny, one) =
        (|bits: &str| format!("(= {} (_ bv0 {exponent}))", field(bits)), format!("(_ bv1 {exponent})"));
    // A denormal's last place is that of the least normal number.
    let power = |bits: &str| format!("(ite {} {one} {})", is_tiny(bits), field(bits));
    let units = |bits: &str| {
        let digits = format!("(concat (ite {} #b0 #b1) {})", is_tiny(bits), low(significand - 1, bits));
        let shift = extend(&format!("(bvsub {} {one})", power(bits)), false, exponent, width);
        format!("(bvshl {} {shift})", extend(&digits, false, significand, width))
    };
    let is_invalid = "(or (fp.isNaN x) (fp.isNaN y) (fp.isInfinite x) (fp.isZero y))";
    // Elsewhere the quotient is 0.
    let (may_reach_one, rounds_up) = match name {
        "fmod" => ("(fp.geq (fp.abs x) (fp.abs y))".to_owned(), "false".to_owned()),
        _ => (
            format!(
                "(and (not (fp.isInfinite y)) (bvule {} (bvadd {} {one})))",
                power("y.bits"),
                power("x.bits")
            ),
            format!(
                "(or (bvugt rest (bvsub divisor rest)) (and (= rest (bvsub divisor rest)) (= {} #b1)))",
                bit("whole", 0)
            ),
        ),
    };
    let cases = |formula: String, otherwise: String| Expected::Cases {
        condition: format!("(and (not {is_invalid}) {may_reach_one})"),
        formula: format!(
            "(let ((dividend {}) (divisor {}))
             (let ((whole (bvudiv dividend divisor)) (rest (bvurem dividend divisor)))
             (let ((up {rounds_up})) {formula})))",
            units("x.bits"),
            units("y.bits"),
        ),
        otherwise: Box::new(Expected::Bits(otherwise)),
    };
    // As a count, an infinity or a NaN is above every remainder.
    let rest = format!(
        "(and (= {} (ite up (bvsub divisor rest) rest)) (= (= {} #b1) (xor up (fp.isNegative x))))",
        units("result"),
        bit("result", top),
    );
    let quotient = format!(
        "(let ((size ((_ zero_extend 25) (bvadd {} (ite up #b0000001 #b0000000)))))
           (= result (ite (xor (fp.isNegative x) (fp.isNegative y)) (bvneg size) size)))",
        low(7, "whole"),
    );
    let rest = cases(rest, format!("(ite {is_invalid} nan.bits x.bits)"));
    Some(
        [rest]
            .into_iter()
            .chain((name == "remquo").then(|| cases(quotient, "#x00000000".to_owned())))
            .collect(),
    )
}
