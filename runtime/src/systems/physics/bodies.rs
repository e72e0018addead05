//! Rigid bodies and characters' bodies, and the forces on them.

use super::Physics;
use super::character::CharacterState;
use crate::base::{Result, refuse};
use crate::components::{Axes, BodyKind, CharacterController, RigidBody};
use crate::world::{ComponentKey, EntityKey, World};
use glam::{Quat, Vec3};
use rapier3d::prelude::{
    ContactPair, LockedAxes, MassProperties, Pose, RigidBodyBuilder, RigidBodyHandle, RigidBodyType,
};

pub(super) struct Body {
    pub handle: RigidBodyHandle,
    pub component: ComponentKey,
    /// The RigidBody's fields, or `None` for a character.
    pub fields: Option<RigidBody>,
    /// The pose in the world as the scene last had it. rapier's own may differ by rounding.
    pub position: Vec3,
    pub rotation: Quat,
    /// Where it was when it became slow enough to sleep.
    pub slowed_at: Pose,
    /// `None` unless this is a character that has moved.
    pub character: Option<Box<CharacterState>>,
}

/// The entity of one of rapier's bodies.
pub(super) fn key_of(body: &rapier3d::prelude::RigidBody) -> EntityKey {
    slotmap::KeyData::from_ffi(body.user_data as u64).into()
}

impl Body {
    pub fn is_dynamic(&self) -> bool {
        self.fields.as_ref().is_some_and(|fields| fields.kind == BodyKind::Dynamic)
    }

    /// Whether it has a Kinematic RigidBody, which a character has not.
    pub fn is_kinematic(&self) -> bool {
        self.fields.as_ref().is_some_and(|fields| fields.kind == BodyKind::Kinematic)
    }

    pub fn pose(&self) -> Pose {
        Pose::from_parts(self.position, self.rotation)
    }

    /// Copies a dynamic body's simulated velocities into its component.
    pub fn copy_velocity(&mut self, world: &mut World, simulated: &rapier3d::prelude::RigidBody) {
        let velocity = simulated.linvel();
        let spin = simulated.angvel().map(f32::to_degrees);
        if self.is_dynamic() && (velocity + spin).is_finite() {
            for fields in [self.fields.as_mut(), world.data_mut(self.component)].into_iter().flatten() {
                fields.velocity = velocity;
                fields.angular_velocity = spin;
            }
        }
    }
}

/// A force or an impulse. The second vector is the point in the world at which it acts, if not the centre of mass.
#[derive(Clone, Copy)]
pub enum Push {
    Force(Vec3, Option<Vec3>),
    Impulse(Vec3, Option<Vec3>),
    Torque(Vec3),
    TorqueImpulse(Vec3),
}

fn locked_axes(fields: &RigidBody) -> LockedAxes {
    let bits = |axes: &Axes| u8::from(axes.x) | u8::from(axes.y) << 1 | u8::from(axes.z) << 2;
    LockedAxes::from_bits_truncate(bits(&fields.lock_position) | bits(&fields.lock_rotation) << 3)
}

impl Physics {
    /// Makes an entity's body match its components. Returns whether a body was added or removed, in which case the
    /// colliders under the entity belong to another body.
    pub(super) fn refresh_body(&mut self, world: &World, key: EntityKey) -> bool {
        let character = world.in_effect::<CharacterController>(key).next().map(|(component, _)| (component, None));
        let wanted =
            character.or_else(|| world.in_effect::<RigidBody>(key).next().map(|(component, it)| (component, Some(it))));
        let wanted = if wanted.is_some() && world.matrix(key).is_finite() { wanted } else { None };
        let replaced = self.bodies.get(&key).map(|body| body.component) != wanted.map(|(component, _)| component);
        if replaced && let Some(old) = self.bodies.swap_remove(&key) {
            self.sim.remove_body(old.handle);
            self.platforms.forget(key);
            if old.fields.is_none() {
                self.motion.characters.retain(|&other| other != key);
            }
        }
        let Some((component, fields)) = wanted else { return replaced };
        if replaced && fields.is_none() {
            self.motion.characters.push(key);
        }
        let position = world.world_position(key);
        let rotation = world.world_rotation(key);
        let body = self.bodies.entry(key).or_insert_with(|| {
            let pose = Pose::from_parts(position, rotation);
            let builder = RigidBodyBuilder::kinematic_velocity_based().pose(pose).allow_fast_rotation(true);
            let handle = self.sim.insert_body(builder.user_data(slotmap::Key::data(&key).as_ffi().into()));
            Body { handle, component, fields: None, position, rotation, slowed_at: pose, character: None }
        });
        let sim_body = &mut self.sim.bodies[body.handle];
        if (position, rotation) != (body.position, body.rotation) {
            self.motion.note_move(key, body, position, rotation);
            if body.is_kinematic() {
                let to = Pose::from_parts(position, rotation);
                self.platforms.note_move(key, body, to, sim_body.local_center_of_mass(), self.motion.is_stepped(key));
                self.shape_index.note(sim_body.colliders());
            }
            body.position = position;
            body.rotation = rotation;
            sim_body.set_position(body.pose(), true);
            self.unindexed.extend(sim_body.colliders());
        }
        let Some(fields) = fields.filter(|&fields| Some(fields) != body.fields.as_ref()) else { return replaced };
        let old = body.fields.replace(fields.clone());
        if old.as_ref().is_none_or(|old| (old.kind, old.mass) != (fields.kind, fields.mass)) {
            sim_body.set_body_type(
                if body.is_dynamic() { RigidBodyType::Dynamic } else { RigidBodyType::KinematicVelocityBased },
                true,
            );
            self.stale_masses.push(key);
            self.shape_index.note(sim_body.colliders());
        }
        if body.is_dynamic() {
            self.platforms.forget(key);
            self.motion.disturbed.insert(body.handle);
        } else {
            self.platforms.watch(key, body);
        }
        sim_body.wake_up(true);
        if old.is_none_or(|old| old.can_sleep != fields.can_sleep) {
            *sim_body.activation_mut() = super::tuning::activation(fields.can_sleep);
        }
        sim_body.set_gravity_scale(fields.gravity_scale as f32, true);
        sim_body.set_linear_damping(fields.linear_damping as f32);
        sim_body.set_angular_damping(fields.angular_damping as f32);
        sim_body.set_locked_axes(locked_axes(fields), true);
        sim_body.enable_ccd(fields.continuous);
        let free =
            |axes: &Axes| Vec3::from([axes.x, axes.y, axes.z].map(|locked| f32::from(body.is_dynamic() && !locked)));
        sim_body.set_linvel(fields.velocity * free(&fields.lock_position), true);
        sim_body.set_angvel(fields.angular_velocity.map(f32::to_radians) * free(&fields.lock_rotation), true);
        replaced
    }

