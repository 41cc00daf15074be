//! The work of `builtins-gen verify`: a selection of overloads on one device, against the interpreter.

use builtins_core::expand::Lowering;
use builtins_core::ir::{Binary, Interpreter, Op};
use builtins_core::overload::Overload;
use builtins_core::syntax::InOpenCl;
use builtins_core::{Scalar, Value};

use super::batch::is_undeclared;
use super::deviations::{TABLE, decode};
use super::ieee::{unfit_types, unpromised};
use super::vulkan::Denormals;
use super::worker::{Form, Program, Worker};
use super::{Api, Description, Generated, Layout, Ran, Recipe, Tally, Trial, kernel, shader};
use crate::backend::pointers::{Memory, Space};
use crate::job::Job;
use crate::{Error, Feature, Library, Options, Profile, inputs};

const SEED: u64 = 1;

const NO_SUCH_FUNCTION: &str = "the driver has no function of this name";

/// Whose functions are run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// Those that the options generate.
    Generated,
    /// OpenCL's standard names with no header, and the instructions of Vulkan.
    Driver,
}

/// What became of one overload.
pub enum Outcome {
    /// It ran.
    Ran(Box<Tally>),
    /// It cannot run on this device, for this reason.
    Skipped(String),
    /// It should have run, and the driver failed with this message.
    Failed(String),
}

/// What became of one device.
#[derive(Default)]
pub struct Report {
    /// As far as it got.
    pub outcomes: Vec<(Overload, Outcome)>,
    /// What is worth knowing, and fails nothing.
    pub notes: Vec<String>,
    /// Why it stopped early.
    pub error: Option<String>,
}

/// What to verify.
pub struct Verification<'a> {
    library: &'a Library,
    options: Options,
    subject: Subject,
    overloads: Vec<Overload>,
}

impl<'a> Verification<'a> {
    /// Checks the options, as `generate` would.
    pub fn new(library: &'a Library, mut options: Options, subject: Subject) -> Result<Self, Error> {
        if subject == Subject::Driver {
            // The native profile says which instruction stands for each name, and so what may differ.
            options.profile = Profile::Native;
        }
        let overloads = Job::new(library, &options)?.overloads;
        Ok(Verification { library, options, subject, overloads })
    }

    /// Runs every selected overload that the device's API has.
    pub fn run(&self, mut worker: Worker) -> Report {
        let mut report = Report::default();
        report.error = self.run_into(&mut worker, &mut report).err();
        report
    }

