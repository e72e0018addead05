//! `cuelight test`, and the exit status that a game chooses.

use crate::support::{Folder, Ran, assert_has};

const TESTS: &str = r#"return {
    ["the hero is there"] = function(t)
        assert(Scene.findByName("Hero"))
    end,
    ["it <waits> & fails"] = function(t)
        print("waiting")
        t:waitUntil(function() return false end, 0.5)
    end,
}"#;

#[test]
fn a_failure_gives_its_name_its_line_a_recording_and_a_report() {
    let folder = Folder::with_script("").with("tests/hero.test.luau", TESTS);
    let ran = folder.cuelight("test game --junit report.xml").fails_with(&["tests/hero.test.luau:7"]);
    for part in ["ok    tests/hero.test.luau: the hero is there", "it <waits> & fails", "waiting", "1 passed, 1 failed"]
    {
        assert_has(&ran.out, part);
    }
    let report = folder.read_beside("report.xml");
    assert_has(&report, r#"tests="2" failures="1""#);
    assert_has(&report, r#"name="it &lt;waits&gt; &amp; fails""#);
    let recording = ran.out.split_whitespace().find(|word| word.ends_with(".cuerec")).unwrap();
    let replayed = folder.cuelight(&format!("run game --headless --replay {recording}"));
    assert_eq!(replayed.fails_with(&["tests/hero.test.luau:7"]).out, "waiting\n");
}

#[test]
fn a_filter_chooses_tests_and_finding_none_fails() {
    let folder = Folder::with_script("");
    folder.cuelight("test game").fails_with(&["no tests", ".test.luau"]);
    folder.write("tests/hero.test.luau", TESTS);
    assert_has(&folder.cuelight("test game THERE").succeeds(), "1 passed, 0 failed");
    folder.cuelight("test game villain").fails_with(&["no test has \"villain\""]);
    folder.write("broken.test.luau", "return {");
    folder.cuelight("test game THERE").fails_with(&["broken.test.luau:1"]);
}

#[test]
fn a_game_chooses_its_exit_status_and_an_error_is_never_a_success() {
    for (text, status) in [("Scene.quit(7)", 7), ("Scene.quit()", 0), ("Scene.quit(0) error('late')", 1)] {
        let folder = Folder::with_script(&format!("function S:onStart() {text} end"));
        assert_eq!(folder.cuelight("run game --headless").status, status, "{text}");
    }
    let folder = Folder::with_script("function S:onStart() Scene.quit(42) end");
    let game = folder.beside(folder.cuelight("export game --out out").succeeds().trim());
    assert_eq!(Ran::of(&mut folder.command(&game, "--headless")).status, 42);
}

#[test]
fn an_input_file_drives_several_players_gamepads() {
    let text = "function S:onUpdate() print(#Input.gamepads, Input.isDown('GamepadSouth', 1), Input.isDown('GamepadSouth', 2)) end";
    let lines = r#"{"frame":1,"connected":true,"player":2}
        {"frame":2,"gamepad":"south","pressed":true,"player":2}"#;
    let folder = Folder::with_script(text).with("../in", lines);
    assert_eq!(
        folder.cuelight("run game --headless --frames 2 --input in").succeeds(),
        "1\tfalse\tfalse\n1\tfalse\ttrue\n"
    );
    folder.write("../in", r#"{"frame":1,"connected":true,"player":17}"#);
    folder.cuelight("run game --headless --frames 2 --input in").fails_with(&["in:1", "from 1 to 16"]);
}
