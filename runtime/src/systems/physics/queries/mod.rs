//! Rays, casts, overlaps and distances. A query only reads the simulation, so asking one never changes a run.

mod rays;
mod recent;
mod sweeps;

pub(super) use recent::RecentColliders;

use super::Physics;
use super::colliders::{owners, receiver_of};
use crate::components::Component;
use crate::files::PhysicsSettings;
use crate::world::{ComponentKey, EntityKey, World};
use glam::{Quat, Vec3};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::BvhNode;
use rapier3d::parry::query;
use rapier3d::prelude::{Collider, Cuboid, Pose, Shape, SharedShape};
use std::cell::Cell;

/// Which colliders a query considers.
#[derive(Clone, Default)]
pub struct Filter {
    /// A bit for each layer to consider, or `None` for every layer.
    pub layers: Option<u32>,
    pub triggers: bool,
    pub only_pickable: bool,
    /// Entities to skip, with all that is under them.
    pub ignore: Vec<EntityKey>,
    /// Considers only this entity and what is under it.
    pub within: Option<EntityKey>,
}

impl Filter {
    fn admits(&self, world: &World, settings: &PhysicsSettings, key: ComponentKey) -> bool {
        if !world.is_in_effect(key) {
            return false;
        }
        let (layer, is_trigger, is_pickable) = match &world[key].data {
            Component::Collider(it) => (&it.layer, it.trigger, it.pickable),
            Component::CharacterController(it) => (&it.layer, false, true),
            _ => return false,
        };
        let entity = world[key].entity;
        (self.triggers || !is_trigger)
            && (is_pickable || !self.only_pickable)
            && self.layers.is_none_or(|layers| layers & settings.layer_bit(layer).unwrap_or(1) != 0)
            && self.within.is_none_or(|top| world.lineage(entity).any(|key| key == top))
            && (self.ignore.is_empty() || !world.lineage(entity).any(|key| self.ignore.contains(&key)))
    }
}

/// A solid that a query places in the world, or sweeps through it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Volume {
    Sphere {
        radius: f32,
    },
    Box {
        size: Vec3,
        rotation: Quat,
    },
    /// `to_cap` leads from the capsule's centre to the centre of one of its caps.
    Capsule {
        to_cap: Vec3,
        radius: f32,
    },
}

impl Volume {
    /// The greatest size or radius, in metres. It holds any scene.
    pub const MAX_SIZE: f32 = 1e9;

    fn placed_at(self, center: Vec3) -> (SharedShape, Pose) {
        match self {
            Self::Sphere { radius } => (SharedShape::ball(radius), Pose::from_translation(center)),
            Self::Box { size, rotation } => {
                (SharedShape::new(Cuboid::new(size / 2.0)), Pose::from_parts(center, rotation))
            }
            Self::Capsule { to_cap, radius } => {
                (SharedShape::capsule(-to_cap, to_cap, radius), Pose::from_translation(center))
            }
        }
    }
}

/// A ray, or a volume that travels along one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cast {
    pub origin: Vec3,
    /// Its length is 1, or 0 for a cast that goes nowhere.
    pub direction: Vec3,
    pub length: f32,
    pub volume: Option<Volume>,
}

impl Cast {
    fn is_empty(&self) -> bool {
        self.length <= 0.0 || self.direction == Vec3::ZERO
    }

    /// Half the size of a box around the volume.
    fn reach(&self) -> Vec3 {
        let Some((shape, pose)) = self.volume.map(|it| it.placed_at(Vec3::ZERO)) else { return Vec3::ZERO };
        shape.compute_aabb(&pose).maxs
    }

