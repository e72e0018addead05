//! Where the letters and the caret of a TextEntry are.

use super::layout::INSET;
use super::text_entry::Selection;
use super::{Area, Element};
use crate::components::TextEntry;
use glam::Vec2;

pub(super) struct EntryLine {
    /// The text begins at the left of this.
    pub area: Area,
    /// For each character, how far from there it begins and ends.
    edges: Vec<[f32; 2]>,
}

impl Element {
    /// Text that is too long slides left, to keep the caret in view. With no caret, it shows its beginning.
    pub(super) fn entry_line(&self, entry: &TextEntry, caret: Option<usize>) -> EntryLine {
        let mut edges = self.font.lay_out(&entry.text, None, 0.0).letter_edges();
        let end = edges.last().map_or(0.0, |[_, end]| *end);
        edges.resize(entry.text.chars().count(), [end; 2]);
        let edges = edges.into_iter().map(|pair| pair.map(|edge| edge * self.em())).collect();
        let mut line = EntryLine { area: self.area.shrunk(Vec2::X * INSET * self.em()), edges };
        line.area.corner.x -= (line.x_of(caret.unwrap_or(usize::MAX)) - line.area.end().x).max(0.0);
        line
    }
}

impl EntryLine {
    /// Where the caret is when this many characters come after it.
    pub fn x_of(&self, after: usize) -> f32 {
        let offset = match self.edges.len().saturating_sub(after).checked_sub(1) {
            Some(before) => self.edges[before][1],
            None => self.edges.first().map_or(0.0, |[start, _]| *start),
        };
        self.area.corner.x + offset
    }

    /// The place for the caret that is nearest to `x`, as the number of characters after it.
    pub fn caret_near(&self, x: f32) -> usize {
        let distance = |after: &usize| (self.x_of(*after) - x).abs();
        (0..=self.edges.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    }

    /// The left and right of each stretch that a selection covers. Text that runs both ways has several.
    pub fn spans_of(&self, selection: Selection) -> Vec<[f32; 2]> {
        let selected = &self.edges[selection.range(self.edges.len())];
        let mut letters: Vec<[f32; 2]> = selected.iter().map(|[a, b]| [a.min(*b), a.max(*b)]).collect();
        letters.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let stretches = letters.chunk_by(|a, b| b[0] - a[1] < 0.5);
        stretches.map(|run| [run[0][0], run[run.len() - 1][1]].map(|edge| self.area.corner.x + edge)).collect()
    }
}
