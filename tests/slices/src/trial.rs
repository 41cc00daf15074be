//! Runs a kernel at odd lengths and offsets, and compares it with results that were worked out beforehand.
//!
//! A run neither allocates nor calls the system, so it also works under an emulator that has no system.

use std::ops::Range;
use std::{array, fmt};

use builtins_core::Scalar;
use builtins_core::float::Format;

use crate::{Column, Kernel, Loop};

/// More than the widest loop takes at a time: four vectors of 64 bytes.
const LONGEST_STEP: usize = 257;
/// Around the size of each vector and of each unrolled step.
const SHORT_LENGTHS: [usize; 22] =
    [1, 0, 2, 3, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256];
/// Elements on either side of the output, which a loop must leave alone.
const GUARD: usize = 65;
const MOST_OPERANDS: usize = 4;
const MOST_RESULTS: usize = 2;
const MOST_ELEMENTS: usize = 1 << 17;

/// A kernel and all its cases.
pub struct Trial {
    /// What is tried.
    pub kernel: Kernel,
    /// Whether one NaN is as good as another.
    pub any_nan: bool,
    /// One for each choice of the scalar operands.
    pub batches: Vec<Batch>,
}

/// The lanes of some cases that share their scalar operands, laid end to end.
pub struct Batch {
    operands: Vec<Column>,
    results: Vec<Expected>,
}

struct Expected {
    format: Option<Format>,
    right: Column,
    wrong: Column,
}

impl Batch {
    /// An operand with one element is a scalar. A result is its type and its elements' bits.
    pub fn new(operands: Vec<Column>, results: &[(Scalar, Vec<u64>)]) -> Batch {
        assert!(operands.len() <= MOST_OPERANDS && results.len() <= MOST_RESULTS);
        let expected = |(scalar, right): &(Scalar, Vec<u64>)| Expected {
            format: Format::of(*scalar),
            right: Column::new(*scalar, right),
            wrong: Column::new(*scalar, &Vec::from_iter(right.iter().map(|bits| !bits))),
        };
        Batch { operands, results: results.iter().map(expected).collect() }
    }

    fn count(&self) -> usize {
        self.results[0].right.count()
    }
}

/// Room to repeat any batch until it fills the widest loop.
pub struct Workspace {
    /// Each starts with as many unused elements as its position, so that no two are aligned alike.
    operands: [Column; MOST_OPERANDS],
    outputs: [Output; MOST_RESULTS],
    guard: usize,
}

struct Output {
    expected: Column,
    /// The complement of the expected elements, between guards.
    wrong: Column,
    /// A copy of `wrong`, between calls.
    out: Column,
}

impl Default for Workspace {
    fn default() -> Workspace {
        let room = || Column::new(Scalar::U64, &vec![0; MOST_ELEMENTS]);
        let outputs = array::from_fn(|_| Output { expected: room(), wrong: room(), out: room() });
        Workspace { operands: array::from_fn(|_| room()), outputs, guard: GUARD }
    }
}

/// A call that went wrong.
pub struct Fault<'a> {
    batch: &'a Batch,
    in_place: bool,
    length: usize,
    /// Which output.
    result: usize,
    /// The index and the bits of the first wrong result, or nothing if a guard changed.
    element: Option<(usize, u64)>,
}

