//! Where the time of each frame of a run went.

use cuelight_runtime::engine::SubsystemTimes;
use std::ops::Range;
use std::time::Duration;

/// The name of each part of a frame, and what it holds. The engine's own subsystems come first.
pub const PARTS: [(&str, &str); 7] = [
    ("Scripts", "Scripts and rules, with their rays and all that is in no other part"),
    ("Physics", "Bodies, joints and the moves of characters"),
    ("Animation", "Clips, state machines, tweens, constraints and particles, with their events"),
    ("Navigation", "Building the walkable surface, finding paths and moving agents"),
    ("Gathering", "Listing what there is to draw"),
    ("Drawing", "Culling, and handing the Game view to the GPU. The GPU's own time is not in it"),
    ("History", "Keeping the run for the timeline, which an exported game does not do"),
];
const GATHERING: usize = 4;
const DRAWING: usize = 5;
const HISTORY: usize = 6;

/// The slowest of each so many frames is kept at hand, so that a graph of hours is quick to draw.
const BLOCK: usize = 64;
/// A frame that was drawn more than this many frames ago no longer stands for the present.
const RECENT: usize = 64;
/// The editor's memory is asked for once in this many frames.
const MEMORY_INTERVAL: usize = 30;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameCost {
    pub frame: u32,
    /// In the order of [`PARTS`].
    pub seconds: [f32; PARTS.len()],
    /// `None` if the Game view did not show the frame.
    pub draw_calls: Option<u32>,
    pub script_megabytes: f32,
    /// Of the whole editor.
    pub resident_megabytes: f32,
}

impl FrameCost {
    pub(in crate::play) fn of_update(history: Duration, gathering: Duration) -> Self {
        let mut cost = Self::default();
        cost.seconds[HISTORY] = history.as_secs_f32();
        cost.seconds[GATHERING] = gathering.as_secs_f32();
        cost
    }

    pub(in crate::play) fn add_game(&mut self, times: SubsystemTimes, script_bytes: usize) {
        self.seconds[..times.len()].copy_from_slice(&times.map(|time| time.as_secs_f32()));
        self.script_megabytes = script_bytes as f32 / 1e6;
    }

    pub fn total(&self) -> f32 {
        self.seconds.iter().sum()
    }
}

/// The frames that were played in the editor, in order. The loading is not among them, nor is a frame that was replayed.
#[derive(Default)]
pub struct FrameCosts {
    frames: Vec<FrameCost>,
    /// The index of the slowest frame of each block.
    slowest: Vec<usize>,
}

impl FrameCosts {
    /// `history` is the editor's own share of keeping the frame.
    pub fn push(&mut self, frame: u32, mut cost: FrameCost, history: Duration) {
        if frame == 0 {
            return;
        }
        cost.frame = frame;
        cost.seconds[HISTORY] += history.as_secs_f32();
        cost.resident_megabytes = match self.frames.last() {
            Some(last) if !self.frames.len().is_multiple_of(MEMORY_INTERVAL) => last.resident_megabytes,
            _ => memory_stats::memory_stats().map_or(0.0, |stats| stats.physical_mem as f32 / 1e6),
        };
        if self.frames.len().is_multiple_of(BLOCK) {
            self.slowest.push(self.frames.len());
        }
        self.frames.push(cost);
        self.rank_latest();
    }

    /// Only the first drawing of a frame counts.
    pub fn add_drawing(&mut self, time: Duration, draw_calls: usize) {
        if let Some(cost) = self.frames.last_mut().filter(|cost| cost.draw_calls.is_none()) {
            cost.seconds[DRAWING] = time.as_secs_f32();
            cost.draw_calls = Some(draw_calls as u32);
            self.rank_latest();
        }
    }

    fn rank_latest(&mut self) {
        let latest = self.frames.len() - 1;
        if let Some(slowest) = self.slowest.last_mut()
            && self.frames[latest].total() > self.frames[*slowest].total()
        {
            *slowest = latest;
        }
    }

    pub fn all(&self) -> &[FrameCost] {
        &self.frames
    }

    /// The last frame that the Game view has shown, if that was recent.
    pub fn latest_drawn(&self) -> Option<&FrameCost> {
        self.frames.iter().rev().take(RECENT).find(|cost| cost.draw_calls.is_some())
    }

    pub fn of_frame(&self, frame: u32) -> Option<&FrameCost> {
        self.frames.binary_search_by_key(&frame, |cost| cost.frame).ok().map(|index| &self.frames[index])
    }

    /// The slowest of a range of [`Self::all`].
    pub fn slowest_in(&self, range: Range<usize>) -> Option<&FrameCost> {
        let first_whole = range.start.next_multiple_of(BLOCK).min(range.end);
        let end_of_whole = (range.end / BLOCK * BLOCK).max(first_whole);
        let of_blocks = self.slowest[first_whole / BLOCK..end_of_whole / BLOCK].iter().copied();
        let candidates = (range.start..first_whole).chain(of_blocks).chain(end_of_whole..range.end);
        candidates.map(|index| &self.frames[index]).max_by(|a, b| a.total().total_cmp(&b.total()))
    }
}
