use super::{DRACO, assert_outlasts_damage, complaint, sound_model};
use crate::support::gltf::Gltf;
use crate::support::{Folder, assert_has};
use cuelight_runtime::assets::Container;
use cuelight_runtime::glam::{Vec2, Vec3};
use serde_json::json;

const MESHOPT: &str = "EXT_meshopt_compression";

/// The tile, with its positions, its normals and its triangles each compressed in another way.
pub fn packed_tile() -> Gltf {
    let mut tile = Gltf::tile();
    let positions = [[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [-0.5, 0.5, 0.0], [0.5, 0.5, 0.0]];
    let positions = meshopt::encode_filter_exp(&positions, 16, meshopt::EncodeExpMode::Separate);
    let normals = meshopt::encode_filter_oct::<i8>(&[[0.0, 0.0, 1.0, 0.0]; 4], 8);
    let streams = [
        (meshopt::encode_vertex_buffer(&positions), "ATTRIBUTES", "EXPONENTIAL", 4, 12, 5126, "VEC3"),
        (meshopt::encode_vertex_buffer(&normals), "ATTRIBUTES", "OCTAHEDRAL", 4, 4, 5120, "VEC3"),
        (meshopt::encode_index_buffer(&[0, 1, 2, 2, 1, 3], 4), "TRIANGLES", "NONE", 6, 2, 5123, "SCALAR"),
    ];
    let [positions, normals, indices] = streams.map(|(bytes, mode, filter, count, stride, component, kind)| {
        let view = tile.view(&bytes.unwrap());
        let mut extension = tile.json["bufferViews"][view].take();
        for (name, value) in
            [("mode", json!(mode)), ("filter", json!(filter)), ("count", json!(count)), ("byteStride", json!(stride))]
        {
            extension[name] = value;
        }
        tile.json["bufferViews"][view] =
            json!({"buffer": 1, "byteLength": count * stride, "byteStride": stride, "extensions": {MESHOPT: extension}});
        let is_normalized = component == 5120;
        tile.add(
            "accessors",
            json!({"bufferView": view, "componentType": component, "normalized": is_normalized, "type": kind, "count": count}),
        )
    });
    *tile.primitive() =
        json!({"attributes": {"POSITION": positions, "NORMAL": normals, "TEXCOORD_0": 1}, "indices": indices});
    tile.json["extensionsRequired"] = json!([MESHOPT]);
    tile
}

#[test]
fn draco_and_meshopt_give_the_mesh_that_was_packed() {
    let folder = Folder::with_scene("")
        .with("draco.glb", DRACO)
        .with("meshopt.gltf", packed_tile().text("data.bin"))
        .with("data.bin", packed_tile().data);
    for (path, color) in [("draco.glb", [1.0, 0.2, 0.0, 1.0]), ("meshopt.gltf", [1.0; 4])] {
        let model = sound_model(&folder, path);
        let shape = &model.node("Tile").unwrap().pieces[0].shape;
        assert_eq!((shape.vertices.len(), shape.triangles.len()), (4, 2), "{path}");
        for vertex in &shape.vertices {
            let uv = Vec2::new(vertex.position.x + 0.5, 0.5 - vertex.position.y);
            assert!(vertex.position.abs().abs_diff_eq(Vec3::new(0.5, 0.5, 0.0), 1e-3), "{path}: {vertex:?}");
            assert!(vertex.normal.abs_diff_eq(Vec3::Z, 0.01) && vertex.uvs[0].abs_diff_eq(uv, 1e-3), "{vertex:?}");
            assert_eq!(vertex.color, color, "{path}");
        }
        for [a, b, c] in [0, 1].map(|triangle| shape.corners_of(triangle)) {
            assert!((b - a).cross(c - a).z > 0.99, "{path}");
        }
    }
}

#[test]
fn sizes_that_compressed_data_only_claims_are_refused() {
    let cases = [
        (2, "count", json!(1u64 << 40), "claims more data"),
        (2, "byteStride", json!(6), "its meshopt data cannot be unpacked"),
        (2, "byteLength", json!(1 << 20), "runs past its buffer"),
        (3, "filter", json!("QUATERNION"), "its meshopt data cannot be unpacked"),
        (4, "count", json!(7), "its meshopt data cannot be unpacked"),
    ];
    for (view, field, value, wanted) in cases {
        let mut tile = packed_tile();
        tile.json["bufferViews"][view]["extensions"][MESHOPT][field] = value;
        assert_has(&complaint("m.glb", tile.glb()), wanted);
    }
    // A header for a mesh in sequence, with a thousand million faces.
    let mut vast = Container::read(DRACO).unwrap();
    let header = b"DRACO\x02\x02\x01\x00\0\0\x80\x94\xeb\xdc\x03\x04\x01";
    vast.binary.as_mut().unwrap()[..header.len()].copy_from_slice(header);
    assert_has(&complaint("m.glb", vast.to_glb().unwrap()), "its Draco data cannot be unpacked");
}

#[test]
fn no_damage_to_a_compressed_model_panics() {
    assert_outlasts_damage("m.glb", DRACO, Folder::with_scene(""));
    assert_outlasts_damage("m.glb", &packed_tile().glb(), Folder::with_scene(""));
}
