//! `fmod`, `remainder` and `remquo`, on integers that count the least positive number of the type.

use builtins_core::overload::Overload;

use super::Expected;
use crate::proofs::terms::{bit, extend, format, low};

pub(super) fn expected(overload: &Overload) -> Option<Vec<Expected>> {
    let name = Some(overload.builtin.name()).filter(|name| ["fmod", "remainder", "remquo"].contains(name))?;
    let float = overload.result.scalar;
    let ((exponent, significand), top) = (format(float), float.bits() - 1);
    let width = (1 << exponent) + significand;
    let units = |bits: &str| {
        let field =
            extend(&format!("((_ extract {} {}) {bits})", top - 1, significand - 1), false, exponent, width);
        let digits = |first| {
            extend(&format!("(concat #b{first} {})", low(significand - 1, bits)), false, significand, width)
        };
        format!(
            "(ite (= {field} (_ bv0 {width})) {} (bvshl {} (bvsub {field} (_ bv1 {width}))))",
            digits(0),
            digits(1)
        )
    };
    let is_invalid = "(or (fp.isNaN x) (fp.isNaN y) (fp.isInfinite x) (fp.isZero y))";
    let (reaches_one, rounds_up) = match name {
        "fmod" => ("(fp.geq (fp.abs x) (fp.abs y))", "false".to_owned()),
        _ => (
            "(fp.gt (fp.add RNE (fp.abs x) (fp.abs x)) (fp.abs y))",
            format!(
                "(or (bvugt rest (bvsub divisor rest)) (and (= rest (bvsub divisor rest)) (= {} #b1)))",
                bit("whole", 0)
            ),
        ),
    };
    let cases = |formula: String, otherwise: String| Expected::Cases {
        condition: format!("(and (not {is_invalid}) {reaches_one})"),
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
