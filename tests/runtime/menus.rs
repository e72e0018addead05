//! What a finished menu needs: dialogs, order, text selection, sideways scrolling, the window and rebinding.

use crate::support::{DT, Folder, Played, luau, press, script};
use cuelight_runtime::base::Control;
use cuelight_runtime::engine::{FrameInput, Game, Setup};
use cuelight_runtime::glam::Vec2;
use cuelight_runtime::replay::{RecordedFrame, Recording, Start};
use cuelight_runtime::systems::input::{Event, Rumble, shortcut};

fn tap(names: &str) -> Vec<Event> {
    names.split(' ').flat_map(|name| [press(name, true), press(name, false)]).collect()
}

fn click(x: f32, y: f32) -> Vec<Event> {
    [vec![Event::Pointer(Vec2::new(x, y))], tap("MouseLeft")].concat()
}

/// A button that prints its name. Open shows the entity named Dialog, and Close hides it.
fn button(name: &str, rect: &str) -> String {
    format!(r#"(name: "{name}", components: [Button(), Rect(width: 200, {rect}), Script(source: "button.luau")]),"#)
}

fn ui(entities: &str) -> Folder {
    let text = "function S:onAwake() self.entity:getComponent('Button').clicked:connect(self, function()
        local name = self.entity.name
        print(name)
        if name == 'Open' or name == 'Close' then Scene.findByName('Dialog').isActive = name == 'Open' end
    end) end";
    Folder::with_scene(entities).with("button.luau", script(text))
}

#[test]
fn a_dialog_keeps_the_focus_and_gives_it_back() {
    let menu = [button("First", "autofocus: true"), button("Open", ""), button("Erase", "")].concat();
    // A backdrop over the whole screen, and a card that covers only part of the menu.
    for size in ["horizontal: Stretch, vertical: Stretch", "width: 300, height: 130, y: -30"] {
        for autofocus in [true, false] {
            let own = button("Yes", &format!("autofocus: {autofocus}")) + &button("Close", "");
            let folder = ui(&format!(
                r#"(components: [Layout()], children: [{menu}]),
                (name: "Dialog", active: false, components: [Panel(), Rect({size})], children: [
                    (components: [Layout()], children: [{own}])])"#
            ));
            let mut played = folder.start();
            played.send(&tap("ArrowDown Enter Enter ArrowUp Enter Tab Tab Enter"));
            played.send(&tap("ArrowDown ArrowDown ArrowDown Enter"));
            played.send(&tap("ArrowDown Enter"));
            assert_eq!(played.said(), "Open, Yes, Yes, Yes, Close, Erase", "{size}, {autofocus}");
        }
    }
}

#[test]
fn a_panel_with_no_controls_over_a_menu_leaves_it_to_the_keyboard() {
    let menu = button("A", "autofocus: true") + &button("B", "");
    let vignette = "(components: [Panel(), Rect(horizontal: Stretch, vertical: Stretch)])";
    let folder = ui(&format!("(components: [Layout()], children: [{menu}]), {vignette}"));
    assert_eq!(folder.start().send(&tap("ArrowDown Enter")).said(), "B");
}

#[test]
fn a_higher_order_puts_an_element_and_its_children_on_top() {
    for (order, on_top) in [(0, "Hud"), (1, "Menu")] {
        let menu = format!(
            "(components: [Rect(order: {order}, width: 300, height: 300)], children: [{}]),",
            button("Menu", "")
        );
        assert_eq!(ui(&(menu + &button("Hud", ""))).start().send(&click(640.0, 360.0)).said(), on_top);
    }
}

fn text_entry() -> Played {
    let entity = r#"(components: [TextEntry(text: "héllo world", max_length: 11), Script(source: "entry.luau"),
        Rect(horizontal: Left, vertical: Top, width: 400, autofocus: true)])"#;
    let text = "function S:onAwake() self.entity:getComponent('TextEntry').changed:connect(self, print) end";
    Folder::with_scene(entity).with("entry.luau", script(text)).start()
}

#[test]
fn a_text_entry_selects_copies_and_cuts() {
    let shifted = |keys| [vec![press("ShiftLeft", true)], tap(keys), vec![press("ShiftLeft", false)]].concat();
    let mut played = text_entry();
    played.send(&shifted("ArrowLeft ArrowLeft ArrowLeft ArrowRight")).send(&[Event::Text(shortcut::COPY)]);
    assert_eq!(played.game.take_copied_text().as_deref(), Some("ld"));
    assert_eq!(played.send(&[Event::Text('m')]).said(), "héllo worm");

    played.send(&tap("Home ArrowRight")).send(&shifted("End")).send(&[Event::Text(shortcut::CUT)]);
    assert_eq!((played.said(), played.game.take_copied_text()), ("h".into(), Some("éllo worm".into())));
    played.send(&[shortcut::CUT, 'i', shortcut::SELECT_ALL].map(Event::Text)).send(&tap("ArrowLeft Delete"));
    assert_eq!((played.said(), played.game.take_copied_text()), ("hi, i".into(), None));
}

