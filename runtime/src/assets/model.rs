//! A model as the engine uses it: nodes, their meshes, skins and clips.

use super::reach::Reach;
use super::shape::{Shape, Vertex};
use super::{Fixtures, Surface};
use crate::base::{Code, Error, Problem, suggest};
use glam::{Affine3A, Mat4, Quat, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::{Arc, OnceLock};

/// All that a clip can change about a node.
#[derive(Clone, Debug, PartialEq)]
pub struct NodePose {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// One for each morph target.
    pub weights: Vec<f32>,
}

impl NodePose {
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    pub fn blend(&self, other: &Self, t: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, t),
            rotation: self.rotation.slerp(other.rotation, t),
            scale: self.scale.lerp(other.scale, t),
            weights: self.weights.iter().zip(&other.weights).map(|(a, b)| a + (b - a) * t).collect(),
        }
    }
}

/// A part of a mesh that has one material.
pub struct Piece {
    pub shape: Arc<Shape>,
    pub surface: Arc<Surface>,
    /// For each morph target, what it adds to each vertex's position and normal.
    pub(crate) morphs: Vec<Vec<[Vec3; 2]>>,
    /// For each vertex, four joints of the node's skin with their weights.
    pub(crate) bindings: Vec<[(u16, f32); 4]>,
    pub(super) reach: OnceLock<Reach>,
}

impl Piece {
    pub fn is_skinned(&self) -> bool {
        !self.bindings.is_empty()
    }

    /// The shape after morphing and then skinning, if either changes it.
    pub fn deformed(&self, weights: &[f32], joints: &[Mat4]) -> Option<Shape> {
        let morphs: Vec<_> = self.morphs.iter().zip(weights).filter(|(_, weight)| **weight != 0.0).collect();
        if morphs.is_empty() && (joints.is_empty() || !self.is_skinned()) {
            return None;
        }
        let deform = |(index, vertex): (usize, &Vertex)| {
            let Vertex { mut position, mut normal, .. } = *vertex;
            for (offsets, weight) in &morphs {
                position += offsets[index][0] * **weight;
                normal += offsets[index][1] * **weight;
            }
            if let Some(binding) = self.bindings.get(index)
                && !joints.is_empty()
            {
                let matrix: Mat4 =
                    binding.iter().filter_map(|&(joint, weight)| Some(*joints.get(usize::from(joint))? * weight)).sum();
                position = matrix.transform_point3(position);
                normal = matrix.transform_vector3(normal);
            }
            Vertex { position, normal: normal.normalize_or_zero(), ..*vertex }
        };
        Some(Shape::new(self.shape.vertices.iter().enumerate().map(deform).collect(), self.shape.triangles.clone()))
    }
}

/// Each joint's node, and the matrix from the mesh's space to that node's.
pub type Skin = Arc<[(Option<usize>, Mat4)]>;

pub struct Node {
    /// Unique within the model.
    pub name: String,
    pub parent: Option<usize>,
    pub rest: NodePose,
    pub pieces: Arc<[Piece]>,
    pub skin: Skin,
    pub fixtures: Fixtures,
    /// From the node's space to the model's, at rest.
    pub(super) rest_matrix: Affine3A,
    pub(super) rest_shapes: OnceLock<Vec<Arc<Shape>>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Property {
    Position,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Interpolation {
    Step,
    Linear,
    /// Each key has a tangent in, a value and a tangent out.
    Cubic,
}

pub(super) struct Track {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// The time of each key. There is at least one.
    pub times: Vec<f32>,
    pub values: Vec<f32>,
    /// The numbers in one value.
    pub width: usize,
}

impl Track {
    pub(super) fn apply(&self, time: f32, pose: &mut NodePose) {
        match (self.property, self.sample(time)) {
            (_, value) if value.iter().any(|it| !it.is_finite()) => {}
            (Property::Position, value) => pose.position = Vec3::from_slice(&value),
            (Property::Rotation, value) => pose.rotation = unit_quat(&value),
            (Property::Scale, value) => pose.scale = Vec3::from_slice(&value),
            (Property::Weights, value) => pose.weights = value.into_vec(),
        }
    }

    fn sample(&self, time: f32) -> SmallVec<[f32; 4]> {
        let next = self.times.partition_point(|&it| it <= time);
        let from = next.saturating_sub(1);
        let to = next.min(self.times.len() - 1);
        let span = self.times[to] - self.times[from];
        let t = if span > 0.0 && self.interpolation != Interpolation::Step {
            (time - self.times[from]) / span
        } else {
            0.0
        };
        let value = |slot: usize| &self.values[slot * self.width..][..self.width];
        match (self.interpolation, self.property) {
            (Interpolation::Cubic, _) => {
                let start = value(from * 3 + 1);
                let leaving = value(from * 3 + 2);
                let arriving = value(to * 3);
                let end = value(to * 3 + 1);
                let eased = t * t * (3.0 - 2.0 * t);
                let rest = 1.0 - t;
                let at = |i: usize| {
                    start[i] + (end[i] - start[i]) * eased + span * t * rest * (leaving[i] * rest - arriving[i] * t)
                };
                (0..self.width).map(at).collect()
            }
            (_, Property::Rotation) => unit_quat(value(from)).slerp(unit_quat(value(to)), t).to_array().into(),
            _ => value(from).iter().zip(value(to)).map(|(a, b)| a + (b - a) * t).collect(),
        }
    }
}

pub(super) fn unit_quat(numbers: &[f32]) -> Quat {
    Quat::from_vec4(glam::Vec4::from_slice(numbers).normalize_or(glam::Vec4::W))
}

pub struct Clip {
    pub name: String,
    pub length: f32,
    pub(super) tracks: Vec<Track>,
}

#[derive(Default)]
pub struct ModelFile {
    /// Parents come first, and siblings are in the file's order.
    pub nodes: Vec<Node>,
    pub clips: Vec<Clip>,
    pub is_missing: bool,
    pub problems: Vec<Problem>,
    pub(super) by_name: FxHashMap<String, usize>,
}

impl ModelFile {
    pub fn index_of(&self, node: &str) -> Option<usize> {
        self.by_name.get(node).copied()
    }

    pub fn node(&self, name: &str) -> Option<&Node> {
        self.nodes.get(self.index_of(name)?)
    }

    /// An empty name gives the first clip.
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.name == name || name.is_empty())
    }

    pub fn unknown_clip(&self, name: &str) -> Error {
        let message = if self.clips.is_empty() {
            "the model has no clips; export it with its animations, or remove the Animator".to_owned()
        } else {
            format!("the model has no clip `{name}`; {}", suggest(name, self.clips.iter().map(|clip| &*clip.name)))
        };
        Error::coded(Code::UnknownClip, message)
    }

    /// Each node's pose at a time in a clip. A node that the clip leaves alone has none.
    pub fn sample(&self, clip: &Clip, time: f32) -> Vec<Option<NodePose>> {
        let mut poses = vec![None; self.nodes.len()];
        for track in &clip.tracks {
            let pose: &mut NodePose = poses[track.node].get_or_insert_with(|| self.nodes[track.node].rest.clone());
            track.apply(time, pose);
        }
        poses
    }
}
