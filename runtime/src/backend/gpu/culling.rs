//! Which instances each pass of one camera draws, and in what order.

use super::buffers::GpuInstance;
use super::detail::LevelChooser;
use super::occluders::Occluders;
use super::options::Options;
use super::table::Table;
use crate::draw::draw_list::{Batch, MeshItem};
use crate::draw::{DrawList, View};
use glam::{Mat4, Vec2, Vec3, Vec4};
use std::ops::Range;

pub(super) struct Draw<'a> {
    pub batch: &'a Batch,
    /// 0 for the whole shape, and otherwise one of its simpler levels, counted from 1.
    pub level: usize,
    /// A range of [`VisibleSet::instances`].
    pub instances: Range<u32>,
}

/// A lamp's shadow map that is out of date.
pub(super) struct LampMap<'a> {
    pub layer: usize,
    pub matrix: Mat4,
    pub casters: Vec<Draw<'a>>,
}

#[derive(Default)]
pub(super) struct VisibleSet<'a> {
    pub instances: Vec<GpuInstance>,
    /// It has the joints of only those figures that some pass draws.
    pub table: Table,
    pub opaque: Vec<Draw<'a>>,
    /// What is transparent or reads what is behind it, with the farthest first.
    pub late: Vec<Draw<'a>>,
    /// All that casts shadows, in view or not.
    pub casting: Vec<&'a Batch>,
    /// What casts a shadow into each cascade.
    pub cascades: Vec<Vec<Draw<'a>>>,
    pub lamp_maps: Vec<LampMap<'a>>,
    /// `None` unless distant meshes are simplified.
    levels: Option<LevelChooser>,
}

pub(super) struct Frustum([Vec4; 6]);

impl Frustum {
    pub fn of(clip: &Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip.row(row));
        Self([w + x, w - x, w + y, w - y, z, w - z])
    }

    pub fn intersects(&self, item: &MeshItem) -> bool {
        self.meets_box(item.centre, item.half_extents)
    }

    fn meets_box(&self, centre: Vec3, half_extents: Vec3) -> bool {
        self.0.iter().all(|plane| plane.dot(centre.extend(1.0)) + plane.truncate().abs().dot(half_extents) >= 0.0)
    }

    pub fn meets_ball(&self, centre: Vec3, radius: f32) -> bool {
        self.0.iter().all(|plane| plane.dot(centre.extend(1.0)) + plane.truncate().length() * radius >= 0.0)
    }

    /// The batches that may have something inside.
    fn near<'a>(&self, batches: &[&'a Batch]) -> Vec<&'a Batch> {
        let may_meet = |batch: &&Batch| {
            let [least, greatest] = batch.bounds.map(|corner| corner / 2.0);
            self.meets_box(least + greatest, greatest - least)
        };
        batches.iter().copied().filter(may_meet).collect()
    }
}

