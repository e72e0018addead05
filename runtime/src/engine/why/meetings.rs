//! What an entity has met during the run, noted after each physics step.

use super::{Explainer, Reason};
use crate::base::{Callback, CallbackSet};
use crate::systems::physics::body_of;
use crate::world::EntityKey;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// The latest contact of one kind with another entity, which may be gone by now.
pub(super) struct Meeting {
    pub key: EntityKey,
    pub serial: u32,
    pub path: String,
    pub has_body: bool,
    pub first_frame: u32,
    pub last_frame: u32,
    last_step: u64,
}

/// An entity that came into the same place, and made no contact.
pub(super) struct NearMiss {
    pub path: String,
    pub frame: u32,
    pub reasons: Vec<Reason>,
}

#[derive(Default)]
pub(super) struct Meetings {
    /// The entity that these are about.
    subject: Option<EntityKey>,
    /// How many steps have been noted.
    steps: u64,
    /// By the other entity, and by whether a trigger was involved.
    contacts: FxHashMap<(EntityKey, bool), Meeting>,
    /// What overlapped the entity in the last step, sorted.
    overlapping: Vec<EntityKey>,
    /// The latest one for each callback.
    pub near_misses: FxHashMap<Callback, NearMiss>,
    /// Whether physics had none of the entity's colliders in the last step.
    pub is_unbuilt: bool,
}

impl Meetings {
    pub fn note_step(&mut self, game: &Explainer, key: EntityKey, followed: CallbackSet) {
        if !followed.iter().any(Callback::is_contact) {
            return;
        }
        if self.subject != Some(key) {
            *self = Self { subject: Some(key), ..Self::default() };
        }
        self.steps += 1;
        self.note_contacts(game, key);
        self.note_overlaps(game, key, followed);
    }

    fn note_contacts(&mut self, game: &Explainer, key: EntityKey) {
        let frame = game.clock.frame;
        for (other, is_trigger) in game.systems.contacts.borrow().partners_of(key) {
            if let Some(meeting) = self.contacts.get_mut(&(other, is_trigger))
                && meeting.last_step + 1 == self.steps
            {
                meeting.last_step = self.steps;
                meeting.last_frame = frame;
            } else if let Some(entity) = game.world.get(other) {
                let meeting = Meeting {
                    key: other,
                    serial: entity.serial,
                    path: game.path(other),
                    has_body: body_of(game.world, other).is_some(),
                    first_frame: frame,
                    last_frame: frame,
                    last_step: self.steps,
                };
                self.contacts.insert((other, is_trigger), meeting);
            }
        }
    }

    fn note_overlaps(&mut self, game: &Explainer, key: EntityKey, followed: CallbackSet) {
        let overlapping = game.systems.physics.borrow().overlapping(game.world, key);
        self.is_unbuilt = overlapping.is_none();
        let overlapping = overlapping.unwrap_or_default();
        let own_body = body_of(game.world, key);
        for &other in &overlapping {
            let is_new = self.overlapping.binary_search(&other).is_err();
            if !is_new || self.with(other, true).is_some() || self.with(other, false).is_some() {
                continue;
            }
            // Scenery that the entity was placed in, and the other parts of its body, are not what it waits for.
            if body_of(game.world, other) == own_body && (own_body.is_some() || self.steps == 1) {
                continue;
            }
            for callback in followed.iter().filter(|callback| callback.is_contact()) {
                let reasons = game.why_cannot_touch(self, key, Some(other), callback);
                if !reasons.is_empty() {
                    let miss = NearMiss { path: game.path(other), frame: game.clock.frame, reasons };
                    self.near_misses.insert(callback, miss);
                }
            }
        }
        self.overlapping = overlapping;
    }

    pub fn has_had_step(&self, key: EntityKey) -> bool {
        self.subject == Some(key)
    }

    pub fn with(&self, other: EntityKey, is_trigger: bool) -> Option<&Meeting> {
        self.contacts.get(&(other, is_trigger))
    }

    /// The meetings of one kind, starting with the one that began last.
    pub fn of_kind(&self, is_trigger: bool) -> Vec<&Meeting> {
        let mut meetings: Vec<_> = self.contacts.iter().filter(|(it, _)| it.1 == is_trigger).map(|it| it.1).collect();
        meetings.sort_by_key(|meeting| (Reverse(meeting.first_frame), meeting.serial));
        meetings
    }
}
