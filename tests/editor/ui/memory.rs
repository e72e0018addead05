//! What the editor remembers between runs: each project's tabs, views and marks, its window, and its shortcuts.

use super::*;
use crate::support::{MAIN, scene, script};
use cuelight::ui::commands::bindable;
use cuelight::ui::shell::{Monitor, Placement};
use eframe::egui::vec2;

fn project() -> Folder {
    Folder::with_scene(r#"(id: "m", name: "Main", components: [Mesh()])"#)
        .with("cave.ron", scene(r#"(id: "r", name: "Rock", components: [Mesh()], children: [(id: "p", name: "Pebble")]), (id: "w", name: "Wall")"#))
        .with("gone.ron", scene(""))
        .with("code/a.luau", script(""))
        .with("code/b.luau", script(""))
}

impl App {
    fn open_from_palette(&mut self, path: &str) {
        self.chord(CTRL, Key::K);
        self.type_over(&format!("Open {path}"));
        self.key(Key::Enter);
    }

    fn reopened(mut self, folder: &Folder) -> Self {
        self.menu("File", "Close project");
        drop(self);
        Self::open(folder)
    }

    fn scene_tabs(&self) -> Vec<&str> {
        self.work().documents().scenes().all().iter().map(|scene| scene.path().as_str()).collect()
    }

    fn marks(&self) -> [Vec<&str>; 2] {
        [self.work().scene().hidden(), self.work().scene().locked()].map(|ids| ids.iter().map(|id| &**id).collect())
    }
}

#[test]
fn a_project_opens_as_it_was_left_and_holds_none_of_that_itself() {
    let folder = project();
    let files = || walkdir::WalkDir::new(folder.root()).into_iter().count();
    let count = files();
    let mut app = App::open(&folder);
    for path in ["code/a.luau", "code/b.luau", "code/a.luau", "gone.ron", "cave.ron"] {
        app.open_from_palette(path);
    }
    app.select("Wall");
    app.key(Key::H);
    app.select("Rock");
    app.chord(CTRL, Key::L);
    app.click("Fold Mesh");
    app.click("Collapse Rock");
    app.click("Folder code");
    app.click("List view");
    let middle = app.on_screen(Vec3::ZERO);
    app.drag_with(middle, middle + vec2(90.0, 30.0), PointerButton::Middle);
    let seen = app.on_screen(Vec3::new(3.0, 1.0, 2.0));
    app.menu("File", "Close project");
    drop(app);
    assert_eq!(files(), count);
    std::fs::remove_file(folder.root().join("gone.ron")).unwrap();

    let mut app = App::open(&folder);
    assert_eq!((app.scene_tabs(), app.work().scene().path().as_str()), (vec![MAIN, "cave.ron"], "cave.ron"));
    let scripts = app.work().documents().scripts();
    assert!(scripts.all().len() == 2 && *scripts.current().unwrap().path() == "code/a.luau");
    assert_eq!((app.marks(), app.on_screen(Vec3::new(3.0, 1.0, 2.0))), ([vec!["w"], vec!["r"]], seen));
    assert_eq!(app.texts(Role::TreeItem), ["Rock", "Wall"]);
    assert!(app.rect(None, "Asset code/a.luau").width() > 600.0 && !app.work().scene().is_modified());
    app.select("Rock");
    assert!(app.shows("Unfold Mesh") && app.work().notices().console().lines().is_empty());
}

#[test]
fn marks_outlast_their_tab_and_a_closed_main_scene_stays_closed() {
    let folder = project();
    let mut app = App::open(&folder);
    app.select("Main");
    app.key(Key::H);
    app.open_from_palette("cave.ron");
    app.click(&format!("Close {MAIN}"));
    let mut app = app.reopened(&folder).reopened(&folder);
    assert_eq!(app.scene_tabs(), ["cave.ron"]);
    app.open_from_palette(MAIN);
    assert_eq!(app.marks(), [vec!["m"], vec![]]);
    app.select("Main");
    app.key(Key::H);
    assert!(app.reopened(&folder).marks()[0].is_empty());
}

#[test]
fn the_first_release_of_a_projects_memory_is_read_and_a_damaged_one_is_ignored() {
    let folder = project();
    App::open(&folder).menu("File", "Close project");
    let file = std::fs::read_dir(folder.beside("home/projects")).unwrap().next().unwrap().unwrap().path();
    std::fs::write(&file, include_str!("../../data/project-memory-1.ron")).unwrap();
    let app = App::open(&folder);
    assert_eq!((app.scene_tabs(), app.marks()), (vec!["cave.ron"], [vec!["w"], vec!["r"]]));
    drop(app);
    std::fs::write(&file, "(version: 1, scenes: (paths: [").unwrap();
    assert_eq!(App::open(&folder).scene_tabs(), [MAIN]);
}

#[test]
fn a_window_always_lies_within_a_screen() {
    let monitor = |x, width, height, scale| Monitor { position: [x, 0], size: [width, height], scale };
    for (screen, size) in [
        (monitor(0, 1920, 1080, 1.0), [1440.0, 900.0]),
        (monitor(0, 1440, 900, 1.0), [1400.0, 800.0]),
        (monitor(0, 1920, 1080, 2.0), [920.0, 440.0]),
    ] {
        assert_eq!(Placement::fitted(None, &[screen]).size, size);
    }
    let [laptop, second] = [monitor(0, 1366, 768, 1.0), monitor(1366, 2560, 1440, 1.0)];
    let saved = Placement { position: Some([1500, 40]), size: [2000.0, 1200.0], is_maximized: true };
    assert_eq!(Placement::fitted(Some(saved), &[laptop, second]), saved);
    let unplugged = Placement { position: Some([20, 40]), size: [1326.0, 668.0], is_maximized: true };
    assert_eq!(Placement::fitted(Some(saved), &[laptop]), unplugged);
    let too_low = Placement { position: Some([100, 700]), size: [900.0, 600.0], is_maximized: false };
    assert_eq!(Placement::fitted(Some(too_low), &[laptop]).position, Some([100, 148]));
}

#[test]
fn a_shortcut_is_found_changed_taken_from_another_remembered_and_reset() {
    let folder = project();
    let mut app = App::open(&folder);
    app.select("Main");
    app.key(Key::F1);
    app.click("Find a command or a key");
    app.type_over("ctrl+d");
    assert_eq!(app.value("Shortcut for Duplicate"), "Ctrl+D");
    app.click("Shortcut for Duplicate");
    app.key(Key::F6);
    assert!(app.shows("The editor itself needs F6"));
    app.chord(CTRL, Key::G);
    assert!(app.shows("Those keys were taken from Group."));
    app.click("Find a command or a key");
    app.type_over("save all");
    app.click("Shortcut for Save all");
    app.key(Key::B);
    app.key(Key::Escape);

    let mut app = app.reopened(&folder);
    app.select("Main");
    app.chord(CTRL, Key::D);
    assert_eq!(app.paths(), ["Main"]);
    app.chord(CTRL, Key::G);
    assert_eq!(app.paths(), ["Main", "Main 2"]);
    app.click_on(Role::TextInput, "Name");
    app.key(Key::B);
    assert!(app.work().scene().is_modified(), "a letter belongs to the text box");
    app.key(Key::Escape);
    app.key(Key::B);
    assert!(!app.work().scene().is_modified());

    app.menu("View", "Keyboard shortcuts…");
    app.click("Reset all");
    app.click_on(Role::Button, "Close");
    app.chord(CTRL, Key::D);
    assert_eq!(app.paths().len(), 3);
}

#[test]
fn no_two_commands_share_the_label_that_their_shortcuts_are_saved_under() {
    let labels: Vec<_> = bindable().map(|command| command.spec().label).collect();
    for (index, label) in labels.iter().enumerate() {
        assert!(!labels[..index].contains(label), "{label}");
    }
}
