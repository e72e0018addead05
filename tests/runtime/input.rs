//! Keys, the mouse, gamepads and the pointer's callbacks.

use crate::support::{DT, Folder, Played, press, script, scripted};
use cuelight_runtime::Callback;
use cuelight_runtime::backend::gamepads::{Gamepads, Report};
use cuelight_runtime::engine::FrameInput;
use cuelight_runtime::glam::{Vec2, vec2};
use cuelight_runtime::systems::input::Event;
use gilrs::{Axis, Button};

const ACTIONS: &str = r#"Project(version: 1, actions: {"jump": ["Space", "GamepadSouth"], "left": ["KeyA", "GamepadLeftStickLeft"], "right": ["KeyD", "GamepadLeftStickRight"]})"#;

fn started(text: &str) -> Played {
    Folder::with_script(text).with("project.ron", ACTIONS).start()
}

#[test]
fn a_tap_within_one_frame_is_seen_once_by_update_and_once_by_physics() {
    let mut played = started(
        "
        local function look(where)
            if Input.wasPressed('jump') then print(where, Input.wasReleased('jump'), Input.isDown('jump')) end
        end
        function S:onUpdate() look('update') end
        function S:onPhysicsUpdate() look('physics') end",
    );
    let events = vec![press("Space", true), press("Space", false)];
    assert_eq!(played.step(&FrameInput { events, ..FrameInput::lasting(DT / 4.0) }).said(), "update\ttrue\tfalse");
    assert_eq!(played.step(&FrameInput::lasting(DT * 3.0)).frames(2).said(), "physics\ttrue\tfalse");
}

#[test]
fn losing_focus_releases_held_keys_and_the_pointer() {
    let mut played = started(
        "
        function S:onStart() Input.pointerCaptured = true end
        function S:onUpdate() print(Input.isDown('KeyW'), Input.wasReleased('KeyW'), Input.pointerCaptured) end",
    );
    assert_eq!(
        played.send(&[press("KeyW", true)]).send(&[Event::FocusLost]).said(),
        "true\tfalse\ttrue, false\ttrue\tfalse"
    );
}

#[test]
fn events_describe_keys_buttons_movement_and_the_wheel() {
    let mut played = started("
        function S:onInput(e) print(e.kind, e.key or e.button, e.pressed, e:isAction('jump'), e.position.x, e.delta.y, e.consumed) end
        function S:onUpdate() print(Input.pointer, Input.pointerDelta, Input.wheel, Input.viewSize) end");
    played.send(&[
        press("Space", true),
        Event::Pointer(vec2(5.0, 6.0)),
        press("MouseLeft", false),
        Event::Motion(vec2(1.0, 2.0)),
        Event::Wheel(Vec2::Y),
    ]);
    let wanted = [
        "key Space true true 0 0 false",
        "pointer nil false false 5 0 false",
        "button Left false false 5 0 false",
        "pointer nil false false 5 2 false",
        "wheel nil false false 5 1 false",
        "5, 6, 0 1, 2, 0 0, 1, 0 1280, 720, 0",
    ];
    assert_eq!(played.said().replace('\t', " "), wanted.join(", "));
}

#[test]
fn a_consumed_press_is_hidden_from_input() {
    let mut played = started(
        "
        function S:onInput(event) if event.key == 'Space' then event:consume() end end
        function S:onUnhandledInput(event) print(event.key) end
        function S:onUpdate() print(Input.isDown('jump'), Input.wasPressed('jump'), Input.isDown('left')) end",
    );
    assert_eq!(played.send(&[press("Space", true), press("KeyA", true)]).said(), "KeyA, false\tfalse\ttrue");
}

#[test]
fn a_gamepad_drives_actions_and_axes() {
    struct Fake(Vec<Report>);
    impl Gamepads for Fake {
        fn next_report(&mut self) -> Option<(u8, Report)> {
            Some((1, self.0.pop()?))
        }
    }
    let mut played =
        started("function S:onUpdate() print(Input.isDown('jump'), math.round(Input.axis('left', 'right') * 100)) end");
    for (reports, wanted) in [
        (vec![Report::Button(Button::South, 1.0), Report::Axis(Axis::LeftStickX, -1.0)], "true\t-100"),
        (vec![Report::Axis(Axis::LeftStickX, 0.575)], "true\t50"),
        (vec![Report::Axis(Axis::LeftStickX, 0.1)], "true\t0"),
        (vec![Report::Disconnected, Report::Axis(Axis::LeftStickX, 1.0)], "false\t0"),
    ] {
        let mut events = Vec::new();
        Fake(reports).poll(&mut events);
        assert_eq!(played.send(&events).said(), wanted);
    }
}

/// A camera with a 90° view, ten metres from the fronts of two boxes: Card in the middle, and Slot 180 pixels right.
fn table(more: &str) -> Played {
    let callbacks = Callback::ALL.iter().filter(|it| it.is_pointer()).map(|it| {
        format!("function S:{}(e) print(self.entity.name .. '.{}') S.last = e end\n", it.name(), &it.name()[9..])
    });
    let report = "function S:onInput(e) if e.key then local e = S.last print(e.button, e.position.x, math.round(e.point.x), e.target and e.target.name, e.dragged and e.dragged.name) end end";
    let entities = format!(
        r#"(name: "Eye", position: (0, 0, 10.5), components: [Camera(fov: 90)]),
           (name: "Card", components: [Script(source: "piece.luau")], children: [(name: "Face", components: [Collider()])]),
           (name: "Slot", position: (5, 0, 0), components: [Collider(), Script(source: "piece.luau")]), {more}"#
    );
    let folder = Folder::with_scene(&entities).with("piece.luau", script(&(callbacks.collect::<String>() + report)));
    let mut played = folder.with("eater.luau", script("function S:onInput(event) event:consume() end")).start();
    played.frames(1);
    played
}

fn at(x: f32) -> Event {
    Event::Pointer(vec2(x, 360.0))
}

#[test]
fn all_nine_pointer_callbacks_come_in_order() {
    let mut played = table("");
    assert_eq!(played.send(&[at(640.0)]).said(), "Card.Enter");
    assert_eq!(played.send(&[press("MouseLeft", true)]).said(), "Card.Down, Card.BeginDrag");
    assert_eq!(played.send(&[press("MouseLeft", false)]).said(), "Card.Up, Card.Click, Card.EndDrag");
    played.send(&[press("MouseRight", true)]).said();
    assert_eq!(played.send(&[at(820.0)]).said(), "Card.Exit, Slot.Enter, Card.Drag");
    assert_eq!(played.send(&[press("MouseRight", false)]).said(), "Slot.Up, Slot.Drop, Card.EndDrag");
    crate::support::assert_has(&played.send(&[press("KeyP", true)]).said(), "Right\t820\t5\tFace\tCard");
}

#[test]
fn the_pointer_is_blocked_by_colliders_but_not_by_unpickable_ones() {
    let glass = |pickable| format!("(position: (0, 0, 5), components: [Collider(pickable: {pickable})])");
    assert_eq!(table(&glass(true)).send(&[at(640.0)]).said(), "");
    assert_eq!(table(&glass(false)).send(&[at(640.0)]).said(), "Card.Enter");
}

#[test]
fn a_consumed_press_does_not_reach_colliders() {
    assert_eq!(
        table(&scripted("Menu", "eater.luau")).send(&[at(640.0), press("MouseLeft", true)]).said(),
        "Card.Enter"
    );
}
