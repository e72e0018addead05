//! See-through copies of something that is about to be placed.

use super::DrawList;
use super::draw_list::{Batch, Instance, MeshItem};
use crate::assets::Surface;
use crate::assets::material::Alpha;
use glam::{Affine3A, Vec3};
use std::sync::Arc;

const OPACITY: f32 = 0.65;
/// A linear colour that a ghost gives off, so that it shows in the dark, and against its own kind.
const GLOW: Vec3 = Vec3::new(0.02, 0.09, 0.25);

/// The meshes of a draw list, each with a see-through surface.
pub struct Ghost(Vec<(Arc<Batch>, Arc<Surface>)>);

impl Ghost {
    pub fn of(list: &DrawList) -> Self {
        let with_surface = |batch: &Arc<Batch>| {
            let mut surface = Surface::clone(&batch.surface);
            surface.id = crate::assets::unique_id();
            surface.color.w *= OPACITY;
            surface.alpha = Alpha::Blend;
            surface.emission = GLOW;
            surface.emission_strength = 1.0;
            surface.maps[1] = None;
            (batch.clone(), Arc::new(surface))
        };
        Self(list.batches.iter().map(with_surface).collect())
    }
}

impl DrawList {
    /// Adds a copy of the ghost for each matrix. None of them may mirror it.
    pub fn add_ghosts(&mut self, ghost: &Ghost, matrices: &[Affine3A]) {
        for (original, surface) in &ghost.0 {
            let mut batch = original.with_surface(surface);
            batch.flags.has_own_values = false;
            for (placement, item) in matrices.iter().flat_map(|it| original.items.iter().map(move |item| (it, item))) {
                let matrix = *placement * Affine3A::from_cols_array(&item.instance.matrix);
                batch.push(MeshItem {
                    instance: Instance { matrix: matrix.to_cols_array(), ..item.instance },
                    centre: placement.transform_point3(item.centre),
                    half_extents: placement.matrix3.abs() * item.half_extents,
                    ..item.clone()
                });
            }
            self.batches.push(Arc::new(batch));
        }
    }
}
