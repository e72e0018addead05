//! Reasons why two entities did not meet.

use super::{Reason, Watch};
use crate::base::Callback;
use crate::base::Callback::*;
use crate::components::{CharacterController, Collider};
use crate::engine::Engine;
use crate::systems::physics::{body_of, party_of};
use crate::world::EntityKey;

/// A collider that is in the world, and the entity that it is on.
type Held = (EntityKey, Collider);

impl Engine {
    pub(super) fn colliders_under(&self, top: EntityKey) -> Vec<Held> {
        let world = self.world();
        let on = |key| {
            let capsules = world.in_effect::<CharacterController>(key).map(|(_, it)| it.collider());
            capsules
                .chain(world.in_effect::<Collider>(key).map(|(_, it)| it.clone()))
                .map(move |collider| (key, collider))
        };
        world.subtree(top).flat_map(on).collect()
    }

    /// The colliders whose contacts this entity hears of.
    fn colliders_heard_by(&self, key: EntityKey) -> Result<Vec<Held>, Reason> {
        let (world, path) = (self.world(), self.path(key));
        let (own, others): (Vec<Held>, Vec<Held>) =
            self.colliders_under(key).into_iter().partition(|(on, it)| party_of(&world, *on, it.trigger) == key);
        if !own.is_empty() {
            return Ok(own);
        }
        Err(match others.first() {
            _ if world.components_of::<Collider>(key).any(|(_, it)| !it.enabled) => {
                self.reason(key, format!("The Collider on {path} is disabled."), "Enable it.")
            }
            Some((on, collider)) => {
                let hearer = party_of(&world, *on, collider.trigger);
                let cause = format!(
                    "{path} has no collider that counts as its own: contacts of the one on {} go to {}.",
                    self.path(*on),
                    self.path(hearer)
                );
                self.reason(hearer, cause, "Put the script there. A solid belongs to its body's entity; a trigger, or a collider with no body, to its own.")
            }
            None => self.reason(
                key,
                format!("{path} has no collider."),
                "Add a Collider to it; a Mesh alone touches nothing.",
            ),
        })
    }

    pub(super) fn why_cannot_touch(&self, key: EntityKey, other: Option<EntityKey>, callback: Callback) -> Vec<Reason> {
        let (world, path) = (self.world(), self.path(key));
        let (ours, theirs) =
            match (self.colliders_heard_by(key), other.map(|other| self.colliders_heard_by(other)).transpose()) {
                (Ok(ours), Ok(theirs)) => (ours, theirs.unwrap_or_default()),
                (ours, theirs) => return ours.err().into_iter().chain(theirs.err()).collect(),
            };
        let mut reasons = Vec::new();
        let only_triggers = |colliders: &[Held]| !colliders.is_empty() && colliders.iter().all(|(_, it)| it.trigger);
        let phase =
            ["Enter", "Stay", "Exit"].into_iter().find(|phase| callback.name().ends_with(phase)).unwrap_or_default();
        for &(on, _) in [&ours, &theirs]
            .into_iter()
            .filter(|colliders| callback.is_collision() && only_triggers(colliders))
            .flat_map(|it| it.first())
        {
            let cause = format!("The collider on {} is a trigger and not a solid.", self.path(on));
            reasons.push(self.reason(on, cause, format!("Untick Trigger on it, or define onTrigger{phase} instead.")));
        }
        let Some(other) = other else { return reasons };
        let both = format!("{path} and {}", self.path(other));
        let pairs = ours.iter().flat_map(|a| theirs.iter().map(move |b| (a, b)));
        let mut fitting: Vec<_> =
            pairs.clone().filter(|(a, b)| (a.1.trigger || b.1.trigger) != callback.is_collision()).collect();
        if fitting.is_empty() && !callback.is_collision() {
            let remedy = format!("Tick Trigger on one of them, or define onCollision{phase} instead.");
            reasons.push(self.reason(
                key,
                format!("The colliders of {both} are solids; neither is a trigger."),
                remedy,
            ));
        }
        if fitting.is_empty() {
            fitting = pairs.collect();
        }
        match (body_of(&world, key), body_of(&world, other)) {
            (None, None) => {
                let remedy = "Add a RigidBody to the one that moves (Kinematic, if a script moves it), or a CharacterController.";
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
            _ => {}
        }
        let physics = &self.project.settings.physics;
        let ignores =
            |(a, b): &(&Held, &Held)| physics.layer_mask(&a.1.layer) & physics.layer_bit(&b.1.layer).unwrap_or(1) == 0;
        if let Some((a, b)) = fitting.first().filter(|_| fitting.iter().all(ignores)) {
            let cause = format!(
                "The layers {:?} of {path} and {:?} of {} ignore each other.",
                a.1.layer,
                b.1.layer,
                self.path(other)
            );
            reasons.push(self.reason(
                a.0,
                cause,
                "Change a collider's layer, or tick the pair in Settings (`physics.ignore` in project.ron).",
            ));
        }
        reasons
    }

    pub(in crate::engine) fn witness_physics_step(&self) {
        self.watching(|watch, frame| {
            watch.last_physics_step = Some(frame);
            let pair = watch
                .key(0)
                .zip(watch.key(1))
                .filter(|&(a, b)| !self.world().is_destroyed(a) && !self.world().is_destroyed(b));
            let Some((a, b)) = pair else { return };
            if self.are_touching(a, b, !watch.question.callback.is_collision()) {
                watch.last_touch = Some(frame);
            }
            let gap = self.physics.borrow().gap(&self.world(), a, b);
            if let Some(gap) = gap.filter(|&gap| watch.closest.is_none_or(|(closest, _)| gap < closest - 1e-4)) {
                watch.closest = Some((gap, frame));
            }
        });
    }

    pub(super) fn why_did_not_touch(&self, watch: &Watch, key: EntityKey, other: Option<EntityKey>) -> Reason {
        let callback = watch.question.callback;
        let Some(other) = other else {
            let cause =
                format!("{} is set up to hear it, and nothing met it in that way in this frame.", self.path(key));
            return self.reason(key, cause, "Name the other entity, to check the pair and see how close they came.");
        };
        let both = format!("{} and {}", self.path(key), self.path(other));
        let (cause, remedy) = match (watch.last_touch, watch.closest) {
            _ if self.are_touching(key, other, !callback.is_collision()) => match callback {
                CollisionExit | TriggerExit => (format!("{both} are still touching."), "Exit comes when they part."),
                CollisionStay | TriggerStay => (
                    format!("{both} had no further physics step in contact in this frame."),
                    "Stay comes in each step after Enter.",
                ),
                _ => (
                    format!("{both} were touching already."),
                    "Enter comes once, to scripts that are live at that moment. Use Stay to hear of it later.",
                ),
            },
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
        let mut reason =
            Reason { frame: watch.last_touch.or(watch.closest.map(|it| it.1)), ..self.reason(other, cause, remedy) };
        reason.culprits.insert(0, self.world()[key].serial);
        reason
    }
}
