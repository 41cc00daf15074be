//! Parses files, and builds and checks callees before their callers.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::bind::{Names, Place, Target, Warning, name_taken};
use super::builtin::{Bindings, Language};
use super::constants::Evaluation;
use super::lookup::Tree;
use super::scan::{Problem, Scan, scan};
use super::{Builtin, Checking, Library};
use crate::check::Resolved;
use crate::parse::{self, Error, Spans};
use crate::source::{Diagnostic, Source};
use crate::syntax::{Definition, Family, Name};
use crate::{WIDTHS, limits};

/// Each hint compares a name with every other, so only the first mistakes get one.
const MOST_SUGGESTIONS: usize = 100;

pub(super) fn load(
    base: &Library,
    sources: &[Arc<Source>],
    checking: Checking,
) -> Result<Library, Vec<Diagnostic>> {
    let mut scans = Vec::from_iter(sources.iter().map(|source| scan(&source.text)));
    let mut loader = Loader {
        base,
        sources,
        checking,
        spans: Spans::default(),
        names: Names::new(base, sources),
        tree: Tree::new(sources, scans.iter_mut().map(|scan| scan.scopes.take_contents()).collect()),
        evaluations: HashMap::new(),
        language: base.language.clone(),
        families: HashMap::new(),
        entries: Vec::new(),
        errors: Vec::new(),
        warnings: Vec::new(),
    };
    let has_definitions = scans.iter().any(|scan| !scan.marked.is_empty() || !scan.problems.is_empty());
    scans.into_iter().enumerate().for_each(|(file, found)| loader.read(file, found, has_definitions));
    loader.build_language();
    (0..loader.entries.len()).for_each(|root| loader.build_from(root));
    let mut library = loader.export();
    library.warnings.extend(in_order(loader.warnings));
    if loader.errors.is_empty() { Ok(library) } else { Err(in_order(loader.errors)) }
}

fn in_order(mut found: Vec<(usize, Diagnostic)>) -> Vec<Diagnostic> {
    found.sort_by(|(a, x), (b, y)| (a, x.range.start, &x.message).cmp(&(b, y.range.start, &y.message)));
    found.dedup_by(|(a, x), (b, y)| (a, &x.range, &x.message) == (b, &y.range, &y.message));
    found.into_iter().map(|(_, diagnostic)| diagnostic).collect()
}

struct Entry {
    place: Place,
    state: State,
}

enum State {
    Parsed(Box<Definition>),
    /// Waiting for its callees.
    Open,
    /// With the number of definitions in its longest chain of calls.
    Built(Arc<Builtin>, usize),
    Failed,
}

pub(super) struct Loader<'a> {
    base: &'a Library,
    pub(super) sources: &'a [Arc<Source>],
    checking: Checking,
    pub(super) spans: Spans,
    names: Names<'a>,
    pub(super) tree: Tree<'a>,
    pub(super) evaluations: HashMap<(Place, String), Evaluation>,
    pub(super) language: Language,
    families: HashMap<&'a str, Family>,
    entries: Vec<Entry>,
    /// Each with its file.
    errors: Vec<(usize, Diagnostic)>,
    warnings: Vec<(usize, Diagnostic)>,
}