    /// Gives each solid collider of a body the same density, so that together they have its mass.
    pub(super) fn distribute_masses(&mut self) {
        self.stale_masses.dedup();
        for key in std::mem::take(&mut self.stale_masses) {
            let Some(Body { handle, fields: Some(fields), .. }) = self.bodies.get(&key) else { continue };
            let body = &mut self.sim.bodies[*handle];
            let colliders = &mut self.sim.colliders;
            let mass = fields.mass as f32;
            let solids: Vec<_> = body.colliders().iter().copied().filter(|&it| !colliders[it].is_sensor()).collect();
            let volume: f32 = solids.iter().map(|&it| colliders[it].shape().mass_properties(1.0).mass()).sum();
            let has_volume = volume > 1e-12;
            for &solid in &solids {
                colliders[solid].set_density(if has_volume { mass / volume } else { 0.0 });
            }
            // A body with nothing solid turns like a ball a metre across.
            let rest = if has_volume { 0.0 } else { mass };
            body.set_additional_mass_properties(MassProperties::new(Vec3::ZERO, rest, Vec3::splat(rest * 0.1)), true);
            body.recompute_mass_properties_from_colliders(colliders);
            body.wake_up(true);
        }
    }

    pub(super) fn is_jointed(&self, handle: RigidBodyHandle) -> bool {
        self.sim.impulse_joints.attached_joints(handle).next().is_some()
    }

    /// The pairs in which a body touched another solid, or nearly did, in the last step.
    pub(super) fn contacts_of(&self, handle: RigidBodyHandle) -> impl Iterator<Item = &ContactPair> {
        let colliders = self.sim.bodies[handle].colliders().iter();
        colliders.flat_map(|&it| self.sim.narrow_phase.contact_pairs_with(it)).filter(|it| it.has_any_active_contact())
    }

    pub fn is_sleeping(&self, entity: EntityKey) -> bool {
        self.bodies.get(&entity).is_some_and(|body| self.sim.bodies[body.handle].is_sleeping())
    }

    pub fn push(&mut self, world: &mut World, component: ComponentKey, push: Push) -> Result {
        let key = world[component].entity;
        let Some(body) = self.bodies.get_mut(&key).filter(|body| body.component == component && body.is_dynamic())
        else {
            refuse!(
                "the body of `{}` cannot be pushed, since it is kinematic, disabled or inactive; \
                 make it a live Dynamic one",
                world[key].name
            );
        };
        let sim_body = &mut self.sim.bodies[body.handle];
        match push {
            Push::Force(force, None) => sim_body.add_force(force, true),
            Push::Force(force, Some(point)) => sim_body.add_force_at_point(force, point, true),
            Push::Torque(torque) => sim_body.add_torque(torque, true),
            Push::Impulse(impulse, None) => sim_body.apply_impulse(impulse, true),
            Push::Impulse(impulse, Some(point)) => sim_body.apply_impulse_at_point(impulse, point, true),
            Push::TorqueImpulse(impulse) => sim_body.apply_torque_impulse(impulse, true),
        }
        if matches!(push, Push::Force(..) | Push::Torque(_)) {
            self.motion.forced.push(body.handle);
        }
        self.motion.disturbed.insert(body.handle);
        body.copy_velocity(world, sim_body);
        Ok(())
    }
}
