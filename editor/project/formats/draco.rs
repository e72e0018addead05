//! Meshes that Draco has compressed.

use super::glb::{Glb, MAX_BYTES, index, list};
use super::{damaged, too_large};
use cuelight_runtime::base::Result;
use draco_core::{DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder};
use serde_json::Value;

const EXTENSION: &str = "KHR_draco_mesh_compression";
/// As many as the runtime takes in one mesh.
const MAX_CORNERS: u64 = 1 << 24;

fn decode(bytes: &[u8]) -> Result<Mesh> {
    let limits = DecodeLimits::default()
        .with_max_points(MAX_CORNERS)
        .with_max_faces(MAX_CORNERS / 3)
        .with_max_decoded_bytes(MAX_BYTES as u64);
    let mut mesh = Mesh::new();
    match MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh) {
        Ok(()) => Ok(mesh),
        Err(error) if error.kind() == ErrorKind::LimitExceeded => Err(too_large()),
        Err(error) => Err(damaged(format_args!("its Draco data cannot be unpacked: {error}"))),
    }
}

/// What the numbers of a normalised accessor are divided by.
fn full_scale(accessor: &Value) -> Option<f32> {
    let greatest = match index(&accessor["componentType"])? {
        5120 => 127.0,
        5121 => 255.0,
        5122 => 32767.0,
        5123 => 65535.0,
        _ => return None,
    };
    (accessor["normalized"] == true).then_some(greatest)
}

/// Points a primitive at new accessors with its unpacked data.
fn decompress_primitive(glb: &mut Glb, primitive: &mut Value, extension: &Value) -> Result {
    let mesh = decode(glb.view(&extension["bufferView"])?)?;
    for (name, id) in extension["attributes"].as_object().into_iter().flatten() {
        let Some(slot) = primitive["attributes"].get_mut(name) else { continue };
        let attribute = index(id).and_then(|id| mesh.attribute_by_unique_id(id as u32));
        let attribute = attribute.filter(|it| (1..=4).contains(&it.num_components()));
        let attribute = attribute.ok_or_else(|| damaged(format_args!("its Draco data has no {name}")))?;
        let width = usize::from(attribute.num_components());
        glb.check_room(mesh.num_points() * width * 4)?;
        let mut numbers = attribute.read_f32s(mesh.num_points(), width);
        if let Some(greatest) = index(slot).and_then(|it| full_scale(&glb.json()["accessors"][it])) {
            for number in &mut numbers {
                *number = (*number / greatest).max(-1.0);
            }
        }
        *slot = glb.add_floats(width, &numbers)?.into();
    }
    let corners: Vec<u32> = mesh.faces().iter().flatten().map(|point| point.0).collect();
    primitive["indices"] = glb.add_indices(&corners)?.into();
    // Draco gives a list of triangles, even for a strip.
    primitive["mode"] = 4.into();
    Ok(())
}

pub(super) fn decompress(glb: &mut Glb) -> Result {
    let mut meshes = list(&glb.json()["meshes"]).to_vec();
    let mut used_views = Vec::new();
    for primitive in meshes.iter_mut().filter_map(|mesh| mesh.get_mut("primitives")?.as_array_mut()).flatten() {
        let Some(extension) = primitive.get_mut("extensions").and_then(|it| it.as_object_mut()?.remove(EXTENSION))
        else {
            continue;
        };
        decompress_primitive(glb, primitive, &extension)?;
        used_views.push(extension["bufferView"].clone());
    }
    for view in &used_views {
        glb.empty_view(view);
    }
    glb.container.json["meshes"] = meshes.into();
    Ok(())
}
