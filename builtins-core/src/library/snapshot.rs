//! A loaded library as bytes, for a build script to write and its crate to read. To parse the standard definitions
//! takes several times as long as to link a kernel. The format is no interface: one build does both.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::builtin::{Bindings, Language};
use super::{Builtin, Library};
use crate::check::{Known, Resolved};
use crate::source::Source;
use crate::syntax::{Definition, Family};

/// A builtin stands for itself by its position in `all`.
#[derive(Serialize, Deserialize)]
struct Snapshot {
    /// Each after those that it may call.
    all: Vec<Stored>,
    builtins: Vec<usize>,
    helpers: Vec<usize>,
    with_mappings: Vec<usize>,
    by_name: BTreeMap<String, usize>,
    language: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    definition: Definition,
    source: usize,
    family: Family,
    callees: BTreeMap<String, usize>,
    items: Vec<Arc<Known>>,
    language: Vec<usize>,
}

struct Writer<'a> {
    sources: &'a [Arc<Source>],
    all: Vec<Stored>,
    positions: HashMap<*const Builtin, usize>,
}

impl Writer<'_> {
    fn position(&mut self, builtin: &Arc<Builtin>) -> usize {
        if !self.positions.contains_key(&Arc::as_ptr(builtin)) {
            let Bindings { callees, items, language } = &builtin.bindings;
            let source = self.sources.iter().position(|it| std::ptr::eq(&**it, builtin.source()));
            let stored = Stored {
                definition: builtin.definition().clone(),
                source: source.expect("the library was loaded from these"),
                family: builtin.family.clone(),
                callees: self.named(callees),
                items: items.clone(),
                language: self.named(language).into_values().collect(),
            };
            self.positions.insert(Arc::as_ptr(builtin), self.all.len());
            self.all.push(stored);
        }
        self.positions[&Arc::as_ptr(builtin)]
    }

    /// In the order of the names, so that every build gives the same bytes.
    fn named(&mut self, builtins: &HashMap<String, Arc<Builtin>>) -> BTreeMap<String, usize> {
        BTreeMap::from_iter(builtins)
            .into_iter()
            .map(|(name, it)| (name.clone(), self.position(it)))
            .collect()
    }
}

impl Library {
    /// The bytes of a library that was loaded from `sources` in one step.
    pub fn snapshot(&self, sources: &[Arc<Source>]) -> Vec<u8> {
        let mut writer = Writer { sources, all: Vec::new(), positions: HashMap::new() };
        let [builtins, helpers, with_mappings] = [&self.builtins, &self.helpers, &self.with_mappings]
            .map(|list| list.iter().map(|builtin| writer.position(builtin)).collect());
        let (by_name, language) =
            (writer.named(&self.by_name), writer.named(&self.language).into_values().collect());
        let snapshot = Snapshot { all: writer.all, builtins, helpers, with_mappings, by_name, language };
        postcard::to_allocvec(&snapshot).expect("it is plain data")
    }

    /// The library of a [snapshot](Library::snapshot), given the same sources. Its definitions are checked on use.
    pub fn restored(snapshot: &[u8], sources: &[Arc<Source>]) -> Library {
        let snapshot: Snapshot = postcard::from_bytes(snapshot).expect("this build wrote it");
        let (mut all, mut languages) = (Vec::<Arc<Builtin>>::new(), HashMap::<Vec<usize>, Language>::new());
        let mut language_of = |members: Vec<usize>, all: &[Arc<Builtin>]| {
            let named = |&at: &usize| (all[at].name().to_owned(), all[at].clone());
            languages.entry(members).or_insert_with_key(|it| Arc::new(it.iter().map(named).collect())).clone()
        };
        let named = |names: BTreeMap<String, usize>, all: &[Arc<Builtin>]| {
            names.into_iter().map(|(name, at)| (name, all[at].clone())).collect()
        };
        for Stored { definition, source, family, callees, items, language } in snapshot.all {
            let bindings =
                Bindings { callees: named(callees, &all), items, language: language_of(language, &all) };
            all.push(Arc::new(Builtin::new(definition, sources[source].clone(), family, bindings)));
        }
        let [builtins, helpers, with_mappings] =
            [snapshot.builtins, snapshot.helpers, snapshot.with_mappings]
                .map(|list| list.into_iter().map(|at| all[at].clone()).collect());
        let (by_name, language) = (named(snapshot.by_name, &all), language_of(snapshot.language, &all));
        Library { builtins, by_name, with_mappings, helpers, language, warnings: Vec::new() }
    }
}
