//! Polygons as triangles, with their skins and blend shapes.

use super::vector;
use crate::project::formats::damaged;
use crate::project::formats::glb::Glb;
use cuelight_runtime::base::Result;
use cuelight_runtime::schema::Color;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::collections::hash_map::Entry;
use ufbx::{BlendChannel, Mesh, MeshPart, Node, SkinDeformer};

/// The blend shapes of a mesh, in the order of its morph targets.
pub(super) fn channels_of(mesh: &Mesh) -> impl Iterator<Item = &BlendChannel> {
    (&mesh.blend_deformers).into_iter().flat_map(|deformer| &deformer.channels)
}

fn skin_of(mesh: &Mesh) -> Option<&SkinDeformer> {
    (&mesh.skin_deformers).into_iter().find(|skin| !skin.clusters.is_empty())
}

/// A corner of a polygon. Equal ones become one vertex.
#[derive(Clone, Copy)]
struct Corner {
    /// The index of its position, which skins and blend shapes go by.
    point: usize,
    normal: [f32; 3],
    uv: [f32; 2],
    color: [f32; 4],
}

/// A corner's value in a table that may have none for it.
fn value_at<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

impl Corner {
    fn at(mesh: &Mesh, index: usize) -> Self {
        let normal = value_at(&mesh.vertex_normal.values, &mesh.vertex_normal.indices, index);
        let uv = value_at(&mesh.vertex_uv.values, &mesh.vertex_uv.indices, index);
        let color = value_at(&mesh.vertex_color.values, &mesh.vertex_color.indices, index);
        let linear =
            |it: ufbx::Vec4| Color([it.x, it.y, it.z, it.w].map(|it| it as f32)).to_linear().extend(it.w as f32);
        Self {
            point: mesh.vertex_indices[index] as usize,
            normal: normal.map_or([0.0; 3], vector),
            uv: uv.map_or([0.0; 2], |uv| [uv.x as f32, 1.0 - uv.y as f32]),
            color: color.map_or([1.0; 4], |color| linear(color).into()),
        }
    }

    fn key(&self) -> (usize, [u32; 3], [u32; 2], [u32; 4]) {
        (self.point, self.normal.map(f32::to_bits), self.uv.map(f32::to_bits), self.color.map(f32::to_bits))
    }
}

/// A part's vertices, and three indices of them for each triangle.
fn triangulate(mesh: &Mesh, part: &MeshPart) -> (Vec<Corner>, Vec<u32>) {
    let mut vertices = Vec::new();
    let mut indices = Vec::new();
    let mut known = FxHashMap::default();
    let mut corners = Vec::new();
    for &face in &part.face_indices {
        let triangles = ufbx::triangulate_face_vec(&mut corners, mesh, mesh.faces[face as usize]) as usize;
        for &corner in &corners[..triangles * 3] {
            let corner = Corner::at(mesh, corner as usize);
            indices.push(*known.entry(corner.key()).or_insert_with(|| {
                vertices.push(corner);
                vertices.len() as u32 - 1
            }));
        }
    }
    (vertices, indices)
}

/// The four heaviest joints of a point, and their weights. One with none follows the joint that `add_skin` adds last.
fn binding(skin: &SkinDeformer, point: usize) -> [[f32; 4]; 2] {
    let mut joints = [skin.clusters.len() as f32, 0.0, 0.0, 0.0];
    let mut weights = [1.0, 0.0, 0.0, 0.0];
    if let Some(vertex) = skin.vertices.get(point) {
        let sorted = skin.weights.iter().skip(vertex.weight_begin as usize).take(vertex.num_weights.min(4) as usize);
        for (slot, weight) in sorted.enumerate() {
            joints[slot] = weight.cluster_index as f32;
            weights[slot] = weight.weight as f32;
        }
    }
    [joints, weights]
}

fn add_column<const N: usize>(glb: &mut Glb, vertices: &[Corner], of: impl Fn(&Corner) -> [f32; N]) -> Result<Value> {
    glb.check_room(vertices.len() * N * 4)?;
    Ok(glb.add_floats(N, Vec::from_iter(vertices.iter().map(of)).as_flattened())?.into())
}

fn add_morph_target(glb: &mut Glb, vertices: &[Corner], channel: &BlendChannel) -> Result<Value> {
    let Some(shape) = &channel.target_shape else { return Ok(json!({})) };
    let offset = |offsets: &[ufbx::Vec3], point| {
        offsets.get(ufbx::get_blend_shape_offset_index(shape, point) as usize).map_or([0.0; 3], |&it| vector(it))
    };
    let mut target = json!({"POSITION": add_column(glb, vertices, |it| offset(&shape.position_offsets, it.point))?});
    if !shape.normal_offsets.is_empty() {
        target["NORMAL"] = add_column(glb, vertices, |it| offset(&shape.normal_offsets, it.point))?;
    }
    Ok(target)
}

