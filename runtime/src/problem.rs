//! What goes wrong, and how it is told to a designer.

use std::fmt;
use std::sync::Arc;

/// A request that the engine refused, with the reason and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

/// The result of a callback, or of a request to the engine.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self(message)
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        Self(message.to_owned())
    }
}

/// Returns an [`Error`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::problem::Error(format!($($message)*)).into()) };
}
pub(crate) use refuse;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Warning,
    Error,
}

/// A fault in a project, with its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub severity: Severity,
    pub file: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub message: String,
    /// The script calls that led here, innermost first.
    pub stack: Vec<String>,
}

impl Problem {
    pub fn error(file: impl fmt::Display, message: impl fmt::Display) -> Self {
        let (file, message) = (file.to_string(), message.to_string());
        Self { severity: Severity::Error, file, line: None, column: None, message, stack: Vec::new() }
    }

    pub fn at_line(self, line: Option<u32>) -> Self {
        Self { line, ..self }
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// `file:line:column`, as far as it is known.
    pub fn place(&self) -> String {
        [self.line, self.column].iter().flatten().fold(self.file.clone(), |place, number| format!("{place}:{number}"))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = if self.is_error() { "" } else { "warning: " };
        write!(f, "{}: {label}{}", self.place(), self.message)?;
        self.stack.iter().try_for_each(|call| write!(f, "\n    {call}"))
    }
}

impl std::error::Error for Problem {}

/// The text of a file, kept so that later checks can name a line in it.
#[derive(Debug, Default)]
pub struct Source {
    pub path: String,
    pub text: String,
}

impl Source {
    pub fn new(path: &str, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { path: path.to_owned(), text: text.into() })
    }

    pub fn problem(&self, offset: usize, message: impl fmt::Display) -> Problem {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line = before.bytes().filter(|&byte| byte == b'\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        Problem { line: Some(line as u32), column: Some(column as u32), ..Problem::error(&self.path, message) }
    }
}

/// Where an entity or a component begins in its file. Lines are counted only when there is a problem to report.
#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub offset: usize,
}

impl Place {
    /// A problem at the first `word` from here on, such as the name of a field.
    pub fn problem_at(&self, word: &str, message: impl fmt::Display) -> Problem {
        let ahead = self.source.text.get(self.offset..).and_then(|rest| rest.find(word));
        self.source.problem(self.offset + ahead.unwrap_or(0), message)
    }
}

/// The candidate that `word` most likely misspells.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| text.replace('_', "").to_lowercase();
    let word = plain(word);
    let tolerance = (word.chars().count() / 3).clamp(1, 3);
    let distances = candidates.into_iter().map(|name| (strsim::osa_distance(&word, &plain(name)), name));
    distances.filter(|(distance, _)| *distance <= tolerance).min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
}

/// The remedy for an unknown name: the nearest known one, or else all of them.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(word, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there are none to choose from".to_owned(),
        None => format!("choose from {}", known.join(", ")),
    }
}
