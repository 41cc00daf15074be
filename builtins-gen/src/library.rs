//! The standard definitions, and a user's on top of them.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use builtins_core::library::{self, Checking};
use builtins_core::limits;
use builtins_core::source::{Diagnostic, Source};

use crate::Error;

/// The family of every builtin from a user's file.
const USER_FAMILY: &str = "user";

/// A set of builtins: the standard ones, and any that you add. Everything in this crate starts here.
#[derive(Clone, Debug)]
pub struct Library {
    pub(crate) definitions: library::Library,
}

impl Library {
    /// The standard builtins. They are parsed once per process.
    pub fn standard() -> Library {
        static STANDARD: LazyLock<library::Library> = LazyLock::new(|| {
            let loaded = library::Library::default().with(&standard_sources(), Checking::OnUse);
            loaded.unwrap_or_else(|diagnostics| panic!("{}", render(&diagnostics)))
        });
        Library { definitions: STANDARD.clone() }
    }

    /// These builtins and the `#[builtin]` functions in some files, which may call each other.
    ///
    /// # Errors
    /// A file cannot be read, or has mistakes. The error shows them all, as rustc would.
    pub fn with_files(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Library, Error> {
        let sources = paths.into_iter().map(|path| read(path.as_ref())).collect::<Result<Vec<_>, _>>()?;
        self.with(&sources)
    }

    /// As [`Library::with_files`], for text that you hold. `name` stands for the file in messages.
    ///
    /// # Errors
    /// The text has mistakes.
    pub fn with_source(&self, name: &str, text: &str) -> Result<Library, Error> {
        self.with(&[Source::new(name, USER_FAMILY, text)])
    }

    fn with(&self, sources: &[Arc<Source>]) -> Result<Library, Error> {
        let definitions = self.definitions.with(sources, Checking::Now).map_err(|found| render(&found))?;
        Ok(Library { definitions })
    }
}

/// The files of the standard definitions.
pub fn standard_sources() -> Vec<Arc<Source>> {
    let source =
        |(family, text): &(&str, &str)| Source::new(&format!("builtins/src/defs/{family}.rs"), family, text);
    builtins::__DEFINITIONS.iter().map(source).collect()
}

fn read(path: &Path) -> Result<Arc<Source>, Error> {
    // One byte past the limit is enough for the file to be refused, even if it never ends.
    let head = std::fs::File::open(path).map(|file| std::io::Read::take(file, limits::FILE_BYTES as u64 + 1));
    let text = head.and_then(std::io::read_to_string).map_err(|cause| Error::io("read", path, cause))?;
    if text.len() > limits::FILE_BYTES {
        return Err(Error::io("read", path, format!("it is larger than {} MiB", limits::FILE_BYTES >> 20)));
    }
    Ok(Source::new(&path.display().to_string(), USER_FAMILY, &text))
}

fn render(diagnostics: &[Diagnostic]) -> Error {
    let mut text = String::new();
    for Diagnostic { source, range, message, hint } in diagnostics {
        let snippet = Snippet::source(&source.text)
            .path(&source.path)
            .annotation(AnnotationKind::Primary.span(range.clone()));
        let group = Level::ERROR.primary_title(message).element(snippet);
        let group = group.elements(hint.iter().map(|hint| Level::HELP.message(hint)));
        text += &Renderer::plain().render(&[group]);
        text += "\n\n";
    }
    Error::definitions(text.trim_end().to_owned())
}
