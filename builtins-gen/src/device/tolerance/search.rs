//! The search for a run that gives one lane of a result, with more effort each time that it fails.

use std::cell::Cell;
use std::collections::HashSet;

use builtins_core::float::Format;
use builtins_core::{Scalar, Value};

use super::line::{Action, Line, Operation, Part};
use super::model::Model;
use crate::device::deviations::{Possible, decode};
use crate::device::tally::Verdict;

/// How many steps a search may take over all its runs, besides those of a few whole ones.
const SPARE_STEPS: usize = 1 << 19;
const WHOLE_RUNS: usize = 8;
/// Once a search that took more steps has failed, so has its trial, and the rest of that is not searched.
const COSTLY_STEPS: usize = 1 << 15;
/// How many floats on either side of a promising one are tried.
const NEIGHBOURS: i128 = 16;

/// Bits, or `None` where a specification leaves them open.
pub(super) type Lane = Option<u64>;

/// `wanted` is the expected bits, then the device's. Asking for a run that gives the expected bits too
/// keeps a wrong definition from excusing itself.
pub(super) fn verdict(
    model: &Model<'_>,
    args: &[Value],
    part: Part,
    wanted: [u64; 2],
    has_given_up: &Cell<bool>,
) -> Verdict {
    let line = &model.line(part);
    if !line.has_choices && !model.arithmetic.finite_only {
        return Verdict::Wrong;
    } else if has_given_up.get() {
        return Verdict::Undecided;
    }
    let most_steps = model.longest_run.saturating_mul(WHOLE_RUNS).saturating_add(SPARE_STEPS);
    let mut search = Search {
        model,
        line,
        args,
        result_type: model.result_type(part),
        wanted,
        effort: Effort::Likely,
        results: HashSet::new(),
        ranges: Vec::new(),
        has_skipped: false,
        is_lost: false,
        steps_left: most_steps,
    };
    search.conduct().unwrap_or_else(|| {
        has_given_up.set(most_steps - search.steps_left > COSTLY_STEPS);
        if search.is_lost { Verdict::Undecided } else { Verdict::Wrong }
    })
}

/// Which of a device's choices are tried.
#[derive(Clone, Copy, PartialEq)]
enum Effort {
    /// One run, with none but the exact result.
    Exact,
    /// One run, in which every denormal that may be flushed is. It explains most results, even of a long loop.
    Flushing,
    /// All that can be listed, and the wanted bits where they are members of a larger set.
    Likely,
    /// Also the NaNs that processors make, and the floats near the exact one.
    Wide,
    /// As `Likely`, but the operation of the range at this position gives these bits.
    Pinned(usize, u64),
}

/// The floats that an operation may give for these operands, as their [`rank`]s.
struct Range {
    operation: *const (),
    operands: Vec<u64>,
    scalar: Scalar,
    low: i128,
    exact: i128,
    high: i128,
}

pub(super) struct Search<'a, 'm> {
    model: &'a Model<'m>,
    line: &'a Line<'m>,
    args: &'a [Value],
    result_type: Scalar,
    wanted: [u64; 2],
    effort: Effort,
    /// Of every run so far.
    results: HashSet<Lane>,
    /// The first that each operation before the last has had.
    ranges: Vec<Range>,
    /// Whether more effort would try more.
    has_skipped: bool,
    /// Whether some run was not followed.
    pub(super) is_lost: bool,
    pub(super) steps_left: usize,
}

impl Search<'_, '_> {
    fn conduct(&mut self) -> Option<Verdict> {
        if self.model.arithmetic.floats.iter().any(|it| it.flushes) {
            self.run(Effort::Exact);
            self.run(Effort::Flushing);
        }
        if self.found() != Some(Verdict::Allowed) {
            self.run(Effort::Likely);
        }
        if self.has_skipped && self.found().is_none() {
            self.run(Effort::Wide);
            for range in 0..self.ranges.len() {
                for end in [self.ranges[range].low, self.ranges[range].high] {
                    if self.found().is_none() && self.steps_left > 0 {
                        self.bisect(range, end);
                    }
                }
            }
        }
        self.is_lost |= self.steps_left == 0;
        self.found()
    }

