//! docs/profiles.md shows the tables that the suites and `verify` use, and those name real instructions.

use builtins_gen::internal::device::deviations::{Deviation, TABLE};
use builtins_gen::{Library, Target, internal};
use builtins_tests::tools::repository;

use crate::faults::FAULTS;

const TARGETS: [(Target, &str); 5] = [
    (Target::OpenCl, "OpenCL C"),
    (Target::SpirvKernel, "SPIR-V for OpenCL"),
    (Target::SpirvVulkan, "SPIR-V for Vulkan"),
    (Target::Glsl, "GLSL"),
    (Target::Mlir, "MLIR"),
];

fn cells(deviation: &Deviation, target: Target) -> Option<String> {
    let names = Vec::from_iter(deviation.names(target).map(|name| format!("`{name}`"))).join(", ");
    (!names.is_empty())
        .then(|| format!("| {names} | {} | {} |", deviation.input.description, deviation.result.description))
}

/// `wanted` must stand whole between the two comments with this name.
fn assert_manual_has(name: &str, wanted: &str) {
    let manual = std::fs::read_to_string(repository().join("docs/profiles.md")).unwrap();
    let block = format!("<!-- {name} -->\n{wanted}<!-- end of {name} -->\n");
    assert!(manual.contains(&block), "docs/profiles.md is out of date. It must have:\n{block}");
}

#[test]
fn the_manual_lists_the_deviations() {
    let table = |(target, title): (Target, &str)| {
        let rows = String::from_iter(TABLE.iter().filter_map(|row| cells(row, target)).map(|row| row + "\n"));
        format!("### {title}\n\n| Instructions | Input | May also give |\n|---|---|---|\n{rows}\n")
    };
    assert_manual_has("deviations", &TARGETS.map(table).concat());
}

#[test]
fn the_manual_lists_the_drivers_faults() {
    let mut table =
        "| Runtime | Instructions | Input | Gives | Minimal case |\n|---|---|---|---|---|\n".to_owned();
    for fault in FAULTS {
        let runtimes = Vec::from_iter(fault.runtimes.iter().map(|runtime| format!("{runtime:?}"))).join(", ");
        let cells = cells(&fault.deviation, fault.deviation.instructions[0].0).unwrap();
        table += &format!("| {runtimes} {cells} `{}` |\n", fault.case);
    }
    assert_manual_has("faults", &table);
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