    /// Tells how far the origin travels before it comes within `reach` of a node's box, or `f32::MAX` if it never does.
    fn distance_to_nodes(&self, reach: Vec3) -> impl Fn(&BvhNode) -> f32 + use<> {
        let Self { origin, direction, length, .. } = *self;
        // It is finite, so that no product below is NaN.
        let inverse = direction.recip().clamp(Vec3::splat(-1e30), Vec3::splat(1e30));
        move |node| {
            let to_mins = (node.mins() - reach - origin) * inverse;
            let to_maxs = (node.maxs() + reach - origin) * inverse;
            let entry = to_mins.min(to_maxs).max_element().max(0.0);
            if entry <= to_mins.max(to_maxs).min_element().min(length) { entry } else { f32::MAX }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// The entity that would be told of a contact with the collider.
    pub entity: EntityKey,
    pub collider: ComponentKey,
    pub point: Vec3,
    pub normal: Vec3,
    pub distance: f32,
}

/// A query that was made, and what it found, for the editor to draw.
#[derive(Clone, Debug, PartialEq)]
pub enum QueryRecord {
    /// A cast's length is cut to where it stopped. Each hit is a point and its normal.
    Cast { cast: Cast, hits: Vec<[Vec3; 2]> },
    /// Each hit is the point of a collider that is nearest to the centre.
    Overlap { center: Vec3, volume: Volume, hits: Vec<Vec3> },
}

impl QueryRecord {
    pub fn memory_size(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Cast { hits, .. } => size_of_val(&hits[..]),
                Self::Overlap { hits, .. } => size_of_val(&hits[..]),
            }
    }
}

/// A collider, where the scene has it.
#[derive(Clone, Copy)]
struct Target<'a> {
    component: ComponentKey,
    shape: &'a dyn Shape,
    pose: Pose,
}

impl Target<'_> {
    fn is_trigger(&self, world: &World) -> bool {
        matches!(&world[self.component].data, Component::Collider(it) if it.trigger)
    }

    fn receiver(&self, world: &World) -> EntityKey {
        receiver_of(world, world[self.component].entity, self.is_trigger(world))
    }

    fn hit(&self, world: &World, impact: Impact) -> RayHit {
        let Impact { point, normal, distance, .. } = impact;
        RayHit { entity: self.receiver(world), collider: self.component, point, normal, distance }
    }
}

/// Where a cast meets a shape.
#[derive(Clone, Copy)]
struct Impact {
    distance: f32,
    point: Vec3,
    normal: Vec3,
    /// Whether a ray only just made it onto this face. At a seam, the face may be one that a neighbour hides.
    is_on_rim: bool,
}

impl Impact {
    /// The distance by which impacts are compared. One on a rim gives way to a clean one at much the same place.
    fn rank(&self) -> f32 {
        if self.is_on_rim { self.distance * 1.00001 + 1e-3 } else { self.distance }
    }
}

impl Physics {
    /// The nearest hit, skipping any collider that contains the origin. Of two as near, it is the first in the tree.
    pub fn cast(&mut self, world: &World, cast: &Cast, filter: &Filter) -> Option<RayHit> {
        if cast.is_empty() {
            return None;
        }
        self.follow_scene(world);
        let distance_to = cast.distance_to_nodes(cast.reach());
        let best: Cell<Option<(Target, Impact)>> = Cell::new(None);
        for (tree, index) in self.trees() {
            let limit = best.get().map_or(f32::MAX, |(_, impact)| impact.rank());
            let consider = |leaf, _| {
                let target = self.target(world, index, leaf, filter)?;
                let impact = sweeps::impact(cast, &target, target.is_trigger(world))?;
                let is_better = best.get().is_none_or(|(other, old)| {
                    let by_rank = impact.rank().total_cmp(&old.rank());
                    by_rank.then_with(|| world.component_order(target.component, other.component)).is_lt()
                });
                if is_better {
                    best.set(Some((target, impact)));
                }
                // The search must go on to the colliders that are exactly as near.
                Some(impact.rank().next_up())
            };
            tree.find_best(limit.next_up().min(f32::MAX), |node, _| distance_to(node), consider);
        }
        best.get().map(|(target, impact)| target.hit(world, impact))
    }

