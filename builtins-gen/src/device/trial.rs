//! One overload's inputs and expected results, packed as a device reads and writes them.

use builtins_core::overload::Overload;
use builtins_core::{Type, Value};

use super::tally::{Mismatch, Tally, Verdict};

/// How values lie in a buffer. A case is one slot for each argument, and one for each result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// OpenCL's own types, and a byte for a bool. A slot is as large as the overload's largest type.
    OpenCl,
    /// For shaders, which may not have narrow types in buffers: a lane is zero-extended to at least
    /// 32 bits, and a slot is two `uvec4`.
    Words,
}

impl Layout {
    pub(super) const WORDS_SLOT: usize = 32;

    fn lane_bytes(self, ty: Type) -> usize {
        let bytes = ty.scalar.bits().div_ceil(8) as usize;
        if self == Layout::Words { bytes.max(4) } else { bytes }
    }

    /// The bytes that each argument and each result of `overload` takes.
    pub fn slot(self, overload: &Overload) -> usize {
        let size = |ty: Type| self.lane_bytes(ty) * usize::from(ty.lanes.next_power_of_two());
        match self {
            Layout::OpenCl => overload.types().map(size).fold(1, usize::max),
            Layout::Words => Layout::WORDS_SLOT,
        }
    }

    /// The bytes that all the results of one case take.
    pub fn output_row(self, overload: &Overload) -> usize {
        self.slot(overload) * overload.results().count()
    }

    /// The bytes at the start of a slot that hold a value's lanes.
    pub(super) fn used(self, ty: Type) -> usize {
        self.lane_bytes(ty) * usize::from(ty.lanes)
    }

    fn write(self, value: &Value, slot: &mut [u8]) {
        let size = self.lane_bytes(value.ty());
        for (bytes, bits) in slot.chunks_exact_mut(size).zip(value.lanes()) {
            bytes.copy_from_slice(&bits.to_le_bytes()[..size]);
        }
    }

    /// The lanes as they are stored, so a bool may be neither 0 nor 1.
    fn read(self, ty: Type, slot: &[u8]) -> Vec<u64> {
        let bits = |bytes: &[u8]| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        slot.chunks_exact(self.lane_bytes(ty)).take(ty.lanes.into()).map(bits).collect()
    }
}

/// The results of one case: a value, or a list of them.
pub trait Results {
    /// In order.
    fn values(&self) -> &[Value];
}

impl Results for Value {
    fn values(&self) -> &[Value] {
        std::slice::from_ref(self)
    }
}

impl Results for Vec<Value> {
    fn values(&self) -> &[Value] {
        self
    }
}

/// What to run one overload on, and what it must give.
pub struct Trial {
    /// What is tried.
    pub overload: Overload,
    layout: Layout,
    /// The arguments of every case.
    pub input: Vec<u8>,
    expected: Vec<u8>,
}

impl Trial {
    /// Packs `cases`, each an argument list, and the results that `expected` gives for them.
    ///
    /// # Panics
    /// It gives another number of results than the overload has.
    pub fn new<R: Results>(
        overload: &Overload,
        layout: Layout,
        cases: &[Vec<Value>],
        mut expected: impl FnMut(&[Value]) -> R,
    ) -> Trial {
        let slot = layout.slot(overload);
        let mut input = vec![0; cases.len() * overload.params.len() * slot];
        for (value, slot) in cases.iter().flatten().zip(input.chunks_exact_mut(slot)) {
            layout.write(value, slot);
        }
        let row = layout.output_row(overload);
        let mut results = vec![0; cases.len() * row];
        for (args, row) in cases.iter().zip(results.chunks_exact_mut(row)) {
            let given = expected(args);
            assert_eq!(given.values().len() * slot, row.len(), "`{overload}` has other results");
            given
                .values()
                .iter()
                .zip(row.chunks_exact_mut(slot))
                .for_each(|(it, slot)| layout.write(it, slot));
        }
        Trial { overload: overload.clone(), layout, input, expected: results }
    }

    /// How many cases there are.
    pub fn cases(&self) -> usize {
        self.expected.len() / self.layout.output_row(&self.overload)
    }

    /// An output buffer in which every bit is right.
    pub fn expected_output(&self) -> &[u8] {
        &self.expected
    }

    /// An output buffer in which every bit is wrong, so that a kernel that never ran cannot pass.
    pub fn prefilled_output(&self) -> Vec<u8> {
        let mut output = self.expected.clone();
        output.iter_mut().for_each(|byte| *byte = !*byte);
        output
    }

    /// Compares what a device wrote. `judge` gets the arguments, a result and a lane of it that differ, and
    /// the expected and actual bits.
    pub(super) fn compare(
        &self,
        output: &[u8],
        judge: impl Fn(&[Value], (usize, usize), [u64; 2]) -> Verdict,
    ) -> Tally {
        let (Trial { overload, layout, .. }, mut tally) = (self, Tally::default());
        let (slot, row) = (layout.slot(overload), layout.output_row(overload));
        let results = Vec::from_iter(overload.results());
        for case in 0..self.cases() {
            tally.cases += 1;
            let mut worst: Option<(Verdict, Mismatch)> = None;
            for (result, &ty) in results.iter().enumerate() {
                tally.lanes += usize::from(ty.lanes);
                let place = case * row + result * slot..case * row + result * slot + layout.used(ty);
                if output[place.clone()] == self.expected[place.clone()] {
                    continue;
                }
                let mut mismatch = self.mismatch(case, result, layout.read(ty, &output[place]));
                let mut verdict = Verdict::Allowed;
                for (lane, (&expected, &actual)) in
                    mismatch.expected.lanes().iter().zip(&mismatch.actual).enumerate()
                {
                    if expected != actual && verdict < Verdict::Undecided {
                        let own = judge(&mismatch.args, (result, lane), [expected, actual]);
                        tally.open_lanes += usize::from(own == Verdict::Open);
                        verdict = verdict.max(own);
                    }
                }
                mismatch.is_undecided = verdict == Verdict::Undecided;
                if worst.as_ref().is_none_or(|(known, _)| *known < verdict) {
                    worst = Some((verdict, mismatch));
                }
            }
            worst.into_iter().for_each(|(verdict, mismatch)| tally.count(verdict, mismatch));
        }
        tally
    }

    /// A case in which a device gave `actual` for the result at this position.
    pub(super) fn mismatch(&self, case: usize, result: usize, actual: Vec<u64>) -> Mismatch {
        let Trial { overload, layout, .. } = self;
        let slot = layout.slot(overload);
        let value = |(&ty, slot): (&Type, &[u8])| {
            let lanes = layout.read(ty, slot);
            Value::from_fn(ty, |lane| lanes[lane])
        };
        let args = self.input[case * slot * overload.params.len()..].chunks_exact(slot);
        let ty = overload.results().nth(result).expect("it has this result");
        Mismatch {
            args: overload.params.iter().zip(args).map(value).collect(),
            expected: value((&ty, &self.expected[case * layout.output_row(overload) + result * slot..])),
            actual,
            result: (!overload.further.is_empty()).then_some(result),
            is_undecided: false,
            space: None,
            stray_byte: None,
        }
    }
}
