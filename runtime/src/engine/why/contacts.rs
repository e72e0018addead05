//! Reasons why two entities did not meet.

use super::meetings::Meetings;
use super::notes::Evidence;
use super::unmet::still_touching;
use super::{Explainer, Reason};
use crate::base::Callback;
use crate::base::Callback::*;
use crate::components::{Actions, CharacterController, Collider};
use crate::systems::physics::{body_of, receiver_of};
use crate::world::EntityKey;

/// A collider that is in effect, and the entity that it is on.
pub(super) struct PlacedCollider {
    pub entity: EntityKey,
    pub fields: Collider,
}

/// The word that ends the name of a contact's callback.
fn phase_of(callback: Callback) -> &'static str {
    match callback {
        CollisionEnter | TriggerEnter => "Enter",
        CollisionStay | TriggerStay => "Stay",
        _ => "Exit",
    }
}

impl Explainer<'_> {
    /// How an entity would hear of a trigger in place of a collision, or the reverse.
    pub(super) fn other_kind(&self, key: EntityKey, callback: Callback) -> String {
        let has_rule = self.world.components_of::<Actions>(key).any(|(_, it)| it.callbacks().contains(callback));
        match (has_rule, callback.is_collision()) {
            (true, true) => "have the rule wait for Trigger entered".to_owned(),
            (true, false) => "have the rule wait for Collision".to_owned(),
            (false, true) => format!("define onTrigger{}", phase_of(callback)),
            (false, false) => format!("define onCollision{}", phase_of(callback)),
        }
    }

    pub(super) fn colliders_under(&self, top: EntityKey) -> Vec<PlacedCollider> {
        let world = self.world;
        let on = |key| {
            let capsules = world.in_effect::<CharacterController>(key).map(|(_, it)| it.collider());
            capsules
                .chain(world.in_effect::<Collider>(key).map(|(_, it)| it.clone()))
                .map(move |fields| PlacedCollider { entity: key, fields })
        };
        world.subtree(top).flat_map(on).collect()
    }

    /// The colliders whose contacts this entity is told of, or the reason why there are none.
    pub(super) fn colliders_heard_by(&self, key: EntityKey) -> Result<Vec<PlacedCollider>, Reason> {
        let world = self.world;
        let path = self.path(key);
        let (own, others): (Vec<PlacedCollider>, Vec<PlacedCollider>) = self
            .colliders_under(key)
            .into_iter()
            .partition(|it| receiver_of(world, it.entity, it.fields.trigger) == key);
        if !own.is_empty() {
            return Ok(own);
        }
        Err(match others.first() {
            _ if world.components_of::<Collider>(key).any(|(_, it)| !it.enabled) => {
                self.reason(key, format!("The Collider on {path} is disabled."), "Enable it.")
            }
            Some(PlacedCollider { entity: on, fields: collider }) => {
                let receiver = receiver_of(world, *on, collider.trigger);
                let cause = format!(
                    "{path} has no collider that counts as its own: contacts of the one on {} go to {}.",
                    self.path(*on),
                    self.path(receiver)
                );
                let remedy = "Put the script there. A solid belongs to its body's entity; a \
                              trigger, or a collider with no body, to its own.";
                self.reason(receiver, cause, remedy)
            }
            None => self.reason(
                key,
                format!("{path} has no collider."),
                "Add a Collider to it; a Mesh alone touches nothing.",
            ),
        })
    }

    pub(super) fn why_cannot_touch(
        &self,
        meetings: &Meetings,
        key: EntityKey,
        other: Option<EntityKey>,
        callback: Callback,
    ) -> Vec<Reason> {
        let world = self.world;
        let path = self.path(key);
        let ours = self.colliders_heard_by(key);
        let theirs = other.map_or(Ok(Vec::new()), |other| self.colliders_heard_by(other));
        let (Ok(ours), Ok(theirs)) = (&ours, &theirs) else {
            return ours.err().into_iter().chain(theirs.err()).collect();
        };
        let mut reasons = Vec::new();
        let only_triggers =
            |colliders: &[PlacedCollider]| !colliders.is_empty() && colliders.iter().all(|it| it.fields.trigger);
        for colliders in [ours, theirs] {
            if callback.is_collision() && only_triggers(colliders) {
                let on = colliders[0].entity;
                let cause = format!("The collider on {} is a trigger and not a solid.", self.path(on));
                reasons.push(self.reason(
                    on,
                    cause,
                    format!("Untick Trigger on it, or {} instead.", self.other_kind(key, callback)),
                ));
            }
        }
        let Some(other) = other else {
            if let Some(reason) = reasons.first_mut()
                && let Some(meeting) = meetings.of_kind(true).first()
            {
                reason.cause += &format!(" {} passed into it in frame {}.", meeting.path, meeting.first_frame);
                reason.culprits.push(meeting.serial);
                reason.frame = Some(meeting.first_frame);
            }
            return reasons;
        };
        let both = format!("{path} and {}", self.path(other));
        let pairs = ours.iter().flat_map(|a| theirs.iter().map(move |b| (a, b)));
        let mut candidates: Vec<_> =
            pairs.clone().filter(|(a, b)| (a.fields.trigger || b.fields.trigger) != callback.is_collision()).collect();
        if candidates.is_empty() && !callback.is_collision() {
            let remedy = format!("Tick Trigger on one of them, or {} instead.", self.other_kind(key, callback));
            reasons.push(self.reason(
                key,
                format!("The colliders of {both} are solids; neither is a trigger."),
                remedy,
            ));
        }
        if candidates.is_empty() {
            candidates = pairs.collect();
        }
        match (body_of(world, key), body_of(world, other)) {
            (None, None) => {
                let remedy = "Add a RigidBody to the one that moves (Kinematic, if a script moves \
                              it), or a CharacterController.";
                reasons.push(self.reason(
                    other,
                    format!("Neither {path} nor {} has a body, and two static colliders never meet.", self.path(other)),
                    remedy,
                ));
            }
            (Some(a), Some(b)) if a == b => {
                let cause = format!("{both} are parts of the same body, {}.", self.path(a));
                reasons.push(self.reason(
                    a,
                    cause,
                    "Move one of them out from under it, or give it a body of its own.",
                ));
            }
            (Some(a), Some(b)) if callback.is_collision() => reasons.extend(self.why_joint_parts(a, b)),
            _ => {}
        }
        let physics = &self.settings.physics;
        let ignores = |(a, b): &(&PlacedCollider, &PlacedCollider)| {
            physics.layer_mask(&a.fields.layer) & physics.layer_bit(&b.fields.layer).unwrap_or(1) == 0
        };
        if let Some((a, b)) = candidates.first()
            && candidates.iter().all(ignores)
        {
            let cause = format!(
                "The layers {:?} of {path} and {:?} of {} ignore each other.",
                a.fields.layer,
                b.fields.layer,
                self.path(other)
            );
            reasons.push(self.reason(
                a.entity,
                cause,
                "Change a collider's layer, or tick the pair in Settings (`physics.ignore` in project.ron).",
            ));
        }
        reasons
    }

    /// Whether two entities touch in the way that a contact's callback is about.
    pub(super) fn are_touching(&self, a: EntityKey, b: EntityKey, callback: Callback) -> bool {
        self.systems.contacts.borrow().are_touching(a, b, !callback.is_collision())
    }

    pub(super) fn why_did_not_touch(&self, evidence: &Evidence, other: EntityKey) -> Reason {
        let Evidence { callback, last_touch, notes, .. } = *evidence;
        let key = evidence.own.key;
        let closest = evidence.closest.0;
        if let Some(reason) = self.why_not_simulated(&notes.meetings, key) {
            return reason;
        }
        if last_touch.is_none()
            && let Some(meeting) = notes.meetings.with(other, callback.is_collision())
        {
            return self.why_wrong_kind(key, &[meeting], callback);
        }
        let both = format!("{} and {}", self.path(key), self.path(other));
        let (cause, remedy) = match (last_touch, closest) {
            _ if self.are_touching(key, other, callback) => still_touching(&both, callback),
            (Some(frame), _) => (
                format!("{both} are apart; they last touched in frame {frame}."),
                "A script hears of a contact only if it is live at the time.",
            ),
            (None, Some((gap, frame))) => (
                format!("{both} never touched. They came closest in frame {frame}, {gap:.2} m apart."),
                "Move one of them, or correct a collider's size or offset.",
            ),
            (None, None) => {
                (format!("No physics step has run with {both} in the world."), "Let the game run for another frame.")
            }
        };
        let mut reason = Reason { frame: last_touch.or(closest.map(|it| it.1)), ..self.reason(other, cause, remedy) };
        reason.culprits.insert(0, self.world[key].serial);
        reason
    }
}
