//! Builds rapier's colliders from components, and keeps them in place.

use super::Physics;
use crate::assets::{Assets, MeshSource};
use crate::base::{Code, Error, Result, refuse};
use crate::components::{CharacterController, Collider, Component, FrictionCombine, Primitive, RigidBody, Shape};
use crate::world::{ComponentKey, EntityKey, Part, World};
use glam::{Quat, Vec3};
use rapier3d::prelude::{
    ActiveCollisionTypes, ActiveEvents, CoefficientCombineRule, ColliderBuilder, ColliderHandle, Group,
    InteractionGroups, InteractionTestMode, Pose, RigidBodyHandle, SharedShape, TriMeshFlags,
};
use slotmap::{Key, KeyData};

const MIN_SIZE: f32 = 1e-4;
const MAX_SIZE: f32 = 1e6;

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
    scale: Vec3,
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

fn unusable() -> Error {
    let message = "this collider is too thin or too large to have a shape; change its size or its entity's scale";
    Error::coded(Code::InvalidPhysics, message)
}

/// An entity's scale in the world, within the range that shapes can be built at.
pub(super) fn shape_scale(world: &World, entity: EntityKey) -> Vec3 {
    world.world_scale(entity).clamp(Vec3::splat(MIN_SIZE), Vec3::splat(MAX_SIZE))
}

/// The scaled points and the triangles of a Convex or Mesh collider.
pub(super) fn scaled_mesh(assets: &Assets, source: &MeshSource, scale: Vec3) -> Result<(Vec<Vec3>, Vec<[u32; 3]>)> {
    let (mut points, triangles) = assets.collision_mesh(source);
    for point in &mut points {
        *point *= scale;
    }
    let [least, greatest] = crate::assets::shape::bounds_of(points.iter().copied()).ok_or_else(unusable)?;
    let is_usable = least.distance(greatest) > MIN_SIZE && least.abs().max(greatest.abs()).max_element() < MAX_SIZE;
    if is_usable { Ok((points, triangles)) } else { Err(unusable()) }
}

pub(super) fn build_shape(
    assets: &Assets,
    shape: Shape,
    mesh: Option<&MeshSource>,
    scale: Vec3,
) -> Result<SharedShape> {
    let size = |length: f64| (length as f32).clamp(MIN_SIZE, MAX_SIZE);
    let cuboid = |size: Vec3| {
        let half = (size.abs() * scale / 2.0).clamp(Vec3::splat(MIN_SIZE), Vec3::splat(MAX_SIZE));
        Ok(SharedShape::cuboid(half.x, half.y, half.z))
    };
    let round = match (shape, mesh) {
        (Shape::Box { size }, _) => return cuboid(size),
        (Shape::Sphere { radius }, _) => SharedShape::ball(size(radius)),
        (Shape::Capsule { radius, height }, _) => SharedShape::capsule_y(size(height / 2.0 - radius), size(radius)),
        (Shape::Cylinder { radius, height }, _) => SharedShape::cylinder(size(height / 2.0), size(radius)),
        (_, None) => {
            refuse!(MissingComponent:
            "a Convex or Mesh collider takes its form from the entity's Mesh or Model, and there is none; add one"
            );
        }
        (Shape::Convex, Some(MeshSource::Primitive(flat @ (Primitive::Plane | Primitive::Cube)))) => {
            return cuboid(flat.half_extents() * 2.0);
        }
        (shape, Some(mesh)) => {
            let (points, triangles) = scaled_mesh(assets, mesh, scale)?;
            return match shape {
                Shape::Convex => SharedShape::convex_hull(&points).ok_or_else(unusable),
                _ => SharedShape::trimesh_with_flags(points, triangles, TriMeshFlags::MERGE_DUPLICATE_VERTICES)
                    .map_err(|_| unusable()),
            };
        }
    };
    // Rounding must not turn a ball into a polyhedron.
    let snap = |length: f32| if (length / scale.x - 1.0).abs() < 1e-4 { scale.x } else { length };
    round.scale_dyn(scale.map(snap), 20).map(|shape| SharedShape(shape.into())).ok_or_else(unusable)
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
            let scale = shape_scale(world, key);
            let fits = |it: &BuiltCollider| it.spec == spec && (it.scale / scale).abs_diff_eq(Vec3::ONE, 1e-4);
            match old.iter().position(|it| fits(it) && self.sim.colliders.contains(it.handle)) {
                Some(index) => now.push(self.reposition(old.swap_remove(index), pose)),
                None => now.extend(self.insert(world, spec, scale, pose)),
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

    fn reposition(&mut self, built: BuiltCollider, pose: Pose) -> BuiltCollider {
        if built.pose.translation.abs_diff_eq(pose.translation, 1e-5)
            && built.pose.rotation.abs_diff_eq(pose.rotation, 1e-6)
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

    fn insert(&mut self, world: &World, spec: ColliderSpec, scale: Vec3, pose: Pose) -> Option<BuiltCollider> {
        let mut report =
            |error: &Error| self.problems.push(world.problem_at(spec.component, Part::Whole, error.code(), error));
        let fields = &spec.fields;
        let shape = match build_shape(&self.assets, fields.shape, spec.mesh.as_ref(), scale) {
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
        Some(BuiltCollider { spec, scale, pose, handle })
    }
}
