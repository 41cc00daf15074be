//! OpenCL's relational functions, by the processor's own comparisons.

use builtins_core::{Type, Value};

use crate::Rule::{self, Exactly, Truth, Whole};
use crate::number::Lane;

pub(crate) fn rule(name: &str) -> Option<Rule> {
    Some(match name {
        "isnan" => Truth(|x| x[0].float().is_nan()),
        "isinf" => Truth(|x| x[0].float().is_infinite()),
        "isfinite" => Truth(|x| x[0].float().is_finite()),
        "isnormal" => Truth(|x| x[0].is_normal()),
        "signbit" => Truth(|x| x[0].is_negative()),
        "isequal" => Truth(|x| x[0].float() == x[1].float()),
        "isnotequal" => Truth(|x| x[0].float() != x[1].float()),
        "isgreater" => Truth(|x| x[0].float() > x[1].float()),
        "isgreaterequal" => Truth(|x| x[0].float() >= x[1].float()),
        "isless" => Truth(|x| x[0].float() < x[1].float()),
        "islessequal" => Truth(|x| x[0].float() <= x[1].float()),
        "islessgreater" => {
            Truth(|x| x[0].float().partial_cmp(&x[1].float()).is_some_and(|order| order.is_ne()))
        }
        "isordered" => Truth(|x| !x[0].is_nan() && !x[1].is_nan()),
        "isunordered" => Truth(|x| x[0].is_nan() || x[1].is_nan()),
        "any" => Whole(|x, result| Value::from_fn(result, |_| top_bits(&x[0]).any(|set| set).into())),
        "all" => Whole(|x, result| Value::from_fn(result, |_| top_bits(&x[0]).all(|set| set).into())),
        "bitselect" => Exactly(|x| x[0].with_bits(|bit| x[usize::from(x[2].bit(bit))].bit(bit))),
        "select" => Whole(select),
        _ => return None,
    })
}

fn top_bits(value: &Value) -> impl Iterator<Item = bool> {
    (0..value.lanes().len()).map(|index| Lane::of(value, index).is_negative())
}

fn select(args: &[Value], result: Type) -> Value {
    Value::from_fn(result, |index| {
        let condition = Lane::of(&args[2], index);
        let takes_second = if result.is_vector() { condition.is_negative() } else { condition.is_true() };
        args[usize::from(takes_second)].lanes()[index]
    })
}
