//! Builds rapier's colliders from components, and keeps them in place.

use super::Physics;
use super::bodies::key_of;
use super::shapes::{ROUNDING, build_shape, is_near_stretch, shape_stretch};
use crate::assets::MeshSource;
use crate::base::Error;
use crate::components::{CharacterController, Collider, Component, FrictionCombine, RigidBody, Shape};
use crate::world::{ComponentKey, EntityKey, Part, World};
use glam::{Mat3, Quat, Vec3};
use rapier3d::prelude::{
    ActiveCollisionTypes, ActiveEvents, CoefficientCombineRule, ColliderBuilder, ColliderHandle, Group,
    InteractionGroups, InteractionTestMode, Pose, RigidBodyHandle, SharedShape,
};
use slotmap::{Key, KeyData};

/// A dynamic body under an uneven scale changes shape as it turns. Following each tremor would shake it for ever, so
/// its colliders may be out by this fraction.
const WARP_TOLERANCE: f32 = 0.003;

/// All that a rapier collider is made from. If any of it changes, the collider is made again.
#[derive(PartialEq)]
struct ColliderSpec {
    component: ComponentKey,
    fields: Collider,
    mesh: Option<MeshSource>,
    body: Option<RigidBodyHandle>,
    receiver: EntityKey,
}

pub(super) struct BuiltCollider {
    spec: ColliderSpec,
    stretch: Mat3,
    pose: Pose,
    pub handle: ColliderHandle,
}

/// The entity whose body or character controller carries an entity's colliders.
pub fn body_of(world: &World, entity: EntityKey) -> Option<EntityKey> {
    let has_body = |key| {
        world.in_effect::<RigidBody>(key).next().is_some()
            || world.in_effect::<CharacterController>(key).next().is_some()
    };
    world.lineage(entity).find(|&key| world[key].is_physical() && has_body(key))
}

/// The entity that is told of a collider's contacts.
pub fn receiver_of(world: &World, entity: EntityKey, trigger: bool) -> EntityKey {
    if trigger { entity } else { body_of(world, entity).unwrap_or(entity) }
}

/// The component that a rapier collider stands for, and the entity that is told of its contacts.
pub(super) fn owners(collider: &rapier3d::prelude::Collider) -> (ComponentKey, EntityKey) {
    (KeyData::from_ffi(collider.user_data as u64).into(), KeyData::from_ffi((collider.user_data >> 64) as u64).into())
}

impl CharacterController {
    /// The offset in the world from the character's entity to the centre of its capsule.
    pub fn center_offset(&self, world: &World, entity: EntityKey) -> Vec3 {
        Vec3::Y * self.center_height as f32 * world.world_scale(entity).y
    }

    /// The collider that other bodies meet in place of the character.
    pub fn collider(&self) -> Collider {
        let shape = Shape::Capsule { radius: self.radius, height: self.height };
        Collider { shape, layer: self.layer.clone(), ..Collider::default() }
    }
}

/// rapier follows a pair if either collider asks for it. Characters find their own contacts, so neither they nor static
/// solids ask for more than dynamic bodies, and walking on scenery costs the step nothing.
fn collision_types(world: &World, spec: &ColliderSpec) -> ActiveCollisionTypes {
    let is_character = matches!(world[spec.component].data, Component::CharacterController(_));
    if is_character || spec.body.is_none() && !spec.fields.trigger {
        ActiveCollisionTypes::default()
    } else {
        ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED
    }
}

/// Of two colliders' rules, rapier uses the one that comes later here.
fn friction_rule(fields: &Collider) -> CoefficientCombineRule {
    match fields.friction_combine {
        FrictionCombine::Average if fields.friction > 0.0 => CoefficientCombineRule::Average,
        FrictionCombine::Minimum if fields.friction > 0.0 => CoefficientCombineRule::Min,
        FrictionCombine::Multiply if fields.friction > 0.0 => CoefficientCombineRule::Multiply,
        FrictionCombine::Maximum if fields.friction > 0.0 => CoefficientCombineRule::Max,
        // Ice makes this zero, whatever the other friction is.
        _ => CoefficientCombineRule::GeometricMean,
    }
}

impl Physics {
    fn collider_specs(&self, world: &World, key: EntityKey) -> Vec<(ColliderSpec, Pose)> {
        if !world.get(key).is_some_and(|entity| entity.in_play() && world.matrix(key).is_finite()) {
            return Vec::new();
        }
        let body_owner = world.lineage(key).find_map(|key| Some((key, self.bodies.get(&key)?)));
        let spec = |component, fields: Collider| {
            let mesh = if matches!(fields.shape, Shape::Convex | Shape::Mesh) { world.mesh_source(key) } else { None };
            let receiver = match body_owner {
                Some((owner, _)) if !fields.trigger => owner,
                _ => key,
            };
            ColliderSpec { component, mesh, body: body_owner.map(|(_, body)| body.handle), receiver, fields }
        };
        let capsule = world.in_effect::<CharacterController>(key).take(1).map(|(component, it)| {
            // A character stays upright however its entity tilts.
            let upright = world.world_rotation(key).inverse();
            let is_tilted = (upright * Vec3::Y).y < 1.0 - 1e-6;
            let offset = it.center_offset(world, key);
            let pose = if is_tilted {
                Pose::from_parts(upright * offset, upright)
            } else {
                Pose::from_parts(offset, Quat::IDENTITY)
            };
            (spec(component, it.collider()), pose)
        });
        let colliders = world.in_effect::<Collider>(key).map(|(component, fields)| {
            let (position, rotation) = world.pose_within(key, body_owner.map(|(key, _)| key), fields.offset);
            (spec(component, fields.clone()), Pose::from_parts(position, rotation))
        });
        capsule.chain(colliders).collect()
    }