    fn found(&self) -> Option<Verdict> {
        match self.wanted.iter().all(|&bits| self.results.contains(&Some(bits))) {
            true => Some(Verdict::Allowed),
            false => self.results.contains(&None).then_some(Verdict::Open),
        }
    }

    /// Adds to the results, and returns that of the run nearest to the exact one.
    fn run(&mut self, effort: Effort) -> Lane {
        self.effort = effort;
        let input = |&(param, lane): &Part| {
            self.unless_void(self.args[param].ty().scalar, Some(self.args[param].lanes()[lane]))
        };
        let runs = self.follow(self.line, self.line.inputs.iter().map(input).collect());
        let results = Vec::from_iter(runs.iter().map(|run| self.unless_void(self.result_type, run[0])));
        self.results.extend(&results);
        *results.first()?
    }

    /// Whether it gives the result itself, so that only the wanted bits matter of all that it may give.
    fn is_last(&self, operation: &Operation<'_>) -> bool {
        let last = self.line.steps.last().map(|step| &step.action);
        matches!(last, Some(Action::Compute(last)) if identity(last) == identity(operation))
    }

    /// What an operation may give in one run.
    pub(super) fn values(&mut self, operation: &Operation<'_>, operands: &[Lane]) -> Vec<Lane> {
        let scalar = operation.ty.scalar;
        let open = match scalar == Scalar::Bool && !self.model.arithmetic.finite_only {
            true => &[Some(0), Some(1)][..],
            false => &[None],
        };
        let Some(operands) = Option::<Vec<u64>>::from_iter(operands.iter().copied()) else {
            return open.to_vec();
        };
        let is_of = |range: &Range| range.operation == identity(operation) && range.operands == operands;
        match self.effort {
            Effort::Pinned(range, bits) if is_of(&self.ranges[range]) => return vec![Some(bits)],
            Effort::Flushing if operation.has_choices => {
                return vec![Some(self.model.flushed(operation, &operands))];
            }
            effort if effort == Effort::Exact || !operation.has_choices => {
                return vec![Some(operation.exact(&operands))];
            }
            _ => {}
        }
        let mut values: Vec<Lane> = Vec::new();
        for choice in self.model.choices(operation, &operands) {
            let members = match choice {
                Possible::Anything => {
                    values.extend(open);
                    continue;
                }
                Possible::OneOf(set) => set,
                Possible::AnyNan => {
                    self.nans(scalar, operation.types.iter().copied().zip(operands.iter().copied()))
                }
                Possible::Between(low, high) => {
                    let exact = values[0].expect("the exact result comes first");
                    self.floats_between(operation, &operands, [low, high], exact)
                }
                Possible::Like(exact, is_like) => {
                    self.is_lost |= !self.is_last(operation);
                    let wanted = self.wanted.map(|bits| bits & scalar.mask());
                    wanted.into_iter().filter(|&bits| is_like(exact, bits)).collect()
                }
            };
            values.extend(members.into_iter().map(Some));
        }
        let mut seen = HashSet::new();
        if values.len() > 1 {
            values.retain(|&value| seen.insert(value));
        }
        values
    }

    /// The NaNs with the wanted fractions. With more effort: with an operand's, the least and the greatest.
    fn nans(&mut self, scalar: Scalar, operands: impl Iterator<Item = (Scalar, u64)>) -> Vec<u64> {
        const QUIET: u64 = 1 << 63;
        let Some(format) = Format::of(scalar) else { return Vec::new() };
        self.has_skipped = true;
        let result = self.result_type;
        let read_as = if result.bits() == scalar.bits() { scalar } else { result };
        let wanted = self.wanted.into_iter().filter(|&bits| decode(read_as, bits).is_nan());
        if self.effort != Effort::Wide {
            return wanted.filter(|_| read_as == scalar).collect();
        }
        let nans = wanted
            .map(|bits| (read_as, bits))
            .chain(operands.filter(|&(ty, bits)| decode(ty, bits).is_nan()));
        let fractions = nans.filter_map(|(ty, bits)| Some(bits << (64 - Format::of(ty)?.mantissa_bits)));
        (fractions.flat_map(|fraction| [fraction, fraction | QUIET]).chain([QUIET, u64::MAX]))
            .map(|fraction| format.infinity() | fraction >> (64 - format.mantissa_bits))
            .filter(|&bits| bits != format.infinity())
            .flat_map(|bits| [bits, bits | scalar.sign_bit()])
            .collect()
    }

