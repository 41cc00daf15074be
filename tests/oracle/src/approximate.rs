//! The `half_` and `native_` functions, each of which is the full function in the exact profile.

use crate::Rule::{self, Formula};
use crate::arithmetic::divide;
use crate::number::Lane;

pub(crate) fn rule(name: &str) -> Option<Rule> {
    match name.strip_prefix("half_").or(name.strip_prefix("native_"))? {
        "recip" => Some(Formula(|x| divide(Lane::nearest(x[0].ty, 1.0), x[0]))),
        "log" => crate::rule("ln"),
        full @ ("cos" | "divide" | "exp" | "exp2" | "exp10" | "log2" | "log10" | "powr" | "rsqrt" | "sin"
        | "sqrt" | "tan") => crate::rule(full),
        _ => None,
    }
}
