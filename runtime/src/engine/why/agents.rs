//! Why a NavAgent has not sent an event.

use super::Explainer;
use crate::components::NavAgent;
use crate::systems::navigation::{Hindrance, Status};
use crate::world::EntityKey;

fn remedy_for(hindrance: Hindrance) -> &'static str {
    match hindrance {
        Hindrance::NoController => "Add a CharacterController to it, or enable the one that it has.",
        Hindrance::NoSurface => "Add a NavMesh to the scene, or choose one in the agent's Nav mesh.",
        Hindrance::OffSurface => "Put it on the surface that the Scene view draws.",
        Hindrance::GoalOffSurface => "Put the goal on the surface that the Scene view draws.",
        Hindrance::GoalGone => "Activate the goal, or give the agent another.",
        Hindrance::NoWay => "Look for the break where its path ends in the Scene view. Widen it, or add a NavLink.",
        Hindrance::HeldUp => "Put a NavObstacle on what is in its way, or make the NavMesh's radius that of the agent.",
    }
}

impl Explainer<'_> {
    /// The cause and the remedy, if the event is one that the entity's agent sends.
    pub(super) fn why_no_news_of_agent(&self, entity: EntityKey, event: &str) -> Option<(String, &'static str)> {
        let (key, fields) = self.world.components_of::<NavAgent>(entity).next()?;
        if !matches!(event, "arrived" | "blocked") {
            return None;
        }
        let agents = self.systems.agents.borrow();
        let path = self.path(entity);
        Some(match agents.status(key) {
            _ if !fields.enabled => (format!("The NavAgent on {path} is disabled."), "Tick its box in the Inspector."),
            Status::Idle => (format!("{path} has no goal."), "Send it somewhere with Go to, or set its Target."),
            Status::Walking if fields.speed == 0.0 => (format!("The speed of {path} is 0."), "Raise it."),
            Status::Walking => {
                let metres = agents.remaining_distance(self.world, key);
                (format!("{path} is still on its way, with {metres:.1} m to go."), "Let the game run on.")
            }
            Status::Arrived => (format!("{path} has arrived already."), "Give it another goal."),
            Status::Blocked(why) => (format!("{path} is blocked, since {}.", why.in_words()), remedy_for(why)),
        })
    }
}
