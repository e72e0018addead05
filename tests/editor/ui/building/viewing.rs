//! Icons, references, isolation, and where Play begins.

use super::*;
use crate::support::script;

#[test]
fn empties_and_triggers_are_clicked_by_their_icons_and_lines_lead_to_what_they_refer_to() {
    let folder = Folder::with_scene(
        r#"(id: "a", name: "Spawn", position: (-3, 1, 0)),
        (id: "b", name: "Exit", position: (0, 3, 0), components: [Collider(trigger: true)]),
        (name: "Guard", position: (3, 1, 0), components: [Script(source: "s.luau", properties: {"route": [Entity(["a"]), Entity(["b"])]})]),
        (name: "Group", children: [(name: "Crate", components: [Mesh()])])"#,
    );
    let folder = folder.with("s.luau", script("S.properties = { route = Property.list(Property.entity()) }"));
    let mut app = App::open(&folder);
    for name in ["Spawn", "Exit", "Guard"] {
        assert!(!app.shows("route: "));
        app.click_point(app.props(name).position);
        assert_eq!(app.selected(), [name]);
    }
    assert!(app.shows("route: Spawn") && app.shows("route: Exit"));
    app.click_point(Vec3::ZERO);
    assert_eq!(app.selected(), ["Crate"]);
}

#[test]
fn isolating_leaves_the_selection_and_what_is_added_after() {
    let folder = with_kit(&[piece("Near", "crate", "(-3, 0, 0)"), piece("Far", "crate", "(3, 0, 0)")].concat());
    let mut app = App::open(&folder);
    let is_seen = |app: &mut App, x: f32| {
        app.click_point(vec3(x, 0.3, 0.0));
        !app.selected().is_empty()
    };
    app.select("Near");
    app.chord(Modifiers::SHIFT, Key::H);
    assert_eq!([3.0, -3.0].map(|x| is_seen(&mut app, x)), [false, true]);
    let tile = app.asset("kit/barrel.glb");
    app.drag(tile, app.on_screen(Vec3::ZERO));
    assert_eq!([3.0, 0.0].map(|x| is_seen(&mut app, x)), [false, true]);
    // So many at once have the scene's preview built afresh.
    let copies = scene(&piece("Copy", "barrel", "(1.5, 0, 0)").repeat(50));
    app.send(Event::Paste(copies));
    app.settle();
    assert_eq!([3.0, 1.5, -3.0].map(|x| is_seen(&mut app, x)), [false, true, true]);
    app.click("Show everything");
    assert!(is_seen(&mut app, 3.0) && app.steps() == 2);
}

#[test]
fn play_from_here_moves_the_player_for_one_run_which_replays() {
    let folder = Folder::with_scene(
        r#"(name: "Floor", position: (0, 1, 0), scale: (10, 2, 10), components: [Mesh()]),
        (name: "Guard", position: (0, 3, -4), components: [CharacterController()]),
        (name: "Hero", groups: ["player"], position: (-4, 3, -4), components: [CharacterController()])"#,
    );
    let mut app = App::open(&folder);
    let original = app.text();
    let is_there = |app: &App| app.props("Hero").position.abs_diff_eq(vec3(3.0, 3.05, 2.0), 0.01);
    app.point_at(vec3(3.0, 2.0, 2.0));
    app.key(Key::F4);
    app.wait_until(|app| app.run().frame() >= 3);
    app.key(Key::F7);
    assert!(is_there(&app), "{:?}", app.props("Hero"));
    let setup = app.run().tape().whole_recording().setup(&folder.project()).unwrap();
    let replayed = crate::support::Played::start(setup);
    let world = replayed.game.world();
    assert_eq!(world.world_position(world.find_path("Hero").unwrap()), app.props("Hero").position);
    app.menu("Run", "Replay with my changes");
    assert!(is_there(&app));
    app.key(Key::F8);
    assert_eq!((app.text(), app.steps()), (original, 0));
    app.play_past(1);
    assert!(!is_there(&app));
}

#[test]
fn without_a_player_the_camera_starts_where_the_view_is() {
    let folder = Folder::with_scene(r#"(name: "Eye", components: [Camera()])"#);
    let mut app = App::open(&folder);
    let view = app.harness.state().panels.scene.projector.unwrap().view;
    app.menu("Run", "Play from here");
    app.wait_until(|app| app.run().frame() >= 1);
    assert!(app.props("Eye").position.abs_diff_eq(view.position, 1e-3) && app.props("Eye").rotation.y == 35.0);
}

#[test]
fn the_main_scene_plays_with_a_prefabs_unsaved_edits_and_stop_comes_back() {
    let folder = with_kit(r#"(name: "Level", children: [(prefab: "lamp.ron")])"#);
    let mut app = App::open(&folder);
    app.asset_menu("lamp.ron", "Open lamp.ron");
    app.select("Lamp");
    app.key(Key::T);
    app.chord(CTRL, Key::F5);
    app.wait_until(|app| app.run().frame() >= 1);
    assert_eq!(app.props("Level/Lamp").rotation.y, 120.0);
    app.key(Key::F8);
    assert_eq!(app.work().scene().path().as_str(), "lamp.ron");
}
