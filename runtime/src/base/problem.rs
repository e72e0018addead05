//! What is wrong with a project, as a designer is told it.

use super::{Code, Error};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Warning,
    Error,
}

/// A fault in a project, with its place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub code: Code,
    pub severity: Severity,
    /// A project path, or the name of whatever else is at fault, such as a flag or a device.
    pub file: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub message: String,
    /// The script calls that led here, innermost first.
    pub stack: Vec<String>,
}

impl Problem {
    pub fn error(code: Code, file: impl fmt::Display, message: impl fmt::Display) -> Self {
        Self {
            code,
            severity: Severity::Error,
            file: file.to_string(),
            line: None,
            column: None,
            message: message.to_string(),
            stack: Vec::new(),
        }
    }

    pub fn warning(code: Code, file: impl fmt::Display, message: impl fmt::Display) -> Self {
        Self::error(code, file, message).into_warning()
    }

    /// Blames a file for an error, and keeps the error's code.
    pub fn in_file(file: impl fmt::Display, error: &Error) -> Self {
        Self::error(error.code(), file, error)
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
        for call in &self.stack {
            write!(f, "\n    {call}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Problem {}
