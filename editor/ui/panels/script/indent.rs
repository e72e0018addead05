//! Automatic indentation.

use super::cursor::{select, selection};
use cuelight_runtime::engine::luau::lexer::{Token, tokens};
use eframe::egui::{Id, Ui};
use std::ops::Range;

const SPACES: &str = "    ";

/// Text that takes the place of a range. The cursor ends up between its two parts.
pub(super) struct Replacement {
    pub range: Range<usize>,
    pub before_cursor: String,
    pub after_cursor: String,
}

impl Replacement {
    fn new(range: Range<usize>, text: String) -> Self {
        Self { range, before_cursor: text, after_cursor: String::new() }
    }

    pub fn apply(self, ui: &Ui, id: Id, text: &mut String) {
        let cursor = self.range.start + self.before_cursor.len();
        text.replace_range(self.range, &(self.before_cursor + &self.after_cursor));
        select(ui, id, text, cursor..cursor);
    }
}

/// One level of indentation: a tab in a file that uses tabs, and otherwise spaces.
fn one_level(text: &str) -> &'static str {
    if text.contains("\n\t") { "\t" } else { SPACES }
}

fn line_start(text: &str, byte: usize) -> usize {
    text[..byte].rfind('\n').map_or(0, |newline| newline + 1)
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn opens_block(line: &str) -> bool {
    let words: Vec<&str> = tokens(line)
        .filter(|(token, _)| *token != Token::Comment)
        .map(|(_, range)| line[range].trim())
        .filter(|word| !word.is_empty())
        .collect();
    matches!(words.last(), Some(&("then" | "do" | "else" | "repeat" | "{" | "(")))
        || words.contains(&"function") && !words.contains(&"end")
}

/// What Enter does: starts a line as deep as this one, or one level deeper if this one opens a block.
pub(super) fn new_line(text: &str, selection: Range<usize>) -> Replacement {
    let line = &text[line_start(text, selection.start)..selection.start];
    let deeper = if opens_block(line) { one_level(text) } else { "" };
    Replacement::new(selection, format!("\n{}{deeper}", indentation(line)))
}

/// What Tab does: indents the selected lines, or with no selection inserts one level.
pub(super) fn indent(text: &str, selection: Range<usize>) -> Replacement {
    let level = one_level(text);
    if selection.is_empty() {
        return Replacement::new(selection, level.into());
    }
    let lines = line_start(text, selection.start)..selection.end;
    let indented = text[lines.clone()].split_inclusive('\n').map(|line| format!("{level}{line}")).collect();
    Replacement::new(lines, indented)
}

/// Indents a snippet's lines to suit an insertion at `byte`.
pub(super) fn fit_snippet(text: &str, byte: usize, snippet: &str) -> String {
    let indentation = indentation(&text[line_start(text, byte)..byte]);
    snippet.replace(SPACES, one_level(text)).replace('\n', &format!("\n{indentation}"))
}

/// If the cursor's line is just a word that closes a block, moves it back to the depth of the block's opening.
pub(super) fn outdent_closing_word(ui: &Ui, id: Id, text: &mut String) {
    let cursor = selection(ui, id, text).end;
    let mut lines = text[..cursor].rsplit('\n');
    let line = lines.next().unwrap_or_default();
    if !matches!(line.trim_start(), "end" | "else" | "until" | "}") {
        return;
    }
    let Some(above) = lines.find(|line| !line.trim().is_empty()) else { return };
    let level = if line.starts_with('\t') { 1 } else { SPACES.len() };
    let wanted = indentation(above).len().saturating_sub(if opens_block(above) { 0 } else { level });
    let excess = indentation(line).len().saturating_sub(wanted);
    let start = cursor - line.len();
    if line.is_char_boundary(excess) {
        text.replace_range(start..start + excess, "");
        select(ui, id, text, cursor - excess..cursor - excess);
    }
}
