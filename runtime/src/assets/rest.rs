//! A model's triangles where they are drawn before any clip plays, for colliders, outlines and bounds.
//!
//! A skinned mesh is placed by its joints alone. glTF says to ignore the transform of the node that holds it.

use super::model::{Node, Piece};
use super::{ModelFile, Shape};
use glam::{Affine3A, Mat4, Vec3};
use std::sync::Arc;

/// Joints that differ from the mesh's node by less than this only add rounding errors.
const JOINT_TOLERANCE: f32 = 1e-4;

impl ModelFile {
    /// A node's shapes, in its own space.
    pub fn rest_shapes<'a>(&self, node: &'a Node) -> &'a [Arc<Shape>] {
        node.rest_shapes.get_or_init(|| {
            let joints = self.rest_joints(node, node.rest_matrix.inverse());
            node.pieces.iter().map(|piece| at_rest(node, piece, &joints)).collect()
        })
    }

    /// The points and triangles of the whole model, or of one node in its own space.
    pub fn collision_mesh(&self, only: Option<&str>) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let mut points = Vec::new();
        let mut triangles = Vec::new();
        let mut add = |shape: &Shape, matrix: Affine3A| {
            triangles.extend(shape.triangles.iter().map(|triangle| triangle.map(|index| index + points.len() as u32)));
            points.extend(shape.vertices.iter().map(|vertex| matrix.transform_point3(vertex.position)));
        };
        if let Some(name) = only {
            for shape in self.node(name).into_iter().flat_map(|node| self.rest_shapes(node)) {
                add(shape, Affine3A::IDENTITY);
            }
        } else {
            for node in &self.nodes {
                let joints = self.rest_joints(node, Affine3A::IDENTITY);
                for piece in node.pieces.iter() {
                    let is_skinned = piece.is_skinned() && !joints.is_empty();
                    add(&at_rest(node, piece, &joints), if is_skinned { Affine3A::IDENTITY } else { node.rest_matrix });
                }
            }
        }
        (points, triangles)
    }

    /// The matrices of a node's joints, followed by `from_model`. There are none if the skin changes nothing, or if
    /// the space has no inverse.
    fn rest_joints(&self, node: &Node, from_model: Affine3A) -> Vec<Mat4> {
        let own = Mat4::from(node.rest_matrix);
        let in_model = |&(joint, unbind): &(Option<usize>, Mat4)| {
            joint.map_or(own, |joint| self.nodes[joint].rest_matrix * unbind)
        };
        let to_own = own.inverse();
        let is_still = |joint| (to_own * in_model(joint)).abs_diff_eq(Mat4::IDENTITY, JOINT_TOLERANCE);
        if !from_model.is_finite() || node.skin.iter().all(is_still) {
            return Vec::new();
        }
        node.skin.iter().map(|joint| from_model * in_model(joint)).collect()
    }
}

fn at_rest(node: &Node, piece: &Piece, joints: &[Mat4]) -> Arc<Shape> {
    piece.deformed(&node.rest.weights, joints).map_or_else(|| piece.shape.clone(), Arc::new)
}
