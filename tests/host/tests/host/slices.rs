//! The slice forms, on each instruction set, at odd lengths and offsets.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use builtins::__private::InstructionSet;
use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type, Value};
use builtins_oracle as oracle;
use builtins_slices::{Column, Kernel, Loop, kernels};

use crate::{Case, assert_all_pass, judged_cases};

/// More than the widest loop takes at a time: four vectors of 64 bytes.
const LONGEST_STEP: usize = 257;
/// Around the size of each vector and of each unrolled step.
const SHORT_LENGTHS: [usize; 18] = [1, 0, 2, 3, 5, 7, 8, 9, 15, 17, 31, 33, 63, 64, 65, 127, 129, 255];
/// Elements on either side of the output, which a loop must leave alone.
const GUARD: usize = 65;

#[test]
fn every_slice_form_agrees_with_the_oracle_and_the_interpreter() {
    let overloads = builtins_tests::overloads();
    let by_signature: HashMap<String, &Overload> = overloads.iter().map(|o| (o.to_string(), o)).collect();
    assert_all_pass(kernels().map(|kernel| {
        let mut overload = by_signature[kernel.signature].clone();
        kernel.scalars.iter().for_each(|&param| overload.params[param].lanes = 1);
        check(&overload, kernel)
    }));
}

#[test]
fn every_lane_wise_builtin_has_kernels_at_every_type() {
    let signatures: HashSet<&str> = kernels().map(|kernel| kernel.signature).collect();
    let overloads = builtins_tests::overloads();
    for overload in overloads.iter().filter(|overload| overload.lanes == 2 && overload.array_lanes == 1) {
        assert!(signatures.contains(overload.to_string().as_str()), "{overload}");
    }
}

fn check(overload: &Overload, kernel: Kernel) -> Result<(), String> {
    let cases = judged_cases(overload)?;
    let mut by_scalars: BTreeMap<Vec<u64>, Vec<&Case>> = BTreeMap::new();
    for case in &cases {
        let scalars = case.0.iter().filter(|arg| arg.ty().lanes != overload.lanes);
        by_scalars.entry(scalars.map(|arg| arg.lanes()[0]).collect()).or_default().push(case);
    }
    let sets: Vec<InstructionSet> = InstructionSet::available().collect();
    let mut lengths = SHORT_LENGTHS.into_iter().cycle();
    for cases in by_scalars.values() {
        let batch = Batch::new(overload, cases);
        let mut out = batch.wrong.clone();
        // Every element goes once through the main loop, and once through a short call, with its tail.
        let mut ranges = vec![Range { start: 0, end: batch.count + LONGEST_STEP }];
        let mut start = 0;
        while start < batch.count {
            let end = start + lengths.next().expect("a cycle has no end");
            ranges.push(start..end);
            start = end;
        }
        for set in &sets {
            set.force();
            for range in &ranges {
                let context =
                    |form, fault| format!("{overload}, {form} of {} on {set:?}: {fault}", range.len());
                batch.run(kernel.slice, false, range, &mut out).map_err(|fault| context("slice", fault))?;
                if let Some(in_place) = kernel.in_place {
                    batch.run(in_place, true, range, &mut out).map_err(|fault| context("in_place", fault))?;
                }
            }
        }
    }
    Ok(())
}

/// The lanes of some cases that share their scalar arguments, laid end to end and then repeated.
struct Batch<'a> {
    overload: &'a Overload,
    count: usize,
    /// Each starts with as many unused elements as its position, so that no two are aligned alike.
    operands: Vec<Column>,
    expected: Column,
    /// The complement of the expected elements, with room for guards.
    wrong: Column,
}

impl<'a> Batch<'a> {
    fn new(overload: &'a Overload, cases: &[&Case]) -> Self {
        let count = cases.len() * usize::from(overload.lanes);
        let column = |scalar: Scalar, before: usize, after: usize, lanes: Vec<u64>| {
            let repeated = lanes.repeat((count + LONGEST_STEP).div_ceil(lanes.len()));
            Column::new(
                scalar,
                &[&vec![0; before], &repeated[..count + LONGEST_STEP], &vec![0; after]].concat(),
            )
        };
        let operand = |(param, ty): (usize, &Type)| {
            column(
                ty.scalar,
                param,
                0,
                cases.iter().flat_map(|case| case.0[param].lanes()).copied().collect(),
            )
        };
        let results: Vec<u64> = cases.iter().flat_map(|case| case.1.lanes()).copied().collect();
        Batch {
            overload,
            count,
            operands: overload.params.iter().enumerate().map(operand).collect(),
            wrong: column(overload.result.scalar, GUARD, GUARD, results.iter().map(|bits| !bits).collect()),
            expected: column(overload.result.scalar, 0, 0, results),
        }
    }

    /// Where the elements for `range` are in an operand.
    fn place(&self, param: usize, range: &Range<usize>) -> Range<usize> {
        let is_slice = self.overload.params[param].lanes == self.overload.lanes;
        if is_slice { range.start + param..range.end + param } else { param..param + 1 }
    }

    /// `out` is a copy of `wrong`, before and afterwards.
    fn run(
        &self,
        function: Loop,
        in_place: bool,
        range: &Range<usize>,
        out: &mut Column,
    ) -> Result<(), String> {
        let operands = self.operands.iter().enumerate();
        let operands: Vec<&[u8]> =
            operands.map(|(param, column)| column.bytes(self.place(param, range))).collect();
        let written = range.start + GUARD..range.end + GUARD;
        if in_place {
            out.bytes_mut(written.clone()).copy_from_slice(operands[0]);
        }
        function(&operands, out.bytes_mut(written.clone()));

        let guards = [range.start..written.start, written.end..written.end + GUARD];
        if guards.into_iter().any(|guard| out.bytes(guard.clone()) != self.wrong.bytes(guard)) {
            return Err("it writes outside the output".to_owned());
        }
        if out.bytes(written.clone()) != self.expected.bytes(range.clone()) {
            range.clone().try_for_each(|index| self.compare(index, out.get(index + GUARD)))?;
        }
        out.bytes_mut(written.clone()).copy_from_slice(self.wrong.bytes(written));
        Ok(())
    }

    fn compare(&self, index: usize, actual: u64) -> Result<(), String> {
        let expected = self.expected.get(index);
        if actual == expected {
            return Ok(());
        }
        let [expected, actual] =
            [expected, actual].map(|bits| Value::scalar(self.overload.result.scalar, bits));
        if oracle::agrees(self.overload, &expected, &actual) {
            return Ok(());
        }
        let argument = |(param, column): (usize, &Column)| {
            let bits = column.get(self.place(param, &(index..index + 1)).start);
            Value::scalar(self.overload.params[param].scalar, bits)
        };
        let args: Vec<Value> = self.operands.iter().enumerate().map(argument).collect();
        Err(format!("{args:?} gives {actual:?}, not {expected:?}"))
    }
}
