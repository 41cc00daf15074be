//! The builtins whose first argument is a float, relationals and conversions aside.

use builtins_core::overload::Overload;

use super::Expected;
use super::vocabulary::integer_bits;
use crate::proofs::terms::{self, ROOMY, exponent, format, has_no_exponent, scaled, to_float};

pub(super) fn expected(overload: &Overload) -> Option<Expected> {
    let float = overload.params[0].scalar;
    let to_own = to_float(format(float));
    let special = |name: &str| terms::special(name, float);
    let is_special = has_no_exponent("x");
    let (zero, one) = (special("+zero"), format!("({to_own} RNE 1.0)"));
    let top = float.bits() - 1;
    let magnitude = format!("((_ extract {} 0) x.bits)", top - 1);

    let bits = |term: &str| Expected::Bits(term.to_owned());
    let number = |value: &str| Expected::Float { value: value.to_owned(), nan: "nan.bits" };
    let quieting = |value: &str| Expected::Float { value: value.to_owned(), nan: "(bvor x.bits quiet.bit)" };
    let integral = |mode: &str| quieting(&terms::integral("x", float, mode));
    let by_magnitude = |order: &str, tie: &str| {
        let wins = |a: &str, b: &str| format!("({order} (fp.abs {a}) (fp.abs {b}))");
        number(&format!("(ite {} x (ite {} y ({tie} x y)))", wins("x", "y"), wins("y", "x")))
    };

    Some(match overload.builtin.name() {
        "fmin" => number("(least x y)"),
        "fmax" => number("(greatest x y)"),
        "fminimum" => number("(ite (fp.isNaN x) x (ite (fp.isNaN y) y (least x y)))"),
        "fmaximum" => number("(ite (fp.isNaN x) x (ite (fp.isNaN y) y (greatest x y)))"),
        "clamp" => number("(least (greatest x y) z)"),
        "min3" => number("(least (least x y) z)"),
        "max3" => number("(greatest (greatest x y) z)"),
        "med3" => {
            number("(ite (or (fp.isNaN x) (fp.isNaN y) (fp.isNaN z)) (least (least x y) z) (median x y z))")
        }
        "min" => bits("(ite (fp.lt y x) y.bits x.bits)"),
        "max" => bits("(ite (fp.lt x y) y.bits x.bits)"),
        "minmag" => by_magnitude("fp.lt", "least"),
        "maxmag" => by_magnitude("fp.gt", "greatest"),

        "fabs" => bits(&format!("(concat #b0 {magnitude})")),
        "copysign" => bits(&format!("(concat ((_ extract {top} {top}) y.bits) {magnitude})")),
        "sign" => number(&format!(
            "(ite (fp.gt x {zero}) {one} (ite (fp.lt x {zero}) (fp.neg {one}) (ite (fp.isNaN x) {zero} x)))"
        )),
        "step" => number(&format!("(ite (fp.lt y x) {zero} {one})")),

        "ceil" => integral("RTP"),
        "floor" => integral("RTN"),
        "trunc" => integral("RTZ"),
        "rint" => integral("RNE"),
        "round" => integral("RNA"),

        "ilogb" => bits(&format!(
            "(wrap (ite (fp.isZero x) lowest (ite {is_special} highest ((_ sign_extend {}) {}))))",
            integer_bits(overload) - ROOMY.0,
            exponent("x"),
        )),
        "logb" => quieting(&format!(
            "(ite (fp.isZero x) {} (ite {is_special} (fp.abs x) ({to_own} RNE {})))",
            special("-oo"),
            exponent("x"),
        )),
        "ldexp" => quieting(&format!(
            "(ite {is_special} x ({to_own} RNE {}))",
            scaled("x", "y", integer_bits(overload))
        )),
        "nextafter" => number(&format!(
            "(ite (fp.eq x y) y (ite (fp.lt x y) {} (ite (fp.gt x y) (fp.neg {}) {})))",
            next_up("x", overload),
            next_up("(fp.neg x)", overload),
            special("NaN"),
        )),
        _ => return None,
    })
}

pub(super) fn in_two_parts(overload: &Overload) -> Option<Vec<Expected>> {
    let float = Some(overload.result.scalar).filter(|scalar| scalar.is_float())?;
    let quieting = |value: String| Expected::Float { value, nan: "(bvor x.bits quiet.bit)" };
    let is_special = has_no_exponent("x");
    Some(match overload.builtin.name() {
        "frexp" => {
            let power = format!("(bvadd {} #x00000001)", terms::extend(&exponent("x"), true, ROOMY.0, 32));
            let fraction =
                format!("({} RNE {})", to_float(format(float)), scaled("x", &format!("(bvneg {power})"), 32));
            vec![
                quieting(format!("(ite {is_special} x {fraction})")),
                Expected::Bits(format!("(ite {is_special} #x00000000 {power})")),
            ]
        }
        "modf" => {
            let whole = terms::integral("x", float, "RTZ");
            let size = format!(
                "(ite (fp.isInfinite x) {} (fp.abs (fp.sub RNE x {whole})))",
                terms::special("+zero", float)
            );
            vec![
                quieting(format!("(let ((size {size})) (ite (fp.isNegative x) (fp.neg size) size))")),
                quieting(whole),
            ]
        }
        _ => return None,
    })
}

/// IEEE 754's nextUp: add the least positive value, rounding up. That would leave -infinity where
/// it is, and give the wrong zero.
fn next_up(value: &str, overload: &Overload) -> String {
    let float = overload.result.scalar;
    let (exponent, significand) = format(float);
    let tiny = format!("({} (_ bv1 {}))", to_float(format(float)), float.bits());
    let lowest = format!("({} RTZ (fp.neg ({} RNE 2.0 4096)))", to_float(format(float)), to_float(ROOMY));
    format!(
        "(ite (= {value} (_ -oo {exponent} {significand})) {lowest}
           (ite (= {value} (fp.neg {tiny})) (_ -zero {exponent} {significand}) (fp.add RTP {value} {tiny})))"
    )
}
