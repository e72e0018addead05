//! FBX and OBJ, as ufbx reads them, turned into glTF in metres with Y up.

mod clips;
mod loading;
mod materials;
mod meshes;

pub(super) use loading::libraries_named_by;

use super::glb::{Glb, list};
use super::links;
use cuelight_runtime::assets::{Container, ModelSource};
use cuelight_runtime::base::{Code, ProjectPath, Result};
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Mutex, PoisonError};

/// How much of the latest conversions is kept. The Scene view, the checks and each run all load the same files.
const MAX_KEPT_BYTES: usize = 64 << 20;

pub(super) fn convert(source: &ModelSource) -> Result<Glb> {
    let mut libraries = Vec::new();
    let mut warnings = Vec::new();
    for name in libraries_named_by(source.path, source.bytes) {
        match read_library(source, &name) {
            Ok(bytes) => libraries.push(bytes),
            Err(error) => warnings.push(format!("it is shown without the materials of `{name}`: {error}")),
        }
    }
    let mut glb = converted(source, &libraries)?;
    for warning in warnings {
        glb.container.warn(warning);
    }
    let folder = ProjectPath::new(source.path)?.folder();
    for (index, image) in list(&glb.json()["images"].clone()).iter().enumerate() {
        if let Some(written) = image["uri"].as_str() {
            let path = links::find(source, written).map_or(written.to_owned(), |found| folder.path_to(&found));
            glb.container.json["images"][index]["uri"] = Container::uri_of(&path).into();
        }
    }
    Ok(glb)
}

/// An OBJ that has been renamed along with its library still names the old one.
fn read_library(source: &ModelSource, name: &str) -> Result<Vec<u8>> {
    let read = |name: &str| source.read(&links::find(source, name)?);
    let own_name = ProjectPath::new(source.path)?.file_name().rsplit_once('.').map(|(stem, _)| format!("{stem}.mtl"));
    read(name).or_else(|error| match own_name {
        Some(own_name) if error.code() == Code::MissingFile => read(&own_name).or(Err(error)),
        _ => Err(error),
    })
}

/// The model, with its textures' paths as they are written.
fn converted(source: &ModelSource, libraries: &[Vec<u8>]) -> Result<Glb> {
    static KEPT: Mutex<VecDeque<(u64, Glb)>> = Mutex::new(VecDeque::new());
    let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let is_obj = loading::is_obj(source.path);
    let key = BuildHasherDefault::<DefaultHasher>::default().hash_one((is_obj, source.bytes, libraries));
    if let Some((_, glb)) = kept().iter().find(|(other, _)| *other == key) {
        return Ok(glb.clone());
    }
    let scene = loading::load(source.path, source.bytes, libraries)?;
    let glb = to_gltf(&scene)?;
    // Its JSON takes about a kilobyte for each accessor.
    let weight = |glb: &Glb| glb.size() + (list(&glb.json()["accessors"]).len() + 16) * 2048;
    let mut kept = kept();
    kept.push_back((key, glb.clone()));
    let mut total: usize = kept.iter().map(|(_, glb)| weight(glb)).sum();
    while total > MAX_KEPT_BYTES
        && let Some((_, oldest)) = kept.pop_front()
    {
        total -= weight(&oldest);
    }
    Ok(glb)
}

/// The paths of the textures that a model does not hold itself.
pub(super) fn textures_named_by(path: &str, bytes: &[u8], libraries: &[Vec<u8>]) -> Vec<String> {
    let Ok(scene) = loading::load(path, bytes, libraries) else { return Vec::new() };
    let mut glb = Glb::new();
    _ = materials::add_all(&mut glb, &scene);
    list(&glb.json()["images"]).iter().filter_map(|image| Some(image["uri"].as_str()?.to_owned())).collect()
}

fn vector(it: ufbx::Vec3) -> [f32; 3] {
    [it.x as f32, it.y as f32, it.z as f32]
}

fn quaternion(it: ufbx::Quat) -> [f32; 4] {
    [it.x as f32, it.y as f32, it.z as f32, it.w as f32]
}

/// Nodes and materials keep ufbx's numbers. Its root node is in no scene, since it has no transform to give.
fn to_gltf(scene: &ufbx::Scene) -> Result<Glb> {
    let mut glb = Glb::new();
    materials::add_all(&mut glb, scene)?;
    let children = |node: &ufbx::Node| Value::from_iter(node.children.iter().map(|child| child.element.typed_id));
    let mut meshes = meshes::Meshes::default();
    for node in &scene.nodes {
        let ufbx::Transform { translation, rotation, scale } = node.local_transform;
        let mut json = json!({
            "name": &*node.element.name,
            "children": children(node),
            "translation": vector(translation),
            "rotation": quaternion(rotation),
            "scale": vector(scale),
        });
        if let Some(mesh) = &node.mesh {
            json["mesh"] = meshes.add(&mut glb, node, mesh)?.into();
            json["skin"] = meshes::add_skin(&mut glb, node, mesh)?.into();
        }
        glb.add("nodes", json);
    }
    glb.add("scenes", json!({"nodes": children(&scene.root_node)}));
    clips::add_all(&mut glb, scene)?;
    Ok(glb)
}
