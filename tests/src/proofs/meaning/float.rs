//! IEEE 754's operations, as a device with some [`Rules`](super::Rules) may carry them out.

use builtins_core::Scalar;

use super::Rounding;
use super::integer::End;
use super::step::Step;
use crate::proofs::terms::{self, bit, format, has_no_exponent, low, special, to_float, top_bit, value_of};

/// What a minimum or maximum promises.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// IEEE 754-2019's minimumNumber: a NaN is passed over, and -0 is below +0.
    Number,
    /// IEEE 754-2019's minimum: a NaN gives a NaN, and -0 is below +0.
    Propagating,
    /// C's `fmin`: a quiet NaN is passed over, a signalling one may be, and of two zeros either is taken.
    Loose,
    /// With a NaN or two zeros, either operand.
    Unordered,
}

fn is_not_finite(value: &str) -> String {
    format!("(or (fp.isNaN {value}) (fp.isInfinite {value}))")
}

impl Step<'_> {
    fn either_zero(&mut self, float: Scalar) -> String {
        self.either(&special("+zero", float), &special("-zero", float))
    }

    /// `value`, as the rules may change it on its way in or out.
    fn relaxed(&mut self, value: String, float: Scalar, is_tiny: impl FnOnce(&str) -> String) -> String {
        let mut value = self.name(value);
        if self.rules.flushes {
            let zero = self.either_zero(float);
            let flushed = format!("(ite {} {} {value})", is_tiny(&value), self.either(&zero, &value));
            value = self.name(flushed);
        }
        if self.rules.fast_math {
            self.open_if(is_not_finite(&value));
            let zero = self.either_zero(float);
            value = self.name(format!("(ite (fp.isZero {value}) {zero} {value})"));
        }
        value
    }

    /// The value that the instruction sees in an operand.
    pub(super) fn read(&mut self, bits: &str, float: Scalar) -> String {
        self.relaxed(value_of(bits, float), float, |value| format!("(fp.isSubnormal {value})"))
    }

    /// The values of `N` operands of one float type.
    fn values<const N: usize>(&mut self) -> Option<[String; N]> {
        let float = Some(self.first()).filter(|first| first.is_float())?;
        Some(self.uniform()?.map(|bits| self.read(&bits, float)))
    }

    /// The same, if the result has that type too.
    fn values_like_result<const N: usize>(&mut self) -> Option<[String; N]> {
        if self.first() == self.result { self.values() } else { None }
    }

    fn bits_of(&mut self, value: &str) -> String {
        format!("(ite (fp.isNaN {value}) {} (fp.to_ieee_bv {value}))", self.any_nan(self.result))
    }

    /// The bits of a result that needs no rounding.
    fn exactly(&mut self, value: String) -> String {
        let value = self.relaxed(value, self.result, |value| format!("(fp.isSubnormal {value})"));
        self.bits_of(&value)
    }

    /// `in_mode` of `mode`, or else of what the rules allow.
    pub(super) fn in_some_mode(&mut self, mode: Option<&str>, in_mode: impl Fn(&str) -> String) -> String {
        match (mode, self.rules.rounding) {
            (Some(mode), _) => in_mode(mode),
            (None, Rounding::EitherNeighbour) => self.either(&in_mode("RTN"), &in_mode("RTP")),
            (None, Rounding::HalfMayTruncate) if self.result == Scalar::F16 => {
                self.either(&in_mode("RNE"), &in_mode("RTZ"))
            }
            (None, _) => in_mode("RNE"),
        }
    }

    /// The bits of a result that is rounded once.
    pub(super) fn rounded(&mut self, mode: Option<&str>, in_mode: impl Fn(&str) -> String) -> String {
        let value = self.in_some_mode(mode, &in_mode);
        let is_tiny =
            |_: &str| format!("(or (fp.isSubnormal {}) (fp.isSubnormal {}))", in_mode("RTN"), in_mode("RTP"));
        let value = self.relaxed(value, self.result, is_tiny);
        self.bits_of(&value)
    }

    /// `fp.add`, `fp.fma` or the like.
    pub(super) fn arithmetic<const N: usize>(&mut self, operator: &str) -> Option<String> {
        let operands = self.values_like_result::<N>()?.join(" ");
        Some(self.rounded(None, |mode| format!("({operator} {mode} {operands})")))
    }

    /// A quotient within 2.5 ulp of the type `precision`, and so within 3 of the nearest. It is open where the
    /// divisor or the quotient is near an end of that type's range, or beyond.
    pub(super) fn rough_quotient(&mut self, precision: Scalar) -> Option<String> {
        let ([x, y], float) = (self.values_like_result()?, self.result);
        let (exponent, significand) = format(float);
        let nearest = self.name(format!("(fp.div RNE {x} {y})"));
        let (bias, reach) = ((1 << (exponent - 1)) - 1, (1 << (format(precision).0 - 1)) - 2);
        let power = |field: &str| format!("(fp #b0 {field} (_ bv0 {}))", significand - 1);
        let [least, most] =
            [bias - reach, bias + reach].map(|field| power(&format!("(_ bv{field} {exponent})")));
        for value in [&y, &nearest] {
            self.open_if(format!("(not (fp.leq {least} (fp.abs {value}) {most}))"));
        }
        let field =
            format!("((_ extract {} {}) (fp.to_ieee_bv {nearest}))", float.bits() - 2, significand - 1);
        let ulps =
            format!("({} RNE (/ 3.0 {}.0))", to_float(format(float)), 1_u64 << (format(precision).1 - 1));
        let error = self.name(format!("(fp.mul RTP {} {ulps})", power(&field)));
        let bits = self.any(float);
        let is_near = format!(
            "(fp.leq (fp.sub RTN {nearest} {error}) {} (fp.add RTP {nearest} {error}))",
            value_of(&bits, float)
        );
        Some(format!("(ite {is_near} {bits} (fp.to_ieee_bv {nearest}))"))
    }

    /// The first operand times two to the power of the second.
    pub(super) fn scaled(&mut self) -> Option<String> {
        let [(x, float), (power, Scalar::I32)] = self.lanes()? else { return None };
        let x = (float.is_float() && float == self.result).then(|| self.read(&x, float))?;
        let exact = self.name(terms::scaled(&x, &power, 32));
        let to_own = to_float(format(float));
        Some(
            self.rounded(None, |mode| format!("(ite {} {x} ({to_own} {mode} {exact}))", has_no_exponent(&x))),
        )
    }

    /// A whole number. A zero has the operand's sign.
    pub(super) fn integral(&mut self, mode: &str) -> Option<String> {
        let [x] = self.values_like_result()?;
        Some(self.exactly(terms::integral(&x, self.result, mode)))
    }

    /// The same, but a zero from an operand that is not zero has either sign.
    pub(super) fn integral_of_either_zero(&mut self, mode: &str) -> Option<String> {
        let [x] = self.values_like_result()?;
        let (whole, zero) =
            (self.name(terms::integral(&x, self.result, mode)), self.either_zero(self.result));
        Some(self.exactly(format!("(ite (and (fp.isZero {whole}) (not (fp.isZero {x}))) {zero} {whole})")))
    }

    /// The exponent that C's `frexp` gives, and 0 where there is none.
    pub(super) fn power_above(&mut self) -> Option<String> {
        let [x] = self.values().filter(|_| self.result == Scalar::I32)?;
        let exponent = terms::extend(&terms::exponent(&x), true, terms::ROOMY.0, 32);
        Some(format!("(ite {} #x00000000 (bvadd {exponent} #x00000001))", has_no_exponent(&x)))
    }

    /// The fraction that C's `frexp` gives: the sign and digits of the operand, with the exponent of 1/2.
    pub(super) fn fraction_below_one(&mut self) -> Option<String> {
        let [x] = self.values_like_result()?;
        let fraction = format!("({} RNE {})", to_float(format(self.result)), terms::with_exponent(&x, -1));
        Some(self.exactly(format!("(ite {} {x} {fraction})", has_no_exponent(&x))))
    }

    pub(super) fn float_extreme(&mut self, end: End, order: Order) -> Option<String> {
        let ([x, y], bits) = (self.values_like_result()?, self.uniform::<2>()?);
        let (lower, higher) = match end {
            End::Least => (&y, &x),
            End::Greatest => (&x, &y),
        };
        let zeros_differ = match order {
            Order::Number | Order::Propagating => format!("(fp.isNegative {lower})"),
            Order::Loose | Order::Unordered => self.any(Scalar::Bool),
        };
        let is_below =
            format!("(or (fp.lt {lower} {higher}) (and (fp.isZero {x}) (fp.isZero {y}) {zeros_differ}))");
        let (number, nan) = (format!("(ite (fp.isNaN {x}) {y} {x})"), special("NaN", self.result));
        let with_nan = match order {
            Order::Number => number,
            Order::Propagating => nan,
            Order::Unordered => self.either(&x, &y),
            Order::Loose => {
                let quiet_bit = |bits: &str| bit(bits, format(self.result).1 - 2);
                let signals = |(value, bits): (&String, &String)| {
                    format!("(and (fp.isNaN {value}) (= {} #b0))", quiet_bit(bits))
                };
                let signalling = terms::each([&x, &y].into_iter().zip(&bits), signals);
                format!("(ite (or {signalling}) {} {number})", self.either(&nan, &number))
            }
        };
        Some(
            self.exactly(format!(
                "(ite (or (fp.isNaN {x}) (fp.isNaN {y})) {with_nan} (ite {is_below} {y} {x}))"
            )),
        )
    }

    /// The first operand with the sign bit of the second, or else with none. No other bit changes.
    pub(super) fn with_sign_bit<const N: usize>(&mut self) -> Option<String> {
        let operands =
            self.uniform::<N>().filter(|_| self.first() == self.result && self.result.is_float())?;
        let top = self.result.bits() - 1;
        let sign = operands.get(1).map_or("#b0".to_owned(), |y| bit(y, top));
        Some(format!("(concat {sign} {})", low(top, &operands[0])))
    }

    /// The magnitude, as arithmetic: the rules apply.
    pub(super) fn float_magnitude(&mut self) -> Option<String> {
        let [x] = self.values_like_result()?;
        Some(self.exactly(format!("(fp.abs {x})")))
    }

    fn has_sign(&self, value: &str, bits: &str) -> String {
        format!("(ite (fp.isNaN {value}) {} (fp.isNegative {value}))", top_bit(bits, self.first()))
    }

    /// The magnitude of one operand with the sign of another, as arithmetic.
    pub(super) fn with_sign(&mut self) -> Option<String> {
        let ([x, y], [_, y_bits]) = (self.values_like_result()?, self.uniform()?);
        Some(self.exactly(format!("(ite {} (fp.neg (fp.abs {x})) (fp.abs {x}))", self.has_sign(&y, &y_bits))))
    }

    /// Whether the sign is set, as arithmetic.
    pub(super) fn sign_is_set(&mut self) -> Option<String> {
        let ([x], [bits]) = (self.values()?, self.uniform()?);
        (self.result == Scalar::Bool).then(|| self.has_sign(&x, &bits))
    }

    /// 0 if the second operand is below the first, and otherwise 1.
    pub(super) fn threshold(&mut self) -> Option<String> {
        let [edge, x] = self.values_like_result()?;
        let [zero, one] = [0, 1].map(|number| format!("({} RNE {number}.0)", to_float(format(self.result))));
        Some(self.exactly(format!("(ite (fp.lt {x} {edge}) {zero} {one})")))
    }

    /// Whether the operand is `nan`, `inf`, `normal` or `finite`. Flushing changes none of these.
    pub(super) fn is_in_class(&mut self, class: &str) -> Option<String> {
        self.rules.flushes = false;
        let [x] = self.values().filter(|_| self.result == Scalar::Bool)?;
        Some(match class {
            "nan" => format!("(fp.isNaN {x})"),
            "inf" => format!("(fp.isInfinite {x})"),
            "normal" => format!("(fp.isNormal {x})"),
            "finite" => format!("(not {})", is_not_finite(&x)),
            _ => return None,
        })
    }

    /// Whether the operands stand in one of `relations`: `<`, `=`, `>`, and `?` for unordered.
    pub(super) fn is_related(&mut self, relations: &str) -> Option<String> {
        let [x, y] = self.values().filter(|_| self.result == Scalar::Bool)?;
        let holds = |relation| match relation {
            '<' => format!("(fp.lt {x} {y})"),
            '=' => format!("(fp.eq {x} {y})"),
            '>' => format!("(fp.gt {x} {y})"),
            _ => format!("(fp.isNaN {x}) (fp.isNaN {y})"),
        };
        Some(format!("(or {})", terms::each(relations.chars(), holds)))
    }

    /// One of C's comparison operators.
    pub(super) fn compare_as_c(&mut self, operator: &str) -> Option<String> {
        self.is_related(match operator {
            "==" => "=",
            "!=" => "<>?",
            _ => operator,
        })
    }

    /// The minimum or maximum of integers, or of floats in this order.
    pub(super) fn extreme(&mut self, end: End, order: Order) -> Option<String> {
        if self.first().is_float() { self.float_extreme(end, order) } else { self.integer_extreme(end) }
    }
}
