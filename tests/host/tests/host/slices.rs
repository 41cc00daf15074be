//! The slice forms, on each instruction set, at odd lengths and offsets.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Mutex;

use builtins::__private::InstructionSet;
use builtins_core::float::Format;
use builtins_core::overload::Overload;
use builtins_core::{Type, Value};
use builtins_oracle as oracle;
use builtins_slices::{Batch, Column, Kernel, Trial, Workspace, kernels};

use crate::{Case, assert_all_pass, judged_cases, overloads};

/// The instruction set is the whole process's, so the tests that force one take turns.
pub static INSTRUCTION_SET: Mutex<()> = Mutex::new(());

#[test]
fn every_slice_form_agrees_with_the_oracle_and_the_interpreter() {
    let mut workspace = Workspace::default();
    assert_all_pass(
        forms().map(|(overload, kernel)| check(&overload, kernel, &judged_cases(&overload)?, &mut workspace)),
    );
}

pub fn check(
    overload: &Overload,
    kernel: Kernel,
    cases: &[Case],
    workspace: &mut Workspace,
) -> Result<(), String> {
    let trial = trial(overload, kernel, cases);
    let _turn = INSTRUCTION_SET.lock();
    InstructionSet::available().try_for_each(|set| {
        set.force();
        trial.run(workspace).map_err(|fault| format!("{overload} on {set:?}, {fault}"))
    })
}

#[test]
fn every_lane_wise_builtin_has_kernels_at_every_type() {
    let signatures: HashSet<&str> = kernels().map(|kernel| kernel.signature).collect();
    let overloads = builtins_tests::every_overload();
    let has_slices =
        |it: &&Overload| it.lanes == 2 && it.array_lanes == 1 && it.builtin.signature().access.is_none();
    for overload in overloads.iter().filter(has_slices) {
        assert!(signatures.contains(overload.to_string().as_str()), "{overload}");
    }
}

/// Each kernel of this run, with an overload that has scalars where the kernel does.
pub fn forms() -> impl Iterator<Item = (Overload, Kernel)> {
    let overloads = overloads().into_iter();
    let by_signature: HashMap<String, Overload> = overloads.map(|o| (o.to_string(), o)).collect();
    kernels().filter_map(move |kernel| {
        let mut overload = by_signature.get(kernel.signature)?.clone();
        kernel.scalars.iter().for_each(|&param| overload.params[param].lanes = 1);
        Some((overload, kernel))
    })
}

pub fn trial(overload: &Overload, kernel: Kernel, cases: &[Case]) -> Trial {
    let mut by_scalars: BTreeMap<Vec<u64>, Vec<&Case>> = BTreeMap::new();
    for case in cases {
        let scalars = case.0.iter().filter(|arg| arg.ty().lanes != overload.lanes);
        by_scalars.entry(scalars.map(|arg| arg.lanes()[0]).collect()).or_default().push(case);
    }
    Trial {
        kernel,
        any_nan: oracle::promises_formula(overload.builtin.name()),
        batches: by_scalars.values().map(|cases| batch(overload, cases)).collect(),
    }
}

fn batch(overload: &Overload, cases: &[&Case]) -> Batch {
    // Some loops give up at the first NaN, so the cases without one also go first.
    let mut ordered: Vec<&Case> = cases.iter().copied().filter(|case| !case.0.iter().any(has_nan)).collect();
    if ordered.len() < cases.len() {
        ordered.extend(cases);
    }
    let operand = |(param, ty): (usize, &Type)| {
        let cases = if ty.lanes == overload.lanes { &ordered } else { &ordered[..1] };
        Column::new(ty.scalar, &Vec::from_iter(cases.iter().flat_map(|case| case.0[param].lanes()).copied()))
    };
    let result = |(at, ty): (usize, Type)| {
        (ty.scalar, Vec::from_iter(ordered.iter().flat_map(|case| case.1[at].lanes()).copied()))
    };
    let results = Vec::from_iter(overload.results().enumerate().map(result));
    Batch::new(overload.params.iter().enumerate().map(operand).collect(), &results)
}

fn has_nan(value: &Value) -> bool {
    let is_nan = |format: Format, bits: u64| bits & !value.ty().scalar.sign_bit() > format.infinity();
    Format::of(value.ty().scalar).is_some_and(|format| value.lanes().iter().any(|&bits| is_nan(format, bits)))
}
