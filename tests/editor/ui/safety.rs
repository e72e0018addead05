//! No work is lost.

use super::*;
use crate::support::{MAIN, assert_has, script};
use cuelight::documents::Direction;
use cuelight_runtime::schema::Value;
use eframe::egui::vec2;

fn edited(folder: &Folder) -> App {
    let mut app = App::open(folder);
    app.select("Cube");
    app.fill("Name", "Die");
    app
}

#[test]
fn one_drag_is_one_step_and_escape_cancels_it() {
    let folder = Folder::sample("hello");
    let mut app = App::open(&folder);
    app.select("Cube");
    for handle in ["Rotation Y", "Move Y handle"] {
        let before = app.text();
        let steps = app.steps();
        let grip = app.rect(None, handle).center();
        app.drag(grip, grip + vec2(40.0, -40.0));
        assert!(app.text() != before && app.steps() == steps + 1);
        app.chord(CTRL, Key::Z);
        app.start_drag(grip, grip + vec2(40.0, -40.0), PointerButton::Primary);
        assert_ne!(app.text(), before);
        app.key(Key::Escape);
        app.send(Event::PointerMoved(grip + vec2(60.0, -60.0)));
        app.button(grip + vec2(60.0, -60.0), PointerButton::Primary, false);
        app.settle();
        assert!(
            app.text() == before
                && app.steps() == steps
                && app.work().next_step(Direction::Redo).is_some()
                && app.selected() == ["Cube"]
        );
    }
}

#[test]
fn closing_with_changes_asks() {
    let folder = Folder::sample("hello");
    let mut app = edited(&folder);
    for viewport in app.harness.input_mut().viewports.values_mut() {
        viewport.events.push(eframe::egui::ViewportEvent::Close);
    }
    app.wait_for_text("Save your changes?");
    app.click("Cancel");
    app.menu("File", "Close project");
    app.click("Close without saving");
    assert!(app.shows("New project") && !folder.read(MAIN).contains("Die"));
    let mut app = edited(&folder);
    app.chord(CTRL, Key::Q);
    app.click("Save and close");
    assert_has(&folder.read(MAIN), "Die");
}

#[test]
fn a_failed_save_says_so_and_keeps_the_editor_open() {
    let folder = Folder::sample("hello");
    let mut app = edited(&folder);
    let original = folder.read(MAIN);
    // A file in the folder's place stops any user from writing there, even root.
    std::fs::rename(folder.root().join("scenes"), folder.root().join("moved")).unwrap();
    folder.write("scenes", "");
    app.chord(CTRL, Key::Q);
    app.click("Save and close");
    // The message must stay after the editor has noticed the changes to the folder.
    folder.write("later.luau", "return {}");
    app.wait_until(|app| app.work().catalog().scripts.contains_key("later.luau"));
    assert!(app.shows("the scene was not saved") && app.work().scene().is_modified());
    assert_eq!(folder.read("moved/main.ron"), original);
}

fn recovery_copy(folder: &Folder) -> Option<String> {
    let project = std::fs::read_dir(folder.beside("home/recovery")).ok()?.next()?.ok()?;
    std::fs::read_to_string(project.path().join(MAIN)).ok()
}

#[test]
fn unsaved_work_is_offered_after_a_kill() {
    let folder = Folder::sample("hello");
    let mut app = edited(&folder);
    app.wait_until(|_| recovery_copy(&folder).is_some_and(|text| text.contains("Die")));
    app.fill("Name", "Dice");
    app.key(Key::F9);
    assert_has(&recovery_copy(&folder).unwrap(), "Dice");
    std::mem::forget(app);
    let mut app = App::open(&folder);
    app.click_on(Role::Button, "Recover");
    assert!(app.paths().contains(&"Dice".into()) && app.work().scene().is_modified());
    app.chord(CTRL, Key::S);
    app.wait_until(|_| recovery_copy(&folder).is_none());
}

#[test]
fn a_file_changed_on_disk_reloads_or_asks() {
    let folder = Folder::sample("hello");
    let mut app = App::open(&folder);
    folder.replace(MAIN, "\"Floor\"", "\"Ground\"");
    app.wait_until(|app| app.paths()[2] == "Ground" && !app.work().scene().is_modified());
    app.select("Cube");
    app.fill("Name", "Die");
    folder.replace(MAIN, "\"Ground\"", "\"Soil\"");
    app.wait_for_text("The file has changed");
    app.click("Reload from disk");
    assert_eq!(app.paths()[2..4], ["Soil", "Cube"]);
    app.chord(CTRL, Key::Z);
    folder.replace(MAIN, "\"Soil\"", "\"Dirt\"");
    app.wait_for_text("The file has changed");
    app.click("Keep my version");
    app.chord(CTRL, Key::S);
    for name in ["Ground", "Die"] {
        assert_has(&folder.read(MAIN), name);
    }
}

#[test]
fn breaking_a_script_saving_reopening_and_mending_it_loses_no_value() {
    let folder = Folder::sample("hello");
    let working = folder.read("scripts/rotate.luau");
    let mut app = edited(&folder);
    app.fill("rotate.luau Speed", "7");
    folder.write("scripts/rotate.luau", script("function ("));
    app.wait_for_text("does not compile");
    app.chord(CTRL, Key::S);
    drop(app);
    let mut app = App::open(&folder);
    app.select("Die");
    app.fill("Position X", "1");
    app.chord(CTRL, Key::S);
    folder.write("scripts/rotate.luau", working);
    app.wait_until(|app| !app.shows("does not compile"));
    assert_eq!(app.value("rotate.luau Speed"), "7");
    assert_has(&folder.read(MAIN), r#""speed": 7.0"#);
}

#[test]
fn quitting_in_play_asks_about_live_edits_and_a_refused_one_loses_no_other() {
    let folder = Folder::sample("hello");
    let mut app = App::open(&folder);
    app.select("Cube");
    app.play_past(2);
    app.fill("rotate.luau Speed", "9");
    app.key(Key::F5);
    app.fill("Rotation Y", "45");
    app.key(Key::F7);
    folder.replace("scripts/rotate.luau", "{ tooltip", "{ max = 5, tooltip");
    app.wait_until(|app| {
        app.work().catalog().scripts["scripts/rotate.luau"].properties[0].coerce(Value::Number(9.0)).is_err()
    });
    app.chord(CTRL, Key::Q);
    app.click("Keep ticked");
    app.wait_for_text("untick that edit");
    app.click("speed = 9");
    app.click("Keep ticked");
    assert!(app.shows("Save your changes?") && app.props("Cube").rotation.y == 45.0);
}

#[test]
fn settings_never_replace_what_was_written_by_hand() {
    let folder = Folder::sample("hello");
    let mut app = App::open(&folder);
    app.click("Settings tab");
    app.fill("Project Name", "First");
    let is_left_alone = |app: &App, by_hand: &str| {
        folder.read("project.ron") == by_hand && app.console_lines().iter().any(|it| it.contains("left as it is"))
    };
    let valid = "Project(name: \"Mine\")";
    folder.write("project.ron", valid);
    app.chord(CTRL, Key::Z);
    assert!(is_left_alone(&app, valid));
    let broken = "Project(nme";
    folder.write("project.ron", broken);
    app.fill("Project Name", "Second");
    assert!(is_left_alone(&app, broken));
}
