//! Where our settings differ from rapier's defaults.

use rapier3d::prelude::{IntegrationParameters, RigidBodyActivation};

/// rapier pads every collider by 0.04 of this many metres, and in each step visits all pairs whose padding overlaps.
/// Half the default spares crowded scenes many pairs. The padding has no setting of its own, so every other length
/// that rapier measures in this unit is scaled back here. A power of two keeps those exact.
const LENGTH_UNIT: f32 = 0.5;

/// In metres a second. It is far above any game's speeds, and keeps a runaway body's position finite.
const MAX_SPEED: f32 = 1e6;

pub(super) fn parameters(dt: f32) -> IntegrationParameters {
    let usual = IntegrationParameters::default();
    IntegrationParameters {
        dt,
        length_unit: LENGTH_UNIT,
        normalized_allowed_linear_error: usual.allowed_linear_error() / LENGTH_UNIT,
        normalized_max_corrective_velocity: usual.max_corrective_velocity() / LENGTH_UNIT,
        normalized_prediction_distance: usual.prediction_distance() / LENGTH_UNIT,
        normalized_max_linear_velocity: MAX_SPEED / LENGTH_UNIT,
        normalized_contact_recycle_distance: usual.contact_recycle_distance() / LENGTH_UNIT,
        ..usual
    }
}

pub(super) fn activation(can_sleep: bool) -> RigidBodyActivation {
    let mut activation = if can_sleep { RigidBodyActivation::active() } else { RigidBodyActivation::cannot_sleep() };
    activation.normalized_linear_threshold /= LENGTH_UNIT;
    activation
}

#[cfg(test)]
mod tests {
    use super::*;
    use rapier3d::pipeline::PhysicsWorld;
    use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, Vector};

    /// The place of a box that is thrown at the floor, and whether it sleeps, after each step.
    fn throw(speed: f32, parameters: IntegrationParameters, activation: RigidBodyActivation) -> Vec<(Vector, bool)> {
        let mut sim = PhysicsWorld::new();
        sim.integration_parameters = parameters;
        sim.insert_collider(ColliderBuilder::cuboid(900.0, 0.5, 900.0), None);
        let thrown = RigidBodyBuilder::dynamic().translation(Vector::Y * 2.0).linvel(Vector::new(speed, -speed, 0.0));
        let body = sim.insert_body(thrown.linear_damping(1.0).rotation(Vector::Z * 0.3));
        *sim.bodies[body].activation_mut() = activation;
        sim.insert_collider(ColliderBuilder::cuboid(0.5, 0.5, 0.5), Some(body));
        let step = |_| {
            sim.step();
            (sim.bodies[body].translation(), sim.bodies[body].is_sleeping())
        };
        (0..900).map(step).collect()
    }

    #[test]
    fn a_body_lands_slides_and_sleeps_as_it_does_with_the_defaults() {
        for speed in [0.0, 3.0, 20.0, 250.0] {
            let usual = throw(speed, IntegrationParameters::default(), RigidBodyActivation::active());
            assert!(usual[899].1, "at {speed} m/s, it never came to rest");
            assert!(usual == throw(speed, parameters(1.0 / 60.0), activation(true)), "at {speed} m/s");
        }
    }
}
