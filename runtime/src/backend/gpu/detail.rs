//! Which level of detail each mesh is drawn at, for one camera.

use super::culling::Frustum;
use super::lights::Lights;
use super::uniforms::FrameUniforms;
use crate::draw::View;
use crate::draw::draw_list::{Batch, MeshItem};
use glam::{Affine3A, Vec2, Vec3};

/// How many pixels, or texels of a shadow, a simpler mesh may stray from the whole one.
const MAX_ERROR: f32 = 1.0;

/// A mesh must have the same level in the view as in each shadow map, or it would shade itself in stripes.
pub(super) struct LevelChooser {
    eye: Vec3,
    /// The width of a pixel in metres, one metre away.
    pixel: f32,
    is_orthographic: bool,
    /// The sun's shadow maps, the finest first, each with the width of its texels.
    cascades: Vec<(Frustum, f32)>,
    /// The positions and ranges of the lamps with shadows. Their maps outlast the camera's place, so have whole meshes.
    lamps: Vec<(Vec3, f32)>,
}

fn distance_to(item: &MeshItem, point: Vec3) -> f32 {
    ((point - item.centre).abs() - item.half_extents).max(Vec3::ZERO).length()
}

impl LevelChooser {
    /// `size` is the whole picture's, in pixels.
    pub fn new(view: &View, size: Vec2, uniforms: &FrameUniforms, lights: &Lights) -> Self {
        Self {
            eye: view.position,
            pixel: view.extent(size, 1.0).y * 2.0 / (view.viewport[1].y * size.y),
            is_orthographic: view.orthographic_height.is_some(),
            cascades: uniforms.cascades().iter().map(Frustum::of).zip(uniforms.shadow_texels).collect(),
            lamps: lights.shadowed.iter().map(|lamp| (lamp.position, lamp.light.range as f32)).collect(),
        }
    }

    /// How far the mesh may stray, in metres.
    fn tolerance(&self, batch: &Batch, item: &MeshItem) -> f32 {
        let pixel = self.pixel * if self.is_orthographic { 1.0 } else { distance_to(item, self.eye) };
        if !batch.flags.casts_shadows {
            return pixel * MAX_ERROR;
        }
        if self.lamps.iter().any(|&(position, range)| distance_to(item, position) < range) {
            return 0.0;
        }
        // A far mesh's shadow may fall just before the camera.
        let finest = self.cascades.iter().find(|(frustum, _)| frustum.intersects(item));
        finest.map_or(pixel, |(_, texel)| texel.min(pixel)) * MAX_ERROR
    }

    /// The simplest level that looks right: 0 for the whole shape, and otherwise counted from 1.
    pub fn level_of(&self, batch: &Batch, item: &MeshItem) -> usize {
        let piece = batch.deformable.as_ref().map(|it| it.piece());
        let has_morphs = piece.is_some_and(|piece| !piece.morphs.is_empty());
        let tolerance = self.tolerance(batch, item);
        // Levels take long to make, so they are not asked for until one could be used.
        if tolerance == 0.0 || has_morphs || !batch.surface.keeps_its_shape() {
            return 0;
        }
        let levels = batch.shape.levels(piece);
        if levels.is_empty() {
            return 0;
        }
        let joint = item.detail.as_ref().and_then(|detail| detail.joints.as_ref()?.first().copied());
        let axes = joint.unwrap_or_else(|| Affine3A::from_cols_array(&item.instance.matrix)).matrix3;
        let scale = axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length());
        levels.partition_point(|level| level.error * scale < tolerance)
    }
}
