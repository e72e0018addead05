//! Finds what a draw list has along a ray, or in a region.

use super::DrawList;
use super::draw_list::{Batch, MeshItem};
use crate::assets::box_tree::padded_box;
use crate::world::EntityKey;
use glam::{Affine3A, Vec3};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::{Ray, RayCast};

/// Where a ray meets a mesh.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub entity: EntityKey,
    pub distance: f32,
    pub point: Vec3,
    /// The triangle's normal, on the side that the ray came from.
    pub normal: Vec3,
    /// The triangle's corners, in the world.
    pub corners: [Vec3; 3],
}

impl MeshItem {
    pub(crate) fn bounds(&self) -> [Vec3; 2] {
        [self.centre - self.half_extents, self.centre + self.half_extents]
    }
}

impl Batch {
    fn cast_item(&self, item: &MeshItem, ray: &Ray) -> Option<Hit> {
        let matrix = Affine3A::from_cols_array(&item.instance.matrix);
        let inverse = matrix.inverse();
        if !inverse.is_finite() {
            return None;
        }
        let bent = item.detail.as_ref().zip(self.deformable.as_ref()).and_then(|(detail, it)| detail.bent(it.piece()));
        let shape = bent.unwrap_or(&self.shape);
        let (triangle, distance) =
            shape.cast(inverse.transform_point3(ray.origin), inverse.transform_vector3(ray.dir))?;
        let corners = shape.corners_of(triangle).map(|corner| matrix.transform_point3(corner));
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or(-ray.dir);
        let normal = if normal.dot(ray.dir) > 0.0 { -normal } else { normal };
        // From far away, the distance is too coarse to put the point on the triangle.
        let point = ray.point_at(distance);
        let point = point - normal * (point - corners[0]).dot(normal);
        Some(Hit { entity: item.entity, distance, point, normal, corners })
    }

    fn cast(&self, ray: &Ray, may_hit: impl Fn(EntityKey) -> bool) -> Option<Hit> {
        let distance_to = |index: usize| {
            let item = &self.items[index];
            if may_hit(item.entity) { Some(self.cast_item(item, ray)?.distance) } else { None }
        };
        let (index, _) = self.tree.cast(self.items.len(), |index| self.items[index].bounds(), ray, distance_to)?;
        self.cast_item(&self.items[index], ray)
    }
}

impl DrawList {
    /// The nearest mesh along a ray. Still scenery shares its batches between lists, and so their trees too.
    pub fn cast(&self, origin: Vec3, direction: Vec3, may_hit: impl Fn(EntityKey) -> bool) -> Option<Hit> {
        let ray = &Ray::new(origin, direction);
        let mut nearest: Option<Hit> = None;
        for batch in &self.batches {
            let limit = nearest.map_or(f32::MAX, |hit| hit.distance);
            if padded_box(batch.bounds).cast_local_ray(ray, limit, true).is_some()
                && let Some(hit) = batch.cast(ray, &may_hit)
                && hit.distance < limit
            {
                nearest = Some(hit);
            }
        }
        nearest
    }

    /// The entity of the nearest mesh along a ray, and how far away it is.
    pub fn pick(&self, origin: Vec3, direction: Vec3, may_hit: impl Fn(EntityKey) -> bool) -> Option<(EntityKey, f32)> {
        self.cast(origin, direction, may_hit).map(|hit| (hit.entity, hit.distance))
    }

    /// The entity of each mesh whose bounding box meets a region, which is given by two corners.
    pub fn entities_within(&self, region: [Vec3; 2]) -> Vec<EntityKey> {
        let region = &padded_box(region);
        let mut entities = Vec::new();
        for batch in self.batches.iter().filter(|batch| padded_box(batch.bounds).intersects(region)) {
            let found = batch.tree.within(batch.items.len(), |index| batch.items[index].bounds(), region);
            entities.extend(found.into_iter().map(|index| batch.items[index].entity));
        }
        entities
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::Assets;
    use crate::components::{Component, EntityProps, Mesh, Primitive};
    use crate::world::World;
    use rapier3d::parry::shape::Triangle;
    use std::cell::Cell;

    fn by_every_triangle(list: &DrawList, ray: &Ray) -> Option<f32> {
        let mut distances = Vec::new();
        for (batch, item) in list.batches.iter().flat_map(|batch| batch.items.iter().map(move |item| (batch, item))) {
            if padded_box(item.bounds()).intersects_local_ray(ray, f32::MAX) {
                let matrix = Affine3A::from_cols_array(&item.instance.matrix);
                for triangle in 0..batch.shape.triangles.len() {
                    let [a, b, c] = batch.shape.corners_of(triangle).map(|corner| matrix.transform_point3(corner));
                    distances.extend(Triangle::new(a, b, c).cast_local_ray(ray, f32::MAX, false));
                }
            }
        }
        distances.into_iter().min_by(f32::total_cmp)
    }

    #[test]
    fn a_ray_finds_what_testing_every_triangle_does_and_tests_few_entities() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut vector = |reach: f32| Vec3::from([(); 3].map(|()| (random.f32() * 2.0 - 1.0) * reach));
        let mut world = World::default();
        for &shape in Primitive::ALL.iter().cycle().take(2000) {
            let props = EntityProps {
                position: vector(20.0),
                rotation: vector(180.0),
                scale: vector(2.0),
                ..EntityProps::default()
            };
            let key = world.create(world.scene, None, &props);
            world.attach(key, None, Component::Mesh(Mesh { shape, ..Mesh::default() }), None);
        }
        let list = DrawList::collect(&world, &Assets::new(crate::files::Files::Packed(Default::default())), &world);
        let tested = Cell::new(0);
        let count_and_allow = |_| {
            tested.set(tested.get() + 1);
            true
        };
        let mut hits = 0;
        for round in 0..100 {
            let direction = if round % 4 == 0 { Vec3::NEG_Y } else { vector(1.0).normalize() };
            let ray = Ray::new(vector(15.0), direction);
            match (list.cast(ray.origin, ray.dir, count_and_allow), by_every_triangle(&list, &ray)) {
                (Some(hit), Some(distance)) => {
                    assert!((hit.distance - distance).abs() < 1e-2 && hit.normal.dot(ray.dir) <= 0.0, "{hit:?}");
                    hits += 1;
                }
                (found, expected) => assert_eq!(found.map(|hit| hit.distance), expected),
            }
        }
        assert!(hits > 20 && tested.get() < 100 * 20, "{hits} hits from {} tests", tested.get());
    }
}
