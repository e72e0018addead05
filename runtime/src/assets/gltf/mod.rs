//! Reads glTF 2.0 and GLB.

pub mod container;
mod data;
mod document;
pub mod fixtures;
mod glossiness;
pub mod links;
mod materials;
mod meshes;

use super::cache::Loader;
use super::model::{Clip, Interpolation, ModelFile, Node, NodePose, Piece, Property, Skin, Track, unit_quat};
use super::unusable;
use crate::base::math::pose_of;
use crate::base::{Code, Problem, Result};
use data::{Data, damaged, item, valid};
use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use rustc_hash::FxHashSet;
use std::sync::{Arc, OnceLock};

/// Leaves room for the entities above the model.
const MAX_DEPTH: usize = 128;

pub(super) fn load(loader: &Loader, path: &str) -> Arc<ModelFile> {
    let model = Data::open(loader, path).and_then(|data| read_model(&data));
    Arc::new(model.unwrap_or_else(|error| {
        let problem = unusable(path, "this model is shown as a pink cube", &error);
        ModelFile { is_missing: true, problems: vec![problem], ..ModelFile::default() }
    }))
}

fn read_model(data: &Data) -> Result<ModelFile> {
    let mut materials = materials::Materials::new(data);
    let imported = data.root.materials.iter().map(|it| materials.read(it)).collect::<Result<Vec<_>>>()?;
    let mut problems = materials.problems;
    let mut warn = |message: &str| problems.push(Problem::warning(Code::UnsupportedAsset, data.path, message));
    for name in &data.left_out {
        warn(&format!(
            "it is shown without the extension {name}, which Cuelight does not have; export it without that"
        ));
    }
    for message in &data.warnings {
        warn(message);
    }
    if materials.lacks_source {
        warn(
            "a texture has no PNG, JPEG, WebP or KTX2, so its material is drawn without it; export it with one of those",
        );
    }
    let meshes = read_meshes(data, &imported, &mut warn)?;
    let order = walk(&data.root)?;
    if order.is_empty() && data.root.scenes.iter().any(|scene| !scene.nodes.is_empty()) {
        warn("its default scene is empty, so nothing is drawn; export it with another of its scenes active");
    }
    // For each node of the file, its index in the model.
    let mut places = vec![None; data.root.nodes.len()];
    for (place, (index, _)) in order.iter().enumerate() {
        places[*index] = Some(place);
    }
    let skins = data.root.skins.iter().map(|skin| read_skin(data, skin, &places)).collect::<Result<Vec<_>>>()?;
    let mut nodes: Vec<Node> = Vec::new();
    let mut names = FxHashSet::default();
    for (index, parent) in order {
        let node = &data.root.nodes[index];
        let mesh = node.mesh.map(|it| item(&data.root.meshes, it)).transpose()?;
        let pieces = node.mesh.map(|it| meshes[it.value()].clone()).unwrap_or_default();
        let mut weights = node.weights.clone().or_else(|| mesh?.weights.clone()).unwrap_or_default();
        weights.resize(pieces.iter().map(|piece| piece.morphs.len()).max().unwrap_or(0), 0.0);
        let skin = node.skin.map(|it| item(&data.root.skins, it).map(|_| skins[it.value()].clone())).transpose()?;
        let name = unique(&mut names, &node.name, "Node", index);
        let rest = rest_pose(node, weights)?;
        let rest_matrix = parent.map_or(Affine3A::IDENTITY, |parent| nodes[parent].rest_matrix) * rest.matrix();
        let skin = skin.unwrap_or_default();
        let fixtures = data.fixtures.get(index).cloned().unwrap_or_default();
        nodes.push(Node { name, parent, rest, pieces, skin, fixtures, rest_matrix, rest_shapes: OnceLock::new() });
    }
    let clips = read_clips(data, &places, &nodes)?;
    let by_name = nodes.iter().enumerate().map(|(index, node)| (node.name.clone(), index)).collect();
    Ok(ModelFile { nodes, clips, is_missing: false, problems, by_name })
}

fn read_meshes(
    data: &Data,
    materials: &[materials::ImportedMaterial],
    mut warn: impl FnMut(&str),
) -> Result<Vec<Arc<[Piece]>>> {
    let mut meshes = Vec::new();
    let mut mended = meshes::Mended::new();
    let mut has_skipped = false;
    for mesh in &data.root.meshes {
        let pieces = mesh.primitives.iter().map(|it| meshes::read_piece(data, it, materials, &mut mended));
        let pieces = pieces.collect::<Result<Vec<_>>>()?;
        has_skipped |= pieces.iter().any(Option::is_none);
        meshes.push(pieces.into_iter().flatten().collect());
    }
    if has_skipped {
        warn("its points and lines are not drawn; make them into triangles");
    }
    for (name, count) in mended {
        warn(&format!(
            "the {name} of {count} of its vertices are not numbers, and have been mended; if it looks wrong, export it again"
        ));
    }
    Ok(meshes)
}

