//! Reasons why a contact's callback did not come, found in what the entity met instead.

use super::meetings::{Meeting, Meetings, NearMiss};
use super::notes::Evidence;
use super::{Explainer, Reason};
use crate::base::Callback;
use crate::base::Callback::*;
use crate::components::{CharacterController, Collider};
use crate::systems::physics::body_of;
use crate::world::EntityKey;

const MAX_NAMED: usize = 3;

impl Explainer<'_> {
    /// Answers a question that names no other entity. Of all that has happened to the entity, the latest counts.
    pub(super) fn why_nothing_met(&self, meetings: &Meetings, key: EntityKey, callback: Callback) -> Vec<Reason> {
        if let Some(reason) = self.why_not_simulated(meetings, key) {
            return vec![reason];
        }
        let wants_trigger = !callback.is_collision();
        let right = meetings.of_kind(wants_trigger);
        let mut wrong = meetings.of_kind(!wants_trigger);
        wrong.retain(|meeting| meetings.with(meeting.key, wants_trigger).is_none());
        let latest = |meetings: &[&Meeting]| meetings.first().map(|meeting| meeting.first_frame);
        let near_miss = meetings.near_misses.get(&callback);

        let mut reasons = match near_miss {
            Some(miss) if Some(miss.frame) > latest(&right).max(latest(&wrong)) => self.why_missed(key, miss),
            _ if latest(&wrong) > latest(&right) => vec![self.why_wrong_kind(key, &wrong, callback)],
            _ if !right.is_empty() => return vec![self.why_not_again(key, &right, callback)],
            _ => vec![self.why_untouched(key, callback)],
        };
        reasons.extend(self.why_collider_is_unheard(key, wants_trigger));
        reasons
    }

    /// Says why physics has nothing to tell of an entity that has colliders.
    pub(super) fn why_not_simulated(&self, meetings: &Meetings, key: EntityKey) -> Option<Reason> {
        let path = self.path(key);
        let (cause, remedy) = if self.clock.scale == 0.0 {
            ("Time.scale is 0, which stops physics for every entity.".to_owned(), "Set Time.scale = 1.")
        } else if !meetings.has_had_step(key) {
            (format!("No physics step has run with {path} in the world."), "Let the game run for another frame.")
        } else if meetings.is_unbuilt {
            (
                format!("The collider on {path} was not in the last physics step."),
                "If it is not new, look for an error about its shape or its layer.",
            )
        } else {
            return None;
        };
        Some(self.reason(key, cause, remedy))
    }

    /// A shot that is only a ray looks like a hit. This is left out once the callback is known to work.
    pub(super) fn why_query_is_unheard(&self, evidence: &Evidence) -> Option<Reason> {
        if !evidence.callback.is_contact() || evidence.fired.times > 0 {
            return None;
        }
        let key = evidence.own.key;
        let (name, frame) = evidence.notes.last_query.as_ref()?;
        let cause = format!("Physics.{name} found {} in frame {frame}, but a query makes no contact.", self.path(key));
        let remedy = "If that was meant to be the hit, call the entity's script from the code that made the query.";
        Some(Reason { frame: Some(*frame), ..self.reason(key, cause, remedy) })
    }

    fn why_missed(&self, key: EntityKey, miss: &NearMiss) -> Vec<Reason> {
        let overlap = format!("{} overlapped {} in frame {}.", miss.path, self.path(key), miss.frame);
        let dated = |reason: &Reason| Reason {
            cause: format!("{overlap} {}", reason.cause),
            frame: Some(miss.frame),
            ..reason.clone()
        };
        miss.reasons.iter().map(dated).collect()
    }

    /// The entity bumped where a trigger was wanted, or the reverse. `wrong` has one meeting at least.
    pub(super) fn why_wrong_kind(&self, key: EntityKey, wrong: &[&Meeting], callback: Callback) -> Reason {
        let is_character = self.world.in_effect::<CharacterController>(key).next().is_some();
        // A thing that lies on the floor waits for whatever moves, and a character for whatever it walks into.
        let mover = if is_character { None } else { wrong.iter().find(|meeting| meeting.has_body) };
        let meeting = mover.unwrap_or(&wrong[0]);
        let path = self.path(key);
        let other = &meeting.path;
        let frame = meeting.first_frame;
        let has_trigger = self.has_own_collider(key, true);
        let (mut cause, remedy) = if callback.is_collision() && has_trigger {
            (
                format!("{other} overlapped {path} in frame {frame}, but one of those two colliders is a trigger."),
                "Untick Trigger on it".to_owned(),
            )
        } else if callback.is_collision() {
            (
                format!("{path} overlapped {other} in frame {frame}, but the collider on {other} is a trigger."),
                format!("Untick Trigger on {other}"),
            )
        } else if has_trigger {
            (
                format!("{other} bumped a solid collider of {path} in frame {frame}, and did not reach its trigger."),
                "Make the trigger larger than the solid".to_owned(),
            )
        } else if mover.is_some() {
            (
                format!("The collider on {path} is no trigger, and {other} bumped it in frame {frame}."),
                format!("Tick Trigger on the collider of {path}"),
            )
        } else {
            (
                format!("{path} bumped {other} in frame {frame}, and the collider on {other} is no trigger."),
                format!("Tick Trigger on what {path} should pass through"),
            )
        };
        let others = wrong.iter().filter(|it| it.key != meeting.key).map(|it| it.path.as_str());
        let others: Vec<&str> = others.take(MAX_NAMED).collect();
        if !others.is_empty() {
            cause += &format!(" It met {} in the same way.", others.join(", "));
        }
        self.reason_about(key, meeting, cause, format!("{remedy}, or {} instead.", self.other_kind(key, callback)))
    }

    /// The entity has had such contacts, but none began, lasted or ended in this frame.
    fn why_not_again(&self, key: EntityKey, right: &[&Meeting], callback: Callback) -> Reason {
        let path = self.path(key);
        if let Some(meeting) = right.iter().find(|meeting| self.are_touching(key, meeting.key, callback)) {
            let (cause, remedy) = still_touching(&format!("{path} and {}", meeting.path), callback);
            return self.reason_about(key, meeting, cause, remedy);
        }
        let meeting = right.iter().max_by_key(|meeting| meeting.last_frame).unwrap_or(&right[0]);
        let cause = format!("{path} last met anything in that way in frame {}: {}.", meeting.last_frame, meeting.path);
        let remedy = "Name the other entity, to check the pair and see how close they came.";
        Reason { frame: Some(meeting.last_frame), ..self.reason_about(key, meeting, cause, remedy) }
    }

    fn why_untouched(&self, key: EntityKey, callback: Callback) -> Reason {
        let world = self.world;
        let path = self.path(key);
        let is_static = body_of(world, key).is_none();
        let name_other = "Name the other entity, to check the pair and see how close they came.";
        let (cause, remedy) = if is_static && !callback.is_collision() && !self.has_own_collider(key, true) {
            (
                format!("The collider on {path} is no trigger, and no other entity's trigger has reached it."),
                "Tick Trigger on it, if it should hear what comes into it.",
            )
        } else if is_static && world.all().all(|it| !world[it].is_physical() || body_of(world, it).is_none()) {
            (
                format!("Neither {path} nor anything else has a body, and two static colliders never meet."),
                "Add a RigidBody to what moves (Kinematic, if a script moves it), or a CharacterController.",
            )
        } else if !callback.is_collision() && !self.has_own_collider(key, true) {
            (format!("The collider on {path} is no trigger, and it has entered no other entity's trigger."), name_other)
        } else {
            (format!("Nothing has touched {path}."), name_other)
        };
        self.reason(key, cause, remedy)
    }

    /// Finds a collider of the wanted kind that seems to be the entity's, and of which its scripts hear nothing.
    fn why_collider_is_unheard(&self, key: EntityKey, is_trigger: bool) -> Option<Reason> {
        if self.has_own_collider(key, is_trigger) {
            return None;
        }
        let path = self.path(key);
        if self.world.components_of::<Collider>(key).any(|(_, it)| !it.enabled && it.trigger == is_trigger) {
            let kind = if is_trigger { "trigger" } else { "solid" };
            return Some(self.reason(key, format!("The {kind} Collider on {path} is disabled."), "Enable it."));
        }
        let child = self.colliders_under(key).into_iter().find(|it| it.fields.trigger == is_trigger)?.entity;
        let cause = format!("Contacts of the trigger on {} go to that entity, and not to {path}.", self.path(child));
        Some(self.reason(child, cause, "Put the script there, or the trigger here."))
    }

    fn has_own_collider(&self, key: EntityKey, is_trigger: bool) -> bool {
        self.colliders_heard_by(key).is_ok_and(|own| own.iter().any(|it| it.fields.trigger == is_trigger))
    }

    fn reason_about(&self, key: EntityKey, meeting: &Meeting, cause: String, remedy: impl Into<String>) -> Reason {
        let mut reason = self.reason(key, cause, remedy);
        reason.culprits.push(meeting.serial);
        reason.frame = Some(meeting.first_frame);
        reason
    }
}

/// The cause and the remedy, if a callback did not come although `both` entities are in contact.
pub(super) fn still_touching(both: &str, callback: Callback) -> (String, &'static str) {
    match callback {
        CollisionExit | TriggerExit => (format!("{both} are still touching."), "Exit comes when they part."),
        CollisionStay | TriggerStay => (
            format!("{both} had no further physics step in contact in this frame."),
            "Stay comes in each step after Enter.",
        ),
        _ => (
            format!("{both} were touching already."),
            "Enter comes once, to scripts that are live at that moment. Use Stay to hear of it later.",
        ),
    }
}
