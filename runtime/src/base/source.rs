//! Positions in the text of a file.

use super::{Code, Problem};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// The text of a file, kept so that later checks can name a line in it.
#[derive(Debug, Default)]
pub struct Source {
    pub path: String,
    pub text: String,
    /// The offset of each line break. Most files never have a problem, so these are found on first use.
    line_ends: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(path: &str, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { path: path.to_owned(), text: text.into(), line_ends: OnceLock::new() })
    }

    /// An error at a byte offset in the text.
    pub fn problem(&self, code: Code, offset: usize, message: impl fmt::Display) -> Problem {
        let offset = self.text.floor_char_boundary(offset);
        let line_ends = self.line_ends.get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        let lines_before = line_ends.partition_point(|&end| end < offset);
        let line_start = lines_before.checked_sub(1).map_or(0, |previous| line_ends[previous] + 1);
        let column = self.text[line_start..offset].chars().count() + 1;
        Problem {
            line: Some(lines_before as u32 + 1),
            column: Some(column as u32),
            ..Problem::error(code, &self.path, message)
        }
    }
}

/// A byte offset in a file.
#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub offset: usize,
}

impl Place {
    pub fn problem(&self, code: Code, message: impl fmt::Display) -> Problem {
        self.source.problem(code, self.offset, message)
    }
}
