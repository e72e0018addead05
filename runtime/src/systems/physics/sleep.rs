//! Keeps a body awake while it drifts.
//!
//! rapier lets a body sleep once it has stayed under 0.1 m/s for half a second. A lower speed would never let a
//! trembling pile sleep, so what counts here is how far the body has got in that time.

use super::Physics;
use super::bodies::Body;
use crate::world::EntityKey;
use rapier3d::prelude::{RigidBody, RigidBodyHandle};

/// The least speed, in metres a second, that counts as drift for a body that touches something.
const DRIFT: f32 = 0.004;
/// The same for one that touches nothing, and so cannot tremble.
const FREE_DRIFT: f32 = 1e-4;

/// The distance from a body's centre at which its turning is measured.
fn reach(body: &RigidBody) -> f32 {
    body.mass_properties().max_extent().max(0.05)
}

impl Body {
    /// Call this after each step in which the body was awake. Returns whether the next step may put it to sleep.
    pub fn is_drowsy(&mut self, simulated: &RigidBody, dt: f32) -> bool {
        let activation = simulated.activation();
        let is_drowsy = activation.time_since_can_sleep + dt * 1.01 >= activation.time_until_sleep;
        if activation.time_since_can_sleep == 0.0 && !is_drowsy {
            self.slowed_at = *simulated.position();
        }
        is_drowsy && !simulated.is_sleeping()
    }
}

impl Physics {
    fn is_drifting(&self, body: &Body) -> bool {
        let simulated = &self.sim.bodies[body.handle];
        let activation = simulated.activation();
        let pose = simulated.position();
        let turn = (pose.rotation * body.slowed_at.rotation.inverse()).xyz().length() * 2.0;
        let distance = pose.translation.distance(body.slowed_at.translation) + turn * reach(simulated);
        let speed = simulated.linvel().length() + simulated.angvel().length() * reach(simulated);
        distance > DRIFT * activation.time_since_can_sleep.max(self.sim.integration_parameters.dt)
            || speed > FREE_DRIFT && !activation.is_eligible_for_sleep() && self.is_free(body.handle)
    }

    /// Whether nothing touches a body or holds it.
    pub(super) fn is_free(&self, handle: RigidBodyHandle) -> bool {
        !self.is_jointed(handle) && self.contacts_of(handle).next().is_none()
    }

    pub(super) fn wake_if_drifting(&mut self, key: EntityKey) {
        if self.is_drifting(&self.bodies[&key]) {
            let body = &mut self.bodies[&key];
            let simulated = &mut self.sim.bodies[body.handle];
            simulated.wake_up(true);
            body.slowed_at = *simulated.position();
        }
    }
}
