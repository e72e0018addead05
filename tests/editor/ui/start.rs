//! The welcome screen, settings, scene tabs and the layout.

use super::*;
use crate::editor::{open_workspace, settle};
use crate::support::{assert_has, scene};
use cuelight::base::FieldEdit;
use cuelight::documents::scene::Destination;
use cuelight_runtime::schema::Value;

fn welcome(folder: &Folder) -> App {
    App::build(Harness::builder(), folder, false)
}

fn create_in(app: &mut App, folder: &std::path::Path) {
    app.type_over(&folder.display().to_string());
    app.click_on(Role::Button, "Create");
}

#[test]
fn a_new_project_has_a_camera_a_sun_and_a_floor_and_is_remembered() {
    let folder = Folder::empty().with("../taken/file", "");
    let mut app = welcome(&folder);
    app.click("New project…");
    create_in(&mut app, &folder.beside("taken"));
    app.wait_for_text("not empty");
    create_in(&mut app, &folder.beside("fresh"));
    assert_eq!(app.paths()[..3], ["Camera", "Sun", "Floor"]);
    let mut app = welcome(&folder);
    app.click_on(Role::ListItem, "fresh");
    assert_eq!(app.work().project().settings.name, "fresh");
}

#[test]
fn a_project_and_a_scene_with_much_art_are_shown_once_it_has_been_loaded_in_the_background() {
    let mut large = crate::support::gltf::Gltf::tile();
    large.view(&vec![0; 1 << 20]);
    let folder = Folder::with_scene(r#"(prefab: "prop.ron")"#)
        .with("prop.ron", scene(r#"(name: "Prop", components: [Model(source: "a.glb")])"#))
        .with("other.ron", scene(r#"(name: "Other", components: [Model(source: "b.glb")])"#))
        .with("a.glb", large.glb())
        .with("b.glb", large.glb());
    let creation = eframe::CreationContext::_new_kittest(Default::default());
    let editor = Editor::new(&creation, Home(folder.beside("home")), Some(&folder.root()));
    assert!(editor.is_opening() && editor.workspace.is_none());
    drop(editor);

    let mut app = App::open(&folder);
    assert!(app.paths().contains(&"Prop/Arm/Tile".into()));
    app.change(|work| {
        work.assets().invalidate("b.glb");
        work.open_scene_when_loaded("other.ron");
        assert_eq!(work.scene().path(), "scenes/main.ron");
    });
    assert!(app.paths().contains(&"Other/Arm/Tile".into()));

    large.json["nodes"][2]["name"] = "Leg".into();
    folder.write("b.glb", large.glb());
    let was_loaded_ahead = std::cell::Cell::new(false);
    app.wait_until(|app| {
        let status = app.work().tasks().most_visible();
        was_loaded_ahead.set(was_loaded_ahead.get() || status.is_some_and(|it| it.label == "Reloading models"));
        app.paths().contains(&"Other/Leg/Tile".into())
    });
    assert!(was_loaded_ahead.get());
}

#[test]
fn an_edit_that_needs_a_large_model_is_made_once_that_has_been_loaded_in_the_background() {
    let mut large = crate::support::gltf::Gltf::tile();
    large.view(&vec![0; 1 << 20]);
    let folder = Folder::with_scene(r#"(id: "old", name: "Old", components: [Model()])"#)
        .with("prop.ron", scene(r#"(name: "Prop", components: [Model(source: "a.glb")])"#))
        .with("other.ron", scene(""))
        .with("a.glb", large.glb());
    let mut work = open_workspace(&folder);
    let place = |work: &mut Workspace, file| work.place(&path(file), &Destination::Under(None), Vec3::ZERO);
    let tiles = |work: &Workspace| work.world().all().filter(|&key| &*work.world()[key].name == "Tile").count();
    let source = FieldEdit::new(&"old".into(), Some(0), "source", Value::Text("a.glb".into()));
    let edits: [&dyn Fn(&mut Workspace); 4] = [
        &|work| place(work, "a.glb"),
        &|work| place(work, "prop.ron"),
        &|work| work.set_fields("Set source", vec![source.clone()]),
        &|work| work.paste_entities(scene(r#"(components: [Model(source: "a.glb")])"#)),
    ];
    for (done, edit) in edits.into_iter().enumerate() {
        settle(&mut work);
        work.assets().invalidate("a.glb");
        edit(&mut work);
        assert_eq!(tiles(&work), done);
        settle(&mut work);
        assert_eq!(tiles(&work), done + 1);
    }

    work.assets().invalidate("a.glb");
    place(&mut work, "a.glb");
    work.open_scene("other.ron");
    settle(&mut work);
    assert_eq!(tiles(&work), 0);
}

#[test]
fn a_sample_opens_as_a_copy() {
    let folder = Folder::empty();
    let mut app = welcome(&folder);
    app.click("playground");
    create_in(&mut app, &folder.root());
    assert!(app.paths().contains(&"Player".into()) && folder.root().join("scripts/player.luau").exists());
}

#[test]
fn settings_are_edited_written_and_undone() {
    let folder =
        Folder::with_scene("").with("project.ron", "// Mine.\nProject(version: 1)").with("music.ron", scene("()"));
    let mut app = App::open(&folder);
    // Tall enough for all the settings.
    app.harness.set_size(eframe::egui::vec2(1440.0, 1600.0));
    app.click("Settings tab");
    app.fill("Project Width", "800");
    app.fill("Project Gravity Y", "-3");
    app.click("Add to Project Layers");
    app.fill("Project Layers 1", "Ghost");
    app.click("Default meets Ghost");
    app.fill("Add to Project Actions", "jump");
    app.click("Add to Project Actions jump");
    app.choose("Project Actions jump 1", "KeyJ");
    app.click("Add to Project Autoload");
    app.choose("Project Main scene", "music.ron");
    let text = folder.read("project.ron");
    let parts = [
        "// Mine.",
        "width: 800",
        "(0.0, -3.0, 0.0)",
        r#"{"Default": ["Ghost"]}"#,
        r#""jump": ["KeyJ"]"#,
        r#"autoload: ["music.ron"]"#,
        r#"main_scene: "music.ron""#,
    ];
    for part in parts {
        assert_has(&text, part);
    }
    app.chord(CTRL, Key::Z);
    assert!(!folder.read("project.ron").contains("main_scene"));
}

#[test]
fn scenes_open_in_tabs_with_one_document_each() {
    let folder = Folder::with_scene(r#"(name: "One")"#).with("two.ron", scene(r#"(name: "Two")"#));
    let mut app = App::open(&folder);
    app.choose("Open a scene", "two.ron");
    app.choose("Add entity", "Cube");
    app.click_on(Role::Tab, "scenes/main.ron");
    assert_eq!((app.paths(), app.steps()), (vec!["One".into()], 0));
    app.choose("Open a scene", "two.ron");
    assert_eq!((app.paths(), app.work().documents().scenes().all().len()), (vec!["Two".into(), "Cube".into()], 2));
    app.chord(CTRL, Key::N);
    app.type_over("levels/three");
    app.key(Key::Enter);
    app.menu("File", "Save all");
    assert!(folder.read("two.ron").contains("Cube") && folder.read("levels/three.ron").starts_with("Scene("));
    app.click("Close two.ron");
    assert_eq!(app.work().documents().scenes().all().len(), 2);
}

#[test]
fn the_layout_is_remembered_and_can_be_reset() {
    let folder = Folder::with_scene("");
    let mut app = App::open(&folder);
    let width = |app: &App| app.rect(Role::Canvas, "Scene view").width();
    let usual = width(&app);
    let edge = app.rect(Role::Canvas, "Scene view").right_center();
    app.drag(edge, edge - eframe::egui::vec2(150.0, 0.0));
    let changed = width(&app);
    app.menu("File", "Quit");
    let mut app = App::open(&folder);
    assert!(changed < usual - 50.0 && (width(&app) - changed).abs() < 1.0);
    app.menu("View", "Reset layout");
    assert_eq!(width(&app), usual);
    folder.write("../home/layout.ron", "(damaged");
    let mut app = App::open(&folder);
    app.menu("View", "Maximize or restore panel");
    assert!(width(&app) > 1400.0 && !app.shows("Timeline tab"));
    app.chord(CTRL, Key::M);
    let height = |app: &App| app.rect(Role::Canvas, "Scene view").height();
    let before = height(&app);
    app.chord(CTRL, Key::J);
    assert!(height(&app) > before + 250.0);
    app.click("Console tab");
    assert_eq!(height(&app), before);
    assert_eq!(width(&app), usual);
}
