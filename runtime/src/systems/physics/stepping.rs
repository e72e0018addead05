//! One fixed step, and what is drawn between two of them.

use super::bodies::Body;
use super::touches::News;
use super::{Physics, Touch};
use crate::world::{EntityKey, World};
use glam::{Affine3A, Quat, Vec3};
use rapier3d::prelude::RigidBodyHandle;
use rustc_hash::FxHashMap;
use slotmap::KeyData;

/// A kinematic body that goes faster than this has jumped, and does not fling what it meets.
const FASTEST_GLIDE: f32 = 50.0;

type Placement = (Vec3, Quat);

#[derive(Default)]
pub(super) struct Motion {
    pub kinematic: Vec<EntityKey>,
    pub characters: Vec<EntityKey>,
    /// Bodies with a force that lasts for one step.
    pub forced: Vec<RigidBodyHandle>,
    /// Where each kinematic body that has been moved was at the last step.
    departures: FxHashMap<EntityKey, Placement>,
    /// Where the last step took each body from, and to.
    blends: FxHashMap<EntityKey, [Placement; 2]>,
    /// Dynamic bodies that were awake in the last step.
    awake: Vec<EntityKey>,
    in_step: bool,
}

impl Motion {
    pub fn note_move(&mut self, key: EntityKey, body: &Body, position: Vec3, rotation: Quat) {
        let from = (body.position, body.rotation);
        if !body.is_dynamic() {
            self.departures.entry(key).or_insert(from);
        }
        if self.in_step && !body.is_dynamic() && from.0.distance(position) < 1.0 {
            self.blends.entry(key).or_insert([from; 2])[1] = (position, rotation);
        }
    }
}

impl Physics {
    /// What scripts move from now until [`Self::step`] is drawn smoothly too.
    pub fn begin_step(&mut self) {
        self.motion.blends.clear();
        self.motion.in_step = true;
    }

    pub fn step(&mut self, world: &mut World) -> Vec<Touch> {
        self.motion.in_step = false;
        if self.bodies.is_empty() && self.unindexed.is_empty() {
            return Vec::new();
        }
        let gliding = self.drive_kinematic_bodies();
        let news = News::default();
        self.sim.step_with_events(&(), &news);
        self.unindexed.clear();
        for handle in std::mem::take(&mut self.motion.forced) {
            if let Some(body) = self.sim.bodies.get_mut(handle) {
                body.reset_forces(false);
                body.reset_torques(false);
            }
        }
        let mut touches = self.touches(news);
        self.write_back(world, &gliding);
        self.add_character_touches(&mut touches);
        touches
    }

    /// A moved body is teleported, so that contacts see it at once, and given the speed that it had, so that it
    /// carries its riders. Returns each one that has a speed, and whether that is its own `velocity`.
    fn drive_kinematic_bodies(&mut self) -> Vec<(EntityKey, bool)> {
        let (dt, departures) = (self.sim.integration_parameters.dt, std::mem::take(&mut self.motion.departures));
        let mut gliding = Vec::new();
        for key in &self.motion.kinematic {
            let body = &self.bodies[key];
            let own = body.fields.as_ref().map(|it| (it.velocity, it.angular_velocity.map(f32::to_radians)));
            let own = own.filter(|&own| own != (Vec3::ZERO, Vec3::ZERO));
            let moved = departures.get(key).map(|&(position, rotation)| {
                let turn = body.rotation * rotation.inverse();
                ((body.position - position) / dt, (if turn.w < 0.0 { -turn } else { turn }).to_scaled_axis() / dt)
            });
            let moved = moved.filter(|(velocity, spin)| velocity.length().max(spin.length()) < FASTEST_GLIDE);
            let Some((velocity, spin)) = own.or(moved) else { continue };
            self.sim.bodies[body.handle].set_linvel(velocity, true);
            self.sim.bodies[body.handle].set_angvel(spin, true);
            gliding.push((*key, own.is_some()));
        }
        gliding
    }

    fn write_back(&mut self, world: &mut World, gliding: &[(EntityKey, bool)]) {
        let active =
            self.sim.islands.active_bodies().map(|handle| &self.sim.bodies[handle]).filter(|body| body.is_dynamic());
        let awake: Vec<EntityKey> = active.map(|body| KeyData::from_ffi(body.user_data as u64).into()).collect();
        let mut moved = std::mem::replace(&mut self.motion.awake, awake);
        if moved != self.motion.awake {
            moved.retain(|key| self.is_sleeping(*key));
            moved.extend(&self.motion.awake);
        }
        for &(key, own_speed) in gliding {
            let (body, sim_body) = (&self.bodies[&key], &mut self.sim.bodies[self.bodies[&key].handle]);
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
            body.mirror_velocity(world, sim_body);
            let (pose, noticed) = (*sim_body.position(), world.physics_changes.moved.len());
            if !pose.rotation.is_finite() || world.set_world_position(key, pose.translation).is_err() {
                continue;
            }
            if !pose.rotation.abs_diff_eq(body.rotation, 1e-7) {
                world.set_world_rotation(key, pose.rotation);
            }
            // The body needs no notice of its own move; what is under it does.
            if world.physics_changes.moved.get(noticed) == Some(&key) {
                world.physics_changes.moved.remove(noticed);
            }
            let from = (body.position, body.rotation);
            (body.position, body.rotation) = (world.world_position(key), world.world_rotation(key));
            self.motion.blends.insert(key, [from, (body.position, body.rotation)]);
        }
    }

    /// What takes an entity from where it is to where it is drawn, `alpha` of the way through the last step.
    pub fn blend(&self, world: &World, key: EntityKey, alpha: f32) -> Option<Affine3A> {
        if self.motion.blends.is_empty() {
            return None;
        }
        let (key, [from, to]) = world.lineage(key).find_map(|key| Some((key, self.motion.blends.get(&key)?)))?;
        // What a script has changed since is drawn as it is.
        let (position, rotation) = (world.world_position(key), world.world_rotation(key));
        let drawn = if position == to.0 { from.0.lerp(to.0, alpha) } else { position };
        let turn = if rotation == to.1 { from.1.lerp(to.1, alpha) * rotation.inverse() } else { Quat::IDENTITY };
        Some(Affine3A::from_rotation_translation(turn, drawn) * Affine3A::from_translation(-position))
    }
}
