//! Which definition each name stands for, and where rustc could read it as another.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::scope::{ModuleId, Origin, Scopes};
use super::{Builtin, Library};
use crate::parse::Error;
use crate::source::Source;
use crate::suggest::did_you_mean;
use crate::syntax::{METHOD_PREFIX, Name, TypeBase, TypeExpr};

const MARK_IT: &str = "mark a helper `#[builtin]`, and call it by its own name; only a `pub` one is exported";

/// Where a definition stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub(super) file: usize,
    pub(super) module: ModuleId,
}

/// What a call means.
pub(super) enum Target<'a> {
    /// The definition that was declared with this index.
    New(usize),
    Existing(&'a Arc<Builtin>),
}

/// A binding that rustc may not share.
pub(super) struct Warning {
    /// The import or item in question, if not the call.
    pub(super) range: Option<Range<usize>>,
    pub(super) message: String,
    pub(super) hint: String,
}

struct Declared {
    index: usize,
    file: usize,
    is_shared: bool,
}

/// The names of a library and of the files that are added to it.
pub(super) struct Names<'a> {
    base: &'a Library,
    sources: &'a [Arc<Source>],
    /// One for each file so far.
    scopes: Vec<Scopes>,
    aliases: HashSet<String>,
    /// Each family may have a helper of one name.
    declared: HashMap<String, Vec<Declared>>,
}

impl<'a> Names<'a> {
    pub(super) fn new(base: &'a Library, sources: &'a [Arc<Source>]) -> Names<'a> {
        Names { base, sources, scopes: Vec::new(), aliases: HashSet::new(), declared: HashMap::new() }
    }

    pub(super) fn add_file(&mut self, scopes: Scopes) {
        self.aliases.extend(scopes.aliases().cloned());
        self.scopes.push(scopes);
    }

    pub(super) fn declare(
        &mut self,
        name: &Name,
        place: Place,
        is_shared: bool,
        index: usize,
    ) -> Result<(), Error> {
        let family = |file: usize| &self.sources[file].family;
        let namesakes = self.declared.entry(name.text.clone()).or_default();
        let clashes =
            |other: &Declared| family(other.file) == family(place.file) || is_shared && other.is_shared;
        let is_own = |existing: &Arc<Builtin>| existing.source().family == *family(place.file);
        if namesakes.iter().any(clashes) || self.base.get(&name.text).is_some_and(is_own) {
            return Err(name_taken(name, &name.text));
        }
        namesakes.push(Declared { index, file: place.file, is_shared });
        self.scopes[place.file].add_definition(place.module, &name.text);
        Ok(())
    }

    /// Those of its own family come first.
    fn visible_from(&self, file: usize, name: &str) -> Option<&Declared> {
        let namesakes = self.declared.get(name)?;
        let is_own = |it: &&Declared| self.sources[it.file].family == self.sources[file].family;
        namesakes.iter().find(is_own).or(namesakes.iter().find(|it| it.is_shared))
    }

    /// `None` if no definition has the name.
    pub(super) fn callee(
        &self,
        from: Place,
        name: &Name,
    ) -> Result<Option<(Target<'a>, Option<Warning>)>, Error> {
        let (text, scopes) = (name.text.as_str(), &self.scopes[from.file]);
        if scopes.is_no_builtin(text) {
            return Err(Error::new(
                name.span,
                format!("`{text}` is an ordinary item or an alias in this file"),
            )
            .help(MARK_IT));
        }
        let of_language = self.base.language.get(text).filter(|_| !text.starts_with(METHOD_PREFIX));
        let existing = self.base.get(text).filter(|builtin| builtin.name() == text).or(of_language);
        let new = self.visible_from(from.file, text);
        Ok(match (new, existing, scopes.origin(from.module, text)) {
            (_, Some(existing), Origin::Standard) => Some((Target::Existing(existing), None)),
            (Some(new), Some(_), Origin::Globs { standard: true, other: None }) => {
                let path = &self.sources[new.file].path;
                let warning = Warning {
                    range: None,
                    message: format!(
                        "this calls the `{text}` of {path}, where rustc would call the standard one"
                    ),
                    hint: format!("import that `{text}` here, or write `use builtins::{text};`"),
                };
                Some((Target::New(new.index), Some(warning)))
            }
            (Some(new), ..) => Some((Target::New(new.index), None)),
            (None, Some(existing), origin) => {
                let is_standard = existing.source().family != self.sources[from.file].family;
                Some((Target::Existing(existing), not_given(text, origin).filter(|_| is_standard)))
            }
            (None, None, _) => None,
        })
    }

    /// The hint for a call that has no [`Names::callee`].
    pub(super) fn suggestion(&self, from: Place, name: &str) -> Option<String> {
        if self.scopes[from.file].has_plain_function(from.module, name) {
            return Some(MARK_IT.to_owned());
        }
        let new = self.declared.keys().filter(|name| self.visible_from(from.file, name).is_some());
        let existing = self.base.builtins().iter().map(|builtin| builtin.name());
        let mut known = Vec::from_iter(new.map(String::as_str).chain(existing));
        known.sort_unstable();
        did_you_mean(self.base.get(name).map_or(name, |on_devices| on_devices.name()), known)
    }

    /// Refuses the name of a scalar type that stands for something else to rustc.
    pub(super) fn check_type(&self, from: Place, ty: &TypeExpr) -> Result<(), Error> {
        let TypeBase::Concrete(scalar) = ty.base else { return Ok(()) };
        let name = scalar.rust_name();
        let may_be_alias = self.aliases.contains(name);
        match self.scopes[from.file].origin(from.module, name) {
            Origin::Alias(_) | Origin::Named(_) | Origin::Globs { other: Some(_), .. } if may_be_alias => {
                Err(Error::new(ty.span, format!("`{name}` is an alias of another type here"))
                    .help("the generator follows no alias; write that type's own name"))
            }
            _ => Ok(()),
        }
    }
}

/// It is no error: the import may lead to the standard builtin through a re-export.
fn not_given(name: &str, origin: Origin) -> Option<Warning> {
    let (Origin::Named(range) | Origin::Alias(range) | Origin::Globs { standard: false, other: Some(range) }) =
        origin
    else {
        return None;
    };
    Some(Warning {
        range: Some(range),
        message: format!(
            "no given file defines the `{name}` that comes from here, so the standard one is called"
        ),
        hint: "if it is your own, give its file too; if not, import it from `builtins`".to_owned(),
    })
}

pub(super) fn name_taken(definition: &Name, name: &str) -> Error {
    Error::new(definition.span, format!("`{name}` is already defined"))
        .help("in your files, one name is one definition; rename this one")
}
