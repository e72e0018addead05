//! Rays, overlaps and distances.

use super::Physics;
use super::colliders::owners;
use crate::components::Component;
use crate::world::{ComponentKey, EntityKey, World};
use glam::Vec3;
use rapier3d::parry::query;
use rapier3d::prelude::{Ball, Collider, Pose, QueryFilter, Ray};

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

pub struct RayHit {
    /// The entity that would be told of a contact with the collider.
    pub entity: EntityKey,
    pub collider: ComponentKey,
    pub point: Vec3,
    pub normal: Vec3,
    pub distance: f32,
}

impl Filter {
    fn admits(&self, world: &World, collider: &Collider) -> bool {
        let Some(component) = world.component(owners(collider).0) else { return false };
        (self.triggers || !collider.is_sensor())
            && self.layers.is_none_or(|layers| layers & collider.collision_groups().memberships.bits() != 0)
            && !(self.only_pickable && matches!(&component.data, Component::Collider(it) if !it.pickable))
            && self.within.is_none_or(|top| world.lineage(component.entity).any(|key| key == top))
            && (self.ignore.is_empty() || !world.lineage(component.entity).any(|key| self.ignore.contains(&key)))
    }
}

impl Physics {
    fn current_pose(&self, collider: &Collider) -> Pose {
        let carried = collider.parent().zip(collider.position_wrt_parent());
        carried.map_or(*collider.position(), |(body, local)| *self.sim.bodies[body].position() * *local)
    }

    /// Lets queries see what has moved since the last step.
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

    /// The nearest hit, skipping any collider that contains the origin. `direction` must have length 1.
    pub fn raycast(
        &mut self,
        world: &World,
        origin: Vec3,
        direction: Vec3,
        length: f32,
        filter: &Filter,
    ) -> Option<RayHit> {
        self.update_query_index();
        let holds_origin = |collider: &Collider| collider.shape().contains_point(collider.position(), origin);
        let admits = |_, collider: &Collider| filter.admits(world, collider) && !holds_origin(collider);
        let ray = Ray::new(origin, direction);
        let (handle, hit) =
            self.sim.cast_ray_and_get_normal(&ray, length, true, QueryFilter::new().predicate(&admits))?;
        let (collider, entity) = owners(&self.sim.colliders[handle]);
        Some(RayHit {
            entity,
            collider,
            point: ray.point_at(hit.time_of_impact),
            normal: hit.normal,
            distance: hit.time_of_impact,
        })
    }

    pub fn overlap_sphere(&mut self, world: &World, centre: Vec3, radius: f32, filter: &Filter) -> Vec<EntityKey> {
        self.update_query_index();
        let ball = Ball::new(radius.min(1e9));
        let admits = |_, collider: &Collider| filter.admits(world, collider);
        let found =
            self.sim.intersect_shape(Pose::from_translation(centre), &ball, QueryFilter::new().predicate(&admits));
        let mut entities: Vec<EntityKey> = found.map(|(_, collider)| owners(collider).1).collect();
        entities.sort_by(|&a, &b| world.tree_order(a, b));
        entities.dedup();
        entities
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
