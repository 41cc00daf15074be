//! A bound on the results for which anything is allowed, since those check nothing.

use std::fmt;

use builtins_gen::internal::device::Tally;

/// Counts of lanes over some trials.
#[derive(Default)]
pub struct OpenResults {
    open: usize,
    all: usize,
}

impl OpenResults {
    /// The percentage that a whole suite may have.
    pub const OF_A_SUITE: usize = 10;
    /// That of the core builtins alone, among which `clamp` weighs more. Half of its bounds are crossed.
    pub const OF_THE_CORE: usize = 12;
    /// That of the transcendental functions alone. Vulkan bounds no sine beyond half a turn, and nothing at a NaN.
    pub const OF_THE_LONG: usize = 15;
    /// That of one overload. Most inputs of `mul24` do not fit 24 bits.
    pub const OF_AN_OVERLOAD: usize = 95;

    /// The percentage for a run over [`overloads`](crate::overloads), which may be narrowed to one builtin.
    pub fn of_this_run() -> usize {
        let is_narrowed = std::env::var_os(crate::oracle::ONLY_VARIABLE).is_some();
        if is_narrowed { Self::OF_AN_OVERLOAD } else { Self::OF_A_SUITE }
    }

    /// Counts one more trial.
    pub fn add(&mut self, tally: &Tally) {
        self.open += tally.open_lanes;
        self.all += tally.lanes;
    }

    /// An error if more than `percent` of the lanes passed only because anything was allowed.
    pub fn at_most(&self, percent: usize) -> Result<(), String> {
        if 100 * self.open <= percent * self.all {
            Ok(())
        } else {
            Err(format!("{self}, and {percent}% may"))
        }
    }
}

impl fmt::Display for OpenResults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} results pass only because anything is allowed", self.open, self.all)
    }
}

impl<'a> FromIterator<&'a Tally> for OpenResults {
    fn from_iter<I: IntoIterator<Item = &'a Tally>>(tallies: I) -> OpenResults {
        let mut counts = OpenResults::default();
        tallies.into_iter().for_each(|tally| counts.add(tally));
        counts
    }
}
