//! `for`. A short loop is unrolled, so that its counter is a constant. Any other stays a loop.

use super::value::Operand;
use super::{Checked, Checker, Reported};
use crate::ir::{Binary, Id};
use crate::parse::Error;
use crate::syntax::{Bound, LocalId, Loop, Stmt};
use crate::{Scalar, limits};

/// The values that a counter takes.
struct Counts {
    ty: Scalar,
    first: i128,
    step: i128,
    turns: u64,
}

impl Checker<'_> {
    /// Two variables after the body's own: whether the rest of this turn is skipped, and whether it is the last.
    pub(super) fn turn_flags(&self) -> [LocalId; 2] {
        [self.body.locals.len(), self.body.locals.len() + 1]
    }

    pub(super) fn set_flag(&mut self, flag: LocalId, truth: bool) {
        self.variables[flag] = Ok(Operand::Scalar(self.ir.constant(Scalar::Bool.into(), truth.into())));
    }

    fn flag(&mut self, flag: LocalId) -> Checked<Id> {
        self.variables[flag].clone().and_then(|value| Ok(self.flatten(&value)?[0]))
    }

    pub(super) fn end_turn(&mut self, is_last: bool) {
        let [skips, stops] = self.turn_flags();
        self.set_flag(skips, true);
        if is_last {
            self.set_flag(stops, true);
        }
    }

    pub(super) fn unless_turn_ended(&mut self, rest: &[Stmt]) {
        let [skips, _] = self.turn_flags();
        let ended = self.flag(skips);
        if let (Ok(ended), false) = (self.despite_inference(ended, Scalar::Bool), rest.is_empty()) {
            self.set_flag(skips, false);
            self.branch_on(ended, false, &[Stmt::Continue], rest);
        }
    }

    pub(super) fn repeat(&mut self, each: &Loop) -> Checked<()> {
        let counts = self.counts(each)?;
        let copies = self.unrolled_turns.saturating_mul(counts.turns);
        let outer_flags = self.turn_flags().map(|flag| (flag, self.variables[flag].clone()));
        let done = if counts.turns == 0 {
            Ok(())
        } else if copies <= limits::UNROLLED_TURNS && !each.body.iter().any(Stmt::may_end_turn) {
            let outer = std::mem::replace(&mut self.unrolled_turns, copies);
            let done = self.unroll(each, &counts);
            self.unrolled_turns = outer;
            done
        } else {
            self.keep_loop(each, &counts)
        };
        outer_flags.into_iter().for_each(|(flag, value)| self.variables[flag] = value);
        done
    }

    fn counts(&mut self, each: &Loop) -> Checked<Counts> {
        let (start, end) = self.pair(&each.start, &each.end, each.default_type())?;
        let ty = self.scalar_of(start);
        self.require(ty, Bound::Int, "a loop", each.start.span)?;
        let value = |id| {
            let bits = self.ir.as_constant(id)?;
            Some(if ty.is_signed() { i128::from(ty.sign_extend(bits)) } else { bits.into() })
        };
        let (Some(lowest), Some(end)) = (value(start), value(end)) else {
            let error = Error::new(each.end.span, "a loop's bounds are made of integer constants");
            return self.fail(error.help("compute any other in a `const` item"));
        };
        let turns = (end - lowest + i128::from(each.is_inclusive)).max(self.reads_dead_code().into());
        if turns > limits::STEPS.into() {
            return self.fail(super::too_many_steps(each.end.span));
        }
        let (first, step) = if each.is_reversed { (lowest + turns - 1, -1) } else { (lowest, 1) };
        Ok(Counts { ty, first, step, turns: turns as u64 })
    }

    fn unroll(&mut self, each: &Loop, counts: &Counts) -> Checked<()> {
        for turn in 0..counts.turns {
            self.spend(1)?;
            if !self.errors.is_empty() && turn > 0 {
                return Err(Reported);
            }
            let count = counts.first + counts.step * i128::from(turn);
            self.variables[each.counter] =
                Ok(Operand::Scalar(self.ir.constant(counts.ty.into(), count as u64)));
            self.statements(&each.body);
        }
        Ok(())
    }

    fn keep_loop(&mut self, each: &Loop, counts: &Counts) -> Checked<()> {
        let (flags, mut changed) = (self.turn_flags(), self.changed_by(each.body.iter()));
        changed.retain(|local| !flags.contains(local) && *local != each.counter);
        let (before, first_state) = (self.variables.clone(), self.values_of(&changed)?);
        let (ty, first_state) = (self.type_of(&first_state), self.flatten(&first_state)?);

        let open = self.ir.open_loop(&first_state);
        self.bind_all(&changed, Ok(ty.assemble(&mut open.state.iter().copied())));
        let (first, turn) =
            (self.ir.constant(counts.ty.into(), counts.first as u64), self.ir.cast(open.turn, counts.ty));
        let count = self.ir.binary(if counts.step > 0 { Binary::Add } else { Binary::Sub }, first, turn);
        self.bind(each.counter, Ok(Operand::Scalar(count)));
        flags.into_iter().for_each(|flag| self.set_flag(flag, false));
        self.statements(&each.body);
        let next_state = self.values_of(&changed).and_then(|state| self.flatten(&state));
        let stop = self.flag(flags[1]);

        self.variables = before;
        let last_state =
            next_state.and_then(|next| Ok(self.ir.close_loop(open, counts.turns as u32, &next, stop?)));
        self.bind_all(&changed, last_state.map(|ids| ty.assemble(&mut ids.into_iter())));
        Ok(())
    }
}