impl Loader<'_> {
    fn diagnostic(&self, file: usize, Error { span, message, hint }: Error) -> Diagnostic {
        let (first, last) = self.spans.tokens(span);
        let start = first.byte_range().start;
        let range = start..last.byte_range().end.max(start);
        Diagnostic { source: self.sources[file].clone(), range, message, hint }
    }

    pub(super) fn may_suggest(&self) -> bool {
        self.errors.len() < MOST_SUGGESTIONS
    }

    pub(super) fn report(&mut self, file: usize, error: Error) {
        self.errors.push((file, self.diagnostic(file, error)));
    }

    fn warn(&mut self, file: usize, call: &Name, Warning { range, message, hint }: Warning) {
        let at_call = self.diagnostic(file, Error::new(call.span, message).hint(hint));
        self.warnings.push((file, Diagnostic { range: range.unwrap_or(at_call.range), ..at_call }));
    }

    fn read(&mut self, file: usize, mut found: Scan, has_definitions: bool) {
        // The first files of a library are its standard ones. In a user's, `family!` is not our macro.
        let (source, is_standard) = (&self.sources[file], self.base.builtins.is_empty());
        let is_of_use = is_standard || has_definitions && self.tree.serves_others(file);
        if found.marked.is_empty() && found.problems.is_empty() && !is_of_use {
            let message = "this file has no `#[builtin]` function".to_owned();
            found.problems.push(Problem {
                range: 0..0,
                message,
                hint: "macros are not expanded; name the file that has them",
            });
        }
        self.names.add_file(found.scopes);
        for problem in found.problems {
            let (range, message, hint) = (problem.range, problem.message, Some(problem.hint.to_owned()));
            self.errors.push((file, Diagnostic { source: source.clone(), range, message, hint }));
        }
        match found.family.filter(|_| is_standard).map(|options| parse::family(options, &mut self.spans)) {
            Some(Ok(family)) => _ = self.families.insert(&source.family, family),
            Some(Err(error)) => self.report(file, error),
            None => {}
        }
        for marked in found.marked {
            let (name, state) = match parse::definition(marked.options, marked.item, &mut self.spans) {
                Ok(definition) => (Some(definition.signature.name.clone()), State::Parsed(definition.into())),
                Err(rejected) => {
                    rejected.errors.into_iter().for_each(|error| self.report(file, error));
                    (rejected.name, State::Failed)
                }
            };
            let Some(name) = name else { continue };
            let place = Place { file, module: marked.module };
            match self.names.declare(&name, place, marked.is_shared, self.entries.len()) {
                Ok(()) => self.entries.push(Entry { place, state }),
                Err(error) => self.report(file, error),
            }
        }
    }

    /// Each of these, with all that it calls, may use the methods and operators before it.
    fn build_language(&mut self) {
        for index in 0..self.entries.len() {
            if self.family(self.entries[index].place.file).is_language {
                self.build_from(index);
                if let State::Built(builtin, _) = &self.entries[index].state {
                    Arc::make_mut(&mut self.language).insert(builtin.name().to_owned(), builtin.clone());
                }
            }
        }
    }

    fn family(&self, file: usize) -> Family {
        self.families.get(self.sources[file].family.as_str()).cloned().unwrap_or_default()
    }

    pub(super) fn check_types(&self, place: Place, definition: &Definition) -> Result<(), Error> {
        let written = [definition.signature.written_types(), definition.body.written_types()].concat();
        written.iter().try_for_each(|ty| self.names.check_type(place, ty))
    }

    /// Builds `root` after everything that it calls, on a stack of its own since a chain may be long.
    fn build_from(&mut self, root: usize) {
        let mut open = Vec::from_iter(self.open(root));
        while let Some((index, definition, next)) = open.last_mut() {
            if let Some(callee) = definition.body.callees.get(*next) {
                *next += 1;
                if let Ok(Some((Target::New(callee), _))) =
                    self.names.callee(self.entries[*index].place, callee)
                {
                    open.extend(self.open(callee));
                }
            } else if let Some((index, definition, _)) = open.pop() {
                self.entries[index].state = self.build(self.entries[index].place, *definition);
            }
        }
    }

    /// Takes out a definition that is yet to be built, with the position of its next callee.
    fn open(&mut self, index: usize) -> Option<(usize, Box<Definition>, usize)> {
        let state = &mut self.entries[index].state;
        match std::mem::replace(state, State::Open) {
            State::Parsed(definition) => return Some((index, definition, 0)),
            other => *state = other,
        }
        None
    }

    fn build(&mut self, place: Place, definition: Definition) -> State {
        let (file, mut callees, mut depth) = (place.file, HashMap::new(), 1);
        for name in &definition.body.callees {
            match self.callee(place, name) {
                Ok(Some((callee, below))) => {
                    callees.insert(name.text.clone(), callee);
                    depth = depth.max(below + 1);
                }
                Ok(None) => {}
                Err(error) => self.report(file, error),
            }
        }
        if depth > limits::CALL_DEPTH {
            let message = format!("calls are nested more than {} deep", limits::CALL_DEPTH);
            self.report(file, Error::new(definition.signature.name.span, message));
            return State::Failed;
        }
        if let Err(error) = self.check_types(place, &definition) {
            self.report(file, error);
            return State::Failed;
        }
        let complete = definition.body.callees.iter().all(|name| callees.contains_key(&name.text));
        let Some(items) = self.constants(place, &definition.body.items, 0) else { return State::Failed };
        let (family, bindings) =
            (self.family(file), Bindings { callees, items, language: self.language.clone() });
        let definition = Definition { exported: definition.exported && !family.is_language, ..definition };
        let builtin = Builtin::new(definition, self.sources[file].clone(), family, bindings);
        let sound = self.checking == Checking::OnUse || self.check(file, &builtin);
        if complete && sound { State::Built(Arc::new(builtin), depth) } else { State::Failed }
    }

    /// `None` for a callee that has been reported already.
    fn callee(&mut self, from: Place, name: &Name) -> Result<Option<(Arc<Builtin>, usize)>, Error> {
        let text = name.text.as_str();
        let Some((target, warning)) = self.names.callee(from, name)? else {
            let hint = self.may_suggest().then(|| self.names.suggestion(from, text));
            return Err(Error::new(name.span, format!("unknown builtin `{text}`")).hint(hint.flatten()));
        };
        if let Some(warning) = warning {
            self.warn(from.file, name, warning);
        }
        match target {
            Target::Existing(callee) => Ok(Some((callee.clone(), 0))),
            Target::New(index) => match &self.entries[index].state {
                State::Built(callee, depth) => Ok(Some((callee.clone(), *depth))),
                State::Open => Err(Error::new(name.span, format!("this call to `{text}` is recursive"))
                    .help("devices have no call stack; use `for` over a constant range")),
                _ => Ok(None),
            },
        }
    }

    /// Checks every instance, and reports each place once.
    fn check(&mut self, file: usize, builtin: &Builtin) -> bool {
        // A caller passes on arrays of its own widths, whatever this one exports.
        let widths = if builtin.signature().array_length.is_some() { &WIDTHS[..] } else { &[1] };
        let (mut reported, mut sound) = (HashSet::new(), true);
        for type_args in builtin.signature().type_arguments() {
            for errors in widths.iter().filter_map(|&lanes| builtin.instance(&type_args, lanes).err()) {
                sound = false;
                for error in errors.into_iter().filter(|error| reported.insert(error.span)) {
                    self.report(file, error);
                }
            }
            // The name is blamed for size, and every other instance would cost as much to refuse.
            if reported.contains(&builtin.signature().name.span) {
                break;
            }
        }
        sound
    }

    fn export(&mut self) -> Library {
        let built = std::mem::take(&mut self.entries).into_iter().filter_map(|entry| match entry.state {
            State::Built(builtin, _) => Some((entry.place.file, builtin)),
            _ => None,
        });
        let (built, mut library) =
            (Vec::from_iter(built), Library { language: self.language.clone(), ..self.base.clone() });
        built.iter().for_each(|(_, builtin)| library.make_way_for(builtin));
        for (file, builtin) in built {
            if let Err(taken) = library.add(&builtin) {
                self.report(file, name_taken(&builtin.signature().name, &taken));
            }
        }
        library
    }
}
