//! Prints the formulas that devices get for the arithmetic family as Rust. The host has instructions in
//! their place, and the interpreter is too slow for 2^32 inputs.

mod print;
#[path = "../slices/table.rs"]
mod table;

use builtins_core::Scalar;
use builtins_core::expand::{Lowering, Machine, Tier};
use builtins_core::overload::Overload;
use builtins_core::syntax::InstructionSet::{self, GlslStd, Host, Spirv};
use print::{LANES, Printer};

/// Each has its formulas and none of its instructions, whose bodies stand in for them.
const TARGETS: [(&str, &[InstructionSet], Tier); 3] = [
    ("Vulkan's formula", &[Spirv, GlslStd], Tier::Exact),
    ("Vulkan's formula with ieee", &[Spirv, GlslStd], Tier::Ieee),
    ("the formula of a host with no instructions", &[Host], Tier::Ieee),
];

fn main() {
    table::write("Formula", entries);
}

/// One for each formula that differs from those before it.
fn entries(overload: &Overload) -> Vec<String> {
    if overload.builtin.source().family != "arithmetic" || overload.lanes != LANES {
        return Vec::new();
    }
    let (builtin, scalar) = (overload.builtin.name(), overload.params[0].scalar);
    let (mut seen, mut entries) = (Vec::new(), Vec::new());
    // Vulkan has no bfloat. On 2^32 inputs, the host's own code and Vulkan's formula stand for the third.
    let is_large = overload.params.len() * scalar.bits() as usize == 32;
    let is_wanted = |sets: &[_]| if sets == [Host] { !is_large } else { scalar != Scalar::BF16 };
    for (target, sets, tier) in TARGETS.into_iter().filter(|(_, sets, _)| is_wanted(sets)) {
        let machine = Machine { sets, accepts: &|_, _, _| false, tier };
        let function = overload.expand(&Lowering { machine: Some(machine), ..Lowering::default() });
        let code = Printer { divides_roughly: sets != [Host] }.over_columns(&function);
        if !seen.contains(&code) {
            entries.push(format!(
                "Formula {{ builtin: {builtin:?}, scalar: Scalar::{scalar:?}, target: {target:?}, run: {code} }}"
            ));
            seen.push(code);
        }
    }
    entries
}
