//! A box around a piece in any pose, found without bending its vertices.

use super::model::Piece;
use glam::{Affine3A, Vec3};
use std::collections::BTreeMap;

pub(super) struct Reach {
    /// For each joint that moves any vertex, the centre and the half extents of a box around those vertices.
    joints: Vec<(usize, Vec3, Vec3)>,
    /// For each morph target, the least and the most that it adds to a position.
    morphs: Vec<[Vec3; 2]>,
}

impl Reach {
    fn of(piece: &Piece) -> Self {
        let mut boxes: BTreeMap<usize, [Vec3; 2]> = BTreeMap::new();
        for (vertex, binding) in piece.shape.vertices.iter().zip(&piece.bindings) {
            for &(joint, _) in binding.iter().filter(|(_, weight)| *weight != 0.0) {
                let [least, greatest] = boxes.entry(joint.into()).or_insert([vertex.position; 2]);
                *least = least.min(vertex.position);
                *greatest = greatest.max(vertex.position);
            }
        }
        let centred = |(joint, [least, greatest]): (usize, [Vec3; 2])| {
            (joint, (least + greatest) / 2.0, (greatest - least) / 2.0)
        };
        let extremes =
            |offsets: &Vec<[Vec3; 2]>| super::shape::bounds_of(offsets.iter().map(|it| it[0])).unwrap_or_default();
        Self { joints: boxes.into_iter().map(centred).collect(), morphs: piece.morphs.iter().map(extremes).collect() }
    }
}

impl Piece {
    /// The centre and the half extents of a box around the posed piece. With no `joints`, `matrix` places it.
    /// A skinned vertex is a blend of where its joints would each put it, so the joints' boxes together hold it.
    pub(crate) fn box_in_pose(&self, weights: &[f32], joints: &[Affine3A], matrix: &Affine3A) -> (Vec3, Vec3) {
        let reach = self.reach.get_or_init(|| Reach::of(self));
        let mut shift = Vec3::ZERO;
        let mut growth = Vec3::ZERO;
        for (&[least, greatest], weight) in reach.morphs.iter().zip(weights) {
            shift += (least + greatest) / 2.0 * *weight;
            growth += (greatest - least) / 2.0 * weight.abs();
        }
        let under = |matrix: &Affine3A, centre: Vec3, half: Vec3| {
            let centre = matrix.transform_point3a((centre + shift).into());
            let half = matrix.matrix3.abs().mul_vec3a((half + growth).into());
            [centre - half, centre + half]
        };
        let boxes =
            reach.joints.iter().filter_map(|&(joint, centre, half)| Some(under(joints.get(joint)?, centre, half)));
        let [least, greatest] = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_else(|| {
            let [least, greatest] = self.shape.bounds;
            under(matrix, (least + greatest) / 2.0, (greatest - least) / 2.0)
        });
        (((least + greatest) / 2.0).into(), ((greatest - least) / 2.0).into())
    }
}
