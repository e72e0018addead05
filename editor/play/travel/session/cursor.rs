//! Where a session is, and the stops around there that it has been sent.

use crate::play::history::Mirror;
use crate::play::travel::goal::{Goal, Landmark};
use crate::play::travel::trail::{MAX_STOPS, Trail};
use crate::play::travel::{Spot, Stop};

#[derive(Default)]
pub(super) struct Cursor {
    spot: Spot,
    /// No step can end between two of these.
    trail: Vec<Stop>,
    /// The stop that the cursor is on, if it is on one.
    index: Option<usize>,
    /// The breakpoints have changed since the trail was read.
    pub has_stale_hits: bool,
}

impl Cursor {
    pub fn spot(&self) -> Spot {
        self.spot
    }

    pub fn stop(&self) -> Option<&Stop> {
        self.trail.get(self.index?)
    }

    /// The world at the stop.
    pub fn world(&self) -> Option<Mirror> {
        let mut mirror = Mirror::default();
        for stop in &self.trail[..=self.index?] {
            mirror.apply(&stop.world);
        }
        Some(mirror)
    }

    pub fn place(&mut self, spot: Spot) {
        self.spot = spot;
        self.index = None;
    }

    /// Moves to a stop of the trail, and returns whether there was one.
    fn select(&mut self, index: Option<usize>) -> bool {
        let Some(index) = index else { return false };
        self.spot = self.trail[index].spot();
        self.index = Some(index);
        true
    }

    /// Moves to the end of a trail that a replica has read.
    pub fn take_trail(&mut self, trail: Trail) {
        if !trail.is_continuation {
            self.trail.clear();
            self.has_stale_hits = false;
        }
        self.trail.extend(trail.stops);
        self.select(self.trail.len().checked_sub(1));
    }

    // These return whether the trail had what was looked for. The cursor moves only if it did.

    pub fn find(&mut self, spot: Spot) -> bool {
        self.select(self.trail.binary_search_by_key(&spot, Stop::spot).ok())
    }

    pub fn find_earlier_hit(&mut self) -> bool {
        let earlier = &self.trail[..self.known_index().unwrap_or(0)];
        self.select(earlier.iter().rposition(|stop| stop.is_breakpoint))
    }

    /// If the goal is not found, it has been shown the stops up to [`Self::departure`].
    pub fn find_ahead(&mut self, goal: &mut Goal) -> bool {
        let Some(index) = self.known_index() else { return false };
        let is_end = |stop: &Stop| goal.is_reached(&stop.place, Landmark::None) || stop.is_breakpoint;
        self.select(self.trail[index + 1..].iter().position(is_end).map(|ahead| index + 1 + ahead))
    }

    /// The spot from which a replica must look further ahead, and whether it may add to the trail.
    pub fn departure(&self) -> (Spot, bool) {
        match self.known_index().and(self.trail.last().map(Stop::spot)) {
            Some(end) => (end, self.trail.len() < MAX_STOPS),
            None => (self.spot, false),
        }
    }

    /// The cursor's index, if the trail can be trusted to have every hit.
    fn known_index(&self) -> Option<usize> {
        if !self.has_stale_hits { self.index } else { None }
    }
}
