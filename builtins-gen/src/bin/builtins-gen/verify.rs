//! `builtins-gen verify`.

use std::collections::{BTreeMap, BTreeSet};
use std::process::ExitCode;

use builtins_core::overload::Overload;
use builtins_gen::Error;
use builtins_gen::internal::device::Device;
use builtins_gen::internal::device::verify::{Outcome, Subject, Verification};

use crate::progress;
use crate::shared::{self, Bodies, Definitions, Selection};

#[derive(clap::Args)]
pub struct Args {
    /// Only the devices whose names contain this, in any case, such as `vulkan` or `radeon`
    #[arg(long, value_name = "TEXT")]
    device: Option<String>,
    /// Check the drivers' own builtins instead, and tell what the specifications forbid from what they
    /// leave open
    #[arg(long, conflicts_with_all = ["profile", "defs"])]
    driver_builtins: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    bodies: Bodies,
    #[command(flatten)]
    definitions: Definitions,
}

const NO_DEVICE: &str = "\
error: found no OpenCL or Vulkan device, so nothing was verified
  = help: install your GPU's driver, or one that runs on the CPU. On Debian or Ubuntu:
          `apt install pocl-opencl-icd` for OpenCL, `apt install mesa-vulkan-drivers libvulkan1` for Vulkan";

pub fn run(args: Args) -> Result<ExitCode, Error> {
    let mut options = args.selection.options();
    (options.profile, options.features) = (args.bodies.profile, args.bodies.features);
    let subject = if args.driver_builtins { Subject::Driver } else { Subject::Generated };
    let library = args.definitions.library()?;
    let verification = Verification::new(&library, options, subject)?;

    let (mut devices, errors) = Device::all();
    errors.iter().for_each(|error| eprintln!("error: cannot list devices: {error}"));
    let found = Vec::from_iter(devices.iter().map(Device::name));
    let wanted = args.device.unwrap_or_default();
    devices.retain(|device| device.name().to_lowercase().contains(&wanted.to_lowercase()));
    if devices.is_empty() {
        match found.is_empty() {
            true => eprintln!("{NO_DEVICE}"),
            false => {
                eprintln!("error: no device has {wanted:?} in its name. There are:\n  {}", found.join("\n  "))
            }
        }
        return Ok(ExitCode::FAILURE);
    }

    let (mut total, mut trouble) = (Row::default(), !errors.is_empty());
    for device in devices {
        let name = device.name();
        match progress::during(&format!("Verifying {name}"), || verification.run(device)) {
            Ok(outcomes) => {
                outcomes.iter().for_each(|(_, outcome)| total.add(outcome));
                let parts = [table(&outcomes, subject), details(&outcomes, subject), skipped(&outcomes)];
                trouble |= shared::print(&format!("{name}\n{}", parts.concat())) != ExitCode::SUCCESS;
            }
            Err(error) => {
                eprintln!("error: cannot open {name}: {error}");
                trouble = true;
            }
        }
    }
    let ran = total.identical + total.allowed + total.wrong;
    if total.wrong > 0 {
        eprintln!("error: {} of {} gave a wrong result or did not build", total.wrong, overloads(ran));
    } else if ran == 0 {
        eprintln!("error: no selected overload can run on these devices, so nothing was verified");
    } else if !trouble {
        return Ok(shared::print(&format!("Verified {} on {} cases.", overloads(ran), total.cases)));
    }
    Ok(ExitCode::FAILURE)
}

fn overloads(count: usize) -> String {
    format!("{count} overload{}", if count == 1 { "" } else { "s" })
}

/// Counts of overloads, and of the cases that they ran.
#[derive(Default)]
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

/// What a difference is called when it is allowed, and when it is not.
fn verdicts(subject: Subject) -> [&'static str; 2] {
    match subject {
        Subject::Generated => ["allowed", "wrong"],
        Subject::Driver => ["left open", "forbidden"],
    }
}

fn table(outcomes: &[(Overload, Outcome)], subject: Subject) -> String {
    let mut rows: BTreeMap<&str, Row> = BTreeMap::new();
    for (overload, outcome) in outcomes {
        rows.entry(&overload.builtin.source().family).or_default().add(outcome);
    }
    let line = |family: &str, cells: [&dyn std::fmt::Display; 5]| {
        format!("  {family:<12}{}\n", cells.map(|cell| format!("{cell:>11}")).concat())
    };
    let [allowed, wrong] = verdicts(subject);
    let mut text = line("family", [&"identical", &allowed, &wrong, &"skipped", &"cases"]);
    for (family, row) in rows {
        text += &line(family, [&row.identical, &row.allowed, &row.wrong, &row.skipped, &row.cases]);
    }
    text
}

/// The first failing input of each builtin. For a driver's builtins, the first open result too.
fn details(outcomes: &[(Overload, Outcome)], subject: Subject) -> String {
    let [allowed, wrong] = verdicts(subject);
    const MOST_LOG_LINES: usize = 20;
    let mut firsts: BTreeMap<(&str, &str), (usize, String)> = BTreeMap::new();
    for (overload, outcome) in outcomes {
        let findings = match outcome {
            Outcome::Ran(tally) => {
                let open = tally.first_allowed.as_ref().filter(|_| subject == Subject::Driver);
                let findings = [(wrong, tally.first_wrong.as_ref()), (allowed, open)].into_iter();
                findings.filter_map(|(verdict, mismatch)| Some((verdict, mismatch?.to_string()))).collect()
            }
            Outcome::Failed(message) => {
                vec![("failed", Vec::from_iter(message.lines().take(MOST_LOG_LINES)).join("\n      "))]
            }
            Outcome::Skipped(_) => Vec::new(),
        };
        for (verdict, finding) in findings {
            let first = || (0, format!("{overload}\n      {finding}"));
            firsts.entry((verdict, overload.builtin.name())).or_insert_with(first).0 += 1;
        }
    }
    let line = |((verdict, _), (count, first))| match count {
        1 => format!("  {verdict}: {first}\n"),
        _ => format!("  {verdict}: {count} overloads, first {first}\n"),
    };
    firsts.into_iter().map(line).collect()
}

fn skipped(outcomes: &[(Overload, Outcome)]) -> String {
    const MOST_NAMES: usize = 6;
    let mut reasons: BTreeMap<&str, (usize, BTreeSet<&str>)> = BTreeMap::new();
    for (overload, outcome) in outcomes {
        if let Outcome::Skipped(reason) = outcome {
            let (count, names) = reasons.entry(reason).or_default();
            *count += 1;
            names.insert(overload.builtin.name());
        }
    }
    let line = |(reason, (count, names)): (&str, (usize, BTreeSet<&str>))| {
        let names = match names.len() {
            ..=MOST_NAMES => Vec::from_iter(names).join(", "),
            many => format!("{many} builtins"),
        };
        format!("  skipped: {} of {names}: {reason}\n", overloads(count))
    };
    reasons.into_iter().map(line).collect()
}
