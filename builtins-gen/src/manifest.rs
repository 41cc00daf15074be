//! `manifest.json`: every export, and which files are ours.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use builtins_core::expand::Lowering;
use builtins_core::overload::Overload;
use builtins_core::{Scalar, Type};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::backend::pointers::{self, Form, Memory};
use crate::job::{Export, File, Job};
use crate::{Error, Target};

pub(crate) const PATH: &str = "manifest.json";
const GENERATOR: &str = "builtins-gen";
const FORMAT_VERSION: u64 = 1;

/// A file that was written, and what tells whether it is still as we left it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Written {
    pub(crate) path: String,
    fnv1a64: String,
}

impl Written {
    pub(crate) fn of(file: &File) -> Written {
        Written { path: file.path.clone(), fnv1a64: fingerprint(&file.bytes) }
    }

    /// We never write outside the folder, so an entry that points there is not ours.
    pub(crate) fn is_inside(&self) -> bool {
        Path::new(&self.path).components().all(|part| matches!(part, Component::Normal(_)))
    }

    pub(crate) fn is(&self, bytes: &[u8]) -> bool {
        self.fnv1a64 == fingerprint(bytes)
    }
}

fn fingerprint(bytes: &[u8]) -> String {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, step))
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    family: &'a str,
    params: Vec<String>,
    result: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    further_results: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    memory: Option<serde_json::Value>,
    promise: Promise,
    #[serde(flatten)]
    reproducible: Option<serde_json::Value>,
    targets: BTreeMap<Target, Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    symbol: &'a str,
    requires: &'a [String],
    /// By address space.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    forms: BTreeMap<&'static str, String>,
    /// Where `size_t` has 32 bits, if that changes them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    forms32: BTreeMap<&'static str, String>,
}

impl<'a> Entry<'a> {
    fn new(job: &Job, target: Target, export: &'a Export) -> Entry<'a> {
        let overload = &job.overloads[export.overload];
        let lowering = Lowering { char_bool_vectors: true, ..Lowering::default() };
        let forms = if target.has_memory() { pointers::forms(overload) } else { Vec::new() };
        let [forms, forms32]: [BTreeMap<_, _>; 2] = [Scalar::U64, Scalar::U32].map(|size_t| {
            let named =
                |form: &Form| Some((form.space?.name(), job.form_symbol(overload, form, &lowering, size_t)));
            forms.iter().filter_map(named).collect()
        });
        let forms32 = if forms32 == forms { BTreeMap::new() } else { forms32 };
        Entry { symbol: &export.symbol, requires: &export.requires, forms, forms32 }
    }
}

fn describe(memory: Memory) -> serde_json::Value {
    let access = if memory.stores { "store" } else { "load" };
    json!({ "access": access, "stride": memory.stride, "alignment": memory.alignment })
}

/// What an overload of the exact profile has in common across devices.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Promise {
    SameBits,
    SameFormula,
}

impl Promise {
    pub(crate) fn of(overload: &Overload) -> Promise {
        let exact = overload.expand(&Lowering::default());
        if exact.has_float_arithmetic() { Promise::SameFormula } else { Promise::SameBits }
    }
}

pub(crate) fn write(job: &Job, files: &[File], exports: &[(Target, Export)]) -> File {
    let mut rows = BTreeMap::new();
    for (target, export) in exports {
        let overload = &job.overloads[export.overload];
        let row = rows.entry(export.overload).or_insert_with(|| Row {
            name: &overload.name,
            family: &overload.builtin.source().family,
            params: overload.params.iter().map(Type::to_string).collect(),
            result: overload.result.to_string(),
            further_results: overload.further.iter().map(Type::to_string).collect(),
            memory: Memory::of(overload).map(describe),
            promise: Promise::of(overload),
            reproducible: (overload.builtin.signature().is_reproducible)
                .then(|| json!({ "reproducible": true, "revision": builtins::REVISION })),
            targets: BTreeMap::new(),
        });
        row.targets.insert(*target, Entry::new(job, *target, export));
    }
    let files = files.iter().map(Written::of);
    let options = job.options;
    let fields = [
        ("format_version", json!(FORMAT_VERSION).to_string()),
        ("generator", json!(format!("{GENERATOR} {}", env!("CARGO_PKG_VERSION"))).to_string()),
        ("profile", json!(options.profile).to_string()),
        ("features", json!(options.features).to_string()),
        ("prefix", json!(options.prefix).to_string()),
        ("symbols", json!(options.symbols).to_string()),
        ("files", one_per_line(files)),
        ("exports", one_per_line(rows.into_values())),
    ];
    let fields = fields.map(|(key, value)| format!("  \"{key}\": {value}")).join(",\n");
    File { path: PATH.to_owned(), bytes: format!("{{\n{fields}\n}}\n").into_bytes() }
}

/// A JSON array that grep and diff can work with.
fn one_per_line(items: impl Iterator<Item = impl Serialize>) -> String {
    let lines: Vec<String> = items.map(|item| serde_json::to_string(&item).expect("plain data")).collect();
    format!("[\n    {}\n  ]", lines.join(",\n    "))
}

/// The files that the manifest in `folder` says an earlier run wrote.
pub(crate) fn written_before(folder: &Path) -> Result<Vec<Written>, Error> {
    #[derive(Deserialize)]
    struct Version {
        format_version: u64,
    }
    #[derive(Deserialize)]
    struct Files {
        files: Vec<Written>,
    }

    let path = folder.join(PATH);
    let text = match std::fs::read_to_string(&path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
        read => read.map_err(|cause| Error::io("read", &path, cause))?,
    };
    let text = text.trim_start_matches('\u{feff}');
    let foreign = |cause: serde_json::Error| {
        Error::input(format!("{} is stale or not ours: {cause}", path.display()))
            .hint("it is left as it is; remove it, or choose another folder".to_owned())
    };
    let Version { format_version } = match serde_json::from_str(text) {
        // Ours, but damaged, as by a merge conflict: it is replaced, and its orphans stay.
        Err(_) if text.contains(&format!("\"generator\": \"{GENERATOR} ")) => return Ok(Vec::new()),
        parsed => parsed.map_err(foreign)?,
    };
    if format_version != FORMAT_VERSION {
        return Err(Error::input(format!("{} has format version {format_version}", path.display()))
            .hint(format!("this builtins-gen knows version {FORMAT_VERSION}; upgrade it")));
    }
    let Files { mut files } = serde_json::from_str(text).map_err(foreign)?;
    files.retain(Written::is_inside);
    Ok(files)
}
