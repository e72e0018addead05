//! Takes what the engine tells of a run, and passes it to the notes that it bears on.

use super::inquiry::Inquiry;
use super::notes::{EntityNotes, RunNotes};
use super::roster::Roster;
use super::subject::Found;
use super::{Answer, Explainer, Question, Reason};
use crate::base::{Callback, Error, Result};
use crate::engine::rules::{Outcome, RuleStep};
use crate::systems::animation;
use crate::systems::input::Event;
use crate::systems::physics::JointBreak;
use crate::systems::pointer::Hit;
use crate::world::{ComponentKey, EntityKey};

/// How many events' names are kept.
const MAX_EVENTS: usize = 1000;

enum Scope {
    Question(Box<Inquiry>),
    Everything(Box<Roster>),
}

pub(in crate::engine) struct Watch {
    run: RunNotes,
    scope: Scope,
}

impl Watch {
    pub fn for_question(question: Question) -> Self {
        Self { run: RunNotes::default(), scope: Scope::Question(Box::new(Inquiry::new(question))) }
    }

    pub fn for_everything() -> Self {
        Self { run: RunNotes::default(), scope: Scope::Everything(Box::default()) }
    }

    /// The answer to the watch's own question, if it has one.
    pub(super) fn answer(&self, game: &Explainer) -> Option<Result<Answer>> {
        let Scope::Question(inquiry) = &self.scope else { return None };
        Some(inquiry.answer(game, &self.run))
    }

    pub(super) fn obstacles(&self, game: &Explainer) -> Option<Vec<Reason>> {
        let Scope::Question(inquiry) = &self.scope else { return None };
        Some(game.obstacles(&inquiry.evidence(&self.run, game.clock.frame).ok()?))
    }

    /// The answer to any question, if all that it needs has been noted.
    pub(super) fn recall(&self, game: &Explainer, question: &Question) -> Option<Result<Answer>> {
        let Scope::Everything(roster) = &self.scope else { return None };
        Some(game.answer(&roster.evidence(game, &self.run, question)?))
    }

    fn notes_of(&mut self, key: EntityKey) -> Option<&mut EntityNotes> {
        match &mut self.scope {
            Scope::Question(inquiry) => inquiry.notes_of(key),
            Scope::Everything(roster) => roster.notes_of(key),
        }
    }

    /// Visits the living entities whose near misses are looked for.
    fn for_each_followed(&mut self, game: &Explainer, mut note: impl FnMut(EntityKey, &mut EntityNotes)) {
        match &mut self.scope {
            Scope::Question(inquiry) => {
                if let Some((key, notes)) = inquiry.followed(game.world) {
                    note(key, notes);
                }
            }
            Scope::Everything(roster) => roster.for_each_followed(game, note),
        }
    }

    /// Whether an entity's state machines should say what holds their transitions back.
    pub fn wants_states_of(&self, key: EntityKey) -> bool {
        match &self.scope {
            Scope::Question(inquiry) => inquiry.wants_states_of(key),
            Scope::Everything(roster) => roster.has(key),
        }
    }

    /// An entity has been made, moved or renamed.
    pub fn note_entity(&mut self, game: &Explainer, key: EntityKey) {
        match &mut self.scope {
            Scope::Question(inquiry) => inquiry.note_entity(game, key),
            Scope::Everything(roster) => roster.note_entity(game, key),
        }
    }

    /// These scripts have had a callback. `other` is the other entity of a contact.
    pub fn note_calls(
        &mut self,
        game: &Explainer,
        scripts: &[ComponentKey],
        callback: Callback,
        other: Option<EntityKey>,
    ) {
        let frame = game.clock.frame;
        for own in scripts.iter().filter_map(|&script| game.world.component(script)).map(|script| script.entity) {
            match &mut self.scope {
                Scope::Question(inquiry) => inquiry.note_call(own, callback, other, frame),
                Scope::Everything(roster) => roster.note_call(own, callback, other, frame),
            }
        }
    }