    fn floats_between(
        &mut self,
        operation: &Operation<'_>,
        operands: &[u64],
        ends: [f64; 2],
        exact: u64,
    ) -> Vec<u64> {
        let (scalar, [low, high]) = (operation.ty.scalar, ends);
        let is_member = |&bits: &u64| (low..=high).contains(&decode(scalar, bits));
        let mut members =
            Vec::from_iter(self.wanted.map(|bits| bits & scalar.mask()).into_iter().filter(is_member));
        let Some(format) = Format::of(scalar).filter(|_| !self.is_last(operation) && is_member(&exact))
        else {
            return members;
        };
        let inside = |end: f64, inward: i128| {
            let nearest = format.encode(end);
            rank(scalar, nearest) + if is_member(&nearest) { 0 } else { inward }
        };
        let (operation, low, exact, high) =
            (identity(operation), inside(low, 1), rank(scalar, exact), inside(high, -1));
        if self.ranges.iter().all(|known| known.operation != operation) {
            self.ranges.push(Range { operation, operands: operands.to_vec(), scalar, low, exact, high });
        }
        self.has_skipped = true;
        self.is_lost |= (exact - low).max(high - exact) > NEIGHBOURS;
        if self.effort == Effort::Wide {
            members.extend(near(exact, low, high).map(|it| unrank(scalar, it)));
        }
        members
    }

    /// Looks for the float in a range, up to the rank `to`, at which the result passes the device's.
    fn bisect(&mut self, range: usize, to: i128) {
        let Range { scalar, exact: from, .. } = self.ranges[range];
        let (result, actual) = (self.result_type, self.wanted[1]);
        let mut side = |at: i128| {
            let bits = self.run(Effort::Pinned(range, unrank(scalar, at)))?;
            decode(result, bits).partial_cmp(&decode(result, actual))
        };
        let (mut inner, mut outer, first) = (from, to, side(from));
        if side(to) == first {
            return;
        }
        while (outer - inner).abs() > 1 {
            let middle = inner.midpoint(outer);
            *(if side(middle) == first { &mut inner } else { &mut outer }) = middle;
        }
        // Rounding keeps a formula from being quite monotonic.
        near(outer, from.min(to), from.max(to)).for_each(|at| _ = side(at));
    }

    fn unless_void(&self, scalar: Scalar, lane: Lane) -> Lane {
        lane.filter(|&bits| !self.model.arithmetic.finite_only || decode(scalar, bits).is_finite())
    }
}

fn identity(operation: &Operation<'_>) -> *const () {
    std::ptr::from_ref(operation).cast()
}

/// The ranks next to `centre` that lie from `low` to `high`.
fn near(centre: i128, low: i128, high: i128) -> impl Iterator<Item = i128> {
    (centre - NEIGHBOURS).max(low)..=(centre + NEIGHBOURS).min(high)
}

/// The place of a float among all of its type, in which -0 comes just before +0.
fn rank(scalar: Scalar, bits: u64) -> i128 {
    let magnitude = i128::from(bits & !scalar.sign_bit());
    if bits & scalar.sign_bit() == 0 { magnitude } else { !magnitude }
}

fn unrank(scalar: Scalar, rank: i128) -> u64 {
    if rank >= 0 { rank as u64 } else { !rank as u64 | scalar.sign_bit() }
}
