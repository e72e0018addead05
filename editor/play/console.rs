//! The lines of the Console: the game's prints and problems, and the editor's own problems.

use cuelight_runtime::base::Problem;
use cuelight_runtime::engine::Output;
use std::collections::VecDeque;

/// Older lines are dropped here; the timeline keeps every print.
const MAX_LINES: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Print,
    Warning,
    Error,
}

impl Level {
    pub fn of(problem: &Problem) -> Self {
        if problem.is_error() { Self::Error } else { Self::Warning }
    }
}

#[derive(Clone, Debug)]
pub struct Line {
    pub level: Level,
    pub text: String,
    /// The frame in which the game said this. A line from the editor has none.
    pub frame: Option<u32>,
    /// How often the problem has happened.
    pub count: u64,
    /// The file and line that the text is about.
    pub place: Option<(String, u32)>,
    /// The number by which the game reports repeats of the problem.
    number: Option<usize>,
}

#[derive(Default)]
pub struct Console {
    lines: VecDeque<Line>,
}

fn place_of(problem: &Problem) -> Option<(String, u32)> {
    Some((problem.file.clone(), problem.line?))
}

impl Console {
    pub fn lines(&self) -> &VecDeque<Line> {
        &self.lines
    }

    pub fn clear(&mut self) {
        self.lines.clear();
    }

    fn push(&mut self, line: Line) {
        if self.lines.len() == MAX_LINES {
            // A flood of prints must not wash an error away.
            let oldest = self.lines.iter().position(|line| line.level == Level::Print);
            self.lines.remove(oldest.unwrap_or(0));
        }
        self.lines.push_back(line);
    }

    pub fn report(&mut self, problem: &Problem) {
        self.push(Line {
            level: Level::of(problem),
            text: problem.to_string(),
            frame: None,
            count: 1,
            place: place_of(problem),
            number: None,
        });
    }

    pub fn add_output(&mut self, output: Output, frame: u32) {
        let line = |level, text, place, number| Line { level, text, place, frame: Some(frame), count: 1, number };
        match output {
            Output::Print(text, place) => self.push(line(Level::Print, text, place, None)),
            Output::Problem { number, problem } => {
                self.push(line(Level::of(&problem), problem.to_string(), place_of(&problem), Some(number)))
            }
            Output::Repeat { number, count } => {
                if let Some(line) = self.lines.iter_mut().find(|line| line.number == Some(number)) {
                    line.count = count;
                }
            }
        }
    }

    pub fn count(&self, level: Level) -> usize {
        self.lines.iter().filter(|line| line.level == level).count()
    }
}