    fn run_into(&self, worker: &mut Worker, report: &mut Report) -> Result<(), String> {
        worker.open().map_err(|failure| format!("cannot open it: {failure}"))?;
        let device = &worker.description.clone();
        let mut unfit = Vec::new();
        if self.options.features.contains(&Feature::Ieee) {
            unfit = unfit_types(worker)?;
            report.notes.extend(unpromised(device, &unfit));
        }
        let mut runnable = Vec::new();
        for overload in device.exported(self.overloads.clone()) {
            match self.obstacle(device, &unfit, &overload) {
                Some(reason) => report.outcomes.push((overload, Outcome::Skipped(reason))),
                None => runnable.push(overload),
            }
        }
        let outcome = |outcome: Result<Tally, String>| match outcome {
            Ok(tally) => Outcome::Ran(Box::new(tally)),
            Err(log) if self.subject == Subject::Driver && is_undeclared(&log) => {
                Outcome::Skipped(NO_SUCH_FUNCTION.to_owned())
            }
            Err(message) => Outcome::Failed(message),
        };
        for batch in runnable.chunks(device.batch_size()) {
            let trials = Vec::from_iter(batch.iter().map(|it| trial(it, device.layout(), self.subject)));
            let ran = self.run_batch(worker, &Vec::from_iter(&trials));
            report.outcomes.extend(batch.iter().cloned().zip(ran.outcomes.into_iter().map(outcome)));
            report.notes.extend(ran.unexplained);
            ran.lost.map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    /// Those with pointers run a second time where the device has generic ones.
    fn run_batch(&self, worker: &mut Worker, trials: &[&Trial]) -> Ran {
        let device = &worker.description.clone();
        let mut run = |flag: &str, trials: &[&Trial]| {
            let program = |generated: &Generated<'_>| {
                let program = program(device, generated, self.subject)?;
                Ok(Program { flags: format!("{} {flag}", program.flags), ..program })
            };
            let recipe = Recipe {
                library: self.library,
                target: device.api.target(),
                options: &self.options,
                program: &program,
                deviations: &Vec::from_iter(TABLE),
                arithmetic: device.arithmetic,
            };
            recipe.run(worker, trials)
        };
        let mut ran = run("", trials);
        let is_repeated = |(trial, outcome): &(&&Trial, &mut Result<Tally, String>)| {
            kernel::has_pointers(&trial.overload) && outcome.is_ok()
        };
        let (repeated, outcomes): (Vec<&Trial>, Vec<_>) =
            trials.iter().zip(&mut ran.outcomes).filter(is_repeated).map(|(&trial, it)| (trial, it)).unzip();
        let Some(flag) = device.generic_flag.as_ref().filter(|_| !repeated.is_empty() && ran.lost.is_none())
        else {
            return ran;
        };
        let generic = |space| if space == Some(Space::Constant) { space } else { Some(Space::Generic) };
        let again = run(flag, &repeated);
        for (first, second) in outcomes.into_iter().zip(again.outcomes) {
            match (first, second) {
                (Ok(first), Ok(second)) => first.add(second.in_space(generic)),
                (first, second) => *first = second.map_err(|message| format!("with {flag}, {message}")),
            }
        }
        ran.unexplained.extend(again.unexplained);
        Ran { lost: again.lost, ..ran }
    }

    /// Why `overload` cannot run.
    fn obstacle(
        &self,
        device: &Description,
        unfit: &[(Scalar, String)],
        overload: &Overload,
    ) -> Option<String> {
        if self.options.features.contains(&Feature::AmdTrinary) && !device.amd_trinary {
            return Some("the device lacks VK_AMD_shader_trinary_minmax".to_owned());
        }
        // A mapping may have types that the body has folded away. An error shows when it is built.
        let job = Job::of(&self.options, Vec::new());
        let function = device.api.target().expand(&job, overload).ok()?;
        // A load or a store of halves does without their instructions on a device that lacks them.
        let does_without_half = Memory::of(overload).is_some_and(|memory| memory.is_half_as_bits);
        let lacked = if does_without_half { device.lacks(overload) } else { device.lacks_in(&function) };
        if let Some(lacked) = lacked {
            return Some(format!("the device lacks {lacked}"));
        }
        let is_used = |scalar: Scalar| function.all_nodes().any(|node| node.ty.scalar == scalar);
        if let Some((_, reason)) = unfit.iter().find(|(scalar, _)| is_used(*scalar)) {
            return Some(format!("`ieee` does not hold, since {reason}"));
        }
        let only_moves = |op: &Op| {
            matches!(op, Op::Param(_) | Op::Splat(_) | Op::Extract(..) | Op::Construct(_) | Op::Output(..))
        };
        let computing =
            Vec::from_iter(function.nodes.iter().map(|node| &node.op).filter(|op| !only_moves(op)));
        let is_one_instruction = matches!(computing[..], [Op::Call(..)] | [Op::Binary(Binary::Div, ..)]);
        match (self.subject, device.api) {
            (Subject::Generated, _) => None,
            (Subject::Driver, Api::OpenCl) => {
                (*overload.builtin.in_opencl() == InOpenCl::No).then(|| NO_SUCH_FUNCTION.to_owned())
            }
            (Subject::Driver, Api::Vulkan) => {
                (!is_one_instruction).then(|| "Vulkan has no such instruction".to_owned())
            }
        }
    }
}

/// The kernel or shader that `verify` runs.
pub(super) fn program(
    device: &Description,
    generated: &Generated<'_>,
    subject: Subject,
) -> Result<Program, Error> {
    if device.api == Api::Vulkan {
        let denormals = if generated.job.has(Feature::Ieee) { Denormals::Keep } else { Denormals::AsUsual };
        let module = device.float_controls.declared_in(&shader::module(generated)?, denormals)?;
        return Ok(Program { form: Form::Spirv, parts: vec![module], flags: String::new() });
    }
    let (header, names) = match subject {
        Subject::Generated => (generated.text("opencl/builtins.h"), generated.names()),
        Subject::Driver => (String::new(), generated.standard_names()),
    };
    let source = kernel::source(&header, generated.overloads(), &names);
    // Some drivers count their warnings on our standard error.
    Ok(Program {
        form: Form::Source,
        parts: vec![source.into_bytes()],
        flags: format!("-w {}", device.flags_for(generated.job.options.profile)),
    })
}

pub(super) fn trial(overload: &Overload, layout: Layout, subject: Subject) -> Trial {
    let mut cases = inputs::cases(overload, SEED);
    // OpenCL has these only in an extension, so the native profile does not call them and the table of
    // deviations cannot say that a field beyond the width is left open.
    if subject == Subject::Driver && overload.name.starts_with("bitfield_") {
        let end = |args: &[Value]| args.iter().rev().take(2).map(|arg| arg.lanes()[0]).sum::<u64>();
        cases.retain(|args| end(args) <= overload.result.scalar.bits().into());
    }
    // Nor does it call the loads and stores of halves, which may give any NaN.
    if subject == Subject::Driver && Memory::of(overload).is_some_and(|memory| memory.is_half_as_bits) {
        cases.retain(|args| args[0].lanes().iter().all(|&bits| !decode(args[0].ty().scalar, bits).is_nan()));
    }
    let function = overload.expand(&Lowering::default());
    let mut interpreter = Interpreter::new(&function);
    Trial::new(overload, layout, &cases, |args| interpreter.run_all(args))
}
