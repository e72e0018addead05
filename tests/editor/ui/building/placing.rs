//! Dropping models: their colliders, their height, and their facing.

use super::*;
use cuelight_runtime::components::{Collider, ModelPart, Shape};

fn drop_at(app: &mut App, asset: &str, point: Vec3) {
    let tile = app.asset(asset);
    app.drag(tile, app.on_screen(point));
}

fn shapes(app: &App, path: &str) -> Vec<Shape> {
    app.components::<Collider>(path).iter().map(|collider| collider.shape).collect()
}

#[test]
fn a_folder_or_a_model_comes_with_its_collider_even_after_a_move() {
    let folder = with_kit("");
    let mut app = App::open(&folder);
    app.asset_menu("kit/wall.glb", "Place in the scene");
    app.asset_menu("kit", "Place with a convex collider");
    app.asset_menu("kit/crate.glb", "Place with a box collider");
    app.asset_menu("kit/torch.glb", "Place with no collider");
    let settings = folder.read("project.ron");
    app.asset_menu("kit", "Rename or move…");
    app.type_over("dungeon");
    app.key(Key::Enter);
    for model in ["barrel", "crate", "torch"] {
        app.asset_menu(&format!("dungeon/{model}.glb"), "Place in the scene");
    }
    let found = ["Wall", "Barrel", "Crate", "Torch"].map(|name| shapes(&app, name));
    assert_eq!(found, [vec![], vec![Shape::Convex], vec![Shape::Box { size: Vec3::splat(1.2) }], vec![]]);
    app.select("Wall");
    for _ in 0..4 {
        app.chord(CTRL, Key::Z);
    }
    assert_eq!(folder.read("project.ron"), settings);
    for _ in 0..3 {
        app.chord(CTRL, Key::Z);
    }
    assert!(folder.project().settings.model_colliders.is_empty());
}

#[test]
fn marked_nodes_get_the_colliders_but_only_in_models_that_are_set_to_have_them() {
    let cube: &[[[f32; 3]; 2]] = &[[[-1.0, 0.0, -1.0], [1.0, 1.0, 1.0]]];
    let hut = Gltf::boxes(&[("Roof", cube), ("Walls-col", cube), ("Ramp-colonly.001", cube)]).glb();
    let gate = Gltf::boxes(&[("Frame", cube), ("Door", cube)]).glb();
    let folder = with_kit("").with("set/hut.glb", hut).with("set/gate.glb", gate);
    let mut app = App::open(&folder);
    app.asset_menu("set/hut.glb", "Place in the scene");
    app.asset_menu("set", "Place with a mesh collider");
    app.asset_menu("set/hut.glb", "Place in the scene");
    app.asset_menu("set/gate.glb", "Place in the scene");
    let is_solid = |path| shapes(&app, path) == [Shape::Mesh];
    assert_eq!(["Hut 2/Walls-col", "Hut 2/Ramp-colonly.001", "Gate/Frame", "Gate/Door"].map(is_solid), [true; 4]);
    assert_eq!(["Hut/Walls-col", "Hut 2", "Hut 2/Roof", "Gate"].map(is_solid), [false; 4]);
    let is_drawn = |path| app.components::<ModelPart>(path)[0].enabled;
    assert_eq!(
        ["Hut/Ramp-colonly.001", "Hut 2/Walls-col", "Hut 2/Ramp-colonly.001"].map(is_drawn),
        [true, true, false]
    );
    app.chord(CTRL, Key::S);
    assert_eq!(cuelight_runtime::check::check(&folder.project()), []);
}

#[test]
fn a_wall_ignores_the_bumps_of_a_floor_and_so_does_a_prop_that_snaps() {
    let table = r#"(name: "Table", position: (-4, 0.4, 2), scale: (2, 0.8, 2), components: [Mesh()]),"#;
    let folder = with_kit(&[&piece("Floor", "floor", "(0, 3.2, 0)"), table].concat());
    let mut app = App::open(&folder);
    drop_at(&mut app, "kit/wall.glb", vec3(-0.2, 3.2, -1.6));
    drop_at(&mut app, "kit/barrel.glb", vec3(1.2, 3.2, 1.2));
    app.click("Snap to steps");
    drop_at(&mut app, "kit/crate.glb", vec3(-1.1, 3.2, 1.1));
    drop_at(&mut app, "kit/barrel.glb", vec3(-4.0, 0.8, 2.5));
    drop_at(&mut app, "kit/grate.glb", ground(4.0, 0.0));
    let heights = ["Barrel", "Wall", "Crate", "Barrel 2", "Grate"].map(|name| app.props(name).position.y);
    assert_eq!(heights, [3.2328, 3.2, 3.2, 0.8, 0.0]);
    assert_eq!(app.props("Crate").position, vec3(-1.0, 3.2, 1.0));
}

#[test]
fn a_torch_faces_out_of_a_wall_unless_that_is_turned_off() {
    let folder = with_kit(r#"(name: "Wall", rotation: (0, 90, 0), components: [Model(source: "kit/wall.glb")])"#);
    let mut app = App::open(&folder);
    drop_at(&mut app, "kit/torch.glb", vec3(0.5, 2.5, 1.0));
    let torch = app.props("Torch");
    assert!(torch.position.abs_diff_eq(vec3(0.5, 2.5, 1.0), 0.011) && torch.rotation == Vec3::Y * 90.0, "{torch:?}");

    // Dragged by its centre to the end of the wall, it turns the corner.
    app.click("Snap to surfaces");
    app.drag_between(torch.position, vec3(0.0, 1.0, 2.0));
    let torch = app.props("Torch");
    assert!(torch.position.abs_diff_eq(vec3(0.0, 1.0, 2.0), 0.011) && torch.rotation == Vec3::ZERO, "{torch:?}");

    app.click("Snapping steps");
    app.click("Face out of walls");
    app.key(Key::Escape);
    drop_at(&mut app, "kit/torch.glb", vec3(0.5, 2.5, -1.0));
    assert_eq!(app.props("Torch 2").rotation, Vec3::ZERO);
}

#[test]
fn a_vertex_is_dragged_onto_another() {
    let folder =
        with_kit(&[piece("Low", "crate", "(0.13, 0, 0.27)"), piece("High", "barrel", "(3.41, 0.2, -1)")].concat());
    let mut app = App::open(&folder);
    app.select("High");
    let modifiers = Modifiers::NONE;
    app.send(Event::Key { key: Key::V, physical_key: None, pressed: true, repeat: false, modifiers });
    app.drag_between(vec3(3.88, 0.25, -0.5), vec3(0.7, 1.2, 0.84));
    assert_eq!((app.props("High").position, app.steps()), (vec3(0.23, 1.2, 0.37), 1));
}