impl<'a> VisibleSet<'a> {
    /// `size` is the whole picture's, in pixels.
    pub fn new(
        list: &'a DrawList,
        layers: &[String],
        view: &View,
        size: Vec2,
        options: &Options,
        levels: Option<LevelChooser>,
    ) -> Self {
        let clip_from_world = view.clip_matrix(size);
        let frustum = Frustum::of(&clip_from_world);
        let view_size = view.viewport[1] * size;
        let eye = view.position;
        let seen = list
            .batches
            .iter()
            .map(|batch| &**batch)
            .filter(|batch| layers.is_empty() || layers.contains(&batch.layer));
        let (late, opaque): (Vec<&Batch>, Vec<&Batch>) = seen.partition(|batch| batch.surface.is_late(options));
        let casting = opaque.iter().copied().filter(|batch| batch.flags.casts_shadows).collect();
        let mut visible = Self { casting, levels, ..Self::default() };

        let opaque = frustum.near(&opaque);
        let occluders = list.render.occlusion_culling.then(|| {
            let mut occluders = Occluders::new(&clip_from_world, view_size.max(Vec2::ONE));
            draw_nearest_first(&mut occluders, &opaque, &frustum);
            occluders
        });
        let is_seen = |batch: &Batch, item: &MeshItem| {
            let is_hidden = |it: &Occluders| batch.surface.keeps_its_shape() && it.hides(it.footprint(item));
            frustum.intersects(item) && !occluders.as_ref().is_some_and(is_hidden)
        };
        visible.opaque = visible.cull(&opaque, true, is_seen);
        let late = late.into_iter().flat_map(|batch| batch.items.iter().map(move |item| (batch, item)));
        let mut late: Vec<_> = late.filter(|(batch, item)| is_seen(batch, item)).collect();
        late.sort_by(|a, b| b.1.centre.distance_squared(eye).total_cmp(&a.1.centre.distance_squared(eye)));
        for run in late.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
            let instances = visible.add(run[0].0, run.iter().map(|it| it.1));
            visible.late.push(Draw { batch: run[0].0, level: 0, instances });
        }
        visible
    }

    pub fn add_cascade(&mut self, matrix: &Mat4) {
        let frustum = Frustum::of(matrix);
        let casters = self.cull(&frustum.near(&self.casting), true, |_, item| frustum.intersects(item));
        self.cascades.push(casters);
    }

    pub fn add_lamp_map(
        &mut self,
        layer: usize,
        matrix: Mat4,
        near: &[&'a Batch],
        is_seen: impl Fn(&MeshItem) -> bool,
    ) {
        let casters = self.cull(near, false, |_, item| is_seen(item));
        self.lamp_maps.push(LampMap { layer, matrix, casters });
    }

    fn add<'b>(&mut self, batch: &Batch, items: impl Iterator<Item = &'b MeshItem>) -> Range<u32> {
        let first = self.instances.len() as u32;
        let stride = batch.deformation_stride();
        self.instances.extend(items.map(|item| GpuInstance {
            instance: item.instance,
            row: item.detail.as_ref().map_or(0, |detail| self.table.add_detail(detail, stride)),
        }));
        first..self.instances.len() as u32
    }

    fn cull(
        &mut self,
        batches: &[&'a Batch],
        may_simplify: bool,
        is_seen: impl Fn(&Batch, &MeshItem) -> bool,
    ) -> Vec<Draw<'a>> {
        let mut draws = Vec::new();
        let mut seen = Vec::new();
        for &batch in batches {
            let level_of = |item| match &self.levels {
                Some(levels) if may_simplify => levels.level_of(batch, item),
                _ => 0,
            };
            seen.clear();
            seen.extend(batch.items.iter().filter(|item| is_seen(batch, item)).map(|item| (level_of(item), item)));
            seen.sort_by_key(|(level, _)| *level);
            for run in seen.chunk_by(|a, b| a.0 == b.0) {
                draws.push(Draw { batch, level: run[0].0, instances: self.add(batch, run.iter().map(|it| it.1)) });
            }
        }
        draws
    }
}

/// In that order, what is hidden already need not be drawn.
fn draw_nearest_first(occluders: &mut Occluders, batches: &[&Batch], frustum: &Frustum) {
    let items = batches.iter().flat_map(|&batch| batch.items.iter().map(move |item| (batch, item)));
    let in_view = items.filter(|(_, item)| frustum.intersects(item));
    let mut placed: Vec<_> = in_view.map(|(batch, item)| (occluders.footprint(item), batch, item)).collect();
    placed.sort_by(|a, b| b.0.depth.total_cmp(&a.0.depth));
    for (footprint, batch, item) in placed {
        if !occluders.hides(footprint) {
            occluders.add(batch, item, footprint);
        }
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
        let view = View::new(&Camera::default(), Default::default());
        let visible = VisibleSet::new(&list, &[], &view, Vec2::ONE, &Options::new(&list.render, 1, false), None);
        assert_eq!(
            (visible.opaque.len(), visible.instances.iter().map(|it| it.instance.matrix[9]).collect()),
            (1, vec![0.0, 3.2])
        );
    }
}
