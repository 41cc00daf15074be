//! A set of definitions that have been resolved against each other.

mod bind;
mod builtin;
mod constants;
mod export;
mod lookup;
mod modules;
mod resolve;
mod scan;
mod scope;
mod snapshot;
mod stack;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

pub use builtin::Builtin;
use builtin::Language;

use crate::source::{Diagnostic, Source};

/// When definitions are type-checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Checking {
    /// At every type, before they are accepted.
    Now,
    /// At each type on first use, for definitions that a test has checked. A mistake then panics.
    OnUse,
}

/// The builtins that some files export.
#[derive(Clone, Debug, Default)]
pub struct Library {
    builtins: Vec<Arc<Builtin>>,
    /// By its own name, its names on devices and its alias.
    by_name: HashMap<String, Arc<Builtin>>,
    with_mappings: Vec<Arc<Builtin>>,
    helpers: Vec<Arc<Builtin>>,
    language: Language,
    warnings: Vec<Diagnostic>,
}

/// For each `mod name;` of a file that is not under `cfg`, the places where its file may be, the likeliest first.
///
/// # Errors
/// The system cannot start a thread.
pub fn declared_files(source: &Arc<Source>) -> Result<Vec<Vec<PathBuf>>, Vec<Diagnostic>> {
    stack::on_least_stack(source, || {
        let modules = scan::scan(&source.text).scopes.take_contents();
        let is_followed = |&id: &usize| modules[id].in_file.as_ref().is_some_and(|it| !it.is_conditional);
        (0..modules.len()).filter(is_followed).map(|id| modules::places(&source.path, &modules, id)).collect()
    })
}

impl Library {
    /// This library and the definitions in `sources`, which may call its builtins and each other.
    /// Each hides the builtin of its name, if that is of another family.
    /// Every mistake is reported, in the order of the files.
    pub fn with(&self, sources: &[Arc<Source>], checking: Checking) -> Result<Library, Vec<Diagnostic>> {
        stack::deep_enough_for(sources, checking, || resolve::load(self, sources, checking))
    }

    /// Every exported builtin, in the order of the files.
    pub fn builtins(&self) -> &[Arc<Builtin>] {
        &self.builtins
    }

    /// Every definition that is not exported, in the order of the files.
    pub fn helpers(&self) -> &[Arc<Builtin>] {
        &self.helpers
    }

    /// The definitions that methods and operators call, and `unlikely`, in no order.
    pub fn language(&self) -> impl Iterator<Item = &Arc<Builtin>> {
        self.language.values()
    }

    /// Every definition that names an instruction, exported or not and hidden or not, in the order of the files.
    pub fn with_mappings(&self) -> &[Arc<Builtin>] {
        &self.with_mappings
    }

    /// The places in its files that rustc may read in another way.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The builtin with this name (`convert`), name on devices (`convert_int4`) or alias.
    pub fn get(&self, name: &str) -> Option<&Arc<Builtin>> {
        self.by_name.get(name)
    }

    /// Every name that [`Library::get`] knows, sorted.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.by_name.keys().map(String::as_str).collect();
        names.sort_unstable();
        names
    }
}
