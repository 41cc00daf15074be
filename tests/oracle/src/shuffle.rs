//! Shuffles, by indexing the joined vectors.

use builtins_core::{Type, Value};

use crate::Rule::{self, Whole};

pub(crate) fn rule(name: &str) -> Option<Rule> {
    matches!(name, "shuffle" | "shuffle2").then_some(Whole(shuffle))
}

fn shuffle(args: &[Value], result: Type) -> Value {
    let (mask, sources) = args.split_last().expect("a shuffle has a mask");
    let joined: Vec<u64> = sources.iter().flat_map(Value::lanes).copied().collect();
    Value::from_fn(result, |index| joined[(mask.lanes()[index] % joined.len() as u64) as usize])
}
