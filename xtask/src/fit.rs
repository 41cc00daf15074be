//! Runs the sollya script of the transcendental functions, and writes what it prints as definitions.

use std::process::Command;

use builtins_tools::{SOLLYA, repository, run};

const FOLDER: &str = "builtins/src/defs/transcendental";

#[derive(clap::Args)]
pub struct Arguments {
    /// Write nothing; fail if the file is not what the script gives
    #[arg(long)]
    check: bool,
}

pub fn fit(arguments: &Arguments) -> bool {
    let folder = repository().join(FOLDER);
    let printed = run(SOLLYA.command().arg(folder.join("fit.sollya")));
    let text = formatted(&(HEAD.to_owned() + &definitions(&printed)));
    let path = folder.join("coefficients.rs");
    if !arguments.check {
        std::fs::write(path, text).expect("the checkout is writable");
        return true;
    }
    let is_fresh = std::fs::read_to_string(path).is_ok_and(|committed| committed == text);
    if !is_fresh {
        eprintln!("{FOLDER}/coefficients.rs is not what fit.sollya gives. Run `cargo xtask fit`.");
    }
    is_fresh
}

const HEAD: &str = "//! Written by `cargo xtask fit` from fit.sollya. Do not edit.
//!
//! An error is relative to the whole function that a series is part of. sollya has proved each bound.

use super::pairs::total;
use super::polynomials::{careful_polynomial, polynomial};
use crate::defs::prelude::*;
";

/// What the script says of one name, for one type.
struct Line<'a> {
    kind: &'a str,
    name: &'a str,
    about: &'a str,
    is_double: bool,
    bound: &'a str,
    numbers: Vec<&'a str>,
}

impl Line<'_> {
    fn parse(text: &str) -> Line<'_> {
        let [kind, name, about, width, bound, numbers] = Vec::from_iter(text.split('|'))[..] else {
            panic!("sollya printed: {text}")
        };
        Line {
            kind,
            name,
            about,
            is_double: width == "64",
            bound,
            numbers: numbers.split_whitespace().collect(),
        }
    }

    fn value(&self) -> String {
        let float = |text: &&str| match text.parse::<f64>().expect(text) {
            number if self.is_double => format!("{number:?}"),
            number => format!("{:?}", number as f32),
        };
        let floats = Vec::from_iter(self.numbers.iter().map(float));
        match self.kind.split_once(' ') {
            Some(("careful", pairs)) => {
                let (leading, rest) = floats.split_at(2 * pairs.parse::<usize>().expect("a count"));
                let leading = Vec::from_iter(leading.chunks(2).map(|pair| format!("({})", pair.join(", "))));
                let (leading, rest) = (leading.join(", "), rest.join(", "));
                format!("careful_polynomial(x, [{leading}], polynomial(total(x), [{rest}]))")
            }
            _ if self.kind == "series" => format!("polynomial(x, [{}])", floats.join(", ")),
            _ => format!("({})", floats.join(", ")),
        }
    }

    fn table(&self) -> String {
        let (ty, digits) = if self.is_double { ("u64", 18) } else { ("u32", 10) };
        let word = |text: &&str| format!("{:#0digits$x}", text.parse::<u64>().expect(text));
        let words = Vec::from_iter(self.numbers.iter().map(word));
        format!("pub(super) const {}: [{ty}; {}] = [{}];", self.name, words.len(), words.join(", "))
    }
}

fn definitions(printed: &str) -> String {
    let mut by_name: Vec<Vec<Line>> = Vec::new();
    for line in printed.lines().map(Line::parse) {
        match by_name.iter_mut().find(|lines| lines[0].name == line.name) {
            Some(lines) => lines.push(line),
            None => by_name.push(vec![line]),
        }
    }
    by_name.iter().map(|lines| definition(lines)).collect()
}

/// From the line for float, or for double, or both in that order.
fn definition(lines: &[Line]) -> String {
    let Line { kind, name, about, .. } = lines[0];
    let signature = match kind {
        "words" => return format!("\n/// {about}.\n{}\n", lines[0].table()),
        "parts" => format!("(_like: T) -> ({})", vec!["T"; lines[0].numbers.len()].join(", ")),
        "series" => "(x: T) -> T".to_owned(),
        _ => "(x: (T, T)) -> (T, T)".to_owned(),
    };
    let value = match lines {
        [float, double] => format!("if T::BITS == 64 {{ {} }} else {{ {} }}", double.value(), float.value()),
        _ => lines[0].value(),
    };
    let bound =
        |line: &Line| format!("{} for {}", line.bound, if line.is_double { "double" } else { "float" });
    let bounds = Vec::from_iter(lines.iter().filter(|line| !line.bound.is_empty()).map(bound)).join(" and ");
    let error = if bounds.is_empty() { bounds } else { format!("/// The error is below {bounds}.\n") };
    format!("\n/// {about}.\n{error}#[builtin]\npub(super) fn {name}<T: Float>{signature} {{ {value} }}\n")
}

fn formatted(text: &str) -> String {
    let draft = repository().join("target/coefficients.rs");
    std::fs::write(&draft, text).expect("the build folder is writable");
    run(Command::new("rustfmt").args(["--edition", "2024"]).arg(&draft));
    std::fs::read_to_string(draft).expect("rustfmt leaves the file")
}
