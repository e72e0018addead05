//! The stops that a replica reads on its way, so that stepping among them needs no game.
//!
//! A game cannot go back, and parking another takes as long as the run. So the one that goes to a spot reads the lines
//! before it too, and one parked game serves for hundreds of steps back.

use super::Spot;
use super::stop::Stop;
use crate::play::history::{Differ, Inspected};
use cuelight_runtime::engine::Engine;

/// About this many lines before a target are read.
pub const TRAIL_LINES: u64 = 256;
/// They lie at most this many frames before it.
const TRAIL_FRAMES: u32 = 60;
/// A trail that has grown past this is dropped, since the lines before its target were more than they seemed to be.
pub(super) const MAX_STOPS: usize = 1024;

/// Stops in a row: no step can end between two of them.
#[derive(Default)]
pub(super) struct Trail {
    pub stops: Vec<Stop>,
    /// Whether they follow the last stop of the trail before. Otherwise the first has the whole world.
    pub is_continuation: bool,
}

#[derive(Default)]
pub(super) struct TrailReader {
    trail: Trail,
    differ: Differ,
    /// The spot that the differ last saw.
    last_spot: Option<Spot>,
}

/// The first line of `frame` from which to read a trail that leads to `target`, if that is near enough. Frames are taken
/// to have as many lines as the last one that was played.
pub(super) fn first_line_to_read(target: Spot, frame: u32, lines_per_frame: u64) -> Option<u64> {
    let frames_left = target.frame.checked_sub(frame).filter(|&frames| frames <= TRAIL_FRAMES)?;
    let last_stretch = if target.is_end_of_frame() { lines_per_frame } else { target.line };
    let first = (u64::from(frames_left) * lines_per_frame + last_stretch).saturating_sub(TRAIL_LINES);
    (frames_left == 0 || first <= lines_per_frame).then_some(first)
}

impl TrailReader {
    /// Starts a trail. It continues the last one if that ended at `after`.
    pub fn begin(&mut self, after: Option<Spot>) {
        if after.is_some() && after == self.last_spot {
            self.trail = Trail { stops: Vec::new(), is_continuation: true };
        } else {
            *self = Self::default();
        }
    }

    pub fn len(&self) -> usize {
        self.trail.stops.len()
    }

    /// Among many scripts, only the running entity's have their fields read, except at the first and the last stop.
    pub fn add(&mut self, engine: &Engine, mut stop: Stop, is_last: bool) {
        let reads_all = is_last || self.last_spot.is_none();
        let running = stop.stack.first().and_then(|frame| frame.entity.as_ref());
        let inspected =
            if reads_all { Inspected::All } else { Inspected::These(running.map_or(&[], std::slice::from_ref)) };
        stop.world = self.differ.diff(engine, inspected);
        self.last_spot = Some(stop.spot());
        self.trail.stops.push(stop);
    }

    pub fn finish(&mut self) -> Trail {
        std::mem::take(&mut self.trail)
    }
}
