use super::Physics;
use super::colliders::owners;
use crate::components::Component;
use crate::world::{ComponentKey, EntityKey, World};
use glam::Vec3;
use rapier3d::parry::query;
use rapier3d::prelude::{Ball, Collider, Pose, QueryFilter, Ray};

#[derive(Clone, Default)]
pub struct Filter {
    /// A bit for each layer to look at. With none, all are.
    pub layers: Option<u32>,
    pub triggers: bool,
    pub only_pickable: bool,
    /// These are passed over, with all that is under them.
    pub ignore: Vec<EntityKey>,
    /// Only this entity and what is under it are looked at.
    pub within: Option<EntityKey>,
}

pub struct RayHit {
    /// The entity that would hear of a contact.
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
    fn pose_now(&self, collider: &Collider) -> Pose {
        let carried = collider.parent().zip(collider.position_wrt_parent());
        carried.map_or(*collider.position(), |(body, local)| *self.sim.bodies[body].position() * *local)
    }

    /// Lets queries see what has moved since the last step.
    pub(super) fn index(&mut self) {
        for handle in std::mem::take(&mut self.unindexed) {
            let Some(pose) = self.sim.colliders.get(handle).map(|collider| self.pose_now(collider)) else { continue };
            if pose != *self.sim.colliders[handle].position() {
                self.sim.colliders[handle].set_position(pose);
            }
            let bounds =
                self.sim.colliders[handle].compute_broad_phase_aabb(&self.sim.integration_parameters, &self.sim.bodies);
            self.sim.broad_phase.set_aabb(&self.sim.integration_parameters, handle, bounds);
        }
    }

    /// `direction` has length 1.
    pub fn raycast(
        &mut self,
        world: &World,
        origin: Vec3,
        direction: Vec3,
        length: f32,
        filter: &Filter,
    ) -> Option<RayHit> {
        self.index();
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
        self.index();
        let (ball, admits) = (Ball::new(radius.min(1e9)), |_, collider: &Collider| filter.admits(world, collider));
        let found =
            self.sim.intersect_shape(Pose::from_translation(centre), &ball, QueryFilter::new().predicate(&admits));
        let mut entities: Vec<EntityKey> = found.map(|(_, collider)| owners(collider).1).collect();
        entities.sort_by(|&a, &b| world.tree_order(a, b));
        entities.dedup();
        entities
    }

    /// The gap between the nearest colliders of two entities, as contacts count them. It changes nothing.
    pub fn gap(&self, world: &World, a: EntityKey, b: EntityKey) -> Option<f32> {
        let colliders = |party: EntityKey| {
            let placed = world.subtree(party).filter_map(|key| self.shapes.get(&key)).flatten();
            placed
                .filter_map(|it| self.sim.colliders.get(it.handle))
                .filter(move |collider| owners(collider).1 == party)
        };
        let between = |p: &Collider, q: &Collider| {
            query::distance(&self.pose_now(p), p.shape(), &self.pose_now(q), q.shape()).ok().map(|it| it.distance)
        };
        colliders(a).flat_map(|p| colliders(b).filter_map(move |q| between(p, q))).min_by(f32::total_cmp)
    }
}
