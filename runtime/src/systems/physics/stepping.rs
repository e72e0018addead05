//! One fixed step, and what is drawn between two of them.

use super::bodies::{Body, key_of};
use super::hooks::FAST_TURN;
use super::platforms::{Drive, Driven};
use super::queries::RecentColliders;
use super::touches::StepEvents;
use super::{Physics, Touch};
use crate::world::{EntityKey, World};
use glam::{Affine3A, Quat, Vec3};
use indexmap::IndexSet;
use rapier3d::prelude::{ColliderHandle, Pose, RigidBodyHandle};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A dynamic body under this speed, in metres or radians a second, needs none of the care that moving ones get.
const AT_REST: f32 = 0.05;
/// A platform that is this many metres ahead of physics is drawn where it is, since it may have been teleported.
const MAX_TRAIL: f32 = 2.0;

type Placement = (Vec3, Quat);

/// What has moved, and how, around the latest step.
#[derive(Default)]
pub(super) struct Motion {
    pub characters: Vec<EntityKey>,
    /// Bodies with a force that lasts for one step.
    pub forced: Vec<RigidBodyHandle>,
    /// Dynamic bodies that have been changed or pushed since the last step, and that rapier may not yet list as awake.
    pub disturbed: IndexSet<RigidBodyHandle, FxBuildHasher>,
    /// Colliders that had a hook in the last step.
    pub hooked: Vec<ColliderHandle>,
    /// Where the last step took each body from, and to.
    interpolations: FxHashMap<EntityKey, [Placement; 2]>,
    /// The platforms among those that are drawn where physics has them, and not where the scene has.
    trailing: FxHashSet<EntityKey>,
    /// Entities that the last step moved by moving an ancestor.
    taken_along: FxHashSet<EntityKey>,
    /// Dynamic bodies that were awake in the last step.
    awake: Vec<EntityKey>,
    in_step: bool,
}

impl Motion {
    pub fn note_move(&mut self, key: EntityKey, body: &Body, position: Vec3, rotation: Quat) {
        let from = (body.position, body.rotation);
        if self.in_step && !body.is_dynamic() && from.0.distance(position) < 1.0 {
            self.interpolations.entry(key).or_insert([from; 2])[1] = (position, rotation);
        }
    }

    pub fn note_trail(&mut self, key: EntityKey, from: Pose, to: Pose) {
        self.interpolations.insert(key, [from, to].map(|pose| (pose.translation, pose.rotation)));
        self.trailing.insert(key);
    }

    /// Whether an entity's latest move is one of those made once a step, rather than once a frame.
    pub fn is_stepped(&self, key: EntityKey) -> bool {
        self.in_step || self.taken_along.contains(&key)
    }
}

impl Physics {
    /// Call this in each frame that is not paused, before its steps. `backlog` is the time that earlier frames have
    /// left to be simulated.
    pub fn begin_frame(&mut self, delta: f64, backlog: f64) {
        self.platforms.begin_frame(delta as f32, backlog as f32);
    }

    /// Call this before `onPhysicsUpdate`, so that the bodies that scripts move there are interpolated too.
    pub fn begin_step(&mut self) {
        self.platforms.begin_step(self.sim.integration_parameters.dt);
        self.motion.interpolations.clear();
        self.motion.trailing.clear();
        self.motion.taken_along.clear();
        self.motion.in_step = true;
    }

    /// Simulates one fixed step, moves the entities, and returns what touches.
    pub fn step(&mut self, world: &mut World) -> Vec<Touch> {
        self.motion.in_step = false;
        self.recent = RecentColliders::default();
        if self.bodies.is_empty() && self.unindexed.is_empty() {
            return Vec::new();
        }
        let driven = self.drive_platforms();
        let riders = self.drive_riders();
        self.begin_joint_step(world);
        let moving = self.moving_bodies(&driven);
        let hooks = self.choose_hooks(&moving);
        self.update_shape_index();
        let mut events = StepEvents::default();
        self.sim.step_with_events(&hooks, &events);
        self.end_joint_step(world);
        self.release_quarantined(world);
        self.unindexed.clear();
        for handle in std::mem::take(&mut self.motion.forced) {
            if let Some(body) = self.sim.bodies.get_mut(handle) {
                body.reset_forces(false);
                body.reset_torques(false);
            }
        }
        self.complete_fast_turns(&moving);
        self.sweep_continuous(&moving, events.entered());
        let mut touches = self.touches(events);
        self.write_back(world, &driven);
        // Being carried is part of the step, so it is interpolated.
        self.motion.in_step = true;
        self.carry_riders(world, &riders);
        self.motion.in_step = false;
        self.add_character_touches(world, &mut touches);
        touches
    }

