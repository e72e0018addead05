//! Bodies whose motion has overflowed.

use super::Physics;
use crate::base::Code;
use crate::world::{EntityKey, Part, World};
use slotmap::KeyData;

impl Physics {
    /// rapier stops and disables a body whose motion is no longer finite. Left so, the body would be frozen for good,
    /// and a joint that was later made on it would make rapier panic.
    pub(super) fn release_quarantined(&mut self, world: &World) {
        for handle in self.sim.quarantine().bodies().to_vec() {
            let Some(sim_body) = self.sim.bodies.get_mut(handle) else { continue };
            sim_body.set_enabled(true);
            let key: EntityKey = KeyData::from_ffi(sim_body.user_data as u64).into();
            let Some(body) = self.bodies.get(&key) else { continue };
            let message = "this body's motion grew too great to compute, so it was stopped; look for a huge force, \
                           speed or size, a tiny mass, or joints that fight each other";
            let problem = world.problem_at(body.component, Part::Whole, Code::InvalidPhysics, message);
            self.problems.push(problem.into_warning());
        }
    }
}
