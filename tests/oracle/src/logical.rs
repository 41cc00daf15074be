//! SPIR-V's relational and logical instructions.

use std::cmp::Ordering;

use crate::Rule::{self, Exactly, Truth};
use crate::number::Lane;
use crate::relational;

pub(crate) fn rule(name: &str) -> Option<Rule> {
    Some(match name.strip_prefix("op_")? {
        // A bool's only bit is its top bit.
        "any" => relational::rule("any")?,
        "all" => relational::rule("all")?,
        "is_nan" => relational::rule("isnan")?,
        "is_inf" => relational::rule("isinf")?,
        "is_finite" => relational::rule("isfinite")?,
        "is_normal" => relational::rule("isnormal")?,
        "sign_bit_set" => relational::rule("signbit")?,
        "ordered" => Truth(|x| floats(x).is_some()),
        "unordered" => Truth(|x| floats(x).is_none()),
        "logical_equal" => Truth(|x| x[0].is_true() == x[1].is_true()),
        "logical_not_equal" => Truth(|x| x[0].is_true() != x[1].is_true()),
        "logical_or" => Truth(|x| x[0].is_true() || x[1].is_true()),
        "logical_and" => Truth(|x| x[0].is_true() && x[1].is_true()),
        "logical_not" => Truth(|x| !x[0].is_true()),
        "select" => Exactly(|x| if x[0].is_true() { x[1] } else { x[2] }),
        "i_equal" => Truth(|x| x[0].int() == x[1].int()),
        "i_not_equal" => Truth(|x| x[0].int() != x[1].int()),
        "u_greater_than" => Truth(|x| x[0].unsigned() > x[1].unsigned()),
        "s_greater_than" => Truth(|x| x[0].signed() > x[1].signed()),
        "u_greater_than_equal" => Truth(|x| x[0].unsigned() >= x[1].unsigned()),
        "s_greater_than_equal" => Truth(|x| x[0].signed() >= x[1].signed()),
        "u_less_than" => Truth(|x| x[0].unsigned() < x[1].unsigned()),
        "s_less_than" => Truth(|x| x[0].signed() < x[1].signed()),
        "u_less_than_equal" => Truth(|x| x[0].unsigned() <= x[1].unsigned()),
        "s_less_than_equal" => Truth(|x| x[0].signed() <= x[1].signed()),
        "f_ord_equal" => Truth(|x| floats(x).is_some_and(Ordering::is_eq)),
        "f_unord_equal" => Truth(|x| floats(x).is_none_or(Ordering::is_eq)),
        "f_ord_not_equal" | "less_or_greater" => Truth(|x| floats(x).is_some_and(Ordering::is_ne)),
        "f_unord_not_equal" => Truth(|x| floats(x).is_none_or(Ordering::is_ne)),
        "f_ord_less_than" => Truth(|x| floats(x).is_some_and(Ordering::is_lt)),
        "f_unord_less_than" => Truth(|x| floats(x).is_none_or(Ordering::is_lt)),
        "f_ord_greater_than" => Truth(|x| floats(x).is_some_and(Ordering::is_gt)),
        "f_unord_greater_than" => Truth(|x| floats(x).is_none_or(Ordering::is_gt)),
        "f_ord_less_than_equal" => Truth(|x| floats(x).is_some_and(Ordering::is_le)),
        "f_unord_less_than_equal" => Truth(|x| floats(x).is_none_or(Ordering::is_le)),
        "f_ord_greater_than_equal" => Truth(|x| floats(x).is_some_and(Ordering::is_ge)),
        "f_unord_greater_than_equal" => Truth(|x| floats(x).is_none_or(Ordering::is_ge)),
        _ => return None,
    })
}

fn floats(x: &[Lane]) -> Option<Ordering> {
    x[0].float().partial_cmp(&x[1].float())
}
