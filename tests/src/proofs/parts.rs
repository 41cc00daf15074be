//! Conditions on the arguments that cut a query which is too hard whole into parts that are not.
//!
//! The prover adds the part that meets none of them, so they cannot lose an input.

use builtins_core::Scalar::{F32, F64, I64, U64};
use builtins_core::ir::{Binary, Function, Op};
use builtins_core::overload::Overload;

use super::terms::format;

/// Whether these bits of an argument are `value`.
fn is(name: &str, high: u32, low: u32, value: u32) -> String {
    format!("(= ((_ extract {high} {low}) {name}.bits) (_ bv{value} {}))", high - low + 1)
}

/// By their leading bit.
fn denormals(overload: &Overload) -> Vec<String> {
    let float = overload.params[0].scalar;
    (0..format(float).1 - 1).map(|leading| is("x", float.bits() - 2, leading, 1)).collect()
}

/// Of a normal number, by how many normal powers of two it takes, and by how many digits a denormal result loses.
fn scalings(overload: &Overload) -> Vec<String> {
    let float = overload.params[0].scalar;
    let (bias, fraction) = ((1 << (format(float).0 - 1)) - 1, format(float).1 - 1);
    let power_is = |order: &str, limit: i32| format!("({order} y.bits #x{limit:08x})");
    let exponent =
        format!("(bvadd ((_ extract {} {fraction}) x.bits) ((_ extract 5 0) y.bits))", fraction + 5);
    let by_digits = |[above, least]: [i32; 2]| {
        let range = format!("{} {}", power_is("bvslt", above), power_is("bvsge", least));
        Vec::from_iter(
            (0..8).map(|eights| format!("{range} (= ((_ extract 5 3) {exponent}) (_ bv{eights} 3))")),
        )
    };
    let between = [[1 - bias, 2 - 2 * bias], [bias + 1, 1 - bias]].map(by_digits).concat();
    let powers = [power_is("bvsgt", bias), power_is("bvslt", 2 - 2 * bias)].into_iter().chain(between);
    powers.map(|power| format!("(and (not {}) {power})", is("x", float.bits() - 2, fraction, 0))).collect()
}

/// The exponents of a double from 1/2 to where no fraction is left, four at a time.
fn with_a_fraction() -> Vec<String> {
    (1020 / 4..1076 / 4).map(|fours| is("x", 62, 54, fours)).collect()
}

pub(super) fn of_body(overload: &Overload) -> Vec<String> {
    match (overload.builtin.name(), overload.params[0].scalar) {
        ("ldexp", F64) => denormals(overload),
        ("modf", F64) => with_a_fraction(),
        ("bitfield_extract_signed", I64 | U64) => (0..64).map(|offset| is("y", 31, 0, offset)).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn of_mapping(overload: &Overload, lowered: &Function) -> Vec<String> {
    let uses = |op: Binary| {
        lowered
            .all_nodes()
            .any(|node| node.ty.scalar.is_float() && matches!(node.op, Op::Binary(used, ..) if used == op))
    };
    match (overload.builtin.name(), overload.params[0].scalar) {
        ("ldexp", F32 | F64) if uses(Binary::Mul) => [denormals(overload), scalings(overload)].concat(),
        ("floor" | "ceil" | "round", F64) if uses(Binary::Add) => with_a_fraction(),
        ("modf", F64) if !uses(Binary::Sub) => Vec::new(),
        _ => of_body(overload),
    }
}
