//! One fixed step, and what is drawn between two of them.

use super::bodies::Body;
use super::touches::StepEvents;
use super::{Physics, Touch};
use crate::world::{EntityKey, World};
use glam::{Affine3A, Quat, Vec3};
use rapier3d::prelude::RigidBodyHandle;
use rustc_hash::FxHashMap;
use slotmap::KeyData;

/// A kinematic body that is moved faster than this counts as teleported, and does not fling what it meets.
const MAX_KINEMATIC_SPEED: f32 = 50.0;

type Placement = (Vec3, Quat);

/// What has moved, and how, around the latest step.
#[derive(Default)]
pub(super) struct Motion {
    pub kinematic: Vec<EntityKey>,
    pub characters: Vec<EntityKey>,
    /// Bodies with a force that lasts for one step.
    pub forced: Vec<RigidBodyHandle>,
    /// Where each kinematic body that has been moved was at the last step.
    previous_poses: FxHashMap<EntityKey, Placement>,
    /// Where the last step took each body from, and to.
    interpolations: FxHashMap<EntityKey, [Placement; 2]>,
    /// Dynamic bodies that were awake in the last step.
    awake: Vec<EntityKey>,
    in_step: bool,
}

impl Motion {
    pub fn note_move(&mut self, key: EntityKey, body: &Body, position: Vec3, rotation: Quat) {
        let from = (body.position, body.rotation);
        if !body.is_dynamic() {
            self.previous_poses.entry(key).or_insert(from);
        }
        if self.in_step && !body.is_dynamic() && from.0.distance(position) < 1.0 {
            self.interpolations.entry(key).or_insert([from; 2])[1] = (position, rotation);
        }
    }
}

impl Physics {
    /// Call this before `onPhysicsUpdate`, so that the bodies that scripts move there are interpolated too.
    pub fn begin_step(&mut self) {
        self.motion.interpolations.clear();
        self.motion.in_step = true;
    }

    /// Simulates one fixed step, moves the entities, and returns what touches.
    pub fn step(&mut self, world: &mut World) -> Vec<Touch> {
        self.motion.in_step = false;
        if self.bodies.is_empty() && self.unindexed.is_empty() {
            return Vec::new();
        }
        let driven = self.drive_kinematic_bodies();
        let riders = self.drive_riders();
        let events = StepEvents::default();
        self.sim.step_with_events(&(), &events);
        self.unindexed.clear();
        for handle in std::mem::take(&mut self.motion.forced) {
            if let Some(body) = self.sim.bodies.get_mut(handle) {
                body.reset_forces(false);
                body.reset_torques(false);
            }
        }
        let mut touches = self.touches(events);
        self.write_back(world, &driven);
        // Being carried is part of the step, so it is interpolated.
        self.motion.in_step = true;
        self.carry_riders(world, &riders);
        self.motion.in_step = false;
        self.add_character_touches(world, &mut touches);
        touches
    }

    /// A kinematic body that a script has moved is teleported, so that contacts see it at once. This also gives it the
    /// speed of that move, so that it carries its riders. Returns each body that has a speed, and whether the speed is
    /// from its own `velocity` field.
    fn drive_kinematic_bodies(&mut self) -> Vec<(EntityKey, bool)> {
        let dt = self.sim.integration_parameters.dt;
        let previous_poses = std::mem::take(&mut self.motion.previous_poses);
        let mut driven = Vec::new();
        for key in &self.motion.kinematic {
            let body = &self.bodies[key];
            let own = body.fields.as_ref().map(|it| (it.velocity, it.angular_velocity.map(f32::to_radians)));
            let own = own.filter(|&own| own != (Vec3::ZERO, Vec3::ZERO));
            let moved = previous_poses.get(key).map(|&(position, rotation)| {
                let turn = body.rotation * rotation.inverse();
                ((body.position - position) / dt, (if turn.w < 0.0 { -turn } else { turn }).to_scaled_axis() / dt)
            });
            let moved = moved.filter(|(velocity, spin)| velocity.length().max(spin.length()) < MAX_KINEMATIC_SPEED);
            let Some((velocity, spin)) = own.or(moved) else { continue };
            self.sim.bodies[body.handle].set_linvel(velocity, true);
            self.sim.bodies[body.handle].set_angvel(spin, true);
            driven.push((*key, own.is_some()));
        }
        driven
    }

    /// Copies the simulated poses and velocities into the world.
    fn write_back(&mut self, world: &mut World, driven: &[(EntityKey, bool)]) {
        let active =
            self.sim.islands.active_bodies().map(|handle| &self.sim.bodies[handle]).filter(|body| body.is_dynamic());
        let awake: Vec<EntityKey> = active.map(|body| KeyData::from_ffi(body.user_data as u64).into()).collect();
        let mut moved = std::mem::replace(&mut self.motion.awake, awake);
        if moved != self.motion.awake {
            moved.retain(|key| self.is_sleeping(*key));
            moved.extend(&self.motion.awake);
        }
        for &(key, own_speed) in driven {
            let body = &self.bodies[&key];
            let sim_body = &mut self.sim.bodies[body.handle];
            sim_body.set_linvel(Vec3::ZERO, false);
            sim_body.set_angvel(Vec3::ZERO, false);
            if own_speed {
                moved.push(key);
            } else {
                sim_body.set_position(body.pose(), false);
                self.unindexed.extend(sim_body.colliders());
            }
        }
        // Parents first, since a child's place is stored within its parent's.
        moved.sort_by_key(|&key| world.depth(key));
        for key in moved {
            let Some(body) = self.bodies.get_mut(&key) else { continue };
            let sim_body = &self.sim.bodies[body.handle];
            body.copy_velocity(world, sim_body);
            let pose = *sim_body.position();
            let noticed = world.physics_changes.moved.len();
            if !pose.rotation.is_finite() || world.set_world_position(key, pose.translation).is_err() {
                continue;
            }
            if !pose.rotation.abs_diff_eq(body.rotation, 1e-7) {
                world.set_world_rotation(key, pose.rotation);
            }
            // The next sync need not revisit this body, which physics itself moved, but it must revisit those under it.
            if world.physics_changes.moved.get(noticed) == Some(&key) {
                world.physics_changes.moved.remove(noticed);
            }
            let from = (body.position, body.rotation);
            body.position = world.world_position(key);
            body.rotation = world.world_rotation(key);
            self.motion.interpolations.insert(key, [from, (body.position, body.rotation)]);
        }
    }

    /// The transform from where an entity is to where it is drawn, `alpha` of the way through the last step. It is
    /// `None` if that step moved neither the entity nor an ancestor.
    pub fn interpolation(&self, world: &World, key: EntityKey, alpha: f32) -> Option<Affine3A> {
        if self.motion.interpolations.is_empty() {
            return None;
        }
        let (key, [from, to]) =
            world.lineage(key).find_map(|key| Some((key, self.motion.interpolations.get(&key)?)))?;
        // A position or a rotation that a script has set since the step is not interpolated.
        let position = world.world_position(key);
        let rotation = world.world_rotation(key);
        let drawn = if position == to.0 { from.0.lerp(to.0, alpha) } else { position };
        let turn = if rotation == to.1 { from.1.lerp(to.1, alpha) * rotation.inverse() } else { Quat::IDENTITY };
        Some(Affine3A::from_rotation_translation(turn, drawn) * Affine3A::from_translation(-position))
    }
}
