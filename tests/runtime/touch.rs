//! Fingers as the pointer, and on-screen sticks and buttons.

use crate::support::{Folder, Played, assert_has, press, script, scripted};
use cuelight_runtime::glam::vec2;
use cuelight_runtime::systems::input::{Event, Touch};

/// The stick's middle is at (100, 620), and its knob reaches 56 pixels. The button's middle is at (1230, 670).
const CONTROLS: &str = r#"
    (name: "Stick", components: [TouchStick(left: "left", right: "right"), Rect(horizontal: Left, vertical: Bottom, width: 200, height: 200)]),
    (name: "Jump", components: [TouchButton(action: "jump"), Rect(horizontal: Right, vertical: Bottom, width: 100, height: 100)]),
    (name: "Menu", components: [Button(), Rect(width: 100, height: 100)]),"#;

const STATE: &str = "function S:onUpdate()
    print(`{math.round(Input.axis('left', 'right') * 100)} {Input.isDown('jump')} {Input.isDown('MouseLeft')}`)
end";

fn project(controls: &str, text: &str) -> Folder {
    Folder::with_scene(&(scripted("Hero", "hero.luau") + controls))
        .with("project.ron", r#"Project(actions: {"jump": ["Space"], "left": ["KeyA"], "right": ["KeyD"]})"#)
        .with("hero.luau", script(text))
}

fn touch(finger: u32, x: f32, y: f32) -> Event {
    Event::Touch(Touch { finger, position: Some(vec2(x, y)) })
}

fn lift(finger: u32) -> Event {
    Event::Touch(Touch { finger, position: None })
}

/// A game that has been touched once, so that its controls show.
fn touched(text: &str) -> Played {
    let mut played = project(CONTROLS, text).start();
    played.send(&[lift(0)]).said();
    played
}

#[test]
fn the_first_finger_is_the_pointer_and_coming_down_is_no_movement() {
    let mut played = touched(
        "function S:onStart() Scene.findByName('Menu'):getComponent('Button').clicked:connect(self, function() print('clicked') end) end
        function S:onUpdate() print(Input.pointer.x, Input.pointerDelta.x) end",
    );
    assert_eq!(played.send(&[touch(1, 300.0, 50.0), touch(2, 900.0, 50.0), touch(1, 310.0, 50.0)]).said(), "310\t10");
    assert_eq!(played.send(&[lift(1), touch(2, 640.0, 360.0), lift(2)]).said(), "310\t0");
    assert_eq!(played.send(&[touch(3, 640.0, 360.0), lift(3)]).said(), "clicked, 640\t0");
}

#[test]
fn a_stick_a_button_and_the_pointer_are_held_at_once_and_each_ends_with_its_finger() {
    let mut played = touched(STATE);
    assert_eq!(played.send(&[touch(1, 104.0, 620.0)]).said(), "0 false false");
    assert_eq!(played.send(&[touch(1, 128.0, 620.0), touch(2, 1230.0, 670.0)]).said(), "41 true false");
    assert_eq!(
        played.send(&[touch(1, 900.0, 620.0), touch(2, 0.0, 0.0), touch(3, 400.0, 9.0)]).said(),
        "100 true true"
    );
    assert_eq!(played.send(&[touch(1, 0.0, 620.0), touch(4, 190.0, 620.0), lift(2)]).said(), "-100 false true");
    assert_eq!(played.send(&[lift(1), lift(3)]).said(), "0 false false");
    assert_eq!(played.send(&[touch(1, 0.0, 620.0), touch(2, 1230.0, 670.0), Event::FocusLost]).said(), "0 false false");
}

#[test]
fn an_action_that_two_buttons_feed_lasts_until_both_are_let_go() {
    let controls = CONTROLS.replace("Button(), Rect", r#"TouchButton(action: "jump"), Rect"#);
    let mut played = project(&controls, STATE).start();
    assert_eq!(played.send(&[lift(0), touch(1, 1230.0, 670.0), touch(2, 640.0, 360.0)]).said(), "0 true false");
    assert_eq!(played.send(&[lift(1)]).send(&[lift(2)]).said(), "0 true false, 0 false false");
}

#[test]
fn leaning_further_does_not_press_a_key_again_and_the_log_names_the_control() {
    let mut played = touched("function S:onInput(e) print(e.key, e.pressed) end");
    let slide: Vec<Event> = (0..10u8).map(|step| touch(1, 100.0 + f32::from(step) * 8.0, 620.0)).collect();
    assert_eq!(played.send(&slide).send(&[lift(1)]).said(), "KeyD\ttrue, KeyD\tfalse");
    assert!(played.game.take_trace().labels.iter().any(|label| &**label == "KeyD pressed by touching Stick"));
}

#[test]
fn controls_show_from_a_touch_until_a_key_and_work_only_while_they_show() {
    let mut played = project(CONTROLS, STATE).start();
    let quads = |played: &Played| played.game.draw_list().ui.len();
    let hidden = quads(&played);
    let click = [Event::Pointer(vec2(1230.0, 670.0)), press("MouseLeft", true)];
    assert_eq!(played.send(&click).send(&[press("MouseLeft", false)]).said(), "0 false true, 0 false false");
    assert_eq!(played.send(&[touch(1, 1230.0, 670.0)]).send(&[lift(1)]).said(), "0 false true, 0 false false");
    assert_eq!(quads(&played), hidden + 6);
    assert_eq!(quads(played.send(&[press("KeyW", true)])), hidden);
}

#[test]
fn the_mouse_works_a_control_that_always_shows_and_a_panel_over_one_stops_a_finger() {
    let mut played = project(&CONTROLS.replace(r#""jump")"#, r#""jump", shown: Always)"#), STATE).start();
    let click = [Event::Pointer(vec2(1230.0, 670.0)), press("MouseLeft", true)];
    assert_eq!(played.send(&click).send(&[press("MouseLeft", false)]).said(), "0 true false, 0 false false");
    let covered = format!("{CONTROLS} (components: [Panel(), Rect(horizontal: Stretch, vertical: Stretch)])");
    assert_eq!(project(&covered, STATE).start().send(&[lift(0), touch(1, 1230.0, 670.0)]).said(), "0 false false");
}

#[test]
fn a_button_that_is_destroyed_under_the_finger_is_still_let_go() {
    let mut played =
        touched(&format!("{STATE} function S:onInput(e) if e.pressed then Scene.findByName('Jump'):destroy() end end"));
    played.send(&[touch(1, 1230.0, 670.0)]).send(&[touch(1, 1231.0, 670.0)]).send(&[lift(1)]);
    assert_eq!(played.said(), "0 true false, 0 true false, 0 false false");
}

#[test]
fn touches_come_from_a_file_and_a_test_and_replay() {
    let input = r#"{"frame":1,"touch":[9,9],"pressed":false}
        {"frame":2,"touch":[190,620]}
        {"frame":2,"touch":[1230,670],"finger":2}
        {"frame":3,"touch":[190,620],"pressed":false}"#;
    let test = "return { touches = function(t)
        t:lift() t:touch(1230, 670, 2) t:frames(1) assert(Input.isDown('jump'))
        t:lift(2) t:frames(1) assert(not Input.isDown('jump'))
    end }";
    let folder = project(CONTROLS, STATE).with("../input", input).with("all.test.luau", test);
    let said = folder.cuelight("run game --headless --frames 3 --input input --record run").succeeds();
    assert_eq!(said, "0 false false\n100 true false\n0 true false\n");
    assert_eq!(folder.cuelight("run game --headless --replay run").succeeds(), said);
    folder.cuelight("test game").succeeds();
}

#[test]
fn an_action_that_the_project_lacks_is_reported() {
    let checked = project(&CONTROLS.replace(r#""jump""#, r#""jmup""#), "").cuelight("check game");
    assert_has(&checked.err, "scenes/main.ron:4:");
    assert_has(&checked.err, "there is no action or key `jmup`; did you mean `jump`?");
}
