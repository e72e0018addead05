//! What a joint lets move, its limits and its motor.

use super::rows::Rows;
use super::{BuiltJoint, End};
use crate::components::{Joint, JointKind, JointLimits, Motor};
use crate::systems::physics::Physics;
use crate::world::{ComponentKey, World};
use glam::Vec2;
use rapier3d::prelude::{GenericJoint, JointAxesMask, JointAxis, SpringJointBuilder};
use std::f32::consts::{PI, TAU};

/// The part of the remaining way to a target or a limit that a motor covers in one step, so that it arrives gently.
const APPROACH: f32 = 0.25;
/// The most that a motor which has been held back makes up for afterwards, in radians or metres.
const MAX_LAG: f32 = 0.25;
/// A motor that is asked for less than this, in radians or metres a second, has arrived, and lets its bodies sleep.
const ARRIVED: f32 = 1e-3;

/// The same angle, within half a turn of `center`.
fn wrapped(angle: f32, center: f32) -> f32 {
    angle - ((angle - center + PI) / TAU).floor() * TAU
}

impl Joint {
    /// The one axis that a hinge or a slider leaves free.
    fn free_axis(&self) -> Option<JointAxis> {
        match self.kind {
            JointKind::Hinge { .. } => Some(JointAxis::AngX),
            JointKind::Slider { .. } => Some(JointAxis::LinX),
            _ => None,
        }
    }

    fn is_hinge(&self) -> bool {
        matches!(self.kind, JointKind::Hinge { .. })
    }

    /// A limit, a target or a speed in radians for a hinge, and as it is for a slider.
    fn in_radians(&self, value: f64) -> f32 {
        if self.is_hinge() { value.to_radians() as f32 } else { value as f32 }
    }

    /// The limits that hold, in radians or metres, the lesser first.
    pub fn range(&self) -> Option<[f32; 2]> {
        let JointLimits::Range { min, max } = self.limits else { return None };
        let holds = self.free_axis().is_some() && (!self.is_hinge() || (max - min).abs() < 360.0);
        holds.then(|| [min.min(max), min.max(max)].map(|limit| self.in_radians(limit)))
    }

    /// The speed that the motor is to have at a coordinate, in radians or metres a second. `braking` is how quickly it
    /// can slow down.
    fn motor_speed(&self, coordinate: f32, braking: f32, dt: f32) -> f32 {
        let speed_to = |goal: f32| {
            let way = goal - coordinate;
            (way.abs() * APPROACH / dt).min((way.abs() * braking).sqrt()).copysign(way)
        };
        let speed = match self.motor {
            Motor::Off => 0.0,
            Motor::Speed { speed, .. } => self.in_radians(speed),
            Motor::Target { target, speed, .. } => {
                let target = self.in_radians(target);
                let goal = if self.is_hinge() && self.range().is_none() { wrapped(target, coordinate) } else { target };
                speed_to(goal).min(self.in_radians(speed)).max(-self.in_radians(speed))
            }
        };
        // Driving against a limit would load the joint with all of the motor's force.
        self.range().map_or(speed, |[min, max]| speed.min(speed_to(max).max(0.0)).max(speed_to(min).min(0.0)))
    }
}

impl BuiltJoint {
    /// A hinge's angle in radians or a slider's position in metres, from the rest pose.
    pub(super) fn coordinate(&self, world: &World) -> f32 {
        let [rest, own] = self.world_frames(world);
        let offset = rest.inv_mul(&own);
        if !self.fields.is_hinge() {
            return offset.translation.x;
        }
        // glam's angles are the same on every platform, and the standard library's are not.
        let angle = Vec2::new(offset.rotation.w, offset.rotation.x).to_angle() * 2.0;
        wrapped(angle, self.fields.range().map_or(0.0, |[min, max]| min.midpoint(max)))
    }

