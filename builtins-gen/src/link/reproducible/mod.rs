//! `link --reproducible`. Two rewrites come before the replacement of every builtin: matrices become vectors,
//! and the arithmetic that stays is pinned.

mod matrices;
mod needs;
mod pin;

pub use needs::{FloatMode, NeededMode};

use super::binary::Binary;
use super::module::Module;
use super::{LinkOptions, Linked};
use crate::select::EVERYTHING;
use crate::{Error, Library, Profile};

const ANY_NAN: &str = "a NaN that arithmetic makes has the device's sign and payload";

const FUSED: &str =
    "each `fma` stays fused. clang 22 also writes `a * b + c` so, unless it has -ffp-contract=off";

pub(super) fn check(options: &LinkOptions) -> Result<(), Error> {
    let (problem, hint) = match options {
        LinkOptions { reproducible: false, strict: false, add_modes, .. } if add_modes.is_empty() => {
            return Ok(());
        }
        LinkOptions { reproducible: false, .. } => {
            ("`--strict` and `--add-modes` belong to `--reproducible`", "add that")
        }
        LinkOptions { profile: Profile::Native, .. } => {
            ("the native profile is not reproducible", "leave out one of the two")
        }
        LinkOptions { only, .. } if only.iter().any(|name| name != EVERYTHING) => {
            ("`--reproducible` replaces every builtin", "leave out `--only`")
        }
        _ => return Ok(()),
    };
    Err(Error::arguments(problem).hint(hint.to_owned()))
}

pub(super) fn link(library: &Library, mut binary: Binary, options: &LinkOptions) -> Result<Linked, Error> {
    let (words, expanded) = matrices::expand(&Module::read(&binary)?)?;
    binary.words = words;
    let module = Module::read(&binary)?;
    let replacing =
        LinkOptions { replace_builtins: true, only: vec![EVERYTHING.to_owned()], ..options.clone() };
    let link_with = |modes: &[_]| {
        let (words, requires) = pin::pin(&module, modes)?;
        let mut linked = library.link_binary(&binary.with_words(words), &replacing)?;
        linked.requires.extend(requires);
        Ok::<_, Error>(linked)
    };
    // Only the result shows which arithmetic is left, and a new mode may then shorten its bodies.
    let mut linked = link_with(&[])?;
    let floats = needs::floats(&Module::read(&Binary::read(&linked.bytes)?)?);
    let needs = needs::of(&module, &floats, &options.add_modes);
    if !needs.added.is_empty() {
        linked = link_with(&needs.added)?;
    }
    linked.replaced.extend(expanded);
    linked.notes.extend((!needs.modes.is_empty()).then(|| ANY_NAN.to_owned()));
    let fuses = linked.replaced.iter().chain(&linked.kept).any(|it| it.instruction == "OpenCL.std fma");
    linked.notes.extend(fuses.then(|| FUSED.to_owned()));
    (linked.modes, linked.caveats) = (needs.modes, needs.caveats);
    if options.strict { refuse_differences(linked) } else { Ok(linked) }
}

fn refuse_differences(linked: Linked) -> Result<Linked, Error> {
    let left = linked.left.iter().map(|it| format!("{} x{} is the driver's", it.instruction, it.count));
    let unresolved = linked.unresolved.iter().map(|it| format!("{} is unresolved", it.symbol.escape_debug()));
    let causes = Vec::from_iter(left.chain(unresolved).chain(linked.caveats.iter().cloned()));
    if causes.is_empty() {
        return Ok(linked);
    }
    Err(Error::input(format!(
        "the module's results could differ between devices:\n  {}",
        causes.join("\n  ")
    )))
}
