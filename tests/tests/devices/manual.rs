//! docs/drivers.md shows the faults that the suites allow, and the deviations name real instructions.

use builtins_gen::internal::device::deviations::{Deviation, TABLE};
use builtins_gen::{Library, internal};
use builtins_tests::tools::repository;

use crate::faults::{FAULTS, Fault};

#[test]
fn the_manual_lists_the_drivers_faults() {
    let row = |Fault { runtimes, deviation, .. }: &Fault| {
        let Deviation { instructions, input, result } = deviation;
        let runtimes = Vec::from_iter(runtimes.iter().map(|runtime| format!("{runtime:?}"))).join(", ");
        let names = Vec::from_iter(deviation.names(instructions[0].0)).join("`, `");
        format!("| {runtimes} | `{names}` | {} | {} |\n", input.description, result.description)
    };
    let rows = String::from_iter(FAULTS.iter().map(row));
    let block = format!(
        "<!-- faults -->\n| Runtime | Instructions | Input | Gives |\n|---|---|---|---|\n{rows}<!-- end of faults -->\n"
    );
    let manual = std::fs::read_to_string(repository().join("docs/drivers.md")).unwrap();
    assert!(manual.contains(&block), "docs/drivers.md is out of date. It must have:\n{block}");
}

#[test]
fn every_listed_instruction_is_one_that_a_definition_names() {
    let library = Library::standard();
    let mappings = internal::definitions(&library).builtins().iter().flat_map(|builtin| builtin.mappings());
    let declared =
        Vec::from_iter(mappings.filter(|mapping| mapping.native).map(|mapping| mapping.name.as_str()));
    let listed = TABLE.iter().flat_map(|row| row.instructions).flat_map(|(_, names)| names.split(", "));
    let is_declared = |name: &str| match name.strip_suffix('*') {
        Some(start) => declared.iter().any(|declared| declared.starts_with(start)),
        None => declared.contains(&name),
    };
    assert_eq!(Vec::from_iter(listed.filter(|name| !is_declared(name))), [""; 0]);
}
