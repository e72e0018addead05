//! The Paint tool.

use super::*;

fn painting(folder: &Folder, asset: &str) -> App {
    let mut app = App::open(folder);
    app.zoom_out(2.5);
    app.select_asset(asset);
    app.key(Key::B);
    app
}

#[test]
fn tiles_go_singly_in_lines_and_in_rectangles_and_each_stroke_is_one_step() {
    let folder = with_kit("");
    let mut app = painting(&folder, "kit/floor.glb");
    let empty = app.text();
    app.point_at(ground(1.0, 1.0));
    assert!(app.value("Cell size").starts_with('4') && app.text() == empty);
    app.click_point(ground(1.0, 1.0));
    assert_eq!(app.layout_of("Floor"), [[2.0, 2.0, 0.0]]);
    // Painting over a piece does not stack another on it.
    app.drag_between(ground(1.0, 1.0), ground(-7.0, 1.0));
    assert_eq!(app.layout_of("Floor"), [[-6.0, 2.0, 0.0], [-2.0, 2.0, 0.0], [2.0, 2.0, 0.0]]);
    app.click_point(ground(1.0, 1.0));
    assert_eq!(app.steps(), 2);

    app.click("Paint a line");
    app.key(Key::T);
    app.drag_between(ground(-7.0, -7.0), ground(1.0, -6.0));
    assert_eq!(app.layout_of("Floor").iter().filter(|it| it[1..] == [-6.0, 90.0]).count(), 3);
    app.click("Paint a rectangle");
    app.fill("Grid height", "3");
    app.drag_between(vec3(-7.0, 3.0, -7.0), vec3(1.0, 3.0, -1.0));
    assert_eq!(app.all_named("Floor").iter().filter(|it| it.position.y == 3.0).count(), 6);
    assert_eq!((app.all_named("Floor").len(), app.steps()), (12, 4));

    let painted = app.text();
    app.start_drag(app.on_screen(vec3(5.0, 3.0, 5.0)), app.on_screen(vec3(9.0, 3.0, 1.0)), PointerButton::Primary);
    app.key(Key::Escape);
    app.button(app.on_screen(Vec3::ZERO), PointerButton::Primary, false);
    assert_eq!(app.text(), painted);
    for _ in 0..4 {
        app.chord(CTRL, Key::Z);
    }
    assert_eq!(app.text(), empty);
}

#[test]
fn walls_go_on_edges_facing_in_and_a_doorway_takes_a_walls_place() {
    let folder = with_kit("");
    let mut app = painting(&folder, "kit/wall.glb");
    app.click("Paint a rectangle");
    app.drag_between(ground(-3.0, 1.0), ground(3.0, 3.0));
    let room = [
        [-4.0, 2.0, 90.0],
        [-2.0, 0.0, 0.0],
        [-2.0, 4.0, 180.0],
        [2.0, 0.0, 0.0],
        [2.0, 4.0, 180.0],
        [4.0, 2.0, 270.0],
    ];
    assert_eq!(app.layout_of("Wall"), room);
    app.click("Paint singly");
    app.drag_between(ground(-15.0, 4.3), ground(-6.0, 4.3));
    assert_eq!(app.all_named("Wall").len(), 9, "{:?}", app.layout_of("Wall"));

    app.select_asset("kit/doorway.glb");
    // The click is high on the back of the wall, far from where its ray meets the floor.
    app.click_point(vec3(2.0, 3.0, 4.5));
    assert_eq!((app.layout_of("Doorway"), app.all_named("Wall").len()), (vec![[2.0, 4.0, 180.0]], 8));
    app.select_asset("kit/barrel.glb");
    assert!(app.value("Cell size").starts_with('4'));
    app.click("On corners");
    app.click_point(ground(7.0, 1.0));
    assert_eq!(app.layout_of("Barrel"), [[8.0, 0.0, 0.0]]);
    app.click("Use 1 m");
    assert!(app.value("Cell size").starts_with('1'));
}

#[test]
fn pieces_whose_origins_are_at_their_corners_fill_their_cells_too() {
    let folder = with_kit("");
    let mut app = painting(&folder, "other/slab.glb");
    app.click_point(ground(1.0, 1.0));
    app.key(Key::T);
    app.click_point(ground(4.0, 1.0));
    assert_eq!(app.layout_of("Slab"), [[0.0, 3.0, 0.0], [6.0, 3.0, 90.0]]);
    // This one lies along Z.
    app.select_asset("other/fence.glb");
    app.click_point(ground(1.5, 0.3));
    assert_eq!(app.layout_of("Fence"), [[0.0, 0.0, 90.0]]);
}