#[test]
fn dragging_in_a_text_entry_selects() {
    let drag = [Event::Pointer(Vec2::new(390.0, 20.0)), press("MouseLeft", true), Event::Pointer(Vec2::new(1.0, 20.0))];
    assert_eq!(text_entry().send(&drag).send(&[press("MouseLeft", false)]).send(&tap("Backspace")).prints, [""]);
}

#[test]
fn a_scroll_moves_sideways_by_the_wheel_the_bar_and_the_focus() {
    let items: String = (0..5).map(|index| button("Item", &format!("autofocus: {}", index == 0))).collect();
    let folder = ui(&format!(
        r#"(components: [Scroll(direction: Horizontal), Layout(kind: Row, gap: 0), Script(source: "scroll.luau"),
            Rect(horizontal: Left, vertical: Top, width: 300, height: 80)], children: [{items}])"#
    ));
    let text = "function S:onAwake() local it = self.entity:getComponent('Scroll')
        it.changed:connect(self, function() print(it.offsetX, it.offset) end) end";
    let mut played = folder.with("scroll.luau", script(text)).start();
    played.send(&[Event::Pointer(Vec2::splat(20.0)), Event::Wheel(Vec2::NEG_Y), Event::Wheel(Vec2::X)]);
    assert_eq!(played.said(), "48\t0, 96\t0");
    assert_eq!(played.send(&tap("ArrowRight ArrowRight")).said(), "106\t0, 306\t0");
    assert_eq!(played.send(&click(299.0, 78.0)).said(), "700\t0");
}

#[test]
fn actions_are_rebound_and_reset() {
    luau(
        "same(Input.actions, { 'jump' }) same(Input.getBindings('jump'), { 'Space', 'GamepadSouth' })
        Input.setBindings('jump', { 'KeyJ', 'MouseLeft' }) same(Input.getBindings('jump'), { 'KeyJ', 'MouseLeft' })
        fails('did you mean `KeyJ`?', function() Input.setBindings('jump', { 'j' }) end)
        fails('did you mean `jump`?', function() Input.setBindings('jmup', {}) end)
        fails('a list of names', function() Input.setBindings('jump', 'KeyJ') end)
        Input.setBindings('jump', nil) same(Input.getBindings('jump')[1], 'Space')
        fails('from 1 to 8192', function() Window.size = O end)",
    );
}

#[test]
fn players_the_focus_and_the_window_are_seen_by_scripts_and_replay() {
    let text = "function S:onAwake() Input.setBindings('jump', { 'KeyJ', 'GamepadSouth' }) end
    function S:onInput(event) if event:isAction('jump', 2) and event.pressed then Input.rumble(0.5, 2, event.player) end end
    function S:onUpdate()
        local jumps = {}
        for player = 1, 3 do jumps[player] = if Input.wasPressed('jump', player) then player else '-' end
        print(table.concat(jumps), Input.isDown('jump'), Input.gamepads, Input.hasFocus, Window.fullscreen, Window.size.x)
    end";
    let settings = r#"Project(version: 1, window: (fullscreen: true), actions: {"jump": ["Space"]})"#;
    let folder = Folder::with_script(text).with("project.ron", settings);
    let south = |player| Event::button(Control::parse("GamepadSouth").unwrap().of_player(player), true);
    let connected = |player, is_connected| Event::Gamepad { player, is_connected };
    let frames = [
        (vec![connected(2, true), connected(3, true), south(2)], "-2-\ttrue\t{ 2, 3 }\ttrue\ttrue\t1280"),
        (vec![south(3), press("KeyJ", true), press("Space", true)], "1-3\ttrue\t{ 2, 3 }\ttrue\ttrue\t1280"),
        (vec![Event::FocusLost, connected(2, false)], "---\tfalse\t{ 3 }\tfalse\ttrue\t1280"),
        (
            vec![Event::FocusGained, press("AltLeft", true), press("Enter", true)],
            "---\tfalse\t{ 3 }\ttrue\tfalse\t1280",
        ),
        (vec![Event::Fullscreen(true)], "---\tfalse\t{ 3 }\ttrue\ttrue\t905"),
    ];
    let setup = Setup::new(folder.project());
    let mut recording = Recording { start: Start::of(&setup), frames: vec![RecordedFrame::default()] };
    for (number, (events, _)) in frames.iter().enumerate() {
        let view_size = Some(Vec2::splat(901.0 + number as f32));
        let input = FrameInput { events: events.clone(), view_size, ..FrameInput::lasting(DT) };
        recording.frames.push(RecordedFrame { input, ..RecordedFrame::default() });
    }
    folder.write("../tape", recording.to_bytes().unwrap());
    let (recording, _) = Recording::open(&folder.beside("tape")).unwrap();

    let mut played = Played { game: Game::new(setup).unwrap(), prints: Vec::new(), problems: Vec::new() };
    played.game.load().unwrap();
    for (number, (frame, (_, expected))) in recording.frames[1..].iter().zip(frames).enumerate() {
        assert_eq!(played.step(&frame.input).said(), expected);
        let rumble = Rumble { strength: 0.5, seconds: 2.0, player: Some(2) };
        assert_eq!(played.game.rumbles(), if number == 0 { vec![rumble] } else { Vec::new() });
    }
}
