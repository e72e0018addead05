//! What is noted as a run goes on, since an answer may need it later.

use super::joints::JointLoads;
use super::machines::StateNotes;
use super::meetings::Meetings;
use super::rules::RuleNotes;
use super::subject::Found;
use super::{Explainer, Question, Reason};
use crate::base::{Callback, CallbackSet, Device};
use crate::systems::input::{Event, is_pressed};
use crate::systems::pointer::Hit;
use crate::world::{ComponentKey, EntityKey};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// How often something has happened.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub times: u64,
    pub last_frame: u32,
}

impl Tally {
    pub fn count(&mut self, frame: u32) {
        self.times += 1;
        self.last_frame = frame;
    }

    pub fn includes(self, frame: u32) -> bool {
        self.times > 0 && self.last_frame == frame
    }

    /// Such as "3 times, last in frame 12".
    pub fn in_words(self) -> String {
        match self.times {
            1 => format!("once, in frame {}", self.last_frame),
            times => format!("{times} times, last in frame {}", self.last_frame),
        }
    }
}

/// The smallest gap that there has been between two entities, and its frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Closest(pub Option<(f32, u32)>);

impl Closest {
    pub fn measure(&mut self, game: &Explainer, a: EntityKey, b: EntityKey) {
        if let Some(gap) = game.systems.physics.borrow().gap(game.world, a, b)
            && self.0.is_none_or(|(closest, _)| gap < closest - 1e-4)
        {
            self.0 = Some((gap, game.clock.frame));
        }
    }
}

/// Something that stood in a callback's way, and the latest frame in which it did.
pub(super) struct Obstacle {
    pub reason: Reason,
    pub frame: u32,
}

/// What concerns every entity. The numbers are frames.
#[derive(Default)]
pub(super) struct RunNotes {
    pub last_physics_step: Option<u32>,
    pub last_input: Option<u32>,
    /// For each event, when it was last sent, and the one entity that it went to.
    pub events: BTreeMap<String, (u32, Option<Found>)>,
}

#[derive(Default)]
pub(super) struct EntityNotes {
    /// The callbacks whose near misses are looked for, which costs time in every frame.
    pub followed: CallbackSet,
    pub meetings: Meetings,
    /// What last consumed an input event that would have led to each callback.
    pub consumed: FxHashMap<Callback, Obstacle>,
    /// The latest frame in which the pointer was over the entity.
    pub last_hover: Option<u32>,
    /// What was last between the pointer and the entity.
    pub blocked: Option<Obstacle>,
    pub loads: JointLoads,
    /// The rules of its Actions components, which are numbered through them all.
    pub rules: Vec<RuleNotes>,
    pub states: BTreeMap<String, StateNotes>,
    /// The name of the latest query that found the entity, and its frame.
    pub last_query: Option<(String, u32)>,
}

/// Whether a callback can be missed in a way that only following its entity shows.
pub(super) fn has_near_misses(callback: Callback) -> bool {
    callback.is_contact()
        || callback.is_pointer()
        || matches!(callback, Callback::Input | Callback::UnhandledInput | Callback::JointBreak)
}

impl EntityNotes {
    pub fn note_consumed_by_script(
        &mut self,
        game: &Explainer,
        key: EntityKey,
        event: Event,
        script: ComponentKey,
        pass: Callback,
    ) {
        let was_in_the_way = |&callback: &Callback| match event {
            Event::Control(control, strength) if callback.is_pointer() => {
                control.device() == Device::Mouse
                    && is_pressed(strength)
                    && !matches!(callback, Callback::PointerEnter | Callback::PointerExit)
            }
            _ if callback == pass => {
                let own = game.scripts.on_entity(game.world, key);
                own.into_iter().any(|own| game.scripts.pass_order(game.world, own, script).is_lt())
            }
            _ => callback == Callback::UnhandledInput,
        };
        for callback in self.followed.iter().filter(was_in_the_way) {
            let reason = game.consumed_by_script(event, script, pass);
            self.consumed.insert(callback, Obstacle { reason, frame: game.clock.frame });
        }
    }

    pub fn note_consumed_by_ui(&mut self, game: &Explainer, event: Event, element: EntityKey) {
        if self.followed.contains(Callback::UnhandledInput) && game.world.get(element).is_some() {
            let reason = game.consumed_by_ui(event, element);
            self.consumed.insert(Callback::UnhandledInput, Obstacle { reason, frame: game.clock.frame });
        }
    }

    pub fn note_hover(&mut self, game: &Explainer, key: EntityKey, hit: Hit) {
        if !self.followed.iter().any(Callback::is_pointer) {
            return;
        }
        if hit.receiver == Some(key) {
            self.last_hover = Some(game.clock.frame);
        } else if let Some(reason) = game.why_pointer_is_blocked(key, hit) {
            self.blocked = Some(Obstacle { reason, frame: game.clock.frame });
        }
    }
}

/// A question, with all the notes that bear on it.
pub(super) struct Evidence<'a> {
    pub question: &'a Question,
    /// That of the question, or the one that its rule waits for.
    pub callback: Callback,
    pub own: &'a Found,
    /// The other entity of a contact.
    pub other: Option<&'a Found>,
    pub fired: Tally,
    /// The latest frame in which the two entities touched.
    pub last_touch: Option<u32>,
    pub closest: Closest,
    pub run: &'a RunNotes,
    pub notes: &'a EntityNotes,
}
