//! The modules of a file as far as constants go: their items, their imports, and the files that they name.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use proc_macro2::{Ident, TokenStream};

use super::scope::ModuleId;

/// `const name: ty = value;`, not yet parsed.
pub(super) struct ConstantItem {
    pub(super) name: Ident,
    pub(super) ty: TokenStream,
    pub(super) value: TokenStream,
    /// Whether it is under `cfg`, or the module has another of its name.
    pub(super) is_uncertain: bool,
}

/// What one module holds.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) name: String,
    pub(super) parent: Option<ModuleId>,
    pub(super) children: HashMap<String, ModuleId>,
    pub(super) constants: HashMap<String, ConstantItem>,
    /// The path behind each imported name.
    pub(super) imports: HashMap<String, Vec<String>>,
    pub(super) globs: Vec<Vec<String>>,
    /// Set for `mod name;`.
    pub(super) in_file: Option<InFile>,
}

pub(super) struct InFile {
    /// `#[path = "..."]`.
    pub(super) path: Option<String>,
    pub(super) is_conditional: bool,
}

/// Where rustc may find the file of the module `id`, which `file` declares, the likeliest first. A file of
/// any name may be a crate's root, whose modules lie beside it.
pub(super) fn places(file: &str, modules: &[Contents], id: ModuleId) -> Vec<PathBuf> {
    let (file, module) = (Path::new(file), &modules[id]);
    let outer =
        std::iter::successors(module.parent, |&outer| modules[outer].parent).filter(|&outer| outer != 0);
    let inline =
        PathBuf::from_iter(Vec::from_iter(outer).into_iter().rev().map(|outer| &modules[outer].name));
    let beside = file.parent().unwrap_or(file).join(&inline);
    let within = (!is_folder_root(file)).then(|| file.with_extension("").join(&inline));
    match module.in_file.as_ref().and_then(|it| it.path.as_ref()) {
        Some(path) => within
            .filter(|_| module.parent != Some(0))
            .iter()
            .chain([&beside])
            .map(|it| it.join(path))
            .collect(),
        None => {
            let both = |folder: PathBuf| {
                [format!("{}.rs", module.name), format!("{}/mod.rs", module.name)].map(|it| folder.join(it))
            };
            within.into_iter().chain([beside]).flat_map(both).collect()
        }
    }
}

fn is_folder_root(file: &Path) -> bool {
    is_crate_root(file) || file.ends_with("mod.rs")
}

pub(super) fn is_crate_root(file: &Path) -> bool {
    file.ends_with("lib.rs") || file.ends_with("main.rs")
}

/// The name of the module that a file is, unless `#[path]` says otherwise.
pub(super) fn module_name(file: &Path) -> Option<&str> {
    if file.ends_with("mod.rs") { file.parent()?.file_name() } else { file.file_stem() }?.to_str()
}