#[test]
fn a_picked_piece_brings_its_height_turn_and_grid_and_erasing_keeps_to_one_form() {
    let turned =
        r#"(name: "Old", position: (1, 2, 0), rotation: (0, 90, 0), components: [Model(source: "kit/grate.glb")]),"#;
    let folder =
        with_kit(&[turned, &piece("Prop", "barrel", "(0, 2, 0)"), &piece("Prop", "crate", "(2, 2, 1)")].concat());
    let mut app = App::open(&folder);
    app.zoom_out(1.5);
    app.point_at(vec3(2.5, 2.05, -1.5));
    app.key(Key::I);
    app.click_point(vec3(4.0, 2.0, 1.0));
    let grate = app.props("Grate");
    assert_eq!((grate.position, grate.rotation), (vec3(5.0, 2.0, 0.0), Vec3::Y * 90.0));

    app.key(Key::X);
    app.drag_between(vec3(0.0, 2.5, 0.0), vec3(2.0, 2.5, 1.0));
    assert_eq!(["Prop", "Old", "Grate"].map(|stem| app.all_named(stem).len()), [0, 1, 1]);
    app.click("Paint a rectangle");
    app.drag_between(vec3(0.0, 2.05, 0.0), vec3(6.0, 2.05, 1.0));
    assert_eq!((app.paths().len(), app.steps()), (0, 3));
}

#[test]
fn scattered_props_stand_on_surfaces_apart_with_their_own_turns_and_sizes() {
    let folder = with_kit(r#"(name: "Hill", position: (0, 1, 0), scale: (20, 2, 20), components: [Mesh()])"#);
    let mut app = App::open(&folder);
    app.select_asset("kit/barrel.glb");
    app.key(Key::B);
    app.click("Scatter on surfaces");
    app.drag_between(vec3(-8.0, 2.0, 0.0), vec3(8.0, 2.0, 0.0));
    let barrels = app.all_named("Barrel");
    assert!(barrels.len() >= 6 && app.steps() == 1, "{barrels:?}");
    for (index, barrel) in barrels.iter().enumerate() {
        assert!(barrel.position.y == 2.0 && barrel.position.z.abs() < 1.1 && (0.85..=1.15).contains(&barrel.scale.x));
        assert!(barrels[..index].iter().all(|other| other.position.distance(barrel.position) > 1.3));
    }
    assert!(barrels.iter().any(|it| it.rotation != barrels[0].rotation && it.scale != barrels[0].scale));
}

#[test]
fn a_prefab_keeps_its_own_turn_and_goes_into_the_selected_group() {
    let folder = with_kit(r#"(name: "Group", position: (1, 0, 0), rotation: (0, 90, 0), scale: (2, 2, 2))"#);
    let mut app = painting(&folder, "lamp.ron");
    app.fill("Cell size", "2");
    app.select("Group");
    assert!(app.shows("Painting lamp.ron into Group"));
    app.click_point(ground(3.3, 1.2));
    let world = app.work().world();
    let (scale, rotation, position) =
        world.matrix(world.find_path("Group/Lamp").unwrap()).to_scale_rotation_translation();
    assert!(
        position.abs_diff_eq(ground(3.0, 1.0), 1e-3) && scale.abs_diff_eq(Vec3::splat(2.0), 1e-3),
        "{position} {scale}"
    );
    assert!((cuelight_runtime::base::math::quat_to_euler(rotation).y - 30.0).abs() < 0.02);
}

#[test]
fn too_large_a_stroke_and_a_scene_that_is_no_prefab_are_refused() {
    let folder = with_kit("").with("level.ron", scene("(), ()"));
    let mut app = painting(&folder, "kit/barrel.glb");
    app.click("Paint a rectangle");
    app.fill("Cell size", "1");
    app.zoom_out(10.0);
    app.drag_between(ground(-60.0, -60.0), ground(60.0, 60.0));
    assert!(app.shows("at most 10000 pieces"));
    app.select_asset("level.ron");
    app.click_point(Vec3::ZERO);
    assert!(app.shows("has 2 top-level entities") && app.steps() == 0);
}
