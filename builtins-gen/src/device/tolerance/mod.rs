//! Whether a result that is not the expected one is still allowed.
//!
//! It is allowed only if some run of the function gives it. In such a run each float operation may
//! [fall short](Arithmetic) as the device says, and each native instruction may
//! [deviate](super::deviations) as listed. So a caller inherits exactly the deviations that can reach its
//! result, and a search that gives up allows nothing. A `reproducible` builtin has no such runs in the exact
//! profile, and in the native one only its instructions may deviate.

mod callee;
mod choices;
mod line;
mod model;
mod runs;
mod search;

use std::cell::{Cell, LazyCell};

use builtins_core::ir::Function;
use builtins_core::overload::Overload;

use self::model::Model;
use super::deviations::Deviation;
use super::tally::Verdict;
use super::{Arithmetic, Generated, Tally, Trial};
use crate::{Library, Profile};

/// What a batch may give on one device.
#[derive(Clone, Copy)]
pub struct Tolerance<'a> {
    /// The definitions, which say what each instruction stands for.
    pub library: &'a Library,
    /// The batch.
    pub generated: &'a Generated<'a>,
    /// How its instructions may differ.
    pub deviations: &'a [&'a Deviation],
    /// How the device's arithmetic may.
    pub arithmetic: Arithmetic,
}

impl Tolerance<'_> {
    /// Compares what a device wrote for a trial of one of the batch's overloads.
    pub fn judge(&self, trial: &Trial, output: &[u8]) -> Tally {
        self.judge_as(|overload| self.generated.model(overload), trial, output)
    }

    /// As [`Tolerance::judge`], where what ran was printed from `function` instead.
    pub fn judge_as(&self, function: impl Fn(&Overload) -> Function, trial: &Trial, output: &[u8]) -> Tally {
        if trial.overload.builtin.signature().is_reproducible
            && self.generated.job.options.profile == Profile::Exact
        {
            return trial.compare(output, |_, _, _| Verdict::Wrong);
        }
        let model = LazyCell::new(|| Model::new(self, &trial.overload, function(&trial.overload)));
        let has_given_up = Cell::new(false);
        trial.compare(output, |args, part, wanted| search::verdict(&model, args, part, wanted, &has_given_up))
    }
}
