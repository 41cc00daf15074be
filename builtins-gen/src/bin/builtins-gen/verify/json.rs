//! The report for programs, and for attaching to a bug.

use builtins_core::overload::Overload;
use builtins_gen::Options;
use builtins_gen::internal::device::Mismatch;
use builtins_gen::internal::device::verify::{Outcome, Report, Subject};
use builtins_gen::internal::public_value;
use serde_json::{Value as Json, json};

use super::Row;

const FORMAT_VERSION: u32 = 1;

/// `errors` are why the command fails, if it does.
pub fn document(options: &Options, subject: Subject, devices: Vec<Json>, errors: &[String]) -> String {
    let document = json!({
        "format_version": FORMAT_VERSION,
        "generator": concat!("builtins-gen ", env!("CARGO_PKG_VERSION")),
        "revision": builtins::REVISION,
        "subject": if subject == Subject::Driver { "driver" } else { "generated" },
        "profile": options.profile,
        "features": options.features,
        "only": options.only,
        "types": options.types,
        "widths": options.widths,
        "passed": errors.is_empty(),
        "errors": errors,
        "devices": devices,
    });
    format!("{document:#}")
}

pub fn device(name: &str, Report { outcomes, notes, error }: &Report) -> Json {
    let mut row = Row::default();
    outcomes.iter().for_each(|(_, outcome)| row.add(outcome));
    json!({
        "name": name,
        "totals": row,
        "notes": notes,
        "error": error,
        "overloads": Vec::from_iter(outcomes.iter().filter_map(|(overload, outcome)| finding(overload, outcome))),
    })
}

/// `None` for an overload that gave every bit as expected.
fn finding(overload: &Overload, outcome: &Outcome) -> Option<Json> {
    let mut finding = match outcome {
        Outcome::Ran(tally) if tally.allowed + tally.wrong == 0 => return None,
        Outcome::Ran(tally) => json!({
            "verdict": if tally.wrong > 0 { "wrong" } else { "allowed" },
            "cases": tally.cases,
            "allowed": tally.allowed,
            "wrong": tally.wrong,
            "allowed_example": tally.first_allowed.as_ref().map(example),
            "wrong_example": tally.first_wrong.as_ref().map(example),
        }),
        Outcome::Skipped(reason) => json!({ "verdict": "skipped", "reason": reason }),
        Outcome::Failed(message) => json!({ "verdict": "failed", "reason": message }),
    };
    finding["overload"] = overload.to_string().into();
    finding["family"] = overload.builtin.source().family.as_str().into();
    Some(finding)
}

fn example(mismatch: &Mismatch) -> Json {
    let actual = builtins_core::Value::from_fn(mismatch.expected.ty(), |lane| mismatch.actual[lane]);
    json!({
        "arguments": Vec::from_iter(mismatch.args.iter().map(value)),
        "expected": value(&mismatch.expected),
        "actual": value(&actual),
        "result": mismatch.result.unwrap_or(0),
        "space": mismatch.space.map(|space| space.name()),
        "stray_byte": mismatch.stray_byte,
        "undecided": mismatch.is_undecided,
    })
}

/// The decimals are text, since JSON's numbers have no NaN or infinity, and may lose a `long`'s digits.
fn value(value: &builtins_core::Value) -> Json {
    let shown = public_value(*value).to_string();
    let (bits, decimal) = shown.split_once(' ').expect("a value displays as both");
    json!({ "type": value.ty().to_string(), "bits": bits, "decimal": decimal })
}
