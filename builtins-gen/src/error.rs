//! The one error type.

use std::fmt;
use std::path::Path;

/// Why something could not be done. It displays as a whole message for the user, hints included.
#[derive(Clone)]
pub struct Error {
    kind: Kind,
    message: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Input,
    Arguments,
    /// Rendered as rustc would, each with its own `error:`.
    Definitions,
}

impl Error {
    /// A mistake in a file or in the surroundings. The command exits with 1.
    pub(crate) fn input(message: impl Into<String>) -> Error {
        Error { kind: Kind::Input, message: message.into() }
    }

    /// A mistake in what was asked for. The command exits with 2.
    pub(crate) fn arguments(message: impl Into<String>) -> Error {
        Error { kind: Kind::Arguments, message: message.into() }
    }

    pub(crate) fn definitions(rendered: String) -> Error {
        Error { kind: Kind::Definitions, message: rendered }
    }

    /// `action` is a verb: "read", "write".
    pub(crate) fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Error {
        Error::input(format!("cannot {action} {}: {cause}", path.display()))
    }

    pub(crate) fn hint(mut self, hint: impl Into<Option<String>>) -> Error {
        if let Some(hint) = hint.into() {
            self.message += &format!("\n  = help: {hint}");
        }
        self
    }

    /// What the command prints, and its exit status.
    #[doc(hidden)]
    pub fn report(&self) -> (String, u8) {
        match self.kind {
            Kind::Input => (format!("error: {self}"), 1),
            Kind::Arguments => (format!("error: {self}"), 2),
            Kind::Definitions => (self.to_string(), 1),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// The same as `Display`, so that `?` in a build script's `main` prints a readable message.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