    /// The first hit on each collider, nearest first.
    pub fn cast_through(&mut self, world: &World, cast: &Cast, filter: &Filter) -> Vec<RayHit> {
        if cast.is_empty() {
            return Vec::new();
        }
        self.follow_scene(world);
        let distance_to = cast.distance_to_nodes(cast.reach());
        let near = self.targets(world, filter, |node| distance_to(node) < f32::MAX);
        let with_impact = |target| Some((target, sweeps::impact(cast, &target, target.is_trigger(world))?));
        let mut found: Vec<(Target, Impact)> = near.into_iter().filter_map(with_impact).collect();
        found.sort_by(|(a, first), (b, second)| {
            let by_distance = first.distance.total_cmp(&second.distance).then(first.is_on_rim.cmp(&second.is_on_rim));
            by_distance.then_with(|| world.component_order(a.component, b.component))
        });
        found.into_iter().map(|(target, impact)| target.hit(world, impact)).collect()
    }

    fn targets_in(&self, world: &World, center: Vec3, volume: Volume, filter: &Filter) -> Vec<Target<'_>> {
        let (shape, pose) = volume.placed_at(center);
        let bounds = shape.compute_aabb(&pose);
        let mut found = self.targets(world, filter, |node| node.aabb().intersects(&bounds));
        let dispatcher = self.sim.narrow_phase.query_dispatcher();
        found.retain(|target| {
            let within = target.pose.inv_mul(&pose);
            // The dispatcher knows the inside of a Mesh trigger only after a step.
            let is_held = |mesh| target.is_trigger(world) && super::inside::holds(mesh, &*shape, &within);
            dispatcher.intersection_test(&within, target.shape, &*shape).is_ok_and(|it| it.intersecting)
                || target.shape.as_trimesh().is_some_and(is_held)
        });
        found
    }

    /// The entities that touch a volume, once each, in tree order.
    pub fn overlap(&mut self, world: &World, center: Vec3, volume: Volume, filter: &Filter) -> Vec<EntityKey> {
        self.follow_scene(world);
        let found = self.targets_in(world, center, volume, filter);
        let mut entities: Vec<EntityKey> = found.iter().map(|target| target.receiver(world)).collect();
        entities.sort_by(|&a, &b| world.tree_order(a, b));
        entities.dedup();
        entities
    }

    /// For each collider that touches a volume, its point that is nearest to the volume's centre.
    pub fn overlap_points(&mut self, world: &World, center: Vec3, volume: Volume, filter: &Filter) -> Vec<Vec3> {
        self.follow_scene(world);
        let found = self.targets_in(world, center, volume, filter);
        found.iter().map(|target| target.shape.project_point(&target.pose, center, true).point).collect()
    }

    fn current_pose(&self, collider: &Collider) -> Pose {
        let carried = collider.parent().zip(collider.position_wrt_parent());
        carried.map_or(*collider.position(), |(body, local)| *self.sim.bodies[body].position() * *local)
    }

    /// Lets characters see what has moved since the last step.
    pub(super) fn update_query_index(&mut self) {
        for handle in std::mem::take(&mut self.unindexed) {
            let Some(pose) = self.sim.colliders.get(handle).map(|collider| self.current_pose(collider)) else {
                continue;
            };
            if pose != *self.sim.colliders[handle].position() {
                self.sim.colliders[handle].set_position(pose);
            }
            let bounds =
                self.sim.colliders[handle].compute_broad_phase_aabb(&self.sim.integration_parameters, &self.sim.bodies);
            self.sim.broad_phase.set_aabb(&self.sim.integration_parameters, handle, bounds);
        }
    }

    /// The least distance between a collider whose contacts go to `a` and one whose contacts go to `b`.
    pub fn gap(&self, world: &World, a: EntityKey, b: EntityKey) -> Option<f32> {
        let colliders = |receiver: EntityKey| {
            let built = world.subtree(receiver).filter_map(|key| self.shapes.get(&key)).flatten();
            built
                .filter_map(|it| self.sim.colliders.get(it.handle))
                .filter(move |collider| owners(collider).1 == receiver)
        };
        let between = |p: &Collider, q: &Collider| {
            query::distance(&self.current_pose(p), p.shape(), &self.current_pose(q), q.shape())
                .ok()
                .map(|it| it.distance)
        };
        colliders(a).flat_map(|p| colliders(b).filter_map(move |q| between(p, q))).min_by(f32::total_cmp)
    }
}
