//! No work is lost.

use super::*;
use crate::editor::run_end::{COUNTER, crashed};
use crate::support::{MAIN, assert_has, script};
use cuelight::documents::Direction;
use cuelight::workspace::RunFormat;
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
    folder.make_read_only(MAIN);
    app.chord(CTRL, Key::Q);
    app.click("Save and close");
    // The message must stay after the editor has noticed the changes to the folder.
    folder.write("later.luau", "return {}");
    app.wait_until(|app| app.work().catalog().scripts.contains_key("later.luau"));
    assert!(app.shows("the scene was not saved") && app.work().scene().is_modified());
    assert_eq!(folder.read(MAIN), original);
}

fn recovery_copy(folder: &Folder) -> Option<String> {
    let mut editors = std::fs::read_dir(folder.beside("home/recovery")).ok()?.flatten();
    editors.find_map(|editor| std::fs::read_to_string(editor.path().join(MAIN)).ok())
}

#[test]
fn unsaved_work_is_offered_after_a_kill() {
    let folder = Folder::sample("hello");
    let mut app = edited(&folder);
    app.wait_until(|_| recovery_copy(&folder).is_some_and(|text| text.contains("Die")));
    app.fill("Name", "Dice");
    app.key(Key::F9);
    assert_has(&recovery_copy(&folder).unwrap(), "Dice");
    drop(app);
    folder.replace(MAIN, "\"Floor\"", "\"Ground\"");
    let mut app = App::open(&folder);
    assert!(app.shows("This file has changed since"));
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
    app.click("→ 9");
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

#[test]
fn a_file_that_is_deleted_under_unsaved_edits_asks() {
    let folder = Folder::sample("hello");
    let mut app = edited(&folder);
    std::fs::remove_file(folder.root().join(MAIN)).unwrap();
    app.wait_for_text("The file is gone");
    app.click("Keep my version");
    assert!(!folder.has(MAIN));
    app.chord(CTRL, Key::S);
    assert_has(&folder.read(MAIN), "Die");
}

#[test]
fn a_game_that_panics_offers_its_recording() {
    let folder = Folder::with_script(COUNTER);
    let mut app = App::open(&folder);
    app.change(|work| *work = crashed(&folder));
    assert!(app.shows("The game has crashed"));
    app.click_on(Role::Button, "Save recording…");
    app.key(Key::Enter);
    assert!(!app.shows("The game has crashed"));
    assert_has(&folder.cuelight("run game --headless --replay game.cuerec").succeeds(), "update\t4");
}

#[test]
fn closing_the_project_waits_for_a_trace() {
    let folder = Folder::sample("hello");
    let mut app = App::open(&folder);
    app.play_past(5);
    app.harness.state().workspace.as_ref().unwrap().save_run(RunFormat::Trace, folder.beside("trace"));
    app.harness.key_press_modifiers(CTRL, Key::Q);
    app.wait_until(|app| app.harness.state().workspace.is_none());
    assert_has(&folder.read_beside("trace"), r#""frame":5"#);
}

/// macOS ends the process after this call, when it is told to quit from the Dock or the user logs out.
#[test]
fn an_exit_that_allows_no_question_still_leaves_recovery_copies() {
    let folder = Folder::sample("hello");
    let mut app = edited(&folder);
    app.play_past(2);
    app.change(|work| work.documents_mut().open_script(&path("scripts/rotate.luau")).type_text("-- mine").unwrap());
    eframe::App::on_exit(app.harness.state_mut());
    assert!(app.harness.state().workspace.is_none());
    assert_eq!(App::open(&folder).work().documents().recoverable().len(), 2);
}
