//! What a name means to rustc in each module of a file, as far as the file itself shows.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use proc_macro2::{Ident, TokenTree};
use syn::ext::IdentExt;

use super::modules::{ConstantItem, Contents, InFile};

/// No constant is looked for behind a longer path.
const LONGEST_PATH: usize = 32;

/// A position in a file's list of modules. The file itself is the first.
pub(super) type ModuleId = usize;

/// Where a module gets a name from. Each range is the item or import that says so.
#[derive(Clone, PartialEq)]
pub(super) enum Origin {
    /// It is a `#[builtin]` function of this module.
    Definition,
    /// An import of this name from the `builtins` crate.
    Standard,
    /// An import of this name from elsewhere, or an ordinary item.
    Named(Range<usize>),
    /// Another name for something else.
    Alias(Range<usize>),
    /// No item or import names it. Globs may bring it from `builtins`, from elsewhere, or from both.
    Globs { standard: bool, other: Option<Range<usize>> },
}

#[derive(Default)]
struct Module {
    parent: Option<ModuleId>,
    names: HashMap<String, Origin>,
    /// Its ordinary functions.
    functions: HashSet<String>,
    /// The names that it imports from `super`, with `*` for a glob.
    inherited: HashSet<String>,
    has_standard_glob: bool,
    other_glob: Option<Range<usize>>,
}

/// The modules of one file.
pub(super) struct Scopes {
    modules: Vec<Module>,
    /// For each of `modules`.
    contents: Vec<Contents>,
    module_names: HashSet<String>,
    /// The aliases, and the file's outermost ordinary items.
    not_builtins: HashSet<String>,
    /// For each name, the first segments of the paths that import it.
    roots: HashMap<String, Vec<String>>,
}

impl Default for Scopes {
    fn default() -> Scopes {
        let (module_names, not_builtins, roots) = Default::default();
        Scopes {
            modules: vec![Module::default()],
            contents: vec![Contents::default()],
            module_names,
            not_builtins,
            roots,
        }
    }
}

/// The segments of an imported path so far.
#[derive(Clone, Default)]
struct Path {
    root: String,
    last: String,
    length: usize,
    segments: Vec<String>,
}

impl Scopes {
    /// `mod name`, with or without a body.
    pub(super) fn add_module(&mut self, parent: ModuleId, name: &Ident, in_file: Option<InFile>) -> ModuleId {
        self.module_names.insert(text(name));
        self.contents[parent].children.insert(text(name), self.modules.len());
        self.contents.push(Contents {
            name: text(name),
            parent: Some(parent),
            in_file,
            ..Contents::default()
        });
        self.modules.push(Module { parent: Some(parent), ..Module::default() });
        self.modules.len() - 1
    }

    pub(super) fn add_constant(&mut self, module: ModuleId, item: ConstantItem) {
        let namesake = self.contents[module].constants.entry(text(&item.name));
        namesake.and_modify(|first| first.is_uncertain = true).or_insert(item);
    }

    pub(super) fn take_contents(&mut self) -> Vec<Contents> {
        std::mem::take(&mut self.contents)
    }

    pub(super) fn add_definition(&mut self, module: ModuleId, name: &str) {
        self.modules[module].names.insert(name.to_owned(), Origin::Definition);
    }

    pub(super) fn add_function(&mut self, module: ModuleId, name: &Ident) {
        self.modules[module].functions.insert(text(name));
        self.add_item(module, name, Origin::Named(name.span().byte_range()));
    }

    /// `type name = path::target;`, or with no target a `struct`.
    pub(super) fn add_type(&mut self, module: ModuleId, name: &Ident, target: Option<&Ident>) {
        let origin = if target.map(text) == Some(text(name)) { Origin::Named } else { Origin::Alias };
        self.add_item(module, name, origin(name.span().byte_range()));
    }

    fn add_item(&mut self, module: ModuleId, name: &Ident, origin: Origin) {
        self.not_builtins.extend((module == 0).then(|| text(name)));
        self.modules[module].names.entry(text(name)).or_insert(origin);
    }

