//! Scrubbing, resuming, replaying with changes, and recordings.

use super::timeline::coin_game;
use super::*;
use crate::support::assert_has;
use cuelight::workspace::RunFormat;

pub(super) fn scrub(app: &mut App, frame: u32) {
    let ruler = app.rect(Role::Canvas, "Playhead");
    let frames = app.run().log().frames.len() as f32;
    app.drag(ruler.center(), ruler.lerp_inside([((frame as f32 + 0.5) / frames + 0.012) / 1.024, 0.5]));
    assert_eq!(app.run().shown_frame(), frame);
}

fn played(folder: &Folder) -> App {
    let mut app = App::open(folder);
    app.select("Player");
    app.play_past(30);
    app.click("player.luau Bag");
    app
}

#[test]
fn scrubbing_shows_destroyed_entities_script_fields_and_why_not_for_that_frame() {
    let folder = coin_game();
    let mut app = played(&folder);
    app.click("Why not?");
    app.choose("Choose an entity", "Level/Coin");
    app.choose("Choose a callback", "onLateUpdate");
    app.wait_for_text("was destroyed in frame 3");
    scrub(&mut app, 2);
    assert_eq!(app.texts(Role::TreeItem), ["Level", "Player", "Coin", "Eye"]);
    assert_eq!((app.value("Position X"), app.value("player.luau Bag coins")), ("0.0333".into(), "0".into()));
    app.wait_for_text("fired 2 times, last in frame 2");
    assert!(app.shows("Frame 2 is past"));
    app.click_on(Role::Button, "Back to the present");
    assert_eq!(app.value("player.luau Bag coins"), "1");
    assert!(!app.shows("is past"));
}

#[test]
fn a_frame_that_has_left_the_history_is_reached_by_replaying() {
    let folder = coin_game();
    let mut app = played(&folder);
    app.key(Key::F8);
    app.harness.state_mut().workspace.as_mut().unwrap().session_mut().run_mut().unwrap().history_mut().reset_budget(0);
    scrub(&mut app, 6);
    assert_eq!((app.value("Position X"), app.value("player.luau Bag coins")), ("0.1".into(), "1".into()));
}

#[test]
fn a_number_is_plotted_under_its_lane() {
    let folder = coin_game();
    let mut app = played(&folder);
    app.context_menu(None, "player.luau Bag coins label", "Plot on the timeline");
    app.context_menu(None, "Position label", "Plot X");
    app.click("Step one frame");
    assert_eq!(app.texts(Role::ListItem)[1..4], ["Lane Player", "Lane bag.coins", "Lane position.x"]);
    let plots = &app.run().history().plots();
    assert_eq!(
        (&plots[0].points[..], plots[1].points.len()),
        (&[(0, 0.0), (3, 1.0)][..], app.run().frame() as usize + 1)
    );
    app.click("Remove plot bag.coins");
    assert!(!app.shows("Lane bag.coins"));
}

#[test]
fn resuming_replays_live_edits_and_hands_control_back() {
    let folder = coin_game();
    let mut app = played(&folder);
    let edited_in = app.run().frame() + 1;
    app.key(Key::F11);
    app.fill("player.luau Speed", "60");
    for _ in 0..5 {
        app.key(Key::F9);
    }
    scrub(&mut app, edited_in + 1);
    let then = app.props("Level/Player").position.x;
    assert!(then > 2.0);
    app.click_on(Role::Button, "Resume from here");
    assert_eq!(
        (app.run().state(), app.run().frame(), app.props("Level/Player").position.x),
        (PlayState::Paused, edited_in + 1, then)
    );
    app.key(Key::F9);
    assert!(
        app.run().tape().divergence().is_none() && (app.props("Level/Player").position.x - then - 1.0).abs() < 1e-4
    );
}

