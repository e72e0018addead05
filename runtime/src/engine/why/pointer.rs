//! Reasons why the pointer did not reach an entity.

use super::notes::Evidence;
use super::{Explainer, Reason};
use crate::base::Callback;
use crate::base::Callback::*;
use crate::systems::physics::Filter;
use crate::systems::pointer::Hit;
use crate::world::EntityKey;

impl Explainer<'_> {
    pub(super) fn why_cannot_be_picked(&self, key: EntityKey) -> Vec<Reason> {
        let ui = self.systems.ui.borrow();
        let screen = ui.lay_out(self.world, &self.tick);
        if screen.elements.iter().any(|element| self.world.lineage(element.entity).any(|it| it == key)) {
            return Vec::new();
        }
        let mut reasons = Vec::from_iter(self.why_no_camera(key, BeforeCameraRender));
        let colliders = self.colliders_under(key);
        if colliders.is_empty() {
            let cause = format!("{} has no collider, on it or under it.", self.path(key));
            reasons.push(self.reason(key, cause, "Add a Collider; the pointer does not hit meshes."));
        } else if colliders.iter().all(|collider| !collider.fields.pickable) {
            let on = colliders[0].entity;
            let cause = format!("The collider on {} is not pickable.", self.path(on));
            reasons.push(self.reason(on, cause, "Tick Pickable on it."));
        }
        reasons
    }

    /// Explains how `hit` took the pointer from an entity, if the pointer's ray goes through that entity's colliders.
    pub(super) fn why_pointer_is_blocked(&self, key: EntityKey, hit: Hit) -> Option<Reason> {
        let world = self.world;
        let frame = self.clock.frame;
        let ray = self.systems.pointer_ray(world, self.clock.view_size)?;
        ray.cast(world, &mut self.systems.physics.borrow_mut(), Filter { within: Some(key), ..Filter::default() })?;

        if let Some(child) = hit.receiver
            && world.lineage(hit.target).any(|it| it == key)
        {
            let path = self.path(child);
            let cause = format!("In frame {frame} the pointer went to {path}, which has pointer callbacks of its own.");
            let remedy = "Only the nearest entity that defines any of them hears; handle it there, or pass it on.";
            return Some(self.reason(child, cause, remedy));
        }
        let blocked = format!("In frame {frame} the pointer was over {}, but blocked by", self.path(key));
        let blocker = self.path(hit.target);
        Some(if hit.is_ui {
            self.reason(
                hit.target,
                format!("{blocked} the UI element {blocker}."),
                "Untick Pickable on it, or move it.",
            )
        } else {
            let remedy = format!("Untick Pickable on the collider of {}, or move it.", world[hit.target].name);
            self.reason(hit.target, format!("{blocked} the collider of {blocker}."), remedy)
        })
    }

    pub(super) fn why_was_not_picked(&self, evidence: &Evidence) -> Reason {
        let Evidence { callback, fired, notes, .. } = *evidence;
        let key = evidence.own.key;
        let path = self.path(key);
        let blocked = notes.blocked.as_ref().filter(|it| notes.last_hover.is_none_or(|hover| hover < it.frame));
        let consumed = notes.consumed.get(&callback).filter(|it| it.frame >= fired.last_frame);
        if let Some(obstacle) = blocked.or(consumed) {
            return obstacle.reason.clone();
        }
        let (cause, remedy) = match notes.last_hover {
            None if self.systems.pointer_ray(self.world, self.clock.view_size).is_none() => (
                "The pointer has not been in the game's view.".to_owned(),
                "Move it there; on the command line, pass --input.",
            ),
            None => (
                format!("The pointer has never been over a collider or a pickable UI element of {path}."),
                "Check in the Scene view that the collider's outline covers the mesh.",
            ),
            Some(frame) => (
                format!("The pointer was last over {path} in frame {frame}, and did not do this then."),
                gesture(callback),
            ),
        };
        self.reason(key, cause, remedy)
    }
}

/// What the player must do to cause a pointer callback.
fn gesture(callback: Callback) -> &'static str {
    match callback {
        PointerEnter | PointerExit => "It comes when the pointer crosses the collider's edge.",
        PointerClick => "Press and release a button, both over it.",
        PointerDrag | PointerEndDrag => "Press a button over it, move, and release.",
        PointerDrop => "Drag another entity that has pointer callbacks onto it.",
        _ => "Press and release a button over it.",
    }
}