    /// What follows `use`. Braces may nest to any depth, so this does not recurse.
    pub(super) fn add_imports(&mut self, module: ModuleId, tree: &[TokenTree]) {
        let mut lists = vec![(Path::default(), tree.to_vec())];
        while let Some((prefix, list)) = lists.pop() {
            for entry in
                list.split(|token| matches!(token, TokenTree::Punct(it) if ",;".contains(it.as_char())))
            {
                let (entry, alias) = match entry {
                    [path @ .., TokenTree::Ident(word), TokenTree::Ident(alias)] if word == "as" => {
                        (path, Some(alias))
                    }
                    _ => (entry, None),
                };
                let path = prefix.then(entry);
                match entry.last() {
                    Some(TokenTree::Group(group)) => lists.push((path, group.stream().into_iter().collect())),
                    Some(TokenTree::Ident(last)) => self.import(module, path, last, alias),
                    Some(star) => self.import_all(module, &path, star.span().byte_range()),
                    None => {}
                }
            }
        }
    }

    fn import(&mut self, module: ModuleId, path: Path, last: &Ident, alias: Option<&Ident>) {
        let name = alias.map_or(path.last.clone(), text);
        let range = alias.unwrap_or(last).span().byte_range();
        self.not_builtins.extend(alias.map(text));
        self.roots.entry(name.clone()).or_default().push(path.root.clone());
        self.contents[module].imports.extend(path.whole().map(|path| (name.clone(), path)));
        let module = &mut self.modules[module];
        let origin = match path.root.as_str() {
            _ if name != path.last => Origin::Alias(range),
            "builtins" => Origin::Standard,
            "super" if path.length == 2 && module.parent.is_some() => {
                module.inherited.insert(name);
                return;
            }
            _ => Origin::Named(range),
        };
        module.names.entry(name).or_insert(origin);
    }

    fn import_all(&mut self, module: ModuleId, path: &Path, range: Range<usize>) {
        self.contents[module].globs.extend(path.whole());
        let module = &mut self.modules[module];
        match path.root.as_str() {
            "builtins" => module.has_standard_glob = true,
            "super" if path.length == 1 && module.parent.is_some() => _ = module.inherited.insert("*".into()),
            _ => module.other_glob = Some(range),
        }
    }

    /// Whether, somewhere in the file, `name` is an ordinary item, an alias or another crate's.
    pub(super) fn is_no_builtin(&self, name: &str) -> bool {
        let is_foreign = |root: &String| {
            !["builtins", "crate", "self", "super"].contains(&root.as_str())
                && !self.module_names.contains(root)
        };
        self.not_builtins.contains(name)
            || self.roots.get(name).is_some_and(|roots| roots.iter().any(is_foreign))
    }

    pub(super) fn has_plain_function(&self, module: ModuleId, name: &str) -> bool {
        self.modules[module].functions.contains(name)
    }

    /// The names that some module gives to something else.
    pub(super) fn aliases(&self) -> impl Iterator<Item = &String> {
        let names = self.modules.iter().flat_map(|module| &module.names);
        names.filter_map(|(name, origin)| matches!(origin, Origin::Alias(_)).then_some(name))
    }

    pub(super) fn origin(&self, module: ModuleId, name: &str) -> Origin {
        let Module { parent, names, inherited, has_standard_glob, other_glob, .. } = &self.modules[module];
        let through = |import: &str| Some(self.origin(parent.filter(|_| inherited.contains(import))?, name));
        if let Some(origin) = names.get(name).cloned().or_else(|| through(name)) {
            return origin;
        }
        match through("*").unwrap_or(Origin::Globs { standard: false, other: None }) {
            Origin::Globs { standard, other } => Origin::Globs {
                standard: standard || *has_standard_glob,
                other: other_glob.clone().or(other),
            },
            named => named,
        }
    }
}

impl Path {
    fn whole(&self) -> Option<Vec<String>> {
        (1..=LONGEST_PATH).contains(&self.length).then(|| self.segments.clone())
    }

    /// In `a::{self}`, the last segment is `a`.
    fn then(&self, tokens: &[TokenTree]) -> Path {
        let mut path = self.clone();
        for token in tokens {
            match token {
                TokenTree::Ident(segment) if path.length == 0 => {
                    path = Path {
                        root: text(segment),
                        last: text(segment),
                        length: 1,
                        segments: vec![text(segment)],
                    };
                }
                TokenTree::Ident(segment) if segment != "self" => {
                    (path.last, path.length) = (text(segment), path.length + 1);
                    path.segments.extend((path.length <= LONGEST_PATH).then(|| text(segment)));
                }
                _ => {}
            }
        }
        path
    }
}

fn text(ident: &Ident) -> String {
    ident.unraw().to_string()
}