#[test]
fn edits_from_after_the_playhead_are_carried_over_marked_and_offered_at_stop() {
    let folder = coin_game();
    let mut app = played(&folder);
    app.fill("player.luau Speed", "60");
    app.wait_for_text(&format!("Live edit, frame {}", app.run().frame()));
    for frame in [10, 5] {
        app.key(Key::F9);
        scrub(&mut app, frame);
        app.click_on(Role::Button, "Resume from here");
        app.wait_for_text(&format!("Live edit, frame {frame}"));
        assert_eq!(app.texts(Role::Image).iter().filter(|text| text.starts_with("Live edit")).count(), 1);
        let before = app.props("Level/Player").position.x;
        app.key(Key::F9);
        assert!((app.props("Level/Player").position.x - before - 1.0).abs() < 1e-4);
    }
    app.change(|work| work.save_run(RunFormat::Recording, folder.beside("tape")));
    folder.cuelight("run game --headless --replay tape").succeeds();
    app.key(Key::F8);
    app.click("Keep ticked");
    assert_has(&app.text(), r#""speed": 60"#);
}

#[test]
fn an_edit_of_an_entity_that_the_earlier_frame_lacks_is_reported_and_still_listed() {
    let folder = coin_game();
    let mut app = played(&folder);
    app.select("Bullet");
    app.fill("Position X", "4");
    scrub(&mut app, 1);
    app.click_on(Role::Button, "Resume from here");
    assert!(app.console_lines().iter().any(|line| line.contains("was not carried over, because frame 1")));
    app.key(Key::F8);
    assert!(app.shows("not in this scene"));
}

#[test]
fn replaying_with_changes_marks_the_first_frame_whose_callbacks_differ() {
    let folder = coin_game();
    let mut app = played(&folder);
    let frames = app.run().frame();
    app.key(Key::F8);
    app.fill("player.luau Speed", "6");
    app.choose("Add entity", "Empty");
    app.click_on(Role::Button, "Replay with my changes");
    assert!(
        app.run().tape().divergence().is_none()
            && (app.props("Level/Player").position.x - frames as f32 / 10.0).abs() < 1e-3
    );
    folder.replace("coin.luau", "S:onLateUpdate()", "S:onLateUpdate() self.enabled = Time.frame < 2");
    app.click_on(Role::Button, "Replay with my changes");
    assert!(app.shows("First difference, frame 2") && app.shows("The callbacks first differ in frame 2."));
}

#[test]
fn recordings_pass_between_the_editor_and_the_command_line() {
    let folder = coin_game();
    folder.replace("player.luau", "print('taken')", "print(math.random(1e6), Save.get('n')) Save.set('n', 1)");
    folder.replace(
        "player.luau",
        "function S:onInit()",
        "function S:onDisable() print(self.entity.transform.position) end function S:onInit()",
    );
    let printed = folder.cuelight("run game --headless --frames 9 --seed 5 --record tester.cuerec").succeeds();
    let mut app = App::open(&folder);
    app.menu("Run", "Open recording…");
    app.type_over(&folder.beside("tester.cuerec").display().to_string());
    app.key(Key::Enter);
    assert!(app.run().frame() == 9 && app.shows("Lane Coin") && printed.starts_with(app.console_lines()[0]));
    app.select("Player");
    app.fill("Position Y", "7");
    app.key(Key::F9);
    app.menu("Run", "Save recording…");
    app.key(Key::Enter);
    assert_has(&folder.cuelight("run game --headless --replay game.cuerec").succeeds(), ", 7, 0");
}

fn hello_with_a_reload() -> (Folder, App) {
    let folder = Folder::sample("hello");
    let mut app = App::open(&folder);
    app.play_past(12);
    folder.replace("scripts/rotate.luau", "self.speed * dt", "self.speed * dt * 5");
    app.wait_until(|app| !app.run().next_input().reloaded.is_empty());
    for _ in 0..2 {
        app.key(Key::F9);
    }
    (folder, app)
}

#[test]
fn resuming_before_a_reload_replays_the_old_script_and_then_takes_up_the_new() {
    let (folder, mut app) = hello_with_a_reload();
    app.change(|work| work.save_run(RunFormat::Recording, folder.beside("tape")));
    app.key(Key::F8);
    app.change(|work| work.open_recording(&folder.beside("tape")));
    scrub(&mut app, 5);
    app.click_on(Role::Button, "Resume from here");
    let before = app.props("Cube").rotation.y;
    app.key(Key::F9);
    assert_eq!(app.run().tape().divergence(), None);
    assert!((app.props("Cube").rotation.y - before - (10.0f32 / 60.0).to_degrees()).abs() < 1e-3);
}

#[test]
fn a_replay_with_changes_that_fails_keeps_its_recording() {
    let (folder, mut app) = hello_with_a_reload();
    let frames = app.run().frame();
    let scene = folder.read(crate::support::MAIN);
    app.key(Key::F8);
    for text in ["Scene(", &scene] {
        folder.write(crate::support::MAIN, text);
        app.menu("Run", "Replay with my changes");
    }
    assert_eq!(app.run().frame(), frames);
}

#[test]
fn a_saved_recording_holds_the_unsaved_prefabs_that_the_run_used() {
    let folder = Folder::sample("playground");
    let mut app = App::open(&folder);
    app.change(|work| work.open_scene("prefabs/box.ron"));
    app.select("Box");
    app.fill("Scale X", "3");
    app.change(|work| work.open_scene(crate::support::MAIN));
    app.play_past(5);
    app.change(|work| work.save_run(RunFormat::Recording, folder.beside("tape")));
    folder.cuelight("run game --headless --replay tape").succeeds();
}
