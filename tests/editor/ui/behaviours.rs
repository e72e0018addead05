//! Paths in the Scene view, stock behaviours in the Inspector, and starting points.

use super::*;
use crate::support::{assert_has, press};
use cuelight_runtime::components::Path;

fn level() -> Folder {
    Folder::with_scene(
        r#"(id: "floor", name: "Floor", position: (0, 0.5, 0), scale: (12, 1, 12), components: [Mesh(id: "m")]),
        (id: "lift", name: "Lift", position: (1, 1.5, 0), scale: (2, 1, 1), components: [Mesh(id: "m", shape: Sphere)])"#,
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
    assert_points(&app, &[[1.0, 1.5, 0.0], [-3.0, 1.5, 0.0], [-3.0, 1.5, 4.0]]);
    assert_eq!(app.selected(), ["Lift"]);

    app.drag(app.rect(None, "Path point 3").center(), app.on_screen(Vec3::new(2.0, 1.5, 4.0)));
    let top = app.on_screen(Vec3::new(2.0, 3.0, 4.0));
    app.holding(Modifiers::SHIFT, |app| app.drag(app.rect(None, "Path point 3").center(), top));
    app.click("Add a point after point 2");
    app.click_at(app.rect(None, "Path point 2").center(), PointerButton::Secondary);
    assert_points(&app, &[[1.0, 1.5, 0.0], [-0.5, 2.25, 2.0], [2.0, 3.0, 4.0]]);
    assert_eq!(app.steps() - steps, 6);
    for _ in 0..6 {
        app.chord(CTRL, Key::Z);
    }
    assert_points(&app, &[[1.0, 1.5, 0.0]]);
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

    app.menu("Add", "Add cube");
    app.choose("Add component", "Pickup");
    assert_eq!(app.text().matches("trigger: true").count(), 2);
    // This brings the end of the Inspector into view.
    app.click("Remove Mesh");
    app.fill("Pickup Variable", "keys");
    app.wait_for_text("there is no variable keys");
    app.click("Make keys a game variable");
    assert_has(&folder.read("project.ron"), r#"(name: "keys")"#);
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
    assert!(app.console_lines().is_empty() && app.props("Lift").position.y < 1.5, "{:?}", app.console_lines());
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

/// Adds an entity from the Add menu, and names and places it.
fn add(app: &mut App, item: &str, name: &str, position: [&str; 3]) {
    app.menu("Add", item);
    app.click_on(Role::TextInput, "Name");
    app.type_over(name);
    app.key(Key::Enter);
    fill_vector(app, "Position", position);
}

fn fill_vector(app: &mut App, label: &str, numbers: [&str; 3]) {
    for (axis, number) in ["X", "Y", "Z"].into_iter().zip(numbers) {
        app.fill(&format!("{label} {axis}"), number);
    }
}

#[test]
fn the_key_and_the_door_of_the_first_level_are_made_as_the_manual_says() {
    let folder = Folder::sample("third-person");
    let mut app = App::open(&folder);
    app.harness.set_size(eframe::egui::vec2(1440.0, 1400.0));
    add(&mut app, "Add sphere", "Key", ["-7", "1", "5"]);
    app.choose("Add component", "Pickup");
    app.fill("Pickup Variable", "keys");
    app.click("Make keys a game variable");
    add(&mut app, "Add cube", "Door", ["0", "1.5", "-8"]);
    fill_vector(&mut app, "Scale", ["20", "3", "0.5"]);
    app.choose("Add component", "Actions");
    app.choose("Add rule", "Collision");
    app.choose("Choose Rule 1 When Group", "player");
    app.click("Rule 1 Add condition");
    app.choose("Choose Rule 1 Condition 1 Variable", "keys");
    app.choose("Rule 1 Add action", "Tween field");
    app.choose("Rule 1 Action 1 Field", "Position");
    app.fill("Rule 1 Action 1 Value Y", "-1.6");
    app.chord(CTRL, Key::S);

    let door_after = |keys: &[(&str, usize)]| {
        let mut played = folder.start();
        for &(key, frames) in keys {
            played.send(&[press(key, true)]).frames(frames).send(&[press(key, false)]);
        }
        assert_eq!(played.frames(70).said(), "");
        let world = played.game.world();
        world.world_position(world.find_path("Door").unwrap()).y
    };
    assert_eq!(door_after(&[("KeyW", 170)]), 1.5);
    assert_eq!(door_after(&[("KeyA", 84), ("KeyD", 84), ("KeyW", 170)]), -1.6);
}

#[test]
fn a_figure_that_becomes_a_player_gets_an_animator_for_its_clips() {
    let folder = Folder::with_scene(r#"(name: "Hero", components: [Model(source: "hero.glb")])"#)
        .with("hero.glb", crate::support::gltf::Gltf::animated().glb());
    let mut app = App::open(&folder);
    app.select("Hero");
    app.choose("Add component", "Third-person player");
    assert_eq!(app.text().matches("Animator(").count(), 1);
}

#[test]
fn a_new_component_comes_into_view_and_a_warning_moves_no_field() {
    let folder = Folder::with_scene(r#"(name: "Key", components: [Mesh(), Collider(), Light()]), (name: "Door")"#);
    let mut app = App::open(&folder);
    app.select("Key");
    app.choose("Add component", "Pickup");
    let before = app.rect(None, "Pickup Variable");
    assert!(app.rect(None, "Pickup Effect").bottom() < app.harness.ctx.content_rect().bottom(), "{before}");
    app.fill("Pickup Variable", "keys");
    app.wait_for_text("there is no variable");
    assert_eq!(app.rect(None, "Pickup Variable"), before);
}