    /// The bodies that start this step with some speed, once each.
    fn moving_bodies(&mut self, driven: &[Driven]) -> Vec<RigidBodyHandle> {
        let disturbed = std::mem::take(&mut self.motion.disturbed);
        let others = self.sim.islands.active_bodies().filter(|handle| !disturbed.contains(handle));
        let is_moving = |&handle: &RigidBodyHandle| {
            self.sim.bodies.get(handle).is_some_and(|body| {
                body.is_dynamic()
                    && body.linvel().length_squared().max(body.angvel().length_squared()) > AT_REST * AT_REST
            })
        };
        let dynamic = others.chain(disturbed.iter().copied()).filter(is_moving);
        dynamic.chain(driven.iter().map(|it| it.handle)).collect()
    }

    /// rapier turns a body by an approximation that falls short at high speeds. This adds the rest, where no contact
    /// or joint depends on the result.
    fn complete_fast_turns(&mut self, moving: &[RigidBodyHandle]) {
        let substep = self.substep();
        for &handle in moving {
            let body = &self.sim.bodies[handle];
            let turn = body.angvel() * substep;
            if turn.length() > FAST_TURN && turn.length().is_finite() && (body.is_kinematic() || self.is_free(handle)) {
                let made = Quat::from_vec4((turn / 2.0).extend(1.0)).normalize();
                let missing = Quat::from_scaled_axis(turn) * made.inverse();
                let substeps = 0..self.sim.integration_parameters.num_solver_iterations;
                let rotation = substeps.fold(*body.rotation(), |rotation, _| missing * rotation).normalize();
                let position = body.center_of_mass() - rotation * body.local_center_of_mass();
                self.unindexed.extend(body.colliders());
                self.sim.bodies[handle].set_position(Pose::from_parts(position, rotation), false);
            }
        }
    }

    /// Copies the simulated poses and velocities into the world.
    fn write_back(&mut self, world: &mut World, driven: &[Driven]) {
        let active =
            self.sim.islands.active_bodies().map(|handle| &self.sim.bodies[handle]).filter(|body| body.is_dynamic());
        let awake: Vec<EntityKey> = active.map(key_of).collect();
        let mut moved = std::mem::replace(&mut self.motion.awake, awake);
        if moved != self.motion.awake {
            moved.retain(|key| self.is_sleeping(*key));
            moved.extend(&self.motion.awake);
        }
        self.park_platforms(driven);
        moved.extend(driven.iter().filter(|it| matches!(it.drive, Drive::Fields)).map(|it| it.key));
        let mut drowsy = Vec::new();
        // Parents first, since a child's place is stored within its parent's.
        moved.sort_by_key(|&key| world.depth(key));
        for key in moved {
            let Some(body) = self.bodies.get_mut(&key) else { continue };
            let sim_body = &self.sim.bodies[body.handle];
            body.copy_velocity(world, sim_body);
            if body.is_dynamic() && body.is_drowsy(sim_body, self.sim.integration_parameters.dt) {
                drowsy.push(key);
            }
            let pose = *sim_body.position();
            let noticed = world.physics_changes.moved.len();
            if !pose.rotation.is_finite() || world.set_world_position(key, pose.translation).is_err() {
                continue;
            }
            if !pose.rotation.abs_diff_eq(body.rotation, 1e-7) {
                world.set_world_rotation(key, pose.rotation);
            }
            // The next sync need not revisit this body, which physics itself moved, but it must revisit those under it.
            // Under an uneven scale it must revisit the body too, whose shape changes as it turns.
            if world.physics_changes.moved.get(noticed) == Some(&key) && !world.is_under_uneven_scale(key) {
                world.physics_changes.moved.remove(noticed);
            }
            self.motion.taken_along.extend(&world.physics_changes.moved[noticed..]);
            let from = (body.position, body.rotation);
            body.position = world.world_position(key);
            body.rotation = world.world_rotation(key);
            self.motion.interpolations.insert(key, [from, (body.position, body.rotation)]);
        }
        for key in drowsy {
            self.wake_if_drifting(key);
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
        let trails = self.motion.trailing.contains(&key) && position.distance(to.0) < MAX_TRAIL;
        let drawn = if trails || position == to.0 { from.0.lerp(to.0, alpha) } else { position };
        let turn =
            if trails || rotation == to.1 { from.1.lerp(to.1, alpha) * rotation.inverse() } else { Quat::IDENTITY };
        Some(Affine3A::from_rotation_translation(turn, drawn) * Affine3A::from_translation(-position))
    }
}
