//! Makes each move from the trail if it can, and otherwise sends a replica.

use super::{Outcome, Session};
use crate::play::travel::goal::Goal;
use crate::play::travel::replica::Purpose;
use crate::play::travel::{Move, Spot, Target};

/// Every hit of a breakpoint in a stretch of the run.
pub(super) struct Hits {
    after: Spot,
    until: Spot,
    spots: Vec<Spot>,
}

impl Session {
    /// Puts the cursor at the end of a frame or at the start, with no stop.
    pub fn place(&mut self, spot: Spot) {
        self.cancel();
        self.answers.clear();
        self.cursor.place(spot);
    }

    pub fn go(&mut self, how: Move) {
        self.cancel();
        match how {
            Move::BackLine | Move::BackCallback => self.step_back(how),
            Move::ContinueBack => self.continue_back(),
            _ => self.advance(how),
        }
    }

    pub fn go_to(&mut self, target: Target) {
        self.go_from(target, None);
    }

    /// Goes to a target, and makes a move from there.
    pub fn go_from(&mut self, target: Target, then: Option<Move>) {
        self.cancel();
        if matches!(target, Target::Spot(spot) if self.cursor.find(spot)) {
            self.arrive(then);
        } else {
            self.start(Purpose::Visit(target), then);
        }
    }

    pub(super) fn arrive(&mut self, then: Option<Move>) {
        self.answers.clear();
        match then {
            Some(how) => self.go(how),
            None => self.outcome = Some(Outcome::Stopped),
        }
    }

    fn advance(&mut self, how: Move) {
        let mut goal = Goal::of(how, self.stop().and_then(|stop| stop.place.level));
        if self.cursor.find_ahead(&mut goal) {
            return self.arrive(None);
        }
        let (from, continues) = self.cursor.departure();
        self.start(Purpose::Advance { from, goal, continues }, None);
    }

    fn step_back(&mut self, how: Move) {
        let previous = match self.stop() {
            Some(stop) if how == Move::BackLine => stop.place.previous_line,
            Some(stop) => stop.place.previous_call,
            None => Some(self.cursor()).filter(|&spot| spot != Spot::START),
        };
        match previous {
            // Only a stop at the end of a frame knows what came last in it.
            Some(spot) => self.go_from(Target::Spot(spot), spot.is_end_of_frame().then_some(how)),
            None => self.outcome = Some(Outcome::AtStart),
        }
    }

    /// Searches backwards a stretch at a time, each from the nearest replica.
    fn continue_back(&mut self) {
        let cursor = self.cursor();
        if self.cursor.find_earlier_hit() {
            return self.arrive(None);
        }
        self.hits.take_if(|hits| !(hits.after..=hits.until).contains(&cursor));
        let hits = self.hits.get_or_insert(Hits { after: cursor, until: cursor, spots: Vec::new() });
        let searched_from = hits.after;
        match hits.spots.iter().copied().rfind(|&spot| spot < cursor) {
            Some(spot) if self.cursor.has_stale_hits => self.start(Purpose::Visit(Target::Spot(spot)), None),
            Some(spot) => self.go_to(Target::Spot(spot)),
            None if searched_from == Spot::START || !self.settings.has_breakpoints() => {
                self.outcome = Some(Outcome::AtStart)
            }
            None => self.start(Purpose::ListHits(searched_from), None),
        }
    }

    pub(super) fn take_hits(&mut self, after: Spot, spots: Vec<Spot>) {
        self.job = None;
        if let Some(hits) = &mut self.hits {
            hits.after = after;
            hits.spots.splice(..0, spots);
        }
        self.continue_back();
    }
}
