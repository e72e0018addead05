//! Breakpoints on lines, and keeping a line number right while its file is edited.

use super::{BreakCondition, DebugSettings};
use cuelight_runtime::base::{Error, Result};
use cuelight_runtime::engine::writes::FieldPath;
use cuelight_runtime::schema::Id;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineBreakpoint {
    pub path: String,
    pub line: u32,
    /// The text of the file that `line` counts in. If this is empty, it counts in whatever text the game runs.
    pub text: Arc<str>,
    pub enabled: bool,
    /// An expression that must be true, or nothing.
    pub condition: String,
    /// A [`HitCount`], or nothing.
    pub hits: String,
    /// The entity whose script must be running.
    pub entity: Option<Id>,
    /// A text such as `left={self.ammo}`. With one, this is a log point, and never stops the game.
    pub message: String,
}

impl LineBreakpoint {
    pub fn new(path: &str, line: u32, text: Arc<str>) -> Self {
        Self { path: path.to_owned(), line, text, enabled: true, ..Self::default() }
    }

    pub fn is_log_point(&self) -> bool {
        !self.message.is_empty()
    }

    pub fn has_limits(&self) -> bool {
        !self.condition.is_empty() || !self.hits.is_empty() || self.entity.is_some()
    }

    /// The line's number in another text of the file.
    pub fn line_in(&self, text: &str) -> u32 {
        if self.text.is_empty() { self.line } else { moved_line(&self.text, text, self.line) }
    }
}

impl DebugSettings {
    pub fn stopping_lines(&self) -> impl Iterator<Item = &LineBreakpoint> {
        self.lines.iter().filter(|point| point.enabled && !point.is_log_point())
    }

    pub fn log_points(&self) -> impl Iterator<Item = &LineBreakpoint> {
        self.lines.iter().filter(|point| point.enabled && point.is_log_point())
    }

    /// The fields whose changes stop the game, each with its label.
    pub fn watched_fields(&self) -> impl Iterator<Item = (&FieldPath, &str)> {
        self.breakpoints.iter().filter_map(|breakpoint| match &breakpoint.condition {
            BreakCondition::Change(field) if breakpoint.enabled => Some((field, &*breakpoint.label)),
            _ => None,
        })
    }

    /// Whether a breakpoint can be found only by a game that runs line by line.
    pub fn needs_lines(&self) -> bool {
        self.breaks_on_error || self.stopping_lines().next().is_some() || self.watched_fields().next().is_some()
    }

    pub fn has_breakpoints(&self) -> bool {
        self.needs_lines() || self.breakpoints.iter().any(|breakpoint| breakpoint.enabled)
    }

    /// Whether both have the same breakpoints.
    pub fn stops_alike(&self, other: &Self) -> bool {
        self.breakpoints == other.breakpoints
            && self.breaks_on_error == other.breaks_on_error
            && self.stopping_lines().eq(other.stopping_lines())
    }

    pub fn line_at(&self, path: &str, line: u32) -> Option<&LineBreakpoint> {
        self.lines.iter().find(|point| point.path == path && point.line == line)
    }

    pub fn remove_line(&mut self, path: &str, line: u32) {
        self.lines.retain(|point| point.path != path || point.line != line);
    }

    /// Adds a breakpoint, in place of any that its line has.
    pub fn set_line(&mut self, point: LineBreakpoint) {
        self.remove_line(&point.path, point.line);
        self.lines.push(point);
        self.lines.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    }

    /// Moves a file's breakpoints to where their lines are in its new text.
    pub fn follow_edit(&mut self, path: &str, text: &str) {
        let outdated: Vec<_> = self.lines.extract_if(.., |point| point.path == path && *point.text != *text).collect();
        let mut shared = None;
        for point in outdated {
            let text: &Arc<str> = shared.get_or_insert_with(|| text.into());
            self.set_line(LineBreakpoint { line: point.line_in(text), text: text.clone(), ..point });
        }
    }
}

/// Which runnings of a line a breakpoint is for. They are counted from the start of the run, as the gutter does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HitCount {
    Exactly(u64),
    From(u64),
    Every(u64),
}

impl HitCount {
    /// Reads `5`, `>=5`, `>5` or `%5`. An empty text means every time.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let digits = text.trim_start_matches(['=', '>', '%']);
        let number = digits.trim().parse::<u64>().ok();
        match (&text[..text.len() - digits.len()], number) {
            _ if text.is_empty() => Ok(Self::From(0)),
            ("" | "=" | "==", Some(number)) => Ok(Self::Exactly(number)),
            (">=", Some(number)) => Ok(Self::From(number)),
            (">", Some(number)) => Ok(Self::From(number.saturating_add(1))),
            ("%", Some(number @ 1..)) => Ok(Self::Every(number)),
            _ => Err(Error::new(format!("`{text}` is not a hit count; write 5, >=5 or %5"))),
        }
    }

    pub fn includes(self, count: u64) -> bool {
        match self {
            Self::Exactly(number) => count == number,
            Self::From(number) => count >= number,
            Self::Every(number) => count.is_multiple_of(number),
        }
    }
}

/// Where a line of one text is in another. A line that has been changed or deleted keeps its distance from the last one
/// before it that has not.
pub fn moved_line(old: &str, new: &str, line: u32) -> u32 {
    if old == new {
        return line;
    }
    let old: Vec<&str> = old.lines().map(str::trim).collect();
    let new: Vec<&str> = new.lines().map(str::trim).collect();
    let index = (line as usize).saturating_sub(1);
    let prefix = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let suffix = old[prefix..].iter().rev().zip(new[prefix..].iter().rev()).take_while(|(a, b)| a == b).count();
    let moved = if index < prefix {
        index
    } else if index >= old.len() - suffix {
        index + new.len() - old.len()
    } else {
        prefix + moved_among_changes(&old[prefix..old.len() - suffix], &new[prefix..new.len() - suffix], index - prefix)
    };
    moved.min(new.len().saturating_sub(1)) as u32 + 1
}

/// Lines that both texts have exactly once are trusted to be the same line.
fn moved_among_changes(old: &[&str], new: &[&str], index: usize) -> usize {
    /// Looking further would make a rewritten file cost the square of its length.
    const REACH: usize = 50;
    let only_place = |lines: &[&str], text: &str| {
        let mut places = (0..lines.len()).filter(|&at| lines[at] == text);
        places.next().filter(|_| places.next().is_none())
    };
    let anchored = (0..=index.min(REACH)).find_map(|distance| {
        let text = old[index - distance];
        only_place(old, text)?;
        Some(only_place(new, text)? + distance)
    });
    anchored.unwrap_or(index).min(new.len().saturating_sub(1))
}
