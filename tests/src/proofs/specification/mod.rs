//! What each builtin must give, in SMT-LIB: floats in the theory of floating point, and integers in
//! enough bits that nothing overflows.
//!
//! These follow the OpenCL C and SPIR-V specifications and the documented results. They share
//! nothing with the definitions. Their terms use the names of [`vocabulary`].

mod conversion;
mod float;
mod integer;
mod relational;
mod remainder;
pub(super) mod vocabulary;

use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type};
use builtins_gen::internal::smt;

use super::terms::value_of;

/// One lane of a result. Each form fixes every bit, so no specification can be too weak.
pub(super) enum Expected {
    /// A `Bool`, given as the result's type has it.
    Truth(String),
    /// The result's bits.
    Bits(String),
    /// A float's value, and its bits where that is a NaN.
    Float { value: String, nan: &'static str },
    /// Where `condition` holds, the one `result` that meets `formula`. The two cases are proved apart,
    /// and `otherwise` must hold whatever the body's products are.
    Cases { condition: String, formula: String, otherwise: Box<Expected> },
}

impl Expected {
    /// The formula that says `result` is this.
    pub(super) fn formula(&self, result: Type) -> String {
        match self {
            Expected::Truth(truth) if result.scalar != Scalar::Bool => {
                let yes = if result.is_vector() { result.scalar.mask() } else { 1 };
                let [yes, no] = [yes, 0].map(|bits| smt::constant(result.scalar, bits));
                format!("(= result (ite {truth} {yes} {no}))")
            }
            Expected::Truth(term) | Expected::Bits(term) => format!("(= result {term})"),
            Expected::Cases { condition, formula, otherwise } => {
                format!("(ite {condition} {formula} {})", otherwise.formula(result))
            }
            Expected::Float { value, nan } => {
                let result = value_of("result", result.scalar);
                format!("(let ((value {value})) (ite (fp.isNaN value) (= result {nan}) (= {result} value)))")
            }
        }
    }
}

/// What any lane of each result of `overload` gives, or `None` for a builtin with no specification.
pub(super) fn expected(overload: &Overload) -> Option<Vec<Expected>> {
    let by_kind = if overload.params[0].scalar.is_float() { float::expected } else { integer::expected };
    let one =
        [relational::expected, conversion::expected, by_kind].iter().find_map(|family| family(overload));
    one.map(|one| vec![one])
        .or_else(|| float::in_two_parts(overload))
        .or_else(|| remainder::expected(overload))
}
