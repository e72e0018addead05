//! What sets one copy of a mesh apart from the others of its batch, besides its matrix and its tint.

use crate::assets::Shape;
use crate::assets::model::Piece;
use glam::{Affine3A, Mat4, Vec4};
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

#[derive(Debug, Default)]
pub(crate) struct Detail {
    /// For each joint, the matrix from the mesh to the world. The meshes of one figure share them.
    pub joints: Option<Arc<[Affine3A]>>,
    /// One for each morph target.
    pub weights: Vec<f32>,
    /// The entity's own values for its surface, if it has any.
    pub values: Vec<Vec4>,
    /// The triangles in this pose. Only picking needs them, since the GPU bends what is drawn.
    bent: OnceLock<Option<Shape>>,
    hash: OnceLock<u64>,
}

impl Detail {
    pub fn new(joints: Option<Arc<[Affine3A]>>, weights: Vec<f32>, values: Vec<Vec4>) -> Option<Arc<Self>> {
        let is_plain = joints.is_none() && weights.is_empty() && values.is_empty();
        (!is_plain).then(|| Arc::new(Self { joints, weights, values, ..Self::default() }))
    }

    pub fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| {
            let joints = self.joints.iter().flat_map(|joints| joints.iter().flat_map(Affine3A::to_cols_array));
            let values = self.values.iter().flat_map(Vec4::to_array);
            let bits: Vec<u32> = joints.chain(values).chain(self.weights.iter().copied()).map(f32::to_bits).collect();
            rustc_hash::FxBuildHasher.hash_one(bits)
        })
    }

    pub fn bent(&self, piece: &Piece) -> Option<&Shape> {
        let bend = || {
            let joints: Vec<Mat4> = self.joints.iter().flat_map(|it| it.iter().copied().map(Mat4::from)).collect();
            piece.deformed(&self.weights, &joints)
        };
        self.bent.get_or_init(bend).as_ref()
    }
}

/// A piece of a model that has a skin or morph targets.
#[derive(Clone)]
pub(crate) struct Deformable {
    pub pieces: Arc<[Piece]>,
    pub index: usize,
}

impl Deformable {
    pub fn piece(&self) -> &Piece {
        &self.pieces[self.index]
    }
}

impl std::fmt::Debug for Deformable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "piece {}", self.index)
    }
}
