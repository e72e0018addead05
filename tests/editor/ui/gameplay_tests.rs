//! The Tests panel, and Save as test.

use super::*;
use crate::support::{assert_has, press};

#[test]
fn tests_run_on_unsaved_edits_and_a_failure_opens_on_the_timeline() {
    let tests = "return {
        ['she is there'] = function(t) assert(Scene.findByName('Heroine')) end,
        ['she wins'] = function(t) t:frames(7) error('she lost') end }";
    let folder = Folder::with_script("").with("hero.test.luau", tests);
    let mut app = App::open(&folder);
    app.select("Hero");
    app.fill("Name", "Heroine");
    app.menu("Run", "Run all tests");
    app.wait_for_text("1 passed, 1 failed");
    app.click("she wins");
    assert!(app.shows("she lost") && app.shows("hero.test.luau:3"));
    app.click("Show on the timeline");
    app.wait_until(|app| app.console_lines().iter().any(|line| line.contains("she lost")));
    assert_eq!((app.run().frame(), app.run().tape().divergence()), (8, None));
}

#[test]
fn a_run_saved_as_a_test_passes_and_can_be_undone() {
    let folder = Folder::with_script("function S:onInput(event) print(event.key) end");
    let mut app = App::open(&folder);
    app.play_past(2);
    app.send_to_game(press("KeyW", true));
    app.key(Key::F9);
    app.key(Key::F8);
    app.menu("Run", "Save as test…");
    app.key(Key::Enter);
    assert_has(&folder.read("tests/playthrough.test.luau"), "t:press(\"KeyW\")");
    app.menu("Run", "Run all tests");
    app.wait_for_text("1 passed, 0 failed");
    app.click("Playthrough");
    assert!(app.shows("KeyW"));
    app.change(|work| work.actions().undo());
    assert!(!folder.has("tests/playthrough.test.luau"));
}

#[test]
fn debug_shapes_rewind_with_the_playhead() {
    let folder = Folder::with_script("function S:onUpdate() Debug.text(vector.zero, Time.frame) end");
    let mut app = App::open(&folder);
    app.play_past(5);
    app.change(|work| work.session_mut().scrub_to(3));
    assert_has(&format!("{:?}", app.work().mirror().unwrap().debug_shapes()), "text: \"3\"");
}
