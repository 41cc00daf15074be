//! Evaluates the constants that definitions name. No other is even parsed.

use std::sync::Arc;

use super::Builtin;
use super::bind::Place;
use super::builtin::Bindings;
use super::lookup::Found;
use super::resolve::Loader;
use crate::check::{self, Known};
use crate::limits;
use crate::parse::{self, Error};
use crate::suggest::did_you_mean;
use crate::syntax::{Family, ItemPath};

/// How far a constant has come.
pub(super) enum Evaluation {
    Open,
    Done(Arc<Known>),
    Failed,
}

impl Loader<'_> {
    /// `None` if one has a mistake, which has been reported. `depth` constants are waiting for these.
    pub(super) fn constants(
        &mut self,
        from: Place,
        paths: &[ItemPath],
        depth: usize,
    ) -> Option<Vec<Arc<Known>>> {
        let all = Vec::from_iter(paths.iter().map(|path| {
            let known = self.constant(from, path, depth);
            known.unwrap_or_else(|error| {
                self.report(from.file, error);
                None
            })
        }));
        all.into_iter().collect()
    }

    fn constant(&mut self, from: Place, path: &ItemPath, depth: usize) -> Result<Option<Arc<Known>>, Error> {
        let segments = Vec::from_iter(path.segments.iter().map(|segment| segment.text.clone()));
        let (written, last) = (segments.join("::"), &segments[segments.len() - 1]);
        self.tree.start_over();
        let mut found = self.tree.follow(from, &segments, 0);
        found.retain(|it| matches!(it, Found::Constant(..) | Found::Standard(..)));
        let key = match found.pop() {
            Some(Found::Standard(scalar, bits)) if found.is_empty() => {
                return Ok(Some(Arc::new(Known::scalar(last, scalar, bits))));
            }
            Some(Found::Constant(place, name)) if found.is_empty() => (place, name),
            Some(_) => {
                let error = Error::new(path.span, format!("`{written}` may be one of several constants"));
                return Err(error.help("import it by name, and give the file that declares its module"));
            }
            None => return Err(self.unknown_constant(path, &written, last)),
        };
        let problem = match self.evaluations.get(&key) {
            Some(Evaluation::Done(known)) => return Ok(Some(known.clone())),
            Some(Evaluation::Failed) => return Ok(None),
            Some(Evaluation::Open) => format!("`{written}` is defined by itself"),
            None if depth == limits::CALL_DEPTH => format!("constants are nested more than {depth} deep"),
            None if self.tree.constant(key.0, &key.1).is_uncertain => {
                let error =
                    Error::new(path.span, format!("`{written}` depends on `cfg`, or is defined twice"));
                return Err(error.help("the generator cannot know which one the host is built with"));
            }
            None => {
                self.evaluations.insert(key.clone(), Evaluation::Open);
                let known = self.evaluate(key.0, &key.1, depth + 1).map(Arc::new);
                self.evaluations.insert(key, known.clone().map_or(Evaluation::Failed, Evaluation::Done));
                return Ok(known);
            }
        };
        Err(Error::new(path.span, problem))
    }

    fn unknown_constant(&self, path: &ItemPath, written: &str, name: &str) -> Error {
        let error = Error::new(path.span, format!("unknown constant `{written}`"));
        if !self.may_suggest() {
            return error;
        }
        let mut names = Vec::from_iter(self.tree.constant_names());
        names.sort_unstable();
        let hint = match names.contains(&name) {
            true => Some(format!("another module has a `{name}`; import it here")),
            false => did_you_mean(name, names),
        };
        let otherwise = "the generator has the `const` and `static` items of the given files, and `core`'s float `consts`";
        error.hint(hint.unwrap_or(otherwise.to_owned()))
    }

    fn evaluate(&mut self, place: Place, name: &str, depth: usize) -> Option<Known> {
        let item = self.tree.constant(place, name);
        let parsed = parse::constant(&item.name, item.ty.clone(), item.value.clone(), &mut self.spans);
        let known = parsed.and_then(|definition| {
            let items = self.constants(place, &definition.body.items, depth).ok_or(Vec::new())?;
            self.check_types(place, &definition).map_err(|error| vec![error])?;
            let bindings = Bindings { items, language: self.language.clone(), ..Bindings::default() };
            check::constant(&Builtin::new(
                definition,
                self.sources[place.file].clone(),
                Family::default(),
                bindings,
            ))
        });
        known.map_err(|errors| errors.into_iter().for_each(|error| self.report(place.file, error))).ok()
    }
}
