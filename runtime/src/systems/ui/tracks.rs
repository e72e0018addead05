//! The columns and the rows of a Layout. They are built up child by child, and can be cut back to any child, so that a
//! change near the end of a long list costs little.

/// A column or a row.
#[derive(Clone, Copy, Default, PartialEq)]
struct Track {
    /// The most that any of its children asks for.
    size: f32,
    /// Whether any of its children stretches.
    stretches: bool,
}

/// A Layout's columns, or its rows.
#[derive(Default)]
pub(super) struct Tracks {
    gap: f32,
    padding: f32,
    /// Whether these are the rows of a column or the columns of a row.
    is_along: bool,
    tracks: Vec<Track>,
    stretching: usize,
    /// For each child, its track's index and what that track was before, if it was there.
    history: Vec<(usize, Option<Track>)>,
    /// What each track that grows gets besides its size.
    spare: f32,
    /// For some of the first tracks, the sum of the sizes up to and including each.
    sums: Vec<f32>,
    /// For some of the first tracks, where each starts.
    starts: Vec<f32>,
}

impl Tracks {
    pub fn new(gap: f32, padding: f32, is_along: bool) -> Self {
        Self { gap, padding, is_along, ..Self::default() }
    }

    /// How many children have been added.
    pub fn children(&self) -> usize {
        self.history.len()
    }

    /// Adds the next child to a track that is there, or to the one after the last.
    pub fn add(&mut self, index: usize, size: f32, stretches: bool) {
        let old = self.tracks.get(index).copied();
        self.history.push((index, old));
        let old = old.unwrap_or_default();
        self.set(index, Some(Track { size: old.size.max(size), stretches: old.stretches || stretches }));
    }

    /// Takes out all but the first `children`.
    pub fn truncate(&mut self, children: usize) {
        while self.history.len() > children
            && let Some((index, old)) = self.history.pop()
        {
            self.set(index, old);
        }
    }

    /// Changes or appends a track, or with `None`, removes the last.
    fn set(&mut self, index: usize, new: Option<Track>) {
        let old = self.tracks.get(index).copied();
        if old == new {
            return;
        }
        self.stretching -= usize::from(old.is_some_and(|track| track.stretches));
        self.stretching += usize::from(new.is_some_and(|track| track.stretches));
        match (old, new) {
            (Some(_), Some(track)) => self.tracks[index] = track,
            (None, Some(track)) => self.tracks.push(track),
            (_, None) => self.tracks.truncate(index),
        }
        self.sums.truncate(index);
        self.starts.truncate(index);
    }

    /// Shares what `room` has to spare among the tracks that grow, and returns the length that the tracks need.
    pub fn fit(&mut self, room: Option<f32>) -> f32 {
        let mut sum = self.sums.last().copied().unwrap_or(0.0);
        for track in &self.tracks[self.sums.len()..] {
            sum += track.size;
            self.sums.push(sum);
        }
        let needed = sum + self.gap * self.tracks.len().saturating_sub(1) as f32 + self.padding * 2.0;
        let spare = room.map_or(0.0, |room| (room - needed).max(0.0)) / self.stretching.max(1) as f32;
        if spare != self.spare && self.stretching > 0 {
            self.starts.clear();
        }
        self.spare = spare;
        needed
    }

    /// A track's size after [`Self::fit`].
    pub fn size(&self, index: usize) -> f32 {
        let track = self.tracks[index];
        // A lone track takes the spare length, but the only child of a row or a column must ask for it.
        let grows = track.stretches || self.tracks.len() == 1 && !self.is_along;
        if grows { track.size + self.spare } else { track.size }
    }

    pub fn has_size(&self, index: usize, size: f32) -> bool {
        index < self.tracks.len() && self.size(index) == size
    }

    /// Where a track starts after [`Self::fit`].
    pub fn start(&mut self, index: usize) -> f32 {
        for next in self.starts.len()..=index {
            let start = self.starts.last().map_or(self.padding, |last| last + self.size(next - 1) + self.gap);
            self.starts.push(start);
        }
        self.starts[index]
    }
}
