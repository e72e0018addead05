//! A model's nodes in a document.

use super::{go_to_step, open_scene, open_workspace, path};
use crate::support::gltf::Gltf;
use crate::support::{Folder, MAIN, assert_has};
use cuelight::base::FieldEdit;
use cuelight::documents::AnyDocument;
use cuelight::documents::scene::{Destination, PRESETS};
use cuelight_runtime::components::Component;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::Value;
use cuelight_runtime::world::World;
use serde_json::json;
use std::sync::Arc;

const ROBOT: &str = r#"(id: "r", name: "R", components: [Model(id: "m", source: "m.glb")])"#;

fn paths(world: &World) -> String {
    world.all().map(|key| world.path(key)).collect::<Vec<_>>().join(" ")
}

#[test]
fn what_the_scene_sets_on_nodes_is_saved_and_outlasts_a_change_of_the_file() {
    let folder = Folder::with_scene(ROBOT).with("m.glb", Gltf::tile().glb());
    let mut document = open_scene(&folder, MAIN);
    let original = document.text();
    assert_eq!(paths(document.world()), "R R/Arm R/Arm/Tile R/Base");
    document
        .set_fields(
            "Set",
            &[FieldEdit::new(&"r/Arm".into(), None, "position", Value::Vector(Vec3::Y))],
            &Default::default(),
        )
        .unwrap();
    document.create(&PRESETS[2], &Destination::Under(Some("r/Tile".into())), Vec3::Y).unwrap();
    document.delete(&["r/Base".into()]).unwrap();
    document.add_component(&["r".into()], &Component::Collider(Default::default())).unwrap();
    document.save().unwrap();
    assert_has(&folder.read(MAIN), "Box(size: (1.0, 1.0, 0.01))");

    let mut longer = Gltf::tile();
    longer.json["scenes"][0]["nodes"] = json!([longer.add("nodes", json!({"name": "Hip", "children": [2]})), 1]);
    folder.write("m.glb", longer.glb());
    document.assets().invalidate("m.glb");
    document.refresh_instances(&[path("m.glb")]);
    let mut played = folder.start();
    assert_eq!(played.said(), "");
    for world in [document.world(), &played.game.world()] {
        assert_eq!(paths(world), "R R/Hip R/Hip/Arm R/Hip/Arm/Tile R/Hip/Arm/Tile/Sphere");
        assert_eq!(world.world_position(world.find_path("R/Hip/Arm/Tile/Sphere").unwrap()), Vec3::Y);
    }
    go_to_step(&mut document, 0);
    assert_eq!(document.text(), original);
}

#[test]
fn moving_one_model_leaves_the_others_loaded() {
    let folder = Folder::with_scene(ROBOT).with("m.glb", Gltf::tile().glb()).with("other.glb", Gltf::tile().glb());
    let mut work = open_workspace(&folder);
    let other = work.assets().model("other.glb");
    work.actions().move_asset(&path("m.glb"), "models/robot.glb").unwrap();
    assert!(work.assets().model("m.glb").is_missing);
    assert_eq!(paths(work.world()), "R R/Arm R/Arm/Tile R/Base");
    assert!(Arc::ptr_eq(&other, &work.assets().model("other.glb")));
}
