//! What a game has to say: prints, warnings and errors.

use crate::base::Problem;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// A printed line, with the file and the line number that printed it.
    Print(String, Option<(String, u32)>),
    /// `number` counts the different problems of the run, from 0.
    Problem { number: usize, problem: Problem },
    /// The problem of this number has happened `count` times so far.
    Repeat { number: usize, count: u64 },
}

/// What makes two reports the same problem.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    file: String,
    line: Option<u32>,
    column: Option<u32>,
    /// An error's digits are left out, so that one that quotes a changing number is still counted as a repeat.
    message: String,
}

impl Identity {
    fn of(problem: &Problem) -> Self {
        let mut message = problem.message.clone();
        if problem.is_error() {
            message.retain(|character| !character.is_ascii_digit());
        }
        Self { file: problem.file.clone(), line: problem.line, column: problem.column, message }
    }
}

/// Gives out each different problem once, and counts its repeats.
#[derive(Default)]
pub(super) struct Reports {
    output: Vec<Output>,
    numbers: FxHashMap<Identity, usize>,
    /// How often each problem has happened, by its number.
    counts: Vec<u64>,
    /// The problems that have repeated since the output was last taken.
    repeated: BTreeSet<usize>,
    had_error: bool,
}

impl Reports {
    pub fn print(&mut self, text: String, site: Option<(String, u32)>) {
        self.output.push(Output::Print(text, site));
    }

    /// Returns whether the problem is new.
    pub fn add(&mut self, problem: &Problem) -> bool {
        self.had_error |= problem.is_error();
        let number = *self.numbers.entry(Identity::of(problem)).or_insert(self.counts.len());
        if let Some(count) = self.counts.get_mut(number) {
            *count += 1;
            self.repeated.insert(number);
            return false;
        }
        self.counts.push(1);
        self.output.push(Output::Problem { number, problem: problem.clone() });
        true
    }

    /// Makes each problem in a file count as new if it comes back, as it should after the file has been reloaded.
    pub fn forget_file(&mut self, file: &str) {
        self.numbers.retain(|identity, _| identity.file != file);
    }

    pub fn output_waiting(&self) -> usize {
        self.output.len()
    }

    pub fn take_output(&mut self) -> Vec<Output> {
        let mut output = std::mem::take(&mut self.output);
        for number in std::mem::take(&mut self.repeated) {
            output.push(Output::Repeat { number, count: self.counts[number] });
        }
        output
    }

    pub fn had_error(&self) -> bool {
        self.had_error
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Code;

    #[test]
    fn forgetting_a_file_spares_another_whose_path_begins_the_same() {
        let reloaded = Problem::error(Code::ScriptError, "door.luau", "stuck");
        let other = Problem::error(Code::ScriptError, "door.luau.old/door.luau", "stuck");
        let mut reports = Reports::default();
        assert!(reports.add(&reloaded) && reports.add(&other));
        reports.forget_file("door.luau");
        assert!(reports.add(&reloaded));
        assert!(!reports.add(&other));
    }
}
