//! What the report says of the module as a whole.

use super::LinkOptions;
use super::contraction::Guard;
use super::module::{FLOATS, Module, Trust};
use crate::{Feature, Profile};

const UNGUARDED: &str = "a kernel of another module can reach our float arithmetic, and needs the execution \
    mode ContractionOff to keep products and sums apart";

pub(super) fn drivers_division(builtin: &str) -> String {
    format!("the quotient in `{builtin}` is the driver's, unless `--only` also has `divide`")
}

pub(super) fn notes(module: &Module, options: &LinkOptions, guard: &Guard) -> Vec<String> {
    let mut notes = Vec::from_iter(guard.is_partial.then(|| UNGUARDED.to_owned()));
    if options.profile == Profile::Native {
        return notes;
    }
    for entry in &module.declared.entry_points {
        let (name, modes) = (entry.name.escape_debug(), module.declared.modes_of(entry.function));
        let types_with = |wanted: &dyn Fn(Trust) -> bool| {
            let floats =
                FLOATS.into_iter().filter(|&it| modes.of(it).is_some_and(|mode| wanted(mode.trust())));
            let names = Vec::from_iter(floats.map(|float| float.opencl_name())).join(", ");
            Some(names).filter(|names| !names.is_empty())
        };
        notes.extend(if options.features.contains(&Feature::Ieee) {
            let voided = types_with(&|trust| trust == Trust::Nothing);
            voided.map(|types| format!("the execution modes of `{name}` rule out ieee for {types}"))
        } else {
            let given = types_with(&|trust| trust >= Trust::IeeeInCore);
            given.map(|types| format!("the execution modes of `{name}` give ieee for {types}"))
        });
    }
    notes
}
