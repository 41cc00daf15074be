//! The host's instructions: methods of Rust's primitive types, and `as`.
//!
//! Sources: the standard library's documentation of each method, and of `f32` for "NaN bit patterns", by which
//! arithmetic and casts may give one of several NaNs; the Rust Reference, "Numeric cast".

use super::conversion::{Excess, Modes};
use super::step::Step;
use crate::proofs::terms;

pub(super) fn method(name: &str, step: &mut Step) -> Option<String> {
    match name {
        // To nearest even for a float. Toward zero for an integer, saturating, and 0 for a NaN.
        "as" => step.converted(Modes::default(), Excess::Saturates),
        "count_ones" => step.of_bits(terms::ones),
        "leading_zeros" => step.of_bits(terms::leading_zeros),
        "trailing_zeros" => step.of_bits(terms::trailing_zeros),
        "reverse_bits" => step.of_bits(terms::reversed),
        "rotate_left" => step.rotation_left(),
        "saturating_add" => step.saturating("bvadd"),
        "saturating_sub" => step.saturating("bvsub"),
        "abs_diff" => step.distance(),
        // The host crate's own: `*` on operands that are cast to twice their width.
        "mul_high" => step.high_product(),
        // Both promise the exact result, rounded.
        "sqrt" => step.arithmetic::<1>("fp.sqrt"),
        "mul_add" => step.arithmetic::<3>("fp.fma"),
        "is_nan" => step.is_in_class("nan"),
        "is_infinite" => step.is_in_class("inf"),
        "is_finite" => step.is_in_class("finite"),
        "is_normal" => step.is_in_class("normal"),
        _ => None,
    }
}
