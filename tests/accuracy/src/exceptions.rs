//! The 16-bit inputs for which rounding a function's float result is wrong.

use std::path::PathBuf;
use std::process::Command;

use builtins_core::Scalar;
use builtins_core::float::Format;
use builtins_core::library::Library;
use builtins_tools as tools;

use crate::function::{Block, Function};

const HEAD: &str =
    "//! Written by `cargo accuracy exceptions`, which tries every half and every bfloat against a correctly
//! rounded reference. Do not edit.
//!
//! An array cannot be empty, so a function with no exception has an entry that matches no type.

";

/// Only these have results that lie exactly between two 16-bit floats, and only at whole numbers.
const WITH_TIES: [&str; 3] = ["exp2", "exp10", "tgamma"];

pub fn path() -> PathBuf {
    tools::repository().join("builtins/src/defs/transcendental/exceptions.rs")
}

pub fn write(library: &Library) -> Result<(), String> {
    std::fs::write(path(), HEAD.to_owned() + &lists(library).concat()).map_err(|cause| cause.to_string())?;
    tools::run(Command::new("rustfmt").args(["--edition", "2024"]).arg(path()));
    Ok(())
}

/// A line of Rust for each function with one argument and one result.
pub fn lists(library: &Library) -> Vec<String> {
    let functions = Function::all(library);
    let list = |function: &Function<f32>| {
        let mut entries = [Scalar::F16, Scalar::BF16].map(|scalar| entries(function, scalar)).concat();
        if entries.is_empty() {
            entries.push("(0, 0, 0)".to_owned());
        }
        let (name, count, entries) = (function.name().to_uppercase(), entries.len(), entries.join(", "));
        format!("pub(super) const {name}: [(u32, u16, u16); {count}] = [{entries}];\n")
    };
    let mut lists =
        Vec::from_iter(functions.iter().filter(|it| it.is_unary() && it.parts().is_empty()).map(list));
    lists.sort();
    lists
}

fn entries(function: &Function<f32>, scalar: Scalar) -> Vec<String> {
    let format = Format::of(scalar).expect("a float");
    let inputs = Vec::from_iter((0..1 << 16).map(|bits| format.decode(bits)));
    let (mut block, real) = (Block::default(), builtins_oracle::reals(function.name())[0]);
    block.fill(inputs.iter().map(|&x| (x, 0.0)));
    function.run(&mut block);
    let entry = |(bits, (&x, &result)): (usize, (&f64, &f32))| {
        let ideal = real.at(x, 0.0);
        // A double on a tie may have been rounded to it, and then does not say which way to go.
        let is_tie = ideal != 0.0 && format.encode(ideal.next_down()) != format.encode(ideal.next_up());
        assert!(
            !is_tie || (WITH_TIES.contains(&function.name()) && x == x.trunc()),
            "{}({x})",
            function.name()
        );
        let right = format.encode(ideal);
        (format.encode(result.into()) != right)
            .then(|| format!("({}, {bits:#06x}, {right:#06x})", format.mantissa_bits))
    };
    inputs.iter().zip(&block.result).enumerate().filter_map(entry).collect()
}
