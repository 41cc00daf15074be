//! `builtins-gen verify`.

mod json;
mod text;

use std::process::ExitCode;
use std::time::Duration;

use builtins_gen::Error;
use builtins_gen::internal::device::verify::{Outcome, Subject, Verification};
use builtins_gen::internal::device::worker::{self, Launcher, Worker};
use builtins_gen::internal::flags::{Bodies, Selection};

use crate::progress;
use crate::shared::{self, Definitions};

#[derive(clap::Args)]
pub struct Args {
    /// Only the devices whose names contain this, in any case, such as `vulkan` or `radeon`
    #[arg(long, value_name = "TEXT")]
    device: Option<String>,
    /// Check the drivers' own builtins instead, and tell what the specifications forbid from what they
    /// leave open
    #[arg(long, conflicts_with_all = ["profile", "defs"])]
    driver_builtins: bool,
    /// How long a driver may take to start, to build one program or to run it
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..))]
    time_limit: u64,
    /// Print one JSON document in place of the tables, with an example of each difference
    #[arg(long)]
    json: bool,
    /// Be the process that loads the drivers for another `verify`
    #[arg(long, hide = true, exclusive = true)]
    worker: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    bodies: Bodies,
    #[command(flatten)]
    definitions: Definitions,
}

const NO_DEVICE: &str = "\
found no OpenCL or Vulkan device, so nothing was verified
  = help: install your GPU's driver, or one that runs on the CPU. On Debian or Ubuntu:
          `apt install pocl-opencl-icd` for OpenCL, `apt install mesa-vulkan-drivers libvulkan1` for Vulkan";

pub fn run(args: Args) -> Result<ExitCode, Error> {
    if args.worker {
        worker::serve();
    }
    let mut options = args.selection.options();
    (options.profile, options.features) = (args.bodies.profile, args.bodies.features);
    let subject = if args.driver_builtins { Subject::Driver } else { Subject::Generated };
    let library = args.definitions.library()?;
    let verification = Verification::new(&library, options.clone(), subject)?;

    let (mut errors, mut total, mut reports) = (Errors::default(), Row::default(), Vec::new());
    let mut is_printed = true;
    for device in devices(&args.device.unwrap_or_default(), Duration::from_secs(args.time_limit), &mut errors)
    {
        let name = device.description.name.clone();
        let report = progress::during(&format!("Verifying {name}"), || verification.run(device));
        report.outcomes.iter().for_each(|(_, outcome)| total.add(outcome));
        if args.json {
            reports.push(json::device(&name, &report));
        } else if report.error.is_none() || !report.outcomes.is_empty() {
            is_printed &= shared::print(&text::device(&name, &report, subject)) == ExitCode::SUCCESS;
        }
        report.error.iter().for_each(|error| errors.add(format!("{name}: {}", indented(error))));
    }
    let ran = total.identical + total.allowed + total.wrong;
    if total.wrong > 0 {
        errors.add(format!(
            "{} of {} gave a wrong result, or did not build or run",
            total.wrong,
            overloads(ran)
        ));
    } else if ran == 0 && errors.0.is_empty() {
        errors.add("no selected overload can run on these devices, so nothing was verified".to_owned());
    }
    let has_passed = errors.0.is_empty() && is_printed;
    let status = match (args.json, has_passed) {
        (true, _) => shared::print(&json::document(&options, subject, reports, &errors.0)),
        (false, true) => shared::print(&format!("Verified {} on {} cases.", overloads(ran), total.cases)),
        (false, false) => ExitCode::FAILURE,
    };
    Ok(if has_passed { status } else { ExitCode::FAILURE })
}

/// Those whose names contain `wanted`.
fn devices(wanted: &str, time_limit: Duration, errors: &mut Errors) -> Vec<Worker> {
    let program = match std::env::current_exe() {
        Ok(program) => program,
        Err(cause) => {
            errors.add(format!("cannot find this program, to start the drivers in: {cause}"));
            return Vec::new();
        }
    };
    let mut devices = Vec::new();
    for device in (Launcher { program, arguments: &["verify", "--worker"], time_limit }).devices() {
        match device {
            Ok(device) => devices.push(device),
            Err(error) => errors.add(format!("cannot list devices: {error}")),
        }
    }
    let found = Vec::from_iter(devices.iter().map(|device| device.description.name.clone()));
    devices.retain(|device| device.description.name.to_lowercase().contains(&wanted.to_lowercase()));
    if found.is_empty() {
        errors.add(NO_DEVICE.to_owned());
    } else if devices.is_empty() {
        errors.add(format!("no device has {wanted:?} in its name. There are:\n  {}", found.join("\n  ")));
    }
    devices
}

/// Why the command fails. Each is printed when it happens.
#[derive(Default)]
struct Errors(Vec<String>);

impl Errors {
    fn add(&mut self, message: String) {
        eprintln!("error: {message}");
        self.0.push(message);
    }
}

/// The start of a message that may hold a compiler's log.
fn indented(message: &str) -> String {
    const MOST_LINES: usize = 20;
    Vec::from_iter(message.lines().take(MOST_LINES)).join("\n      ")
}

fn overloads(count: usize) -> String {
    format!("{count} overload{}", if count == 1 { "" } else { "s" })
}

/// Counts of overloads, and of the cases that they ran.
#[derive(Default, serde::Serialize)]
struct Row {
    identical: usize,
    allowed: usize,
    wrong: usize,
    skipped: usize,
    cases: usize,
}

impl Row {
    fn add(&mut self, outcome: &Outcome) {
        match outcome {
            Outcome::Ran(tally) if tally.wrong > 0 => self.wrong += 1,
            Outcome::Ran(tally) if tally.allowed > 0 => self.allowed += 1,
            Outcome::Ran(_) => self.identical += 1,
            Outcome::Skipped(_) => self.skipped += 1,
            Outcome::Failed(_) => self.wrong += 1,
        }
        if let Outcome::Ran(tally) = outcome {
            self.cases += tally.cases;
        }
    }
}
