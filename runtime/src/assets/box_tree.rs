//! Finds which of many numbered things a ray or a box meets, without testing each.

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::Ray;
use std::sync::OnceLock;

/// So few things are tested one by one sooner than their tree is built.
const FEW: usize = 32;

/// A box with a margin, so that rounding never makes a ray miss the box of something flat that it hits.
pub fn padded_box([least, greatest]: [Vec3; 2]) -> Aabb {
    let margin = 1e-4 + least.abs().max(greatest.abs()).max_element() * 1e-6;
    Aabb::new(least - margin, greatest + margin)
}

/// The tree is built for the first question, so every question must be about the same things.
#[derive(Clone, Debug, Default)]
pub struct BoxTree(OnceLock<Box<Bvh>>);

impl BoxTree {
    fn tree(&self, count: usize, box_of: impl Fn(usize) -> [Vec3; 2]) -> &Bvh {
        let leaves = (0..count).map(|index| (index, padded_box(box_of(index))));
        self.0.get_or_init(|| Box::new(Bvh::from_iter(BvhBuildStrategy::Binned, leaves)))
    }

    /// The thing to which `distance_to` gives the least distance, and that distance.
    pub fn cast(
        &self,
        count: usize,
        box_of: impl Fn(usize) -> [Vec3; 2],
        ray: &Ray,
        distance_to: impl Fn(usize) -> Option<f32>,
    ) -> Option<(usize, f32)> {
        if count <= FEW {
            let hits = (0..count).filter_map(|index| Some((index, distance_to(index)?)));
            return hits.min_by(|a, b| a.1.total_cmp(&b.1));
        }
        let nearest = self.tree(count, box_of).cast_ray(ray, f32::MAX, |index, _| distance_to(index as usize));
        nearest.map(|(index, distance)| (index as usize, distance))
    }

    /// The things whose boxes meet a region.
    pub fn within(&self, count: usize, box_of: impl Fn(usize) -> [Vec3; 2], region: &Aabb) -> Vec<usize> {
        if count <= FEW {
            return (0..count).filter(|&index| padded_box(box_of(index)).intersects(region)).collect();
        }
        self.tree(count, box_of).intersect_aabb(region).map(|index| index as usize).collect()
    }
}