    /// The joint as rapier takes it. Its motor's speed is set before each step.
    pub(super) fn constraint(&self) -> GenericJoint {
        let fields = &self.fields;
        let mut joint = match fields.kind {
            JointKind::Fixed => GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES),
            JointKind::Hinge { .. } => GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES),
            JointKind::Slider { .. } => GenericJoint::new(JointAxesMask::LOCKED_PRISMATIC_AXES),
            JointKind::Ball => GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES),
            JointKind::Spring { rest_length, stiffness, damping } => {
                SpringJointBuilder::new(rest_length as f32, stiffness as f32, damping as f32).into()
            }
        };
        [joint.local_frame1, joint.local_frame2] = self.frames;
        joint.contacts_enabled = !fields.turns_off_contacts();
        if let Some(axis) = fields.free_axis() {
            if let Some(range) = fields.range() {
                joint.set_limits(axis, range);
            }
            if let Motor::Speed { max_force, .. } | Motor::Target { max_force, .. } = fields.motor {
                joint.set_motor_velocity(axis, 0.0, 0.0).set_motor_max_force(axis, max_force as f32);
            }
        }
        if fields.break_force > 0.0 {
            super::loads::make_measurable(&mut joint);
        }
        joint
    }
}

impl Physics {
    /// rapier's motors reckon with the bodies as if they were free, and forget their load in every step, so an arm
    /// or a lift would sink. Each is therefore steered towards the place that it should have reached.
    pub(super) fn drive_motors(&mut self, world: &World) {
        let dt = self.sim.integration_parameters.dt;
        // rapier solves a joint twice in each part of a step.
        let passes = self.sim.integration_parameters.num_solver_iterations * 2;
        for built in self.joints.all.values_mut().flatten() {
            let (Motor::Speed { max_force, .. } | Motor::Target { max_force, .. }) = built.fields.motor else {
                built.planned = None;
                continue;
            };
            let (Some(axis), Some(handle)) = (built.fields.free_axis(), built.handle) else { continue };
            let Some(joint) = self.sim.impulse_joints.get(handle) else { continue };
            let rows = Rows::of(joint, &self.sim.bodies);
            let row = rows.plain(axis as usize);
            let mobility = rows.mobility(&rows.independent(axis as usize));
            let acceleration = max_force as f32 * mobility;
            if acceleration.is_nan() || acceleration <= 0.0 {
                continue;
            }

            let coordinate = built.coordinate(world);
            let planned = built.planned.unwrap_or(coordinate);
            let lag = if built.fields.is_hinge() { wrapped(planned, coordinate) } else { planned } - coordinate;
            let max_lag = MAX_LAG.min(acceleration * dt * dt);
            let lag = lag.clamp(-max_lag, max_lag);
            let speed = built.fields.motor_speed(coordinate + lag, acceleration, dt);
            built.planned = Some(coordinate + lag + speed * dt);

            // Each pass gives only a part of the change in speed that it is asked for.
            let shortfall = 1.0 - mobility / rows.mobility(&row);
            let response = (1.0 - std::iter::repeat_n(shortfall, passes).product::<f32>()).clamp(1e-3, 1.0);
            let current = rows.speed(&row);
            let command = current + (speed + lag / dt - current) / response;
            let is_working = speed.abs() > ARRIVED;
            let is_awake =
                |end: &End| self.sim.bodies[end.body].is_dynamic() && !self.sim.bodies[end.body].is_sleeping();
            if command.is_finite()
                && (is_working || built.ends.iter().any(is_awake))
                && let Some(joint) = self.sim.impulse_joints.get_mut(handle, is_working)
            {
                joint.data.motors[axis as usize].target_vel = command;
            }
        }
    }

    /// How far a hinge has turned from its rest pose, in degrees. It is 0 for any other joint.
    pub fn joint_angle(&self, world: &World, key: ComponentKey) -> f32 {
        let hinge = self.joints.get(world, key).filter(|it| it.fields.is_hinge());
        hinge.map_or(0.0, |it| it.coordinate(world).to_degrees())
    }

    /// How far a slider has moved from its rest pose, in metres. It is 0 for any other joint.
    pub fn joint_position(&self, world: &World, key: ComponentKey) -> f32 {
        let slider = self.joints.get(world, key).filter(|it| matches!(it.fields.kind, JointKind::Slider { .. }));
        slider.map_or(0.0, |it| it.coordinate(world))
    }
}