impl Trial {
    /// Runs both forms in the current instruction set, until one goes wrong.
    pub fn run(&self, workspace: &mut Workspace) -> Result<(), Fault<'_>> {
        let mut lengths = SHORT_LENGTHS.into_iter().cycle();
        for (index, batch) in self.batches.iter().enumerate() {
            // The guard's length gives each batch another alignment.
            workspace.load(batch, GUARD + index % 64);
            // Every element goes once through the main loop, and once through a short call, with its tail.
            let (count, mut start) = (batch.count(), 0);
            self.run_range(batch, 0..count + LONGEST_STEP, workspace)?;
            while start < count {
                let end = start + lengths.next().expect("a cycle has no end");
                self.run_range(batch, start..end, workspace)?;
                start = end;
            }
        }
        Ok(())
    }

    fn run_range<'a>(
        &self,
        batch: &'a Batch,
        range: Range<usize>,
        workspace: &mut Workspace,
    ) -> Result<(), Fault<'a>> {
        for (function, in_place) in [(Some(self.kernel.slice), false), (self.kernel.in_place, true)] {
            let Some(function) = function else { continue };
            workspace.call(function, in_place, batch, &range);
            for (result, (output, expected)) in workspace.outputs.iter_mut().zip(&batch.results).enumerate() {
                let fault = |element| Fault { batch, in_place, length: range.len(), result, element };
                output
                    .check(&range, workspace.guard, expected.format.filter(|_| self.any_nan))
                    .map_err(fault)?;
            }
        }
        Ok(())
    }
}

impl Workspace {
    fn load(&mut self, batch: &Batch, guard: usize) {
        let count = batch.count() + LONGEST_STEP;
        for (param, source) in batch.operands.iter().enumerate() {
            self.operands[param].repeat(source, if source.count() == 1 { 1 } else { count }, param);
        }
        for (output, expected) in self.outputs.iter_mut().zip(&batch.results) {
            output.expected.repeat(&expected.right, count, 0);
            output.wrong.repeat(&expected.wrong, count, guard);
            output.out.repeat(&output.wrong, output.wrong.count(), 0);
        }
        self.guard = guard;
    }

    fn call(&mut self, function: Loop, in_place: bool, batch: &Batch, range: &Range<usize>) {
        let mut operands: [&[u8]; MOST_OPERANDS] = Default::default();
        for (param, source) in batch.operands.iter().enumerate() {
            let place = if source.count() == 1 { &(0..1) } else { range };
            operands[param] = self.operands[param].bytes(place.start + param..place.end + param);
        }
        let mut outputs: [&mut [u8]; MOST_RESULTS] = Default::default();
        for (bytes, output) in outputs.iter_mut().zip(&mut self.outputs[..batch.results.len()]) {
            *bytes = output.out.bytes_mut(range.start + self.guard..range.end + self.guard);
        }
        if in_place {
            outputs[0].copy_from_slice(operands[0]);
        }
        function(&operands[..batch.operands.len()], &mut outputs);
    }
}

impl Output {
    /// Checks the output of a call, and makes it wrong again.
    fn check(
        &mut self,
        range: &Range<usize>,
        guard: usize,
        any_nan: Option<Format>,
    ) -> Result<(), Option<(usize, u64)>> {
        let written = range.start + guard..range.end + guard;
        let guards = [written.start - GUARD..written.start, written.end..written.end + GUARD];
        if guards.into_iter().any(|guard| self.out.bytes(guard.clone()) != self.wrong.bytes(guard)) {
            return Err(None);
        }
        if self.out.bytes(written.clone()) != self.expected.bytes(range.clone()) {
            let is_any_nan = |bits| any_nan.is_some_and(|format| format.decode(bits).is_nan());
            for index in range.clone() {
                let (actual, expected) = (self.out.get(index + guard), self.expected.get(index));
                if actual != expected && !(is_any_nan(actual) && is_any_nan(expected)) {
                    return Err(Some((index, actual)));
                }
            }
        }
        self.out.bytes_mut(written.clone()).copy_from_slice(self.wrong.bytes(written));
        Ok(())
    }
}

impl fmt::Display for Fault<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}:", if self.in_place { "in_place" } else { "slice" }, self.length)?;
        let Some((index, actual)) = self.element else { return f.write_str(" it writes outside the output") };
        let bits = |column: &Column| column.get(index % column.count());
        self.batch.operands.iter().try_for_each(|operand| write!(f, " {:#x}", bits(operand)))?;
        let (result, expected) = (self.result, bits(&self.batch.results[self.result].right));
        write!(f, " gives {actual:#x} in output {result}, not {expected:#x}")
    }
}
