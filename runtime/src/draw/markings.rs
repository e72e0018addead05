//! Flat, see-through colour that the editor lays into a scene, so that walls and upper floors hide it.

use super::DrawList;
use super::draw_list::{Batch, BatchFlags, Instance, MeshItem};
use crate::assets::shape::Vertex;
use crate::assets::{Shape, Surface};
use crate::components::DEFAULT_LAYER;
use crate::schema::Color;
use glam::{Affine3A, Vec2, Vec3};
use std::sync::Arc;

#[derive(Clone)]
pub struct Marking(Arc<Batch>);

impl Marking {
    /// The triangles are in the world, and are seen from both sides.
    pub fn new(triangles: &[[Vec3; 3]], color: Color) -> Self {
        let vertex = |&position: &Vec3| Vertex { position, normal: Vec3::Y, uvs: [Vec2::ZERO; 2], color: [1.0; 4] };
        let indices = (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| index * 3 + corner));
        let shape = Arc::new(Shape::new(triangles.as_flattened().iter().map(vertex).collect(), indices.collect()));
        let mut surface = Surface::clone(Surface::plain(true));
        surface.id = crate::assets::unique_id();
        surface.unlit = true;
        surface.double_sided = true;

        let mut batch = Batch::new(&shape, &Arc::new(surface), DEFAULT_LAYER, BatchFlags::default());
        let tint = color.to_linear().extend(color.0[3]).to_array();
        let instance = Instance { matrix: Affine3A::IDENTITY.to_cols_array(), tint };
        let (centre, half_extents) = shape.box_under(&Affine3A::IDENTITY);
        batch.push(MeshItem { detail: None, instance, centre, half_extents, entity: Default::default() });
        Self(Arc::new(batch))
    }
}

impl DrawList {
    /// The list must not be used for picking afterwards, since a marking belongs to no entity.
    pub fn add_marking(&mut self, marking: &Marking) {
        if !marking.0.shape.triangles.is_empty() {
            self.batches.push(marking.0.clone());
        }
    }
}
