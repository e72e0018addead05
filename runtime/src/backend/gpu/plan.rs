//! Which instances each pass of one camera draws, and in what order.

use crate::assets::material::Alpha;
use crate::draw::DrawList;
use crate::draw::draw_list::{Batch, Instance, Placed};
use glam::{Mat4, Vec3, Vec4};
use std::ops::Range;

/// A batch, and a stretch of the plan's instances.
pub(super) type Draw<'a> = (&'a Batch, Range<u32>);

#[derive(Default)]
pub(super) struct Plan<'a> {
    pub instances: Vec<Instance>,
    pub opaque: Vec<Draw<'a>>,
    /// The farthest first.
    pub clear: Vec<Draw<'a>>,
    /// For each cascade.
    pub casters: Vec<Vec<Draw<'a>>>,
}

struct Frustum([Vec4; 6]);

impl Frustum {
    fn of(clip: &Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip.row(row));
        Self([w + x, w - x, w + y, w - y, z, w - z])
    }

    fn holds(&self, placed: &Placed) -> bool {
        self.0
            .iter()
            .all(|plane| plane.dot(placed.centre.extend(1.0)) + plane.truncate().abs().dot(placed.reach) >= 0.0)
    }
}

impl<'a> Plan<'a> {
    pub fn new(list: &'a DrawList, layers: &[String], eye: Vec3, clip: &Mat4, cascades: &[Mat4]) -> Self {
        let seen = list
            .batches
            .iter()
            .map(|batch| &**batch)
            .filter(|batch| layers.is_empty() || layers.contains(&batch.layer));
        let (clear, opaque): (Vec<&Batch>, Vec<&Batch>) = seen.partition(|batch| batch.surface.alpha == Alpha::Blend);
        let (mut plan, frustum) = (Self::default(), Frustum::of(clip));
        plan.opaque = plan.cull(&opaque, &frustum);
        plan.casters = cascades.iter().map(|matrix| plan.cull(&opaque, &Frustum::of(matrix))).collect();
        let clear = clear.into_iter().flat_map(|batch| batch.placed.iter().map(move |placed| (batch, placed)));
        let mut clear: Vec<_> = clear.filter(|(_, placed)| frustum.holds(placed)).collect();
        clear.sort_by(|a, b| b.1.centre.distance_squared(eye).total_cmp(&a.1.centre.distance_squared(eye)));
        for run in clear.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
            let range = plan.add(run.iter().map(|it| it.1));
            plan.clear.push((run[0].0, range));
        }
        plan
    }

    fn add<'b>(&mut self, placed: impl Iterator<Item = &'b Placed>) -> Range<u32> {
        let first = self.instances.len() as u32;
        self.instances.extend(placed.map(|it| it.instance));
        first..self.instances.len() as u32
    }

    fn cull(&mut self, batches: &[&'a Batch], frustum: &Frustum) -> Vec<Draw<'a>> {
        let draws = batches.iter().map(|&batch| (batch, self.add(batch.placed.iter().filter(|it| frustum.holds(it)))));
        draws.filter(|(_, range)| !range.is_empty()).collect()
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
        let plan = Plan::new(&list, &[], Vec3::ZERO, &clip, &[]);
        assert_eq!((plan.opaque.len(), plan.instances.iter().map(|it| it.matrix[9]).collect()), (1, vec![0.0, 3.2]));
    }
}
