//! Paths in the Scene view, stock behaviours in the Inspector, and starting points.

use super::*;
use crate::support::assert_has;
use cuelight_runtime::components::Path;

fn level() -> Folder {
    Folder::with_scene(
        r#"(id: "floor", name: "Floor", position: (0, 0.5, 0), scale: (12, 1, 12), components: [Mesh(id: "m")]),
        (id: "lift", name: "Lift", position: (1, 1, 0), scale: (2, 1, 1), components: [Mesh(id: "m", shape: Sphere)])"#,
    )
}

/// The points of the path, in the world.
fn points(app: &App) -> Vec<Vec3> {
    let world = app.work().world();
    let (key, path) = world.every::<Path>()[0];
    path.points.iter().map(|&point| world.matrix(world[key].entity).transform_point3(point)).collect()
}

#[track_caller]
fn assert_points(app: &App, wanted: &[[f32; 3]]) {
    let found = points(app);
    let is_near = |(found, &wanted): (&Vec3, &[f32; 3])| found.distance(wanted.into()) < 0.06;
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(is_near), "{found:?}");
}

#[test]
fn a_paths_points_are_clicked_onto_surfaces_dragged_inserted_and_removed_and_each_undoes() {
    let folder = level();
    let mut app = App::open(&folder);
    app.select("Lift");
    app.choose("Add component", "Follow path");
    let steps = app.steps();
    for place in [[-3.0, 1.0, 0.0], [-3.0, 1.0, 4.0]] {
        app.click_at(app.on_screen(place.into()), PointerButton::Primary);
    }
    app.key(Key::Escape);
    assert_points(&app, &[[1.0, 1.0, 0.0], [-3.0, 1.0, 0.0], [-3.0, 1.0, 4.0]]);
    assert_eq!(app.selected(), ["Lift"]);

    app.drag(app.rect(None, "Path point 3").center(), app.on_screen(Vec3::new(2.0, 1.0, 4.0)));
    let top = app.on_screen(Vec3::new(2.0, 3.0, 4.0));
    app.holding(Modifiers::SHIFT, |app| app.drag(app.rect(None, "Path point 3").center(), top));
    app.click("Add a point after point 2");
    app.click_at(app.rect(None, "Path point 2").center(), PointerButton::Secondary);
    assert_points(&app, &[[1.0, 1.0, 0.0], [-0.5, 2.0, 2.0], [2.0, 3.0, 4.0]]);
    assert_eq!(app.steps() - steps, 6);
    for _ in 0..6 {
        app.chord(CTRL, Key::Z);
    }
    assert_points(&app, &[[1.0, 1.0, 0.0]]);
}

#[test]
fn a_pickup_comes_with_its_trigger_and_its_variable() {
    let folder = level();
    let mut app = App::open(&folder);
    app.select("Lift");
    app.choose("Add component", "Pickup");
    app.fill("Pickup Amount", "5");
    let written = app.text().lines().map(str::trim).collect::<String>();
    for part in ["shape: Sphere(),trigger: true", r#"source: "@cuelight/pickup.luau",properties: {"amount": 5.0,}"#] {
        assert_has(&written, part);
    }
    assert_has(&folder.read("project.ron"), r#"(name: "coins")"#);
}

#[test]
fn copy_to_project_keeps_the_properties_and_overwrites_nothing() {
    let folder = level().with("scripts/walker.luau", "return 'mine'");
    let mut app = App::open(&folder);
    app.select("Lift");
    app.choose("Add component", "Third-person player");
    app.fill("Third-person player Turn speed", "90");
    app.click("Copy to project");
    assert_has(&app.text(), r#"source: "scripts/third-person-player/third-person-player.luau""#);
    assert_eq!(app.value("third-person-player.luau Turn speed"), "90");
    assert_eq!(folder.read("scripts/walker.luau"), "return 'mine'");
    app.play_past(5);
    assert!(app.console_lines().is_empty() && app.props("Lift").position.y < 1.0, "{:?}", app.console_lines());
}

#[test]
fn new_project_offers_starting_points() {
    let folder = Folder::empty();
    let mut app = App::build(Harness::builder(), &folder, false);
    app.click("New project…");
    app.type_over(&folder.root().display().to_string());
    assert_eq!(app.texts(Role::RadioButton), ["Empty", "Third person", "First person", "Top down"]);
    app.click_on(Role::RadioButton, "First person");
    app.click_on(Role::Button, "Create");
    assert!(app.paths().contains(&"Player/Head".to_owned()));
}
