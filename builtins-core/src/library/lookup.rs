//! Follows a path to a constant, through modules, imports and files, as rustc would.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::bind::Place;
use super::modules::{self, ConstantItem, Contents};
use crate::Scalar;
use crate::source::Source;

/// Imports that lead to imports are followed this far.
const LONGEST_CHAIN: usize = 64;

/// What a path may stand for.
#[derive(Clone, PartialEq)]
pub(super) enum Found {
    Constant(Place, String),
    /// One of `core`'s float constants.
    Standard(Scalar, u64),
    Module(Place),
    /// `core` or `std`, or these modules within it.
    Core(Vec<String>),
    /// A module whose file is not given. One within it may be.
    Missing,
}

/// The modules of all the files.
pub(super) struct Tree<'a> {
    sources: &'a [Arc<Source>],
    files: Vec<Vec<Contents>>,
    /// The file of each `mod name;` that is given, and the other way round.
    file_of: HashMap<Place, usize>,
    declared_at: HashMap<usize, Place>,
    known: HashMap<(Place, String), Vec<Found>>,
}

impl<'a> Tree<'a> {
    pub(super) fn new(sources: &'a [Arc<Source>], files: Vec<Vec<Contents>>) -> Tree<'a> {
        let by_path: HashMap<&Path, usize> = sources.iter().map(|it| Path::new(&it.path)).zip(0..).collect();
        let (file_of, declared_at, known) = Default::default();
        let mut tree = Tree { sources, files, file_of, declared_at, known };
        for (file, contents) in tree.files.iter().enumerate() {
            for (module, declared) in contents.iter().enumerate().filter(|(_, it)| it.in_file.is_some()) {
                let places = modules::places(&sources[file].path, contents, module);
                let exact = places.iter().find_map(|path| by_path.get(path.as_path()).copied());
                // The command line may spell a path in another way.
                let inner = exact.or_else(|| Some(*tree.files_named(&declared.name).first()?));
                if let Some(inner) = inner.filter(|&inner| inner != file) {
                    tree.file_of.insert(Place { file, module }, inner);
                    tree.declared_at.insert(inner, Place { file, module: declared.parent.unwrap_or(0) });
                }
            }
        }
        tree
    }

    /// Whether the file has a part in the others' work, even if it has no definition.
    pub(super) fn serves_others(&self, file: usize) -> bool {
        let serves = |module: &Contents| !module.constants.is_empty() || module.in_file.is_some();
        self.declared_at.contains_key(&file) || self.files[file].iter().any(serves)
    }

    pub(super) fn constant(&self, place: Place, name: &str) -> &ConstantItem {
        &self.files[place.file][place.module].constants[name]
    }

    pub(super) fn constant_names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().flatten().flat_map(|module| module.constants.keys()).map(String::as_str)
    }

    fn files_named(&self, name: &str) -> Vec<usize> {
        let is_named =
            |&file: &usize| modules::module_name(Path::new(&self.sources[file].path)) == Some(name);
        (0..self.sources.len()).filter(is_named).collect()
    }

    /// Everything that `path` may mean in the module `from`.
    pub(super) fn follow(&mut self, from: Place, path: &[String], depth: usize) -> Vec<Found> {
        let mut found = match path[0].as_str() {
            _ if depth > LONGEST_CHAIN => Vec::new(),
            "core" | "std" => vec![Found::Core(Vec::new())],
            "crate" => vec![Found::Module(self.crate_root(from.file)), Found::Missing],
            first => self.within(&Found::Module(from), first, depth),
        };
        for segment in &path[1..] {
            let inner = Vec::from_iter(found.iter().flat_map(|outer| self.within(outer, segment, depth)));
            found = distinct(inner);
        }
        found
    }