fn read_clips(data: &Data, places: &[Option<usize>], nodes: &[Node]) -> Result<Vec<Clip>> {
    let mut clips = Vec::new();
    let mut names = FxHashSet::default();
    for (index, animation) in data.root.animations.iter().enumerate() {
        let tracks = animation.channels.iter().map(|channel| read_track(data, animation, channel, places, nodes));
        let tracks: Vec<Track> = tracks.filter_map(Result::transpose).collect::<Result<_>>()?;
        let length = tracks.iter().flat_map(|track| track.times.last().copied()).fold(0.0, f32::max);
        clips.push(Clip { name: unique(&mut names, &animation.name, "Clip", index), length, tracks });
    }
    Ok(clips)
}

/// A name is part of an address, so it must be unique, not be empty, and have no `/` or `#`.
fn unique(taken: &mut FxHashSet<String>, name: &Option<String>, noun: &str, index: usize) -> String {
    let given = name.as_deref().map(|it| it.replace(['/', '#'], "_")).filter(|it| !it.is_empty());
    let mut name = given.unwrap_or_else(|| format!("{noun} {index}"));
    while !taken.insert(name.clone()) {
        name = format!("{name} ({index})");
    }
    name
}

/// The nodes of the default scene, parents first, each with its parent's place in this list.
fn walk(root: &json::Root) -> Result<Vec<(usize, Option<usize>)>> {
    let children: FxHashSet<usize> =
        root.nodes.iter().flat_map(|node| node.children.iter().flatten()).map(Index::value).collect();
    let first_filled = root.scenes.iter().find(|scene| !scene.nodes.is_empty());
    let tops = match root.scene.map(|it| item(&root.scenes, it)).transpose()?.or(first_filled) {
        Some(scene) => scene.nodes.clone(),
        None => (0..root.nodes.len()).filter(|it| !children.contains(it)).map(|it| Index::new(it as u32)).collect(),
    };
    let mut pending: Vec<_> = tops.into_iter().rev().map(|it| (it, None, 1)).collect();
    let mut order = Vec::new();
    let mut seen = FxHashSet::default();
    while let Some((index, parent, depth)) = pending.pop() {
        if !seen.insert(index.value()) || depth > MAX_DEPTH {
            return Err(damaged(format_args!("node {index} has two parents, or lies more than {MAX_DEPTH} deep")));
        }
        pending.extend(
            item(&root.nodes, index)?
                .children
                .iter()
                .flatten()
                .rev()
                .map(|&child| (child, Some(order.len()), depth + 1)),
        );
        order.push((index.value(), parent));
    }
    Ok(order)
}

fn rest_pose(node: &json::Node, weights: Vec<f32>) -> Result<NodePose> {
    let (scale, rotation, position) = match node.matrix {
        Some(matrix) => pose_of(Affine3A::from_mat4(Mat4::from_cols_array(&matrix))),
        None => (
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, |it| unit_quat(&it.0)),
            node.translation.unwrap_or_default().into(),
        ),
    };
    if !(position.is_finite() && scale.is_finite() && weights.iter().all(|it| it.is_finite())) {
        return Err(damaged("a node's numbers are not finite"));
    }
    Ok(NodePose { position, rotation, scale, weights })
}

fn read_skin(data: &Data, skin: &json::Skin, places: &[Option<usize>]) -> Result<Skin> {
    let numbers = skin.inverse_bind_matrices.map(|it| data.numbers(it, &[16])).transpose()?.unwrap_or_default().0;
    let matrices = numbers.chunks(16).map(Mat4::from_cols_slice).chain(std::iter::repeat(Mat4::IDENTITY));
    Ok(skin.joints.iter().map(|joint| places.get(joint.value()).copied().flatten()).zip(matrices).collect())
}

fn read_track(
    data: &Data,
    animation: &json::Animation,
    channel: &json::animation::Channel,
    places: &[Option<usize>],
    nodes: &[Node],
) -> Result<Option<Track>> {
    let (Some(&Some(node)), Valid(property)) = (places.get(channel.target.node.value()), channel.target.path) else {
        return Ok(None);
    };
    let (property, width) = match property {
        json::animation::Property::Translation => (Property::Position, 3),
        json::animation::Property::Rotation => (Property::Rotation, 4),
        json::animation::Property::Scale => (Property::Scale, 3),
        json::animation::Property::MorphTargetWeights => (Property::Weights, nodes[node].rest.weights.len()),
    };
    let sampler = item(&animation.samplers, channel.sampler)?;
    let (interpolation, slots) = match valid(&sampler.interpolation)? {
        json::animation::Interpolation::Step => (Interpolation::Step, 1),
        json::animation::Interpolation::Linear => (Interpolation::Linear, 1),
        json::animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
    };
    let (times, _) = data.numbers(sampler.input, &[1])?;
    let (values, _) = data.numbers(sampler.output, &[1, 3, 4])?;
    if values.len() < times.len() * width * slots {
        return Err(damaged("a clip has fewer values than keys"));
    }
    Ok((!times.is_empty() && width > 0).then_some(Track { node, property, interpolation, times, values, width }))
}