/// A glTF primitive without its material.
fn add_part(glb: &mut Glb, mesh: &Mesh, part: &MeshPart) -> Result<Value> {
    glb.check_room(part.num_triangles * 12)?;
    let (vertices, indices) = triangulate(mesh, part);
    let mut attributes = json!({
        "POSITION": add_column(glb, &vertices, |it| vector(mesh.vertices[it.point]))?,
        "NORMAL": add_column(glb, &vertices, |it| it.normal)?,
    });
    if mesh.vertex_uv.exists {
        attributes["TEXCOORD_0"] = add_column(glb, &vertices, |it| it.uv)?;
    }
    if mesh.vertex_color.exists {
        attributes["COLOR_0"] = add_column(glb, &vertices, |it| it.color)?;
    }
    if let Some(skin) = skin_of(mesh) {
        attributes["JOINTS_0"] = add_column(glb, &vertices, |it| binding(skin, it.point)[0])?;
        attributes["WEIGHTS_0"] = add_column(glb, &vertices, |it| binding(skin, it.point)[1])?;
    }
    let targets = channels_of(mesh).map(|channel| add_morph_target(glb, &vertices, channel));
    let targets = targets.collect::<Result<Vec<_>>>()?;
    Ok(json!({"attributes": attributes, "targets": targets, "indices": glb.add_indices(&indices)?}))
}

/// The meshes that have been added. Nodes may share a mesh, and yet give it materials of their own.
#[derive(Default)]
pub(super) struct Meshes {
    /// By ufbx's number for the mesh: the slot of each part's material, and its primitive.
    parts: FxHashMap<u32, Vec<(usize, Value)>>,
    /// By ufbx's numbers for the mesh and for the materials.
    indices: FxHashMap<(u32, Vec<u32>), usize>,
}

impl Meshes {
    /// Gives the index of the glTF mesh that a node draws.
    pub fn add(&mut self, glb: &mut Glb, node: &Node, mesh: &Mesh) -> Result<usize> {
        let id = mesh.element.typed_id;
        let key = (id, Vec::from_iter(node.materials.iter().map(|material| material.element.typed_id)));
        if let Some(&index) = self.indices.get(&key) {
            return Ok(index);
        }
        if let Entry::Vacant(entry) = self.parts.entry(id) {
            if mesh.vertex_indices.iter().any(|&point| point as usize >= mesh.vertices.len()) {
                return Err(damaged("a face names a vertex that its mesh does not have"));
            }
            let parts = mesh.material_parts.iter().filter(|part| part.num_triangles > 0);
            let parts = parts.map(|part| Ok((part.index as usize, add_part(glb, mesh, part)?)));
            entry.insert(parts.collect::<Result<_>>()?);
        }
        let mut primitives = Vec::new();
        for (slot, mut primitive) in self.parts[&id].clone() {
            primitive["material"] = key.1.get(slot).copied().into();
            primitives.push(primitive);
        }
        let weights = Vec::from_iter(channels_of(mesh).map(|channel| channel.weight));
        let index = glb.add("meshes", json!({"primitives": primitives, "weights": weights}));
        self.indices.insert(key, index);
        Ok(index)
    }
}

fn columns(it: &ufbx::Matrix) -> [f32; 16] {
    [it.m00, it.m10, it.m20, 0.0, it.m01, it.m11, it.m21, 0.0, it.m02, it.m12, it.m22, 0.0, it.m03, it.m13, it.m23, 1.0]
        .map(|it| it as f32)
}

/// The last joint is the node itself, for the points that no bone moves.
pub(super) fn add_skin(glb: &mut Glb, node: &Node, mesh: &Mesh) -> Result<Option<usize>> {
    let Some(skin) = skin_of(mesh) else { return Ok(None) };
    let own = (node.element.typed_id, columns(&node.geometry_to_node));
    let of_cluster = |cluster: &ufbx::SkinCluster| match &cluster.bone_node {
        Some(bone) => (bone.element.typed_id, columns(&cluster.geometry_to_bone)),
        None => own,
    };
    let (joints, matrices): (Vec<_>, Vec<_>) = (&skin.clusters).into_iter().map(of_cluster).chain([own]).unzip();
    let matrices = glb.add_floats(16, matrices.as_flattened())?;
    Ok(Some(glb.add("skins", json!({"joints": joints, "inverseBindMatrices": matrices}))))
}
