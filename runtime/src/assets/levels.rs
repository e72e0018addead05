//! Simpler versions of a shape, for when it is far away. They share its vertices, so a skin bends them too.

use super::Shape;
use super::model::Piece;
use super::shape::Vertex;
use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};

/// With fewer triangles than this, another draw call would cost more than it saves. With more than the greatest,
/// simplifying would hold up a frame for too long.
const TRIANGLES: std::ops::RangeInclusive<usize> = 128..=100_000;
/// A change of 1 in an attribute counts as this share of the shape's size. They are the normal, the colour and the
/// binding, and then the texture's coordinates.
const WEIGHTS: [f32; 11] = [0.02, 0.02, 0.02, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.2, 0.2];

#[derive(Debug)]
pub(crate) struct Level {
    /// About how far it strays from the shape, in the shape's own units.
    pub error: f32,
    pub indices: Vec<u32>,
}

/// Three numbers that differ between vertices which are bound differently, so that a limb keeps the rings it bends at.
fn binding_mark(piece: Option<&Piece>, vertex: usize) -> Vec3 {
    let Some(binding) = piece.and_then(|piece| piece.bindings.get(vertex)) else { return Vec3::ZERO };
    let mark = |joint: u16| (Vec3::new(0.618, 0.414, 0.732) * f32::from(joint)).fract();
    binding.iter().map(|&(joint, weight)| mark(joint) * weight).sum()
}

fn simplify(shape: &Shape, piece: Option<&Piece>) -> Option<Vec<Level>> {
    let positions = VertexDataAdapter::new(bytemuck::cast_slice(&shape.vertices), size_of::<Vertex>(), 0).ok()?;
    let mut attributes = Vec::with_capacity(shape.vertices.len() * WEIGHTS.len());
    for (index, vertex) in shape.vertices.iter().enumerate() {
        attributes.extend(vertex.normal.to_array());
        attributes.extend(&vertex.color[..3]);
        attributes.extend(binding_mark(piece, index).to_array());
        attributes.extend(vertex.uvs[0].to_array());
    }
    let size = (shape.bounds[1] - shape.bounds[0]).max_element();
    if !size.is_finite() || !attributes.iter().all(|it| it.is_finite()) {
        return None;
    }
    let unlocked = vec![false; shape.vertices.len()];
    let mut levels: Vec<Level> = Vec::new();
    loop {
        let (indices, error) =
            levels.last().map_or((shape.triangles.as_flattened(), 0.0), |it| (&it.indices, it.error));
        if !TRIANGLES.contains(&(indices.len() / 3)) {
            return Some(levels);
        }
        let mut added_error = 0.0;
        // Locked borders keep the pieces of a kit, and the parts of a model, from coming apart.
        let simpler = meshopt::simplify_with_attributes_and_locks(
            indices,
            &positions,
            &attributes,
            &WEIGHTS,
            size_of_val(&WEIGHTS),
            &unlocked,
            indices.len() / 2,
            0.1,
            SimplifyOptions::LockBorder,
            Some(&mut added_error),
        );
        if simpler.is_empty() || simpler.len() > indices.len() / 4 * 3 {
            return Some(levels);
        }
        levels.push(Level { error: error + added_error * size, indices: simpler });
    }
}

impl Shape {
    /// Ever simpler versions, which are made when they are first asked for. `piece` is the one that bends the shape.
    pub(crate) fn levels(&self, piece: Option<&Piece>) -> &[Level] {
        self.levels.get_or_init(|| simplify(self, piece).unwrap_or_default())
    }
}