    pub(super) fn refresh_colliders(&mut self, world: &World, key: EntityKey) {
        let mut old = self.shapes.remove(&key).unwrap_or_default();
        let mut now = Vec::new();
        for (spec, pose) in self.collider_specs(world, key) {
            let stretch = shape_stretch(world, spec.component);
            let body = spec.body.map(|handle| &self.sim.bodies[handle]);
            let warps = body.is_some_and(|body| body.is_dynamic() && world.is_under_uneven_scale(key_of(body)));
            let tolerance = if warps { WARP_TOLERANCE } else { ROUNDING };
            let fits = |it: &BuiltCollider| it.spec == spec && is_near_stretch(it.stretch, stretch, tolerance);
            match old.iter().position(|it| fits(it) && self.sim.colliders.contains(it.handle)) {
                Some(index) => now.push(self.reposition(old.swap_remove(index), pose, warps)),
                None => now.extend(self.insert(world, spec, stretch, pose)),
            }
        }
        for gone in old {
            self.sim.remove_collider(gone.handle);
            self.shape_index.note(&[gone.handle]);
            self.stale_masses.push(gone.spec.receiver);
        }
        if !now.is_empty() {
            self.shapes.insert(key, now);
        }
    }

    /// The shape that rapier has for a collider, and the stretch that it was built at, if it has this form.
    pub(super) fn simulated_shape(
        &self,
        world: &World,
        key: ComponentKey,
        form: Shape,
        mesh: Option<&MeshSource>,
    ) -> Option<(SharedShape, Mat3)> {
        let fits = |spec: &ColliderSpec| (spec.component, spec.fields.shape, spec.mesh.as_ref()) == (key, form, mesh);
        let built = self.shapes.get(&world[key].entity)?.iter().find(|it| fits(&it.spec))?;
        Some((self.sim.colliders.get(built.handle)?.shared_shape().clone(), built.stretch))
    }

    fn reposition(&mut self, built: BuiltCollider, pose: Pose, warps: bool) -> BuiltCollider {
        let slack = if warps { WARP_TOLERANCE } else { 0.0 };
        if built.pose.translation.abs_diff_eq(pose.translation, 1e-5 + slack * pose.translation.length())
            && built.pose.rotation.abs_diff_eq(pose.rotation, 1e-6 + slack / 2.0)
        {
            return built;
        }
        let collider = &mut self.sim.colliders[built.handle];
        match built.spec.body {
            Some(body) => {
                collider.set_position_wrt_parent(pose);
                self.sim.wake_up(body, true);
                self.stale_masses.push(built.spec.receiver);
            }
            None => collider.set_position(pose),
        }
        self.unindexed.push(built.handle);
        self.shape_index.note(&[built.handle]);
        BuiltCollider { pose, ..built }
    }

    fn insert(&mut self, world: &World, spec: ColliderSpec, stretch: Mat3, pose: Pose) -> Option<BuiltCollider> {
        let mut report =
            |error: &Error| self.problems.push(world.problem_at(spec.component, Part::Whole, error.code(), error));
        let fields = &spec.fields;
        let mesh = spec.mesh.as_ref();
        let built = self.recent.take_shape(spec.component, fields.shape, mesh, stretch);
        let shape = match built.map_or_else(|| build_shape(&self.assets, fields.shape, mesh, stretch), Ok) {
            Ok(shape) => shape,
            Err(error) => {
                report(&error);
                return None;
            }
        };
        let layer = match self.settings.layer_bit(&fields.layer) {
            Ok(bit) => bit,
            Err(error) => {
                report(&error);
                1
            }
        };
        let member = Group::from_bits_retain(layer);
        let touches = Group::from_bits_retain(self.settings.layer_mask(&fields.layer));
        let builder = ColliderBuilder::new(shape)
            .position(pose)
            .density(0.0)
            .sensor(fields.trigger)
            .friction(fields.friction as f32)
            .friction_combine_rule(friction_rule(fields))
            .restitution(fields.bounce as f32)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .collision_groups(InteractionGroups::new(member, touches, InteractionTestMode::And))
            .active_collision_types(collision_types(world, &spec))
            .active_events(ActiveEvents::COLLISION_EVENTS)
            .user_data(u128::from(spec.receiver.data().as_ffi()) << 64 | u128::from(spec.component.data().as_ffi()));
        let handle = self.sim.insert_collider(builder, spec.body);
        self.unindexed.push(handle);
        self.shape_index.note(&[handle]);
        self.stale_masses.push(spec.receiver);
        Some(BuiltCollider { spec, stretch, pose, handle })
    }
}
