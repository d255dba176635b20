//! The library's one error type: a cause, where in the case it lies, and a fix.

use std::fmt;
use std::path::Path;

use crate::warning::{Code, Warning};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The case or an option is wrong. Nothing was written.
    Input,
    /// The machine failed: its disk, its memory or its GPU.
    Machine,
}

/// A failure. Its `Display` names the cause, shows the place in the case file and gives the fix.
#[derive(Clone)]
pub struct Error(Box<ErrorDetails>);

/// Boxed, so that a `Result` is hardly larger than its value.
#[derive(Clone)]
struct ErrorDetails {
    kind: ErrorKind,
    message: String,
    key: Option<String>,
    /// Lines under the message, such as an excerpt of the case file.
    place: Option<String>,
    help: Option<String>,
}

impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(ErrorDetails { kind, message, key: None, place: None, help: None }))
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message.into())
    }

    /// Bad input in the case's dotted `key`.
    pub(crate) fn at(key: &str, message: impl Into<String>) -> Self {
        Self::input(message).with_key(key)
    }

    pub(crate) fn machine(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Machine, message.into())
    }

    pub(crate) fn writing(path: &Path, cause: impl fmt::Display) -> Self {
        Self::machine(format!("cannot write {}: {cause}", path.display()))
            .help("check that the folder is writable and that the disk has room, or choose another with -o")
    }

    pub(crate) fn with_key(mut self, key: &str) -> Self {
        self.0.key.get_or_insert_with(|| key.to_owned());
        self
    }

    /// Says which file or run the message is about.
    pub(crate) fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }

    pub(crate) fn with_place(mut self, place: String) -> Self {
        self.0.place.get_or_insert(place);
        self
    }

    /// For an error in a case that is no longer as its text has it.
    pub(crate) fn without_place(mut self) -> Self {
        self.0.place = None;
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// For a failure that the work can go on without.
    pub(crate) fn to_warning(&self, code: Code) -> Warning {
        let fix = self.0.help.as_deref().unwrap_or("mend that and try again");
        Warning::new(code, self.0.message.as_str(), fix)
    }

    /// Whose fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The dotted key of the case that is at fault, such as `body.0.radius`.
    pub fn key(&self) -> Option<&str> {
        self.0.key.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(key) = &self.0.key {
            write!(f, "{key}: ")?;
        }
        write!(f, "{}", self.0.message)?;
        if let Some(place) = &self.0.place {
            write!(f, "\n{place}")?;
        }
        if let Some(help) = &self.0.help {
            write!(f, "\nhelp: {help}")?;
        }
        Ok(())
    }
}

// `unwrap` and `fn main() -> Result` print this form, so it has to be readable too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
