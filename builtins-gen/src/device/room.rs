//! The memory of one work-item in an OpenCL kernel: a slot for what the call returns, then a window for
//! each pointer. A window has guard bytes on both sides of its value, so that a stray store shows.

use std::ops::Range;

use builtins_core::overload::Overload;

use super::tally::Verdict;
use super::{Layout, Tally, Tolerance, Trial};
use crate::backend::pointers::{Memory, Space};

/// What loads and stores are called with. With 1, adding it could pass for multiplying by it.
pub(super) const OFFSET: usize = 2;
/// Enough for a misaligned pointer, the offset, the value and a guard.
const WINDOW_SLOTS: usize = OFFSET + 3;

pub(super) struct Room {
    slot: usize,
    /// In the order of the pointers.
    pub(super) windows: Vec<Window>,
}

/// Each number counts bytes from the start of the room.
pub(super) struct Window {
    pub(super) pointer: usize,
    value: Range<usize>,
    /// What a call may change: nothing for a load, and for a result of three lanes the fourth too.
    writable: Range<usize>,
    /// Which result is stored there. `None` for a load.
    result: Option<usize>,
}

impl Room {
    pub(super) fn of(overload: &Overload) -> Room {
        let (slot, used) = (Layout::OpenCl.slot(overload), |ty| Layout::OpenCl.used(ty));
        let accessed = |memory: Memory| {
            let element = used(memory.element.into());
            // The address is aligned as it must be, and no further.
            let pointer = slot + memory.alignment as usize;
            let start = pointer + OFFSET * usize::from(memory.stride) * element;
            let value = start..start + usize::from(memory.lanes) * element;
            let writable = if memory.stores { value.clone() } else { start..start };
            Window { pointer, value, writable, result: memory.stores.then_some(0) }
        };
        let further = overload.further.iter().enumerate().map(|(position, &ty)| {
            let pointer = slot * (2 + position * WINDOW_SLOTS);
            let writable = pointer..pointer + used(ty).next_power_of_two();
            Window { pointer, value: pointer..pointer + used(ty), writable, result: Some(1 + position) }
        });
        Room { slot, windows: Memory::of(overload).map(accessed).into_iter().chain(further).collect() }
    }

    /// Where its windows lie. It ends with them.
    pub(super) fn guarded(&self) -> Range<usize> {
        self.slot..self.size()
    }

    pub(super) fn size(&self) -> usize {
        self.slot * (1 + WINDOW_SLOTS * self.windows.len())
    }

    /// A room for each case, with what it loads, and wrong bits wherever a result goes.
    pub(super) fn filled(&self, trial: &Trial) -> Vec<u8> {
        let prefilled = trial.prefilled_output();
        if self.windows.is_empty() {
            return prefilled;
        }
        // Guards differ from place to place, so that a stray store cannot match them all.
        let guard = |at: usize| ((at as u32).wrapping_mul(0x9e37_79b1) >> 24) as u8;
        let mut rooms = Vec::from_iter((0..trial.cases() * self.size()).map(guard));
        let rows = prefilled.chunks_exact(Layout::OpenCl.output_row(&trial.overload));
        for (case, (room, row)) in rooms.chunks_exact_mut(self.size()).zip(rows).enumerate() {
            room[..self.slot].copy_from_slice(&row[..self.slot]);
            for Window { value, result, .. } in &self.windows {
                let from =
                    result.map_or_else(|| &trial.input[case * self.slot..], |it| &row[it * self.slot..]);
                room[value.clone()].copy_from_slice(&from[..value.len()]);
            }
        }
        rooms
    }

    /// Judges the rooms that were `before` when the kernel began, and that it had pointers to in `space`.
    pub(super) fn judge(
        &self,
        trial: &Trial,
        tolerance: &Tolerance<'_>,
        space: Option<Space>,
        [before, after]: [&[u8]; 2],
    ) -> Tally {
        if self.windows.is_empty() {
            return tolerance.judge(trial, after);
        }
        let row = Layout::OpenCl.output_row(&trial.overload);
        let (mut output, mut strays) = (trial.expected_output().to_vec(), Vec::new());
        let rooms = before.chunks_exact(self.size()).zip(after.chunks_exact(self.size()));
        for (case, ((before, after), row)) in rooms.zip(output.chunks_exact_mut(row)).enumerate() {
            // The results of such a case are left right, so that it counts once.
            if let Some((window, byte)) = self.stray(before, after) {
                let mut mismatch = trial.mismatch(case, window.result.unwrap_or(0), Vec::new());
                mismatch.stray_byte = Some(byte as isize - window.value.start as isize);
                strays.push(mismatch);
                continue;
            }
            row[..self.slot].copy_from_slice(&after[..self.slot]);
            for Window { value, result, .. } in &self.windows {
                if let Some(result) = result {
                    row[result * self.slot..][..value.len()].copy_from_slice(&after[value.clone()]);
                }
            }
        }
        let mut tally = tolerance.judge(trial, &output);
        strays.into_iter().for_each(|mismatch| tally.count(Verdict::Wrong, mismatch));
        tally.in_space(|_| space)
    }

    /// The first byte of one room that changed and must not, with its window.
    fn stray(&self, before: &[u8], after: &[u8]) -> Option<(&Window, usize)> {
        let size = self.slot * WINDOW_SLOTS;
        self.windows.iter().zip(self.guarded().step_by(size)).find_map(|(window, start)| {
            let mut guards = (start..window.writable.start).chain(window.writable.end..start + size);
            Some((window, guards.find(|&at| before[at] != after[at])?))
        })
    }
}