    pub fn note_physics_step(&mut self, game: &Explainer) {
        self.run.last_physics_step = Some(game.clock.frame);
        self.for_each_followed(game, |key, notes| notes.meetings.note_step(game, key, notes.followed));
        match &mut self.scope {
            Scope::Question(inquiry) => inquiry.measure_gap(game),
            Scope::Everything(roster) => roster.measure_gaps(game),
        }
    }

    /// A physics step has been simulated, and these joints have broken in it.
    pub fn note_joints(&mut self, game: &Explainer, broken: &[JointBreak]) {
        self.for_each_followed(game, |key, notes| notes.loads.note_step(game, key, broken));
    }

    /// A script's query has found these entities.
    pub fn note_query(&mut self, game: &Explainer, name: &str, found: impl Iterator<Item = EntityKey>) {
        for key in found {
            if let Some(notes) = self.notes_of(key) {
                notes.last_query = Some((name.to_owned(), game.clock.frame));
            }
        }
    }

    /// An input event is about to be offered to scripts.
    pub fn note_input(&mut self, game: &Explainer) {
        self.run.last_input = Some(game.clock.frame);
    }

    pub fn note_consumed_by_script(&mut self, game: &Explainer, event: Event, script: ComponentKey, pass: Callback) {
        self.for_each_followed(game, |key, notes| notes.note_consumed_by_script(game, key, event, script, pass));
    }

    pub fn note_consumed_by_ui(&mut self, game: &Explainer, event: Event, element: EntityKey) {
        self.for_each_followed(game, |_, notes| notes.note_consumed_by_ui(game, event, element));
    }

    /// The pointer is over `hit`.
    pub fn note_hover(&mut self, game: &Explainer, hit: Hit) {
        self.for_each_followed(game, |key, notes| notes.note_hover(game, key, hit));
    }

    /// A rule has been set off. `how` follows "the rule".
    pub fn note_rule(
        &mut self,
        game: &Explainer,
        owner: ComponentKey,
        rule: Option<usize>,
        how: &str,
        outcome: &Outcome,
    ) {
        if let Some(notes) = self.notes_of_owner(game, owner).and_then(|notes| notes.rule_mut(owner, rule?)) {
            notes.note_outcome(how, outcome, game.clock.frame);
        }
    }

    pub fn note_fault(&mut self, game: &Explainer, step: RuleStep, error: &Error) {
        if let Some(action) = step.action
            && let Some(notes) = self.notes_of_owner(game, step.owner)
            && let Some(notes) = step.rule.and_then(|rule| notes.rule_mut(step.owner, rule))
        {
            notes.note_fault(action, error, game.clock.frame);
        }
    }

    fn notes_of_owner(&mut self, game: &Explainer, component: ComponentKey) -> Option<&mut EntityNotes> {
        self.notes_of(game.world.component(component)?.entity)
    }

    /// An event has been sent to one entity, or to all.
    pub fn note_event(&mut self, game: &Explainer, name: &str, to: Option<EntityKey>) {
        let events = &mut self.run.events;
        if events.len() < MAX_EVENTS || events.contains_key(name) {
            events.insert(name.to_owned(), (game.clock.frame, to.map(|key| Found { key, path: game.path(key) })));
        }
    }

    /// The state machines have run.
    pub fn note_machines(&mut self, game: &Explainer, outcome: &animation::Outcome) {
        let frame = game.clock.frame;
        for change in &outcome.changes {
            if let Some(notes) = self.notes_of_owner(game, change.animator) {
                notes.states.entry(change.to.clone()).or_default().note_entry(&change.reason, frame);
            }
        }
        for held in &outcome.held_back {
            if let Some(notes) = self.notes_of(held.entity) {
                notes.states.entry(held.to.clone()).or_default().note_attempt(held, frame);
            }
        }
    }
}
