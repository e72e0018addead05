//! The text box's cursor and selection, as byte offsets. egui counts them in characters.

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::text_edit::TextEditState;
use eframe::egui::{Id, Ui};
use std::ops::Range;

/// A place to move the cursor to.
pub(super) enum Jump {
    /// The end of a line, counted from 1.
    Line(u32),
    /// A match of the find bar, which is selected.
    Match(Range<usize>),
}

pub(super) fn selection(ui: &Ui, id: Id, text: &str) -> Range<usize> {
    let range = TextEditState::load(ui.ctx(), id).and_then(|state| state.cursor.char_range()).unwrap_or_default();
    let chars = range.as_sorted_char_range();
    let byte_of = |index: usize| text.char_indices().nth(index).map_or(text.len(), |(byte, _)| byte);
    byte_of(chars.start.0)..byte_of(chars.end.0)
}

pub(super) fn cursor_at(text: &str, byte: usize) -> CCursor {
    CCursor::new(text[..text.floor_char_boundary(byte)].chars().count())
}

pub(super) fn select(ui: &Ui, id: Id, text: &str, range: Range<usize>) {
    let mut state = TextEditState::load(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(cursor_at(text, range.start), cursor_at(text, range.end))));
    state.store(ui.ctx(), id);
}

/// Lines are counted from 1.
pub(super) fn end_of_line(text: &str, line: u32) -> usize {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum();
    text[start..].find('\n').map_or(text.len(), |length| start + length)
}
