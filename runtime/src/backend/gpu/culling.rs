//! Which instances each pass of one camera draws, and in what order.

use crate::assets::material::Alpha;
use crate::draw::DrawList;
use crate::draw::draw_list::{Batch, Instance, MeshItem};
use glam::{Mat4, Vec3, Vec4};
use std::ops::Range;

/// A batch, and the range of [`VisibleSet::instances`] to draw it with.
pub(super) type Draw<'a> = (&'a Batch, Range<u32>);

#[derive(Default)]
pub(super) struct VisibleSet<'a> {
    pub instances: Vec<Instance>,
    pub opaque: Vec<Draw<'a>>,
    /// Sorted with the farthest first.
    pub transparent: Vec<Draw<'a>>,
    /// What casts a shadow into each cascade.
    pub casters: Vec<Vec<Draw<'a>>>,
}

struct Frustum([Vec4; 6]);

impl Frustum {
    fn of(clip: &Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip.row(row));
        Self([w + x, w - x, w + y, w - y, z, w - z])
    }

    fn intersects(&self, item: &MeshItem) -> bool {
        self.0
            .iter()
            .all(|plane| plane.dot(item.centre.extend(1.0)) + plane.truncate().abs().dot(item.half_extents) >= 0.0)
    }
}

impl<'a> VisibleSet<'a> {
    pub fn new(list: &'a DrawList, layers: &[String], eye: Vec3, clip: &Mat4, cascades: &[Mat4]) -> Self {
        let seen = list
            .batches
            .iter()
            .map(|batch| &**batch)
            .filter(|batch| layers.is_empty() || layers.contains(&batch.layer));
        let (transparent, opaque): (Vec<&Batch>, Vec<&Batch>) =
            seen.partition(|batch| batch.surface.alpha == Alpha::Blend);
        let mut visible = Self::default();
        let frustum = Frustum::of(clip);
        visible.opaque = visible.cull(&opaque, &frustum);
        visible.casters = cascades.iter().map(|matrix| visible.cull(&opaque, &Frustum::of(matrix))).collect();
        let transparent = transparent.into_iter().flat_map(|batch| batch.items.iter().map(move |item| (batch, item)));
        let mut transparent: Vec<_> = transparent.filter(|(_, item)| frustum.intersects(item)).collect();
        transparent.sort_by(|a, b| b.1.centre.distance_squared(eye).total_cmp(&a.1.centre.distance_squared(eye)));
        for run in transparent.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
            let range = visible.add(run.iter().map(|it| it.1));
            visible.transparent.push((run[0].0, range));
        }
        visible
    }

    fn add<'b>(&mut self, items: impl Iterator<Item = &'b MeshItem>) -> Range<u32> {
        let first = self.instances.len() as u32;
        self.instances.extend(items.map(|it| it.instance));
        first..self.instances.len() as u32
    }

    fn cull(&mut self, batches: &[&'a Batch], frustum: &Frustum) -> Vec<Draw<'a>> {
        let mut draws = Vec::new();
        for &batch in batches {
            let range = self.add(batch.items.iter().filter(|item| frustum.intersects(item)));
            if !range.is_empty() {
                draws.push((batch, range));
            }
        }
        draws
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::components::{Camera, Component, EntityProps, Mesh};

    #[test]
    fn what_is_out_of_view_is_culled_and_the_rest_is_one_call() {
        let mut world = crate::world::World::default();
        for position in [[0.0, 0.0, -5.0], [3.2, 0.0, -5.0], [0.0, 0.0, 5.0], [9.0, 0.0, -5.0], [0.0, 0.0, -2000.0]] {
            let key =
                world.create(world.scene, None, &EntityProps { position: position.into(), ..EntityProps::default() });
            world.attach(key, None, Component::Mesh(Mesh::default()), None);
        }
        let list = DrawList::collect(
            &world,
            &crate::assets::Assets::new(crate::files::Files::Packed(Default::default())),
            &world,
        );
        let clip = crate::draw::View::new(&Camera::default(), Default::default()).clip_matrix(glam::Vec2::ONE);
        let visible = VisibleSet::new(&list, &[], Vec3::ZERO, &clip, &[]);
        assert_eq!(
            (visible.opaque.len(), visible.instances.iter().map(|it| it.matrix[9]).collect()),
            (1, vec![0.0, 3.2])
        );
    }
}
