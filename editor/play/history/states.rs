//! The states of a run's latest frames, as a snapshot now and then and the changes between them.

use super::mirror::{Delta, Mirror};
use super::plot::Plot;
use std::collections::VecDeque;

/// The oldest frames are dropped past this. They can still be reached by replaying.
pub const BUDGET_BYTES: usize = 256 << 20;

/// A snapshot, and the changes that followed it with their frames.
struct Segment {
    frame: u32,
    snapshot: Delta,
    changes: Vec<(u32, Delta)>,
    bytes: usize,
}

pub struct StateHistory {
    segments: VecDeque<Segment>,
    budget: usize,
}

impl StateHistory {
    pub fn new(budget: usize) -> Self {
        Self { segments: VecDeque::new(), budget }
    }

    /// `snapshot` is the whole state after the change, and begins a new segment.
    pub fn push(&mut self, frame: u32, change: Delta, snapshot: Option<Delta>) {
        if let Some(last) = self.segments.back_mut() {
            last.bytes += change.bytes();
            last.changes.push((frame, change));
        }
        if let Some(snapshot) = snapshot {
            self.segments.push_back(Segment { frame, bytes: snapshot.bytes(), snapshot, changes: Vec::new() });
        }
        while self.segments.len() > 1 && self.bytes() > self.budget {
            self.segments.pop_front();
        }
    }

    pub fn bytes(&self) -> usize {
        self.segments.iter().map(|segment| segment.bytes).sum()
    }

    pub fn first_frame(&self) -> Option<u32> {
        self.segments.front().map(|segment| segment.frame)
    }

    /// The world as a frame left it.
    pub fn at(&self, frame: u32) -> Option<Mirror> {
        let segment = self.segments.iter().rfind(|segment| segment.frame <= frame)?;
        let mut mirror = Mirror::of(&segment.snapshot);
        for (_, change) in segment.changes.iter().take_while(|(when, _)| *when <= frame) {
            mirror.apply(change);
        }
        Some(mirror)
    }

    /// Gives a new plot its points for all the frames that are kept.
    pub fn fill(&self, plot: &mut Plot) {
        for segment in &self.segments {
            plot.follow(segment.frame, &segment.snapshot);
            for (frame, change) in &segment.changes {
                plot.follow(*frame, change);
            }
        }
    }
}
