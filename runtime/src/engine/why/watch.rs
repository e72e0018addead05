//! What is noted during a run because it bears on the question.

use super::{Explainer, Question, Reason, Subject};
use crate::base::{Callback, Device, Result, nearest, refuse};
use crate::systems::input::{Event, is_pressed};
use crate::systems::pointer::Hit;
use crate::world::{ComponentKey, EntityKey, World};
use std::collections::BTreeSet;

/// How many entities' paths are kept for a "did you mean".
const MAX_PATHS: usize = 10_000;

/// The entity that a subject has turned out to be.
pub(super) struct Found {
    pub key: EntityKey,
    pub path: String,
    /// Whether the subject matched more than just the entity's name.
    is_exact: bool,
}

/// Something that stood in the callback's way, and the latest frame in which it did.
pub(super) struct Obstacle {
    pub reason: Reason,
    pub frame: u32,
}

pub(in crate::engine) struct Watch {
    pub(super) question: Question,
    entity: Option<Found>,
    other: Option<Found>,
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
    /// What last consumed an input event that would have led to the callback.
    pub(super) consumed: Option<Obstacle>,
    /// What was last between the pointer and the entity.
    pub(super) blocked: Option<Obstacle>,
}

/// Makes `found` this entity, if `subject` fits it better than it fits the entity found so far.
fn consider(world: &World, subject: &Subject, key: EntityKey, path: &str, found: &mut Option<Found>) {
    let is_exact = match subject {
        Subject::Serial(serial) if *serial == world[key].serial => true,
        Subject::Path(wanted) if wanted == path => true,
        Subject::Path(wanted) if **wanted == *world[key].name => false,
        _ => return,
    };
    let replaces = |old: &Found| {
        old.key == key || is_exact && !old.is_exact || is_exact == old.is_exact && world.is_destroyed(old.key)
    };
    if found.as_ref().is_none_or(replaces) {
        *found = Some(Found { key, path: path.to_owned(), is_exact });
    }
}

/// The entity that has been found, unless it has been destroyed.
fn living(world: &World, found: &Option<Found>) -> Option<EntityKey> {
    found.as_ref().map(|found| found.key).filter(|&key| !world.is_destroyed(key))
}

impl Watch {
    pub fn new(question: Question) -> Self {
        Self {
            question,
            entity: None,
            other: None,
            paths: BTreeSet::new(),
            times_fired: 0,
            last_fired: 0,
            last_touch: None,
            last_physics_step: None,
            last_input: None,
            last_hover: None,
            closest: None,
            consumed: None,
            blocked: None,
        }
    }

    /// The entity that the question is about, and the other one if it names two.
    pub(super) fn subjects(&self, frame: u32) -> Result<(&Found, Option<&Found>)> {
        let entity = self.require(self.entity.as_ref(), &self.question.entity, frame)?;
        let other = self.question.other.as_ref().map(|subject| self.require(self.other.as_ref(), subject, frame));
        Ok((entity, other.transpose()?))
    }

    fn require<'a>(&self, found: Option<&'a Found>, subject: &Subject, frame: u32) -> Result<&'a Found> {
        match (found, subject) {
            (Some(found), _) => Ok(found),
            (None, Subject::Serial(_)) => refuse!("that entity did not exist by frame {frame}"),
            (None, Subject::Path(path)) => match nearest(path, self.paths.iter().map(String::as_str)) {
                Some(other) => refuse!("no entity `{path}` existed by frame {frame}; did you mean `{other}`?"),
                None => refuse!("no entity `{path}` existed by frame {frame}; give a path such as Level/Coin"),
            },
        }
    }

    /// An entity has been made, moved or renamed.
    pub fn note_entity(&mut self, game: &Explainer, key: EntityKey) {
        let path = game.world.path(key);
        consider(game.world, &self.question.entity, key, &path, &mut self.entity);
        if let Some(subject) = &self.question.other {
            consider(game.world, subject, key, &path, &mut self.other);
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
        let Some(entity) = &self.entity else { return };
        let is_with_other = self.question.other.is_none()
            || !callback.is_contact()
            || self.other.as_ref().map(|found| found.key) == other;
        if callback != self.question.callback || !is_with_other {
            return;
        }
        let own = game.scripts.on_entity(game.world, entity.key);
        let count = scripts.iter().filter(|script| own.contains(script)).count();
        if count > 0 {
            self.times_fired += count as u64;
            self.last_fired = game.clock.frame;
        }
    }

    pub fn note_physics_step(&mut self, game: &Explainer) {
        let frame = game.clock.frame;
        self.last_physics_step = Some(frame);
        let (Some(a), Some(b)) = (living(game.world, &self.entity), living(game.world, &self.other)) else { return };
        if game.are_touching(a, b, self.question.callback) {
            self.last_touch = Some(frame);
        }
        if let Some(gap) = game.systems.physics.borrow().gap(game.world, a, b)
            && self.closest.is_none_or(|(closest, _)| gap < closest - 1e-4)
        {
            self.closest = Some((gap, frame));
        }
    }

    /// An input event is about to be offered to scripts.
    pub fn note_input(&mut self, game: &Explainer) {
        self.last_input = Some(game.clock.frame);
    }

    pub fn note_consumed_by_script(&mut self, game: &Explainer, event: Event, script: ComponentKey, pass: Callback) {
        let Some(key) = living(game.world, &self.entity) else { return };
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
        let Some(key) = living(game.world, &self.entity) else { return };
        if hit.receiver == Some(key) {
            self.last_hover = Some(game.clock.frame);
        } else if let Some(reason) = game.why_pointer_is_blocked(key, hit) {
            self.blocked = Some(Obstacle { reason, frame: game.clock.frame });
        }
    }
}
