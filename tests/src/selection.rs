//! Which builtins a run covers. A transcendental body takes a driver ten times as long to compile as another, so by
//! default most suites get only a few of them, and some tests of their own get them all.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use builtins_core::library::Builtin;
use builtins_core::overload::Overload;
use builtins_gen::internal::inputs::Random;
use builtins_gen::{Library, internal};

use crate::{is_thorough_run, oracle, seed};

/// Each with how many of its builtins are drawn.
const LONG_FAMILIES: [(&str, usize); 2] = [("transcendental", 1), ("approximate", 1)];
/// It has a rare path, a table, a shared helper and two results.
const ALWAYS: &str = "sincos";

static DRAWN: LazyLock<Vec<String>> = LazyLock::new(|| {
    let (library, mut drawn) = (Library::standard(), vec![ALWAYS.to_owned()]);
    for (family, count) in LONG_FAMILIES {
        let members =
            internal::definitions(&library).builtins().iter().filter(|it| it.source().family == family);
        let mut names = Vec::from_iter(members.map(|builtin| builtin.name().to_owned()));
        names.sort_by_cached_key(|name| Random::new(seed(), name).bits());
        drawn.extend(names.into_iter().take(count));
    }
    drawn
});

/// Whether it is of the family `transcendental` or `approximate`.
pub fn is_long(builtin: &Builtin) -> bool {
    LONG_FAMILIES.iter().any(|(family, _)| builtin.source().family == *family)
}

/// Every standard overload, or those of the builtins and families that `BUILTINS_ONLY` names.
pub fn every_overload() -> Vec<Overload> {
    oracle::selected(internal::definitions(&Library::standard()))
}

/// Those of them that are [long](is_long).
pub fn long_overloads() -> Vec<Overload> {
    every_overload().into_iter().filter(|overload| is_long(&overload.builtin)).collect()
}

/// As [`every_overload`], with only the drawn ones of the long builtins unless the run is thorough.
pub fn overloads() -> Vec<Overload> {
    let is_thorough = is_thorough_run();
    let is_kept = |it: &Builtin| is_thorough || !is_long(it) || DRAWN.iter().any(|name| name == it.name());
    every_overload().into_iter().filter(|overload| is_kept(&overload.builtin)).collect()
}

/// What stands for `--only everything`: the same, but for the long builtins that are not drawn.
pub fn everything() -> Vec<String> {
    if crate::is_full_run() {
        return vec![internal::EVERYTHING.to_owned()];
    }
    let library = Library::standard();
    let short = internal::definitions(&library).builtins().iter().filter(|builtin| !is_long(builtin));
    let families = BTreeSet::from_iter(short.map(|builtin| &builtin.source().family));
    families.into_iter().chain(&*DRAWN).cloned().collect()
}

/// A value of `--only` as a list, with [`everything`] for that word.
pub fn only(words: &str) -> Vec<String> {
    if words == internal::EVERYTHING {
        everything()
    } else {
        words.split_terminator(',').map(str::to_owned).collect()
    }
}
