//! The Hierarchy: selecting, reparenting, renaming, copying and badges.

use super::*;
use crate::support::{scene, script};
use eframe::egui::vec2;

const SCENE: &str = r#"(id: "a", name: "A", position: (1, 0, 0)), (name: "B", position: (2, 0, 0)), (name: "C", position: (6, 0, 0)),
    (name: "Shelf", position: (0, 5, 0), scale: (2, 2, 2), children: [(name: "Book")])"#;

fn opened() -> (Folder, App) {
    let folder = Folder::with_scene(SCENE).with("other.ron", scene(""));
    let app = App::open(&folder);
    (folder, app)
}

#[test]
fn several_are_selected_and_dragged_without_moving_in_the_world() {
    let (_folder, mut app) = opened();
    app.select("A");
    app.holding(Modifiers::SHIFT, |app| app.select("C"));
    app.holding(CTRL, |app| app.select("B"));
    assert_eq!(app.selected(), ["A", "C"]);
    app.drag(app.row("A"), app.row("Book") - vec2(0.0, 9.0));
    assert_eq!(app.paths(), ["B", "Shelf", "Shelf/A", "Shelf/C", "Shelf/Book"]);
    assert_eq!((app.props("Shelf/C").position, app.steps()), (Vec3::new(3.0, -2.5, 0.0), 1));
    app.drag(app.row("Book"), app.row("Book") + vec2(0.0, 150.0));
    app.drag(app.row("Shelf"), app.row("C"));
    assert!(!app.shows("cannot go under itself") && app.paths().last().unwrap() == "Book");
}

#[test]
fn renaming_in_place_searching_and_the_arrow_keys() {
    let (_folder, mut app) = opened();
    app.select("A");
    app.key(Key::ArrowDown);
    app.key(Key::F2);
    app.send(Event::Text("Bookend".into()));
    app.key(Key::Enter);
    app.key(Key::F2);
    app.send(Event::Text("Never".into()));
    app.key(Key::Escape);
    app.click("Collapse Shelf");
    assert_eq!(app.texts(Role::TreeItem), ["A", "Bookend", "C", "Shelf"]);
    app.fill("Find entities", "book");
    assert_eq!(app.texts(Role::TreeItem), ["Bookend", "Book"]);
    app.click("Clear Find entities");
    assert_eq!(app.texts(Role::TreeItem).len(), 4);
}

#[test]
fn duplicating_and_grouping() {
    let (_folder, mut app) = opened();
    app.select("Shelf");
    app.chord(CTRL, Key::D);
    app.select("B");
    app.holding(CTRL, |app| app.select("C"));
    app.context_menu(Role::TreeItem, "C", "Group");
    assert_eq!(app.paths(), ["A", "Group", "Group/B", "Group/C", "Shelf", "Shelf/Book", "Shelf 2", "Shelf 2/Book"]);
    assert_eq!((app.props("Group").position.x, app.props("Group/C").position.x, app.steps()), (4.0, 2.0, 2));
}

#[test]
fn duplicating_a_moved_copy_repeats_the_move() {
    let (_folder, mut app) = opened();
    app.select("A");
    app.chord(CTRL, Key::D);
    app.fill("Position X", "3");
    for _ in 0..2 {
        app.chord(CTRL, Key::D);
    }
    assert_eq!(["A 2", "A 3", "A 4"].map(|name| app.props(name).position.x), [3.0, 5.0, 7.0]);
}

#[test]
fn entities_are_copied_between_scenes_as_text() {
    let (_folder, mut app) = opened();
    app.select("Shelf");
    app.send(Event::Cut);
    app.settle();
    assert!(app.clipboard.starts_with("Scene(") && app.paths() == ["A", "B", "C"]);
    app.choose("Open a scene", "other.ron");
    for text in [app.clipboard.clone(), app.clipboard.clone(), "a shopping list".into()] {
        app.send(Event::Paste(text));
        app.settle();
    }
    assert!(
        app.paths() == ["Shelf", "Shelf/Book", "Shelf 2", "Shelf 2/Book"]
            && app.shows("the clipboard holds no entities")
    );
}

#[test]
fn a_badge_and_the_problems_panel_show_what_is_wrong() {
    let folder =
        Folder::with_scene(r#"(name: "Crate", components: [RigidBody()])"#).with("bad.luau", script("function ("));
    let mut app = App::open(&folder);
    assert!(app.texts(Role::Image).iter().any(|it| it.starts_with("Crate: This body has no Collider")));
    app.click("Problems tab");
    app.wait_for_text("this script does not compile");
    app.click_on(Role::ListItem, "Crate: This body");
    app.choose("Add component", "Collider");
    assert!(!app.shows("has no Collider"));
}

#[test]
fn only_the_visible_rows_of_a_large_scene_are_laid_out() {
    let folder = Folder::with_scene(&(0..20_000).map(|number| format!("(name: \"E{number}\"),")).collect::<String>());
    let mut app = App::open(&folder);
    app.chord(CTRL, Key::A);
    let rows = app.texts(Role::TreeItem);
    assert!(rows.len() < 40 && rows.contains(&"E19999".into()), "{rows:?}");
}
