//! Inputs of the kinds that builtin libraries get wrong, with their results worked out beforehand.

use std::collections::HashMap;
use std::sync::LazyLock;

use builtins_core::overload::Overload;
use builtins_core::{Scalar, Value};

/// One line of `known.txt`: a call of a scalar overload.
#[derive(Debug)]
pub struct KnownCase {
    /// The name on devices, without a prefix.
    pub name: &'static str,
    /// The arguments.
    pub args: Vec<Value>,
    /// The right result.
    pub result: Value,
}

/// Every known case. Each is among the inputs of all overloads with its name and lane types.
pub fn known_cases() -> impl Iterator<Item = KnownCase> {
    let lines = include_str!("known.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| parse(line).unwrap_or_else(|| panic!("known.txt has the malformed line `{line}`")))
}

/// The arguments of the cases that apply to each lane of `overload`.
pub(super) fn rows(overload: &Overload) -> impl Iterator<Item = Vec<u64>> {
    static BY_NAME: LazyLock<HashMap<&str, Vec<KnownCase>>> = LazyLock::new(|| {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        known_cases().for_each(|case| by_name.entry(case.name).or_default().push(case));
        by_name
    });
    let named = BY_NAME.get(overload.builtin.device_name(overload.result.scalar.into()).as_str());
    let lane_types = || overload.params.iter().map(|ty| ty.scalar);
    (named.into_iter().flatten())
        .filter(move |case| case.args.iter().map(|arg| arg.ty().scalar).eq(lane_types()))
        .map(|case| case.args.iter().map(|arg| arg.lanes()[0]).collect())
}

fn parse(line: &'static str) -> Option<KnownCase> {
    let value = |word: &str| {
        let (ty, digits) = word.split_once(":0x")?;
        let (scalar, bits) = (Scalar::from_name(ty)?, u64::from_str_radix(digits, 16).ok()?);
        (bits <= scalar.mask()).then(|| Value::scalar(scalar, bits))
    };
    let (call, result) = line.split_once(" = ")?;
    let (name, args) = call.split_once(' ')?;
    Some(KnownCase { name, args: args.split(' ').map(value).collect::<Option<_>>()?, result: value(result)? })
}
