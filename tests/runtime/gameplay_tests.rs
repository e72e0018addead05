//! Tests that a project has of its own game.

use crate::support::{DT, Folder, MAIN, assert_has, press, scene, script, scripted};
use cuelight_runtime::engine::{FrameInput, Game, SaveSlot, Setup};
use cuelight_runtime::glam::Vec2;
use cuelight_runtime::replay::{RecordedFrame, Recording, Replayer, Start};
use cuelight_runtime::schema::Value;
use cuelight_runtime::systems::input::Event;
use cuelight_runtime::testing::{self, Outcome, test_from_recording};

const HERO: &str = "function S:onAwake() print('awake', Save.get('level')) end
function S:onUpdate(dt) if Input.isDown('right') then self.entity.transform:translate(dt, 0, 0) end end";

fn game_with(tests: &str) -> Folder {
    Folder::with_script(HERO)
        .with("project.ron", r#"Project(version: 1, actions: {"right": ["KeyD", "ArrowRight"]})"#)
        .with("scenes/other.ron", scene(r#"(name: "Other"),"#))
        .with("a.test.luau", format!("return {{\n{tests}\n}}"))
}

fn outcomes(folder: &Folder) -> Vec<Outcome> {
    let project = folder.project();
    let cases = testing::find(&project).into_iter().flat_map(|(_, tests)| tests.unwrap());
    cases.map(|case| testing::run(&project, &case, || false).unwrap()).collect()
}

#[track_caller]
fn all_pass(folder: &Folder) -> Vec<String> {
    let outcomes = outcomes(folder);
    assert!(!outcomes.is_empty());
    for outcome in &outcomes {
        assert!(outcome.has_passed(), "{:?} in frame {}", outcome.errors, outcome.frames);
    }
    outcomes.into_iter().map(|outcome| outcome.output.join(", ")).collect()
}

#[test]
fn each_test_gets_a_fresh_game_and_only_the_scene_that_it_asks_for() {
    let folder = game_with(
        "z = function(t) Save.set('level', 3) t:load('scenes/main.ron') print(Time.frame) end,
        y = function(t) t:load('scenes/other.ron') print(Scene.path) t:load('scenes/main.ron') print(Time.frame) end,
        x = function(t) print(Scene.findByName('Hero'), Time.frame) end,",
    );
    assert_eq!(all_pass(&folder), ["awake\t3, 1", "scenes/other.ron, awake\tnil, 2", "awake\tnil, Hero\t1"]);
}

#[test]
fn a_test_sends_input_and_waits() {
    let folder = game_with(
        "walks = function(t)
            local hero = Scene.findByName('Hero').transform
            t:press('right') t:frames(30) t:release('right') t:frames(5)
            assert(math.abs(hero.position.x - 0.5) < 1e-4)
            t:press('ArrowRight')
            assert(t:waitUntil(function() return hero.position.x > 1 and 'there' end, 1) == 'there')
            t:moveMouse(3, 4) t:moveMouse(1, 0) t:frames(1)
            assert(Input.pointerDelta == vector.create(4, 4, 0))
            Input.pointerCaptured = true
            t:moveMouse(-2, 0) t:scroll(0, 1) t:frames(1)
            assert(Input.pointerDelta.x == -2 and Input.pointer.x == 4 and Input.wheel.y == 1)
        end,",
    );
    all_pass(&folder);
}

#[test]
fn a_test_clicks_controls_and_things_in_the_world() {
    let entities = r#"(name: "Camera", position: (0.0, 0.0, 9.0), components: [Camera()]),
        (name: "Chest", position: (2.0, 1.0, 0.0), components: [Collider(), Script(source: "chest.luau")]),
        (name: "Behind", position: (0.0, 0.0, 20.0)),
        (name: "Name", components: [Rect(horizontal: Left, vertical: Top), TextEntry()]),"#;
    let tests = "clicks = function(t)
        Scene.paused = true
        t:click(Scene.findByName('Name')) t:type('Zoë') t:frames(1)
        print(Scene.findByName('Name'):getComponent('TextEntry').text)
        Scene.paused = false
        t:click(Scene.findByName('Chest'))
        print(select(2, pcall(t.click, t, Scene.findByName('Behind'))))
    end";
    let folder = game_with(tests).with("chest.luau", script("function S:onPointerClick() print('opened') end"));
    folder.write(MAIN, scene(&entities.replace("(name: \"Name\",", "(name: \"Name\", runs_when_paused: true,")));
    assert_has(&all_pass(&folder)[0], "Zoë, opened, a.test.luau:8: Behind cannot be clicked");
}

#[test]
fn each_kind_of_failure_has_its_line_and_a_recording_that_replays() {
    let folder = game_with(
        "a = function(t) t:frames(3) Scene.findByName('Hero').transform.position = vector.one assert(false, 'no') end,
        b = function(t) Time.scale = 0 t:waitUntil(function() return false end, 0.5) end,
        c = function(t) t:load('scenes/bad.ron') t:press('right') t:frames(100) end,
        d = function(t) Scene.quit() t:frames(100) end,
        e = function(t) t:load('scenes/mian.ron') end,
        f = function(t) for _, entity in Scene.children do entity:destroy() end t:frames(9) end,",
    )
    .with("scenes/bad.ron", scene(&scripted("Bad", "bad.luau")))
    .with("bad.luau", script("function S:onInput() error('oops') end"));
    let expected = [
        ("a.test.luau:2: no", 4),
        ("a.test.luau:3: `waitUntil` timed out", 31),
        ("bad.luau:2: oops", 2),
        ("a.test.luau:5: the game quit before the test ended", 2),
        ("a.test.luau:6: there is no file `scenes/mian.ron`", 1),
        ("a.test.luau:7: the test was stopped", 1),
    ];
    let outcomes = outcomes(&folder);
    assert_eq!(outcomes.len(), expected.len());
    for (outcome, (error, frames)) in outcomes.into_iter().zip(expected) {
        assert_has(&outcome.errors[0].to_string(), error);
        assert_eq!(outcome.frames, frames, "{error}");

        folder.write("../failed", outcome.recording.unwrap().to_bytes().unwrap());
        let (recording, _) = Recording::open(&folder.beside("failed")).unwrap();
        let game = Game::new(recording.setup(&folder.project()).unwrap()).unwrap();
        let replayer = Replayer::attached_to(&game);
        for (number, frame) in recording.frames.iter().enumerate() {
            assert_eq!(replayer.play(&game, number, frame, None).unwrap(), frame.checksum, "{error}");
        }
        assert!(game.had_error(), "{error}");
    }
}

#[test]
fn a_file_that_is_not_a_table_of_tests_says_so() {
    for (text, error) in [("", "returns nil"), ("return { a = 1 }", r#"the test "a" is 1"#), ("return {", "compile")] {
        let found = testing::find(&game_with("").with("a.test.luau", text).project());
        assert_has(&found[0].1.as_ref().unwrap_err().message, error);
    }
}

#[test]
fn a_run_saved_as_a_test_does_what_the_run_did() {
    let text = "function S:onAwake() print(math.random(1e6), Save.get('it\"s')) end
        function S:onInput(event) print(Time.frame, event.name, event.pressed, event.position) end";
    let folder = Folder::with_script(text);
    let save = SaveSlot::Memory(vec![("it\"s".into(), Value::List(vec![Value::Text("a\n\\".into())]))]);
    let setup = Setup { seed: 77, save, trace: true, checksums: true, ..Setup::new(folder.project()) };
    let mut recording = Recording { start: Start::of(&setup), frames: Vec::new() };
    let mut played =
        crate::support::Played { game: Game::new(setup).unwrap(), prints: Vec::new(), problems: Vec::new() };
    recording.frames.push(RecordedFrame::perform(&played.game, None).unwrap());
    for frame in 1..=20 {
        let events = match frame {
            1 | 9 => vec![press("Space", frame == 1)],
            2 => vec![Event::Pointer(Vec2::new(5.5, 6.0)), press("MouseLeft", true)],
            20 => vec![Event::FocusLost],
            _ => Vec::new(),
        };
        let input = FrameInput { events, ..FrameInput::lasting(DT) };
        recording.frames.push(RecordedFrame::perform(&played.game, Some(input)).unwrap());
    }
    played.listen();
    folder.write("run.test.luau", test_from_recording(&recording, "a \"run\"", MAIN));
    assert_eq!(all_pass(&folder), [played.said()]);
}

#[test]
fn coin_run_s_own_tests_pass() {
    assert_has(&all_pass(&Folder::sample("coin-run"))[0], "Finished in ");
}
