//! A model as a skeleton: its root, and how the clips of another model fit it.

use super::ModelFile;
use super::model::{Clip, NodePose, Property};
use glam::Affine3A;
use rustc_hash::FxHashMap;

impl ModelFile {
    /// From a node's space to the model's, before any clip plays.
    pub fn matrix_at_rest(&self, node: usize) -> Affine3A {
        self.nodes[node].rest_matrix
    }

    /// The topmost joint of a skin. In a model with no skin, it is the topmost node whose position a clip changes.
    pub fn root_bone(&self) -> Option<usize> {
        let joints = self.nodes.iter().flat_map(|node| node.skin.iter().filter_map(|(joint, _)| *joint));
        let tracks = || self.clips.iter().flat_map(|clip| &clip.tracks);
        let moved = || tracks().filter(|track| track.property == Property::Position).map(|track| track.node).min();
        joints.min().or_else(moved).or((!self.nodes.is_empty()).then_some(0))
    }

    /// One node's pose at a time in a clip.
    pub fn sample_node(&self, clip: &Clip, node: usize, time: f32) -> NodePose {
        let mut pose = self.nodes[node].rest.clone();
        for track in clip.tracks.iter().filter(|track| track.node == node) {
            track.apply(time, &mut pose);
        }
        pose
    }
}

/// A bone's name without what exporters add or change: a namespace, Mixamo's prefix, punctuation and letter case.
fn plain_name(name: &str) -> String {
    // The loader numbers a name that a file has twice, and another file gives it another number.
    let is_number = |text: &str| text.strip_suffix(')').is_some_and(|it| it.parse::<usize>().is_ok());
    let name = name.rsplit_once(" (").filter(|(_, end)| is_number(end)).map_or(name, |(start, _)| start);
    let own = name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase();
    let own = own.strip_prefix("mixamorig").map_or(&*own, |rest| rest.trim_start_matches(|it: char| it.is_numeric()));
    own.chars().filter(|it| it.is_alphanumeric()).collect()
}

/// How the bones of a library are matched with those of a model.
pub struct Retarget {
    /// For each of the model's nodes, the library's.
    sources: Vec<Option<usize>>,
    /// How many times longer the model's bones are.
    ratio: f32,
}

impl Retarget {
    pub fn new(library: &ModelFile, model: &ModelFile) -> Self {
        let mut sources: Vec<_> = model.nodes.iter().map(|node| library.index_of(&node.name)).collect();
        let spare = library.nodes.iter().enumerate().filter(|(_, node)| model.index_of(&node.name).is_none());
        let mut spare: FxHashMap<_, _> = spare.rev().map(|(index, node)| (plain_name(&node.name), index)).collect();
        if !spare.is_empty() {
            for (source, node) in sources.iter_mut().zip(&model.nodes).filter(|(source, _)| source.is_none()) {
                *source = spare.remove(&plain_name(&node.name));
            }
        }
        let mut lengths = [0.0, 0.0];
        for (node, source) in model.nodes.iter().zip(&sources).filter(|(node, _)| node.parent.is_some()) {
            if let Some(source) = *source {
                lengths[0] += node.rest.position.length();
                lengths[1] += library.nodes[source].rest.position.length();
            }
        }
        let ratio = if lengths.iter().all(|&length| length > 1e-6) { lengths[0] / lengths[1] } else { 1.0 };
        Self { sources, ratio }
    }

    /// The library's node that moves one of the model's.
    pub fn source_of(&self, node: usize) -> Option<usize> {
        self.sources[node]
    }

    /// A pose of a library's bone, for a bone of the model. That keeps its own length, and travels in proportion.
    pub fn fit(&self, mut pose: NodePose, source_rest: &NodePose, rest: &NodePose) -> NodePose {
        pose.position = rest.position + (pose.position - source_rest.position) * self.ratio;
        pose.weights.resize(rest.weights.len(), 0.0);
        pose
    }

    /// The names of the bones that the library's clips move: those that the model has, and those that it lacks.
    pub fn moved_bones<'a>(&self, library: &'a ModelFile) -> (Vec<&'a str>, Vec<&'a str>) {
        let mut is_moved = vec![false; library.nodes.len()];
        let mut is_matched = is_moved.clone();
        for track in library.clips.iter().flat_map(|clip| &clip.tracks) {
            is_moved[track.node] = true;
        }
        for &source in self.sources.iter().flatten() {
            is_matched[source] = true;
        }
        let names = |wanted: bool| {
            let nodes = (0..library.nodes.len()).filter(|&node| is_moved[node] && is_matched[node] == wanted);
            nodes.map(|node| library.nodes[node].name.as_str()).collect()
        };
        (names(true), names(false))
    }
}
