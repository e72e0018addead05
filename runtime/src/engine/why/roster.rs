//! Notes on every entity, so that a question that is asked after the run can be answered without playing it again.

use super::notes::{Closest, EntityNotes, Evidence, RunNotes, Tally, has_near_misses};
use super::subject::Found;
use super::{Explainer, Question, Subject};
use crate::base::{Callback, CallbackSet};
use crate::components::{Actions, Collider};
use crate::systems::physics::body_of;
use crate::world::EntityKey;
use rustc_hash::FxHashMap;

/// A run that has had more entities than this keeps no notes.
const MAX_ENTITIES: usize = 20_000;
/// These two bound the work in each frame. They count entities that are alive.
const MAX_FOLLOWED: usize = 256;
const MAX_PAIRS: usize = 512;

struct Entry {
    found: Found,
    /// By the callback, and for a contact also by the other entity.
    calls: FxHashMap<(Callback, Option<EntityKey>), Tally>,
    notes: EntityNotes,
}

/// An entity that is likely to be named in a question about a contact.
#[derive(Clone, Copy)]
struct Party {
    key: EntityKey,
    listens: bool,
    has_body: bool,
}

#[derive(Default)]
pub(super) struct Roster {
    entries: FxHashMap<EntityKey, Entry>,
    by_serial: FxHashMap<u32, EntityKey>,
    /// An entity is noted before it has its scripts, so what it listens for is found later.
    newcomers: Vec<EntityKey>,
    followed: Vec<EntityKey>,
    parties: Vec<Party>,
    /// By the listener and the other entity.
    gaps: FxHashMap<(EntityKey, EntityKey), Closest>,
    has_overflowed: bool,
}

impl Explainer<'_> {
    /// The callbacks with near misses that an entity's scripts and rules listen for.
    fn listened_for(&self, key: EntityKey) -> CallbackSet {
        let scripts = self.scripts.on_entity(self.world, key).into_iter().filter_map(|it| self.scripts.class_of(it));
        let rules = self.world.components_of::<Actions>(key).map(|(_, actions)| actions.callbacks());
        let sets: Vec<CallbackSet> = scripts.map(|class| class.defined()).chain(rules).collect();
        CallbackSet::matching(|callback| has_near_misses(callback) && sets.iter().any(|set| set.contains(callback)))
    }

    fn has_trigger(&self, key: EntityKey) -> bool {
        self.world.components_of::<Collider>(key).any(|(_, collider)| collider.trigger)
    }
}

impl Roster {
    pub fn has(&self, key: EntityKey) -> bool {
        self.entries.contains_key(&key)
    }

    pub fn notes_of(&mut self, key: EntityKey) -> Option<&mut EntityNotes> {
        Some(&mut self.entries.get_mut(&key)?.notes)
    }

    pub fn note_entity(&mut self, game: &Explainer, key: EntityKey) {
        if self.has_overflowed || self.entries.len() > MAX_ENTITIES {
            *self = Self { has_overflowed: true, ..Self::default() };
            return;
        }
        let entry = self.entries.entry(key).or_insert_with(|| {
            self.by_serial.insert(game.world[key].serial, key);
            self.newcomers.push(key);
            let found = Found { key, path: String::new() };
            Entry { found, calls: FxHashMap::default(), notes: EntityNotes::default() }
        });
        entry.found.path = game.path(key);
        entry.notes.read_rules(game.world, key);
    }

    pub fn note_call(&mut self, own: EntityKey, callback: Callback, other: Option<EntityKey>, frame: u32) {
        let Some(entry) = self.entries.get_mut(&own) else { return };
        entry.calls.entry((callback, None)).or_default().count(frame);
        if callback.is_contact() && other.is_some() {
            entry.calls.entry((callback, other)).or_default().count(frame);
        }
    }

    pub fn for_each_followed(&mut self, game: &Explainer, mut note: impl FnMut(EntityKey, &mut EntityNotes)) {
        self.followed.retain(|&key| !game.world.is_destroyed(key));
        self.admit_newcomers(game);
        for key in &self.followed {
            if let Some(entry) = self.entries.get_mut(key) {
                note(*key, &mut entry.notes);
            }
        }
    }

