//! Inputs of the kinds that builtin libraries get wrong, with their results worked out beforehand.

use std::collections::HashMap;
use std::sync::LazyLock;

use builtins_core::overload::Overload;
use builtins_core::{Type, Value};

/// One line of `known.txt`: a call of a scalar overload, or of one that sees vectors whole.
#[derive(Debug)]
pub struct KnownCase {
    /// The name on devices, without a prefix.
    pub name: &'static str,
    /// The arguments.
    pub args: Vec<Value>,
    /// The right results. Where a builtin has a bound on its error, they are the correctly rounded ones.
    pub results: Vec<Value>,
}

/// Every known case. One on scalars is among the inputs of all overloads with its name and lane types.
pub fn known_cases() -> impl Iterator<Item = KnownCase> {
    let lines = include_str!("known.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| parse(line).unwrap_or_else(|| panic!("known.txt has the malformed line `{line}`")))
}

/// The arguments of the cases that fit `overload`, with a scalar in every lane of a vector.
pub(super) fn cases(overload: &Overload) -> impl Iterator<Item = Vec<Value>> {
    static BY_NAME: LazyLock<HashMap<&str, Vec<KnownCase>>> = LazyLock::new(|| {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        known_cases().for_each(|case| by_name.entry(case.name).or_default().push(case));
        by_name
    });
    let named = BY_NAME.get(overload.builtin.device_name(overload.result.scalar.into()).as_str());
    let fits = |(arg, ty): (&Value, &Type)| arg.ty() == *ty || arg.ty() == ty.scalar.into();
    let widened = |(arg, &ty): (&Value, _)| Value::from_fn(ty, |lane| arg.lanes()[lane % arg.lanes().len()]);
    (named.into_iter().flatten())
        .filter(|case| case.args.len() == overload.params.len())
        .map(|case| case.args.iter().zip(&overload.params))
        .filter(move |pairs| pairs.clone().all(fits))
        .map(move |pairs| pairs.map(widened).collect())
}

fn parse(line: &'static str) -> Option<KnownCase> {
    let values = |words: &str| {
        words.split(' ').map(|word| Some(word.parse::<crate::Value>().ok()?.0)).collect::<Option<_>>()
    };
    let (call, results) = line.split_once(" = ")?;
    let (name, args) = call.split_once(' ')?;
    Some(KnownCase { name, args: values(args)?, results: values(results)? })
}
