//! What is noted during a run because it bears on the question.

use super::joints::JointLoads;
use super::machines::StateNotes;
use super::meetings::Meetings;
use super::rules::RuleNotes;
use super::subject::{Candidates, Found};
use super::{Answer, Explainer, Question, Reason};
use crate::base::{Callback, Device, Result};
use crate::systems::input::{Event, is_pressed};
use crate::systems::physics::JointBreak;
use crate::systems::pointer::Hit;
use crate::world::{ComponentKey, EntityKey};
use std::collections::BTreeSet;

/// How many entities' paths are kept for a "did you mean".
const MAX_PATHS: usize = 10_000;

/// Something that stood in the callback's way, and the latest frame in which it did.
pub(super) struct Obstacle {
    pub reason: Reason,
    pub frame: u32,
}

pub(in crate::engine) struct Watch {
    pub(super) question: Question,
    pub(super) entity: Candidates,
    other: Option<Candidates>,
    /// The paths of the entities that have existed, to suggest one if a subject matches none.
    paths: BTreeSet<String>,
    pub(super) times_fired: u64,
    /// This and the other `last_` fields are frames.
    pub(super) last_fired: u32,
    pub(super) last_touch: Option<u32>,
    pub(super) last_physics_step: Option<u32>,
    pub(super) last_input: Option<u32>,
    pub(super) last_hover: Option<u32>,
    /// The smallest gap that there has been between the two entities, and its frame.
    pub(super) closest: Option<(f32, u32)>,
    pub(super) meetings: Meetings,
    /// What last consumed an input event that would have led to the callback.
    pub(super) consumed: Option<Obstacle>,
    /// What was last between the pointer and the entity.
    pub(super) blocked: Option<Obstacle>,
    pub(super) loads: JointLoads,
    pub(super) rule: RuleNotes,
    pub(super) state: StateNotes,
    /// The name of the latest query that found the entity, and its frame.
    pub(super) last_query: Option<(String, u32)>,
}

impl Watch {
    pub fn new(question: Question) -> Self {
        Self {
            entity: Candidates::new(question.entity.clone()),
            other: question.other.clone().map(Candidates::new),
            question,
            paths: BTreeSet::new(),
            times_fired: 0,
            last_fired: 0,
            last_touch: None,
            last_physics_step: None,
            last_input: None,
            last_hover: None,
            closest: None,
            meetings: Meetings::default(),
            consumed: None,
            blocked: None,
            loads: JointLoads::default(),
            rule: RuleNotes::default(),
            state: StateNotes::default(),
            last_query: None,
        }
    }

    /// The entity that the question is about, and the other one if it names two.
    pub(super) fn subjects(&self, frame: u32) -> Result<(&Found, Option<&Found>)> {
        let entity = self.entity.require(&self.paths, frame)?;
        Ok((entity, self.other.as_ref().map(|other| other.require(&self.paths, frame)).transpose()?))
    }

    /// If the question fits several entities, this lists them, each with how it has fared and a way to choose it.
    pub(super) fn answer_for_namesakes(&self, game: &Explainer) -> Option<Answer> {
        let callback = self.question.callback;
        let frame = game.clock.frame;
        let other = if callback.is_contact() { self.other.as_ref() } else { None };
        let subjects = std::iter::once(&self.entity).chain(other);
        let groups: Vec<_> = subjects.filter_map(|it| it.namesakes(game.world, callback.name(), frame)).collect();
        Some(Answer {
            fired: groups.first()?.last_fired == Some(frame),
            headline: groups.iter().map(|group| group.sentence.as_str()).collect::<Vec<_>>().join(" "),
            reasons: groups.into_iter().flat_map(|group| group.list).collect(),
        })
    }