    fn admit_newcomers(&mut self, game: &Explainer) {
        let world = game.world;
        if !self.newcomers.is_empty() {
            self.parties.retain(|party| !world.is_destroyed(party.key));
        }
        for key in std::mem::take(&mut self.newcomers).into_iter().filter(|&key| !world.is_destroyed(key)) {
            let callbacks = game.listened_for(key);
            let is_followed = callbacks != CallbackSet::default() && self.followed.len() < MAX_FOLLOWED;
            if is_followed && let Some(notes) = self.notes_of(key) {
                notes.followed = callbacks;
                self.followed.push(key);
            }
            let listens = is_followed && callbacks.iter().any(Callback::is_contact);
            let has_body = body_of(world, key) == Some(key);
            if listens || has_body || game.has_trigger(key) {
                self.add_party(Party { key, listens, has_body });
            }
        }
    }

    fn add_party(&mut self, new: Party) {
        if self.parties.len() >= MAX_PAIRS {
            return;
        }
        let pairs = self.parties.iter().flat_map(|&old| [(old, new), (new, old)]);
        let may_meet = pairs.filter(|(own, other)| own.listens && (own.has_body || other.has_body));
        let room = MAX_PAIRS - self.gaps.len();
        self.gaps.extend(may_meet.take(room).map(|(own, other)| ((own.key, other.key), Closest::default())));
        self.parties.push(new);
    }

    pub fn measure_gaps(&mut self, game: &Explainer) {
        self.gaps.retain(|&(a, b), _| !game.world.is_destroyed(a) && !game.world.is_destroyed(b));
        for (&(a, b), closest) in &mut self.gaps {
            closest.measure(game, a, b);
        }
    }

    fn entry(&self, subject: &Subject) -> Option<&Entry> {
        match subject {
            Subject::Serial(serial) => self.entries.get(self.by_serial.get(serial)?),
            Subject::Path(_) => None,
        }
    }

    /// `None` unless the notes hold all that the answer depends on.
    pub fn evidence<'a>(&'a self, game: &Explainer, run: &'a RunNotes, question: &'a Question) -> Option<Evidence<'a>> {
        let Entry { found: own, calls, notes } = self.entry(&question.entity)?;
        let callback = notes.callback_for(question);
        let other = match &question.other {
            Some(subject) => Some(&self.entry(subject)?.found).filter(|_| callback.is_contact()),
            None => None,
        };
        let meeting = other.and_then(|other| notes.meetings.with(other.key, !callback.is_collision()));
        let closest = other.and_then(|other| self.gaps.get(&(own.key, other.key)));
        let evidence = Evidence {
            question,
            callback,
            own,
            other,
            fired: calls.get(&(callback, other.map(|other| other.key))).copied().unwrap_or_default(),
            last_touch: meeting.map(|meeting| meeting.last_frame),
            closest: closest.copied().unwrap_or_default(),
            run,
            notes,
        };
        let lacks_gap = other.is_some() && meeting.is_none() && closest.is_none();
        let is_whole = !lacks_near_misses(game, &evidence) && (!lacks_gap || !game.obstacles(&evidence).is_empty());
        is_whole.then_some(evidence)
    }
}

/// Whether the answer would tell of near misses that were not looked for.
fn lacks_near_misses(game: &Explainer, evidence: &Evidence) -> bool {
    let Evidence { callback, own, notes, .. } = *evidence;
    if !has_near_misses(callback) || notes.followed.contains(callback) || game.world.is_destroyed(own.key) {
        return false;
    }
    // Whether it listens or not, a trigger that is asked about a collision tells what passed into it.
    let lacks_meetings = callback.is_collision() && !notes.followed.iter().any(Callback::is_contact);
    game.listened_for(own.key).contains(callback)
        || notes.rule_for(evidence.question).is_some()
        || lacks_meetings && evidence.other.is_none() && game.has_trigger(own.key)
}
