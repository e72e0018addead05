//! Reasons why the pointer did not reach an entity.

use super::{Reason, Watch};
use crate::base::Callback;
use crate::base::Callback::*;
use crate::engine::Engine;
use crate::engine::pointer::Hit;
use crate::systems::physics::Filter;
use crate::world::EntityKey;

impl Engine {
    pub(super) fn why_cannot_be_picked(&self, key: EntityKey) -> Vec<Reason> {
        let (path, colliders) = (self.path(key), self.colliders_under(key));
        if self
            .with_screen(|screen| screen.elements.iter().any(|it| screen.world.lineage(it.entity).any(|it| it == key)))
        {
            return Vec::new();
        }
        let own = match colliders.first() {
            None => Some(self.reason(
                key,
                format!("{path} has no collider, on it or under it."),
                "Add a Collider; the pointer does not hit meshes.",
            )),
            Some(&(on, _)) if colliders.iter().all(|(_, it)| !it.pickable) => Some(self.reason(
                on,
                format!("The collider on {} is not pickable.", self.path(on)),
                "Tick Pickable on it.",
            )),
            _ => None,
        };
        self.why_no_camera(key, BeforeCameraRender).into_iter().chain(own).collect()
    }

    /// The pointer's ray has met `hit` first.
    pub(in crate::engine) fn witness_hover(&self, hit: Option<Hit>) {
        self.watching(|watch, frame| {
            let asked =
                watch.key(0).filter(|&key| watch.question.callback.is_pointer() && !self.world().is_destroyed(key));
            let Some((key, hit)) = asked.zip(hit) else { return };
            if hit.receiver == Some(key) {
                watch.last_hover = Some(frame);
                return;
            }
            let Some((origin, direction, length)) = self.pointer_ray() else { return };
            let (world, path) = (self.world(), self.path(key));
            let filter = Filter { only_pickable: true, triggers: true, within: Some(key), ..Filter::default() };
            if self.physics.borrow_mut().raycast(&world, origin, direction, length, &filter).is_none() {
                return;
            }
            let reason = match hit.receiver.filter(|_| world.lineage(hit.target).any(|it| it == key)) {
                Some(child) => {
                    let cause = format!(
                        "In frame {frame} the pointer went to {}, which has pointer callbacks of its own.",
                        self.path(child)
                    );
                    self.reason(
                        child,
                        cause,
                        "Only the nearest entity that defines any of them hears; handle it there, or pass it on.",
                    )
                }
                None if hit.is_ui => {
                    let cause = format!(
                        "In frame {frame} the pointer was over {path}, but blocked by the UI element {}.",
                        self.path(hit.target)
                    );
                    self.reason(hit.target, cause, "Untick Pickable on it, or move it.")
                }
                None => {
                    let cause = format!(
                        "In frame {frame} the pointer was over {path}, but blocked by the collider of {}.",
                        self.path(hit.target)
                    );
                    self.reason(
                        hit.target,
                        cause,
                        format!("Untick Pickable on the collider of {}, or move it.", world[hit.target].name),
                    )
                }
            };
            watch.blocked = Some((reason, frame));
        });
    }

    pub(super) fn why_was_not_picked(&self, watch: &Watch, key: EntityKey) -> Reason {
        let path = self.path(key);
        let blocked = watch.blocked.as_ref().filter(|(_, frame)| watch.last_hover.is_none_or(|hover| hover < *frame));
        let consumed = watch.consumed.as_ref().filter(|(_, frame)| *frame >= watch.last_fired);
        if let Some((reason, _)) = blocked.or(consumed) {
            return reason.clone();
        }
        let (cause, remedy) = match watch.last_hover {
            None if self.pointer_ray().is_none() => (
                "The pointer has not been in the game's view.".to_owned(),
                "Move it there; on the command line, pass --input.",
            ),
            None => (
                format!("The pointer has never been over a collider or a pickable UI element of {path}."),
                "Check in the Scene view that the collider's outline covers the mesh.",
            ),
            Some(frame) => (
                format!("The pointer was last over {path} in frame {frame}, and did not do this then."),
                gesture(watch.question.callback),
            ),
        };
        self.reason(key, cause, remedy)
    }
}

fn gesture(callback: Callback) -> &'static str {
    match callback {
        PointerEnter | PointerExit => "It comes when the pointer crosses the collider's edge.",
        PointerClick => "Press and release a button, both over it.",
        PointerDrag | PointerEndDrag => "Press a button over it, move, and release.",
        PointerDrop => "Drag another entity that has pointer callbacks onto it.",
        _ => "Press and release a button over it.",
    }
}
