//! Every symbol of the release is still exported, and the default selection is the same.

use std::collections::BTreeSet;

use builtins_gen::{Library, Options, Symbols, Target};

use crate::manifest;

/// Later families would only slow the test.
const FAMILIES: &str = "relational common integer math trinary logical convert shuffle";
const TARGETS: [Target; 5] =
    [Target::OpenCl, Target::SpirvKernel, Target::SpirvVulkan, Target::Glsl, Target::Mlir];

/// A target, and a symbol.
type Exports = BTreeSet<(String, String)>;

fn released() -> Exports {
    let mut exports = Exports::new();
    for line in include_str!("symbols.txt").lines().filter(|line| !line.starts_with('#')) {
        let [targets, starts, endings] = Vec::from_iter(line.split('|').map(str::trim))[..] else {
            panic!("{line}")
        };
        for (target, start) in
            targets.split(',').flat_map(|target| starts.split(' ').map(move |it| (target, it)))
        {
            exports.extend(endings.split(' ').map(|ending| (target.to_owned(), format!("{start}{ending}"))));
        }
    }
    exports
}

/// For each overload, the symbol on each target.
fn rows(only: &str, configure: impl FnOnce(&mut Options)) -> Vec<Exports> {
    let mut options = Options::default();
    (options.targets, options.only) = (TARGETS.into(), only.split_whitespace().map(str::to_owned).collect());
    configure(&mut options);
    let manifest = manifest(&Library::standard().generate(&options).unwrap());
    let row = |export: &serde_json::Value| {
        let targets = export["targets"].as_object().unwrap().iter();
        targets
            .map(|(target, entry)| (target.clone(), entry["symbol"].as_str().unwrap().to_owned()))
            .collect()
    };
    manifest["exports"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn every_target_has_every_released_symbol() {
    let (released, current) = (released(), Exports::from_iter(rows(FAMILIES, |_| ()).into_iter().flatten()));
    assert_eq!(released.len(), 38_787);
    assert!(
        released.is_subset(&current),
        "gone: {:?}",
        Vec::from_iter(released.difference(&current).take(20))
    );
}

/// MLIR's symbols are always flat, so the list holds those too.
#[test]
fn flat_symbols_are_those_of_mlir() {
    let widths = if builtins_tests::is_full_run() { vec![] } else { vec![3] };
    let rows = rows(FAMILIES, |options| (options.symbols, options.widths) = (Symbols::Flat, widths));
    assert!(rows.len() > 1000);
    for row in rows {
        let symbols =
            BTreeSet::from_iter(row.iter().filter(|(target, _)| target != "glsl").map(|(_, symbol)| symbol));
        assert_eq!(symbols.len(), 1, "{row:?}");
    }
}

#[test]
fn the_default_selection_is_the_releases_and_everything_has_the_rest() {
    let names = |only| {
        let pairs = |options: &mut Options| (options.targets, options.widths) = (vec![Target::Glsl], vec![2]);
        Exports::from_iter(rows(only, pairs).into_iter().flatten())
    };
    let (default, released) = (names(""), released());
    assert_eq!(default, &names(FAMILIES.trim_end_matches(" convert shuffle")) & &released);
    assert!(names("everything").is_superset(&names(FAMILIES)));
}
