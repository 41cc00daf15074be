//! docs/bitcode.md shows the deviations that the suite allows.

use builtins_gen::Target;
use builtins_gen::internal::device::deviations::{BITCODE, Deviation};
use builtins_tests::tools::repository;

#[test]
fn the_manual_lists_the_deviations() {
    let row = |deviation: &Deviation| {
        let names = Vec::from_iter(deviation.names(Target::OpenCl)).join("`, `");
        format!("| `{names}` | {} | {} |\n", deviation.input.description, deviation.result.description)
    };
    let table =
        format!("|---|---|---|\n{}<!-- end of deviations -->", String::from_iter(BITCODE.iter().map(row)));
    let manual = std::fs::read_to_string(repository().join("docs/bitcode.md")).unwrap();
    assert!(manual.contains(&table), "docs/bitcode.md is out of date. It must have:\n{table}");
}
