//! The names that specifications use, defined for the types of one overload.
//!
//! | Name | Meaning |
//! |---|---|
//! | `x`, `y`, `z`, `w` | The arguments' values: a `Float`, an `Integer` or a `Bool` |
//! | `x.bits` | An argument's bits. A lane of a vector that the builtin sees whole is `x3.bits` |
//! | `Float`, `Integer` | The first argument's float sort; a signed bit-vector twice as wide as any type here |
//! | `zero`, `one`, `width` | Values of `Integer`; `width` is the first argument's |
//! | `wrap`, `saturate` | The bits of an integer result, from an `Integer` |
//! | `nan.bits`, `quiet.bit` | Of a float result: the NaN that builtins make, and the quiet bit |
//! | `below`, `least`, `greatest`, `median` | The order of the first argument's type; see below |

use builtins_core::Scalar;
use builtins_core::overload::Overload;
use builtins_gen::internal::smt;

use crate::proofs::terms::{extend, format, value_of};

/// The arguments, in order.
pub(in crate::proofs) const ARGUMENTS: [&str; 4] = ["x", "y", "z", "w"];

/// IEEE 754-2019 minimumNumber and maximumNumber.
const FLOAT_ORDER: &str = "
(define-fun below ((a Float) (b Float)) Bool (or (fp.lt a b) (and (fp.isNegative a) (fp.isPositive b))))
(define-fun least ((a Float) (b Float)) Float (ite (or (fp.isNaN a) (below b a)) b a))
(define-fun greatest ((a Float) (b Float)) Float (ite (or (fp.isNaN a) (below a b)) b a))
(define-sort Ordered () Float)";

const INTEGER_ORDER: &str = "
(define-fun below ((a Integer) (b Integer)) Bool (bvslt a b))
(define-fun least ((a Integer) (b Integer)) Integer (ite (below b a) b a))
(define-fun greatest ((a Integer) (b Integer)) Integer (ite (below a b) b a))
(define-sort Ordered () Integer)";

/// The one of three that is neither below both others nor above both.
const MEDIAN: &str = "
(define-fun outside ((a Ordered) (b Ordered) (c Ordered)) Bool
  (or (and (below a b) (below a c)) (and (below b a) (below c a))))
(define-fun median ((a Ordered) (b Ordered) (c Ordered)) Ordered
  (ite (not (outside a b c)) a (ite (not (outside b a c)) b c)))";

fn float_sort(float: Scalar) -> String {
    let (exponent, significand) = format(float);
    format!("(_ FloatingPoint {exponent} {significand})")
}

/// The width of `Integer`: room for a product, a sum and a sign.
pub(super) fn integer_bits(overload: &Overload) -> u32 {
    2 * overload.types().map(|ty| ty.scalar.bits()).max().unwrap_or_default() + 2
}

/// The definitions, for a result of this type. The bits of every argument must be declared before them.
pub(in crate::proofs) fn define(overload: &Overload, result: Scalar, whole: &[bool]) -> String {
    let (first, wide) = (overload.params[0].scalar, integer_bits(overload));
    let integer = |bits: &str, scalar: Scalar| extend(bits, scalar.is_signed(), scalar.bits(), wide);
    let constant = |name: &str, sort: &str, value: String| format!("(define-fun {name} () {sort} {value})");

    let mut lines = vec![format!("(define-sort Integer () (_ BitVec {wide}))")];
    for (name, value) in [("zero", 0), ("one", 1), ("width", first.bits())] {
        lines.push(constant(name, "Integer", format!("(_ bv{value} {wide})")));
    }
    if first.is_float() {
        lines.push(format!("(define-sort Float () {})", float_sort(first)));
    }
    lines.extend([if first.is_float() { FLOAT_ORDER } else { INTEGER_ORDER }, MEDIAN].map(str::to_owned));

    for ((name, ty), _) in ARGUMENTS.iter().zip(&overload.params).zip(whole).filter(|(_, whole)| !**whole) {
        let bits = format!("{name}.bits");
        lines.push(match ty.scalar {
            Scalar::Bool => constant(name, "Bool", bits),
            int if int.is_int() => constant(name, "Integer", integer(&bits, int)),
            float => constant(name, &float_sort(float), value_of(&bits, float)),
        });
    }

    let sort = smt::sort(result);
    if result.is_float() {
        let quiet = 1 << (format(result).1 - 2);
        lines.push(constant("nan.bits", &sort, smt::constant(result, result.mask() >> 1)));
        lines.push(constant("quiet.bit", &sort, smt::constant(result, quiet)));
    } else if result.is_int() {
        let lowest = if result.is_signed() { result.sign_bit() } else { 0 };
        for (name, bits) in [("lowest", lowest), ("highest", lowest ^ result.mask())] {
            lines.push(constant(name, "Integer", integer(&smt::constant(result, bits), result)));
        }
        let top = result.bits() - 1;
        lines.push(format!("(define-fun wrap ((a Integer)) {sort} ((_ extract {top} 0) a))"));
        lines.push(format!(
            "(define-fun saturate ((a Integer)) {sort}
               (wrap (ite (bvslt a lowest) lowest (ite (bvsgt a highest) highest a))))"
        ));
    }
    lines.join("\n")
}
