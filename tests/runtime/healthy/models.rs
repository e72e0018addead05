use crate::support::gltf::Gltf;
use crate::support::{Folder, assert_has};
use cuelight_runtime::assets::shape::bounds_of;
use cuelight_runtime::assets::{Assets, ModelFile};
use cuelight_runtime::glam::Vec3;
use serde_json::{Value, json};
use std::sync::Arc;

fn load(bytes: impl AsRef<[u8]>) -> Arc<ModelFile> {
    Assets::new(Folder::with_scene("").with("m.glb", bytes).project().files.clone()).model("m.glb")
}

fn edited(edit: fn(&mut Value)) -> Vec<u8> {
    let mut model = Gltf::animated().with_material(json!({}));
    edit(&mut model.json);
    model.glb()
}

#[test]
fn what_the_format_allows_loads_whole() {
    let tile = Gltf::tile();
    let escaped: String = tile.data.iter().map(|byte| format!("%{byte:02x}")).collect();
    let mut extra_chunk = tile.glb();
    let binary = extra_chunk.len() - tile.data.len() - 8;
    extra_chunk.splice(binary..binary, *b"\x04\0\0\0MINEdata");
    let length = extra_chunk.len() as u32;
    extra_chunk[8..12].copy_from_slice(&length.to_le_bytes());
    let files = [
        edited(|it| it["scenes"] = json!([{"name": "Empty"}, {"nodes": [2, 1]}])),
        edited(|it| it["extensionsRequired"] = json!(["KHR_lights_punctual"])),
        edited(|it| it["animations"][0]["channels"][0]["target"] = json!({"path": "pointer"})),
        edited(|it| it["accessors"][0]["count"] = json!(4.0)),
        edited(|it| it["accessors"][0]["componentType"] = json!(5126.0)),
        edited(|it| it["nodes"][2]["children"] = json!([0.0])),
        edited(|it| it["nodes"][0]["extras"] = json!("any value")),
        edited(|it| it["meshes"][0]["primitives"][0]["attributes"]["_HEAT"] = json!(1)),
        tile.text(&format!("data:application/octet-stream,{escaped}")).into(),
        extra_chunk,
    ];
    for (number, bytes) in files.iter().enumerate() {
        let model = load(bytes);
        assert_eq!(model.problems, [], "file {number}");
        assert_eq!(model.collision_mesh(None), load(tile.glb()).collision_mesh(None), "file {number}");
    }
}

#[test]
fn what_is_left_out_gives_one_warning() {
    let sourceless = edited(|it| {
        it["textures"] = json!([{}]);
        it["materials"][0]["emissiveTexture"] = json!({"index": 0});
    });
    let sheen = edited(|it| {
        it["extensionsRequired"] = json!(["KHR_materials_sheen"]);
    });
    for (bytes, wanted) in [(&sourceless, "has no PNG, JPEG"), (&sheen, "KHR_materials_sheen")] {
        let model = load(bytes);
        assert!(model.problems.len() == 1 && !model.problems[0].is_error() && !model.is_missing);
        assert_has(&model.problems[0].message, wanted);
    }
}

/// The tile's node is scaled to a hundredth, and its one joint stands 2 m up.
fn skinned(weights: &[f32]) -> Vec<u8> {
    let mut model = Gltf::tile();
    model.attribute("JOINTS_0", "VEC4", &[0.0; 16]);
    model.attribute("WEIGHTS_0", "VEC4", weights);
    model.json["nodes"][0]["skin"] = model.add("skins", json!({"joints": [1]})).into();
    model.json["nodes"][0]["scale"] = json!([0.01, 0.01, 0.01]);
    model.json["nodes"][1]["translation"] = json!([0, 2, 0]);
    model.glb()
}

const SKINNED_BOUNDS: [Vec3; 2] = [Vec3::new(-0.5, 1.5, 0.0), Vec3::new(0.5, 2.5, 0.0)];

#[test]
fn weights_that_are_not_numbers_are_mended() {
    let mut weights = [1.0, 0.0, 0.0, 0.0].repeat(4);
    weights[..4].fill(f32::NAN);
    let model = load(skinned(&weights));
    assert!(model.problems.len() == 1 && !model.problems[0].is_error());
    assert_has(&model.problems[0].message, "the skin weights of 1 of its vertices");
    assert_eq!(bounds_of(model.collision_mesh(None).0), Some(SKINNED_BOUNDS));
}

#[test]
fn a_vertex_with_no_weight_moves_as_its_neighbours_do() {
    let mut model = Gltf::tile();
    model.attribute("JOINTS_0", "VEC4", &[[0.0; 4], [1.0; 4], [1.0; 4], [1.0; 4]].concat());
    model.attribute("WEIGHTS_0", "VEC4", &[[f32::NAN; 4], [0.25; 4], [0.25; 4], [0.0; 4]].concat());
    model.json["nodes"][0]["skin"] = model.add("skins", json!({"joints": [2, 1]})).into();
    model.json["nodes"][1]["translation"] = json!([0, 2, 0]);
    assert_eq!(bounds_of(load(model.glb()).collision_mesh(None).0), Some(SKINNED_BOUNDS));
}

#[test]
fn a_skinned_models_collider_and_outline_are_where_it_is_drawn() {
    let bytes = skinned(&[1.0, 0.0, 0.0, 0.0].repeat(4));
    let model = load(&bytes);
    let in_own_space = model.rest_shapes(model.node("Tile").unwrap())[0].bounds;
    assert!(in_own_space.iter().zip(SKINNED_BOUNDS).all(|(own, drawn)| (*own * 0.01).abs_diff_eq(drawn, 1e-4)));
    for owner in ["e", "e:findByPath('Arm/Tile')"] {
        let body = format!(
            "local e = Scene.create('E') e:addComponent('Model', {{ source = 'm.glb' }})
            {owner}:addComponent('Collider', {{ shape = {{ kind = 'Mesh' }} }})
            near(Physics.raycast(v(0.4, 2.3, 3), v(0, 0, -1)).distance, 3)
            assert(not Physics.raycast(v(0, 0.001, 3), v(0, 0, -1)))"
        );
        Folder::luau(&body).with("m.glb", &bytes).passes();
    }
}
