//! The standard definitions, and a user's on top of them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use builtins_core::library::{self, Checking};
use builtins_core::limits;
use builtins_core::source::Source;

use crate::Error;
use crate::backend::vocabulary;
use crate::diagnostics::{render, render_warnings};
use crate::files::read_at_most;

/// The family of every builtin from a user's file.
pub(crate) const USER_FAMILY: &str = "user";

/// A set of builtins: the standard ones, and any that you add. Everything in this crate starts here.
///
/// Your definitions are parsed on a thread with 16 MiB of address space for its stack, and up to 256 MiB for
/// very long ones.
#[derive(Clone, Debug)]
pub struct Library {
    pub(crate) definitions: library::Library,
    pub(crate) files: Vec<PathBuf>,
}

impl Library {
    /// The standard builtins. They were parsed when this crate was built.
    pub fn standard() -> Library {
        static STANDARD: LazyLock<Library> = LazyLock::new(unshared_standard);
        STANDARD.clone()
    }

    /// These builtins and the `#[builtin]` functions in some files, which may call each other. Each hides
    /// the standard builtin of its name, though not from the standard builtins that call it. The file of
    /// each `mod name;` is read too.
    ///
    /// # Errors
    /// A file cannot be read, or has mistakes. The error shows them all, as rustc would.
    pub fn with_files(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Library, Error> {
        let mut files = Vec::from_iter(paths.into_iter().map(|path| path.as_ref().to_owned()));
        let mut seen =
            HashSet::<PathBuf>::from_iter(self.files.iter().chain(&files).flat_map(|it| it.canonicalize()));
        let mut sources = Vec::new();
        while let Some(path) = files.get(sources.len()) {
            let source = read(path)?;
            let declared = library::declared_files(&source).map_err(|found| render(&found))?;
            // A module whose file is missing matters only if a definition needs something of it.
            let found =
                declared.into_iter().filter_map(|places| places.into_iter().find(|path| path.is_file()));
            files.extend(found.filter(|path| path.canonicalize().is_ok_and(|it| seen.insert(it))));
            sources.push(source);
        }
        let mut library = self.with(&sources)?;
        library.files.extend(files);
        Ok(library)
    }

    /// Every file that [`Library::with_files`] has read, for a build script's `cargo::rerun-if-changed`.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// As [`Library::with_files`], for text that you hold, whose `mod name;` is not followed. `name` stands for
    /// the file in messages.
    ///
    /// # Errors
    /// The text has mistakes.
    pub fn with_source(&self, name: &str, text: &str) -> Result<Library, Error> {
        self.with(&[Source::new(name, USER_FAMILY, text)])
    }

    /// The places in your files that rustc may read in another way than this library has, each as
    /// rustc would show it, and the mappings that name no instruction. The command prints them on standard error.
    pub fn warnings(&self) -> Vec<String> {
        let all = self.definitions.builtins().iter().chain(self.definitions.helpers());
        let of_mappings =
            all.filter(|it| it.source().family == USER_FAMILY).flat_map(|it| vocabulary::warnings(it));
        render_warnings(self.definitions.warnings()).into_iter().chain(of_mappings).collect()
    }

    fn with(&self, sources: &[Arc<Source>]) -> Result<Library, Error> {
        if sources.is_empty() {
            return Ok(self.clone());
        }
        let definitions = self.definitions.with(sources, Checking::Now).map_err(|found| render(&found))?;
        Ok(Library { definitions, files: self.files.clone() })
    }
}

/// As [`Library::standard`], but its memory is freed with it.
pub fn unshared_standard() -> Library {
    let snapshot = include_bytes!(concat!(env!("OUT_DIR"), "/standard.snapshot"));
    Library { definitions: library::Library::restored(snapshot, &standard_sources()), files: Vec::new() }
}

/// The files of the standard definitions.
pub fn standard_sources() -> Vec<Arc<Source>> {
    let source =
        |(family, path, text): &(&str, &str, &str)| Source::new(&format!("builtins/{path}"), family, text);
    builtins::__DEFINITIONS.iter().map(source).collect()
}

fn read(path: &Path) -> Result<Arc<Source>, Error> {
    let text = String::from_utf8(read_at_most(path, limits::FILE_BYTES)?).map_err(|cause| {
        Error::io("read", path, cause).hint("save it as UTF-8, as Rust source must be".to_owned())
    })?;
    Ok(Source::new(&path.display().to_string(), USER_FAMILY, &text))
}
