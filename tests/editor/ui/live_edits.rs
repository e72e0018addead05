//! Undoing edits of a running game, and what Stop then offers.

use super::rewind::scrub;
use super::*;
use crate::support::script;
use cuelight::workspace::RunFormat;
use eframe::egui::vec2;

fn paused() -> (Folder, App) {
    let walker = "S.properties = { speed = 1 }\nfunction S:onUpdate() self.entity.transform:translate(vector.create(self.speed, 0, 0)) end";
    let folder = Folder::with_scene(r#"(name: "Walker", position: (0, 2, 0), components: [Script(source: "s.luau")])"#);
    let folder = folder.with("s.luau", script(walker));
    let mut app = App::open(&folder);
    app.select("Walker");
    app.fill("Scale Z", "3");
    app.play_past(10);
    (folder, app)
}

/// How far the next frame moves the walker.
fn speed(app: &mut App) -> f32 {
    let before = app.props("Walker").position.x;
    app.key(Key::F9);
    app.props("Walker").position.x - before
}

#[test]
fn undo_takes_back_live_edits_one_drag_at_a_time_and_never_the_scenes() {
    let (folder, mut app) = paused();
    app.fill("s.luau Speed", "5");
    app.key(Key::F9);
    app.fill("s.luau Speed", "8");
    let grip = app.rect(None, "Rotation Z").center();
    app.drag(grip, grip - vec2(80.0, 0.0));
    assert_eq!(app.props("Walker").rotation.z, -40.0);
    app.chord(CTRL, Key::Z);
    assert_eq!((app.props("Walker").rotation.z, speed(&mut app)), (0.0, 8.0));
    for wanted in [5.0, 1.0, 1.0] {
        app.chord(CTRL, Key::Z);
        assert_eq!(speed(&mut app), wanted);
    }
    assert!(app.shows("This run has no edit to undo") && app.steps() == 1);
    app.chord(CTRL, Key::Y);
    assert_eq!(speed(&mut app), 5.0);
    app.change(|work| work.save_run(RunFormat::Recording, folder.beside("tape")));
    folder.cuelight("run game --headless --replay tape").succeeds();

    app.fill("Position Y", "6");
    app.fill("Position Y", "7.25");
    app.key(Key::F8);
    let offered: Vec<String> = app.texts(Role::CheckBox).into_iter().filter(|text| text.contains('→')).collect();
    assert_eq!(offered, ["Walker  ·  speed: 1 → 5", "Walker  ·  position.y: 2 → 7.25"]);
}

#[test]
fn an_undone_edit_stays_undone_after_a_rewind_to_before_the_undo() {
    let (_folder, mut app) = paused();
    app.fill("s.luau Speed", "5");
    for _ in 0..4 {
        app.key(Key::F9);
    }
    app.chord(CTRL, Key::Z);
    app.key(Key::F9);
    let frame = app.run().frame() - 3;
    scrub(&mut app, frame);
    assert_eq!(app.value("s.luau Speed"), "5");
    app.click("Resume to edit");
    app.wait_until(|app| app.run().state() == PlayState::Paused && !app.work().is_busy());
    assert_eq!(speed(&mut app), 1.0);
    app.key(Key::F8);
    assert!(!app.shows("Keep ticked"));
}

#[test]
fn a_change_in_an_earlier_frame_asks_and_then_branches_the_run() {
    let (_folder, mut app) = paused();
    for _ in 0..4 {
        app.key(Key::F9);
    }
    let last = app.run().frame();
    scrub(&mut app, last - 3);
    app.fill("s.luau Speed", "5");
    app.click("Cancel");
    assert_eq!((app.run().frame(), app.value("s.luau Speed")), (last, "1".into()));

    app.fill("s.luau Speed", "5");
    assert!(app.shows("The later frames are dropped"));
    app.click("Branch");
    app.wait_until(|app| app.run().state() == PlayState::Paused && !app.work().is_busy());
    assert_eq!(app.run().frame(), last - 3);
    assert_eq!(speed(&mut app), 5.0);
    app.chord(CTRL, Key::Z);
    assert_eq!(speed(&mut app), 1.0);
}
