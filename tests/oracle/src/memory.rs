//! Loads and stores, as functions between what memory holds and the value.

use crate::Rule::{self, Exactly};
use crate::convert;

pub(crate) fn rule(name: &str) -> Option<Rule> {
    match name {
        "vload" | "vstore" => Some(Exactly(|x| x[0])),
        "vload_half" | "vloada_half" => convert::with_modes(""),
        _ => convert::with_modes(name.strip_prefix("vstore_half").or(name.strip_prefix("vstorea_half"))?),
    }
}