    /// An entity has been made, moved or renamed.
    pub fn note_entity(&mut self, game: &Explainer, key: EntityKey) {
        let path = game.world.path(key);
        self.entity.consider(game.world, key, &path);
        if self.entity.is_followed(key) {
            self.find_rule(game, key);
        }
        if let Some(other) = &mut self.other {
            other.consider(game.world, key, &path);
        }
        if self.paths.len() < MAX_PATHS {
            self.paths.insert(path);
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
        if callback != self.question.callback {
            return;
        }
        let frame = game.clock.frame;
        for own in scripts.iter().filter_map(|&script| game.world.component(script)).map(|script| script.entity) {
            if !self.entity.includes(own) {
                continue;
            }
            let mut is_followed = self.entity.is_followed(own);
            if let Some(others) = &mut self.other
                && callback.is_contact()
            {
                let Some(other) = other.filter(|&key| others.includes(key)) else { return };
                others.note_call(other, frame);
                is_followed &= others.is_followed(other);
            }
            self.entity.note_call(own, frame);
            if is_followed {
                self.times_fired += 1;
                self.last_fired = frame;
            }
        }
    }

    pub fn note_physics_step(&mut self, game: &Explainer) {
        let frame = game.clock.frame;
        self.last_physics_step = Some(frame);
        let Some(a) = self.entity.living(game.world) else { return };
        if self.question.callback.is_contact() {
            self.meetings.note_step(game, a, self.question.callback);
        }
        let Some(b) = self.other.as_ref().and_then(|other| other.living(game.world)) else { return };
        if game.are_touching(a, b, self.question.callback) {
            self.last_touch = Some(frame);
        }
        if let Some(gap) = game.systems.physics.borrow().gap(game.world, a, b)
            && self.closest.is_none_or(|(closest, _)| gap < closest - 1e-4)
        {
            self.closest = Some((gap, frame));
        }
    }

    /// A physics step has been simulated, and these joints have broken in it.
    pub fn note_joints(&mut self, game: &Explainer, broken: &[JointBreak]) {
        if let Some(key) = self.entity.living(game.world) {
            self.loads.note_step(game, key, broken);
        }
    }

    /// A script's query has found these entities.
    pub fn note_query(&mut self, game: &Explainer, name: &str, mut found: impl Iterator<Item = EntityKey>) {
        if self.question.callback.is_contact()
            && let Some(key) = self.entity.living(game.world)
            && found.any(|it| it == key)
        {
            self.last_query = Some((name.to_owned(), game.clock.frame));
        }
    }

    /// An input event is about to be offered to scripts.
    pub fn note_input(&mut self, game: &Explainer) {
        self.last_input = Some(game.clock.frame);
    }

    pub fn note_consumed_by_script(&mut self, game: &Explainer, event: Event, script: ComponentKey, pass: Callback) {
        let Some(key) = self.entity.living(game.world) else { return };
        let asked = self.question.callback;
        let was_in_the_way = match event {
            Event::Control(control, strength) if asked.is_pointer() => {
                control.device() == Device::Mouse
                    && is_pressed(strength)
                    && !matches!(asked, Callback::PointerEnter | Callback::PointerExit)
            }
            _ if asked == pass => {
                let own = game.scripts.on_entity(game.world, key);
                own.into_iter().any(|own| game.scripts.pass_order(game.world, own, script).is_lt())
            }
            _ => asked == Callback::UnhandledInput,
        };
        if was_in_the_way {
            self.consumed =
                Some(Obstacle { reason: game.consumed_by_script(event, script, pass), frame: game.clock.frame });
        }
    }

    pub fn note_consumed_by_ui(&mut self, game: &Explainer, event: Event, element: EntityKey) {
        if self.question.callback == Callback::UnhandledInput && game.world.get(element).is_some() {
            self.consumed = Some(Obstacle { reason: game.consumed_by_ui(event, element), frame: game.clock.frame });
        }
    }

    /// The pointer is over `hit`.
    pub fn note_hover(&mut self, game: &Explainer, hit: Hit) {
        if !self.question.callback.is_pointer() {
            return;
        }
        let Some(key) = self.entity.living(game.world) else { return };
        if hit.receiver == Some(key) {
            self.last_hover = Some(game.clock.frame);
        } else if let Some(reason) = game.why_pointer_is_blocked(key, hit) {
            self.blocked = Some(Obstacle { reason, frame: game.clock.frame });
        }
    }
}
