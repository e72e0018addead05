//! One compiled text of a script file: which of its lines have statements, and how often each has run.

use mlua::Function;
use std::cell::Cell;
use std::ops::RangeInclusive;
use std::sync::Arc;

#[derive(Default)]
struct Statement {
    count: Cell<u64>,
    is_armed: Cell<bool>,
}

pub struct Source {
    pub path: Arc<str>,
    pub text: Arc<str>,
    /// Luau's ids for the functions of this text.
    pub(super) functions: RangeInclusive<i32>,
    /// By line number.
    statements: Vec<Option<Statement>>,
}

/// What [`super::hooks::instrument`] has found in a file's top level.
pub(super) struct Instrumented {
    pub chunk: Function,
    pub functions: RangeInclusive<i32>,
    /// Whether a statement begins on each line, by its number.
    pub has_statement: Vec<bool>,
}

impl Source {
    pub(super) fn new(path: &str, text: &str, found: &Instrumented) -> Self {
        let statements = found.has_statement.iter().map(|has| has.then(Statement::default)).collect();
        Self { path: path.into(), text: text.into(), functions: found.functions.clone(), statements }
    }

    fn statement(&self, line: u32) -> Option<&Statement> {
        self.statements.get(line as usize)?.as_ref()
    }

    /// The first line from this one on that begins a statement.
    pub fn next_statement(&self, line: u32) -> Option<u32> {
        (line..self.statements.len() as u32).find(|&line| self.statement(line).is_some())
    }

    /// Has the observer shown this line, or the next that begins a statement. Returns which line that is.
    pub fn arm(&self, line: u32) -> Option<u32> {
        let line = self.next_statement(line)?;
        self.statement(line)?.is_armed.set(true);
        Some(line)
    }

    pub fn disarm_all(&self) {
        for statement in self.statements.iter().flatten() {
            statement.is_armed.set(false);
        }
    }

    /// How often a line has begun, or `None` if no statement begins on it.
    pub fn count(&self, line: u32) -> Option<u64> {
        Some(self.statement(line)?.count.get())
    }

    /// Each line that begins a statement, with its count.
    pub fn counts(&self) -> Vec<(u32, u64)> {
        (0..self.statements.len() as u32).filter_map(|line| Some((line, self.count(line)?))).collect()
    }

    /// Counts one running of a line, and returns whether it is armed.
    pub(super) fn note_run(&self, line: u32) -> bool {
        let Some(statement) = self.statement(line) else { return false };
        statement.count.update(|count| count + 1);
        statement.is_armed.get()
    }
}
