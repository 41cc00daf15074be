//! Runs many overloads as one program. Where that fails, it finds the overloads at fault and runs the rest.

use builtins_core::overload::Overload;

use super::deviations::Deviation;
use super::worker::{Failure, Form, Launch, Program, Worker};
use super::{Api, Arithmetic, Generated, Layout, Tally, Tolerance, Trial, kernel, shader};
use crate::{Error, Library, Options, Target};

/// How to build and judge any batch.
pub struct Recipe<'a> {
    /// See [`Tolerance`].
    pub library: &'a Library,
    /// The output that runs.
    pub target: Target,
    /// What it is generated with.
    pub options: &'a Options,
    /// Puts a kernel or a shader in front of that output.
    pub program: &'a dyn Fn(&Generated<'_>) -> Result<Program, Error>,
    /// See [`Tolerance`].
    pub deviations: &'a [&'a Deviation],
    /// See [`Tolerance`].
    pub arithmetic: Arithmetic,
}

/// What became of a batch.
#[derive(Default)]
pub struct Ran {
    /// For each trial in order, until the device is lost: its tally, or why it has none.
    pub outcomes: Vec<Result<Tally, String>>,
    /// The failures of several overloads together that none of them showed apart.
    pub unexplained: Vec<String>,
    /// Why the device runs nothing any more.
    pub lost: Option<String>,
}

/// Whether a build's log, in the compiler's own words, says that a function does not exist.
pub(super) fn is_undeclared(log: &str) -> bool {
    ["undeclared", "implicit declaration"].iter().any(|words| log.contains(words))
}

impl Recipe<'_> {
    /// Runs and judges `trials`. See [`Description::batch_size`](super::Description::batch_size).
    pub fn run(&self, worker: &mut Worker, trials: &[&Trial]) -> Ran {
        let mut ran = Ran::default();
        ran.lost = self.run_in_parts(worker, trials, &mut ran).err();
        ran
    }

    /// Fails if the device is lost.
    fn run_in_parts(&self, worker: &mut Worker, trials: &[&Trial], ran: &mut Ran) -> Result<(), String> {
        let before = ran.outcomes.len();
        let Err((stage, failure)) = self.run_whole(worker, trials, &mut ran.outcomes) else { return Ok(()) };
        let (done, message) = (ran.outcomes.len(), format!("{stage}: {failure}"));
        let rest = &trials[done - before..];
        let names_the_cause = matches!(&failure, Failure::Refused(log) if is_undeclared(log));
        if stage != GENERATING && !names_the_cause {
            recover(worker).map_err(|again| {
                format!(
                    "the device is lost. With `{}`, {message}\nWith an empty program: {again}",
                    rest[0].overload
                )
            })?;
        }
        let parts = match failure {
            _ if trials.len() == 1 => Vec::new(),
            Failure::Refused(_) if stage != RUNNING => halves(rest, names_the_cause),
            // Every halving would cost the time limit again. And a driver may compile the whole batch
            // when it first runs, so a failed run does not tell who is at fault.
            _ => rest.chunks(1).collect(),
        };
        if parts.is_empty() {
            ran.outcomes.extend(rest.iter().map(|_| Err(message.clone())));
        }
        parts.into_iter().try_for_each(|part| self.run_in_parts(worker, part, ran))?;
        if ran.outcomes[done..].iter().all(Result::is_ok) {
            ran.unexplained
                .push(format!("the batch from `{}` ran only in parts. Whole, {message}", rest[0].overload));
        }
        Ok(())
    }

    /// Stops at the first failure.
    fn run_whole(
        &self,
        worker: &mut Worker,
        trials: &[&Trial],
        outcomes: &mut Vec<Result<Tally, String>>,
    ) -> Result<(), (&'static str, Failure)> {
        let Recipe { library, target, options, program, deviations, arithmetic } = *self;
        let ours = |error: Error| (GENERATING, Failure::Refused(error.to_string()));
        let overloads = trials.iter().map(|trial| trial.overload.clone()).collect();
        let generated = &Generated::new(target, options, overloads).map_err(ours)?;
        worker.build(program(generated).map_err(ours)?).map_err(|failure| (BUILDING, failure))?;
        let tolerance = Tolerance { library, generated, deviations, arithmetic };
        for (index, trial) in (0..).zip(trials) {
            let tally = match worker.description.api {
                Api::OpenCl => kernel::tally(index, trial, &tolerance, |launch| worker.run(launch)),
                Api::Vulkan => shader::tally(index, trial, &tolerance, |launch| worker.run(launch)),
            };
            outcomes.push(Ok(tally.map_err(|failure| (RUNNING, failure))?));
        }
        Ok(())
    }
}

const GENERATING: &str = "generating";
const BUILDING: &str = "building";
const RUNNING: &str = "running";

/// Two parts, or none once there is one builtin at one type; or with `by_name`, one builtin.
fn halves<'a, 'b>(trials: &'a [&'b Trial], by_name: bool) -> Vec<&'a [&'b Trial]> {
    let differ = |a: &Overload, b: &Overload| {
        a.builtin.name() != b.builtin.name() || !by_name && a.type_args != b.type_args
    };
    let boundaries = (1..trials.len()).filter(|&at| differ(&trials[at - 1].overload, &trials[at].overload));
    let middle = boundaries.min_by_key(|at| at.abs_diff(trials.len() / 2));
    middle.map_or(Vec::new(), |at| vec![&trials[..at], &trials[at..]])
}

/// Opens the device afresh, and sees whether it can run a program that calls nothing.
fn recover(worker: &mut Worker) -> Result<(), Failure> {
    let (form, program) = match worker.description.api {
        Api::OpenCl => (Form::Source, kernel::source("", &[], &[]).into_bytes()),
        Api::Vulkan => {
            let options = Options::default();
            let module =
                Generated::new(Target::SpirvVulkan, &options, Vec::new()).and_then(|it| shader::module(&it));
            (Form::Spirv, module.expect("an empty library has no mistakes"))
        }
    };
    worker.close();
    worker.build(Program { form, parts: vec![program], flags: String::new() })?;
    let buffer = vec![0; shader::GROUP_SIZE * Layout::WORDS_SLOT];
    worker.run(Launch { count: 1, buffers: [buffer.clone(), buffer.clone(), buffer] }).map(drop)
}
