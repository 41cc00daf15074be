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
    let text = formatted(&(HEAD.to_owned() + &String::from_iter(printed.lines().map(definition))));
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

use super::pairs::{careful_polynomial, polynomial, total};
use crate::defs::prelude::*;
";

fn definition(line: &str) -> String {
    let [kind, name, about, numbers] = Vec::from_iter(line.split('|'))[..] else {
        panic!("sollya printed: {line}")
    };
    let numbers = numbers.split_whitespace().map(|number| number.parse::<f64>().expect(line));
    let floats = Vec::from_iter(numbers.clone().map(|number| format!("{:?}", number as f32)));
    let (all, head) = (floats.join(", "), format!("#[builtin]\npub(super) fn {name}<T: Float>"));
    let item = match kind {
        "parts" => format!("{head}(_like: T) -> ({}) {{ ({all}) }}", vec!["T"; floats.len()].join(", ")),
        "series" => format!("{head}(x: T) -> T {{ polynomial(x, [{all}]) }}"),
        "careful" => {
            let pairs = Vec::from_iter(floats[..6].chunks(2).map(|pair| format!("({})", pair.join(", "))));
            let (leading, rest) = (pairs.join(", "), floats[6..].join(", "));
            let value = format!("careful_polynomial(x, [{leading}], polynomial(total(x), [{rest}]))");
            format!("{head}(x: (T, T)) -> (T, T) {{ {value} }}")
        }
        "words" => {
            let words = Vec::from_iter(numbers.map(|word| format!("{:#010x}", word as u32)));
            format!("pub(super) const {name}: [u32; {}] = [{}];", words.len(), words.join(", "))
        }
        _ => panic!("sollya printed: {line}"),
    };
    format!("\n/// {about}\n{item}\n")
}

fn formatted(text: &str) -> String {
    let draft = repository().join("target/coefficients.rs");
    std::fs::write(&draft, text).expect("the build folder is writable");
    run(Command::new("rustfmt").args(["--edition", "2024"]).arg(&draft));
    std::fs::read_to_string(draft).expect("rustfmt leaves the file")
}