    fn crate_root(&self, file: usize) -> Place {
        let outer = std::iter::successors(Some(file), |file| Some(self.declared_at.get(file)?.file));
        let named =
            (0..self.sources.len()).find(|&it| modules::is_crate_root(Path::new(&self.sources[it].path)));
        Place { file: named.or(outer.take(self.sources.len()).last()).unwrap_or(file), module: 0 }
    }

    fn within(&mut self, outer: &Found, name: &str, depth: usize) -> Vec<Found> {
        match (outer, name) {
            (Found::Constant(..) | Found::Standard(..), _) => Vec::new(),
            (_, "self") => vec![outer.clone()],
            (Found::Core(path), _) => in_core(path, name).into_iter().collect(),
            (Found::Missing, _) => {
                let files =
                    self.files_named(name).into_iter().filter(|file| !self.declared_at.contains_key(file));
                files.map(|file| Found::Module(Place { file, module: 0 })).chain([Found::Missing]).collect()
            }
            (&Found::Module(Place { file, module }), "super") => {
                let inline = self.files[file][module].parent.map(|module| Place { file, module });
                vec![inline.or(self.declared_at.get(&file).copied()).map_or(Found::Missing, Found::Module)]
            }
            (&Found::Module(place), _) => {
                let key = (place, name.to_owned());
                if !self.known.contains_key(&key) {
                    // Globs may import each other.
                    self.known.insert(key.clone(), Vec::new());
                    let found = self.in_module(place, name, depth + 1);
                    self.known.insert(key.clone(), found);
                }
                self.known[&key].clone()
            }
        }
    }

    fn in_module(&mut self, place: Place, name: &str, depth: usize) -> Vec<Found> {
        let contents = &self.files[place.file][place.module];
        if contents.constants.contains_key(name) {
            return vec![Found::Constant(place, name.to_owned())];
        }
        if let Some(&module) = contents.children.get(name) {
            let child = Place { module, ..place };
            let in_file = self.file_of.get(&child).map(|&file| Place { file, module: 0 });
            return vec![Found::Module(in_file.unwrap_or(child))];
        }
        if let Some(path) = contents.imports.get(name).cloned() {
            return self.follow(place, &path, depth);
        }
        let globs = contents.globs.clone();
        let found = globs
            .into_iter()
            .flat_map(|path| self.follow(place, &[path, vec![name.to_owned()]].concat(), depth));
        distinct(found.filter(|it| *it != Found::Missing).collect())
    }

    /// Forgets what was found while other searches were open, which may be less than all.
    pub(super) fn start_over(&mut self) {
        self.known.clear();
    }
}

fn distinct(all: Vec<Found>) -> Vec<Found> {
    all.into_iter().fold(Vec::new(), |mut distinct, found| {
        distinct.extend((!distinct.contains(&found)).then_some(found));
        distinct
    })
}

fn in_core(path: &[String], name: &str) -> Option<Found> {
    macro_rules! among {
        ($float:ident: $($constant:ident)*) => {
            [$((stringify!($constant), u64::from(core::$float::consts::$constant.to_bits()))),*]
        };
        ($float:ident) => {
            among!($float: E FRAC_1_PI FRAC_1_SQRT_2 FRAC_2_PI FRAC_2_SQRT_PI FRAC_PI_2 FRAC_PI_3 FRAC_PI_4
                FRAC_PI_6 FRAC_PI_8 LN_2 LN_10 LOG2_10 LOG2_E LOG10_2 LOG10_E PI SQRT_2 TAU)
        };
    }
    let (scalar, constants) = match (&Vec::from_iter(path.iter().map(String::as_str))[..], name) {
        ([], "f32" | "f64") | ([_], "consts") => {
            return Some(Found::Core([path, &[name.to_owned()]].concat()));
        }
        (["f32", _], _) => (Scalar::F32, among!(f32)),
        (["f64", _], _) => (Scalar::F64, among!(f64)),
        _ => return None,
    };
    constants.iter().find(|(known, _)| *known == name).map(|&(_, bits)| Found::Standard(scalar, bits))
}
