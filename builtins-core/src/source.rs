//! Definition files, and the mistakes found in them.

use std::ops::Range;
use std::sync::Arc;

/// The text of a definition file.
#[derive(Debug)]
pub struct Source {
    /// How messages name the file.
    pub path: String,
    /// The family of the builtins in it.
    pub family: String,
    /// Without a byte-order mark, and with `\n` for each CRLF, as rustc reads a file.
    pub text: String,
}

impl Source {
    /// A file with this content.
    pub fn new(path: &str, family: &str, text: &str) -> Arc<Source> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n");
        Arc::new(Source { path: path.to_owned(), family: family.to_owned(), text })
    }
}

/// A mistake, and its place in a file.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// The file.
    pub source: Arc<Source>,
    /// The bytes to underline.
    pub range: Range<usize>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
}
